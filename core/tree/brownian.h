#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <functional>
#include <span>

namespace ramify {

/// A normal curve over the values of a trait says nothing of them until it is given a variance.
struct Normal {
    static constexpr double flat = 1e100;

    double mean = 0;
    double variance = flat;

    bool isFlat() const { return variance > 1e-20 * flat; }
    Normal widened(double more) const { return {mean, variance + more}; }
    Normal times(const Normal& other) const {
        const double inverse = 1 / (variance + other.variance);
        return {(mean * other.variance + other.mean * variance) * inverse, variance * other.variance * inverse};
    }
};

/// The variance of a trait grows by these, per unit of time and per branch.
struct BrownianRates {
    double perLength = 0;
    double perBranch = 0;
    /// This is the variance of the error at each tip that has none of its own.
    double noise = 0;
};

/// This is Brownian motion on a tree, given the tips and a flat prior at the root. The tree must outlive it.
class BrownianTrait {
public:
    /// With `tilts`, each history is weighted by exp(tilt × value) at each node, and loglik() means nothing.
    BrownianTrait(const DatedTree& tree, std::span<const Measurement> tips, const BrownianRates& rates,
                  std::span<const double> tilts = {});

    double loglik() const;
    /// These are what the tips below and all the others say of the value, this far up a node's branch.
    Normal below(NodeId node, double height = 0) const { return m_below[node].widened(m_rates.perLength * height); }
    Normal above(NodeId node, double height = 0) const {
        return m_above[node].widened(stepOf(node) - m_rates.perLength * height);
    }
    Normal at(NodeId node, double height = 0) const { return below(node, height).times(above(node, height)); }

    /// Returns the standardised contrast of an inner node (Felsenstein 1985), or NaN if one side has no measurement.
    double contrast(NodeId node) const;
    /// Returns the tips that have the same mean at the root, and each contrast replaced.
    std::vector<Measurement> withContrasts(std::span<const Measurement> tips,
                                           const std::function<double(double contrast)>& replace) const;

private:
    double stepOf(NodeId node) const { return m_rates.perLength * m_tree.branchLength(node) + m_rates.perBranch; }
    Normal topOf(NodeId node) const { return m_below[node].widened(stepOf(node)); }

    const DatedTree& m_tree;
    BrownianRates m_rates;
    std::vector<Normal> m_below;
    /// This holds at the top of each branch.
    std::vector<Normal> m_above;
};

/// Maximises the likelihood. The rate per branch stays 0 unless it is asked for. At least two values must differ.
BrownianRates fitBrownian(const DatedTree& tree, const TipStates& trait, bool perBranch = false);

} // namespace ramify
