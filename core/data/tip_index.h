#pragma once

#include "tree/dated_tree.h"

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

} // namespace ramify
