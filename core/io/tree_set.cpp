#include "io/tree_set.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "io/deflate.h"
#include "io/newick_reader.h"
#include "io/newick_writer.h"
#include "io/state_coding.h"
#include "io/table.h"
#include "io/table_writer.h"
#include "io/text_file.h"
#include "io/words.h"
#include "tree/dating.h"

#include <algorithm>
#include <optional>
#include <set>

namespace ramify {
namespace {

constexpr std::size_t mostScenarios = 200;

/// This is one line of a set's trees.
struct SetLine {
    TextFile file;
    std::size_t number;

    Location location() const { return {file.name, number}; }
    AnnotatedTree parse() const { return parseNewick(file, {0, file.text.size(), number}); }
};

std::optional<SetLine> nextSetLine(LineStream& trees) {
    const std::string_view line = trees.next();
    if (line.empty()) {
        return std::nullopt;
    }
    return SetLine{{trees.name(), std::string(line)}, trees.lineNumber()};
}

/// Each tip has a cell, which is empty where it has no such annotation. The views point into `parsed`.
std::vector<std::string_view> cellsOfTips(const AnnotatedTree& parsed, std::string_view key) {
    std::vector<std::string_view> cells(parsed.tree.tipCount());
    for (const Annotation& annotation : parsed.comments.annotations(0, parsed.tree.tipCount())) {
        if (annotation.key == key) {
            cells[annotation.node] = annotation.value;
        }
    }
    return cells;
}

/// A tip without the annotation, or with ? or NA, has NaN. There are no numbers if no tip has it.
std::vector<double> numbersOfTips(const AnnotatedTree& parsed, std::string_view key, const Location& location) {
    const std::vector<std::string_view> cells = cellsOfTips(parsed, key);
    std::vector<double> numbers(std::ranges::all_of(cells, &std::string_view::empty) ? 0 : cells.size(), NAN);
    for (std::size_t tip = 0; tip < numbers.size(); ++tip) {
        if (const std::optional<double> number = toNumber(cells[tip])) {
            numbers[tip] = *number;
        } else if (!cells[tip].empty() && cells[tip] != "?" && cells[tip] != "NA") {
            throw InputError(location, "a tip's {} is \"{}\", which is not a number.", key, excerpt(cells[tip]));
        }
    }
    return numbers;
}

/// Reads trees until they have shown just the states that the parameters name, or else all of them.
std::vector<std::string> findSetStates(LineStream trees, const std::vector<std::string>& parameters, const Job& job) {
    std::set<std::string> named;
    for (const std::string& parameter : parameters) {
        if (const std::string_view prefix = "lambda_"; parameter.starts_with(prefix)) {
            named.insert(parameter.substr(prefix.size()));
        }
    }
    std::set<std::string, std::less<>> cells;
    std::set<std::string> seen;
    while (const auto line = nextSetLine(trees)) {
        job.report(trees.done());
        const AnnotatedTree parsed = line->parse();
        const std::size_t before = cells.size();
        for (const std::string_view cell : cellsOfTips(parsed, "state")) {
            if (!cell.empty() && !cells.contains(cell)) {
                cells.emplace(cell);
            }
        }
        if (cells.size() > before) {
            const auto coded = codeStates(std::vector<std::string_view>(cells.begin(), cells.end()));
            if (!coded) {
                throw InputError(
                    line->location(),
                    "the tips have more than {} states. For a measurement, write value in the place of state.",
                    TipStates::maxStates);
            }
            seen = {coded->labels.begin(), coded->labels.end()};
        }
        if (cells.empty() || (!seen.empty() && seen == named)) {
            break;
        }
    }
    // A small set may never show a state that its parameters name.
    if (!seen.empty() && named.size() <= TipStates::maxStates &&
        std::includes(named.begin(), named.end(), seen.begin(), seen.end())) {
        seen = named;
    }
    std::vector<std::string> labels(seen.begin(), seen.end());
    std::ranges::sort(labels, stateSortsBefore);
    return labels;
}

TipStates setTipStates(const AnnotatedTree& parsed, const std::vector<std::string>& labels, const Location& location) {
    const auto tipCells = cellsOfTips(parsed, "state");
    // The labels come first, so that state i is the code of cell i.
    std::vector<std::string_view> cells(labels.begin(), labels.end());
    std::vector<StateSet> places(tipCells.size());
    for (std::size_t tip = 0; tip < tipCells.size(); ++tip) {
        places[tip] = std::ranges::find(cells, tipCells[tip]) - cells.begin();
        if (places[tip] == cells.size()) {
            cells.push_back(tipCells[tip]);
        }
        if (cells.size() > maxStateSpellings) {
            break;
        }
    }
    const auto coded = codeStates(cells);
    if (!coded || coded->labels.size() != labels.size()) {
        throw InputError(location, "this tree has a state that the set's first trees do not have ({}).",
                         labels.empty() ? "they have none" : listed(labels));
    }
    if (labels.empty()) {
        return {};
    }
    TipStates states{labels, std::move(places)};
    for (StateSet& tip : states.tips) {
        tip = coded->cells[tip] == 0 ? states.anyState() : coded->cells[tip];
    }
    return states;
}

/// A user's own tree or table may well have the name that a set is to get.
const std::filesystem::path& freeOrASet(const std::filesystem::path& set) {
    std::error_code unreadable;
    std::string heading;
    std::getline(std::ifstream(set.string() + ".tsv"), heading, '\t');
    for (const char* ending : {".tsv", ".nwk.gz"}) {
        if (heading != "sampling" && std::filesystem::exists(set.string() + ending, unreadable)) {
            throw InputError({set.string() + ending},
                             "exists and is not part of a simulated set, so it is kept. Choose another name.");
        }
    }
    return set;
}

} // namespace

TreeSetReader::TreeSetReader(const std::filesystem::path& set, const Job& job)
    : m_treeFile(set.string() + ".nwk.gz"), m_tableFile(set.string() + ".tsv") {
    rewind();
    LineStream table(m_tableFile);
    const Table header = parseDelimited({table.name(), std::string(table.next())}, '\t', job);
    if (!header.rows.empty()) {
        m_parameters = header.rows.front().cells;
    }
    const auto sampling = std::ranges::find(m_parameters, "sampling");
    if (sampling == m_parameters.end()) {
        throw InputError({table.name(), table.lineNumber()}, "the header has no column called sampling.");
    }
    const std::size_t samplingColumn = sampling - m_parameters.begin();
    m_parameters.erase(sampling);
    m_stateLabels = findSetStates(LineStream(m_treeFile), m_parameters, job);
    LineStream trees(m_treeFile);
    if (const auto first = nextSetLine(trees); first && m_stateLabels.empty()) {
        m_measured = !numbersOfTips(first->parse(), "value", first->location()).empty();
    }
    for (std::string_view row = table.next(); !row.empty(); row = table.next()) {
        job.throwIfCancelled();
        addRow(splitAt(row, "\t"), samplingColumn, {table.name(), table.lineNumber()});
    }
}

TreeSetReader::~TreeSetReader() = default;

void TreeSetReader::addRow(const std::vector<std::string_view>& cells, std::size_t samplingColumn,
                           const Location& location) {
    const auto number = [&](std::string_view text) {
        const auto value = toNumber(text);
        if (!value) {
            throw InputError(location, "\"{}\" is not a number.", excerpt(text));
        }
        return *value;
    };
    if (cells.size() != m_parameters.size() + 1) {
        throw InputError(location, "has {} under a header of {}.", counted(cells.size(), "cell"),
                         m_parameters.size() + 1);
    }
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (column != samplingColumn && m_parameters[m_numbers.size() - m_rowStarts.back()] == "scenario" &&
            (size() == 0 ? !toNumber(cells[column]) : !m_scenarios.empty())) {
            const auto known = std::ranges::find(m_scenarios, trimmed(cells[column]));
            m_numbers.push_back(static_cast<double>(known - m_scenarios.begin()));
            m_scenarios.insert(m_scenarios.end(), known == m_scenarios.end() ? 1 : 0,
                               std::string(trimmed(cells[column])));
            if (m_scenarios.back().empty() || m_scenarios.size() > mostScenarios) {
                throw InputError(location, "each row needs the name of one of at most {} scenarios.", mostScenarios);
            }
        } else if (column != samplingColumn) {
            m_numbers.push_back(number(cells[column]));
        }
    }
    for (const std::string_view fraction : splitAt(cells[samplingColumn], ",\"")) {
        m_numbers.push_back(number(fraction));
    }
    m_rowStarts.push_back(m_numbers.size());
    const auto fractions = sampling(size() - 1);
    if ((fractions.size() != 1 && (fractions.empty() || fractions.size() != m_stateLabels.size())) ||
        std::ranges::any_of(fractions, [](double f) { return f <= 0 || f > 1; })) {
        throw InputError(location, "sampling must be one fraction, or one for each state, above 0 and at most 1.");
    }
}

std::span<const double> TreeSetReader::truth(std::size_t index) const {
    return {m_numbers.data() + m_rowStarts[index], m_parameters.size()};
}

std::span<const double> TreeSetReader::sampling(std::size_t index) const {
    return {m_numbers.data() + m_rowStarts[index] + m_parameters.size(), m_numbers.data() + m_rowStarts[index + 1]};
}

std::vector<SetEntry> TreeSetReader::next(std::size_t most, const Job& job) {
    const std::size_t count = std::min(most, size() - m_position);
    std::vector<SetLine> lines;
    while (lines.size() < count) {
        job.throwIfCancelled();
        auto line = nextSetLine(*m_trees);
        if (!line) {
            refuseTreeCount(m_position + lines.size());
        }
        lines.push_back(std::move(*line));
    }
    if (m_position + count == size() && !m_trees->next().empty()) {
        std::size_t trees = size() + 1;
        for (; !m_trees->next().empty(); ++trees) {
            job.throwIfCancelled();
        }
        refuseTreeCount(trees);
    }

    std::vector<SetEntry> entries(count);
    parallelFor(count, job, [&](std::size_t i) {
        const AnnotatedTree parsed = lines[i].parse();
        Dating dating = dateTree(parsed.tree);
        if (!dating.tree) {
            throw InputError(lines[i].location(), dating.fault->message);
        }
        const auto fractions = sampling(m_position + i);
        const auto values = truth(m_position + i);
        entries[i] = {std::move(*dating.tree),
                      setTipStates(parsed, m_stateLabels, lines[i].location()),
                      {fractions.begin(), fractions.end()},
                      {values.begin(), values.end()},
                      numbersOfTips(parsed, "lambda", lines[i].location())};
        if (m_measured) {
            for (const double value : numbersOfTips(parsed, "value", lines[i].location())) {
                entries[i].states.measurements.push_back({value});
            }
            if (entries[i].states.sortedValues().size() < 2) {
                throw InputError(
                    lines[i].location(),
                    "fewer than two of this tree's tips have a value, and the set's first tree has a measurement.");
            }
        }
    });
    m_position += count;

    return entries;
}

void TreeSetReader::rewind() {
    m_trees = std::make_unique<LineStream>(m_treeFile);
    m_position = 0;
}

void TreeSetReader::refuseTreeCount(std::size_t trees) const {
    throw InputError({m_tableFile.string()}, "has {} under its header, but {} has {}. Each tree needs one row.",
                     counted(size(), "row"), m_treeFile.string(), counted(trees, "tree"));
}

std::filesystem::path setStem(const std::filesystem::path& path) {
    const std::string name = path.string();
    for (const std::string_view ending : {".nwk.gz", ".tsv"}) {
        if (name.ends_with(ending)) {
            return name.substr(0, name.size() - ending.size());
        }
    }
    return path;
}

struct TreeSetWriter::Files {
    explicit Files(const std::filesystem::path& set) : trees(set.string() + ".nwk.gz"), table(set.string() + ".tsv") {}

    AtomicFile trees;
    AtomicFile table;
};

TreeSetWriter::TreeSetWriter(const std::filesystem::path& set, const std::vector<std::string>& parameters,
                             std::vector<std::string> scenarios)
    : m_files(std::make_unique<Files>(freeOrASet(set))), m_scenarios(std::move(scenarios)) {
    std::vector<std::string> header{"sampling"};
    header.insert(header.end(), parameters.begin(), parameters.end());
    m_files->table.write(tableRow(header, '\t'));
}

TreeSetWriter::~TreeSetWriter() = default;

void TreeSetWriter::add(std::span<const SetEntry> entries, const Job& job) {
    constexpr std::size_t treesInMember = 16;
    std::vector<std::string> members((entries.size() + treesInMember - 1) / treesInMember);
    parallelFor(members.size(), job, [&](std::size_t member) {
        std::string text;
        for (const SetEntry& entry : entries.subspan(
                 member * treesInMember, std::min(treesInMember, entries.size() - member * treesInMember))) {
            job.throwIfCancelled();
            text.append(toNewick(entry.tree, entry.states, entry.speciation)) += '\n';
        }
        members[member] = deflated(text, Wrapper::Gzip);
    });
    for (const std::string& member : members) {
        m_files->trees.write(member);
    }
    for (const SetEntry& entry : entries) {
        std::vector<std::string> cells{fmt::format("{}", fmt::join(entry.sampling, ","))};
        for (const double value : entry.truth) {
            cells.push_back(m_scenarios.empty() ? fmt::to_string(value)
                                                : m_scenarios.at(static_cast<std::size_t>(value)));
        }
        m_files->table.write(tableRow(cells, '\t'));
    }
}

void TreeSetWriter::commit() {
    m_files->trees.commit();
    m_files->table.commit();
}

} // namespace ramify
