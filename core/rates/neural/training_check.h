#pragma once

#include "base/fields.h"
#include "rates/neural/backend.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace ramify {

/// This sets one summary statistic of the user's tree beside the range that the simulations make plausible.
struct StatisticRange {
    std::string name;
    double observed = 0;
    double low = 0;
    double high = 0;

    bool inside() const { return observed >= low && observed <= high; }

    RAMIFY_FIELDS(name, observed, low, high)
};

/// The axes are the first four principal components of the simulations' standardised statistics.
struct Projection {
    using Point = std::array<double, 4>;

    std::vector<Point> simulations;
    Point observed{};
    /// Each axis holds this share of the variance.
    Point explained{};
    /// The user's tree lies within the simulations' span on all four axes.
    bool inside = true;

    RAMIFY_FIELDS(simulations, observed, explained, inside)
};

/// So many of a network's own simulations are unusual in its representation.
constexpr double falseAlarmRate = 0.05;

inline bool isUnusual(double likeness) {
    return likeness <= falseAlarmRate;
}

/// The checks of Lambert et al. (2023) tell whether the user's tree looks like those that a network learnt from.
struct TrainingCheck {
    std::vector<StatisticRange> ranges;
    Projection projection;
    /// This share of the simulations lies as far out as the tree in the network's own representation. It is NaN for a
    /// network that has stored none.
    double likeness = NAN;
    /// Each of these completes "the tree has", and the most marked comes first.
    std::vector<std::string> departures{};

    /// This is of the ranges and the projection, which hardly any of the simulations fail.
    bool passed() const;

    RAMIFY_FIELDS(ranges, projection, likeness, departures)
};

/// Each of the at least 20 rows of such a table begins with a simulation's tips and sampling fraction.
bool isSimulationTable(const Array& table, std::size_t columns);
/// Returns the 500 rows that are nearest in size and sampling to `observed`, which is as long as a row.
std::vector<const float*> nearestRows(std::span<const double> observed, std::span<const float> simulations);

/// Compares a tree with the simulations nearest to it in size and sampling, each moved to its size and sampling by
/// linear regression.
///
/// `observed` and each of the at least 20 rows of `simulations` hold the number of tips, the sampling fraction, and
/// then the statistics. The first `names.size()` of those are compared, and there are at least four.
TrainingCheck checkAgainstTraining(const std::vector<std::string>& names, std::span<const double> observed,
                                   std::span<const float> simulations);

} // namespace ramify
