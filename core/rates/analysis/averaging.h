#pragma once

#include "rates/fitting/fit.h"

namespace ramify {

struct TipRate {
    std::string tip{};
    /// Speciation is the posterior mean on the logarithmic scale, and extinction has its mean ratio to that.
    double speciation = 0;
    double extinction = 0;
    /// This holds about 95% of the posterior of the speciation rate.
    Range interval{};

    RAMIFY_FIELDS(tip, speciation, extinction, interval)
};

/// A shift lies on the branch that leads to a clade.
struct RateShift {
    /// These two span the clade.
    std::vector<std::string> tips{};
    NodeId size = 0;
    /// A pool has no node.
    NodeId node = noNode;
    double probability = 0;
    double bayesFactor = 0;
    /// These are the mean speciation rates of the clade's tips, and of all other tips.
    double inside = 0;
    double outside = 0;

    RAMIFY_FIELDS(tips, size, node, probability, bayesFactor, inside, outside)
};

/// These rates allow for the uncertainty of the parameters, of what is hidden, and of the model if there are several.
struct AveragedRates {
    /// The curves are medians with 95% intervals, of the mean over the tree's lineages at each age.
    std::vector<RatesAtAge> curves{};
    std::vector<TipRate> tips{};
    /// The most probable comes first.
    std::vector<RateShift> shifts{};
    NodeHistory history{};
    /// These are of meanRates(), over all the models and under the first alone.
    std::vector<Marginal> means{};
    std::vector<Marginal> firstMeans{};
    std::size_t draws = 0;
};

struct WeightedFit {
    const Likelihood& likelihood;
    const Fit& fit;
    double weight = 1;
};

/// Draws from each model's posterior in proportion to its weight, `mostDraws` times in all or less on a large tree.
/// The models are of the tree alone, and the best comes first.
AveragedRates averageRates(const DatedTree& tree, const std::vector<WeightedFit>& models, std::size_t mostDraws,
                           std::uint64_t seed, const Job& job);

/// Returns the values of meanRates() that are expected at these parameters.
std::vector<double> meanRatesAt(const DatedTree& tree, const Likelihood& likelihood, const std::vector<double>& values);

/// Returns the odds of a shift on a node's branch, over those beforehand. It is NaN where no shift can happen.
double shiftBayesFactor(const NodeHistory& history, NodeId node);

} // namespace ramify
