#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <span>
#include <vector>

namespace ramify {

/// This spreads the tips' states along the branches, by a Markov chain in which the rate of a change depends only on
/// the state that it leads to. A few rounds bring those rates near what the tips suggest. It is no estimate of
/// anything: a network is free to use it or not.
class StateSmoother {
public:
    /// The lengths are those of the branches above the nodes, with a mean of 1.
    StateSmoother(const DatedTree& tree, const TipStates& trait, std::span<const float> lengths);

    float chance(NodeId node, int state) const { return m_chances[node * m_states + state]; }
    /// Returns the chance that the branch above a node ends in this state, and began in another.
    float gain(NodeId node, int state) const { return m_gains[node * m_states + state]; }
    float rateInto(int state) const { return m_rates[state]; }

private:
    std::ptrdiff_t m_states;
    std::vector<float> m_rates;
    std::vector<float> m_chances;
    std::vector<float> m_gains;
};

} // namespace ramify
