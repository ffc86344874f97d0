#include "network_options.h"

#include "base/error.h"
#include "neural/card_json.h"
#include "neural/module.h"
#include "terminal.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace ramify {

void addDeviceOption(po::options_description& options) {
    options.add_options()("device", po::value<std::string>()->default_value("auto")->value_name("D"),
                          "where networks run: auto, cpu or cuda");
}

Device deviceOf(const Arguments& arguments) {
    try {
        return deviceNamed(arguments.get<std::string>("device"));
    } catch (const InputError&) {
        throw UsageError("--device takes auto, cpu or cuda");
    }
}

void printCard(const NetworkCard& card, bool json) {
    if (json) {
        printJson(cardToJson(card));
        return;
    }
    printLine(fmt::format("{}: {}", card.name, card.summary()));
    printTable(cardFacts(card));
    if (!card.isClassifier()) {
        printLine();
        printTable(cardErrors(card));
    }
}

} // namespace ramify
