#include "rates/analysis/classification.h"

#include "base/wording.h"
#include "rates/analysis/networks.h"

#include <algorithm>
#include <numeric>

namespace ramify {

Classification classify(const Network& network, const Observation& observation, TrainingCheck& check, const Job& job) {
    const NetworkCard& card = network.card();
    const Prediction prediction = network.predict({observation}, false, job)[0];
    check = checkAgainstNetwork(network.bundle(), observation, prediction);
    // The statistics take the classes together, so among the six histories they find even the trees of one rare.
    const bool declined = isUnusual(check.likeness) || (card.hasTrait() && !check.passed());
    return {card.name,        network.device(), card.classes, prediction.values, declined ? 1.0 : 0.0,
            check.departures, card.importance};
}

std::string scenarioTitle(const std::string& name) {
    static const std::map<std::string, std::string> titles{{"constant", "constant rates"},
                                                           {"slowdown", "rates that slowed down"},
                                                           {"diversity", "a clade that filled up with species"},
                                                           {"mass-extinction", "a mass extinction"},
                                                           {"clads", "rates that drift among lineages"},
                                                           {"protracted", "speciation that takes time"}};
    return titles.contains(name) ? titles.at(name) : name;
}

std::vector<std::size_t> likeliestFirst(const Classification& classification) {
    std::vector<std::size_t> order(classification.probabilities.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t model) { return -classification.probabilities[model]; });
    return order;
}

std::string scenarioInWords(const Classification& scenario, bool pooled) {
    if (scenario.isDeclined()) {
        return pooled ? fmt::format(
                            "Of the trees, {:.0f}% resemble none of the six simple histories that a network knows.",
                            100 * scenario.declined)
                      : fmt::format("The tree resembles none of the six simple histories that a network knows{}.",
                                    scenario.departures.empty() ? "" : ": it has " + joined(scenario.departures));
    }
    const std::vector<std::size_t> order = likeliestFirst(scenario);
    const auto inWords = [&](std::size_t model) {
        const double probability = scenario.probabilities[model];
        return fmt::format("{} ({}, {}probability {})", scenarioTitle(scenario.models[model]), scenario.models[model],
                           pooled ? "mean " : "",
                           probability > 0.99 ? "over 0.99" : fmt::format("{:.2f}", probability));
    };
    return fmt::format(
        "Of six simple histories, a network finds the {} most like {}{}.{} Real trees mix such causes, so this is a "
        "description and no test.",
        pooled ? "trees" : "tree", inWords(order[0]),
        scenario.probabilities[order[1]] < 0.1 ? "" : ", and next like " + inWords(order[1]),
        scenario.declined > 0 ? fmt::format(" It finds {:.0f}% of them like none.", 100 * scenario.declined) : "");
}

} // namespace ramify
