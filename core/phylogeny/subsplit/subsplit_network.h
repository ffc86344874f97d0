#pragma once

#include "base/random.h"
#include "phylogeny/subsplit/topology.h"

#include <limits>

namespace ramify {

constexpr double logOfZero = -std::numeric_limits<double>::infinity();

/// A distribution on rooted trees that splits each clade in two, by a choice that depends on its context: the clade
/// alone (CCD), or the clade and its sister (SBN). Choices are added first, then weighted.
class SubsplitNetwork {
public:
    /// Stands for the choice of a single taxon, which has none to make.
    static constexpr std::int32_t noChoice = -2;

    SubsplitNetwork(NodeId taxa, bool bySister);

    /// The number of the choice that splits a clade into `first` and `second`. The root's sister is the empty clade.
    std::int32_t add(const KeyedClade& sister, const KeyedClade& first, const KeyedClade& second);
    /// KeyIndex::absent if it was never added.
    std::int32_t find(const KeyedClade& sister, const KeyedClade& first, const KeyedClade& second) const;
    std::size_t choiceCount() const { return m_choices.size(); }

    /// Makes the probabilities in each context proportional to `counts`, which has one for each choice.
    void setCounts(std::span<const double> counts);
    /// Makes a tree's probability proportional to the product of its clades' weights.
    void setCladeWeights(const std::function<double(CladeKey)>& weightOf);
    /// Makes the probabilities in one context proportional to exp(logits), which has one for each choice. Counts or
    /// weights must have been set since the last choice was added.
    void setLogits(std::int32_t context, std::span<const double> logits);
    /// For each root split its own count, and for any other choice the mean count in its context.
    std::vector<double> evenedCounts(std::span<const double> counts) const;

    std::size_t contextCount() const { return m_contextClades.size(); }
    std::int32_t contextOf(std::int32_t choice) const { return m_choices[choice].context; }
    std::span<const std::int32_t> choicesIn(std::int32_t context) const {
        return std::span(m_order).subspan(m_ranges[context][0], m_ranges[context][1] - m_ranges[context][0]);
    }

    double probability(std::int32_t choice) const { return m_probabilities[choice]; }
    double logProbability(std::int32_t choice) const { return m_logProbabilities[choice - noChoice]; }

    /// The joins of a random tree and of the most probable one, with the root last.
    std::vector<NodePair> draw(Random& random) const;
    std::vector<NodePair> mode() const;
    double entropy() const;
    /// The probability of each clade, or if not `rooted` of the split between it and the other taxa.
    std::vector<double> supports(std::span<const KeyedClade> clades, bool rooted) const;

private:
    struct Choice {
        std::int32_t context;
        std::array<std::int32_t, 2> next;
    };

    CladeKey contextKey(const KeyedClade& sister, const KeyedClade& clade) const;
    CladeKey choiceKey(const KeyedClade& sister, const KeyedClade& first, const KeyedClade& second) const;
    std::int32_t addContext(const KeyedClade& sister, const KeyedClade& clade);
    void arrange();
    double& logOf(std::int32_t choice) { return m_logProbabilities[choice - noChoice]; }
    std::vector<double> contextProbabilities() const;
    std::vector<NodePair> grow(const std::function<std::int32_t(std::int32_t context)>& choose) const;

    NodeId m_taxa;
    bool m_bySister;
    /// The taxa are contexts 0 ... n-1, and the root is n.
    KeyIndex m_contextIndex;
    std::vector<KeyedClade> m_contextClades;
    KeyIndex m_choiceIndex;
    std::vector<Choice> m_choices;
    std::vector<double> m_probabilities;
    /// These begin with those of noChoice and KeyIndex::absent, so that a look-up has no branch.
    std::vector<double> m_logProbabilities{0, logOfZero};
    /// The choices from small clades to large, those of one context together, and where each context's begin and end.
    std::vector<std::int32_t> m_order;
    std::vector<std::array<std::int32_t, 2>> m_ranges;
};

/// The number of a choice, as SubsplitNetwork::add or SubsplitNetwork::find gives it.
using ChoiceLookup = std::function<std::int32_t(const KeyedClade& sister, const KeyedClade&, const KeyedClade&)>;

/// The choices that make a rooted tree.
std::vector<std::int32_t> rootedChoices(const Topology& topology, const ChoiceLookup& lookup);

/// The choices that make any rooting of an unrooted tree, each once, among entries that are noChoice.
std::vector<std::int32_t> unrootedChoices(const Topology& topology, const ChoiceLookup& lookup);

/// The log of the sum over all rootings of a tree with these unrootedChoices(), in linear time (Zhang and Matsen 2018).
/// Unless `counts` is empty, it gains `weight` times the probability that the tree's rooting makes each choice.
double sumOverRootings(const SubsplitNetwork& network, const Topology& topology, std::span<const std::int32_t> choices,
                       std::span<double> counts = {}, double weight = 0);

/// This is sumOverRootings() if `everyRooting`, and otherwise the same for the one rooting of rootedChoices().
double logProbabilityOf(const SubsplitNetwork& network, const Topology& topology, bool everyRooting,
                        std::span<const std::int32_t> choices, std::span<double> counts = {}, double weight = 0);

/// Takes the joins that SubsplitNetwork::draw() or mode() gives.
Topology topologyFrom(std::vector<NodePair> joins, bool rooted);

} // namespace ramify
