#include "rates/neural/scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {

void ClassScore::add(std::span<const double> probabilities, std::size_t truth) {
    const auto best = std::ranges::max_element(probabilities);
    const double right = static_cast<std::size_t>(best - probabilities.begin()) == truth ? 1 : 0;
    ++m_trees;
    m_right += right;
    m_gaps[std::min(m_gaps.size() - 1, static_cast<std::size_t>(*best * static_cast<double>(m_gaps.size())))] +=
        *best - right;
}

double ClassScore::calibrationError() const {
    return std::accumulate(m_gaps.begin(), m_gaps.end(), 0.0,
                           [](double sum, double gap) { return sum + std::abs(gap); }) /
           m_trees;
}

BranchScore scoreBranches(std::span<const double> rates, std::span<const Range> intervals,
                          std::span<const double> truth, NodeId first, NodeId end) {
    BranchScore score;
    const double share = 1.0 / (end - first);
    for (NodeId node = first; node < end; ++node) {
        const double error = std::log(rates[node] / truth[node]);
        score.absoluteError += share * std::abs(error);
        score.rootMeanSquareError += share * error * error;
        score.coverage += intervals[node].contains(truth[node]) ? share : 0;
    }
    score.rootMeanSquareError = std::sqrt(score.rootMeanSquareError);
    return score;
}

} // namespace ramify
