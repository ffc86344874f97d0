#include "vbpi/support.h"

namespace ramify {

std::vector<std::int32_t> Support::choicesOf(const Topology& topology, const ChoiceLookup& lookup) const {
    return m_rooted ? rootedChoices(topology, lookup) : unrootedChoices(topology, lookup);
}

std::vector<std::int32_t> Support::choicesOf(const Topology& topology) const {
    return choicesOf(topology, [&](const auto&... clades) { return m_network.find(clades...); });
}

bool Support::add(const Topology& topology) {
    const std::size_t before = m_network.choiceCount();
    choicesOf(topology, [&](const auto&... clades) { return m_network.add(clades...); });
    if (m_network.choiceCount() > before) {
        m_sources.push_back(topology);
    }
    return m_network.choiceCount() > before;
}

double Support::logProbability(const Topology& topology, std::span<const std::int32_t> choices,
                               std::span<double> counts, double weight) const {
    if (!m_rooted) {
        return sumOverRootings(m_network, topology, choices, counts, weight);
    }
    double sum = 0;
    for (const std::int32_t choice : choices) {
        sum += m_network.logProbability(choice);
        if (choice >= 0 && !counts.empty()) {
            counts[choice] += weight;
        }
    }
    return sum;
}

Topology Support::draw(Random& random) const {
    std::vector<NodePair> joins = m_network.draw(random);
    std::vector<double> lengths(2 * joins.size() + 1);
    return canonicalTopology(std::move(joins), std::move(lengths), m_rooted).topology;
}

} // namespace ramify
