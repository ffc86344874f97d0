#pragma once

#include "analysis/estimate.h"
#include "command.h"
#include "report/report_folder.h"
#include "terminal.h"

namespace ramify {

void addOutOption(po::options_description& options);
/// Before the work: refuses an --out that is no folder, or that holds the results of another command.
void checkOutFolder(const Arguments& arguments);

/// If there is an --out, calls `write` with its folder and the rest of the job, and says where the report is.
void withOutFolder(const Arguments& arguments, const Job& job,
                   const std::function<void(const std::filesystem::path&, const Job&)>& write);

/// Writes the tables, figures and report of a result into the folder of --out, if there is one.
template <typename... Result>
void writeOut(const Arguments& arguments, const Job& job, const Result&... result) {
    withOutFolder(arguments, job, [&](const std::filesystem::path& folder, const Job& writing) {
        writeReportFolder(result..., folder, writing);
    });
}

/// Four significant digits; "-" for a number that is missing.
std::string numberCell(double number);

void printWarnings(const std::vector<Warning>& warnings);
/// The notes and warnings, on standard error.
void printAsides(const EstimateResult& result);
void printEstimateTable(const EstimateResult& result);
void printComparison(const Comparison& comparison, const std::optional<Classification>& classification);

} // namespace ramify
