#include "rates/neural/recipe.h"

#include "base/platform.h"

#include <fmt/format.h>

#include <algorithm>

namespace ramify {

std::string trainingCommand(const Recipe& recipe) {
    std::string command = "ramify train";
    const auto add = [&](std::string_view option, const std::string& value) {
        if (!value.empty()) {
            command += fmt::format(" --{} {}", option, shellWord(value));
        }
    };
    const auto list = [](const std::vector<std::string>& items) { return fmt::format("{}", fmt::join(items, ",")); };
    const auto range = [](const std::optional<Range>& given) {
        return given ? fmt::format("{},{}", given->low, given->high) : "";
    };
    add("model", list(recipe.models));
    // The set is named without its folder, because a card is passed on to other people.
    add("from", recipe.set.filename().string());
    if (recipe.rates) {
        add("rates", recipe.rates->empty() ? "none" : list(*recipe.rates));
    }
    add("ages", list(recipe.ages));
    add("architecture", recipe.architecture);
    add("name", recipe.name);
    add("tips", range(recipe.tips));
    add("sampling", range(recipe.sampling));
    add("epsilon", range(recipe.extinctionFraction));
    add("lambda-ratio", range(recipe.speciationRatio));
    add("q-ratio", range(recipe.transitionRatio));
    add("repeats", recipe.repeats > 1 ? fmt::to_string(recipe.repeats) : "");
    return command + fmt::format(" --count {} --held-out {} --seed {}", recipe.trees, recipe.heldOut, recipe.seed);
}

} // namespace ramify
