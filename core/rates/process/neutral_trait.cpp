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

double NeutralTrait::prune(const std::vector<StateSet>& tips, std::span<const double> weights) {
    const std::ptrdiff_t size = 2 * m_states;
    m_weighted = !weights.empty();
    double loglik = 0;
    double product = 1;
    for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
        double* here = below(node);
        if (m_tree.isTip(node)) {
            double error = 0;
            for (int state = 0; state < m_states; ++state) {
                here[state] = (tips[node] & onlyState(state)) != 0 ? 1 : 0;
                error += here[state] * m_shares[state] * m_rates.perTip;
            }
            for (int state = 0; state < m_states; ++state) {
                here[m_states + state] = here[state] = here[state] * (1 - m_rates.perTip) + error;
            }
        } else {
            const auto [left, right] = m_tree.children(node);
            std::transform(&m_above[left * size], &m_above[left * size] + size, &m_above[right * size], here,
                           std::multiplies());
        }
        for (int state = 0; m_weighted && state < m_states; ++state) {
            here[state] *= weights[node * m_states + state];
            here[m_states + state] *= weights[node * m_states + state];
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
            (1 - steady[0]) * std::inner_product(here, here + m_states, m_rates.frequencies.begin(), 0.0);
        const double fastAnew =
            (1 - steady[1]) * std::inner_product(here + m_states, here + size, m_rates.frequencies.begin(), 0.0);
        for (int state = 0; state < m_states; ++state) {
            const double slow = steady[0] * here[state] + slowAnew;
            const double fast = steady[1] * here[m_states + state] + fastAnew;
            m_above[node * size + state] = slow + switching * (fast - slow);
            m_above[node * size + m_states + state] = fast + switching * (slow - fast);
        }
    }
    return loglik;
}

// Each node's partial likelihoods make way for its probabilities.
std::vector<double> NeutralTrait::marginals() {
    const std::ptrdiff_t size = 2 * m_states;
    std::vector<double> chances(m_tree.nodeCount() * m_states);
    std::vector<double> outside(size);
    for (NodeId node = m_tree.root(); node >= 0; --node) {
        double* here = below(node);
        if (node != m_tree.root()) {
            const auto [steady, switching] = m_branches[node];
            const double* parent = below(m_tree.parent(node));
            std::array<double, 2> sums{};
            for (int state = 0; state < m_states; ++state) {
                const double slow = parent[state] / m_above[node * size + state];
                const double fast = parent[m_states + state] / m_above[node * size + m_states + state];
                sums[0] += outside[state] = slow + switching * (fast - slow);
                sums[1] += outside[m_states + state] = fast + switching * (slow - fast);
            }
            for (const int speed : {0, 1}) {
                for (int state = 0; state < m_states; ++state) {
                    here[speed * m_states + state] *= steady[speed] * outside[speed * m_states + state] +
                                                      (1 - steady[speed]) * m_rates.frequencies[state] * sums[speed];
                }
            }
        }
        std::transform(here, here + m_states, here + m_states, &chances[node * m_states], std::plus());
    }
    return chances;
}

std::vector<StateSet> NeutralTrait::simulate(std::span<const double> root, Random& random) const {
    struct Place {
        std::uint8_t speed;
        std::uint8_t state;
    };
    std::vector<Place> places(m_tree.nodeCount());
    const std::size_t first = random.weighted(root);
    places.back() = {static_cast<std::uint8_t>(first / m_states), static_cast<std::uint8_t>(first % m_states)};
    std::vector<double> chances = m_rates.frequencies;
    for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
        auto [speed, state] = places[m_tree.parent(node)];
        const Branch& branch = m_branches[node];
        const std::uint64_t bits = random.bits();
        speed ^= static_cast<double>(static_cast<std::uint32_t>(bits)) < branch.switching * 0x1p32 ? 1 : 0;
        double steady = branch.steady[speed];
        if (m_weighted) {
            const double* here = &m_below[(2 * node + speed) * m_states];
            std::transform(here, here + m_states, m_rates.frequencies.begin(), chances.begin(), std::multiplies());
            steady = steady * here[state] /
                     (steady * here[state] + (1 - steady) * std::reduce(chances.begin(), chances.end()));
        }
        if (static_cast<double>(static_cast<std::uint32_t>(bits >> 32U)) >= steady * 0x1p32) {
            state = static_cast<std::uint8_t>(random.weighted(chances));
        }
        places[node] = {speed, state};
    }
    std::vector<StateSet> tips(m_tree.tipCount());
    std::transform(places.begin(), places.begin() + m_tree.tipCount(), tips.begin(),
                   [](Place place) { return onlyState(place.state); });
    const double spacing = -1 / std::log1p(-m_rates.perTip);
    for (double tip = spacing * random.exponential(); m_rates.perTip > 0 && tip < m_tree.tipCount();
         tip = std::floor(tip) + 1 + spacing * random.exponential()) {
        tips[static_cast<std::size_t>(tip)] = onlyState(static_cast<int>(random.weighted(m_shares)));
    }
    return tips;
}

std::vector<double> sharesOf(const std::vector<StateSet>& tips, int states) {
    std::vector<double> shares(states);
    for (int state = 0; state < states; ++state) {
        shares[state] = static_cast<double>(std::ranges::count(tips, onlyState(state))) + 0.5;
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
