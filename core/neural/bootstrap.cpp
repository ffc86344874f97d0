#include "neural/bootstrap.h"

#include "base/quantile.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

/// Keeps the `share` of the items with the least distance, but no fewer than a 95% interval needs.
template <typename Item>
void keepClosest(std::vector<std::pair<double, Item>>& items, double share) {
    const auto wanted = static_cast<std::size_t>(share * static_cast<double>(items.size()));
    const std::size_t kept = std::min(items.size(), std::max<std::size_t>(200, wanted));
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(kept) - 1, items.end());
    items.resize(kept);
}

} // namespace

std::vector<Range> bootstrapIntervals(const Array& errors, const OutputRules& rules, double tips, double sampling,
                                      const std::vector<double>& estimates) {
    std::vector<std::pair<double, const float*>> rows;
    for (std::size_t start = 0; start < errors.values.size(); start += errors.shape[1]) {
        rows.emplace_back(std::abs(errors.values[start] - tips), &errors.values[start]);
    }
    keepClosest(rows, 0.5);
    for (auto& [distance, row] : rows) {
        distance = std::abs(row[1] - sampling);
    }
    keepClosest(rows, 0.2);

    std::vector<Range> intervals;
    for (std::size_t output = 0; output < estimates.size(); ++output) {
        std::vector<std::pair<double, double>> misses;
        const auto collect = [&](std::size_t column, double sign) {
            for (const auto& [distance, row] : rows) {
                const double estimate = sign * row[2 + 2 * column];
                misses.emplace_back(std::abs(estimate - estimates[output]), sign * row[3 + 2 * column] - estimate);
            }
        };
        collect(output, 1);
        // Each simulation also stands for itself with the labels swapped, so that the intervals swap exactly.
        if (const auto [mirror, sign] = rules.mirror(output); mirror != output || sign < 0) {
            collect(mirror, sign);
        }
        keepClosest(misses, 0.15);
        std::vector<double> sorted(misses.size());
        std::transform(misses.begin(), misses.end(), sorted.begin(), [](const auto& miss) { return miss.second; });
        std::sort(sorted.begin(), sorted.end());
        intervals.push_back(
            {estimates[output] + quantileOfSorted(sorted, 0.025), estimates[output] + quantileOfSorted(sorted, 0.975)});
    }
    return intervals;
}

} // namespace ramify
