#include "io/state_coding.h"

#include "io/words.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

namespace ramify {
namespace {

using StateKeys = std::set<std::string>;

constexpr std::string_view stateJoiners = "&/|+;";

/// Nothing if the cell is not in brackets, of which East Asian keyboards type a wide kind.
std::optional<std::string_view> insideBrackets(std::string_view cell) {
    constexpr std::array<std::array<std::string_view, 2>, 4> brackets{
        {{"(", ")"}, {"{", "}"}, {"[", "]"}, {"（", "）"}}};
    for (const auto& [open, close] : brackets) {
        if (cell.starts_with(open) && cell.ends_with(close)) {
            return trimmed(cell.substr(open.size(), cell.size() - open.size() - close.size()));
        }
    }
    return std::nullopt;
}

std::size_t knownAmong(const std::vector<std::string_view>& parts, const StateKeys& whole) {
    return std::count_if(parts.begin(), parts.end(),
                         [&](std::string_view part) { return whole.contains(stateKey(part)); });
}

std::vector<std::string_view> bracketedStates(std::string_view inside, const StateKeys& whole) {
    if (inside.starts_with('"') && inside.ends_with('"')) {
        auto quoted = splitAt(inside, "\"");
        std::erase(quoted, ",");
        return quoted;
    }
    if (whole.contains(stateKey(inside))) {
        return {inside};
    }
    if (inside.find(',') != std::string_view::npos) {
        return splitAt(inside, ",\"");
    }
    if (inside.find_first_of(stateJoiners) != std::string_view::npos) {
        return splitAt(inside, stateJoiners);
    }
    if (inside.find_first_not_of("0123456789") != std::string_view::npos) {
        return splitAt(inside, " \"");
    }
    std::vector<std::string_view> digits;
    for (std::size_t at = 0; at < inside.size(); ++at) {
        digits.push_back(inside.substr(at, 1));
    }
    return digits;
}

/// The states that a cell names. Outside brackets it is split only at states that stand alone in other cells (`whole`),
/// since "wind/water" may be one state's name.
std::vector<std::string_view> statesInCell(std::string_view cell, const StateKeys& whole) {
    if (const auto inside = insideBrackets(cell)) {
        return bracketedStates(*inside, whole);
    }
    if (auto parts = splitAt(cell, stateJoiners); parts.size() > 1 && knownAmong(parts, whole) > 0) {
        return parts;
    }
    for (const std::string_view separators : {",", ", "}) {
        auto parts = splitAt(cell, separators);
        std::erase_if(parts, [](std::string_view part) { return isKeyword(part, "or") || isKeyword(part, "and"); });
        if (parts.size() > 1 && knownAmong(parts, whole) == parts.size()) {
            return parts;
        }
    }
    return {cell};
}

/// How often each spelling of one state is used.
using Spellings = std::map<std::string_view, std::size_t>;

std::string commonestSpelling(const Spellings& spellings, std::vector<std::string>& notes) {
    // From the back, so that lower case wins a tie.
    std::string label(std::max_element(spellings.rbegin(), spellings.rend(), [](const auto& a, const auto& b) {
                          return a.second < b.second;
                      })->first);
    if (spellings.size() > 1) {
        std::vector<std::string> all;
        for (const auto& [spelling, count] : spellings) {
            all.emplace_back(spelling);
        }
        notes.push_back(fmt::format("{} were read as one state, {}.", listed(all), excerpt(label)));
    }
    return label;
}

/// NA may have meant North America, and wind/water one state, so the user is told.
void noteReadings(const std::map<std::string_view, std::vector<std::string_view>>& statesOfCells,
                  std::vector<std::string>& notes) {
    std::vector<std::string> unknown;
    std::vector<std::string> several;
    for (const auto& [cell, states] : statesOfCells) {
        if (states.size() != 1 && !cell.empty() && cell != "?" && !cell.starts_with('{')) {
            (states.empty() ? unknown : several).push_back(fmt::format("\"{}\"", cell));
        }
    }
    if (!unknown.empty()) {
        notes.push_back(fmt::format("{} {} read as unknown.", listed(unknown), unknown.size() == 1 ? "was" : "were"));
    }
    if (!several.empty()) {
        notes.push_back(fmt::format("{} {} read as any one of the states named.", listed(several),
                                    several.size() == 1 ? "was" : "were"));
    }
}

} // namespace

bool isUnknownState(std::string_view cell) {
    static const auto words = splitAt("? ?? - -- – — . na n/a n.a. <na> nan null missing unknown unk n.d. -999 -9999 "
                                      "#n/a #div/0! #name? #null! #num! #ref! #value!",
                                      " ");
    return cell.empty() || isKeyword(cell, "no data") ||
           std::any_of(words.begin(), words.end(), [&](std::string_view word) { return isKeyword(cell, word); });
}

std::string stateKey(std::string_view label) {
    const std::size_t point = label.find_last_not_of('0');
    if (point < label.size() - 1 && label[point] == '.' && toNumber(label)) {
        label = label.substr(0, point);
    }
    return nameKey(label);
}

std::string stateCell(const std::vector<std::string>& states) {
    const auto isPlain = [](const std::string& state) {
        return std::all_of(state.begin(), state.end(),
                           [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    };
    if (states.size() == 1 && isPlain(states.front())) {
        return states.front();
    }
    std::string cell;
    for (std::string state : states) {
        std::replace(state.begin(), state.end(), '"', '\'');
        cell.append(cell.empty() ? "{\"" : ",\"").append(state).append("\"");
    }
    return cell + '}';
}

bool stateSortsBefore(const std::string& a, const std::string& b) {
    const auto first = toNumber(a);
    const auto second = toNumber(b);
    return std::forward_as_tuple(!first, first, nameKey(a), a) < std::forward_as_tuple(!second, second, nameKey(b), b);
}

std::optional<CodedStates> codeStates(std::span<const std::string_view> cells) {
    std::unordered_map<std::string_view, std::size_t> uses;
    StateKeys whole;
    for (const std::string_view cell : cells) {
        if (++uses[cell] == 1 && !isUnknownState(cell) && !insideBrackets(cell)) {
            whole.insert(stateKey(cell));
        }
        if (uses.size() > maxStateSpellings) {
            return std::nullopt;
        }
    }

    // Presence and absence may be coded + and -.
    const bool signs = uses.contains("+") || uses.contains("{\"+\"}");
    const auto isUnknown = [&](std::string_view cell) { return isUnknownState(cell) && !(signs && cell == "-"); };
    std::map<std::string, Spellings> states;
    std::map<std::string_view, std::vector<std::string_view>> parts;
    for (const auto& [cell, count] : uses) {
        auto named = isUnknown(cell) ? std::vector<std::string_view>() : statesInCell(cell, whole);
        if (std::any_of(named.begin(), named.end(), isUnknown)) {
            named.clear();
        }
        for (const std::string_view state : named) {
            states[stateKey(state)][state] += count;
        }
        parts[cell] = std::move(named);
    }
    if (states.size() > TipStates::maxStates) {
        return std::nullopt;
    }

    CodedStates coded;
    for (const auto& [key, spellings] : states) {
        coded.labels.push_back(commonestSpelling(spellings, coded.notes));
    }
    std::sort(coded.labels.begin(), coded.labels.end(), stateSortsBefore);
    std::map<std::string, StateSet> bits;
    for (int state = 0; state < std::ssize(coded.labels); ++state) {
        bits[stateKey(coded.labels[state])] = onlyState(state);
    }
    std::unordered_map<std::string_view, StateSet> sets;
    for (const auto& [cell, named] : parts) {
        for (const std::string_view state : named) {
            sets[cell] |= bits[stateKey(state)];
        }
    }
    noteReadings(parts, coded.notes);
    coded.cells.reserve(cells.size());
    for (const std::string_view cell : cells) {
        coded.cells.push_back(sets[cell]);
    }
    return coded;
}

} // namespace ramify
