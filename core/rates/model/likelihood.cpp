#include "rates/model/definition.h"

#include "base/error.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace ramify {
namespace {

/// The commoner state comes first; between equally common ones, that whose tips' ancestors are older.
std::vector<int> canonicalStateOrder(const DatedTree& tree, const TipStates& states) {
    std::vector<double> agesAbove(tree.nodeCount());
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        agesAbove[node] = agesAbove[tree.parent(node)] + tree.age(tree.parent(node));
    }
    std::vector<std::pair<int, double>> keys(states.stateCount());
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        if (const int state = knownState(states.tips[tip]); state >= 0) {
            ++keys[state].first;
            keys[state].second += agesAbove[tip];
        }
    }
    std::vector<int> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int state) { return keys[state]; });
    return order;
}

} // namespace

Likelihood::Likelihood(const DatedTree& tree, const TipStates& states, const Model& model,
                       const std::vector<double>& sampling, const Conditioning& conditioning,
                       const std::vector<SampledClade>& clades)
    : m_model(model.on(tree)), m_scale{tree.tipCount(),
                                       tree.crownAge(),
                                       tree.totalLength(),
                                       std::ranges::min(sampling),
                                       clades.empty() ? pooledSampling(states, sampling)
                                                      : SamplingRegions(tree, sampling[0], clades).pooled(),
                                       model.stateLabels().empty() ? std::vector{0}
                                                                   : canonicalStateOrder(tree, states)} {
    assert(clades.empty() || sampling.size() == 1);
    for (const SampledClade& clade : clades) {
        m_scale.leastSampling = std::min(m_scale.leastSampling, clade.fraction);
    }
    m_scale.rarestState =
        m_model.stateLabels().empty() ? tree.tipCount() : static_cast<int>(std::ranges::min(states.counts()));
    m_function = m_model.definition().likelihood(m_model, {tree, states, sampling, clades, conditioning, m_scale});
    assert(m_scale.leastSampling > 0 && std::ranges::max(sampling) <= 1);
    if (!m_function) {
        throw InputError(fmt::format("the model {} has no likelihood; only a network can estimate it", model.name()));
    }
}

double Likelihood::operator()(std::span<const double> values) const {
    const std::vector<double> point(values.begin(), values.end());
    return atEach({&point, 1})[0];
}

double Likelihood::logAllowed(std::span<const double> values) const {
    assert(std::ssize(values) == m_model.parameterCount());
    const auto allows = [](double value, const Quantity& parameter) {
        return parameter.bounds().contains(value) && std::abs(value) < 1e150;
    };
    return std::equal(values.begin(), values.end(), m_model.quantities().begin(), allows) ? 0 : -HUGE_VAL;
}

std::vector<double> Likelihood::atEach(std::span<const std::vector<double>> points) const {
    std::vector<double> logliks(points.size());
    std::ranges::transform(points, logliks.begin(), std::bind_front(&Likelihood::logAllowed, this));
    m_function->addTo(logliks, points);
    std::ranges::replace_if(
        logliks, [](double loglik) { return !std::isfinite(loglik); }, -HUGE_VAL);
    return logliks;
}

int Likelihood::slopeWidth() const {
    return m_function->slopeWidth();
}

std::vector<Slope> Likelihood::slopesAt(std::span<const std::vector<double>> points, Precision precision) const {
    std::vector<Slope> slopes(points.size());
    std::ranges::transform(points, slopes.begin(), [&](const Point& values) {
        return Slope{logAllowed(values), Point(values.size())};
    });
    m_function->addSlopesTo(slopes, points, precision);
    return slopes;
}

double Likelihood::atUsersValues(std::span<const double> values) const {
    m_model.requireValid(values);
    const double loglik = (*this)(values);
    if (!std::isfinite(loglik) && m_model.info().continuous) {
        throw InputError(
            "the grid of trait values cannot hold these parameters: diffusion is far too fast or is 0, or speciation "
            "changes too sharply with the trait. Check that they are in the units of the tree and of the trait");
    }
    if (!std::isfinite(loglik)) {
        throw InputError(fmt::format(
            "at these parameters the data are impossible, or the rates are too fast to follow along a tree of age "
            "{:.6g}; check for a rate of 0 that the data need, and that the rates are in the tree's time unit",
            m_scale.crownAge));
    }
    return loglik;
}

NodeHistory Likelihood::history(std::span<const double> values) const {
    return m_function->history(values);
}

std::vector<RateMap> Likelihood::rateMaps(std::span<const std::vector<double>> points, Random& random) const {
    return m_function->rateMaps(points, random);
}

std::vector<double> Likelihood::pulledSpeciation(std::span<const double> values) const {
    return m_function->pulledSpeciation(values);
}

std::vector<ChangeMap> Likelihood::changeMaps(std::span<const double> values, std::size_t count, Random& random) const {
    return m_function->changeMaps(values, count, random);
}

Simulator Likelihood::simulator(std::span<const double> values) const {
    return m_function->simulator(values);
}

Warnings Likelihood::warnings() const {
    return m_function->warnings();
}

std::unique_ptr<SearchPlan> Likelihood::searchPlan() const {
    return m_function->searchPlan(*this);
}

} // namespace ramify
