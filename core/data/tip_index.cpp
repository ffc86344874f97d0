#include "data/tip_index.h"

#include "io/words.h"

namespace ramify {

TipIndex::TipIndex(const std::vector<std::string>& labels)
    : m_labels(labels), m_exact(labels.size()), m_byKey(labels.size()) {
    for (NodeId tip = 0; tip < std::ssize(labels); ++tip) {
        m_exact.emplace(labels[tip], tip);
        if (const auto [entry, added] = m_byKey.emplace(nameKey(labels[tip]), tip); !added) {
            entry->second = noNode;
        }
    }
}

NodeId TipIndex::find(std::string_view name) const {
    if (const auto exact = m_exact.find(name); exact != m_exact.end()) {
        return exact->second;
    }
    // A name copied from a Newick file may still have its quotes.
    if (name.size() > 2 && name.front() == '\'' && name.back() == '\'') {
        name = name.substr(1, name.size() - 2);
    }
    const auto found = m_byKey.find(nameKey(name));
    return found == m_byKey.end() ? noNode : found->second;
}

RenamedTips::RenamedTips(const TipIndex& tips, const std::map<std::string, std::string>& renames) : m_tips(tips) {
    for (const auto& [from, to] : renames) {
        m_renames[nameKey(from)] = to;
    }
}

bool RenamedTips::renames(std::string_view name) const {
    return !m_renames.empty() && m_renames.contains(nameKey(name));
}

NodeId RenamedTips::find(std::string_view name) const {
    return m_tips.find(renames(name) ? m_renames.at(nameKey(name)) : name);
}

} // namespace ramify
