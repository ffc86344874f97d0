#pragma once

#include "data/inspection.h"
#include "model/quantity.h"
#include "report/document.h"

namespace ramify {

/// The bundled example's files and its sampling.
DataSettings exampleData();
constexpr double exampleSampling = 0.7;

/// The name of the tree's file, which for the bundled example says that it is simulated.
std::string sourceName(const DataSettings& settings);

/// What was analysed, with every note on its reading and repair.
Section dataSection(const Dataset& dataset);
/// The same without figures, and with these facts in place of those of its one tree.
Section dataSection(const Dataset& dataset, TextRows treeRows);
/// What was understood of files that may not be ready for analysis, with the join of table and tree.
Section inspectionSection(const Inspection& inspection, const DataSettings& settings);

void addNotes(Section& section, const std::vector<std::string>& notes);
/// For the unit column of a CSV file; empty for a pure number.
std::string exactUnit(const Quantity& quantity, const Dataset& dataset);

} // namespace ramify
