#pragma once

#include "tree/dated_tree.h"

#include <map>
#include <unordered_map>

namespace ramify {

/// Finds tips by name: as typed, or else across case, spaces and underscores. `labels` must outlive it.
class TipIndex {
public:
    explicit TipIndex(const std::vector<std::string>& labels);

    const std::vector<std::string>& labels() const { return m_labels; }
    /// The result is noNode if no tip has the name, or if several differ from it only in spelling.
    NodeId find(std::string_view name) const;

private:
    const std::vector<std::string>& m_labels;
    std::unordered_map<std::string_view, NodeId> m_exact;
    std::unordered_map<std::string, NodeId> m_byKey;
};

/// Finds the tips that a table's names stand for, once the user's renames are applied. It refers to both arguments.
class RenamedTips {
public:
    RenamedTips(const TipIndex& tips, const std::map<std::string, std::string>& renames);

    NodeId find(std::string_view name) const;
    bool renames(std::string_view name) const;

private:
    const TipIndex& m_tips;
    std::unordered_map<std::string, std::string_view> m_renames;
};

/// This names the clades of a tree, in a way that does not depend on the order of its file.
class CladeNames {
public:
    explicit CladeNames(const DatedTree& tree);

    /// Returns the tip that sorts first on each side of the node, or twice the node if it is a tip.
    std::vector<std::string> spanning(NodeId node) const;

private:
    const DatedTree& m_tree;
    std::vector<NodeId> m_firstTips;
};

/// The result reads "the clade of A and B", or "A" where all the tips are one.
std::string cladeInWords(const std::vector<std::string>& tips);

struct NameSuggestion {
    std::string tableName;
    std::string tip;
};

/// Near misses are names that differ by a letter or two, by words before or after a binomial, or by an abbreviated
/// genus. Each name is in at most one pair, and misspellings, which most deserve a look, come first in each list.
struct NearMisses {
    /// Neither name of these pairs is near any other name, and two letters differ only in the Latin ending.
    std::vector<NameSuggestion> unambiguous;
    /// These could be two species, or are the closest pairs among names that have rivals.
    std::vector<NameSuggestion> ambiguous;

    /// The unambiguous come first.
    std::vector<NameSuggestion> all() const;
};

/// The time taken is O(n log n) in the number of names.
NearMisses findNearMisses(const std::vector<std::string>& tableNames, const std::vector<std::string>& tips);

} // namespace ramify
