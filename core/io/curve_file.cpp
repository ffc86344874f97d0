#include "io/curve_file.h"
#include "base/wording.h"
#include "io/remedies.h"
#include "io/table_file.h"
#include "io/words.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

struct CurveRow {
    std::size_t line;
    double age;
    double value;
};

struct CurveColumns {
    std::size_t age = 0;
    std::size_t value = 0;
    std::string ageHeading{};
    std::string name{};
};

bool holdsNumbers(const TableRow& row) {
    return std::ranges::count_if(row.cells, [](const std::string& cell) { return cellNumber(cell).has_value(); }) >= 2;
}

bool isNoValue(std::string_view cell) {
    return cell.empty() || cell == "?" || cell == "-" || isKeyword(cell, "na") || isKeyword(cell, "nan") ||
           isKeyword(cell, "#n/a");
}

bool namesAges(const std::string& heading) {
    const std::string key = lowerCased(heading);
    return std::ranges::any_of(splitAt(key, " _.()[]"), [](std::string_view word) {
        return word == "age" || word == "ages" || word == "time" || word == "ma" || word == "mya" || word == "myr";
    });
}

CurveColumns columnsOf(const Table& table, std::size_t firstRow, const std::string& wanted) {
    const std::size_t width = table.rows[firstRow].cells.size();
    std::vector<std::string> headings;
    if (firstRow > 0 && table.rows[firstRow - 1].cells.size() > 1) {
        headings = table.rows[firstRow - 1].cells;
        // R writes no heading above its names of rows.
        headings.insert(headings.begin(), headings.size() + 1 == width ? 1 : 0, "");
    }
    const bool headed = !headings.empty();
    headings.resize(std::max(width, headings.size()));
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < headings.size(); ++column) {
        const auto hasNumber = [&](const TableRow& row) { return cellNumber(row.cell(column)).has_value(); };
        if (std::ranges::any_of(table.rows, hasNumber) &&
            !(headed && column == 0 && headings[0].empty() && width > 2)) {
            columns.push_back(column);
        }
    }
    const auto named = std::ranges::find_if(columns, [&](std::size_t column) { return namesAges(headings[column]); });
    const std::size_t age = named == columns.end() ? columns.front() : *named;
    std::erase(columns, age);
    std::vector<std::string> names;
    for (const std::size_t column : columns) {
        names.push_back(headings[column].empty() ? std::to_string(column + 1) : headings[column]);
        if (wanted.empty() ? columns.size() == 1 : nameKey(names.back()) == nameKey(wanted)) {
            return {age, column, headings[age], headings[column]};
        }
    }
    throw InputError({table.file}, "{} Choose among {}{}.",
                     wanted.empty() ? "has several columns that could be the curve."
                                    : fmt::format("has no column '{}'.", excerpt(wanted)),
                     listed(names, 10), remedy::curveColumn);
}

Curve curveOfRows(std::vector<CurveRow> rows, const std::string& file) {
    if (rows.empty() || rows.front().age == rows.back().age) {
        throw InputError({file}, "is not a curve, which needs values at two or more ages, sorted by age.");
    }
    if (rows.front().age > rows.back().age) {
        std::ranges::reverse(rows);
    }
    Curve curve;
    double repeats = 0;
    for (const auto& [line, age, value] : rows) {
        if (!curve.ages.empty() && age < curve.ages.back()) {
            throw InputError({file, line}, "the age {} is out of order beside {}. Sort the rows by age.", age,
                             curve.ages.back());
        }
        if (curve.ages.empty() || age > curve.ages.back()) {
            curve.ages.push_back(age);
            curve.values.push_back(0);
            repeats = 0;
        }
        curve.values.back() += (value - curve.values.back()) / ++repeats;
    }
    return curve;
}

} // namespace

double Curve::at(double age) const {
    const std::size_t row = std::upper_bound(ages.begin() + 1, ages.end() - 1, age) - ages.begin();
    return std::lerp(values[row - 1], values[row],
                     std::clamp((age - ages[row - 1]) / (ages[row] - ages[row - 1]), 0.0, 1.0));
}

Curve readCurve(const std::filesystem::path& path, const std::string& column) {
    constexpr std::size_t mostRows = 100'000;
    const FileBytes file = loadBytes(path, {});
    const std::vector<Table> tables = readTables(path.string(), file.bytes, {});
    const auto table =
        std::ranges::find_if(tables, [](const Table& each) { return std::ranges::any_of(each.rows, holdsNumbers); });
    if (table == tables.end()) {
        throw InputError({path.string()}, "is not a curve, which needs a column of ages and a column of values.");
    }
    const auto first = std::ranges::find_if(table->rows, holdsNumbers);
    const CurveColumns columns = columnsOf(*table, first - table->rows.begin(), column);

    std::vector<CurveRow> rows;
    for (auto row = first; row != table->rows.end(); ++row) {
        const std::optional<double> age = cellNumber(row->cell(columns.age));
        const std::string_view cell = row->cell(columns.value);
        if (isNoValue(cell)) {
            continue;
        }
        if (!age || !cellNumber(cell)) {
            throw InputError({table->file, row->line}, "'{}' is not a number.",
                             excerpt(age ? cell : row->cell(columns.age)));
        }
        if (*age < 0) {
            throw InputError({table->file, row->line}, "the age {} is negative. Ages run back from 0 at the present.",
                             *age);
        }
        rows.push_back({row->line, *age, cellNumber(cell).value_or(0)});
    }
    if (rows.size() > mostRows) {
        throw InputError({table->file}, "has {} rows, and the limit for a curve is {}. Smooth or thin it.", rows.size(),
                         mostRows);
    }
    Curve curve = curveOfRows(std::move(rows), table->file);
    curve.name = columns.name;
    curve.ageHeading = columns.ageHeading;
    curve.input = file.input;
    return curve;
}

} // namespace ramify
