#pragma once

#include "rates/analysis/averaging.h"

namespace ramify {

/// This is the speciation rate of lineages that have one value of a measurement, with its 95% interval.
struct RateAtValue {
    double value = 0;
    double speciation = 0;
    Range interval{};

    RAMIFY_FIELDS(value, speciation, interval)
};

/// Returns posterior medians from the trait's lowest value to its highest. Each model gives draws in proportion to its
/// weight.
std::vector<RateAtValue> traitCurve(const TipStates& trait, const std::vector<WeightedFit>& models, std::uint64_t seed,
                                    const Job& job);

} // namespace ramify
