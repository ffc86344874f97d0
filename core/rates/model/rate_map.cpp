#include "rates/model/rate_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {

// Each split adds one lineage from its age to the present, and the root adds two.
AgeGrid::AgeGrid(const DatedTree& tree) : m_crownAge(tree.crownAge()), m_weights(size) {
    std::vector<double> ending(size);
    ending.back() = 1;
    for (const DatedTree::Split& split : tree.splits()) {
        const auto [point, share] = placeOf(split.age);
        ending[point] += 1;
        m_weights[point] += share - share * share / 2;
        m_weights[point + 1] += share * share / 2;
    }
    double lineages = 0;
    for (int point = size - 1; point > 0; --point) {
        lineages += ending[point];
        m_weights[point] += lineages / 2;
        m_weights[point - 1] += lineages / 2;
    }
    const double sum = std::accumulate(m_weights.begin(), m_weights.end(), 0.0);
    for (double& weight : m_weights) {
        weight /= sum;
    }
}

double AgeGrid::meanOf(std::span<const double> curve) const {
    return std::inner_product(curve.begin(), curve.end(), m_weights.begin(), 0.0);
}

double AgeGrid::valueAt(std::span<const double> curve, double age) const {
    const auto [point, share] = placeOf(age);
    return std::lerp(curve[point], curve[point + 1], share);
}

std::pair<int, double> AgeGrid::placeOf(double age) const {
    const double steps = age / m_crownAge * (size - 1);
    const int point = std::min(static_cast<int>(steps), size - 2);
    return {point, steps - point};
}

NodeHistory sharedHistory(const DatedTree& tree, const AgeGrid& grid, const RateCurves& curves) {
    NodeHistory history;
    const auto fill = [&](const std::vector<double>& curve, std::vector<double>& atNodes, std::vector<double>& along) {
        std::vector<double> integral(AgeGrid::size);
        for (int point = 1; point < AgeGrid::size; ++point) {
            integral[point] = integral[point - 1] + (curve[point - 1] + curve[point]) / 2 * grid.age(1);
        }
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            const double age = tree.age(node);
            const double length = tree.branchLength(node);
            atNodes.push_back(grid.valueAt(curve, age));
            along.push_back(length < 2 * grid.age(1)
                                ? grid.valueAt(curve, age + length / 2)
                                : (grid.valueAt(integral, age + length) - grid.valueAt(integral, age)) / length);
        }
    };
    fill(curves.speciation, history.speciation, history.branchSpeciation);
    fill(curves.extinction, history.extinction, history.branchExtinction);
    history.shifts = history.shiftChances = history.priorShiftChances = std::vector<double>(tree.nodeCount());
    return history;
}

} // namespace ramify
