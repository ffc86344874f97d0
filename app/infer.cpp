#include "base/files.h"
#include "inference/inference_json.h"
#include "inference_options.h"
#include "result_output.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace ramify {
namespace {

void addInferOptions(po::options_description& options) {
    addInferenceOptions(options);
    addOutOption(options);
}

void printInference(const InferenceResult& result) {
    printLine(result.verdict + "\n");
    std::vector<std::vector<std::string>> rows{{"Model", "ln marginal likelihood", "Error", "ln Bayes factor"}};
    for (const ModelFit& fit : result.fits) {
        rows.push_back({fit.model.name(), fmt::format("{:.2f}", fit.evidence.value), numberCell(fit.evidence.error),
                        numberCell(fit.logBayesFactor)});
    }
    printTable(rows);
    printLine();
    rows = {{"Parameter", "Median", "2.5%", "97.5%", "Effective size"}};
    for (const InferredParameter& parameter : result.best().parameters) {
        rows.push_back({parameter.name, numberCell(parameter.exact.median), numberCell(parameter.exact.low),
                        numberCell(parameter.exact.high), numberCell(parameter.effectiveSize)});
    }
    printTable(rows);
}

void runInfer(const Arguments& arguments, const Job& job) {
    const InferenceSettings settings = inferenceSettings(arguments);
    const InferenceResult result = inferTrees(settings, job.part(0, 0.9, "Inferring trees"));
    if (arguments.json()) {
        printJson(toJson(result));
    } else {
        printInference(result);
    }
    printNotes(result.notes);
    for (const auto& [code, message] : result.warnings) {
        printAside(fmt::format("Warning ({})", code), message);
    }
    if (arguments.has("out")) {
        const std::filesystem::path folder = arguments.get<std::string>("out");
        writeFile(folder / "sample.trees", result.trees);
        writeFile(folder / "saved.fit", result.savedFit);
        discardCheckpoints(settings);
    }
}

[[maybe_unused]] const bool inferRegistered =
    registerCommand({"infer", "ALIGNMENT", "Infers unrooted or dated trees from aligned DNA sequences",
                     "ramify infer genes.fasta --out trees", addInferOptions, runInfer});

} // namespace
} // namespace ramify
