#pragma once

#include "io/state_coding.h"
#include "io/text_file.h"

namespace ramify {

struct TableRow {
    /// The line is 0 where the format has no lines to point at.
    std::size_t line = 0;
    /// The cells are trimmed, and the last is never empty.
    std::vector<std::string> cells;
    /// The number of cells as written, with the empty ones at the end.
    std::size_t width = 0;

    std::string_view cell(std::size_t column) const {
        return column < cells.size() ? cells[column] : std::string_view();
    }
};

/// The rows of a file that hold anything, titles and headers included.
struct Table {
    std::string file;
    std::vector<TableRow> rows;
    /// The sheet's name, in a workbook.
    std::string sheet = {};
    /// The file numbers its characters from 1, and the column of names is not one of them.
    bool numbersCharacters = false;
    /// Text that is split by tabs or spaces is marked BayesTraits, which holds only if it proves to have no header.
    StateNotation notation = StateNotation::Usual;
    /// These tell the user how a format that is not plainly a table was read.
    Notes notes = {};
};

/// Fills a table cell by cell, and refuses one that grows past the limits.
class TableBuilder {
public:
    explicit TableBuilder(std::string file) : m_table{std::move(file), {}} {}

    void setCell(std::size_t column, std::string_view text);
    void endRow(std::size_t line, std::size_t width);
    Table finish() { return std::move(m_table); }

private:
    Table m_table;
    TableRow m_row;
    std::size_t m_cells = 0;
    std::size_t m_bytes = 0;
};

/// A cell may have a decimal comma, since any comma that separates is gone.
std::optional<double> cellNumber(std::string_view cell);

/// With ' ' as the separator, any run of spaces is one.
Table parseDelimited(const TextFile& file, char separator, const Job& job);

/// The separator is the tab, semicolon, comma or bar that splits the most of the first rows, or else a space.
char findSeparator(const TextFile& file);

} // namespace ramify
