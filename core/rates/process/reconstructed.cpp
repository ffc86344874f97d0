#include "rates/process/reconstructed.h"

#include <algorithm>
#include <numeric>

namespace ramify {

ReconstructedProcess::ReconstructedProcess(Rates rates, const RateFactors& factors, const std::vector<double>& sampling,
                                           double oldest, double enough)
    : m_rates(std::move(rates)), m_splitting(m_rates.stateCount(), {0}), m_hazards(m_splitting) {
    addSlices(factors, sampling, oldest, enough);
    for (const std::vector<double>& hazards : m_hazards) {
        std::vector<std::uint32_t>& guide = m_guides.emplace_back(guideSteps);
        for (std::uint32_t step = 1, slice = 0; step < guideSteps; guide[step++] = slice) {
            while (slice + 2 < hazards.size() && hazards[slice + 1] < hazards.back() * step / guideSteps) {
                ++slice;
            }
        }
    }
}

void ReconstructedProcess::addSlices(const RateFactors& factors, const std::vector<double>& sampling, double oldest,
                                     double enough) {
    constexpr std::size_t mostSlices = 100'000;
    double fastestChange = 0;
    double fastestSplit = 0;
    for (int state = 0; state < m_rates.stateCount(); ++state) {
        m_survival.push_back({sampling[sampling.size() == 1 ? 0 : m_rates.observed[state]]});
        const auto row = m_rates.transitions.begin() + state * m_rates.stateCount();
        fastestChange =
            std::max(fastestChange, std::accumulate(row, row + m_rates.stateCount(),
                                                    m_rates.totalSpeciation(state) - m_rates.speciation[state]));
        fastestSplit = std::max(fastestSplit, m_rates.totalSpeciation(state));
        m_splits.push_back(m_rates.orderedSplits(state));
    }
    const double scale =
        std::min(oldest, 10 / fastestSplit / (factors ? factors(oldest < HUGE_VAL ? oldest / 2 : 0)[0] + 1e-3 : 1));
    const double longest = std::min(oldest / 200, 0.1 / fastestChange);
    const auto reached = [&](const std::vector<double>& splitting) { return splitting.back() > std::log(enough); };
    for (double length = scale * 1e-4; m_ages.back() < oldest;) {
        const double least = 1e-7 * (scale + m_ages.back());
        length = addSlice(factors, std::min(oldest, m_ages.back() + length), length < least)
                     ? std::min(longest, 1.2 * length)
                     : length / 2;
        const bool dying = enough < HUGE_VAL && std::ranges::all_of(m_survival, [](const auto& each) {
                               return each.back() < 1e-6 * each.front();
                           });
        const bool spent = dying || m_ages.size() > mostSlices || m_ages.back() > 1e6 * scale;
        if (spent && enough == HUGE_VAL) {
            m_ages.clear();
            return;
        }
        if (spent || 2 * std::ranges::count_if(m_splitting, reached) > m_rates.stateCount()) {
            return;
        }
    }
}

// Birth and death have their closed form at the rates of the slice's middle, between two half steps of the changes.
bool ReconstructedProcess::addSlice(const RateFactors& factors, double end, bool forced) {
    constexpr double mostChange = 0.03;
    const int size = m_rates.stateCount();
    const double length = end - m_ages.back();
    const auto factorsAt = [&](double share) {
        return factors ? factors(end - (1 - share) * length) : std::array{1.0, 1.0};
    };
    const auto [birthFactor, deathFactor] = factorsAt(0.5);
    std::vector<double> survival(size);
    std::vector<double> splitting(size);
    std::vector<double> changing(size);
    std::ranges::transform(m_survival, survival.begin(), [](const std::vector<double>& each) { return each.back(); });
    const auto change = [&] {
        const std::vector<double> before = survival;
        for (int from = 0; from < size; ++from) {
            for (int to = 0; to < size; ++to) {
                survival[from] += length / 2 * m_rates.transition(from, to) * (before[to] - before[from]);
                changing[from] += length / 2 * m_rates.transition(from, to) * before[to] / before[from];
            }
        }
        for (const auto& [parent, first, second, rate] : m_rates.splits) {
            const double both = before[first] * before[second];
            survival[parent] += length / 2 * rate * (before[first] + before[second] - both - before[parent]);
            splitting[parent] += length / 2 * rate * both / before[parent];
            for (const int daughter : {first, second}) {
                changing[parent] +=
                    daughter == parent ? 0 : length / 2 * rate * (before[daughter] - both) / before[parent];
            }
        }
    };
    change();
    for (int state = 0; state < size; ++state) {
        const double birth = birthFactor * m_rates.speciation[state] * length;
        const double net = birth - deathFactor * m_rates.extinction[state] * length;
        const double plain = std::log1p(survival[state] * birth * (net == 0 ? 1 : std::expm1(net) / net));
        survival[state] = std::max(1e-280, survival[state] * std::exp(net - plain));
        splitting[state] += plain;
    }
    change();
    bool smooth = std::abs(factorsAt(1)[0] - factorsAt(0)[0]) <= mostChange * (birthFactor + 0.01);
    for (int state = 0; state < size; ++state) {
        smooth =
            smooth && splitting[state] < 1 && std::abs(survival[state] / m_survival[state].back() - 1) < mostChange;
    }
    if (!smooth && !forced) {
        return false;
    }
    m_ages.push_back(end);
    for (int state = 0; state < size; ++state) {
        m_survival[state].push_back(survival[state]);
        m_splitting[state].push_back(m_splitting[state].back() + splitting[state]);
        m_hazards[state].push_back(m_hazards[state].back() + splitting[state] + changing[state]);
    }
    return true;
}

std::pair<std::size_t, double> ReconstructedProcess::ageAt(int state, double hazard) const {
    const std::vector<double>& hazards = m_hazards[state];
    const std::vector<std::uint32_t>& guide = m_guides[state];
    std::size_t slice = guide[static_cast<std::size_t>(std::min(1.0, hazard / hazards.back()) * (guideSteps - 1))];
    const auto isBeyond = [&] {
        return static_cast<std::size_t>(hazards[slice + 1] < hazard) &
               static_cast<std::size_t>(slice + 2 < hazards.size());
    };
    // The first step, which is nearly always the last, has no branch to mispredict.
    for (slice += isBeyond(); isBeyond() != 0;) {
        ++slice;
    }
    const double share = (hazard - hazards[slice]) / (hazards[slice + 1] - hazards[slice]);
    return {slice, m_ages[slice] + share * (m_ages[slice + 1] - m_ages[slice])};
}

double ReconstructedProcess::hazardAt(int state, std::size_t slice, double age) const {
    return std::lerp(m_hazards[state][slice], m_hazards[state][slice + 1],
                     (age - m_ages[slice]) / (m_ages[slice + 1] - m_ages[slice]));
}

void ReconstructedProcess::changeRates(int from, std::size_t slice, std::span<double> rates) const {
    std::copy_n(&m_rates.transitions[from * rates.size()], rates.size(), rates.begin());
    for (const SplitEvent& split : m_splits[from]) {
        rates[split.first] +=
            split.first == from ? 0 : 2 * split.rate * std::max(0.0, 1 - m_survival[split.second][slice]);
    }
    for (std::size_t to = 0; to < rates.size(); ++to) {
        rates[to] *= m_survival[to][slice] / m_survival[from][slice];
    }
}

const SplitEvent& ReconstructedProcess::drawSplit(int state, std::size_t slice,
                                                  const std::function<double(const SplitEvent&)>& factor,
                                                  Random& random) const {
    const std::vector<SplitEvent>& splits = m_splits[state];
    if (splits.size() == 1) {
        return splits[0];
    }
    std::vector<double> weights(splits.size());
    std::ranges::transform(splits, weights.begin(), [&](const SplitEvent& split) {
        return seenRate(split, slice) * (factor ? factor(split) : 1) + 1e-300;
    });
    return splits[random.weighted(weights)];
}

// With one state, the ages of the splits are independent, and each is above t with chance exp(-hazard(t)).
std::vector<double> ReconstructedProcess::drawAges(std::size_t count, Random& random) const {
    const double reach = std::expm1(-m_hazards[0].back());
    std::vector<double> ages(count);
    // Running sums of exponential gaps, over their total, are uniform draws in rising order.
    double total = 0;
    std::ranges::generate(ages, [&] { return total += random.exponential(); });
    total += random.exponential();
    double younger = 0;
    for (double& age : ages) {
        age = younger = std::clamp(ageAt(0, -std::log1p(reach * age / total)).second, younger, m_ages.back());
    }
    return ages;
}

NodeId ReconstructedProcess::grow(double crownAge, int rootState, double most, std::vector<Node>& nodes,
                                  Random& random) const {
    struct Lineage {
        int parent;
        int state;
        double hazard;
    };
    const int size = m_rates.stateCount();
    const std::size_t top = std::lower_bound(m_ages.begin() + 1, m_ages.end() - 1, crownAge) - m_ages.begin() - 1;
    const SplitEvent& crown = drawSplit(rootState, top, {}, random);
    std::vector<Lineage> waiting{{0, crown.first, hazardAt(crown.first, top, crownAge)},
                                 {0, crown.second, hazardAt(crown.second, top, crownAge)}};
    std::vector<double> weights(size);
    nodes.assign(1, {-1, rootState, crownAge});
    NodeId tips = 2;
    while (!waiting.empty() && tips <= most) {
        Lineage& lineage = waiting.back();
        const int state = lineage.state;
        if ((lineage.hazard -= random.exponential()) <= 0) {
            nodes.push_back({lineage.parent, state, 0});
            waiting.pop_back();
            continue;
        }
        const auto [slice, age] = ageAt(state, lineage.hazard);
        const auto riseOf = [slice = slice](const std::vector<double>& integral) {
            return integral[slice + 1] - integral[slice];
        };
        if (random.uniform() * riseOf(m_hazards[state]) <= riseOf(m_splitting[state])) {
            nodes.push_back({lineage.parent, state, std::min(age, nodes[lineage.parent].age)});
            const auto daughter = [&, hazard = lineage.hazard, slice = slice, age = age](int own) {
                return Lineage{static_cast<int>(nodes.size()) - 1, own,
                               own == state ? hazard : hazardAt(own, slice, age)};
            };
            const SplitEvent& split = drawSplit(state, slice, {}, random);
            lineage = daughter(split.first);
            waiting.push_back(daughter(split.second));
            ++tips;
            continue;
        }
        // At the present a fully sampled lineage has no hidden changes, so the rates are those of the older border.
        changeRates(state, slice + 1, weights);
        lineage.state = static_cast<int>(random.weighted(weights));
        lineage.hazard = hazardAt(lineage.state, slice, age);
    }
    return tips;
}

SimulatedTree ReconstructedProcess::treeOf(const std::vector<Node>& nodes, NodeId grown, NodeId kept,
                                           Random& random) const {
    std::vector<std::array<NodeId, 2>> below(nodes.size(), {noNode, noNode});
    std::vector<DatedTree::Split> splits;
    std::vector<StateSet> states;
    for (std::size_t index = nodes.size(); index-- > 0;) {
        const Node& node = nodes[index];
        NodeId subtree = below[index][0];
        if (below[index][1] != noNode) {
            subtree = kept + static_cast<NodeId>(splits.size());
            splits.push_back({below[index], node.age});
        } else if (node.age == 0 && random.below(grown--) < kept - states.size()) {
            subtree = static_cast<NodeId>(states.size());
            states.push_back(onlyState(m_rates.observed[node.state]));
        }
        if (subtree != noNode && index > 0) {
            below[node.parent][below[node.parent][0] == noNode ? 0 : 1] = subtree;
        }
    }
    return {DatedTree(std::move(splits)), std::move(states)};
}

std::optional<SimulatedTree> ReconstructedProcess::simulateLike(NodeId tips, std::span<const double> rootWeights,
                                                                Random& random) const {
    if (m_ages.empty()) {
        return std::nullopt;
    }
    if (m_rates.stateCount() == 1) {
        std::vector<double> ages = drawAges(tips - 2, random);
        ages.push_back(m_ages.back());
        return treeWithAges(ages, random);
    }
    std::vector<Node> nodes;
    return untilAboutSize(tips, [&](Range sizes) {
        const NodeId grown =
            grow(m_ages.back(), static_cast<int>(random.weighted(rootWeights)), sizes.high, nodes, random);
        return sizes.contains(grown) ? std::optional(treeOf(nodes, grown, grown, random)) : std::nullopt;
    });
}

// With one state, the clade is as likely to begin at any age as a lineage is to split then, which makes its origin the
// oldest of one more draw. With several, the crown's age wanders towards those at which clades have the wanted size.
std::optional<SimulatedTree> ReconstructedProcess::simulateAtAnyAge(NodeId tips, Random& random) const {
    constexpr int mostAttempts = 10'000;
    const auto grows = [&](const std::vector<double>& splitting) { return splitting.back() > std::log(tips / 30.0); };
    if (std::ranges::none_of(m_splitting, grows)) {
        return std::nullopt;
    }
    if (m_rates.stateCount() == 1) {
        std::vector<double> ages = drawAges(tips, random);
        ages.pop_back();
        return treeWithAges(ages, random);
    }
    std::vector<Node> nodes;
    double crownAge = m_ages.back() / 2;
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
        const NodeId grown =
            grow(crownAge, static_cast<int>(random.below(m_rates.stateCount())), 1.02 * tips, nodes, random);
        if (attempt > 30 && grown >= tips && grown <= 1.02 * tips) {
            return treeOf(nodes, grown, tips, random);
        }
        crownAge = std::min(m_ages.back(), crownAge * std::exp((grown < tips ? 0.1 : -0.1) * random.uniform()));
    }
    return std::nullopt;
}

std::vector<double> ReconstructedProcess::splitRates(const AgeGrid& grid, int state) const {
    const auto rateIn = [&](std::size_t slice) {
        return (m_splitting[state][slice + 1] - m_splitting[state][slice]) / (m_ages[slice + 1] - m_ages[slice]);
    };
    const auto middleOf = [&](std::size_t slice) { return (m_ages[slice] + m_ages[slice + 1]) / 2; };
    std::size_t slice = 0;
    return m_ages.size() < 3 ? std::vector<double>() : grid.curveOf([&](double age) {
        while (slice + 3 < m_ages.size() && middleOf(slice + 1) < age) {
            ++slice;
        }
        const double share = (age - middleOf(slice)) / (middleOf(slice + 1) - middleOf(slice));
        return std::lerp(rateIn(slice), rateIn(slice + 1), std::clamp(share, 0.0, 2.0));
    });
}

SimulatedTree treeWithAges(const std::vector<double>& ages, Random& random) {
    const auto tips = static_cast<NodeId>(ages.size()) + 1;
    std::vector<NodeId> lineages(tips);
    std::iota(lineages.begin(), lineages.end(), 0);
    std::vector<DatedTree::Split> splits;
    for (const double age : ages) {
        std::swap(lineages[random.below(lineages.size())], lineages.back());
        const NodeId first = lineages.back();
        lineages.pop_back();
        NodeId& second = lineages[random.below(lineages.size())];
        splits.push_back({{first, second}, age});
        second = tips + static_cast<NodeId>(splits.size()) - 1;
    }
    return {DatedTree(std::move(splits)), std::vector(tips, onlyState(0))};
}

std::optional<SimulatedTree> untilAboutSize(NodeId tips,
                                            const std::function<std::optional<SimulatedTree>(Range)>& attempt) {
    for (int widening = 1; widening <= 5; ++widening) {
        const double ratio = std::pow(1.15, widening);
        for (int count = 0; count < 150; ++count) {
            if (auto tree = attempt({std::max(3.0, tips / ratio), tips * ratio})) {
                return tree;
            }
        }
    }
    return std::nullopt;
}

} // namespace ramify
