#include "data/tip_names.h"

#include "base/remark.h"
#include "base/wording.h"
#include "io/words.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace ramify {
namespace {

/// Misspellings have the distances below these.
constexpr std::size_t wordsAdded = 3;
constexpr std::size_t genusAbbreviated = 4;
constexpr std::size_t farApart = 5;

/// The edit distance where it is at most 2, and otherwise farApart.
std::size_t nameDistance(std::string_view shorter, std::string_view longer) {
    if (shorter.size() > longer.size()) {
        std::swap(shorter, longer);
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
    if (longer.size() > shorter.size() + allowed || longer.size() >= row.size() || hasDigit(longer) ||
        hasDigit(shorter)) {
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

/// The names of the table, or those of the tree.
struct NameSide {
    explicit NameSide(const std::vector<std::string>& names) : ambiguous(names.size()) {
        keys.reserve(names.size());
        for (std::string name : names) {
            // Vouchers and accessions are set off by all sorts of punctuation.
            std::ranges::replace_if(
                name, [](unsigned char c) { return std::ispunct(c) != 0; }, ' ');
            keys.push_back(nameKey(name));
        }
    }

    std::vector<std::string> keys;
    std::vector<bool> ambiguous;
};

/// The distance, the row and the tip.
using NearMiss = std::tuple<std::size_t, std::size_t, std::size_t>;

/// Finds the names of one side by the forms in which they may stand within a longer name.
class NameForms {
public:
    explicit NameForms(NameSide& side) : m_side(side) {
        constexpr std::size_t longestAbbreviation = 3;
        for (std::size_t name = 0; name < side.keys.size(); ++name) {
            const std::string& key = side.keys[name];
            m_whole[key].push_back(name);
            const std::size_t space = key.find(' ');
            if (space == std::string::npos || hasDigit(std::string_view(key).substr(0, space + 2))) {
                continue;
            }
            for (std::size_t letters = 1; letters < space && letters <= longestAbbreviation; ++letters) {
                m_abbreviated[key.substr(0, letters) + key.substr(space)].push_back(name);
            }
        }
    }

    /// Calls `found` with the distance and number of each name that is a run of words in `key`.
    template <typename Found>
    void search(std::string_view key, const Found& found) {
        constexpr std::size_t mostWords = 12;
        auto words = splitAt(key, " ");
        words.resize(std::min(words.size(), mostWords));
        const auto codes = static_cast<std::size_t>(std::ranges::count_if(words, hasDigit));
        bool afterCodes = true;
        for (std::size_t first = 0; first < words.size(); afterCodes = hasDigit(words[first++]) && afterCodes) {
            // One word names a taxon only where all the others are codes, since a genus is not one of its species.
            const bool standsAlone = codes + 1 == words.size() && words[first].size() > 2 && !hasDigit(words[first]);
            for (std::size_t last = standsAlone ? first : first + 1; last < words.size(); ++last) {
                const std::string_view run(words[first].data(), words[last].data() + words[last].size());
                report(m_whole, run, [&](std::size_t name) { found(wordsAdded, name); });
                // After a word, a short one is a rank such as var, not a genus.
                if (afterCodes) {
                    report(m_abbreviated, std::string(run), [&](std::size_t name) { found(genusAbbreviated, name); });
                }
            }
        }
    }

private:
    /// A form that many names share is cut down to a few once they are known as rivals, which bounds the pairs.
    template <typename Index, typename Form, typename Found>
    void report(Index& index, const Form& form, const Found& found) {
        constexpr std::size_t mostRivals = 4;
        if (const auto entry = index.find(form); entry != index.end()) {
            std::vector<std::size_t>& names = entry->second;
            for (; names.size() > mostRivals; names.pop_back()) {
                m_side.ambiguous[names.back()] = true;
            }
            std::ranges::for_each(names, found);
        }
    }

    NameSide& m_side;
    std::unordered_map<std::string_view, std::vector<std::size_t>> m_whole;
    std::unordered_map<std::string, std::vector<std::size_t>> m_abbreviated;
};

/// Compares each row with the few tips that stand next to it in the given order.
template <typename Order>
void addNeighbours(const std::vector<std::string>& rows, const std::vector<std::string>& tips, const Order& before,
                   std::vector<NearMiss>& misses) {
    constexpr std::size_t reach = 4;
    std::vector<std::size_t> sorted(tips.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::sort(sorted, [&](std::size_t a, std::size_t b) { return before(tips[a], tips[b]); });
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::size_t place =
            std::ranges::partition_point(sorted, [&](std::size_t tip) { return before(tips[tip], rows[row]); }) -
            sorted.begin();
        for (std::size_t i = place - std::min(place, reach); i < std::min(place + reach, sorted.size()); ++i) {
            if (const std::size_t distance = nameDistance(rows[row], tips[sorted[i]]); distance < farApart) {
                misses.emplace_back(distance, row, sorted[i]);
            }
        }
    }
}

/// The closest come first. A pair may be listed more than once.
std::vector<NearMiss> candidatePairs(NameSide& rows, NameSide& tips) {
    std::vector<NearMiss> misses;
    // A slip leaves a long beginning or a long ending as it was, so the two names lie close in one of two sortings.
    addNeighbours(rows.keys, tips.keys, std::less<>(), misses);
    addNeighbours(
        rows.keys, tips.keys,
        [](const std::string& a, const std::string& b) {
            return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
        },
        misses);
    for (const bool inTips : {true, false}) {
        NameForms forms(inTips ? rows : tips);
        const std::vector<std::string>& longer = inTips ? tips.keys : rows.keys;
        for (std::size_t name = 0; name < longer.size(); ++name) {
            forms.search(longer[name], [&](std::size_t distance, std::size_t shorter) {
                misses.emplace_back(distance, inTips ? shorter : name, inTips ? name : shorter);
            });
        }
    }
    std::ranges::sort(misses);
    return misses;
}

} // namespace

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

NearMisses findNearMisses(const std::vector<std::string>& tableNames, const std::vector<std::string>& tips) {
    if (tableNames.empty() || tips.empty()) {
        return {};
    }
    NameSide rowSide(tableNames);
    NameSide tipSide(tips);
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    const std::size_t unpaired = tips.size();
    std::vector<std::size_t> tipOfRow(tableNames.size(), unpaired);
    std::vector<bool> tipTaken(tips.size());
    for (const auto& [distance, row, tip] : candidatePairs(rowSide, tipSide)) {
        if (tipOfRow[row] == unpaired && !tipTaken[tip]) {
            tipOfRow[row] = tip;
            tipTaken[tip] = true;
            pairs.emplace_back(row, tip);
            // Two letters at the end change the gender (punctata, punctatus). Further in they often make another
            // species (striata, striolata).
            // A hybrid's name holds those of its parents.
            const auto isHybrid = [](const std::string& key) {
                return key.find(" x ") != std::string::npos || key.find("×") != std::string::npos;
            };
            if ((distance == 2 && rowSide.keys[row].back() == tipSide.keys[tip].back()) ||
                isHybrid(rowSide.keys[row]) != isHybrid(tipSide.keys[tip])) {
                rowSide.ambiguous[row] = true;
            }
        } else if (tipOfRow[row] != tip) {
            rowSide.ambiguous[row] = tipSide.ambiguous[tip] = true;
        }
    }
    NearMisses misses;
    for (const auto& [row, tip] : pairs) {
        (rowSide.ambiguous[row] || tipSide.ambiguous[tip] ? misses.ambiguous : misses.unambiguous)
            .push_back({tableNames[row], tips[tip]});
    }
    return misses;
}

std::vector<NameSuggestion> NearMisses::all() const {
    std::vector<NameSuggestion> pairs = unambiguous;
    append(pairs, ambiguous);
    return pairs;
}

CladeNames::CladeNames(const DatedTree& tree) : m_tree(tree), m_firstTips(tree.tipCount()) {
    std::iota(m_firstTips.begin(), m_firstTips.end(), 0);
    for (const DatedTree::Split& split : tree.splits()) {
        m_firstTips.push_back(std::ranges::min(m_firstTips[split.children[0]], m_firstTips[split.children[1]], {},
                                               [&](NodeId tip) { return tree.label(tip); }));
    }
}

std::vector<std::string> CladeNames::spanning(NodeId node) const {
    const auto [left, right] = m_tree.isTip(node) ? std::array{node, node} : m_tree.children(node);
    std::vector names{m_tree.label(m_firstTips[left]), m_tree.label(m_firstTips[right])};
    std::ranges::sort(names);
    return names;
}

std::string cladeInWords(const std::vector<std::string>& tips) {
    return tips.front() == tips.back() ? excerpt(tips.front()) : "the clade of " + listed(tips);
}

} // namespace ramify
