#pragma once

#include <span>

namespace ramify {

/// The quantile of ascending values, interpolated between neighbours as R does by default. Needs at least one value.
double quantileOfSorted(std::span<const double> sorted, double probability);

} // namespace ramify
