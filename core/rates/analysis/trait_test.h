#pragma once

#include "base/job.h"
#include "base/range.h"
#include "data/dataset.h"

#include <algorithm>
#include <cmath>

namespace ramify {

/// This sets the trait beside neutral traits that were simulated on the same tree, and that have about its shares of
/// the states and its number of changes.
struct TraitTest {
    /// This share of them goes as strongly with the splitting of lineages as the trait does.
    double p = 1;
    /// This is the fewest changes that explain the trait.
    int changes = 0;
    /// This state of byArea() goes most strongly with splitting. Its lineages split `ratio` times as fast as all
    /// others.
    int state = 0;
    double ratio = NAN;
    /// The interval allows for how far that ratio strays among the neutral traits.
    Range interval{};
    /// A ratio of this size would have been told from them about four times in five.
    double detectable = NAN;
    /// FiSSE takes two states. It gives each a mean tip rate, and their difference a two-sided p-value.
    std::vector<double> fisseRates{};
    double fisseP = NAN;
    /// Among many traits, this is the false discovery rate at which this one is a discovery.
    double q = NAN;
    /// A measurement has no changes or state. Its ratio is of the upper quartile over the lower or, if this is set, of
    /// the median over the 10th and 90th percentiles.
    bool humped = false;
    /// ES-sim's p-value for a measurement is two-sided.
    double esSimP = NAN;

    /// The error is the standard deviation of the logarithm.
    void setRatio(double logRatio, double error) {
        ratio = std::exp(logRatio);
        interval = {std::exp(logRatio - 1.96 * error), std::exp(logRatio + 1.96 * error)};
        detectable = std::exp(3 * error);
    }

    RAMIFY_FIELDS(p, changes, state, ratio, interval, detectable, fisseRates, fisseP, q, humped, esSimP)
};

/// Each test simulates this many.
constexpr std::size_t neutralTraits = 399;

/// Returns the two-sided p-value of a second opinion, given how many of its neutral traits score above the real one.
inline double twoSidedP(std::size_t above) {
    return std::min(1.0, 2.0 * static_cast<double>(1 + std::min(above, neutralTraits - above)) / (neutralTraits + 1));
}

/// This measures splitting against the tree's own pace at each age, as Nelson and Aalen's estimator gives it. So no
/// change of rates through time can pass for an effect. A node stands for half of each branch that meets it.
struct NodeSplitting {
    explicit NodeSplitting(const DatedTree& tree);

    /// Each node has its splits, and those that it would have had at the pace of all the lineages of its time.
    std::vector<double> splits;
    std::vector<double> exposure;
};

/// A state is tested only if it takes this many changes to explain it against all the others.
constexpr int fewestReplicates = 3;

/// `sampling` is one fraction, or one for each state.
TraitTest testTrait(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling,
                    std::uint64_t seed, const Job& job);

/// Its neutral traits have the contrasts of the measurement's ranks, each with a random sign. So they jump and rest
/// wherever the real one does, but in no direction that has to do with splitting.
TraitTest testMeasurement(const DatedTree& tree, const TipStates& trait, std::uint64_t seed, const Job& job);

} // namespace ramify
