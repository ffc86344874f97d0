#include "rates/neural/encode/graph.h"

#include "numeric/statistics.h"
#include "rates/neural/encode/cdv.h"
#include "rates/neural/encode/state_smoother.h"
#include "tree/brownian.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

/// A local rate counts the splits and the length around a node, less by one of these factors for every node between.
constexpr std::array localFadings{0.4F, 0.65F, 0.9F};
/// The lineages-through-time plot is read in even steps, and in steps that are fine near the crown and the present.
constexpr int evenSteps = 16;
constexpr int oldSteps = 12;
constexpr int youngSteps = 6;
/// The states' rates are given between the ages that these shares of the nodes are younger than.
constexpr std::array epochEnds{0.3, 0.6, 0.85, 1.0};

/// This is how many splits there are, on how much branch length.
struct Exposure {
    float splits = 0;
    float length = 0;

    Exposure operator+(const Exposure& other) const { return {splits + other.splits, length + other.length}; }
    Exposure faded(float by) const { return {splits * by, length * by}; }
    /// Half a split on the mean length of a split keeps the rate finite.
    float logRate() const { return std::log((splits + 0.5F) / (length + 0.3F)) + 0.5F; }
};

class GraphWriter {
public:
    GraphWriter(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling)
        : m_tree(tree), m_trait(trait), m_sampling(sampling), m_tips(tree.tipCount()), m_unit(meanBranchLength(tree)),
          m_sizes(tree.cladeSizes()), m_children(diversityChildren(tree, trait)), m_ages(tree.nodeCount()),
          m_lengths(m_ages) {
        for (const InputRun& run : graphInputNames(trait.stateCount(), trait.isMeasured()).channels) {
            m_width += run.count;
        }
        m_input.channels.resize((m_tips - 1) * m_width);
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            m_ages[node] = static_cast<float>(tree.age(node) / m_unit);
            m_lengths[node] = static_cast<float>(tree.branchLength(node) / m_unit);
        }
    }

    /// The order is that of graphInputNames().
    GraphInput write() {
        writeShape();
        writeLocalRates();
        writeLineages();
        if (m_trait.isMeasured()) {
            writeMeasurements();
        } else if (!m_trait.empty()) {
            writeStates();
        }
        assert(m_column == m_width);
        const NodeId young = nodesUpTo(ageAtShare(0.6));
        const NodeId middle = nodesUpTo(ageAtShare(0.9));
        m_input.segments = {young, middle - young, m_tips - 1 - middle};
        return std::move(m_input);
    }

private:
    /// Fills the next columns with the array that `values` makes of each inner node and its two children.
    template <typename Values>
    void addChannels(const Values& values) {
        for (NodeId row = 0; row + 1 < m_tips; ++row) {
            std::ranges::copy(values(m_tips + row, m_children[m_tips + row][0], m_children[m_tips + row][1]),
                              &m_input.channels[row * m_width + m_column]);
        }
        m_column += std::tuple_size_v<decltype(values(0, 0, 0))>;
    }

    void addExtras(std::initializer_list<double> values) {
        m_input.extras.insert(m_input.extras.end(), values.begin(), values.end());
    }

    double ageAtShare(double share) const { return m_tree.splits()[static_cast<NodeId>(share * (m_tips - 2))].age; }
    /// Nodes of one age, to within rounding, are never told apart.
    double justAbove(double age) const { return age + 1e-9 * m_tree.crownAge(); }
    NodeId nodesUpTo(double age) const {
        return std::ranges::upper_bound(m_tree.splits(), justAbove(age), {}, &DatedTree::Split::age) -
               m_tree.splits().begin();
    }

    void writeShape() {
        const auto tips = static_cast<float>(m_tips);
        // This is the number of splits that a lineage expects up to a node's age, if all lineages share their rates.
        std::vector<float> hazards(m_ages.size());
        std::vector<float> lineages(m_ages.size());
        double hazard = 0;
        for (NodeId node = m_tips, next = m_tips; node < m_tree.nodeCount(); ++node) {
            for (; next < m_tree.nodeCount() && m_tree.age(next) <= justAbove(m_tree.age(node)); ++next) {
                hazard += 1.0 / (2 * m_tips - next);
            }
            hazards[node] = static_cast<float>(hazard);
            lineages[node] = static_cast<float>(2 * m_tips - next);
        }
        addChannels([&](NodeId node, NodeId, NodeId) {
            return std::array{logTime(m_ages[node]), std::sqrt(m_ages[node]) - 1,
                              3 * m_ages[node] / m_ages.back() - 0.5F, 0.7F * std::log(tips / lineages[node]) - 0.7F,
                              node == m_tree.root() ? 1.0F : 0.0F};
        });
        std::vector<float> logLengths(m_lengths.size());
        std::ranges::transform(m_lengths, logLengths.begin(), logTime);
        addChannels([&](NodeId node, NodeId first, NodeId second) {
            const auto plain = [&](NodeId child) { return 0.7F * std::min(m_lengths[child], 15.0F) - 0.7F; };
            const auto paced = [&](NodeId child) { return 1.5F * (hazards[node] - hazards[child]) - 0.7F; };
            return std::array{logLengths[node], logLengths[first], logLengths[second], plain(first),
                              plain(second),    paced(first),      paced(second)};
        });
        addChannels([&](NodeId, NodeId first, NodeId second) {
            const auto size = [&](NodeId child) { return 0.6F * std::log(static_cast<float>(m_sizes[child])); };
            const auto tip = [&](NodeId child) { return m_tree.isTip(child) ? 0.5F : -0.5F; };
            return std::array{size(first) - 0.7F, size(second) - 0.3F, tip(first), tip(second)};
        });
        const double sampling = pooledSampling(m_trait, m_sampling);
        const std::array whole{static_cast<float>(std::log(sampling) + 1), 0.5F * std::log(tips / 300)};
        addChannels([&](NodeId, NodeId, NodeId) { return whole; });
        addExtras({sampling, std::log(sampling), std::log(tips), 1 / std::sqrt(tips)});
    }

    void writeLocalRates() {
        // These are of the branch above a node and all below it, and of all the rest of the tree.
        std::vector<Exposure> below(m_ages.size());
        std::vector<Exposure> above(m_ages.size());
        const auto own = [&](NodeId node) { return Exposure{m_tree.isTip(node) ? 0.0F : 1.0F, m_lengths[node]}; };
        for (const float fading : localFadings) {
            for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
                below[node] = own(node);
                if (!m_tree.isTip(node)) {
                    const auto [first, second] = m_children[node];
                    below[node] = below[node] + (below[first] + below[second]).faded(fading);
                }
            }
            for (NodeId node = m_tree.root(); node >= m_tips; --node) {
                const auto [first, second] = m_children[node];
                above[first] = own(first) + (above[node] + below[second]).faded(fading);
                above[second] = own(second) + (above[node] + below[first]).faded(fading);
            }
            addChannels([&](NodeId node, NodeId first, NodeId second) {
                return std::array{below[first].logRate(), below[second].logRate(), above[node].logRate()};
            });
        }
    }

    void writeLineages() {
        // The tree has this much length below each of its splits, and below the present before them.
        std::vector<double> lengths(m_tips);
        for (NodeId split = 1; split < m_tips; ++split) {
            const NodeId node = m_tips + split - 1;
            lengths[split] =
                lengths[split - 1] + (m_tips - split + 1) * (m_tree.age(node) - m_tree.age(node - 1)) / m_unit;
        }
        const double splits = m_tips - 1;
        const auto between = [&](double rank, const auto& valueAt) {
            const auto lower = std::min(static_cast<NodeId>(rank), m_tips - 2);
            return std::lerp(valueAt(lower), valueAt(lower + 1), rank - lower);
        };
        const auto addRates = [&](int steps, const auto& rankAt) {
            const auto lengthAt = [&](double rank) {
                return between(rank, [&](NodeId split) { return lengths[split]; });
            };
            for (int step = 0; step < steps; ++step) {
                const double from = rankAt(static_cast<double>(step) / steps);
                const double to = rankAt(static_cast<double>(step + 1) / steps);
                addExtras({std::log((lengthAt(to) - lengthAt(from)) / (to - from) + 0.05)});
            }
        };
        const auto nearCrown = [&](double share) { return m_tips - std::pow(m_tips, 1 - share); };
        addRates(evenSteps, [&](double share) { return share * splits; });
        addRates(oldSteps, nearCrown);
        addRates(youngSteps, [&](double share) { return std::pow(1 + splits / 4, share) - 1; });
        for (int step = 1; step <= oldSteps; ++step) {
            const auto ageOf = [&](NodeId split) { return m_tree.age(m_tips + split - 1) / m_unit; };
            addExtras({std::log(between(nearCrown(static_cast<double>(step) / oldSteps), ageOf) + 0.01)});
        }
    }

    void writeStates() {
        const StateSmoother smoother(m_tree, m_trait, m_lengths);
        const std::vector<std::size_t> counts = m_trait.counts();
        const auto samplingOf = [&](int state) { return m_sampling[m_sampling.size() > 1 ? state : 0]; };
        const auto cladeSums = [&](const auto& holds) {
            std::vector<float> sums(m_ages.size());
            for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
                sums[node] = m_tree.isTip(node) ? (holds(m_trait.tips[node]) ? 1 : 0)
                                                : sums[m_tree.children(node)[0]] + sums[m_tree.children(node)[1]];
            }
            return sums;
        };
        const std::vector<float> known = cladeSums([](StateSet tip) { return knownState(tip) >= 0; });
        addChannels([&](NodeId node, NodeId, NodeId) {
            return std::array{2 - 2 * known[node] / static_cast<float>(m_sizes[node])};
        });
        addExtras({static_cast<double>(m_trait.uncertainCount()) / m_tips});
        for (int state = 0; state < m_trait.stateCount(); ++state) {
            const std::vector<float> inState = cladeSums([&](StateSet tip) { return tip == onlyState(state); });
            const auto chance = [&](NodeId node) { return smoother.chance(node, state); };
            const auto timeIn = [&](NodeId node, NodeId child) {
                return std::min(m_lengths[child], 15.0F) * (chance(node) + chance(child));
            };
            const auto logSampling = static_cast<float>(std::log(samplingOf(state)) + 1);
            addChannels([&](NodeId node, NodeId first, NodeId second) {
                return std::array{2 * chance(node) - 1,
                                  2 * chance(first) - 1,
                                  2 * chance(second) - 1,
                                  3 * (smoother.gain(first, state) + smoother.gain(second, state)),
                                  0.3F * (timeIn(node, first) + timeIn(node, second)) - 0.5F,
                                  2 * inState[node] / std::max(known[node], 1.0F) - 1,
                                  logSampling * chance(node)};
            });
            addExtras({samplingOf(state), std::log(samplingOf(state)), std::log1p(counts[state]),
                       std::log(smoother.rateInto(state))});
            addEpochs(smoother, state);
        }
    }

    /// A rare state would be lost in a mean over all nodes, so its own rates of splitting and of being gained are
    /// given.
    void addEpochs(const StateSmoother& smoother, int state) {
        double start = -1;
        for (const double share : epochEnds) {
            const double end = justAbove(ageAtShare(share));
            double splits = 0;
            double gains = 0;
            double inside = 0;
            double outside = 0;
            for (NodeId node = 0; node < m_tree.root(); ++node) {
                const NodeId parent = m_tree.parent(node);
                const double bottom = m_tree.age(node);
                const double top = m_tree.age(parent);
                const double overlap = std::max(0.0, std::min(end, top) - std::max(start, bottom));
                const double chance = (smoother.chance(node, state) + smoother.chance(parent, state)) / 2;
                splits += top > start && top <= end ? smoother.chance(parent, state) / 2 : 0;
                gains += smoother.gain(node, state) * overlap / (top - bottom + 1e-9 * m_unit);
                inside += overlap * chance;
                outside += overlap * (1 - chance);
            }
            addExtras({std::log((splits + 0.5) / (inside / m_unit + 1)),
                       std::log((gains + 0.1) / (outside / m_unit + 3)),
                       std::log((inside + m_unit) / (outside + m_unit))});
            start = end;
        }
    }

    /// The nodes see the trait standardised within the tree, and its own mean and spread are among the extras.
    void writeMeasurements() {
        const std::vector<double> values = m_trait.sortedValues();
        const double mean = values.empty() ? 0 : meanOf(values);
        const double spread = std::sqrt(varianceOf(values)) + 1e-12;
        std::vector<Measurement> standard;
        standard.reserve(m_tips);
        for (const Measurement& tip : m_trait.measurements) {
            standard.push_back({(tip.value - mean) / spread, 0.1});
        }
        const BrownianTrait brownian(m_tree, standard, {1 / m_tree.crownAge()});
        addChannels([&](NodeId node, NodeId first, NodeId second) {
            const auto below = [&](NodeId child) {
                return brownian.below(child).isFlat() ? 0.0F : static_cast<float>(brownian.below(child).mean);
            };
            const auto contrast = static_cast<float>(brownian.contrast(node));
            return std::array{static_cast<float>(brownian.at(node).mean), below(first), below(second),
                              std::isnan(contrast) ? 0 : std::log(std::abs(contrast) + 0.1F) + 0.5F,
                              std::isnan(contrast) ? 1.0F : 0.0F};
        });
        addExtras({std::asinh(mean), std::asinh(mean / spread), std::log(spread), brownian.at(m_tree.root()).mean,
                   1 - static_cast<double>(values.size()) / m_tips});
    }

    const DatedTree& m_tree;
    const TipStates& m_trait;
    const std::vector<double>& m_sampling;
    NodeId m_tips;
    double m_unit;
    std::vector<NodeId> m_sizes;
    std::vector<std::array<NodeId, 2>> m_children;
    std::vector<float> m_ages;
    std::vector<float> m_lengths;
    int m_width = 0;
    int m_column = 0;
    GraphInput m_input;
};

} // namespace

GraphInput encodeGraph(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling) {
    return GraphWriter(tree, trait, sampling).write();
}

InputNames graphInputNames(int states, bool measured) {
    InputNames names{{{inputs::ages, 5},
                      {inputs::lengths, 7},
                      {inputs::balance, 4},
                      {inputs::sampling, 1},
                      {inputs::size, 1},
                      {inputs::localRates, 3 * localFadings.size()}},
                     {{inputs::sampling, 2}, {inputs::size, 2}, {inputs::ages, evenSteps + 2 * oldSteps + youngSteps}}};
    if (measured || states > 0) {
        names.channels.push_back({inputs::trait, measured ? 5 : 1 + 7 * states});
        names.extras.push_back({inputs::trait, measured ? 5 : 1});
    }
    for (int state = 0; state < states; ++state) {
        names.extras.insert(names.extras.end(), {{inputs::sampling, 2}, {inputs::trait, 2 + 3 * epochEnds.size()}});
    }
    return names;
}

} // namespace ramify
