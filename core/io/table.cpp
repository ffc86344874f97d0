#include "io/table.h"

#include "io/input_limits.h"
#include "io/words.h"

#include <csv.h>

#include <algorithm>

namespace ramify {
namespace {

/// Feeds libcsv a line at a time, so that each row knows where it began.
class DelimitedParser {
public:
    DelimitedParser(const std::string& file, char separator) : m_builder(file), m_separator(separator) {
        csv_init(&m_parser, 0);
        csv_set_delim(&m_parser, separator);
        csv_set_blk_size(&m_parser, 1U << 20U);
    }
    DelimitedParser(const DelimitedParser&) = delete;
    DelimitedParser& operator=(const DelimitedParser&) = delete;
    ~DelimitedParser() { csv_free(&m_parser); }

    /// Returns false if a quote that was opened on an earlier line goes wrong.
    bool feed(std::string_view line) {
        ++m_line;
        // A bare quote is fine, as in 5" long, except in a cell of several lines: there a closing quote is missing.
        csv_set_opts(&m_parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL | (insideRow(m_line) ? CSV_STRICT : 0));
        const bool parsed = csv_parse(&m_parser, line.data(), line.size(), onCell, onRowEnd, this) == line.size() &&
                            csv_parse(&m_parser, "\n", 1, onCell, onRowEnd, this) == 1;
        if (m_refusal) {
            std::rethrow_exception(m_refusal);
        }
        return parsed;
    }

    bool insideQuote() const { return insideRow(m_line + 1); }
    std::size_t rowLine() const { return m_rowLine; }
    Table finish() { return m_builder.finish(); }

private:
    bool insideRow(std::size_t line) const { return m_rowLine < line; }

    /// An exception must not pass through libcsv, which is C.
    template <typename Step>
    void guarded(const Step& step) {
        try {
            if (!m_refusal) {
                step();
            }
        } catch (...) {
            m_refusal = std::current_exception();
        }
    }

    static void onCell(void* text, std::size_t size, void* data) {
        auto& self = *static_cast<DelimitedParser*>(data);
        if (text != nullptr || self.m_separator != ' ') {
            self.guarded([&] { self.m_builder.setCell(self.m_column++, {static_cast<const char*>(text), size}); });
        }
    }

    static void onRowEnd(int /*terminator*/, void* data) {
        auto& self = *static_cast<DelimitedParser*>(data);
        self.guarded([&] { self.m_builder.endRow(self.m_rowLine, self.m_column); });
        self.m_rowLine = self.m_line + 1;
        self.m_column = 0;
    }

    csv_parser m_parser{};
    TableBuilder m_builder;
    char m_separator;
    std::size_t m_line = 0;
    std::size_t m_rowLine = 1;
    std::size_t m_column = 0;
    std::exception_ptr m_refusal;
};

} // namespace

void TableBuilder::setCell(std::size_t column, std::string_view text) {
    text = trimmed(text);
    if (text.empty()) {
        return;
    }
    const std::size_t added = std::max(column + 1, m_row.cells.size()) - m_row.cells.size();
    m_cells += added;
    m_bytes += text.size();
    if (column >= maxTableColumns || m_cells > maxTableCells || m_bytes > maxFileBytes ||
        m_table.rows.size() >= maxTableRows) {
        throw InputError({m_table.file},
                         "the table is too large: Ramify reads up to {} rows, {} columns and {} cells. Keep only the "
                         "columns with the names and the trait.",
                         maxTableRows, maxTableColumns, maxTableCells);
    }
    m_row.cells.resize(m_row.cells.size() + added);
    m_row.cells[column] = text;
}

void TableBuilder::endRow(std::size_t line, std::size_t width) {
    if (!m_row.cells.empty()) {
        m_row.line = line;
        m_row.width = width;
        m_table.rows.push_back(std::move(m_row));
    }
    m_row = {};
}

std::optional<double> cellNumber(std::string_view cell) {
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    return toNumber(text);
}

Table parseDelimited(const TextFile& file, char separator, const Job& job) {
    DelimitedParser parser(file.name, separator);
    bool sound = true;
    for (std::string_view rest = file.text; sound && !rest.empty();) {
        job.throwIfCancelled();
        const auto line = rest.substr(0, rest.find('\n'));
        sound = parser.feed(line);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    if (parser.insideQuote()) {
        throw InputError({file.name, parser.rowLine()}, "a quote (\") is opened and never closed. Close or remove it.");
    }
    return parser.finish();
}

char findSeparator(const TextFile& file) {
    auto lines = splitAt(std::string_view(file.text).substr(0, 1U << 20U), "\n");
    char best = ' ';
    std::size_t most = 0;
    for (const char separator : {'\t', ';', ',', '|'}) {
        const std::size_t split = std::ranges::count_if(lines, [&](std::string_view line) {
            bool quoted = false;
            return std::ranges::any_of(line, [&](char c) {
                quoted = quoted != (c == '"');
                return !quoted && c == separator;
            });
        });
        if (split > most) {
            most = split;
            best = separator;
        }
    }
    return 2 * most >= lines.size() ? best : ' ';
}

} // namespace ramify
