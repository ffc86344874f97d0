#pragma once

#include "base/fields.h"

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ramify {

/// The states that a tip may be in: bit i stands for state i. Never empty. An unknown tip has every state's bit.
using StateSet = std::uint32_t;

constexpr StateSet onlyState(int state) {
    return StateSet{1} << state;
}

/// The state of a tip that has exactly one, otherwise -1.
constexpr int knownState(StateSet set) {
    return std::has_single_bit(set) ? std::countr_zero(set) : -1;
}

/// A species' mean value of a continuous trait is NaN where it is not known.
struct Measurement {
    double value = NAN;
    /// This is the standard deviation of its error.
    double error = NAN;

    bool isKnown() const { return !std::isnan(value); }
    bool operator==(const Measurement&) const = default;

    RAMIFY_FIELDS(value, error)
};

/// This is one trait on the tips of a tree: it has labels and sets, or measurements, or nothing if there is no trait.
struct TipStates {
    static constexpr int maxStates = 30;

    /// The user's own names of the states, in sorted order.
    std::vector<std::string> labels{};
    /// Each tip has a set, in the tree's numbering.
    std::vector<StateSet> tips{};
    /// Where the states are geographic ranges, these three are the first area alone, the second alone, and both.
    std::vector<int> ranges{};
    std::vector<Measurement> measurements{};

    /// There are no discrete states.
    bool empty() const { return labels.empty(); }
    bool isMeasured() const { return !measurements.empty(); }
    bool hasTrait() const { return !empty() || isMeasured(); }
    /// Errors make up over half of the measurements' variance, so the tips say little of their ancestors.
    bool isMostlyError() const;
    /// Returns the measurements that are known, in ascending order.
    std::vector<double> sortedValues() const;
    int stateCount() const { return static_cast<int>(labels.size()); }
    StateSet anyState() const { return onlyState(stateCount()) - 1; }
    /// For each state, the number of tips known to have it.
    std::vector<std::size_t> counts() const;
    /// The number of tips that are unknown or ambiguous.
    std::size_t uncertainCount() const;
    bool operator==(const TipStates&) const = default;

    RAMIFY_FIELDS(labels, tips, ranges, measurements)
};

/// Returns ranges as a trait whose two states are the areas, so that a widespread tip may be in either. Any other
/// trait stays as it is.
TipStates byArea(const TipStates& trait);

/// The tips over the species that they stand for, given one sampling fraction or one for each state.
double pooledSampling(const TipStates& states, const std::vector<double>& sampling);

} // namespace ramify
