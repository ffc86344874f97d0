#pragma once

#include "analysis/classification.h"
#include "analysis/comparison.h"
#include "command.h"
#include "report/report_folder.h"
#include "shell/application.h"
#include "terminal.h"

namespace ramify {

void addOutOption(po::options_description& options);

/// Writes the tables, figures and report of a result into the folder of --out, if there is one.
template <typename... Result>
void writeOut(const Arguments& arguments, const Job& job, const Result&... result) {
    if (arguments.has("out")) {
        const std::filesystem::path folder = arguments.get<std::string>("out");
        const Offscreen offscreen;
        writeReportFolder(result..., folder, job.part(0.9, 1, "Writing the report"));
        printAside("Report", (folder / "report.html").string());
    }
}

/// Four significant digits; "-" for a number that is missing.
std::string numberCell(double number);

void printWarnings(const std::vector<Warning>& warnings);
void printComparison(const Comparison& comparison, const std::optional<Classification>& classification);

} // namespace ramify
