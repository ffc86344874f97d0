#pragma once

#include <string>
#include <vector>

namespace ramify {

/// Gives one row of a CSV table, or with '\t' of a TSV table, with its line end. Numbers are written as they are given.
/// Any other cell that a spreadsheet would run as a formula gets an apostrophe in front, so that it stays text.
std::string tableRow(const std::vector<std::string>& cells, char separator = ',');

std::string csvOf(const std::vector<std::vector<std::string>>& rows);

/// Gives every digit, and R's names for the values that are not finite.
std::string exactNumber(double value);

} // namespace ramify
