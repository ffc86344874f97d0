#pragma once

#include "rates/model/likelihood.h"

namespace ramify {

/// This places one statistic of the user's tree among those of trees simulated from the fit.
struct AdequacyStatistic {
    /// The name is for people: "Imbalance (Colless)".
    std::string name;
    double observed = 0;
    /// These are in ascending order.
    std::vector<double> simulated;
    /// The test is two-sided.
    double pValue = 1;
    /// The statistic is extreme even after allowing for the number of statistics tried.
    bool rejects = false;
    /// This completes "the tree shows", if a statistic that rejects has a plain meaning.
    std::string symptom{};

    RAMIFY_FIELDS(name, observed, simulated, pValue, rejects, symptom)
};

/// This is the age at which the tree reaches a number of lineages, with the median and central 95% of the simulations.
struct LineageBand {
    int lineages = 0;
    double observed = 0;
    double low = 0;
    double median = 0;
    double high = 0;

    RAMIFY_FIELDS(lineages, observed, low, median, high)
};

/// This tells whether the fitted model could have made the tree.
struct Adequacy {
    int simulations = 0;
    std::vector<AdequacyStatistic> statistics;
    /// These go by rising number of lineages.
    std::vector<LineageBand> lineages;

    bool poor() const;

    RAMIFY_FIELDS(simulations, statistics, lineages)
};

/// The tree and states are those of the likelihood, whose simulator is used. The result is empty where the fitted
/// process too seldom makes a tree of this size and age. With `untilPassed`, it stops as soon as no statistic could
/// reject.
std::optional<Adequacy> checkAdequacy(const DatedTree& tree, const TipStates& states, const Likelihood& likelihood,
                                      std::span<const double> values, std::uint64_t seed, const Job& job,
                                      bool untilPassed = false);
/// Does the same for any simulator of the model whose trees have the crown age of this one.
std::optional<Adequacy> checkAdequacy(const DatedTree& tree, const TipStates& states, const Model& model,
                                      const Simulator& simulator, std::uint64_t seed, const Job& job,
                                      bool untilPassed = false);

} // namespace ramify
