#pragma once

#include "base/random.h"
#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace ramify {

/// This makes traits that do nothing to a tree, in ways that real traits evolve. It shares no code with the neutral
/// model that the verdict uses.
class NeutralKinds {
public:
    static constexpr std::array names{"mk-slow",   "mk-medium",   "mk-fast",           "mk-asymmetric",
                                      "threshold", "clade-rates", "one-or-two-clades", "fixed-in-a-clade",
                                      "noise",     "at-splits",   "misscored"};

    NeutralKinds(const DatedTree& tree, int states, Random& random)
        : m_tree(tree), m_states(states), m_random(random), m_pace((tree.tipCount() - 1) / tree.totalLength()) {}

    /// Returns each tip's state.
    std::vector<int> draw(const std::string& kind) {
        const std::map<std::string, std::function<std::vector<int>()>> kinds{
            {"mk-slow", [&] { return markov(0.02); }},
            {"mk-medium", [&] { return markov(0.15); }},
            {"mk-fast", [&] { return markov(1); }},
            {"mk-asymmetric", [&] { return asymmetric(); }},
            {"threshold", [&] { return threshold(); }},
            {"clade-rates", [&] { return byClade(); }},
            {"one-or-two-clades", [&] { return clades(1 + m_random.below(2), 0.1, 0.5); }},
            {"fixed-in-a-clade", [&] { return fixedInClade(); }},
            {"noise", [&] { return misscored(std::vector<int>(m_tree.nodeCount()), m_random.uniform(0.2, 0.8)); }},
            {"at-splits",
             [&] { return evolve([rate = m_random.logUniform(0.02, 0.15)](NodeId, int) { return rate; }); }},
            {"misscored", [&] { return misscored(markov(m_random.logUniform(0.02, 0.1)), 0.05); }}};
        std::vector<int> states = kinds.at(kind)();
        states.resize(m_tree.tipCount());
        return states;
    }

    static constexpr std::array rangeNames{"dispersal-slow", "dispersal-medium", "dispersal-fast", "one-way",
                                           "no-vicariance",  "by-clade",         "two-radiations", "scattered"};

    /// Returns each tip's range, as one bit for each area.
    std::vector<int> drawRanges(const std::string& kind) {
        const double rate = kind == "dispersal-slow"   ? 0.05
                            : kind == "dispersal-fast" ? 1.5
                                                       : m_random.logUniform(0.15, 0.6);
        const double vicariance = kind == "no-vicariance" ? 0 : m_random.uniform();
        const double loss = m_random.uniform(0.1, 1.5);
        const std::vector<int> marks = clades(1 + m_random.below(2), 0.15, 0.5);
        std::vector<int> tops(m_tree.nodeCount(), 1 + static_cast<int>(m_random.below(3)));
        for (NodeId node = m_tree.root(); node >= 0; --node) {
            int& range = tops[node];
            const double time = m_pace * m_tree.branchLength(node) * (kind == "by-clade" && marks[node] == 0 ? 0.1 : 1);
            const auto leaving = [&] {
                return rate * (range == 3 ? 2 * loss : kind == "one-way" && range == 2 ? 0.1 : 1);
            };
            for (double left = time; (left -= m_random.exponential() / leaving()) > 0;) {
                range = range == 3 ? 1 + static_cast<int>(m_random.below(2)) : 3;
            }
            if (kind == "two-radiations" || kind == "scattered") {
                range = m_random.uniform() < 0.15
                            ? 3
                            : 1 + (kind == "scattered" ? static_cast<int>(m_random.below(2)) : marks[node]);
            }
            if (!m_tree.isTip(node)) {
                const std::size_t side = m_random.below(2);
                const int first = range == 3 ? 1 + static_cast<int>(m_random.below(2)) : range;
                tops[m_tree.children(node)[side]] = first;
                tops[m_tree.children(node)[1 - side]] =
                    range == 3 && m_random.uniform() < vicariance ? 3 - first : range;
            }
        }
        tops.resize(m_tree.tipCount());
        return tops;
    }

    static constexpr std::array measurementNames{"brownian",  "noisy",       "bounded", "early-burst",
                                                 "at-splits", "clade-rates", "jumps",   "shifted-clade",
                                                 "lognormal", "white-noise", "counts"};

    std::vector<double> drawMeasurements(const std::string& kind) {
        const std::vector<int> marks = clades(1 + m_random.below(3), 0.1, 0.4);
        const double pull = kind == "bounded" ? m_random.logUniform(1, 10) : 0;
        std::vector<double> values(m_tree.nodeCount());
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            const double time = m_tree.branchLength(node) / m_tree.crownAge();
            const std::map<std::string, double> variances{
                {"bounded", -std::expm1(-2 * pull * time)},
                {"early-burst", std::exp(4 * (m_tree.age(node) / m_tree.crownAge() + time)) -
                                    std::exp(4 * m_tree.age(node) / m_tree.crownAge())},
                {"at-splits", 0.1},
                {"clade-rates", time * (marks[node] > 0 ? 15 : 1)},
                {"jumps", time + (m_random.uniform() < 0.1 * m_pace * m_tree.branchLength(node) ? 1 : 0)},
                {"shifted-clade", time + (marks[node] > marks[m_tree.parent(node)] ? 16 : 0)}};
            values[node] = values[m_tree.parent(node)] * std::exp(-pull * time) +
                           std::sqrt(variances.contains(kind) ? variances.at(kind) : time) * m_random.normal();
        }
        values.resize(m_tree.tipCount());
        if (kind == "counts") {
            std::vector<double> sorted = values;
            std::ranges::sort(sorted);
            const std::array cuts{sorted[sorted.size() * 45 / 100], sorted[sorted.size() * 80 / 100],
                                  sorted[sorted.size() * 95 / 100]};
            std::ranges::transform(values, values.begin(),
                                   [&](double value) { return std::ranges::upper_bound(cuts, value) - cuts.begin(); });
        }
        const double noise = kind == "white-noise" ? 100 : kind == "noisy" ? m_random.uniform(0.2, 1) : 0;
        for (double& value : values) {
            value = kind == "lognormal" ? std::exp(value) : value + noise * m_random.normal();
        }
        return values;
    }

private:
    int otherThan(int state) { return (state + 1 + static_cast<int>(m_random.below(m_states - 1))) % m_states; }

    /// `changes` gives how many a branch expects while it is in a state.
    std::vector<int> evolve(const std::function<double(NodeId, int)>& changes, int root = -1) {
        std::vector<int> states(m_tree.nodeCount(), root < 0 ? static_cast<int>(m_random.below(m_states)) : root);
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            int state = states[m_tree.parent(node)];
            for (double left = 1; (left -= m_random.exponential() / changes(node, state)) > 0;) {
                state = otherThan(state);
            }
            states[node] = state;
        }
        return states;
    }

    std::vector<int> markov(double rate) {
        return evolve([&](NodeId node, int) { return rate * m_pace * m_tree.branchLength(node); });
    }

    std::vector<int> asymmetric() {
        const double gain = m_random.logUniform(0.05, 0.5) * m_pace;
        const double loss = gain * 0.1 * static_cast<double>(m_random.below(3));
        return evolve([&](NodeId node, int state) { return (state == 0 ? gain : loss) * m_tree.branchLength(node); },
                      0);
    }

    std::vector<int> threshold() {
        std::vector<double> values(m_tree.nodeCount());
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            values[node] = values[m_tree.parent(node)] + std::sqrt(m_tree.branchLength(node)) * m_random.normal();
        }
        std::vector<double> sorted(values.begin(), values.begin() + m_tree.tipCount());
        std::ranges::sort(sorted);
        std::vector<int> states(sorted.size());
        for (int cut = 1; cut < m_states; ++cut) {
            const double level = sorted[static_cast<std::size_t>(m_random.uniform(0.2, 0.8) * m_tree.tipCount())];
            std::ranges::transform(states, values, states.begin(),
                                   [&](int state, double value) { return state + (value > level ? 1 : 0); });
        }
        return states;
    }

    /// Marks with 1 the nodes of some clades that hold these shares of the tips.
    std::vector<int> clades(std::size_t count, double least, double most) {
        const std::vector<NodeId> sizes = m_tree.cladeSizes();
        std::vector<NodeId> crowns;
        for (NodeId node = 0; node < m_tree.root(); ++node) {
            crowns.insert(crowns.end(),
                          sizes[node] >= least * m_tree.tipCount() && sizes[node] <= most * m_tree.tipCount() ? 1 : 0,
                          node);
        }
        m_random.shuffle(crowns);
        crowns.resize(std::min(count, crowns.size()));
        std::vector<int> marks(m_tree.nodeCount());
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            marks[node] = std::ranges::count(crowns, node) > 0 ? 1 : marks[m_tree.parent(node)];
        }
        return marks;
    }

    std::vector<int> byClade() {
        const std::vector<int> marks = clades(1 + m_random.below(3), 0.1, 0.4);
        const int fast = static_cast<int>(m_random.below(2));
        return evolve(
            [&](NodeId node, int) { return (marks[node] == fast ? 0.6 : 0.02) * m_pace * m_tree.branchLength(node); });
    }

    std::vector<int> fixedInClade() {
        std::vector<int> states = markov(m_random.logUniform(0.15, 1));
        std::ranges::transform(states, clades(1, 0.15, 0.4), states.begin(), std::bit_or());
        return states;
    }

    std::vector<int> misscored(std::vector<int> states, double chance) {
        std::ranges::transform(states, states.begin(),
                               [&](int state) { return m_random.uniform() < chance ? otherThan(state) : state; });
        return states;
    }

    const DatedTree& m_tree;
    int m_states;
    Random& m_random;
    double m_pace;
};

} // namespace ramify
