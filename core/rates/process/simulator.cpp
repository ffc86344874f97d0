#include "rates/process/simulator.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace ramify {
namespace {

/// A clade is given up on when it has had this many events, which take 2 bytes each.
constexpr std::size_t maxSimulatedEvents = 40'000'000;
constexpr int maxAttempts = 100;
constexpr int maxProcessStates = 16;

enum class Fate { Grown, Extinct, TooLarge };

/// Lineages in one state are interchangeable, so a clade's history needs no names. The forward pass runs Gillespie's
/// algorithm on the number in each state and records the events. The backward pass follows the sampled species and
/// decides, event by event, whether it befell their ancestors. Neither has a branch that is hard to predict.
///
/// The process is padded to `states` with ones that are never entered, so that the counts can stay in registers.
template <int states>
class Clade {
public:
    Clade(const Rates& rates, const std::vector<double>& sampling, Random& random) : m_rates(rates), m_random(random) {
        for (int state = 0; state < rates.stateCount(); ++state) {
            ByState sums{};
            double total = 0;
            for (int to = 0; to <= states; ++to) {
                m_changes[eventOf(state, to)][state] = to == state ? 1 : -1;
                if (to < rates.stateCount()) {
                    m_changes[eventOf(state, to)][to] = 1;
                    total += to == state ? rates.speciation[state] : rates.transition(state, to);
                }
                sums[std::min(to, states - 1)] = total;
            }
            m_eventRates[state] = total += rates.extinction[state];
            for (int to = 0; to < states && total > 0; ++to) {
                m_thresholds[state][to] = static_cast<std::int64_t>(sums[to] / total * 0x1p32);
            }
            m_sampling[state] = sampling[sampling.size() == 1 ? 0 : rates.observed[state]];
        }
    }

    Fate grow(NodeId tips, const Job& job) {
        m_living = {};
        m_living[m_random.below(m_rates.stateCount())] = 1;
        m_events.clear();
        // With one fraction f, this stops at tips / f lineages, rounded to the nearest.
        const double enough =
            tips - 0.5 * *std::min_element(m_sampling.begin(), m_sampling.begin() + m_rates.stateCount());
        // The inner loop calls nothing, so that all of its state stays in registers.
        constexpr std::size_t block = 512;
        while (m_events.size() < maxSimulatedEvents) {
            job.throwIfCancelled();
            std::size_t count = m_events.size();
            m_events.resize(count + block);
            ByState living = m_living;
            Random random = m_random;
            double totalRate = 0;
            for (; (totalRate = sumOver(living, m_eventRates)) > 0 && sumOver(living, m_sampling) < enough &&
                   count < m_events.size();
                 ++count) {
                const int event = drawEvent(living, totalRate, random.bits());
                m_events[count] = event;
                for (int state = 0; state < states; ++state) {
                    living[state] += m_changes[event][state];
                }
            }
            m_living = living;
            m_random = random;
            if (count < m_events.size()) {
                m_events.resize(count);
                return totalRate > 0 ? Fate::Grown : Fate::Extinct;
            }
        }
        return Fate::TooLarge;
    }

    SimulatedTree sample(NodeId tips) {
        // Each state lists the subtrees of sampled species that hang from a lineage in it; the dead have none.
        std::array<std::vector<NodeId>, states + 1> traced;
        std::vector<StateSet> tipStates;
        const std::vector<NodeId> counts = sampledCounts(tips);
        for (int state = 0; state < m_rates.stateCount(); ++state) {
            traced[state].resize(counts[state]);
            std::iota(traced[state].begin(), traced[state].end(), std::ssize(tipStates));
            tipStates.insert(tipStates.end(), counts[state], onlyState(m_rates.observed[state]));
        }
        std::vector<DatedTree::Split> splits;
        splits.reserve(tips - 1);
        double age = 0;
        for (auto event = m_events.rbegin(); std::ssize(splits) < tips - 1; ++event) {
            const int from = *event / (states + 1);
            const int to = *event % (states + 1);
            age += m_random.exponential() / sumOver(m_living, m_eventRates);
            std::vector<NodeId>& subtrees = traced[to];
            const auto followed = static_cast<double>(std::ssize(subtrees));
            const double living = m_living[to % states];
            for (int state = 0; state < states; ++state) {
                m_living[state] -= m_changes[*event][state];
            }
            // A move befalls one of k in n lineages with chance k / n, and a birth leaves two with k (k-1) / n (n-1).
            const auto birth = static_cast<double>(from == to);
            if (m_random.uniform() * living * (1 + birth * (living - 2)) >= followed * (1 + birth * (followed - 2))) {
                continue;
            }
            NodeId subtree = takeAny(subtrees);
            if (from == to) {
                splits.push_back({{subtree, takeAny(subtrees)}, age});
                subtree = tips + static_cast<NodeId>(splits.size()) - 1;
            }
            traced[from].push_back(subtree);
        }
        return {DatedTree(std::move(splits)), std::move(tipStates)};
    }

private:
    using ByState = std::array<double, states>;

    /// A lineage in one state gives birth (to its own state), moves to another, or dies (to one past the last).
    static constexpr int eventOf(int from, int to) { return from * (states + 1) + to; }

    static double sumOver(const ByState& living, const ByState& perLineage) {
        double sum = living[0] * perLineage[0];
        for (int state = 1; state < states; ++state) {
            sum += living[state] * perLineage[state];
        }
        return sum;
    }

    /// The high half of one random number picks the state, and the low half the event in it.
    int drawEvent(const ByState& living, double totalRate, std::uint64_t bits) const {
        const double pick = (static_cast<double>(static_cast<std::int64_t>(bits >> 32U)) + 0.5) * 0x1p-32 * totalRate;
        // What would befall each state is found first, as it need not wait for the event before.
        const auto eventIn = [&](int state) {
            int to = 0;
            for (const std::int64_t threshold : m_thresholds[state]) {
                to += static_cast<int>(static_cast<std::uint32_t>(bits) >= threshold);
            }
            return eventOf(state, to);
        };
        if constexpr (states == 2) {
            const int first = eventIn(0);
            return first + (-static_cast<int>(pick >= living[0] * m_eventRates[0]) & (eventIn(1) - first));
        }
        int state = 0;
        double sum = 0;
        for (int passed = 0; passed + 1 < states; ++passed) {
            sum += living[passed] * m_eventRates[passed];
            state += static_cast<int>(pick >= sum);
        }
        return eventIn(state);
    }

    NodeId takeAny(std::vector<NodeId>& subtrees) {
        std::swap(subtrees[m_random.below(subtrees.size())], subtrees.back());
        const NodeId taken = subtrees.back();
        subtrees.pop_back();
        return taken;
    }

    /// Draws how many species of each state are sampled, each with its own fraction, given that `tips` are in all.
    std::vector<NodeId> sampledCounts(NodeId tips) {
        std::vector<NodeId> counts(m_rates.stateCount(), tips);
        if (m_rates.stateCount() == 1) {
            return counts;
        }
        // The expected sum is within 1 of `tips`, so about sqrt(tips) rounds are needed.
        do {
            for (int state = 0; state < m_rates.stateCount(); ++state) {
                counts[state] = m_random.binomial(static_cast<NodeId>(m_living[state]), m_sampling[state]);
            }
        } while (std::accumulate(counts.begin(), counts.end(), 0) != tips);
        return counts;
    }

    const Rates& m_rates;
    Random& m_random;
    ByState m_living{};
    ByState m_eventRates{};
    ByState m_sampling{};
    /// Each state has the cumulative chances of its events, out of 2^32.
    std::array<std::array<std::int64_t, states>, states> m_thresholds{};
    /// Each event does this to the counts.
    std::array<ByState, eventOf(states, 0)> m_changes{};
    std::vector<std::uint16_t> m_events;
};

template <int states>
std::optional<SimulatedTree> simulateClade(const Rates& rates, const std::vector<double>& sampling, NodeId tips,
                                           Random& random, const Job& job) {
    Clade<states> clade(rates, sampling, random);
    Fate fate = Fate::Extinct;
    for (int attempt = 0; attempt < maxAttempts && fate == Fate::Extinct; ++attempt) {
        fate = clade.grow(tips, job);
    }
    return fate == Fate::Grown ? std::optional(clade.sample(tips)) : std::nullopt;
}

} // namespace

std::optional<SimulatedTree> simulateTree(const Rates& rates, const std::vector<double>& sampling, NodeId tips,
                                          Random& random, const Job& job) {
    assert(tips >= 2 && std::all_of(sampling.begin(), sampling.end(), [](double f) { return f > 0 && f <= 1; }));
    assert(rates.stateCount() <= maxProcessStates);
    constexpr std::array bySize{simulateClade<1>, simulateClade<2>, simulateClade<4>, simulateClade<8>,
                                simulateClade<maxProcessStates>};
    return bySize[std::bit_width(rates.speciation.size() - 1)](rates, sampling, tips, random, job);
}

} // namespace ramify
