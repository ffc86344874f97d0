#include "report/report_folder.h"

#include "base/files.h"
#include "figures/figure_files.h"
#include "report/html.h"
#include "report/pdf.h"

#include <map>

namespace ramify {
namespace {

constexpr const char* reportListName = ".ramify-files";

std::vector<std::filesystem::path> filesOfReport(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::ifstream list(folder / reportListName);
    for (std::string name; std::getline(list, name);) {
        if (std::error_code absent;
            name.find('/') == std::string::npos && std::filesystem::is_regular_file(folder / name, absent)) {
            files.push_back(folder / name);
        }
    }
    return files;
}

} // namespace

void writeReportFolder(const Document& document, const std::filesystem::path& folder, const Job& job,
                       const CompanionWriter& writeCompanions) {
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
    discardReport(folder);
    std::string list;
    for (const std::string& name : writeCompanions ? writeCompanions(folder) : std::vector<std::string>()) {
        list.append(name).push_back('\n');
    }
    for (const auto& file : files) {
        list.append(file.first).push_back('\n');
    }
    // The list first, so that the next report also removes what a full disk left of this one.
    writeFile(folder / reportListName, list);
    for (const auto& [name, bytes] : files) {
        writeFile(folder / name, bytes);
    }
}

bool holdsReport(const std::filesystem::path& folder) {
    return !filesOfReport(folder).empty();
}

void discardReport(const std::filesystem::path& folder) {
    std::error_code absent;
    for (const std::filesystem::path& file : filesOfReport(folder)) {
        std::filesystem::remove(file, absent);
    }
    std::filesystem::remove(folder / reportListName, absent);
}

} // namespace ramify
