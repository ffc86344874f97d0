#pragma once

#include "io/table.h"
#include "io/words.h"
#include "support/test.h"

#include <map>

namespace ramify::test {

using Row = std::map<std::string, std::string>;

inline std::vector<Row> rowsOf(const std::string& name) {
    const Table table = parseDelimited(loadText(referenceData("models") / name, {}), '\t', {});
    std::vector<Row> rows(table.rows.size() - 1);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < table.rows[0].cells.size(); ++column) {
            rows[row][table.rows[0].cells[column]] = table.rows[row + 1].cell(column);
        }
    }
    return rows;
}

inline Row pairsIn(std::string_view text) {
    Row pairs;
    for (const std::string_view pair : splitAt(text, ", ")) {
        if (const auto sides = splitAt(pair, "="); sides.size() == 2) {
            pairs[std::string(sides[0])] = sides[1];
        }
    }
    return pairs;
}

} // namespace ramify::test
