#include "rates/analysis/model_variants.h"
#include "base/error.h"
#include "base/wording.h"
#include "io/words.h"
#include "rates/families/registry.h"

#include <algorithm>

namespace ramify {
namespace {

constexpr std::string_view irreversible = "irreversible=";

std::vector<std::string_view> restrictionsOf(const std::string& name) {
    return splitAt(std::string_view(name).substr(baseModelOf(name).size()), ":");
}

/// Ties the parameters of a kind that are in one hidden class and panel, and whose states are in one group.
void tieWithin(Constraints& constraints, const Model& model, Quantity::Kind kind,
               const std::function<int(int)>& groupOf) {
    std::map<std::tuple<int, int, std::string>, std::vector<std::string>> groups;
    for (const Quantity& each : std::span(model.quantities()).first(model.parameterCount())) {
        if (each.kind == kind && each.state >= 0) {
            groups[{each.hiddenClass, groupOf(each.state), each.panel}].push_back(each.name);
        }
    }
    for (const auto& group : groups) {
        constraints.ties.insert(constraints.ties.end(), group.second.size() > 1 ? 1 : 0, group.second);
    }
}

void addRestriction(Constraints& constraints, std::string_view restriction, const Model& model,
                    const Dataset& dataset) {
    using enum Quantity::Kind;
    static const std::map<std::string_view, Quantity::Kind> equalities{
        {"equal-speciation", Speciation}, {"equal-extinction", Extinction}, {"equal-change", Transition}};
    const std::size_t equals = restriction.find('=');
    if (equalities.contains(restriction)) {
        tieWithin(constraints, model, equalities.at(restriction), [](int) { return 0; });
    } else if (restriction == "first-trait" || restriction == "second-trait") {
        const auto partOf = [&](int state) {
            return dataset.statePairs.empty() ? state : dataset.statePairs[state][restriction == "first-trait" ? 0 : 1];
        };
        tieWithin(constraints, model, Speciation, partOf);
        tieWithin(constraints, model, Extinction, partOf);
    } else if (restriction.starts_with(irreversible)) {
        const std::vector<std::string>& labels = dataset.states.labels;
        const auto state = std::ranges::find(labels, restriction.substr(equals + 1));
        if (state == labels.end()) {
            throw InputError(
                say("'{}' names no state of the trait, which has {}", excerpt(restriction), listed(labels, 8)));
        }
        for (const Quantity& each : model.quantities()) {
            if (each.kind == Transition && each.state == state - labels.begin()) {
                constraints.fixed[each.name] = 0;
            }
        }
    } else if (equals == std::string_view::npos) {
        throw InputError(say("'{}' is no restriction; give equal-speciation, equal-extinction, equal-change, "
                             "irreversible=STATE, NAME=NAME or NAME=NUMBER",
                             excerpt(restriction)));
    } else if (const std::optional<double> value = toNumber(restriction.substr(equals + 1))) {
        constraints.fixed[std::string(restriction.substr(0, equals))] = *value;
    } else {
        constraints.ties.push_back(
            {std::string(restriction.substr(0, equals)), std::string(restriction.substr(equals + 1))});
    }
}

} // namespace

Model modelVariant(const std::string& name, const Dataset& dataset) {
    const Model base = modelFor(baseModelOf(name), dataset.states);
    Constraints constraints;
    for (const std::string_view restriction : restrictionsOf(name)) {
        const Constraints before = constraints;
        addRestriction(constraints, restriction, base, dataset);
        if (constraints == before) {
            throw InputError(
                say("the restriction '{}' changes nothing in the model {}", excerpt(restriction), base.name()));
        }
    }
    return modelFor(base.name(), dataset.states, withSingleSteps(constraints, base.name(), dataset));
}

Constraints withSingleSteps(Constraints constraints, const std::string& model, const Dataset& dataset) {
    const std::vector<std::array<int, 2>>& pairs = dataset.statePairs;
    const std::vector<std::string>& labels = dataset.states.labels;
    if (pairs.empty() || std::ssize(pairs) < (pairs.back()[0] + 1) * (pairs.back()[1] + 1) || pairs.size() < 4) {
        return constraints;
    }
    const Model whole = makeModel(model, labels);
    for (std::size_t from = 0; from < pairs.size(); ++from) {
        for (std::size_t to = 0; to < pairs.size(); ++to) {
            const auto change = std::ranges::find(whole.quantities(), fmt::format("q_{}_{}", labels[from], labels[to]),
                                                  &Quantity::name);
            if (pairs[from][0] != pairs[to][0] && pairs[from][1] != pairs[to][1] &&
                change != whole.quantities().end()) {
                constraints.fixed.emplace(change->name, 0);
            }
        }
    }
    return constraints;
}

std::string restrictionsInWords(const std::string& name) {
    std::string words;
    for (const std::string_view restriction : restrictionsOf(name)) {
        std::string plain(restriction);
        if (plain.starts_with(irreversible)) {
            plain.replace(0, irreversible.size(), "no change from ");
        } else if (plain.find('=') == std::string::npos) {
            std::ranges::replace(plain, '-', ' ');
            plain += plain.ends_with("trait") ? " only" : "";
        }
        words += ", " + plain;
    }
    return words;
}

} // namespace ramify
