#include "result_output.h"

#include "base/error.h"
#include "base/files.h"
#include "shell/application.h"

#include <fmt/core.h>

#include <cmath>

namespace ramify {
namespace {

/// Holds the name of the command that wrote the folder's report.
constexpr const char* folderOwnerName = ".ramify-command";

} // namespace

void addOutOption(po::options_description& options) {
    options.add_options()("out", textValue("DIR"), "write the tables, figures and report here");
}

void checkOutFolder(const Arguments& arguments) {
    if (!arguments.has("out")) {
        return;
    }
    const std::filesystem::path folder = arguments.get<std::string>("out");
    if (std::error_code unreadable; folder.empty() || std::filesystem::is_regular_file(folder, unreadable)) {
        throw UsageError(fmt::format("--out takes a folder, and '{}' is not one", folder.string()));
    }
    std::string owner;
    std::ifstream(folder / folderOwnerName) >> owner;
    // A shard writes no report, and so replaces none.
    if (holdsReport(folder) && owner != arguments.command() && !arguments.has("shard")) {
        throw InputError({folder.string()},
                         fmt::format("holds the results of {}, which {} would replace. Give --out another folder.",
                                     owner.empty() ? "another analysis" : "ramify " + owner, arguments.command()));
    }
}

void withOutFolder(const Arguments& arguments, const Job& job,
                   const std::function<void(const std::filesystem::path&, const Job&)>& write) {
    if (arguments.has("out")) {
        const std::filesystem::path folder = arguments.get<std::string>("out");
        writeFile(folder / folderOwnerName, arguments.command() + '\n');
        const Offscreen offscreen;
        write(folder, job.part(0.9, 1, "Writing the report"));
        printAside("Report", (folder / "report.html").string());
    }
}

std::string numberCell(double number) {
    return std::isnan(number) ? "-" : fmt::format("{:.4g}", number);
}

void printWarnings(const std::vector<Warning>& warnings) {
    for (const Warning& warning : warnings) {
        printAside(fmt::format("Warning ({})", warning.code), warning.message);
    }
}

void printAsides(const EstimateResult& result) {
    printNotes(result.dataset.notes);
    printNotes(result.notes);
    printWarnings(result.warnings);
}

void printEstimateTable(const EstimateResult& result) {
    std::vector<std::vector<std::string>> rows{{"Parameter"}};
    for (std::size_t index = 0; index < result.estimates.size(); ++index) {
        const Estimate& estimate = result.estimates[index];
        const std::size_t row = 1 + index % result.quantities.size();
        if (row == 1) {
            rows[0].insert(rows[0].end(), {methodTitle(estimate.method), "95% interval"});
        }
        if (row == rows.size()) {
            rows.push_back({estimate.quantity.name});
        }
        rows[row].insert(rows[row].end(),
                         {numberCell(estimate.value), fmt::format("{:.3g} to {:.3g}", estimate.low, estimate.high)});
    }
    printLine();
    printTable(rows);
    for (const Quantity& quantity : result.quantities) {
        if (quantity.kind == Quantity::Kind::NetDifference) {
            printLine(fmt::format("{}: {}", quantity.name, quantity.description));
        }
    }
}

void printComparison(const Comparison& comparison, const std::optional<Classification>& classification) {
    std::vector<std::vector<std::string>> rows{
        {"Model", "Trait matters", "ln L", "Parameters", "AICc", "Behind", "Weight"}};
    if (classification) {
        rows[0].emplace_back("Classifier");
    }
    for (const ComparedModel& compared : comparison.models) {
        rows.push_back(
            {compared.model.name(), compared.traitDependent ? "yes" : "no", fmt::format("{:.2f}", compared.fit.loglik),
             std::to_string(compared.model.parameterCount()), fmt::format("{:.2f}", compared.aicc),
             fmt::format("{:.2f}", compared.aicc - comparison.models[0].aicc), fmt::format("{:.3f}", compared.weight)});
        if (classification) {
            const std::optional<double> probability = classification->probabilityOf(compared.model.name());
            rows.back().push_back(probability ? fmt::format("{:.3f}", *probability) : "-");
        }
    }
    printTable(rows);
}

} // namespace ramify
