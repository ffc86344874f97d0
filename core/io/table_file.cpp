#include "io/table_file.h"

#include "io/file_format.h"
#include "io/nexus_matrix.h"
#include "io/state_coding.h"
#include "io/words.h"
#include "io/xlsx.h"
#include "io/zip_archive.h"

#include <fmt/core.h>

namespace ramify {
namespace {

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

} // namespace

std::vector<Table> readTables(const std::string& name, const std::string& bytes, const Job& job) {
    if (isZipArchive(bytes)) {
        return readWorkbook(name, bytes, job);
    }
    const TextFile file = decodeText(name, bytes);
    const TextFormat format = recogniseFormat(file);
    if (format == TextFormat::Newick && trimmed(file.text).ends_with(';')) {
        throw InputError({name}, "is a tree, and a table of traits is needed here.");
    }
    std::vector<Table> tables;
    tables.push_back(format == TextFormat::Nexus ? nexusTable(file, job)
                                                 : parseDelimited(file, findSeparator(file), job));
    return tables;
}

} // namespace ramify
