#pragma once

#include "tree/dated_tree.h"

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ramify {

/// Finds tips by name: as typed, or else across case, spaces and underscores. `labels` must outlive it.
class TipIndex {
public:
    explicit TipIndex(const std::vector<std::string>& labels);

    const std::vector<std::string>& labels() const { return m_labels; }
    /// noNode if no tip has the name, or if several differ from it only in spelling.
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

} // namespace ramify
