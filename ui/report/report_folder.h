#pragma once

#include "analysis/classification.h"
#include "analysis/comparison.h"
#include "base/job.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace ramify {

struct Assessment;
struct Document;
struct EstimateResult;
struct BatchEntry;
struct TraitBatch;

/// Writes further files of a result into its folder, and gives their names.
using CompanionWriter = std::function<std::vector<std::string>()>;

/// Each writes the result's tables as CSV, its figures as PDF, SVG and PNG, and report.html and report.pdf.
/// They need a QApplication: see Offscreen in shell/application.h.
/// An earlier report in the folder is removed, once the new one is made.
void writeReportFolder(const Document& document, const std::filesystem::path& folder, const Job& job,
                       const CompanionWriter& writeCompanions = {});
void writeReportFolder(const EstimateResult& result, const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const Dataset& dataset, const Comparison& comparison,
                       const std::optional<Classification>& classification, const CompareSettings& settings,
                       const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const Assessment& assessment, const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const std::vector<BatchEntry>& batch, const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const TraitBatch& batch, const std::filesystem::path& folder, const Job& job);

bool holdsReport(const std::filesystem::path& folder);
/// Removes the files of the report that the folder holds, if any, and nothing else.
void discardReport(const std::filesystem::path& folder);

} // namespace ramify
