#include "rates/neural/encode/statistics.h"

#include "numeric/quantile.h"
#include "numeric/statistics.h"
#include "rates/neural/encode/cdv.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <numeric>
#include <set>

namespace ramify {
namespace {

constexpr int lttBins = 20;
constexpr int chainLength = 4;

double ratioOrZero(double numerator, double denominator) {
    return denominator > 0 ? numerator / denominator : 0;
}

/// Returns the mean, median and variance.
std::array<double, 3> describeLengths(std::vector<double> lengths) {
    std::sort(lengths.begin(), lengths.end());
    return {meanOf(lengths), lengths.empty() ? 0 : quantileOfSorted(lengths, 0.5), varianceOf(lengths)};
}

/// Returns the least-squares slope of times against their ranks.
double slopeOverRanks(std::span<const double> times) {
    const double middle = (static_cast<double>(times.size()) - 1) / 2;
    double products = 0;
    double squares = 0;
    for (std::size_t rank = 0; rank < times.size(); ++rank) {
        const double offset = static_cast<double>(rank) - middle;
        products += offset * (times[rank] - times[0]);
        squares += offset * offset;
    }
    return ratioOrZero(products, squares);
}

/// Appends the statistics group by group, in the order of statisticNames().
class Summary {
public:
    explicit Summary(const DatedTree& tree) : m_tree(tree), m_unit(meanBranchLength(tree)) {}

    std::vector<double> compute(const TipStates& states) {
        addBranches();
        addShape();
        addLineages();
        addChains();
        add({static_cast<double>(m_tree.tipCount())});
        assert(m_values.size() == treeStatisticCount);
        addStates(states);
        return std::move(m_values);
    }

private:
    void add(std::initializer_list<double> values) { m_values.insert(m_values.end(), values); }
    void add(const std::array<double, 3>& values) { add({values[0], values[1], values[2]}); }
    double length(NodeId node) const { return m_tree.branchLength(node) / m_unit; }
    double depth(NodeId node) const { return (m_tree.crownAge() - m_tree.age(node)) / m_unit; }
    /// Returns the third of the tree's height that a node is in, from the root. The nudge keeps round ages on one side.
    int third(NodeId node) const { return std::min(2, static_cast<int>(3 * depth(node) / depth(0) + 1e-9)); }

    void addBranches() {
        std::vector<double> all;
        std::array<std::vector<double>, 3> inner;
        for (NodeId node = 0; node < m_tree.root(); ++node) {
            all.push_back(length(node));
            if (!m_tree.isTip(node)) {
                inner[third(node)].push_back(length(node));
            }
        }
        const auto tips = describeLengths({all.begin(), all.begin() + m_tree.tipCount()});
        add({depth(0)});
        add(describeLengths(std::move(all)));
        add(tips);
        for (auto& lengths : inner) {
            const auto own = describeLengths(std::move(lengths));
            add(own);
            add({ratioOrZero(own[0], tips[0]), ratioOrZero(own[1], tips[1]), ratioOrZero(own[2], tips[2])});
        }
    }

    void addShape() {
        const std::vector<NodeId> sizes = m_tree.cladeSizes();
        // A ladder is a run of inner nodes that each have exactly one tip as a child.
        std::vector<int> ladders(m_tree.nodeCount());
        double colless = 0;
        double sackin = 0;
        double inLadders = 0;
        double unbalanced = 0;
        double ratios = 0;
        for (NodeId node = m_tree.tipCount(); node < m_tree.nodeCount(); ++node) {
            const auto [a, b] = m_tree.children(node);
            if (m_tree.isTip(a) != m_tree.isTip(b)) {
                ladders[node] = 1 + ladders[a] + ladders[b];
                ++inLadders;
            }
            colless += std::abs(sizes[a] - sizes[b]);
            sackin += sizes[node];
            unbalanced += sizes[a] != sizes[b] ? 1 : 0;
            ratios += static_cast<double>(std::min(sizes[a], sizes[b])) / std::max(sizes[a], sizes[b]);
        }
        const double tips = m_tree.tipCount();
        add({colless, sackin});
        addWidths();
        add({*std::max_element(ladders.begin(), ladders.end()) / tips, inLadders / (tips - 1), unbalanced / (tips - 1),
             ratios / (tips - 1)});
    }

    /// The width at a level is the number of nodes that many branches below the root.
    void addWidths() {
        std::vector<std::size_t> levels(m_tree.nodeCount());
        std::vector<double> widths{1};
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            levels[node] = levels[m_tree.parent(node)] + 1;
            widths.resize(std::max(widths.size(), levels[node] + 1));
            ++widths[levels[node]];
        }
        double change = 0;
        for (std::size_t level = 1; level < widths.size(); ++level) {
            change = std::max(change, std::abs(widths[level] - widths[level - 1]));
        }
        add({*std::max_element(widths.begin(), widths.end()) / static_cast<double>(widths.size() - 1), change});
    }

    void addLineages() {
        // times[i] is when the tree comes to have i + 2 lineages.
        std::vector<double> times;
        std::array<std::vector<double>, 3> timesByThird;
        for (NodeId node = m_tree.root(); node >= m_tree.tipCount(); --node) {
            times.push_back(depth(node));
            timesByThird[third(node)].push_back(depth(node));
        }
        // A part has at least one event, also where the tree has fewer events than parts.
        const auto part = [&](std::size_t index, std::size_t parts) {
            const std::size_t begin = index * times.size() / parts;
            return std::span(times).subspan(begin,
                                            std::max<std::size_t>(1, (index + 1) * times.size() / parts - begin));
        };
        const std::array slopes{slopeOverRanks(part(0, 3)), slopeOverRanks(part(1, 3)), slopeOverRanks(part(2, 3))};
        add({slopeOverRanks(times)});
        add(slopes);
        add({ratioOrZero(slopes[0], slopes[1]), ratioOrZero(slopes[1], slopes[2])});
        for (const auto& within : timesByThird) {
            add({within.size() < 2 ? 0 : (within.back() - within.front()) / static_cast<double>(within.size() - 1)});
        }
        for (int bin = 0; bin < lttBins; ++bin) {
            add({meanOf(part(bin, lttBins))});
        }
        for (int bin = 0; bin < lttBins; ++bin) {
            const auto events = part(bin, lttBins);
            add({static_cast<double>(events.data() - times.data()) + 2 + static_cast<double>(events.size() - 1) / 2});
        }
    }

    void addChains() {
        // A chain follows the shorter branches, and has its length after 1 ... 4 steps, or -1 where a tip comes first.
        using Chain = std::array<double, chainLength + 1>;
        std::vector<Chain> chains(m_tree.nodeCount(), {0, -1, -1, -1, -1});
        std::vector<double> lengths;
        for (NodeId node = m_tree.tipCount(); node < m_tree.nodeCount(); ++node) {
            const auto [a, b] = m_tree.children(node);
            // Equal branches go by the chains below them, not by the file's order.
            const bool tied = std::abs(length(a) - length(b)) < 1e-9;
            const NodeId next = (tied ? chains[a] > chains[b] : length(a) < length(b)) ? a : b;
            for (int steps = 1; steps <= chainLength && chains[next][steps - 1] >= 0; ++steps) {
                chains[node][steps] = length(next) + chains[next][steps - 1];
            }
            if (chains[node].back() >= 0) {
                lengths.push_back(chains[node].back());
            }
        }
        std::sort(lengths.begin(), lengths.end());
        add({static_cast<double>(lengths.size()), meanOf(lengths)});
        for (int decile = 0; decile <= 10; ++decile) {
            add({lengths.empty() ? 0 : quantileOfSorted(lengths, decile / 10.0)});
        }
        add({varianceOf(lengths)});
    }

    /// A state's phylogenetic diversity is the length of all paths from the root to the tips known to have it.
    void addStates(const TipStates& states) {
        for (const std::size_t count : states.counts()) {
            add({static_cast<double>(count)});
        }
        for (int state = 0; state < states.stateCount(); ++state) {
            std::vector<bool> onPath(m_tree.nodeCount());
            double diversity = 0;
            for (NodeId node = 0; node < m_tree.root(); ++node) {
                if (m_tree.isTip(node) ? states.tips[node] == onlyState(state) : onPath[node]) {
                    onPath[m_tree.parent(node)] = true;
                    diversity += length(node);
                }
            }
            add({diversity});
        }
    }

    const DatedTree& m_tree;
    double m_unit;
    std::vector<double> m_values;
};

} // namespace

std::vector<std::string> statisticNames(const std::vector<std::string>& stateLabels) {
    std::vector<std::string> names{"crown_age"};
    const auto numbered = [&](std::string_view stem, int count) {
        for (int number = 1; number <= count; ++number) {
            names.push_back(fmt::format("{}_{}", stem, number));
        }
    };
    for (const char* branches : {"branch", "tip_branch", "early_branch", "early_to_tip", "middle_branch",
                                 "middle_to_tip", "late_branch", "late_to_tip"}) {
        for (const char* measure : {"mean", "median", "variance"}) {
            names.push_back(fmt::format("{}_{}", branches, measure));
        }
    }
    names.insert(names.end(), {"colless", "sackin", "width_over_depth", "width_change", "longest_ladder",
                               "share_in_ladders", "share_unbalanced", "mean_clade_ratio", "ltt_slope"});
    numbered("ltt_slope", 3);
    numbered("ltt_slope_ratio", 2);
    numbered("branching_wait", 3);
    numbered("ltt_time", lttBins);
    numbered("ltt_lineages", lttBins);
    names.insert(names.end(), {"chain_count", "chain_mean", "chain_minimum"});
    numbered("chain_decile", 9);
    names.insert(names.end(), {"chain_maximum", "chain_variance", "tips"});
    for (const char* stem : {"tips", "diversity"}) {
        for (const std::string& label : stateLabels) {
            names.push_back(fmt::format("{}_{}", stem, label));
        }
    }
    return names;
}

std::vector<std::string> departuresInWords(const std::vector<std::string>& names, std::span<const double> scores) {
    // A statistic takes the first stem that begins its name, and then the phrase for a low or a high value.
    constexpr const char* timing = "another pace of splitting through time";
    constexpr const char* balanced = "sister clades that are more equal in size";
    constexpr const char* unbalanced = "sister clades that are less equal in size";
    constexpr const char* frequencies = "other frequencies of the states";
    constexpr const char* placing = "its states in other parts of the tree";
    constexpr std::array<std::array<const char*, 3>, 20> phrases{{
        {"crown_age", "a younger crown for the length of its branches",
         "an older crown for the length of its branches"},
        {"branch_variance", "branches that are more alike in length", "branches that differ more in length"},
        {"branch_median", "more very short branches", "fewer short branches"},
        {"tip_branch_variance", "species that are more alike in age", "species that differ more in age"},
        {"tip_branch", "more young species", "fewer young species"},
        {"early_", "shorter branches near the crown", "longer branches near the crown"},
        {"middle_", "shorter branches at middle ages", "longer branches at middle ages"},
        {"late_", "shorter inner branches near the present", "longer inner branches near the present"},
        {"colless", balanced, unbalanced},
        {"sackin", balanced, unbalanced},
        {"longest_ladder", balanced, unbalanced},
        {"share_", balanced, unbalanced},
        {"width_", unbalanced, balanced},
        {"mean_clade_ratio", unbalanced, balanced},
        {"ltt_", timing, timing},
        {"branching_wait", timing, timing},
        {"chain_m", "splits in quicker succession", "fewer splits in quick succession"},
        {"tips_", frequencies, frequencies},
        {"diversity_", placing, placing},
        {"trait_", "smaller values of the trait, or less varied", "larger values of the trait, or more varied"},
    }};
    std::vector<std::size_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return -std::abs(scores[index]); });
    std::vector<std::string> words;
    // A phrase rules out its opposite too.
    std::set<std::string_view> used;
    for (const std::size_t index : order) {
        const auto* const own =
            std::ranges::find_if(phrases, [&](const auto& row) { return names[index].starts_with(row[0]); });
        if (own != phrases.end() && std::abs(scores[index]) > 2 && words.size() < 3 && !used.contains((*own)[1])) {
            used.insert({(*own)[1], (*own)[2]});
            words.emplace_back((*own)[scores[index] < 0 ? 1 : 2]);
        }
    }
    return words;
}

std::vector<double> summaryStatistics(const DatedTree& tree, const TipStates& states) {
    return Summary(tree).compute(states);
}

} // namespace ramify
