#include "io/newick_writer.h"

#include "io/state_coding.h"
#include "io/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace ramify {
namespace {

bool needsNewickQuotes(const std::string& text) {
    return std::ranges::any_of(text, [](unsigned char c) {
        constexpr std::string_view marks = "()[]{}':;,\"=";
        return c <= ' ' || c >= 0x7FU || std::ranges::find(marks, static_cast<char>(c)) != marks.end();
    });
}

std::string newickLabel(std::string label) {
    if (!needsNewickQuotes(label)) {
        return label;
    }
    std::ranges::replace_if(
        label, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return inQuotes(label, '\'');
}

std::string stateComment(const TipStates& states, StateSet set) {
    std::vector<std::string> named;
    for (StateSet rest = set; rest != 0; rest &= rest - 1) {
        named.push_back(states.labels[std::countr_zero(rest)]);
    }
    std::string value = set == states.anyState() && named.size() > 1 ? "?" : stateCell(named);
    // A comment has no way to escape these.
    std::ranges::replace(value, '[', '(');
    std::ranges::replace(value, ']', ')');
    std::ranges::replace(value, '\n', ' ');
    return "[&&NHX:state=" + value + "]";
}

void appendBranchLength(std::string& text, double length) {
    std::array<char, 32> digits{':'};
    text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), length).ptr);
}

} // namespace

std::string toNewick(const DatedTree& tree, const TipStates& states, std::span<const double> speciation) {
    std::string text;
    std::map<StateSet, std::string> comments;
    for (NodeId node = tree.root();;) {
        for (; !tree.isTip(node); node = tree.children(node)[0]) {
            text += '(';
        }
        text += newickLabel(tree.label(node));
        if (!states.empty()) {
            std::string& comment = comments[states.tips[node]];
            text += comment.empty() ? comment = stateComment(states, states.tips[node]) : comment;
        } else if (!speciation.empty()) {
            text += fmt::format("[&&NHX:lambda={:.7g}]", speciation[node]);
        }
        for (; node != tree.root() && node == tree.children(tree.parent(node))[1]; node = tree.parent(node)) {
            appendBranchLength(text, tree.branchLength(node));
            text += ')';
        }
        if (node == tree.root()) {
            text += ';';
            return text;
        }
        appendBranchLength(text, tree.branchLength(node));
        text += ',';
        node = tree.children(tree.parent(node))[1];
    }
}

} // namespace ramify
