#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

namespace ramify {

/// The mean of no values is 0.
inline double meanOf(std::span<const double> values) {
    return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The divisor is the number of values, and the variance of none is 0.
inline double varianceOf(std::span<const double> values) {
    const double mean = meanOf(values);
    const auto addSquare = [&](double sum, double value) { return sum + (value - mean) * (value - mean); };
    return std::accumulate(values.begin(), values.end(), 0.0, addSquare) / std::max<double>(1, std::ssize(values));
}

inline double normalCdf(double score) {
    return std::erfc(-score / std::numbers::sqrt2) / 2;
}

/// This inverts normalCdf(), for a share between 0 and 1.
double normalQuantile(double share);

/// Returns ln(exp(a) + exp(b)).
inline double logOfSum(double a, double b) {
    return std::min(a, b) == -HUGE_VAL ? std::max(a, b) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// Returns a number for each item, in ascending order.
template <typename Items, typename Measure>
std::vector<double> sortedOver(const Items& items, const Measure& measure) {
    std::vector<double> values(items.size());
    std::transform(items.begin(), items.end(), values.begin(), measure);
    std::sort(values.begin(), values.end());
    return values;
}

} // namespace ramify
