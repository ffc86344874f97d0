#pragma once

#include <string>
#include <vector>

namespace ramify {

struct NameSuggestion {
    std::string tableName;
    std::string tip;
};

/// Pairs names that differ by a letter or two, or by words added to a binomial. Each name is used at most once.
std::vector<NameSuggestion> suggestNames(const std::vector<std::string>& tableNames,
                                         const std::vector<std::string>& tips);

} // namespace ramify
