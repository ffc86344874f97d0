#pragma once

#include "data/inspection.h"
#include "report/document.h"

namespace ramify {

/// The bundled example's files and its sampling.
DataSettings exampleData();
constexpr double exampleSampling = 0.7;

/// The name of the tree's file, which for the bundled example says that it is simulated.
std::string sourceName(const DataSettings& settings);

/// What was analysed, with every note on its reading and repair.
Section dataSection(const Dataset& dataset);
/// What was understood of files that may not be ready for analysis, with the join of table and tree.
Section inspectionSection(const Inspection& inspection, const DataSettings& settings);

} // namespace ramify
