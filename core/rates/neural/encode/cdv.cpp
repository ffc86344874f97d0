#include "rates/neural/encode/cdv.h"

#include <cassert>
#include <cmath>
#include <compare>
#include <utility>

namespace ramify {
namespace {

/// The more diverse child of each node comes first. Ties go by size, then by states and ages from left to right.
class Rotation {
public:
    Rotation(const DatedTree& tree, const TipStates& states)
        : m_tree(tree), m_states(states), m_sizes(tree.cladeSizes()), m_lengths(tree.nodeCount()),
          m_children(tree.nodeCount()), m_tolerance(1e-9 * tree.crownAge()) {
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            m_lengths[node] = tree.branchLength(node);
            if (!tree.isTip(node)) {
                auto [left, right] = tree.children(node);
                m_lengths[node] += m_lengths[left] + m_lengths[right];
                m_children[node] = compareClades(left, right) < 0 ? std::array{right, left} : std::array{left, right};
            }
        }
    }

    const std::vector<std::array<NodeId, 2>>& children() const { return m_children; }

    std::vector<NodeId> inorder() const {
        std::vector<NodeId> order(m_tree.nodeCount());
        // Each clade starts here, and a clade of k tips takes 2k - 1 places.
        std::vector<NodeId> starts(m_tree.nodeCount());
        for (NodeId node = m_tree.root(); node >= 0; --node) {
            NodeId place = starts[node];
            if (!m_tree.isTip(node)) {
                const auto [left, right] = m_children[node];
                starts[left] = place;
                place += 2 * m_sizes[left] - 1;
                starts[right] = place + 1;
            }
            order[place] = node;
        }
        return order;
    }

private:
    /// This is positive if `a` goes on the left. It walks no further than the smaller clade, so all calls take n log n.
    int compareClades(NodeId a, NodeId b) {
        m_pending.assign(1, {a, b});
        while (!m_pending.empty()) {
            const auto [x, y] = m_pending.back();
            m_pending.pop_back();
            // The tolerance keeps a change of time unit from turning a tie into an order.
            if (std::abs(m_lengths[x] - m_lengths[y]) > m_tolerance) {
                return m_lengths[x] > m_lengths[y] ? 1 : -1;
            }
            if (m_sizes[x] != m_sizes[y]) {
                return m_sizes[x] - m_sizes[y];
            }
            if (!m_tree.isTip(x)) {
                m_pending.push_back({m_children[x][1], m_children[y][1]});
                m_pending.push_back({m_children[x][0], m_children[y][0]});
            } else if (!m_states.empty() && m_states.tips[x] != m_states.tips[y]) {
                return m_states.tips[x] < m_states.tips[y] ? 1 : -1;
            } else if (m_states.isMeasured()) {
                const auto valueOf = [&](NodeId tip) { return std::fmax(m_states.measurements[tip].value, -HUGE_VAL); };
                if (valueOf(x) != valueOf(y)) {
                    return valueOf(x) > valueOf(y) ? 1 : -1;
                }
            }
        }
        return 0;
    }

    const DatedTree& m_tree;
    const TipStates& m_states;
    std::vector<NodeId> m_sizes;
    /// A clade's length includes the branch above it.
    std::vector<double> m_lengths;
    std::vector<std::array<NodeId, 2>> m_children;
    std::vector<std::array<NodeId, 2>> m_pending;
    double m_tolerance;
};

constexpr int shapeChannels = 10;
constexpr int traitChannels = 16;

/// The tips give a belief in the state at each node, as a balance from -1 (surely the second state) to 1 (the first).
///
/// The beliefs are those of a symmetric Markov chain with one fixed, slow rate. They are only a way to smooth the tips'
/// states along the branches, which the network is free to use or not.
struct StateBeliefs {
    static constexpr float changeRate = 0.04F;

    /// The tips below have this sum, with 1, -1 or 0 each, and so many of them are known.
    std::vector<float> sums;
    std::vector<float> known;
    /// This share of a belief survives the branch above the node.
    std::vector<float> kept;
    /// These beliefs are given the tips below the node, and given all other tips.
    std::vector<float> below;
    std::vector<float> above;

    StateBeliefs(const DatedTree& tree, const TipStates& states, double unit)
        : sums(tree.nodeCount()), known(sums), kept(sums), below(sums), above(sums) {
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            kept[node] = std::exp(-2 * changeRate * (static_cast<float>(tree.branchLength(node) / unit) + 0.01F));
            if (tree.isTip(node)) {
                const int state = knownState(states.tips[node]);
                below[node] = sums[node] = state < 0 ? 0.0F : static_cast<float>(1 - 2 * state);
                known[node] = std::abs(sums[node]);
            } else {
                const auto [a, b] = tree.children(node);
                sums[node] = sums[a] + sums[b];
                known[node] = known[a] + known[b];
                below[node] = combine(sent(a), sent(b));
            }
        }
        for (NodeId node = tree.root(); node >= tree.tipCount(); --node) {
            const auto [a, b] = tree.children(node);
            above[a] = kept[a] * combine(above[node], sent(b));
            above[b] = kept[b] * combine(above[node], sent(a));
        }
    }

    static float combine(float a, float b) { return (a + b) / (1 + a * b); }
    /// Returns what a node's clade says of its parent.
    float sent(NodeId node) const { return kept[node] * below[node]; }
    float marginal(NodeId node) const { return combine(below[node], above[node]); }
    float balance(NodeId node) const { return sums[node] / std::max(known[node], 1.0F); }
    /// Returns the probability that the two ends of the branch above a node differ.
    float change(NodeId node) const {
        const float agreement = below[node] * above[node] / std::max(kept[node], 1e-20F);
        return 0.5F * (1 - kept[node]) * (1 - agreement) / (1 + below[node] * above[node]);
    }
};

class ChannelWriter {
public:
    ChannelWriter(const DatedTree& tree, const TipStates& states, const std::vector<double>& sampling)
        : m_tree(tree), m_states(states), m_sampling(sampling), m_unit(meanBranchLength(tree)),
          m_order(diversityOrder(tree, states)), m_sizes(tree.cladeSizes()), m_places(tree.nodeCount()),
          m_width(nodeChannelCount(states.stateCount())), m_rows((tree.tipCount() - 1) * m_width) {
        for (NodeId place = 0; place < tree.nodeCount(); ++place) {
            m_places[m_order[place]] = place;
        }
    }

    std::vector<float> write() {
        writeShape();
        if (!m_states.empty()) {
            writeTrait();
        }
        return std::move(m_rows);
    }

private:
    std::array<NodeId, 2> orderedChildren(NodeId node) const {
        const auto [a, b] = m_tree.children(node);
        return m_places[a] < m_places[b] ? std::array{a, b} : std::array{b, a};
    }

    template <std::size_t count>
    void put(NodeId node, int column, const std::array<float, count>& values) {
        std::copy(values.begin(), values.end(), m_rows.begin() + m_places[node] / 2 * m_width + column);
    }

    void writeShape() {
        const auto logSampling = static_cast<float>(0.5 * std::log(m_sampling.front() * m_sampling.back()) + 1);
        std::vector<float> logLengths(m_tree.nodeCount());
        std::vector<float> logSizes(m_tree.nodeCount());
        std::vector<double> ageSums(m_tree.nodeCount());
        for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
            logLengths[node] = logTime(m_tree.branchLength(node) / m_unit);
            if (m_tree.isTip(node)) {
                continue;
            }
            const auto [left, right] = orderedChildren(node);
            const double age = m_tree.age(node) / m_unit;
            logSizes[node] = 0.6F * std::log(static_cast<float>(m_sizes[node]));
            ageSums[node] = age + ageSums[left] + ageSums[right];
            put<shapeChannels>(node, 0,
                               {logTime(age), std::sqrt(static_cast<float>(age)) - 1, logLengths[node],
                                logLengths[left], logLengths[right], logSizes[left] - 0.7F, logSizes[right] - 0.3F,
                                logTime(ageSums[node] / (m_sizes[node] - 1)), logSampling,
                                node == m_tree.root() ? 1.0F : 0.0F});
        }
    }

    void writeTrait() {
        const StateBeliefs beliefs(m_tree, m_states, m_unit);
        const auto logSamplingRatio = static_cast<float>(std::log(m_sampling.front() / m_sampling.back()));
        std::vector<float> changes(m_tree.nodeCount());
        for (NodeId node = m_tree.tipCount(); node < m_tree.nodeCount(); ++node) {
            const auto [left, right] = orderedChildren(node);
            const auto size = static_cast<float>(m_sizes[node]);
            const float leftChange = beliefs.change(left);
            const float rightChange = beliefs.change(right);
            const float state = beliefs.marginal(node);
            changes[node] = leftChange + rightChange + changes[left] + changes[right];
            put<traitChannels>(node, shapeChannels,
                               {beliefs.balance(left), beliefs.balance(right),
                                beliefs.sums[m_order[m_places[node] - 1]], beliefs.sums[m_order[m_places[node] + 1]],
                                beliefs.sent(left), beliefs.sent(right), beliefs.above[node], state, 3 * leftChange,
                                3 * rightChange, 3 * (leftChange + rightChange) * state, 5 * changes[node] / size,
                                2 - 2 * beliefs.known[node] / size, beliefs.balance(m_tree.root()), logSamplingRatio,
                                logSamplingRatio * state});
        }
    }

    const DatedTree& m_tree;
    const TipStates& m_states;
    const std::vector<double>& m_sampling;
    double m_unit;
    std::vector<NodeId> m_order;
    std::vector<NodeId> m_sizes;
    /// This inverts m_order.
    std::vector<NodeId> m_places;
    int m_width;
    std::vector<float> m_rows;
};

} // namespace

double meanBranchLength(const DatedTree& tree) {
    return tree.totalLength() / (tree.nodeCount() - 1);
}

std::vector<NodeId> diversityOrder(const DatedTree& tree, const TipStates& states) {
    return Rotation(tree, states).inorder();
}

std::vector<std::array<NodeId, 2>> diversityChildren(const DatedTree& tree, const TipStates& states) {
    return Rotation(tree, states).children();
}

Cdv encodeCdv(const DatedTree& tree, const TipStates& states) {
    const double unit = meanBranchLength(tree);
    Cdv cdv{{tree.crownAge() / unit}, {}};
    for (const NodeId node : diversityOrder(tree, states)) {
        if (!tree.isTip(node)) {
            cdv.depths.push_back((tree.crownAge() - tree.age(node)) / unit);
        } else if (!states.empty()) {
            const int state = knownState(states.tips[node]);
            cdv.states.push_back(state < 0 ? Cdv::uncertainState : static_cast<std::int8_t>(state + 1));
        } else if (states.isMeasured()) {
            cdv.measurements.push_back(states.measurements[node].value);
        }
    }
    return cdv;
}

DatedTree decodeCdv(const Cdv& cdv) {
    const auto tips = static_cast<NodeId>(cdv.depths.size());
    std::vector<DatedTree::Split> splits;
    // These nodes on the path from the root still wait for their right child, each with its left child.
    std::vector<std::pair<NodeId, double>> open;
    for (NodeId tip = 0; tip < tips; ++tip) {
        const bool last = tip + 1 == tips;
        NodeId clade = tip;
        while (!open.empty() && (last || open.back().second >= cdv.depths[tip + 1])) {
            splits.push_back({{open.back().first, clade}, cdv.depths[0] - open.back().second});
            clade = tips + static_cast<NodeId>(splits.size()) - 1;
            open.pop_back();
        }
        if (!last) {
            open.emplace_back(clade, cdv.depths[tip + 1]);
        }
    }
    return DatedTree(std::move(splits));
}

int nodeChannelCount(int stateCount) {
    assert(stateCount == 0 || stateCount == 2);
    return shapeChannels + (stateCount > 0 ? traitChannels : 0);
}

std::vector<float> nodeChannels(const DatedTree& tree, const TipStates& states, const std::vector<double>& sampling) {
    return ChannelWriter(tree, states, sampling).write();
}

} // namespace ramify
