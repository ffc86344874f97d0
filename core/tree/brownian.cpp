#include "tree/brownian.h"

#include "numeric/optimiser.h"
#include "numeric/statistics.h"

namespace ramify {

BrownianTrait::BrownianTrait(const DatedTree& tree, std::span<const Measurement> tips, const BrownianRates& rates,
                             std::span<const double> tilts)
    : m_tree(tree), m_rates(rates), m_below(tree.nodeCount()), m_above(tree.nodeCount()) {
    const auto tilted = [&](Normal normal, NodeId node) {
        normal.mean += tilts.empty() ? 0 : tilts[node] * normal.variance;
        return normal;
    };
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        if (const auto [value, error] = tips[tip]; tips[tip].isKnown()) {
            m_below[tip] = {value, std::isnan(error) ? rates.noise : error * error};
        }
    }
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node) {
        m_below[node] = tilted(topOf(tree.children(node)[0]).times(topOf(tree.children(node)[1])), node);
    }
    for (NodeId node = tree.root(); node >= tree.tipCount(); --node) {
        const auto [left, right] = tree.children(node);
        m_above[left] = tilted(above(node).times(topOf(right)), node);
        m_above[right] = tilted(above(node).times(topOf(left)), node);
    }
}

double BrownianTrait::loglik() const {
    double sum = 0;
    for (const DatedTree::Split& split : m_tree.splits()) {
        const Normal left = topOf(split.children[0]);
        const Normal apart = topOf(split.children[1]).widened(left.variance);
        if (!apart.isFlat()) {
            sum -=
                std::pow(left.mean - apart.mean, 2) / apart.variance + std::log(2 * std::numbers::pi * apart.variance);
        }
    }
    return sum / 2;
}

double BrownianTrait::contrast(NodeId node) const {
    const Normal left = topOf(m_tree.children(node)[0]);
    const Normal apart = topOf(m_tree.children(node)[1]).widened(left.variance);
    return apart.isFlat() ? NAN : (left.mean - apart.mean) / std::sqrt(apart.variance);
}

std::vector<Measurement> BrownianTrait::withContrasts(std::span<const Measurement> tips,
                                                      const std::function<double(double)>& replace) const {
    std::vector<double> means(m_tree.nodeCount(), m_below.back().mean);
    for (NodeId node = m_tree.root(); node >= m_tree.tipCount(); --node) {
        const auto [left, right] = m_tree.children(node);
        const double own = contrast(node);
        const double perVariance =
            std::isnan(own) ? 0 : replace(own) / std::sqrt(topOf(left).variance + topOf(right).variance);
        means[left] = means[node] + perVariance * topOf(left).variance;
        means[right] = means[node] - perVariance * topOf(right).variance;
    }
    std::vector<Measurement> others(tips.begin(), tips.end());
    for (std::size_t tip = 0; tip < others.size(); ++tip) {
        others[tip].value = others[tip].isKnown() ? means[tip] : NAN;
    }
    return others;
}

// Each coordinate is the logarithm of about the share of the trait's variance that its rate explains.
BrownianRates fitBrownian(const DatedTree& tree, const TipStates& trait, bool perBranch) {
    const double variance = varianceOf(trait.sortedValues());
    const auto ratesAt = [&](const Point& point) {
        return BrownianRates{variance * std::exp(point[0]) / tree.crownAge(),
                             perBranch ? variance * std::exp(point[2]) / std::log2(tree.nodeCount()) : 0,
                             variance * std::exp(point[1])};
    };
    const auto logliksAt = [&](const std::vector<Point>& points) {
        std::vector<double> logliks(points.size());
        std::ranges::transform(points, logliks.begin(), [&](const Point& point) {
            return BrownianTrait(tree, trait.measurements, ratesAt(point)).loglik();
        });
        return logliks;
    };
    Objective objective{logliksAt, {{-6, 12}, {-12, 1}, {-12, 3}}};
    Point start{0, -3, -2};
    objective.box.resize(perBranch ? 3 : 2);
    start.resize(objective.box.size());
    return ratesAt(maximise(objective, start, {}, 1e-3, {}).point);
}

} // namespace ramify
