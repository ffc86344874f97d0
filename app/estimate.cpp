#include "analysis/result_json.h"
#include "base/error.h"
#include "data_options.h"
#include "model_options.h"
#include "network_options.h"
#include "rate_options.h"
#include "result_output.h"
#include "sample_run.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

void addEstimateOptions(po::options_description& options) {
    addDataOptions(options);
    addSamplingOptions(options);
    options.add_options()("all-trees", "analyse each tree of the file on its own, and pool nothing");
    addRateOptions(options);
    addSampleOptions(options);
    addConditioningOptions(options);
    addDeviceOption(options);
    addOutOption(options);
}

void printEstimates(const EstimateResult& result) {
    for (const std::string& sentence : result.answer) {
        printLine(sentence);
    }
    printEstimateTable(result);
    printLine(fmt::format("\n{}, {} tips, sampling {}{}", result.modelName, result.dataset.tree.tipCount(),
                          describeSampling(result.dataset.states, result.sampling),
                          std::isnan(result.loglik) ? "" : fmt::format(", maximum ln L {:.2f}", result.loglik)));
    if (result.comparison) {
        printLine();
        printComparison(*result.comparison, result.classification);
    }
}

void runOnEachTree(const Arguments& arguments, const DataSettings& data, EstimateSettings settings, const Job& job) {
    const bool rootState = arguments.has("root") && arguments.get<std::string>("root") != "flat" &&
                           arguments.get<std::string>("root") != "likelihood";
    if (rootState || data.treeIndex) {
        throw UsageError("--all-trees goes with neither --tree nor a state at the root");
    }
    refuseSampleOptions(arguments);
    settings.conditioning = conditioningOf(arguments, {});
    const std::vector<TreeEstimate> batch = estimateEachTree(data, settings, job.part(0, 0.9, "Estimating"));
    if (arguments.json()) {
        printJson(toJson(batch));
    }
    for (const TreeEstimate& tree : batch) {
        const std::string title = fmt::format("Tree {}{}{}", tree.index + 1, tree.name.empty() ? "" : ", ", tree.name);
        if (!tree.result) {
            printAside(title, tree.error);
        } else if (!arguments.json()) {
            printLine(fmt::format("{}== {} ==", tree.index > 0 ? "\n" : "", title));
            printEstimates(*tree.result);
            printAsides(*tree.result);
        }
    }
    if (std::none_of(batch.begin(), batch.end(), [](const TreeEstimate& tree) { return tree.result.has_value(); })) {
        throw InputError("none of the trees could be analysed");
    }
    writeOut(arguments, job, batch);
}

void runEstimate(const Arguments& arguments, const Job& job) {
    const DataSettings data = dataSettings(arguments);
    EstimateSettings settings = rateSettings(arguments);
    settings.sampling = samplingSettings(arguments);
    if (arguments.has("all-trees")) {
        runOnEachTree(arguments, data, settings, job);
        return;
    }
    const std::optional<Dataset> tree = oneTreeOrRunSample(arguments, data, {settings}, job);
    if (!tree) {
        return;
    }
    const Dataset& dataset = *tree;
    settings.conditioning = conditioningOf(arguments, dataset.states.labels);
    const EstimateResult result = estimate(dataset, settings, job.part(0.02, 0.9, "Estimating"));
    if (arguments.json()) {
        printJson(toJson(result));
    } else {
        printEstimates(result);
    }
    printAsides(result);
    writeOut(arguments, job, result);
}

[[maybe_unused]] const bool estimateRegistered = registerCommand(
    {"estimate", "TREE", "Estimates speciation and extinction rates on a tree or across a sample, and checks them",
     "ramify estimate tree.nwk --traits traits.csv --total-species 381 --out results", addEstimateOptions,
     runEstimate});

} // namespace
} // namespace ramify
