#pragma once

#include "base/cost.h"
#include "rates/analysis/request.h"

namespace ramify {

/// `parts` is the number of trees or traits that are analysed.
Cost expectedCost(const RatesRequest& request, std::size_t tips, const TipStates& trait, std::size_t parts);

} // namespace ramify
