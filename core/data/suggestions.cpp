#include "data/suggestions.h"

#include "io/words.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

namespace ramify {
namespace {

constexpr std::size_t farApart = 4;

/// The edit distance where it is 1 or 2, 3 for added words, and otherwise farApart.
std::size_t nameDistance(std::string_view shorter, std::string_view longer) {
    if (shorter.size() > longer.size()) {
        std::swap(shorter, longer);
    }
    if (longer.starts_with(shorter) && longer.substr(shorter.size()).starts_with(' ') &&
        shorter.find(' ') != std::string_view::npos) {
        return 3;
    }
    // In a short name, one letter makes another name.
    const std::size_t allowed = std::min<std::size_t>(2, shorter.size() / 5);
    for (; !shorter.empty() && shorter.front() == longer.front(); longer.remove_prefix(1)) {
        shorter.remove_prefix(1);
    }
    for (; !shorter.empty() && shorter.back() == longer.back(); longer.remove_suffix(1)) {
        shorter.remove_suffix(1);
    }
    std::array<std::size_t, 32> row{};
    // Specimens whose numbers differ are different specimens.
    if (longer.size() > shorter.size() + allowed || longer.size() >= row.size() ||
        longer.find_first_of("0123456789") != std::string_view::npos) {
        return farApart;
    }
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : shorter) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= longer.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == longer[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row[longer.size()] <= allowed ? row[longer.size()] : farApart;
}

std::vector<std::string> keysOf(const std::vector<std::string>& names) {
    std::vector<std::string> keys(names.size());
    std::transform(names.begin(), names.end(), keys.begin(), nameKey);
    return keys;
}

/// The distance, the row and the tip.
using NearMiss = std::tuple<std::size_t, std::size_t, std::size_t>;

/// Compares each row with the few tips that stand next to it in the given order.
template <typename Order>
void addNeighbours(const std::vector<std::string>& rows, const std::vector<std::string>& tips, const Order& before,
                   std::vector<NearMiss>& misses) {
    constexpr std::size_t reach = 4;
    std::vector<std::size_t> sorted(tips.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(), [&](std::size_t a, std::size_t b) { return before(tips[a], tips[b]); });
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::size_t place = std::partition_point(sorted.begin(), sorted.end(),
                                                       [&](std::size_t tip) { return before(tips[tip], rows[row]); }) -
                                  sorted.begin();
        for (std::size_t i = place - std::min(place, reach); i < std::min(place + reach, sorted.size()); ++i) {
            if (const std::size_t distance = nameDistance(rows[row], tips[sorted[i]]); distance < farApart) {
                misses.emplace_back(distance, row, sorted[i]);
            }
        }
    }
}

} // namespace

std::vector<NameSuggestion> suggestNames(const std::vector<std::string>& tableNames,
                                         const std::vector<std::string>& tips) {
    // A slip leaves a long beginning or a long ending as it was, so the two names lie close in one of two sortings.
    const auto rowKeys = keysOf(tableNames);
    const auto tipKeys = keysOf(tips);
    std::vector<NearMiss> misses;
    addNeighbours(rowKeys, tipKeys, std::less<>(), misses);
    addNeighbours(
        rowKeys, tipKeys,
        [](const std::string& a, const std::string& b) {
            return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
        },
        misses);
    std::sort(misses.begin(), misses.end());

    std::vector<NameSuggestion> suggestions;
    std::vector<bool> rowTaken(tableNames.size());
    std::vector<bool> tipTaken(tips.size());
    for (const auto& [distance, row, tip] : misses) {
        if (!rowTaken[row] && !tipTaken[tip]) {
            rowTaken[row] = tipTaken[tip] = true;
            suggestions.push_back({tableNames[row], tips[tip]});
        }
    }
    return suggestions;
}

} // namespace ramify
