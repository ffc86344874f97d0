#include "rates/process/lineage_simulators.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

constexpr int lineageAttempts = 100;
/// A clade is given up for good when it has had this many lineages, which take about 50 bytes each.
constexpr std::size_t mostLineages = 20'000'000;

/// Every lineage but the first buds from an older one, which goes on under its own number.
class Genealogy {
public:
    std::size_t size() const { return m_births.size(); }

    /// Returns the number of the new lineage. The rate is the parent's, just before.
    NodeId bud(NodeId parent, double time, double rate, const Job& job) {
        if (m_births.size() % (1U << 18U) == 0) {
            job.throwIfCancelled();
        }
        m_births.push_back({parent, static_cast<float>(rate), time});
        return static_cast<NodeId>(m_births.size()) - 1;
    }

    /// Samples so many of the living at random. With each lineage's present rate, the tree gets its nodes' rates too.
    SimulatedTree sample(std::vector<NodeId> living, NodeId tips, double present, const std::vector<double>& rates,
                         Random& random) const {
        std::vector<NodeId> subtrees(m_births.size(), noNode);
        std::vector<double> speciation;
        for (NodeId tip = 0; tip < tips; ++tip) {
            std::swap(living[tip], living[tip + random.below(living.size() - tip)]);
            subtrees[living[tip]] = tip;
            speciation.push_back(rates.empty() ? 0 : rates[living[tip]]);
        }
        std::vector<DatedTree::Split> splits;
        for (std::size_t lineage = m_births.size() - 1; lineage > 0; --lineage) {
            const Birth& birth = m_births[lineage];
            if (NodeId subtree = subtrees[lineage]; subtree != noNode) {
                if (subtrees[birth.parent] != noNode) {
                    splits.push_back({{subtrees[birth.parent], subtree}, present - birth.time});
                    speciation.push_back(birth.rate);
                    subtree = tips + static_cast<NodeId>(splits.size()) - 1;
                }
                subtrees[birth.parent] = subtree;
            }
        }
        return {DatedTree(std::move(splits)), {}, {}, rates.empty() ? rates : speciation};
    }

private:
    struct Birth {
        NodeId parent;
        float rate;
        double time;
    };

    std::vector<Birth> m_births{{noNode, 0, 0}};
};

NodeId takeLineage(std::vector<NodeId>& lineages, std::size_t place) {
    const NodeId taken = std::exchange(lineages[place], lineages.back());
    lineages.pop_back();
    return taken;
}

/// Each species with a living lineage gets one of them at random.
std::vector<NodeId> representatives(std::vector<NodeId> living, const std::vector<NodeId>& speciesOf, Random& random) {
    random.shuffle(living);
    std::vector<bool> seen(speciesOf.size());
    std::vector<NodeId> chosen;
    for (const NodeId lineage : living) {
        if (!seen[speciesOf[lineage]]) {
            seen[speciesOf[lineage]] = true;
            chosen.push_back(lineage);
        }
    }
    return chosen;
}

} // namespace

double speciationDuration(const ProtractedRates& rates) {
    const double decline = rates.completion - rates.initiation * (1 - rates.epsilon);
    const double root = std::sqrt(decline * decline + 4 * rates.completion * rates.initiation);
    return 2 / (root - decline) * std::log(2 / (1 + decline / root));
}

std::optional<SimulatedTree> simulateClads(const CladsRates& rates, double sampling, NodeId tips, Random& random,
                                           const Job& job) {
    const auto wanted = static_cast<std::size_t>(std::lround(tips / sampling));
    const Range allowed{1e-4 * rates.first, 1e4 * rates.first};
    for (int attempt = 0; attempt < lineageAttempts; ++attempt) {
        Genealogy genealogy;
        std::vector<double> speciation{rates.first};
        // Each living lineage waits here with the time of its next event, the soonest on top.
        std::vector<std::pair<double, NodeId>> waiting;
        const auto later = [](const auto& a, const auto& b) { return a.first > b.first; };
        const auto wait = [&](NodeId lineage, double now) {
            waiting.emplace_back(now + random.exponential() / (speciation[lineage] * (1 + rates.epsilon)), lineage);
            std::push_heap(waiting.begin(), waiting.end(), later);
        };
        wait(0, 0);
        bool inRange = true;
        while (inRange && !waiting.empty() && waiting.size() < wanted) {
            if (genealogy.size() == mostLineages) {
                return std::nullopt;
            }
            std::pop_heap(waiting.begin(), waiting.end(), later);
            const auto [time, lineage] = waiting.back();
            waiting.pop_back();
            if (random.uniform() * (1 + rates.epsilon) < 1) {
                speciation.push_back(speciation[lineage]);
                for (const NodeId daughter : {lineage, genealogy.bud(lineage, time, speciation[lineage], job)}) {
                    speciation[daughter] *= rates.alpha * std::exp(rates.sigma * random.normal());
                    inRange = inRange && allowed.contains(speciation[daughter]);
                    wait(daughter, time);
                }
            }
        }
        if (inRange && !waiting.empty()) {
            std::vector<NodeId> living(wanted);
            std::ranges::transform(waiting, living.begin(), [](const auto& next) { return next.second; });
            return genealogy.sample(std::move(living), tips, waiting.front().first, speciation, random);
        }
    }
    return std::nullopt;
}

std::optional<SimulatedTree> simulateProtracted(const ProtractedRates& rates, double sampling, NodeId tips,
                                                Random& random, const Job& job) {
    const auto wanted = std::lround(tips / sampling);
    const double turnover = rates.initiation * (1 + rates.epsilon);
    for (int attempt = 0; attempt < lineageAttempts; ++attempt) {
        Genealogy genealogy;
        // A species has the number of the lineage that completed it, and this many living lineages.
        std::vector<NodeId> speciesOf{0};
        std::vector<NodeId> members{1};
        std::vector<NodeId> good{0};
        std::vector<NodeId> incipient;
        double time = 0;
        for (long species = 1; species > 0;) {
            const std::size_t living = good.size() + incipient.size();
            const double completions = rates.completion * static_cast<double>(incipient.size());
            const double total = completions + turnover * static_cast<double>(living);
            time += random.exponential() / total;
            if (species == wanted) {
                good.insert(good.end(), incipient.begin(), incipient.end());
                return genealogy.sample(representatives(std::move(good), speciesOf, random), tips, time, {}, random);
            }
            if (genealogy.size() == mostLineages) {
                return std::nullopt;
            }
            const double event = random.uniform() * total;
            if (event < completions) {
                const NodeId lineage = good.emplace_back(takeLineage(incipient, random.below(incipient.size())));
                species += --members[speciesOf[lineage]] > 0 ? 1 : 0;
                members[speciesOf[lineage] = lineage] = 1;
                continue;
            }
            const std::size_t pick = random.below(living);
            std::vector<NodeId>& group = pick < good.size() ? good : incipient;
            const std::size_t place = pick < good.size() ? pick : pick - good.size();
            const NodeId own = speciesOf[group[place]];
            if (event < completions + rates.initiation * static_cast<double>(living)) {
                incipient.push_back(genealogy.bud(group[place], time, rates.initiation, job));
                speciesOf.push_back(own);
                members.push_back(0);
                ++members[own];
            } else {
                takeLineage(group, place);
                species -= --members[own] == 0 ? 1 : 0;
            }
        }
    }
    return std::nullopt;
}

} // namespace ramify
