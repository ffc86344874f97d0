#pragma once

#include "rates/analysis/averaging.h"

namespace ramify {

/// This is the median of a number over the stochastic maps, with its central 95%.
struct MappedNumber {
    double median = 0;
    Range interval{};

    RAMIFY_FIELDS(median, interval)
};

/// These are the changes of a trait along the branches of the tree. Both lists are empty where they could not be
/// mapped.
struct TraitChanges {
    struct Step {
        int from = 0;
        int to = 0;
        MappedNumber count{};

        RAMIFY_FIELDS(from, to, count)
    };

    struct State {
        MappedNumber origins{};
        /// This is over the maps in which it has an origin, and NaN if those are under half.
        MappedNumber firstAge{};
        /// These are its origins in each of equal periods, from the present to the crown.
        std::vector<MappedNumber> byPeriod{};

        RAMIFY_FIELDS(origins, firstAge, byPeriod)
    };

    std::vector<Step> steps{};
    std::vector<State> states{};

    RAMIFY_FIELDS(steps, states)
};

/// Draws about 200 maps, from each model at its maximum in proportion to its weight.
TraitChanges mapTraitChanges(const std::vector<WeightedFit>& models, std::uint64_t seed, const Job& job);

/// These are the mean rates of the tips in a state, each weighted by its probability of being in it.
struct StateRates {
    double tips = 0;
    double speciation = 0;
    double extinction = 0;
};

std::vector<StateRates> ratesByState(const NodeHistory& history);

} // namespace ramify
