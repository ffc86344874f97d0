#include "io/table_file.h"

#include "base/wording.h"
#include "io/file_format.h"
#include "io/nexus_matrix.h"
#include "io/remedies.h"
#include "io/words.h"
#include "io/workbook.h"
#include "io/zip_archive.h"

#include <algorithm>
#include <set>

namespace ramify {
namespace {

struct RangeHeading {
    std::size_t species = 0;
    std::size_t areaCount = 0;
    /// This is empty where the file does not name them.
    std::vector<std::string> areas;
    std::string_view rows;
};

std::optional<RangeHeading> rangeHeading(const TextFile& file) {
    const std::string_view text = trimmed(file.text);
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::size_t bracket = std::min(line.find('('), line.size());
    const auto counts = splitAt(line.substr(0, bracket), " \t");
    if (counts.size() != 2) {
        return std::nullopt;
    }
    const auto areas = splitAt(line.substr(bracket), "() \t,");
    const RangeHeading heading{toCount(counts[0]).value_or(0),
                               toCount(counts[1]).value_or(0),
                               {areas.begin(), areas.end()},
                               text.substr(line.size())};
    return heading.species > 0 && heading.areaCount > 1 ? std::optional(heading) : std::nullopt;
}

/// The last word of a row has the presences.
std::string_view presencesIn(std::string_view row) {
    return row.substr(row.find_last_of(" \t") + 1);
}

bool fitsAreas(std::string_view row, std::size_t areaCount) {
    const std::string_view presences = presencesIn(row);
    return presences.size() < row.size() && presences.size() == areaCount &&
           presences.find_first_not_of("01?") == std::string_view::npos;
}

constexpr std::size_t mostLetteredAreas = 26;

std::string matrixCell(const std::string& code, const std::string& symbols, const std::vector<std::string>& labels) {
    std::vector<std::string> states;
    for (const char symbol : code) {
        const std::size_t state = symbols.find(symbol);
        if (state == std::string::npos) {
            return "?";
        }
        states.push_back(state < labels.size() && !labels[state].empty() ? labels[state] : std::string{symbol});
    }
    return stateCell(states);
}

/// A column for each character. A taxon has one row for each block that it is in, empty under the other blocks.
Table nexusTable(const TextFile& file, const Job& job) {
    std::vector<std::pair<CharacterBlock, NexusMatrix>> matrices;
    TableBuilder table(file.name);
    std::size_t width = 0;
    table.setCell(width++, "taxon");
    for (CharacterBlock& block : characterBlocks(file, job)) {
        if (block.type != DataType::Standard) {
            continue;
        }
        NexusMatrix matrix = readMatrix(file, block, job);
        for (std::size_t number = 1; number <= matrix.rows.front().sites.size(); ++number, ++width) {
            const std::string& name = block.characters[number].name;
            table.setCell(width, name.empty() ? fmt::format("character {}", width) : name);
        }
        matrices.emplace_back(std::move(block), std::move(matrix));
    }
    if (matrices.empty()) {
        throw InputError({file.name}, "holds no matrix of discrete characters (DATATYPE=STANDARD), so it gives no "
                                      "trait. Sort any measurements into classes first.");
    }
    table.endRow(0, width);
    std::size_t offset = 0;
    for (const auto& [block, matrix] : matrices) {
        for (const NexusMatrix::Row& row : matrix.rows) {
            job.throwIfCancelled();
            table.setCell(0, row.taxon);
            for (std::size_t number = 1; number <= row.sites.size(); ++number) {
                table.setCell(offset + number, matrixCell(matrix.codes[row.sites[number - 1]], matrix.symbols,
                                                          block.characters.at(number).states));
            }
            table.endRow(row.line, width);
        }
        offset += matrix.rows.front().sites.size();
    }
    Table result = table.finish();
    result.numbersCharacters = true;
    return result;
}

/// Settings such as nstates may come before the xread command, on its line or on lines of their own.
void refuseTntMatrix(const TextFile& file) {
    const auto commands = splitAt(std::string_view(file.text).substr(0, 4096), "\n;");
    if (std::ranges::any_of(commands, [](std::string_view command) {
            return isKeyword(firstWord(command.substr(0, command.find('\''))), "xread");
        })) {
        throw InputError({file.name}, "is a TNT or Hennig86 matrix (xread), which Ramify does not read. Export it as "
                                      "NEXUS from TNT or Mesquite.");
    }
}

/// BAMM's file has the backbone's fraction alone on the first line, and then a species, a clade and a fraction on each.
void refuseCladeFractions(const TextFile& file) {
    const auto endsInFraction = [](std::string_view line, std::size_t leastWords) {
        const auto words = splitAt(line, " \t");
        const double fraction = words.size() < leastWords ? 0 : toNumber(words.back()).value_or(0);
        return fraction > 0 && fraction <= 1;
    };
    const std::string_view text = trimmed(file.text);
    const std::string_view first = text.substr(0, text.find('\n'));
    if (!toNumber(trimmed(first)) || !endsInFraction(first, 1) || first == text) {
        return;
    }
    if (std::ranges::all_of(splitAt(text.substr(first.size()), "\n"),
                            [&](std::string_view line) { return endsInFraction(line, 3); })) {
        throw InputError({file.name},
                         "is BAMM's file of sampling fractions by clade, not a table of traits. Give it as that{}.",
                         remedy::cladeSampling);
    }
}

Table textTable(const TextFile& file, const Job& job) {
    if (isRangeFile(file)) {
        return readRangeFile(file, job);
    }
    const TextFormat format = recogniseFormat(file);
    if (format == TextFormat::Nexus) {
        return nexusTable(file, job);
    }
    refuseTntMatrix(file);
    refuseCladeFractions(file);
    if (format == TextFormat::XmlTrees || (format == TextFormat::Newick && trimmed(file.text).ends_with(';'))) {
        throw InputError({file.name}, "is a tree, and a table of traits is needed here.");
    }
    const char separator = findSeparator(file);
    Table table = parseDelimited(file, separator, job);
    table.notation = isBlank(separator) ? StateNotation::BayesTraits : StateNotation::Usual;
    return table;
}

} // namespace

bool isRangeFile(const TextFile& file) {
    const auto heading = rangeHeading(file);
    if (!heading) {
        return false;
    }
    const auto rows = splitAt(heading->rows, "\n");
    const auto fits = [&](std::string_view row) { return fitsAreas(row, heading->areaCount); };
    // Without the areas' names only a perfect fit tells the file from a table of numbered tips.
    return heading->areas.empty() ? heading->areaCount <= mostLetteredAreas && rows.size() == heading->species &&
                                        std::ranges::all_of(rows, fits)
                                  : std::ranges::any_of(rows, fits);
}

Table readRangeFile(const TextFile& file, const Job& job) {
    auto [species, areaCount, areas, rows] = rangeHeading(file).value_or(RangeHeading());
    const bool named = !areas.empty();
    for (char letter = 'A'; !named && areas.size() < areaCount; ++letter) {
        areas.emplace_back(1, letter);
    }
    std::set<std::string> distinct;
    std::ranges::transform(areas, std::inserter(distinct, distinct.end()), nameKey);
    if (areas.size() != areaCount || distinct.size() != areaCount) {
        throw InputError({file.name},
                         "the first line promises {} areas, but names {}. Give each area one word of its own, which "
                         "differs from the others by more than case.",
                         areaCount, listed(areas, 30));
    }
    const bool letters = std::ranges::all_of(areas, [](const std::string& area) { return area.size() == 1; });

    TableBuilder builder(file.name);
    builder.setCell(0, "species");
    builder.setCell(1, "range");
    builder.endRow(0, 2);
    std::size_t line = 1;
    const char* lineCountedTo = file.text.data();
    for (const std::string_view row : splitAt(rows, "\n")) {
        job.throwIfCancelled();
        line += std::count(lineCountedTo, row.data(), '\n');
        lineCountedTo = row.data();
        if (!fitsAreas(row, areaCount)) {
            throw InputError({file.name, line},
                             "\"{}\" is not a name and then a 0 or 1 for each of the {} areas. Correct it.",
                             excerpt(row), areaCount);
        }
        const std::string_view presences = presencesIn(row);
        std::string range;
        for (std::size_t area = 0; area < areaCount; ++area) {
            if (presences[area] == '1') {
                range.append(range.empty() || letters ? "" : "+").append(areas[area]);
            }
        }
        builder.setCell(0, row.substr(0, row.size() - areaCount));
        builder.setCell(1, presences.find('?') == std::string_view::npos ? range : "?");
        builder.endRow(line, 2);
    }
    Table table = builder.finish();
    table.notation = StateNotation::Literal;
    table.notes.push_back(say("The table was read as a LAGRANGE or BioGeoBEARS file of the areas {}{}. Each range is "
                              "one state, and a range with ? or with no area is unknown.",
                              listed(areas, 30), named ? "" : ", lettered in the file's order"));
    return table;
}

std::vector<Table> readTables(const std::string& name, const std::string& bytes, const Job& job) {
    if (isZipArchive(bytes)) {
        return readWorkbook(name, bytes, job);
    }
    std::vector<Table> tables;
    tables.push_back(textTable(decodeText(name, bytes), job));
    return tables;
}

} // namespace ramify
