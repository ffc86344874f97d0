#include "io/tree_set.h"

#include "base/parallel.h"
#include "io/newick_reader.h"
#include "io/state_coding.h"
#include "io/table.h"
#include "io/words.h"
#include "tree/dating.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

namespace ramify {
namespace {

std::vector<TextSpan> setLines(const TextFile& file) {
    std::vector<TextSpan> lines;
    for (std::size_t begin = 0, line = 1; begin < file.text.size(); ++line) {
        const std::size_t end = std::min(file.text.find('\n', begin), file.text.size());
        if (!trimmed(std::string_view(file.text).substr(begin, end - begin)).empty()) {
            lines.push_back({begin, end, line});
        }
        begin = end + 1;
    }
    return lines;
}

/// The states have this tree's own labels, and 0 for an unknown tip.
SetEntry readSetTree(const TextFile& file, const TextSpan& line) {
    const auto [tree, comments] = parseNewick(file, line);
    Dating dating = dateTree(tree);
    if (!dating.tree) {
        throw InputError({file.name, line.line}, dating.fault->message);
    }
    std::vector<std::string_view> cells(tree.tipCount());
    for (const Annotation& annotation : comments.annotations(0, tree.tipCount())) {
        if (annotation.key == "state") {
            cells[annotation.node] = annotation.value;
        }
    }
    auto coded = codeStates(cells);
    if (!coded) {
        throw InputError({file.name, line.line},
                         fmt::format("the tips have more than {} states.", TipStates::maxStates));
    }
    return {std::move(*dating.tree), {std::move(coded->labels), std::move(coded->cells)}, {}, {}};
}

void readSetRow(const Table& table, const TableRow& row, std::size_t samplingColumn, SetEntry& entry) {
    const Location location{table.file, row.line};
    const auto number = [&](std::string_view text) {
        const auto value = toNumber(text);
        if (!value) {
            throw InputError(location, fmt::format("\"{}\" is not a number.", excerpt(text)));
        }
        return *value;
    };
    const std::size_t width = table.rows.front().cells.size();
    if (row.cells.size() != width) {
        throw InputError(location,
                         fmt::format("has {} under a header of {}.", counted(row.cells.size(), "cell"), width));
    }
    for (std::size_t column = 0; column < width; ++column) {
        if (column != samplingColumn) {
            entry.truth.push_back(number(row.cells[column]));
        }
    }
    for (const std::string_view fraction : splitAt(row.cells[samplingColumn], ",")) {
        entry.sampling.push_back(number(fraction));
    }
    const std::size_t count = entry.sampling.size();
    if ((count != 1 && (count == 0 || count != entry.states.labels.size())) ||
        std::any_of(entry.sampling.begin(), entry.sampling.end(), [](double f) { return f <= 0 || f > 1; })) {
        throw InputError(location, "sampling must be one fraction, or one for each state, above 0 and at most 1.");
    }
}

std::vector<std::string> setStateLabels(const TreeSet& set) {
    std::set<std::string> seen;
    for (const SetEntry& entry : set.entries) {
        seen.insert(entry.states.labels.begin(), entry.states.labels.end());
    }
    // A small set may never show a state that its parameters name.
    std::set<std::string> named;
    for (const std::string& parameter : set.parameters) {
        if (const std::string_view prefix = "lambda_"; parameter.starts_with(prefix)) {
            named.insert(parameter.substr(prefix.size()));
        }
    }
    if (!seen.empty() && std::includes(named.begin(), named.end(), seen.begin(), seen.end())) {
        seen = named;
    }
    std::vector<std::string> labels(seen.begin(), seen.end());
    std::sort(labels.begin(), labels.end(), stateSortsBefore);
    return labels;
}

void adoptSetLabels(TipStates& states, const std::vector<std::string>& labels) {
    TipStates shared{labels, std::vector<StateSet>(labels.empty() ? 0 : states.tips.size())};
    for (int state = 0; state < states.stateCount(); ++state) {
        const auto place = std::find(labels.begin(), labels.end(), states.labels[state]) - labels.begin();
        for (std::size_t tip = 0; tip < shared.tips.size(); ++tip) {
            shared.tips[tip] |= (states.tips[tip] & onlyState(state)) != 0 ? onlyState(static_cast<int>(place)) : 0;
        }
    }
    std::replace(shared.tips.begin(), shared.tips.end(), StateSet{0}, shared.anyState());
    states = std::move(shared);
}

} // namespace

TreeSet readTreeSet(const std::filesystem::path& set, const Job& job) {
    const TextFile trees = loadText(set.string() + ".nwk.gz", job.part(0, 0.3, "Reading the set"));
    const Table table = parseDelimited(loadText(set.string() + ".tsv", job.quiet()), '\t', job);
    const auto lines = setLines(trees);
    if (table.rows.size() != lines.size() + 1) {
        throw InputError({table.file},
                         fmt::format("has {}, but needs a header and a row for each of the {} in {}.",
                                     counted(table.rows.size(), "row"), counted(lines.size(), "tree"), trees.name));
    }
    TreeSet result{table.rows.front().cells, {}};
    const auto sampling = std::find(result.parameters.begin(), result.parameters.end(), "sampling");
    if (sampling == result.parameters.end()) {
        throw InputError({table.file, table.rows.front().line}, "the header has no column called sampling.");
    }
    const std::size_t samplingColumn = sampling - result.parameters.begin();
    result.parameters.erase(sampling);

    std::vector<std::optional<SetEntry>> entries(lines.size());
    parallelFor(lines.size(), job.part(0.3, 1, "Reading the set"),
                [&](std::size_t i) { entries[i] = readSetTree(trees, lines[i]); });
    for (auto& entry : entries) {
        result.entries.push_back(std::move(*entry));
    }
    const auto labels = setStateLabels(result);
    if (labels.size() > TipStates::maxStates) {
        throw InputError({trees.name}, fmt::format("the tips have more than {} states.", TipStates::maxStates));
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
        adoptSetLabels(result.entries[i].states, labels);
        readSetRow(table, table.rows[i + 1], samplingColumn, result.entries[i]);
    }
    return result;
}

} // namespace ramify
