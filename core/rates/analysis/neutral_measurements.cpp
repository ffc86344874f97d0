#include "base/parallel.h"
#include "numeric/statistics.h"
#include "rates/analysis/trait_test.h"
#include "tree/brownian.h"
#include "tree/measures.h"

namespace ramify {
namespace {

/// This replaces values by the normal scores of their ranks, so that no skew, unit or outlier sways the test.
class Ranker {
public:
    /// Every trait that is ranked later gets the ties of this one.
    explicit Ranker(const TipStates& trait) : m_scores(trait.sortedValues().size()) {
        for (std::size_t rank = 0; rank < m_scores.size(); ++rank) {
            m_scores[rank] = normalQuantile((static_cast<double>(rank) + 0.5) / static_cast<double>(m_scores.size()));
        }
        m_scores = TipStates{.measurements = scoresOf(trait.measurements)}.sortedValues();
    }

    /// Equal values share their mean score. The errors are left to be estimated.
    std::vector<Measurement> scoresOf(std::vector<Measurement> tips) const {
        std::vector<std::pair<double, std::size_t>> order;
        for (std::size_t tip = 0; tip < tips.size(); ++tip) {
            order.insert(order.end(), tips[tip].isKnown() ? 1 : 0, {tips[tip].value, tip});
        }
        std::ranges::sort(order);
        for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
            while (end < order.size() && order[end].first == order[first].first) {
                ++end;
            }
            const double score = meanOf(std::span(m_scores).subspan(first, end - first));
            for (std::size_t rank = first; rank < end; ++rank) {
                tips[order[rank].second] = {score};
            }
        }
        return tips;
    }

private:
    std::vector<double> m_scores;
};

/// It rises by 1 from the lower quartile to the upper, or from the 10th and 90th percentiles to the median.
double covariateOf(double score, bool humped) {
    return humped ? -std::pow(score / 1.2816, 2) : score / 1.349;
}

/// The ratio is that of a Poisson regression of the splits. Its error is the spread of their excess among neutral
/// traits, over the rate at which that excess falls as the ratio rises.
void regressSplits(TraitTest& test, const BrownianTrait& trait, const NodeSplitting& splitting, double spread) {
    const double total = std::reduce(splitting.splits.begin(), splitting.splits.end());
    double logRatio = 0;
    double error = HUGE_VAL;
    for (int step = 0; step < 8; ++step) {
        double observed = 0;
        std::array<double, 3> moments{1e-300, 0, 0};
        for (NodeId node = 0; node < std::ssize(splitting.splits); ++node) {
            const double covariate = covariateOf(trait.at(node).mean, test.humped);
            const double weight = splitting.exposure[node] * std::exp(logRatio * covariate);
            observed += splitting.splits[node] * covariate;
            moments = {moments[0] + weight, moments[1] + weight * covariate,
                       moments[2] + weight * covariate * covariate};
        }
        const double mean = moments[1] / moments[0];
        const double information = std::max(1e-9, total * (moments[2] / moments[0] - mean * mean));
        error = step == 0 ? std::max(spread / information, 1 / std::sqrt(information)) : error;
        logRatio = std::clamp(logRatio + std::clamp((observed - total * mean) / information, -1.0, 1.0), -3.0, 3.0);
    }
    test.setRatio(logRatio, error);
}

/// ES-sim (Harvey and Rabosky 2018) compares the correlation of the trait and the tips' log DR statistics with that of
/// traits under Brownian motion.
double esSim(const DatedTree& tree, const TipStates& trait, std::uint64_t seed, const Job& job) {
    const std::vector<double> lengths = equalSplits(tree);
    std::vector<NodeId> known;
    std::vector<double> rates;
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        if (trait.measurements[tip].isKnown()) {
            known.push_back(tip);
            rates.push_back(-std::log(lengths[tip] + 1e-9 * tree.crownAge()));
        }
    }
    // The rates' own spread is the same for every trait.
    const auto product = [mean = meanOf(rates)](double value, double rate) { return value * (rate - mean); };
    const auto correlationOf = [&](const std::vector<Measurement>& tips) {
        std::vector<double> values(known.size());
        std::ranges::transform(known, values.begin(), [&](NodeId tip) { return tips[tip].value; });
        return std::inner_product(values.begin(), values.end(), rates.begin(), 0.0, std::plus(), product) /
               std::sqrt(varianceOf(values));
    };
    std::vector<Measurement> exact = trait.measurements;
    std::ranges::for_each(exact, [](Measurement& tip) { tip.error = NAN; });
    const BrownianTrait brownian(tree, exact, {1 / tree.crownAge(), 0, 1e-9});
    const double observed = correlationOf(exact);
    std::size_t above = 0;
    Random random(seed);
    for (std::size_t index = 0; index < neutralTraits; ++index) {
        job.throwIfCancelled();
        above +=
            correlationOf(brownian.withContrasts(exact, [&](double) { return random.normal(); })) > observed ? 1 : 0;
    }
    return twoSidedP(above);
}

} // namespace

TraitTest testMeasurement(const DatedTree& tree, const TipStates& trait, std::uint64_t seed, const Job& job) {
    // A hump must stand out by this many more standard deviations than a trend, which is the commoner question.
    constexpr double humpHandicap = 0.5;
    const Ranker ranker(trait);
    const TipStates ranks{.measurements = ranker.scoresOf(trait.measurements)};
    const BrownianRates rates = fitBrownian(tree, ranks, true);
    const BrownianTrait real(tree, ranks.measurements, rates);
    const NodeSplitting splitting(tree);

    // The real trait comes last.
    std::array<std::vector<double>, 2> excesses;
    excesses.fill(std::vector<double>(neutralTraits + 1));
    parallelFor(neutralTraits + 1, job.quiet(), [&](std::size_t index) {
        Random random(seed, index);
        const auto turned = [&](double contrast) { return random.uniform() < 0.5 ? contrast : -contrast; };
        const BrownianTrait neutral(tree,
                                    index == neutralTraits
                                        ? ranks.measurements
                                        : ranker.scoresOf(real.withContrasts(ranks.measurements, turned)),
                                    rates);
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            for (const bool humped : {false, true}) {
                excesses[humped ? 1 : 0][index] +=
                    covariateOf(neutral.at(node).mean, humped) * (splitting.splits[node] - splitting.exposure[node]);
            }
        }
    });
    const std::array centres{meanOf(excesses[0]), meanOf(excesses[1])};
    const std::array spreads{std::sqrt(varianceOf(excesses[0])) + 1e-300, std::sqrt(varianceOf(excesses[1])) + 1e-300};
    const auto strengthOf = [&](std::size_t index, int shape) {
        return std::abs(excesses[shape][index] - centres[shape]) / spreads[shape] - shape * humpHandicap;
    };
    const auto strongest = [&](std::size_t index) { return std::max(strengthOf(index, 0), strengthOf(index, 1)); };
    TraitTest test{.p = 0};
    for (std::size_t index = 0; index <= neutralTraits; ++index) {
        test.p += strongest(index) >= strongest(neutralTraits) - 1e-9 ? 1 : 0;
    }
    test.p /= neutralTraits + 1;
    test.humped = strengthOf(neutralTraits, 1) > std::max(1.0, strengthOf(neutralTraits, 0));
    regressSplits(test, real, splitting, spreads[test.humped ? 1 : 0]);
    test.esSimP = esSim(tree, trait, deriveSeed(seed, 2), job);
    return test;
}

} // namespace ramify
