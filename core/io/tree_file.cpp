#include "io/tree_file.h"

#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ramify {

TreeFile::TreeFile(TextFile text, const Job& job) : m_text(std::move(text)), m_index(indexTrees(m_text, job)) {
    std::vector<std::size_t> lengths(runCount());
    for (const TreeRecord& entry : m_index.records) {
        ++lengths[entry.run];
    }
    std::vector<std::size_t> seen(lengths.size());
    for (const TreeRecord& entry : m_index.records) {
        m_burnIn.push_back(isTrace() && seen[entry.run]++ < lengths[entry.run] / 10);
    }
}

AnnotatedTree TreeFile::tree(std::size_t index) const {
    const TreeRecord& entry = record(index);
    AnnotatedTree parsed = parseNewick(m_text, entry.span);
    for (double& length : parsed.tree.lengths) {
        length /= entry.clockRate;
    }
    if (!entry.translation) {
        return parsed;
    }
    const Translation& translation = m_index.translations[*entry.translation];
    for (std::string& label : parsed.tree.labels) {
        if (const auto found = translation.find(label); found != translation.end()) {
            label = found->second;
        } else if (label.find_first_not_of("0123456789") == std::string::npos) {
            throw InputError(
                {name(), entry.span.line},
                fmt::format("the tip {} is not in the file's translate table or list of taxa.", excerpt(label)));
        }
    }
    return parsed;
}

std::size_t TreeFile::runCount() const {
    return 1 + std::max_element(m_index.records.begin(), m_index.records.end(), [](const auto& a, const auto& b) {
                   return a.run < b.run;
               })->run;
}

TreeFile loadTreeFile(const std::filesystem::path& path, const Job& job) {
    return {loadText(path, job), job};
}

} // namespace ramify
