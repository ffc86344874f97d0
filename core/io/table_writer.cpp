#include "io/table_writer.h"

#include "io/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

bool readsAsFormula(std::string_view cell) {
    cell = trimmed(cell);
    return cell.find_first_of("=+-@") == 0 && !toNumber(cell);
}

/// A spreadsheet may split at any usual separator, whichever one the file uses. Only a list of numbers is safe then.
bool needsCellQuotes(std::string_view cell, char separator) {
    if (cell.find_first_of(std::string("\"\n\r\t;") + separator) != std::string_view::npos || trimmed(cell) != cell) {
        return true;
    }
    const auto pieces = splitAt(cell, ",");
    return std::ranges::any_of(pieces, readsAsFormula);
}

} // namespace

std::string tableRow(const std::vector<std::string>& cells, char separator) {
    std::string row;
    for (const std::string& given : cells) {
        if (&given != cells.data()) {
            row += separator;
        }
        const std::string cell = readsAsFormula(given) ? '\'' + given : given;
        row += needsCellQuotes(cell, separator) ? inQuotes(cell, '"') : cell;
    }
    row += '\n';
    return row;
}

std::string csvOf(const std::vector<std::vector<std::string>>& rows) {
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        text += tableRow(row);
    }
    return text;
}

std::string exactNumber(double value) {
    if (std::isinf(value)) {
        return value > 0 ? "Inf" : "-Inf";
    }
    return std::isnan(value) ? "NA" : fmt::format("{}", value);
}

} // namespace ramify
