#pragma once

#include "analysis/classification.h"
#include "analysis/comparison.h"
#include "base/job.h"

#include <filesystem>
#include <vector>

namespace ramify {

struct Assessment;
struct Document;
struct EstimateResult;
struct BatchEntry;
struct TraitBatch;

/// Each writes the result's tables as CSV, its figures as PDF, SVG and PNG, and report.html and report.pdf.
/// They need a QApplication: see Offscreen in shell/application.h.
/// `companions` names the files that the caller has put in the folder as part of the same result.
void writeReportFolder(const Document& document, const std::filesystem::path& folder, const Job& job,
                       const std::vector<std::string>& companions = {});
void writeReportFolder(const EstimateResult& result, const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const Dataset& dataset, const Comparison& comparison,
                       const std::optional<Classification>& classification, const CompareSettings& settings,
                       const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const Assessment& assessment, const std::filesystem::path& folder, const Job& job);
void writeReportFolder(const std::vector<BatchEntry>& batch, const std::filesystem::path& folder, const Job& job);

void writeReportFolder(const TraitBatch& batch, const std::filesystem::path& folder, const Job& job);

/// Removes the files of the report that the folder holds, if any, and nothing else.
void discardReport(const std::filesystem::path& folder);

} // namespace ramify
