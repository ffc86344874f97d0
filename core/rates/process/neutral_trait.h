#pragma once

#include "base/job.h"
#include "base/random.h"
#include "rates/process/trait_bundle.h"

namespace ramify {

/// A neutral trait evolves on a tree and does nothing to it. It changes in all the ways that can pass for an effect:
/// with time, from branch to branch, faster in some clades, and by errors at the tips. A change draws the state anew.
struct NeutralRates {
    /// A change draws each state with this chance.
    std::vector<double> frequencies{};
    double perLength = 0;
    double perBranch = 0;
    double perTip = 0;
    /// Changes are this many times as fast in one of two hidden classes, and as many times as slow in the other.
    double unevenness = 1;
    double classSwitches = 0;
};

/// This is one neutral process on one tree, which must outlive it.
class NeutralTrait {
public:
    /// An error at a tip draws each state with its chance in `shares`.
    NeutralTrait(const DatedTree& tree, std::vector<double> shares);

    void setRates(const NeutralRates& rates);

    /// Goes up the tree, and returns the log-likelihood of the tips. `weights` is empty, or has by node and then by
    /// state a factor of the likelihood.
    double prune(const std::vector<StateSet>& tips, std::span<const double> weights = {});

    /// These two follow prune(). The first returns the probabilities by node and then by state.
    std::vector<double> marginals();
    /// The root's states and classes have these weights.
    std::vector<double> rootWeights() const { return {m_below.end() - 2 * m_states, m_below.end()}; }

    /// Prepares for simulate(), with weights as for prune().
    void condition(std::span<const double> weights);
    /// Draws the tips' states, after condition().
    TraitBundle simulate(std::span<const double> root, Random& random) const;

private:
    struct Branch {
        /// In each class, there is no change with this chance.
        std::array<double, 2> steady{};
        double switching = 0;
    };

    /// `Fixed` is the number of states, or 0 where that is known only at run time.
    template <int Fixed>
    double pruneWith(const std::vector<StateSet>& tips, std::span<const double> weights);
    template <int Fixed>
    std::vector<double> marginalsWith();
    template <int Fixed>
    TraitBundle simulateWith(std::span<const double> root, Random& random) const;
    /// Returns the weight of each state that a change on a node's branch may draw.
    void chancesAt(NodeId node, std::ptrdiff_t speed, std::span<double> chances) const;
    double* below(NodeId node) { return &m_below[node * 2 * m_states]; }

    const DatedTree& m_tree;
    std::ptrdiff_t m_states;
    std::vector<double> m_shares;
    NeutralRates m_rates;
    std::vector<Branch> m_branches;
    /// These are the partial likelihoods at each node and at the top of its branch, by class and then by state.
    std::vector<double> m_below;
    std::vector<double> m_above;
    bool m_weighted = false;
    /// By node, class and state, a branch ends in another state with this chance out of 2^32.
    std::vector<std::uint32_t> m_thresholds;
    /// Each branch has this many switches of class on average, which gives an odd number the chance `switching`.
    std::vector<double> m_switches;
};

/// Returns the share of each state among the tips whose state is known, with half a tip added to each.
std::vector<double> sharesOf(const std::vector<StateSet>& tips, int states);

/// Draws rates from their posterior by a short Markov chain, the likeliest first. The weights are as for prune().
std::vector<NeutralRates> fitNeutralRates(const DatedTree& tree, const TipStates& trait,
                                          std::span<const double> weights, Random& random, const Job& job);

} // namespace ramify
