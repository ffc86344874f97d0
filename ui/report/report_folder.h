#pragma once

#include "base/job.h"
#include "report/document.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace ramify {

/// Writes further files of a result into its folder, and gives their names.
using CompanionWriter = std::function<std::vector<std::string>(const std::filesystem::path& folder)>;

/// Writes the document's tables as CSV, its figures as PDF, SVG and PNG, and report.html and report.pdf.
/// It needs a QApplication: see Offscreen in shell/application.h.
/// An earlier report in the folder is removed, once the new one is made.
void writeReportFolder(const Document& document, const std::filesystem::path& folder, const Job& job,
                       const CompanionWriter& writeCompanions = {});

bool holdsReport(const std::filesystem::path& folder);
/// Removes the files of the report that the folder holds, if any, and nothing else.
void discardReport(const std::filesystem::path& folder);

} // namespace ramify
