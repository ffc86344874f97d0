#include "rates/process/neutral_trait.h"
#include "tree/measures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

using Traits = TraitBundle::Traits;

/// Picks each trait of `groups[i]` with the chance `thresholds[i]` out of 2^32. Their random numbers are compared digit
/// by digit, so each word settles half of the traits that are left.
Traits pickAmong(std::span<const Traits> groups, const std::uint32_t* thresholds, Random& random) {
    Traits picked = 0;
    Traits open = ~Traits{0};
    for (int place = 31; open != 0 && place >= 0; --place) {
        Traits digits = 0;
        for (std::size_t group = 0; group < groups.size(); ++group) {
            digits |= groups[group] & (0 - Traits{thresholds[group] >> place & 1U});
        }
        const Traits drawn = random.bits();
        picked |= open & digits & ~drawn;
        open &= ~(digits ^ drawn);
    }
    return picked;
}

/// Calls `work` with the number of states as a constant, so that its short loops are unrolled.
template <int States = 2>
auto withFixedStates(std::ptrdiff_t states, const auto& work) {
    if constexpr (States <= TipStates::maxStates) {
        return states == States ? work(std::integral_constant<int, States>())
                                : withFixedStates<States + 1>(states, work);
    } else {
        return work(std::integral_constant<int, 0>());
    }
}

} // namespace

NeutralTrait::NeutralTrait(const DatedTree& tree, std::vector<double> shares)
    : m_tree(tree), m_states(std::ssize(shares)), m_shares(std::move(shares)), m_branches(tree.root()),
      m_below(tree.nodeCount() * 2 * m_states), m_above(m_below.size()) {}

void NeutralTrait::setRates(const NeutralRates& rates) {
    const auto paceOf = [](const NeutralRates& each) {
        return std::tie(each.perLength, each.perBranch, each.unevenness);
    };
    const bool samePace = !m_rates.frequencies.empty() && paceOf(rates) == paceOf(m_rates);
    m_rates = rates;
    for (NodeId node = 0; node < m_tree.root(); ++node) {
        const double length = m_tree.branchLength(node);
        const double changes = rates.perLength * length + rates.perBranch + 1e-12;
        const double switches = rates.classSwitches * length;
        m_branches[node].switching = switches / (1 + 2 * switches);
        if (!samePace) {
            m_branches[node].steady = {std::exp(-changes / rates.unevenness), std::exp(-changes * rates.unevenness)};
        }
    }
}

template <int Fixed>
double NeutralTrait::pruneWith(const std::vector<StateSet>& tips, std::span<const double> weights) {
    const std::ptrdiff_t states = Fixed > 0 ? Fixed : m_states;
    const std::ptrdiff_t size = 2 * states;
    m_weighted = !weights.empty();
    double loglik = 0;

    for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
        double* here = below(node);
        if (m_tree.isTip(node)) {
            double error = 0;
            for (int state = 0; state < states; ++state) {
                here[state] = (tips[node] & onlyState(state)) != 0 ? 1 : 0;
                error += here[state] * m_shares[state] * m_rates.perTip;
            }
            for (int state = 0; state < states; ++state) {
                here[states + state] = here[state] = here[state] * (1 - m_rates.perTip) + error;
            }
        } else {
            const auto [left, right] = m_tree.children(node);
            std::transform(&m_above[left * size], &m_above[left * size] + size, &m_above[right * size], here,
                           std::multiplies());
        }
        for (int state = 0; m_weighted && state < states; ++state) {
            here[state] *= weights[node * states + state];
            here[states + state] *= weights[node * states + state];
        }
        if (const double sum = std::accumulate(here, here + size, 1e-150);
            sum < 1e-40 || sum > 1e40 || node == m_tree.root()) {
            std::transform(here, here + size, here, [sum](double value) { return value / sum; });
            loglik += std::log(sum);
        }
        if (node == m_tree.root()) {
            break;
        }
        const auto [steady, switching] = m_branches[node];
        const double slowAnew =
            (1 - steady[0]) * std::inner_product(here, here + states, m_rates.frequencies.begin(), 0.0);
        const double fastAnew =
            (1 - steady[1]) * std::inner_product(here + states, here + size, m_rates.frequencies.begin(), 0.0);
        for (int state = 0; state < states; ++state) {
            const double slow = steady[0] * here[state] + slowAnew;
            const double fast = steady[1] * here[states + state] + fastAnew;
            m_above[node * size + state] = slow + switching * (fast - slow);
            m_above[node * size + states + state] = fast + switching * (slow - fast);
        }
    }
    return loglik;
}

// Each node's partial likelihoods make way for its probabilities.
template <int Fixed>
std::vector<double> NeutralTrait::marginalsWith() {
    const std::ptrdiff_t states = Fixed > 0 ? Fixed : m_states;
    const std::ptrdiff_t size = 2 * states;
    std::vector<double> chances(m_tree.nodeCount() * states);
    std::array<double, 2 * (Fixed > 0 ? Fixed : TipStates::maxStates)> outside{};
    for (NodeId node = m_tree.root(); node >= 0; --node) {
        double* here = below(node);
        if (node != m_tree.root()) {
            const auto [steady, switching] = m_branches[node];
            const double* parent = below(m_tree.parent(node));
            std::array<double, 2> sums{};
            for (int state = 0; state < states; ++state) {
                const double slow = parent[state] / m_above[node * size + state];
                const double fast = parent[states + state] / m_above[node * size + states + state];
                sums[0] += outside[state] = slow + switching * (fast - slow);
                sums[1] += outside[states + state] = fast + switching * (slow - fast);
            }
            for (const int speed : {0, 1}) {
                for (int state = 0; state < states; ++state) {
                    here[speed * states + state] *= steady[speed] * outside[speed * states + state] +
                                                    (1 - steady[speed]) * m_rates.frequencies[state] * sums[speed];
                }
            }
        }
        std::transform(here, here + states, here + states, &chances[node * states], std::plus());
    }
    return chances;
}

double NeutralTrait::prune(const std::vector<StateSet>& tips, std::span<const double> weights) {
    return withFixedStates(m_states, [&](auto fixed) { return pruneWith<fixed()>(tips, weights); });
}

std::vector<double> NeutralTrait::marginals() {
    return withFixedStates(m_states, [&](auto fixed) { return marginalsWith<fixed()>(); });
}

void NeutralTrait::chancesAt(NodeId node, std::ptrdiff_t speed, std::span<double> chances) const {
    for (int state = 0; state < m_states; ++state) {
        chances[state] = m_rates.frequencies[state] * (m_weighted ? m_below[(2 * node + speed) * m_states + state] : 1);
    }
}

void NeutralTrait::condition(std::span<const double> weights) {
    if ((m_weighted = !weights.empty())) {
        prune(std::vector(m_tree.tipCount(), ~StateSet{0}), weights);
    }
    std::vector<double> chances(m_states);
    m_thresholds.resize(2 * m_states * m_tree.root());
    m_switches.resize(m_tree.root());
    auto threshold = m_thresholds.begin();
    for (NodeId node = 0; node < m_tree.root(); ++node) {
        m_switches[node] = -std::log1p(-2 * m_branches[node].switching) / 2;
        for (const int speed : {0, 1}) {
            const double steady = m_branches[node].steady[speed];
            chancesAt(node, speed, chances);
            const double anew = std::reduce(chances.begin(), chances.end());
            for (int state = 0; state < m_states; ++state) {
                const double same = steady * (m_weighted ? m_below[(2 * node + speed) * m_states + state] : 1);
                const double other = (1 - steady) * (anew - chances[state]) / (same + (1 - steady) * anew + 1e-300);
                *threshold++ = static_cast<std::uint32_t>(std::min(other * 0x1p32, 0x1p32 - 1));
            }
        }
    }
}

template <int Fixed>
TraitBundle NeutralTrait::simulateWith(std::span<const double> root, Random& random) const {
    const std::size_t states = Fixed > 0 ? Fixed : m_states;
    // These tell which traits have each state at each node, and which are in the fast class there.
    std::vector<Traits> having(m_tree.nodeCount() * states);
    std::vector<Traits> fast(m_tree.nodeCount());
    for (Traits trait = 1; trait != 0; trait <<= 1U) {
        const std::size_t place = random.weighted(root);
        having[m_tree.root() * states + place % states] |= trait;
        fast.back() |= place < states ? 0 : trait;
    }
    // Rare events are the points of one Poisson process that runs over all nodes and traits.
    double untilEvent = random.exponential();
    const auto eventsAt = [&](double hazard, const auto& befall) {
        untilEvent -= TraitBundle::size * hazard;
        while (untilEvent < 0) {
            befall(Traits{1} << random.bits() % TraitBundle::size);
            untilEvent += random.exponential();
        }
    };
    const auto setState = [&](Traits* here, Traits trait, std::size_t state) {
        std::for_each(here, here + states, [&](Traits& each) { each &= ~trait; });
        here[state] |= trait;
    };
    std::array<Traits, 2 * (Fixed > 0 ? Fixed : TipStates::maxStates)> groups{};
    std::array<double, TipStates::maxStates> chances{};
    for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
        Traits* here = &having[node * states];
        fast[node] = fast[m_tree.parent(node)];
        eventsAt(m_switches[node], [&](Traits trait) { fast[node] ^= trait; });
        for (std::size_t state = 0; state < states; ++state) {
            here[state] = having[m_tree.parent(node) * states + state];
            groups[state] = here[state] & ~fast[node];
            groups[states + state] = here[state] & fast[node];
        }
        const Traits changed = pickAmong({groups.data(), 2 * states}, &m_thresholds[2 * states * node], random);
        if (states == 2) {
            here[0] ^= changed;
            here[1] ^= changed;
            continue;
        }
        for (std::size_t group = 0; group < 2 * states; ++group) {
            Traits left = changed & groups[group];
            if (left != 0) {
                chancesAt(node, group < states ? 0 : 1, chances);
                chances[group % states] = 0;
                here[group % states] &= ~left;
            }
            for (; left != 0; left &= left - 1) {
                here[random.weighted({chances.data(), states})] |= left & (0 - left);
            }
        }
    }
    having.resize(m_tree.tipCount() * states);
    const double errors = -std::log1p(-m_rates.perTip);
    for (std::size_t first = 0; first < having.size(); first += states) {
        eventsAt(errors, [&](Traits trait) { setState(&having[first], trait, random.weighted(m_shares)); });
    }
    having.shrink_to_fit();
    return {states, std::move(having)};
}

TraitBundle NeutralTrait::simulate(std::span<const double> root, Random& random) const {
    return withFixedStates(m_states, [&](auto fixed) { return simulateWith<fixed()>(root, random); });
}

std::vector<double> sharesOf(const std::vector<StateSet>& tips, int states) {
    std::vector<double> shares(states, 0.5);
    for (int state = 0; state < states; ++state) {
        std::uint32_t count = 0;
        for (const StateSet tip : tips) {
            count += tip == onlyState(state) ? 1 : 0;
        }
        shares[state] += count;
    }
    std::ranges::transform(shares, shares.begin(),
                           [sum = std::reduce(shares.begin(), shares.end())](double count) { return count / sum; });
    return shares;
}

// Each rate is lognormal, about a value that the fewest changes suggest.
std::vector<NeutralRates> fitNeutralRates(const DatedTree& tree, const TipStates& trait,
                                          std::span<const double> weights, Random& random, const Job& job) {
    constexpr int burnIn = 60;
    constexpr int kept = 40;
    constexpr int sweepsBetween = 2;
    const std::vector<double> shares = sharesOf(trait.tips, trait.stateCount());
    const double changes = fewestChanges(tree, trait.tips) + 1;
    const auto ratesAt = [&](const std::vector<double>& scores) {
        NeutralRates rates{shares,
                           2 * changes / tree.totalLength() * std::exp(2 * scores[0]),
                           0.1 * changes / tree.nodeCount() * std::exp(2 * scores[1]),
                           1 / (1.01 + 200 * std::exp(-2 * scores[2])),
                           std::exp(0.8 * std::abs(scores[3])),
                           4 / tree.totalLength() * std::exp(scores[4])};
        for (std::size_t state = 0; state < shares.size(); ++state) {
            rates.frequencies[state] *= std::exp(scores[5 + state]);
        }
        std::ranges::transform(rates.frequencies, rates.frequencies.begin(),
                               [sum = std::reduce(rates.frequencies.begin(), rates.frequencies.end())](double weight) {
                                   return weight / sum;
                               });
        return rates;
    };
    NeutralTrait process(tree, shares);
    const std::vector unknown(trait.tips.size(), trait.anyState());
    const auto densityAt = [&](const std::vector<double>& scores) {
        process.setRates(ratesAt(scores));
        return process.prune(trait.tips, weights) - (weights.empty() ? 0 : process.prune(unknown, weights)) -
               std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0) / 2;
    };

    std::vector<double> scores(5 + shares.size());
    double density = densityAt(scores);
    double highest = -HUGE_VAL;
    std::vector<NeutralRates> draws;
    for (int sweep = 1; sweep <= burnIn + kept * sweepsBetween; ++sweep) {
        job.throwIfCancelled();
        for (double& score : scores) {
            const double before = score;
            score += random.normal() * std::pow(changes, -0.6 * random.uniform());
            if (const double tried = densityAt(scores); tried - density > -random.exponential()) {
                density = tried;
            } else {
                score = before;
            }
        }
        if (sweep > burnIn && sweep % sweepsBetween == 0) {
            draws.insert(density > highest ? draws.begin() : draws.end(), ratesAt(scores));
            highest = std::max(highest, density);
        }
    }
    return draws;
}

} // namespace ramify
