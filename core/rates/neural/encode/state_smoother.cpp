#include "rates/neural/encode/state_smoother.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {

StateSmoother::StateSmoother(const DatedTree& tree, const TipStates& trait, std::span<const float> lengths)
    : m_states(trait.stateCount()), m_rates(m_states, 0.05F), m_chances(tree.nodeCount() * m_states),
      m_gains(m_chances) {
    constexpr int rounds = 4;
    const std::ptrdiff_t states = m_states;
    // These are the likelihoods of the tips below a node, at the node and at the top of its branch.
    std::vector<float> below(m_chances.size());
    std::vector<float> sent(m_chances.size());
    std::vector<float> kept(tree.nodeCount());
    std::vector<float> shares(states);
    for (int round = 1; round <= rounds; ++round) {
        const float total = std::accumulate(m_rates.begin(), m_rates.end(), 0.0F);
        std::ranges::transform(m_rates, shares.begin(), [&](float rate) { return rate / total; });
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            float* here = &below[node * states];
            float sum = 0;
            float anew = 0;
            for (int state = 0; state < states; ++state) {
                here[state] = tree.isTip(node) ? static_cast<float>(trait.tips[node] >> state & 1U)
                                               : sent[tree.children(node)[0] * states + state] *
                                                     sent[tree.children(node)[1] * states + state];
                sum += here[state];
                anew += here[state] * shares[state];
            }
            // A branch of length 0 may still join two states.
            kept[node] = std::exp(-std::min(total * (lengths[node] + 0.01F), 20.0F));
            for (int state = 0; state < states; ++state) {
                here[state] /= sum;
                sent[node * states + state] = kept[node] * here[state] + (1 - kept[node]) * anew / sum;
            }
        }
        std::copy(below.end() - states, below.end(), m_chances.end() - states);
        // Half a change is both seen and expected beforehand, which keeps every rate above 0.
        std::vector<double> seen(states, 0.5);
        std::vector<double> expected(states);
        for (NodeId node = tree.root() - 1; node >= 0; --node) {
            const float* parent = &m_chances[tree.parent(node) * states];
            const std::ptrdiff_t at = node * states;
            float outside = 0;
            for (int state = 0; state < states; ++state) {
                outside += m_gains[at + state] = parent[state] / sent[at + state];
            }
            for (int state = 0; state < states; ++state) {
                const float same = m_gains[at + state];
                const float drawn = (1 - kept[node]) * shares[state];
                m_chances[at + state] = below[at + state] * (kept[node] * same + drawn * outside);
                seen[state] += m_gains[at + state] = below[at + state] * drawn * (outside - same);
                expected[state] += drawn * (1 - parent[state]);
            }
        }
        for (int state = 0; state < states; ++state) {
            m_rates[state] = static_cast<float>(std::min(5.0, seen[state] / (expected[state] / m_rates[state] + 10)));
        }
    }
}

} // namespace ramify
