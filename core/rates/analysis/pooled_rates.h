#pragma once

#include "rates/analysis/estimate.h"

namespace ramify {

/// Gives the pool, whose crown age is set, the rates through time, tip rates and shifts of its trees. The weights add
/// up to 1.
void poolRates(const std::vector<const EstimateResult*>& trees, const std::vector<double>& weights,
               EstimateResult& pool);

} // namespace ramify
