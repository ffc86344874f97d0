#include "rates/process/neutral_trait.h"
#include "tree/measures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {

NeutralTrait::NeutralTrait(const DatedTree& tree, std::vector<double> shares)
    : m_tree(tree), m_states(std::ssize(shares)), m_shares(std::move(shares)), m_branches(tree.root()),
      m_below(tree.nodeCount() * 2 * m_states), m_above(m_below.size()) {}

void NeutralTrait::setRates(const NeutralRates& rates) {
    m_rates = rates;
    for (NodeId node = 0; node < m_tree.root(); ++node) {
        const double length = m_tree.branchLength(node);
        const double changes = rates.perLength * length + rates.perBranch + 1e-12;
        const double switches = rates.classSwitches * length;
        m_branches[node] = {{std::exp(-changes / rates.unevenness), std::exp(-changes * rates.unevenness)},
                            switches / (1 + 2 * switches)};
    }
}

template <int Fixed>
double NeutralTrait::pruneWith(const std::vector<StateSet>& tips, std::span<const double> weights) {
    const std::ptrdiff_t states = Fixed > 0 ? Fixed : m_states;
    const std::ptrdiff_t size = 2 * states;
    m_weighted = !weights.empty();
    double loglik = 0;
    double product = 1;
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
        const double sum = std::accumulate(here, here + size, 1e-150);
        std::transform(here, here + size, here, [scale = 1 / sum](double value) { return value * scale; });
        if (product *= sum; product < 1e-100 || product > 1e100 || node == m_tree.root()) {
            loglik += std::log(std::exchange(product, 1));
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
    return m_states == 2 ? pruneWith<2>(tips, weights) : pruneWith<0>(tips, weights);
}

std::vector<double> NeutralTrait::marginals() {
    return m_states == 2 ? marginalsWith<2>() : marginalsWith<0>();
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
    const auto outOfAll = [](double chance) {
        return static_cast<std::uint32_t>(std::min(chance * 0x1p32 + 1, 0x1p32 - 1));
    };
    std::vector<double> chances(m_states);
    m_thresholds.resize(m_tree.root() * (2 * m_states + 1));
    auto threshold = m_thresholds.begin();
    for (NodeId node = 0; node < m_tree.root(); ++node) {
        *threshold++ = outOfAll(m_branches[node].switching);
        for (const int speed : {0, 1}) {
            const double steady = m_branches[node].steady[speed];
            if (!m_weighted) {
                threshold = std::fill_n(threshold, m_states, outOfAll(steady));
                continue;
            }
            chancesAt(node, speed, chances);
            const double anew = (1 - steady) * std::reduce(chances.begin(), chances.end());
            for (int state = 0; state < m_states; ++state) {
                const double same = steady * m_below[(2 * node + speed) * m_states + state];
                *threshold++ = outOfAll(same / (same + anew));
            }
        }
    }
}

std::vector<StateSet> NeutralTrait::simulate(std::span<const double> root, Random& random) const {
    // A node's place counts the states of the slow class, then those of the fast one.
    std::vector<StateSet> tips(m_tree.nodeCount());
    StateSet* const places = tips.data();
    places[m_tree.root()] = static_cast<StateSet>(random.weighted(root));
    const auto states = static_cast<StateSet>(m_states);
    std::array<double, TipStates::maxStates> chances{};
    // The copy stays in registers.
    Random own = random;
    const std::uint32_t* thresholds = m_thresholds.data() + m_thresholds.size();
    for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
        thresholds -= 2 * states + 1;
        StateSet place = places[m_tree.parent(node)];
        const std::uint64_t bits = own.bits();
        if (static_cast<std::uint32_t>(bits) < thresholds[0]) [[unlikely]] {
            place = (place + states) % (2 * states);
        }
        if (bits >> 32U >= thresholds[1 + place]) [[unlikely]] {
            const StateSet speed = place < states ? 0 : 1;
            chancesAt(node, speed, chances);
            random = own;
            place = speed * states + static_cast<StateSet>(random.weighted({chances.data(), states}));
            own = random;
        }
        places[node] = place;
    }
    random = own;
    tips.resize(m_tree.tipCount());
    std::ranges::transform(tips, tips.begin(), [&](StateSet place) {
        return onlyState(static_cast<int>(place < states ? place : place - states));
    });
    const double spacing = -1 / std::log1p(-m_rates.perTip);
    for (double tip = spacing * random.exponential(); m_rates.perTip > 0 && tip < m_tree.tipCount();
         tip = std::floor(tip) + 1 + spacing * random.exponential()) {
        tips[static_cast<std::size_t>(tip)] = onlyState(static_cast<int>(random.weighted(m_shares)));
    }
    return tips;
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
