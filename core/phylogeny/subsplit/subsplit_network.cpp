#include "phylogeny/subsplit/subsplit_network.h"

#include "numeric/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

/// On the branch above node v, the direction 2v points down and 2v + 1 up. Taxon 0 shares its sister's branch, so the
/// branches are those of nodes 1 ... root - 1. A fork is a direction and the two into which it continues.
struct BranchFork {
    NodeId from;
    NodePair into;
};

/// Each comes after the forks of the directions into which it continues.
std::vector<BranchFork> branchForks(const Topology& topology) {
    const NodeId inner = topology.taxonCount() - 2;
    std::vector<BranchFork> forks(3 * inner);
    for (NodeId join = 0; join < inner; ++join) {
        const NodeId node = topology.taxonCount() + join;
        const auto [first, second] = topology.joins[join];
        forks[join] = {2 * node, {2 * first, 2 * second}};
        forks[3 * inner - 2 * join - 1] = {2 * first + 1, {2 * second, 2 * node + 1}};
        forks[3 * inner - 2 * join - 2] = {2 * second + 1, {2 * first, 2 * node + 1}};
    }
    return forks;
}

} // namespace

SubsplitNetwork::SubsplitNetwork(NodeId taxa, bool bySister) : m_taxa(taxa), m_bySister(bySister) {
    KeyedClade all;
    for (NodeId taxon = 0; taxon < taxa; ++taxon) {
        addContext({}, taxonClade(taxon));
        all = all + taxonClade(taxon);
    }
    addContext({}, all);
}

CladeKey SubsplitNetwork::contextKey(const KeyedClade& sister, const KeyedClade& clade) const {
    return m_bySister && clade.size > 1 ? pairKey(sister.key, clade.key) : clade.key;
}

CladeKey SubsplitNetwork::choiceKey(const KeyedClade& sister, const KeyedClade& first, const KeyedClade& second) const {
    return pairKey(contextKey(sister, first + second), std::min(first.key, second.key));
}

std::int32_t SubsplitNetwork::addContext(const KeyedClade& sister, const KeyedClade& clade) {
    const std::int32_t context = m_contextIndex.add(contextKey(sister, clade));
    if (context == std::ssize(m_contextClades)) {
        m_contextClades.push_back(clade);
    }
    return context;
}

std::int32_t SubsplitNetwork::add(const KeyedClade& sister, const KeyedClade& first, const KeyedClade& second) {
    const std::int32_t choice = m_choiceIndex.add(choiceKey(sister, first, second));
    if (choice == std::ssize(m_choices)) {
        m_choices.push_back(
            {addContext(sister, first + second), {addContext(second, first), addContext(first, second)}});
    }
    return choice;
}

std::int32_t SubsplitNetwork::find(const KeyedClade& sister, const KeyedClade& first, const KeyedClade& second) const {
    return m_choiceIndex.find(choiceKey(sister, first, second));
}

void SubsplitNetwork::arrange() {
    if (m_order.size() == m_choices.size()) {
        return;
    }
    m_probabilities.resize(m_choices.size());
    m_logProbabilities.resize(m_choices.size() - noChoice);
    m_order.resize(m_choices.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    const auto rank = [&](std::int32_t choice) {
        return std::pair(m_contextClades[m_choices[choice].context].size, m_choices[choice].context);
    };
    std::ranges::stable_sort(m_order, [&](auto a, auto b) { return rank(a) < rank(b); });
    m_ranges.assign(m_contextClades.size(), {});
    for (std::int32_t place = 0; place < std::ssize(m_order); ++place) {
        auto& range = m_ranges[m_choices[m_order[place]].context];
        range = {range[1] == 0 ? place : range[0], place + 1};
    }
}

void SubsplitNetwork::setCounts(std::span<const double> counts) {
    arrange();
    std::vector<double> totals(m_ranges.size());
    for (std::size_t choice = 0; choice < counts.size(); ++choice) {
        totals[m_choices[choice].context] += counts[choice];
    }
    for (std::size_t choice = 0; choice < counts.size(); ++choice) {
        m_probabilities[choice] = counts[choice] > 0 ? counts[choice] / totals[m_choices[choice].context] : 0;
        logOf(static_cast<std::int32_t>(choice)) = std::log(m_probabilities[choice]);
    }
}

void SubsplitNetwork::setLogits(std::int32_t context, std::span<const double> logits) {
    double total = 0;
    for (const std::int32_t choice : choicesIn(context)) {
        total += m_probabilities[choice] = std::exp(logits[choice]);
    }
    const double logTotal = std::log(total);
    for (const std::int32_t choice : choicesIn(context)) {
        m_probabilities[choice] /= total;
        logOf(choice) = logits[choice] - logTotal;
    }
}

void SubsplitNetwork::setCladeWeights(const std::function<double(CladeKey)>& weightOf) {
    arrange();
    std::vector<double> logSums(m_ranges.size(), logOfZero);
    std::fill_n(logSums.begin(), m_taxa, 0);
    for (const std::int32_t choice : m_order) {
        double& logWeight = logOf(choice) = 0;
        for (const std::int32_t next : m_choices[choice].next) {
            logWeight += logSums[next] + std::log(weightOf(m_contextClades[next].key));
        }
        logSums[m_choices[choice].context] = logOfSum(logSums[m_choices[choice].context], logWeight);
    }
    for (const std::int32_t choice : m_order) {
        logOf(choice) -= logSums[m_choices[choice].context];
        m_probabilities[choice] = std::exp(logOf(choice));
    }
}

std::vector<double> SubsplitNetwork::evenedCounts(std::span<const double> counts) const {
    std::vector<double> totals(m_contextClades.size());
    std::vector<double> sizes(totals.size());
    for (std::size_t choice = 0; choice < counts.size(); ++choice) {
        totals[m_choices[choice].context] += counts[choice];
        ++sizes[m_choices[choice].context];
    }
    std::vector<double> evened(counts.size());
    for (std::size_t choice = 0; choice < counts.size(); ++choice) {
        const std::int32_t context = m_choices[choice].context;
        evened[choice] = context == m_taxa ? counts[choice] : totals[context] / sizes[context];
    }
    return evened;
}

std::vector<NodePair> SubsplitNetwork::grow(const std::function<std::int32_t(std::int32_t)>& choose) const {
    std::vector<NodePair> joins(m_taxa - 1);
    std::vector<std::int32_t> contexts(joins.size(), m_taxa);
    NodeId unused = m_taxa - 2;
    for (std::size_t join = joins.size(); join-- > 0;) {
        joins[join] = m_choices[choose(contexts[join])].next;
        for (NodeId& child : joins[join]) {
            if (child >= m_taxa) {
                contexts[--unused] = child;
                child = m_taxa + unused;
            }
        }
    }
    return joins;
}

std::vector<NodePair> SubsplitNetwork::draw(Random& random) const {
    return grow([&](std::int32_t context) {
        std::int32_t chosen = KeyIndex::absent;
        double left = random.uniform();
        for (std::int32_t place = m_ranges[context][0]; place < m_ranges[context][1] && left > 0; ++place) {
            if (const double share = m_probabilities[m_order[place]]; share > 0) {
                chosen = m_order[place];
                left -= share;
            }
        }
        assert(chosen != KeyIndex::absent);
        return chosen;
    });
}

std::vector<NodePair> SubsplitNetwork::mode() const {
    std::vector<double> best(m_ranges.size(), logOfZero);
    std::fill_n(best.begin(), m_taxa, 0);
    std::vector<std::int32_t> chosen(best.size());
    for (const std::int32_t choice : m_order) {
        const auto& [context, next] = m_choices[choice];
        if (const double value = logProbability(choice) + best[next[0]] + best[next[1]]; value > best[context]) {
            best[context] = value;
            chosen[context] = choice;
        }
    }
    return grow([&](std::int32_t context) { return chosen[context]; });
}

std::vector<double> SubsplitNetwork::contextProbabilities() const {
    std::vector<double> reached(m_ranges.size());
    reached[m_taxa] = 1;
    for (std::size_t place = m_order.size(); place-- > 0;) {
        const auto& [context, next] = m_choices[m_order[place]];
        const double probability = reached[context] * m_probabilities[m_order[place]];
        reached[next[0]] += probability;
        reached[next[1]] += probability;
    }
    return reached;
}

double SubsplitNetwork::entropy() const {
    const std::vector<double> reached = contextProbabilities();
    double sum = 0;
    for (const std::int32_t choice : m_order) {
        if (const double logShare = logProbability(choice); logShare > logOfZero) {
            sum -= reached[m_choices[choice].context] * m_probabilities[choice] * logShare;
        }
    }
    return sum;
}

std::vector<double> SubsplitNetwork::supports(std::span<const KeyedClade> clades, bool rooted) const {
    const KeyedClade all = m_contextClades[m_taxa];
    KeyIndex wanted;
    for (const KeyedClade& clade : clades) {
        wanted.add(clade.key);
        wanted.add((all - clade).key);
    }
    const std::vector<double> reached = contextProbabilities();
    std::vector<double> sums(wanted.size());
    for (std::size_t context = 0; context < reached.size(); ++context) {
        if (const std::int32_t found = wanted.find(m_contextClades[context].key); found != KeyIndex::absent) {
            sums[found] += reached[context];
        }
    }
    std::vector<double> result;
    for (const KeyedClade& clade : clades) {
        double support = sums[wanted.find(clade.key)];
        if (!rooted) {
            // Both sides of a split are clades only when the root lies between them.
            support += sums[wanted.find((all - clade).key)] - std::exp(logProbability(find({}, clade, all - clade)));
        }
        result.push_back(std::clamp(support, 0.0, 1.0));
    }
    return result;
}

std::vector<std::int32_t> rootedChoices(const Topology& topology, const ChoiceLookup& lookup) {
    const std::vector<KeyedClade> clades = keyedClades(topology);
    const std::vector<NodeId> parents = topology.parents();
    std::vector<std::int32_t> choices;
    choices.reserve(topology.joins.size());
    for (NodeId node = topology.taxonCount(); node <= topology.root(); ++node) {
        const KeyedClade sister = node == topology.root() ? KeyedClade{} : clades[parents[node]] - clades[node];
        choices.push_back(lookup(sister, clades[topology.children(node)[0]], clades[topology.children(node)[1]]));
    }
    return choices;
}

// The order is two choices for each fork, then for each branch its root split and the two choices next to that.
std::vector<std::int32_t> unrootedChoices(const Topology& topology, const ChoiceLookup& lookup) {
    const std::vector<KeyedClade> clades = keyedClades(topology);
    const std::vector<BranchFork> forks = branchForks(topology);
    std::vector<NodePair> onward(2 * topology.root(), {noNode, noNode});
    for (const BranchFork& fork : forks) {
        onward[fork.from] = fork.into;
    }
    const auto ahead = [&](NodeId way) { return way % 2 == 0 ? clades[way / 2] : clades.back() - clades[way / 2]; };
    const auto choice = [&](NodeId way, NodeId sister) {
        return onward[way][0] == noNode ? SubsplitNetwork::noChoice
                                        : lookup(ahead(sister), ahead(onward[way][0]), ahead(onward[way][1]));
    };
    std::vector<std::int32_t> choices;
    choices.reserve(2 * forks.size() + 3 * clades.size());
    for (const BranchFork& fork : forks) {
        choices.push_back(choice(fork.into[0], fork.into[1]));
        choices.push_back(choice(fork.into[1], fork.into[0]));
    }
    for (NodeId down = 2; down < 2 * topology.root(); down += 2) {
        choices.push_back(lookup({}, ahead(down), ahead(down + 1)));
        choices.push_back(choice(down, down + 1));
        choices.push_back(choice(down + 1, down));
    }
    return choices;
}

double sumOverRootings(const SubsplitNetwork& network, const Topology& topology, std::span<const std::int32_t> choices,
                       std::span<double> counts, double weight) {
    const std::vector<BranchFork> forks = branchForks(topology);
    std::size_t place = 0;
    const auto next = [&] { return network.logProbability(choices[place++]); };
    std::vector<double> logAhead(2 * topology.root());
    for (const BranchFork& fork : forks) {
        logAhead[fork.from] = logAhead[fork.into[0]] + logAhead[fork.into[1]] + next();
        logAhead[fork.from] += next();
    }
    std::vector<double> rootings(topology.root() - 1);
    for (std::size_t branch = 0; branch < rootings.size(); ++branch) {
        rootings[branch] = logAhead[2 * branch + 2] + logAhead[2 * branch + 3] + next();
        rootings[branch] += next();
        rootings[branch] += next();
    }
    const double largest = *std::ranges::max_element(rootings);
    if (largest == logOfZero) {
        return logOfZero;
    }
    double sum = 0;
    for (double& rooting : rootings) {
        rooting = std::exp(rooting - largest);
        sum += rooting;
    }
    if (!counts.empty()) {
        // Entries that are no choice come without pattern, and a branch for them would often be mispredicted.
        double unused = 0;
        const std::array<double*, 2> bases{&unused, counts.data()};
        const auto countBack = [&](int entries, double share) {
            for (; entries > 0; --entries) {
                const std::int32_t choice = choices[--place];
                bases[static_cast<std::size_t>(choice >= 0)][std::max(choice, 0)] += share;
            }
        };
        // The weight of the rootings from which each direction leads away.
        std::vector<double> behind(logAhead.size());
        for (std::size_t branch = rootings.size(); branch-- > 0;) {
            behind[2 * branch + 2] = behind[2 * branch + 3] = rootings[branch] * (weight / sum);
            countBack(3, behind[2 * branch + 2]);
        }
        for (std::size_t index = forks.size(); index-- > 0;) {
            const BranchFork& fork = forks[index];
            behind[fork.into[0]] += behind[fork.from];
            behind[fork.into[1]] += behind[fork.from];
            countBack(2, behind[fork.from]);
        }
    }
    return largest + std::log(sum);
}

double logProbabilityOf(const SubsplitNetwork& network, const Topology& topology, bool everyRooting,
                        std::span<const std::int32_t> choices, std::span<double> counts, double weight) {
    if (everyRooting) {
        return sumOverRootings(network, topology, choices, counts, weight);
    }
    double sum = 0;
    for (const std::int32_t choice : choices) {
        sum += network.logProbability(choice);
        if (choice >= 0 && !counts.empty()) {
            counts[choice] += weight;
        }
    }
    return sum;
}

Topology topologyFrom(std::vector<NodePair> joins, bool rooted) {
    std::vector<double> lengths(2 * joins.size() + 1);
    return canonicalTopology(std::move(joins), std::move(lengths), rooted).topology;
}

} // namespace ramify
