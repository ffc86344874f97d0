#include "simulate/simulator.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace ramify {
namespace {

constexpr int maxAttempts = 100;

/// The whole history of a clade. Lineage i is born of parents[i] at births[i]; the parent lives on under its number.
class Clade {
public:
    enum class Fate { Grown, Extinct, TooLarge };

    Clade(const Rates& rates, const std::vector<double>& sampling, Random& random)
        : m_rates(rates), m_random(random), m_living(rates.stateCount()) {
        for (int state = 0; state < rates.stateCount(); ++state) {
            double total = rates.speciation[state] + rates.extinction[state];
            for (int to = 0; to < rates.stateCount(); ++to) {
                total += rates.transition(state, to);
            }
            m_eventRates.push_back(total);
            m_sampling.push_back(sampling[sampling.size() == 1 ? 0 : rates.observed[state]]);
        }
    }

    Fate grow(NodeId tips, const Job& job) {
        for (auto& lineages : m_living) {
            lineages.clear();
        }
        m_living[m_random.below(m_living.size())].push_back(0);
        m_parents.assign(1, noNode);
        m_births.assign(1, 0);
        m_now = 0;
        // With one fraction f, this stops at tips / f lineages, rounded to the nearest.
        const double enough = tips - 0.5 * *std::min_element(m_sampling.begin(), m_sampling.end());
        for (std::size_t events = 1; events < 4 * maxSimulatedBirths; ++events) {
            double totalRate = 0;
            double expectedTips = 0;
            for (std::size_t state = 0; state < m_living.size(); ++state) {
                const auto count = static_cast<double>(std::ssize(m_living[state]));
                totalRate += count * m_eventRates[state];
                expectedTips += count * m_sampling[state];
            }
            if (totalRate <= 0) {
                return Fate::Extinct;
            }
            m_now += m_random.exponential() / totalRate;
            if (expectedTips >= enough) {
                return Fate::Grown;
            }
            applyEvent(totalRate);
            if (m_parents.size() >= maxSimulatedBirths) {
                break;
            }
            if (events % (1U << 18U) == 0) {
                job.throwIfCancelled();
            }
        }
        return Fate::TooLarge;
    }

    SimulatedTree sample(NodeId tips) {
        // For each lineage, the sampled subtree that hangs from it at the time the backward pass has reached.
        std::vector<NodeId> subtrees(m_parents.size(), noNode);
        std::vector<StateSet> states;
        const std::vector<NodeId> counts = sampledCounts(tips);
        for (std::size_t state = 0; state < m_living.size(); ++state) {
            for (NodeId drawn = 0; drawn < counts[state]; ++drawn) {
                subtrees[removeAt(m_living[state], m_random.below(m_living[state].size()))] = std::ssize(states);
                states.push_back(onlyState(m_rates.observed[state]));
            }
        }
        std::vector<DatedTree::Split> splits;
        splits.reserve(tips - 1);
        for (std::size_t lineage = m_parents.size() - 1; lineage > 0; --lineage) {
            if (subtrees[lineage] == noNode) {
                continue;
            }
            NodeId& carried = subtrees[m_parents[lineage]];
            if (carried == noNode) {
                carried = subtrees[lineage];
            } else {
                splits.push_back({{carried, subtrees[lineage]}, m_now - m_births[lineage]});
                carried = tips + static_cast<NodeId>(splits.size()) - 1;
            }
        }
        return {DatedTree(std::move(splits)), std::move(states)};
    }

private:
    static NodeId removeAt(std::vector<NodeId>& lineages, std::size_t index) {
        const NodeId removed = lineages[index];
        lineages[index] = lineages.back();
        lineages.pop_back();
        return removed;
    }

    /// One uniform number picks the state, then the lineage, and with what is left of it the kind of event.
    void applyEvent(double totalRate) {
        double pick = m_random.uniform() * totalRate;
        int state = 0;
        for (; state + 1 < m_rates.stateCount(); ++state) {
            const double share = static_cast<double>(std::ssize(m_living[state])) * m_eventRates[state];
            if (pick < share) {
                break;
            }
            pick -= share;
        }
        auto& lineages = m_living[state];
        const double position = pick / m_eventRates[state];
        if (!(position < static_cast<double>(std::ssize(lineages)))) {
            return; // Rounding carried the pick past the last lineage.
        }
        const auto index = static_cast<std::ptrdiff_t>(position);
        pick = (position - static_cast<double>(index)) * m_eventRates[state] - m_rates.speciation[state];
        if (pick < 0) {
            m_parents.push_back(lineages[index]);
            lineages.push_back(static_cast<NodeId>(m_births.size()));
            m_births.push_back(m_now);
            return;
        }
        const NodeId lineage = removeAt(lineages, index);
        for (int to = 0; to < m_rates.stateCount(); ++to) {
            pick -= m_rates.transition(state, to);
            if (pick < 0) {
                m_living[to].push_back(lineage);
                return;
            }
        }
    }

    /// How many species of each state are sampled: each with its own fraction, given that `tips` are in all.
    std::vector<NodeId> sampledCounts(NodeId tips) {
        std::vector<NodeId> counts(m_living.size(), tips);
        if (counts.size() == 1) {
            return counts;
        }
        std::vector<std::binomial_distribution<NodeId>> binomials;
        for (std::size_t state = 0; state < counts.size(); ++state) {
            binomials.emplace_back(static_cast<NodeId>(m_living[state].size()), m_sampling[state]);
        }
        // The expected sum is within 1 of `tips`, so about sqrt(tips) rounds are needed.
        do {
            for (std::size_t state = 0; state < counts.size(); ++state) {
                counts[state] = binomials[state](m_random.engine());
            }
        } while (std::accumulate(counts.begin(), counts.end(), 0) != tips);
        return counts;
    }

    const Rates& m_rates;
    Random& m_random;
    /// These three are by state.
    std::vector<std::vector<NodeId>> m_living;
    std::vector<double> m_eventRates;
    std::vector<double> m_sampling;

    std::vector<NodeId> m_parents;
    std::vector<double> m_births;
    double m_now = 0;
};

} // namespace

std::optional<SimulatedTree> simulateTree(const Rates& rates, const std::vector<double>& sampling, NodeId tips,
                                          Random& random, const Job& job) {
    assert(tips >= 2 && std::all_of(sampling.begin(), sampling.end(), [](double f) { return f > 0 && f <= 1; }));
    Clade clade(rates, sampling, random);
    Clade::Fate fate = Clade::Fate::Extinct;
    for (int attempt = 0; attempt < maxAttempts && fate == Clade::Fate::Extinct; ++attempt) {
        fate = clade.grow(tips, job);
    }
    if (fate != Clade::Fate::Grown) {
        return std::nullopt;
    }
    return clade.sample(tips);
}

} // namespace ramify
