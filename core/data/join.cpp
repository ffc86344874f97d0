#include "data/tip_trait.h"

#include "io/state_coding.h"
#include "io/words.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace ramify {
namespace {

class TableJoiner {
public:
    TableJoiner(const TraitTable& table, const TipIndex& tips, const std::vector<bool>& keep,
                const DataSettings& settings, JoinPreview& join, std::vector<std::string>& notes)
        : m_table(table), m_tips(tips), m_keep(keep), m_settings(settings), m_join(join), m_notes(notes) {}

    TipTrait run() {
        m_join.columns = m_table.columns;
        m_join.nameColumn = m_table.columns[m_table.nameColumn];
        for (const std::size_t column : m_table.traitColumns) {
            m_join.traitColumns.push_back(m_table.columns[column]);
        }
        m_notes.insert(m_notes.end(), m_table.notes.begin(), m_table.notes.end());
        matchRows();
        reportUnmatched();
        const std::size_t column = chooseTraitColumn();
        m_join.traitColumn = m_table.columns[column];
        return readStates(column);
    }

private:
    [[noreturn]] void fail(const std::string& message) const { throw InputError({m_table.file}, message); }

    void matchRows() {
        const RenamedTips renamed(m_tips, m_settings.renames);
        std::size_t respelled = 0;
        std::unordered_set<std::string> absent;
        for (const TableRow& row : m_table.rows) {
            const std::string& name = row.cells[m_table.nameColumn];
            const NodeId tip = renamed.find(name);
            if (tip == noNode) {
                if (absent.insert(nameKey(name)).second) {
                    m_absentRows.push_back(&row);
                    m_join.rowsWithoutTip.push_back(name);
                }
                continue;
            }
            m_matches.emplace_back(&row, tip);
            if (renamed.renames(name)) {
                m_notes.push_back(fmt::format("The row {} was taken for the tip {}, as asked.", excerpt(name),
                                              excerpt(m_tips.labels()[tip])));
            } else if (name != m_tips.labels()[tip]) {
                ++respelled;
            }
        }
        if (respelled > 0) {
            m_notes.push_back(counted(respelled, "name") + " matched after evening out case, spaces and underscores.");
        }
    }

    void reportUnmatched() {
        std::vector<bool> hasRow(m_keep.size());
        for (const auto& [row, tip] : m_matches) {
            hasRow[tip] = true;
        }
        for (std::size_t tip = 0; tip < m_keep.size(); ++tip) {
            if (m_keep[tip] && !hasRow[tip]) {
                m_join.tipsWithoutRow.push_back(m_tips.labels()[tip]);
            }
            m_join.matched += m_keep[tip] && hasRow[tip] ? 1 : 0;
        }
        const auto& tips = m_join.tipsWithoutRow;
        const auto& rows = m_join.rowsWithoutTip;
        if (!tips.empty()) {
            m_join.suggestions = suggestNames(rows, tips);
        }
        if (m_join.matched == 0) {
            fail(fmt::format("no name matches a tip of the tree. The column {} has {}, and the tree has {}. Rows are "
                             "matched by name, never by their order.",
                             excerpt(m_join.nameColumn), rows.empty() ? "none of them" : listed(rows, 2),
                             listed(tips, 2)));
        }
        if (!tips.empty()) {
            m_notes.push_back(
                fmt::format("{} no row in the table: {}.", counted(tips.size(), "tip has", "tips have"), listed(tips)));
        }
        if (!rows.empty()) {
            m_notes.push_back(fmt::format("{} of the table {} not in the tree: {}.", counted(rows.size(), "row"),
                                          rows.size() == 1 ? "is" : "are", listed(rows)));
        }
        std::vector<std::string> pairs;
        for (const auto& [name, tip] : m_join.suggestions) {
            pairs.push_back(fmt::format("{} for {}", name, tip));
        }
        if (!pairs.empty()) {
            m_notes.push_back(
                fmt::format("The table may have {}. Near misses count only once confirmed (--rename).", listed(pairs)));
        }
    }

    std::size_t chooseTraitColumn() {
        if (!m_settings.traitColumn.empty()) {
            const auto column = findColumn(m_table, m_settings.traitColumn);
            if (!column || *column == m_table.nameColumn) {
                fail(fmt::format("has no column \"{}\" for the trait. The names are in {}, and the columns are {}.",
                                 excerpt(m_settings.traitColumn), excerpt(m_join.nameColumn),
                                 listed(m_table.columns, 30)));
            }
            return *column;
        }
        if (m_table.traitColumns.empty()) {
            fail(
                fmt::format("no column looks like a trait with a few states. The columns are {}. Choose one (--trait), "
                            "after sorting any measurements into classes.",
                            listed(m_table.columns, 30)));
        }
        if (m_table.traitColumns.size() > 1) {
            fail(fmt::format("several columns could be the trait: {}. Choose one (--trait).",
                             listed(m_join.traitColumns, 30)));
        }
        if (m_table.columns.size() > 2) {
            m_notes.push_back(fmt::format("The trait is the column {}, the only one with a few states.",
                                          excerpt(m_join.traitColumns.front())));
        }
        return m_table.traitColumns.front();
    }

    TipTrait readStates(std::size_t column) {
        // Rows outside the tree are read too where they can be, since they help to tell 0&1 from a state's name.
        std::vector<std::string_view> cells;
        for (const auto& [row, tip] : m_matches) {
            cells.push_back(row->cell(column));
        }
        for (const TableRow* row : m_absentRows) {
            cells.push_back(row->cell(column));
        }
        auto coded = codeStates(cells);
        if (!coded) {
            coded = codeStates(std::span(cells).first(m_matches.size()));
        }
        if (!coded) {
            fail(fmt::format("the column {} has more than {} different values. A trait needs a few states, so sort "
                             "measurements into classes first.",
                             excerpt(m_join.traitColumn), TipStates::maxStates));
        }
        coded->cells.resize(cells.size());
        m_notes.insert(m_notes.end(), coded->notes.begin(), coded->notes.end());

        TipTrait trait{m_join.traitColumn,
                       std::move(coded->labels),
                       std::vector<StateSet>(m_keep.size()),
                       {coded->cells.begin() + std::ssize(m_matches), coded->cells.end()}};
        std::vector<const TableRow*> sources(m_keep.size());
        for (std::size_t i = 0; i < m_matches.size(); ++i) {
            const auto [row, tip] = m_matches[i];
            const StateSet set = coded->cells[i];
            if (trait.tips[tip] == 0) {
                trait.tips[tip] = set;
                sources[tip] = row;
            } else if (m_keep[tip] && set != 0 && set != trait.tips[tip]) {
                fail(fmt::format("{} has the state {} on line {}, but {} on line {}. Keep one row, or join the states "
                                 "with & if it has both.",
                                 excerpt(m_tips.labels()[tip]), excerpt(sources[tip]->cell(column)), sources[tip]->line,
                                 excerpt(row->cell(column)), row->line));
            }
        }
        return trait;
    }

    const TraitTable& m_table;
    const TipIndex& m_tips;
    const std::vector<bool>& m_keep;
    const DataSettings& m_settings;
    JoinPreview& m_join;
    std::vector<std::string>& m_notes;
    std::vector<std::pair<const TableRow*, NodeId>> m_matches;
    /// The first row of each species that is not in the tree.
    std::vector<const TableRow*> m_absentRows;
};

} // namespace

TipTrait traitFromTable(const TraitTable& table, const TipIndex& tips, const std::vector<bool>& keep,
                        const DataSettings& settings, JoinPreview& join, std::vector<std::string>& notes) {
    return TableJoiner(table, tips, keep, settings, join, notes).run();
}

} // namespace ramify
