#pragma once

#include "io/table.h"

namespace ramify {

/// The tables in a file of any format that holds traits: one for delimited text or NEXUS, one for each sheet of a
/// workbook.
std::vector<Table> readTables(const std::string& name, const std::string& bytes, const Job& job);

} // namespace ramify
