#include "rates/families/registry.h"

#include "base/error.h"
#include "io/remedies.h"

#include <algorithm>

/// This declares a family's one public function and calls it, so that a family needs no header.
#define RAMIFY_FAMILY(function)                                                                                        \
    [] {                                                                                                               \
        extern Family function();                                                                                      \
        return function();                                                                                             \
    }()

namespace ramify {

static const Family& allFamilies() {
    static const Family all = [] {
        Family joined;
        for (const Family& family : {
                 RAMIFY_FAMILY(sseFamily),
                 RAMIFY_FAMILY(cladogenesisFamily),
                 RAMIFY_FAMILY(quasseFamily),
                 RAMIFY_FAMILY(throughTimeFamily),
                 RAMIFY_FAMILY(episodicFamily),
                 RAMIFY_FAMILY(diversityFamily),
                 RAMIFY_FAMILY(lineagesFamily),
                 RAMIFY_FAMILY(likelihoodFreeFamily),
                 RAMIFY_FAMILY(scenariosFamily),
             }) {
            append(joined.models, family.models);
            append(joined.options, family.options);
        }
        return joined;
    }();
    return all;
}

namespace {

const Family::Entry& entryNamed(std::string_view name) {
    const auto& models = allFamilies().models;
    const auto found = std::ranges::find_if(models, [&](const auto& each) { return each.info.name == name; });
    if (found == models.end()) {
        throw InputError(fmt::format("there is no model '{}'; choose one of {}", name, modelNames()));
    }
    return *found;
}

void requireTrait(const ModelInfo& info, const TipStates& trait) {
    const int states = trait.stateCount();
    if (!trait.hasTrait()) {
        throw InputError(
            fmt::format("the model {} needs a trait; give a trait table, or choose the model bd", info.name));
    }
    if (info.continuous && !trait.isMeasured()) {
        throw InputError(say("the model {} takes a measurement, and this trait was read as states. Read it as one{}, "
                             "or choose the model {}.",
                             info.name, remedy::continuous, defaultModelName(trait)));
    }
    if (!info.continuous && trait.isMeasured()) {
        throw InputError(say(
            "the model {} takes states, and this trait is a measurement. Cut it into states{}, or choose the model {}.",
            info.name, remedy::cut, defaultModelName(trait)));
    }
    if (info.continuous && trait.sortedValues().size() < 2) {
        throw InputError(fmt::format("the model {} needs the values of at least two tips", info.name));
    }
    if (states < info.minStates || states > info.maxStates) {
        const ModelInfo& usual = modelInfo(defaultModelName(trait));
        throw InputError(fmt::format(
            "the model {} takes a trait with {}{} states, but this one has {}; {}", info.name, info.minStates,
            info.maxStates > info.minStates ? fmt::format(" to {}", info.maxStates) : "", states,
            states < info.minStates     ? "choose another trait, or the model " + usual.name
            : states <= usual.maxStates ? "merge states, or choose the model " + usual.name
                                        : "merge states"));
    }
}

void requireOption(const ModelInfo& info, const std::string& name) {
    const auto takes = [&](const ModelInfo& model) { return std::ranges::count(model.options, name) > 0; };
    const auto option = std::ranges::find(modelOptions(), name, &ModelOption::name);
    if (option == modelOptions().end()) {
        throw InputError(fmt::format("no model has a setting '{}'; it may be from a newer version of Ramify", name));
    }
    if (!takes(info)) {
        throw InputError(say("the model {} takes no {}{}; leave that out, or choose the model {}", info.name, name,
                             option->setting(), std::ranges::find_if(modelCatalogue(), takes)->name));
    }
}

} // namespace

const std::vector<ModelInfo>& modelCatalogue() {
    static const std::vector<ModelInfo> catalogue = [] {
        std::vector<ModelInfo> infos(allFamilies().models.size());
        std::ranges::transform(allFamilies().models, infos.begin(), &Family::Entry::info);
        return infos;
    }();
    return catalogue;
}

const std::vector<ModelOption>& modelOptions() {
    return allFamilies().options;
}

std::string modelNames() {
    std::string names;
    for (const ModelInfo& info : modelCatalogue()) {
        names += (names.empty() ? "" : ", ") + info.name;
    }
    return names;
}

const ModelInfo& modelInfo(std::string_view name) {
    return entryNamed(name).info;
}

Model modelFor(std::string_view name, const TipStates& trait, const Constraints& constraints,
               const ModelOptions& options) {
    const auto& [info, define] = entryNamed(name);
    if (info.usesTrait()) {
        requireTrait(info, trait);
    }
    for (const auto& [option, text] : options) {
        if (!text.empty()) {
            requireOption(info, option);
        }
    }
    return Model(define(info.usesTrait() ? trait : TipStates(), options), constraints);
}

Model makeModel(std::string_view name, const std::vector<std::string>& stateLabels, const Constraints& constraints,
                const ModelOptions& options) {
    return modelFor(name, {stateLabels}, constraints, options);
}

bool suits(const ModelInfo& model, const TipStates& trait) {
    const int states = trait.stateCount();
    // A mixture with a trait is asked only within a comparison.
    return !model.usesTrait() ||
           (model.classes.empty() && model.continuous == trait.isMeasured() && states >= model.minStates &&
            states <= model.maxStates && (!model.geographic || !trait.ranges.empty()));
}

std::string defaultModelName(const TipStates& trait) {
    if (trait.isMeasured() || !trait.ranges.empty()) {
        return trait.isMeasured() ? "quasse-linear" : "geosse";
    }
    return trait.stateCount() < 2 ? "bd" : trait.stateCount() == 2 ? "bisse" : "musse";
}

const std::vector<std::string>& defaultTreeModels() {
    static const std::vector<std::string> names{
        "bd",        "trend",    "time",           "dip",          "trend-dip",
        "diversity", "lineages", "lineages-trend", "lineages-dip", "lineages-trend-dip"};
    return names;
}

std::vector<std::string> defaultComparison(const TipStates& trait) {
    // Where the tips do not pin the trait down, a bent curve would only stand in for hidden variation.
    if (trait.isMostlyError()) {
        return {"quasse-constant", "quasse-linear"};
    }
    if (trait.isMeasured()) {
        return {"quasse-constant", "quasse-linear", "quasse-sigmoid", "quasse-hump"};
    }
    if (!trait.ranges.empty()) {
        return {"geosse-null", "geosse", "geo-cid2", "geohisse", "geo-cid3"};
    }
    if (const int stateCount = trait.stateCount(); stateCount > 2) {
        // With more states, MuHiSSE has too many parameters to search, and its null too many states.
        return stateCount > 4 ? std::vector<std::string>{"musse-null", "musse", "musse-cid2"}
                              : std::vector<std::string>{"musse-null", "musse", "musse-cid2", "muhisse", "musse-cid4"};
    }
    return {"bisse-null", "bisse", "cid2", "hisse", "cid4"};
}

} // namespace ramify
