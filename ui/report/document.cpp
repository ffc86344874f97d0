#include "report/document.h"

#include "io/table_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {

bool Document::covers(Section::Topic topic) const {
    return std::ranges::count(sections, topic, &Section::topic) > 0;
}

std::string exactNumber(double value) {
    if (std::isinf(value)) {
        return value > 0 ? "Inf" : "-Inf";
    }
    return std::isnan(value) ? "NA" : fmt::format("{}", value);
}

std::string csvText(const ResultTable& table) {
    std::string text;
    for (const std::vector<std::string>& row : table.exact.empty() ? table.shown : table.exact) {
        text += tableRow(row);
    }
    return text;
}

} // namespace ramify
