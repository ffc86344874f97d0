#include "base/quantile.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace ramify {

double quantileOfSorted(std::span<const double> sorted, double probability) {
    assert(!sorted.empty() && probability >= 0 && probability <= 1);
    const double position = probability * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, sorted.size() - 1);
    return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

} // namespace ramify
