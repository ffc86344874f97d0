#include "rates/analysis/pooled_rates.h"

#include <algorithm>

namespace ramify {
namespace {

using PooledTrees = std::vector<const EstimateResult*>;

/// A tree that is younger than an age gives its rates at the crown.
std::vector<RatesAtAge> pooledCurves(const PooledTrees& trees, const std::vector<double>& weights, double crownAge) {
    std::vector<RatesAtAge> curves(trees[0]->curves.size());
    const auto last = static_cast<double>(curves.size() - 1);
    for (std::size_t point = 0; point < curves.size(); ++point) {
        RatesAtAge& pooled = curves[point];
        pooled.age = crownAge * static_cast<double>(point) / last;
        for (const auto& [rate, interval] : {std::pair(&RatesAtAge::speciation, &RatesAtAge::speciationInterval),
                                             std::pair(&RatesAtAge::extinction, &RatesAtAge::extinctionInterval)}) {
            std::vector<QuantileCurve> each;
            for (const EstimateResult* tree : trees) {
                const RatesAtAge& own = tree->curves[std::lround(last * std::min(1.0, pooled.age / tree->crownAge))];
                each.push_back(curveOf(own.*rate, own.*interval));
            }
            const Mixture mixture = mixtureOf(each, weights);
            pooled.*rate = mixture.median;
            pooled.*interval = {std::max(0.0, mixture.interval.low), mixture.interval.high};
        }
    }
    return curves;
}

/// Where the trees have other tips, each gives its rate at the nearest value.
std::vector<RateAtValue> pooledTraitCurve(const PooledTrees& trees, const std::vector<double>& weights) {
    std::vector<RateAtValue> curve = trees[0]->traitCurve;
    for (RateAtValue& pooled : curve) {
        std::vector<QuantileCurve> each;
        for (const EstimateResult* tree : trees) {
            const RateAtValue own = std::ranges::min(
                tree->traitCurve, {}, [&](const RateAtValue& point) { return std::abs(point.value - pooled.value); });
            each.push_back(curveOf(own.speciation, own.interval));
        }
        const Mixture mixture = mixtureOf(each, weights);
        pooled = {pooled.value, mixture.median, {std::max(0.0, mixture.interval.low), mixture.interval.high}};
    }
    return curve;
}

/// Speciation has the mean and variance of the logarithm over all the trees that have the tip. An interval may be
/// skewed, so each side has its own variance.
std::vector<TipRate> pooledTips(const PooledTrees& trees, const std::vector<double>& weights) {
    struct Sums {
        double weight = 0;
        double extinction = 0;
        double logs = 0;
        std::array<double, 2> squares{};
    };
    std::map<std::string, Sums> sums;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        for (const TipRate& tip : trees[tree]->tipRates) {
            const double logRate = std::log(tip.speciation);
            Sums& each = sums[tip.tip];
            each.weight += weights[tree];
            each.extinction += weights[tree] * tip.extinction / tip.speciation;
            each.logs += weights[tree] * logRate;
            for (const int side : {0, 1}) {
                const double deviation = (std::log(side == 0 ? tip.interval.low : tip.interval.high) - logRate) / 1.96;
                each.squares[side] += weights[tree] * (logRate * logRate + deviation * deviation);
            }
        }
    }
    std::vector<TipRate> tips;
    for (const auto& [name, each] : sums) {
        const double mean = each.logs / each.weight;
        const auto reach = [&, &sum = each](int side) {
            return 1.96 * std::sqrt(std::max(0.0, sum.squares[side] / sum.weight - mean * mean));
        };
        tips.push_back({name,
                        std::exp(mean),
                        std::exp(mean) * each.extinction / each.weight,
                        {std::exp(mean - reach(0)), std::exp(mean + reach(1))}});
    }
    return tips;
}

/// Clades count as one if they have the same size and first tip. A shift's probability is 0 on a tree that does not
/// list it, and its other numbers are means over the trees that do.
std::vector<RateShift> pooledShifts(const PooledTrees& trees, const std::vector<double>& weights) {
    constexpr double leastProbability = 0.1;
    std::map<std::pair<std::string, NodeId>, std::pair<RateShift, double>> clades;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        for (const RateShift& own : trees[tree]->shifts) {
            auto& [mean, share] =
                clades.try_emplace({own.tips[0], own.size}, RateShift{own.tips, own.size}, 0).first->second;
            share += weights[tree];
            mean.probability += weights[tree] * own.probability;
            for (const auto number : {&RateShift::bayesFactor, &RateShift::inside, &RateShift::outside}) {
                mean.*number += weights[tree] / share * (own.*number - mean.*number);
            }
        }
    }
    std::vector<RateShift> shifts;
    for (const auto& clade : clades) {
        shifts.insert(shifts.end(), clade.second.first.probability < leastProbability ? 0 : 1, clade.second.first);
    }
    std::ranges::stable_sort(shifts, std::greater(), &RateShift::probability);
    return shifts;
}

} // namespace

void poolRates(const std::vector<const EstimateResult*>& trees, const std::vector<double>& weights,
               EstimateResult& pool) {
    pool.traitCurve = pooledTraitCurve(trees, weights);
    if (std::ranges::none_of(trees, [](const EstimateResult* tree) { return tree->curves.empty(); })) {
        pool.curves = pooledCurves(trees, weights, pool.crownAge);
        pool.shifts = pooledShifts(trees, weights);
        pool.congruence = trees[0]->congruence;
    }
    if (std::ranges::none_of(trees, [](const EstimateResult* tree) { return tree->tipRates.empty(); })) {
        pool.tipRates = pooledTips(trees, weights);
    }
}

} // namespace ramify
