#include "result_output.h"

#include <fmt/core.h>

#include <cmath>

namespace ramify {

std::string numberCell(double number) {
    return std::isnan(number) ? "-" : fmt::format("{:.4g}", number);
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
