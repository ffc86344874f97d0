#include "report/report_folder.h"

#include "base/files.h"
#include "figures/figure_files.h"
#include "report/assessment_document.h"
#include "report/batch_document.h"
#include "report/estimate_document.h"
#include "report/html.h"
#include "report/pdf.h"

#include <map>
#include <set>

namespace ramify {
namespace {

/// Removes what an earlier report wrote into the folder and this one did not, which would pass for part of it.
void replaceFileList(const std::filesystem::path& folder, const std::set<std::string>& written) {
    const std::filesystem::path list = folder / ".ramify-files";
    std::ifstream earlier(list);
    for (std::string name; std::getline(earlier, name);) {
        if (std::error_code absent; !written.contains(name) && name.find('/') == std::string::npos && !name.empty()) {
            std::filesystem::remove(folder / name, absent);
        }
    }
    std::string names;
    for (const std::string& name : written) {
        names.append(name).push_back('\n');
    }
    writeFile(list, names);
}

} // namespace

void writeReportFolder(const Document& document, const std::filesystem::path& folder, const Job& job,
                       const std::vector<std::string>& companions) {
    // Nothing is written until all is made, so that a cancelled job leaves no mix of this report and an earlier one.
    std::map<std::string, std::string> files;
    std::vector<const Figure*> figures;
    for (const Section& section : document.sections) {
        for (const Block& block : section.blocks) {
            if (const auto* table = std::get_if<ResultTable>(&block)) {
                files[table->name + ".csv"] = csvText(*table);
            } else if (const auto* figure = std::get_if<Figure>(&block)) {
                figures.push_back(figure);
            }
        }
    }
    files["report.html"] = htmlText(document, job.part(0, 0.15, "Writing the report"));
    files["report.pdf"] = pdfReport(document, job.part(0.15, 0.3, "Writing the report"));
    const Job drawing = job.part(0.3, 1, "Drawing the figures");
    for (std::size_t i = 0; i < figures.size(); ++i) {
        for (const FigureFormat format : figureFormats) {
            drawing.report(static_cast<double>(i) / static_cast<double>(figures.size()));
            files[figures[i]->name + '.' + extensionOf(format)] = figureBytes(*figures[i], format, drawing);
        }
    }
    std::set<std::string> written(companions.begin(), companions.end());
    for (const auto& [name, bytes] : files) {
        writeFile(folder / name, bytes);
        written.insert(name);
    }
    replaceFileList(folder, written);
}

void writeReportFolder(const EstimateResult& result, const std::filesystem::path& folder, const Job& job) {
    writeReportFolder(estimateDocument(result), folder, job);
}

void writeReportFolder(const Dataset& dataset, const Comparison& comparison,
                       const std::optional<Classification>& classification, const CompareSettings& settings,
                       const std::filesystem::path& folder, const Job& job) {
    writeReportFolder(comparisonDocument(dataset, comparison, settings, classification), folder, job);
}

void writeReportFolder(const Assessment& assessment, const std::filesystem::path& folder, const Job& job) {
    writeReportFolder(assessmentDocument(assessment), folder, job);
}

void writeReportFolder(const std::vector<BatchEntry>& batch, const std::filesystem::path& folder, const Job& job) {
    writeReportFolder(batchDocument(batch), folder, job);
}

void writeReportFolder(const TraitBatch& batch, const std::filesystem::path& folder, const Job& job) {
    writeReportFolder(traitsDocument(batch), folder, job);
}

void discardReport(const std::filesystem::path& folder) {
    replaceFileList(folder, {});
}

} // namespace ramify
