#include "data/trait_table.h"

#include "io/state_coding.h"
#include "io/words.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace ramify {
namespace {

constexpr std::size_t mostTitleRows = 100;

/// With a decimal point or comma.
bool isMeasurement(std::string_view cell) {
    std::string text(cell);
    std::replace(text.begin(), text.end(), ',', '.');
    return toNumber(text).has_value();
}

/// Numbers only, and not all of them whole.
template <typename Cells>
bool holdsFractions(const Cells& cells) {
    const auto isFraction = [](std::string_view cell) {
        const std::size_t last = cell.find_last_not_of('0');
        return isMeasurement(cell) && cell.find_first_of(".,") < last && last != std::string_view::npos;
    };
    return std::any_of(cells.begin(), cells.end(), isFraction) &&
           std::all_of(cells.begin(), cells.end(),
                       [](std::string_view cell) { return isMeasurement(cell) || isUnknownState(cell); });
}

bool isNameHeading(std::string_view cell) {
    static const auto headings =
        splitAt("species,taxon,taxa,name,names,tip,tips,label,tip label,tip.label,species name,"
                "taxon name,scientific name,scientificname,binomial,genus species,sp,otu,id,sample",
                ",");
    return std::find(headings.begin(), headings.end(), nameKey(cell)) != headings.end();
}

bool isRemark(const TableRow& row) {
    return row.cells.size() == 1 && (row.cells[0].starts_with('#') || row.cells[0].starts_with("```"));
}

/// Such a row would count as a species that was not sampled.
bool isSummaryName(std::string_view name) {
    static const auto names = splitAt("total,totals,grand total,sum,mean,average,count", ",");
    return std::any_of(names.begin(), names.end(), [&](std::string_view word) { return isKeyword(name, word); });
}

/// R numbers the rows of a table. If tips happen to be numbered too, joining the two would be joining by row order.
bool holdsRowNumbers(const Table& table) {
    if (table.rows.size() < 3 || (!table.rows[0].cell(0).empty() && table.rows[0].width == table.rows[1].width)) {
        return false;
    }
    for (std::size_t row = 1; row < table.rows.size(); ++row) {
        if (table.rows[row].cell(0) != std::to_string(row)) {
            return false;
        }
    }
    return true;
}

class LayoutFinder {
public:
    LayoutFinder(Table table, const TipIndex& tips, const DataSettings& settings)
        : m_table(std::move(table)), m_renamed(tips, settings.renames), m_settings(settings),
          m_rowNumbers(settings.nameColumn != "1" && holdsRowNumbers(m_table)) {
        struct Found {
            std::unordered_set<NodeId> tips;
            std::size_t numbers = 0;
        };
        std::vector<Found> found;
        for (const TableRow& row : m_table.rows) {
            found.resize(std::max(found.size(), row.cells.size()));
            for (std::size_t column = 0; column < row.cells.size(); ++column) {
                if (const NodeId tip = tipOf(row.cells[column]); tip != noNode) {
                    found[column].tips.insert(tip);
                    found[column].numbers += toCount(row.cells[column]) ? 1 : 0;
                }
            }
        }
        for (const auto& [named, numbers] : found) {
            // Where tips are numbered, a column of the states 1 and 2 names two of them over and over.
            const bool holdsStates = numbers >= 2 * named.size();
            m_matches.push_back(holdsStates || (m_rowNumbers && m_matches.empty()) ? 0 : named.size());
        }
        m_result.nameColumn = std::max_element(m_matches.begin(), m_matches.end()) - m_matches.begin();
    }

    std::size_t matches() const { return m_matches[m_result.nameColumn]; }
    const std::string& sheet() const { return m_table.sheet; }

    TraitTable run() && {
        m_result.file = m_table.file;
        m_result.firstNumber = m_table.numbersCharacters ? 0 : 1;
        findUsualWidth();
        const auto header = findHeader();
        nameColumns(header ? &m_table.rows[*header] : nullptr);
        keepDataRows(header);
        chooseNameColumn();
        keepSpeciesRows();
        findTraitColumns();
        return std::move(m_result);
    }

private:
    NodeId tipOf(std::string_view cell) const { return cell.empty() ? noNode : m_renamed.find(cell); }

    void findUsualWidth() {
        std::map<std::size_t, std::size_t> rowsOfWidth;
        for (const TableRow& row : m_table.rows) {
            // A row that is only a name says nothing of the columns.
            rowsOfWidth[row.width] += row.width > 1 ? 1 : 0;
        }
        m_width = std::max_element(rowsOfWidth.begin(), rowsOfWidth.end(), [](const auto& a, const auto& b) {
                      return a.second < b.second;
                  })->first;
    }

    /// Whether a row above the first known species has anything in common with the rows from there on.
    bool looksLikeData(const TableRow& row, std::size_t firstData) const {
        const auto below =
            std::span(m_table.rows).subspan(firstData, std::min<std::size_t>(200, m_table.rows.size() - firstData));
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const std::string& cell = row.cells[column];
            const bool numeric = isMeasurement(cell);
            const auto alike = [&](const TableRow& other) {
                return other.cell(column) == cell || (numeric && isMeasurement(other.cell(column)));
            };
            if (column != m_result.nameColumn && !cell.empty() &&
                (isUnknownState(cell) || std::any_of(below.begin(), below.end(), alike))) {
                return true;
            }
        }
        return false;
    }

    /// Above the first known species there may be titles, the header, and species that are not in the tree.
    std::optional<std::size_t> findHeader() {
        const auto& rows = m_table.rows;
        while (m_firstData < rows.size() && tipOf(rows[m_firstData].cell(m_result.nameColumn)) == noNode) {
            ++m_firstData;
        }
        if (m_rowNumbers) {
            m_firstData = 1;
            return 0;
        }
        if (matches() == 0) {
            m_firstData = rows.size() / 2 + (rows.size() == 2 ? 0 : rows.size() % 2);
            m_firstData = std::min(m_firstData, rows.size() - 1);
        }
        const std::size_t end = std::min(m_firstData, mostTitleRows);
        for (std::size_t row = 0; row < end; ++row) {
            if (rows[row].cells.size() > 1 && isNameHeading(rows[row].cell(m_result.nameColumn))) {
                return row;
            }
        }
        std::size_t firstData = 0;
        for (; firstData < end && !(rows[firstData].width == m_width && looksLikeData(rows[firstData], m_firstData));) {
            ++firstData;
        }
        m_firstData = firstData;
        for (std::size_t row = firstData; row-- > 0;) {
            if (rows[row].cells.size() > 1 && rows[row].width + 1 >= m_width) {
                return row;
            }
        }
        const bool shortHeader =
            firstData > 0 && rows[firstData - 1].width + 1 == m_width && !isRemark(rows[firstData - 1]);
        return shortHeader ? std::optional(firstData - 1) : std::nullopt;
    }

    void nameColumns(const TableRow* header) {
        // R's write.table gives the column of row names no heading at all.
        const bool shifted =
            header != nullptr && header->width + 1 == m_width && !isNameHeading(header->cell(m_result.nameColumn));
        m_width = header == nullptr || shifted ? m_width : header->width;
        std::unordered_set<std::string> taken;
        for (std::size_t column = 0; column < std::max(std::min(m_width, m_matches.size()), m_result.nameColumn + 1);
             ++column) {
            std::string name(header == nullptr || (shifted && column == 0) ? ""
                                                                           : header->cell(column - (shifted ? 1 : 0)));
            if (name.empty() || !taken.insert(nameKey(name)).second) {
                name = name.empty() ? fmt::format("column {}", column + 1)
                                    : fmt::format("{} (column {})", name, column + 1);
            }
            m_result.columns.push_back(std::move(name));
        }
    }

    void keepDataRows(std::optional<std::size_t> header) {
        const std::size_t first = header ? *header + 1 : m_firstData;
        if (const std::size_t titles = header.value_or(first); titles > 0) {
            m_result.notes.push_back(fmt::format("{} above the table, from \"{}\" on.",
                                                 counted(titles, "line was passed over", "lines were passed over"),
                                                 excerpt(m_table.rows[0].cells.back())));
        }
        if (!header) {
            m_result.notes.emplace_back("The table has no header, so its first row was read as data.");
        }
        for (TableRow& row : std::span(m_table.rows).subspan(first)) {
            if (row.cells.size() > m_width && std::any_of(row.cells.begin(), row.cells.end(),
                                                          [&](const auto& cell) { return tipOf(cell) != noNode; })) {
                throw InputError({m_table.file, row.line},
                                 fmt::format("this row has {} cells, but the table has {}. Put quotes round a cell "
                                             "that holds the separator, or give every column a heading.",
                                             row.cells.size(), counted(m_width, "column")));
            }
            if (!header || row.cells != m_table.rows[*header].cells) {
                m_result.rows.push_back(std::move(row));
            }
        }
    }

    void chooseNameColumn() {
        const auto& columns = m_result.columns;
        if (!m_settings.nameColumn.empty()) {
            const auto chosen = findColumn(m_result, m_settings.nameColumn);
            if (!chosen) {
                throw InputError({m_table.file}, fmt::format("has no column \"{}\" for the names. Its columns are {}.",
                                                             excerpt(m_settings.nameColumn), listed(columns, 30)));
            }
            m_result.nameColumn = *chosen;
        } else if (matches() == 0) {
            const auto headed = std::find_if(columns.begin(), columns.end(), isNameHeading);
            if (m_rowNumbers && headed == columns.end()) {
                throw InputError({m_table.file}, "no column holds the tips' names. The first only numbers the rows; if "
                                                 "those numbers are the names, choose that column (--names 1).");
            }
            m_result.nameColumn = headed != columns.end() ? headed - columns.begin() : 0;
        } else {
            refuseRivalNameColumns();
        }
    }

    void keepSpeciesRows() {
        std::vector<std::string> passedOver;
        std::erase_if(m_result.rows, [&](const TableRow& row) {
            const std::string_view name = row.cell(m_result.nameColumn);
            const bool aside = !name.empty() && (isRemark(row) || isSummaryName(name)) && tipOf(name) == noNode;
            if (aside) {
                passedOver.push_back(fmt::format("\"{}\"", name));
            }
            return aside || name.empty();
        });
        if (!passedOver.empty()) {
            m_result.notes.push_back(
                fmt::format("Totals and remarks in the table were passed over: {}.", listed(passedOver)));
        }
    }

    void refuseRivalNameColumns() const {
        for (std::size_t column = m_result.nameColumn + 1; column < m_result.columns.size(); ++column) {
            const auto differs = [&](const TableRow& row) {
                return tipOf(row.cell(column)) != tipOf(row.cell(m_result.nameColumn));
            };
            if (m_matches[column] == matches() && std::any_of(m_result.rows.begin(), m_result.rows.end(), differs)) {
                throw InputError({m_table.file},
                                 fmt::format("both {} and {} hold the tips' names. Choose one (--names).",
                                             excerpt(m_result.columns[m_result.nameColumn]),
                                             excerpt(m_result.columns[column])));
            }
        }
    }

    void findTraitColumns() {
        std::vector<std::vector<std::string_view>> cells(m_result.columns.size());
        for (const TableRow& row : m_result.rows) {
            for (std::size_t column = 0; column < std::min(cells.size(), row.cells.size()); ++column) {
                cells[column].push_back(row.cells[column]);
            }
        }
        std::vector<std::size_t> others;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (column == m_result.nameColumn || cells[column].empty()) {
                continue;
            }
            if (looksDiscrete(cells[column])) {
                m_result.traitColumns.push_back(column);
            } else if (column > m_result.nameColumn && !holdsFractions(cells[column])) {
                others.push_back(column);
            }
        }
        // Trying the only column there is gives a message that says what is wrong with it.
        if (m_result.traitColumns.empty() && others.size() == 1) {
            m_result.traitColumns = others;
        }
    }

    Table m_table;
    RenamedTips m_renamed;
    const DataSettings& m_settings;
    /// The first column holds them, and the user has not chosen it for the names.
    bool m_rowNumbers;
    /// For each column, how many different tips it names.
    std::vector<std::size_t> m_matches;
    std::size_t m_width = 0;
    std::size_t m_firstData = 0;
    TraitTable m_result;
};

bool mentions(const Table& sheet, const std::string& heading) {
    const std::string key = nameKey(heading);
    const auto top = std::span(sheet.rows).first(std::min(mostTitleRows, sheet.rows.size()));
    return std::any_of(top.begin(), top.end(), [&](const TableRow& row) {
        return std::any_of(row.cells.begin(), row.cells.end(), [&](const auto& cell) { return nameKey(cell) == key; });
    });
}

} // namespace

TraitTable understandTable(std::vector<Table> sheets, const TipIndex& tips, const DataSettings& settings) {
    const bool severalSheets = sheets.size() > 1;
    const auto lacksTrait = [&](const Table& sheet) { return !mentions(sheet, settings.traitColumn); };
    if (severalSheets && !settings.traitColumn.empty() && !std::all_of(sheets.begin(), sheets.end(), lacksTrait)) {
        std::erase_if(sheets, lacksTrait);
    }
    std::optional<LayoutFinder> best;
    std::vector<std::string> fitting;
    for (Table& sheet : sheets) {
        if (sheet.rows.empty()) {
            continue;
        }
        LayoutFinder finder(std::move(sheet), tips, settings);
        if (!best || finder.matches() > best->matches()) {
            fitting = {finder.sheet()};
            best.emplace(std::move(finder));
        } else if (finder.matches() == best->matches() && finder.matches() > 0) {
            fitting.push_back(finder.sheet());
        }
    }
    if (!best) {
        throw InputError({settings.traitFile.string()}, "holds no rows.");
    }
    if (fitting.size() > 1) {
        throw InputError(
            {settings.traitFile.string()},
            fmt::format("the sheets {} all name the tips. Name a column that only one of them has (--trait), or save "
                        "that sheet as a file of its own.",
                        listed(fitting)));
    }
    TraitTable table = std::move(*best).run();
    if (severalSheets) {
        table.notes.push_back(fmt::format("The sheet \"{}\" of the workbook was read.", excerpt(fitting.front())));
    }
    return table;
}

std::optional<std::size_t> findColumn(const TraitTable& table, const std::string& wanted) {
    const auto& columns = table.columns;
    const std::string key = nameKey(wanted);
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (nameKey(columns[column]) == key) {
            return column;
        }
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (std::to_string(column + table.firstNumber) == wanted) {
            return column;
        }
    }
    return std::nullopt;
}

bool looksDiscrete(std::span<const std::string_view> cells) {
    const auto coded = codeStates(cells);
    if (!coded || coded->labels.size() < 2) {
        return false;
    }
    const std::size_t states = coded->labels.size();
    const std::size_t known =
        std::count_if(coded->cells.begin(), coded->cells.end(), [](StateSet set) { return set != 0; });
    const bool numbers = std::all_of(coded->labels.begin(), coded->labels.end(), isMeasurement);
    return states == 2 || (numbers ? 2 * states <= known && !holdsFractions(coded->labels) : states < known);
}

} // namespace ramify
