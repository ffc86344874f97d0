#pragma once

#include "base/job.h"
#include "base/range.h"
#include "data/dataset.h"

#include <cmath>

namespace ramify {

/// This sets the trait beside neutral traits that were simulated on the same tree, and that have about its shares of
/// the states and its number of changes.
struct TraitTest {
    /// This share of them goes as strongly with the splitting of lineages as the trait does.
    double p = 1;
    /// This is the fewest changes that explain the trait.
    int changes = 0;
    /// This state goes most strongly with splitting. Its lineages split `ratio` times as fast as all others.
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

    RAMIFY_FIELDS(p, changes, state, ratio, interval, detectable, fisseRates, fisseP, q)
};

/// A state is tested only if it takes this many changes to explain it against all the others.
constexpr int fewestReplicates = 3;

/// `sampling` is one fraction, or one for each state.
TraitTest testTrait(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling,
                    std::uint64_t seed, const Job& job);

} // namespace ramify
