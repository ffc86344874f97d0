#include "analysis/result_json.h"
#include "base/error.h"
#include "data_options.h"
#include "model_options.h"
#include "network_options.h"
#include "result_output.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

void addEstimateOptions(po::options_description& options) {
    addDataOptions(options);
    addSamplingOptions(options);
    auto add = options.add_options();
    add("all-trees", "analyse each tree of the file on its own");
    add("model", textValue("M"),
        "by default bd, bisse or musse, by the trait, and with a trait the models are compared too");
    add("method", textValue("LIST"), "network, ml, posterior; by default all that apply");
    add("network", textValue("NAME"), "a bundled network, or the folder of your own");
    add("no-checks", "skip the simulations from the fit and the sweep of sampling fractions");
    addConstraintOptions(options);
    addConditioningOptions(options);
    addDeviceOption(options);
    addOutOption(options);
}

EstimateSettings estimateSettings(const Arguments& arguments) {
    EstimateSettings settings;
    settings.model = arguments.get<std::string>("model");
    settings.constraints = constraintsOf(arguments);
    settings.methods = methodsAsked(arguments);
    settings.network = arguments.get<std::string>("network");
    settings.device = deviceOf(arguments);
    settings.checks = !arguments.has("no-checks");
    settings.seed = arguments.seed();
    return settings;
}

void printEstimates(const EstimateResult& result) {
    for (const std::string& sentence : result.answer) {
        printLine(sentence);
    }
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
    printLine(fmt::format("\n{}, {} tips, sampling {}{}", result.modelName, result.dataset.tree.tipCount(),
                          describeSampling(result.dataset.states, result.sampling),
                          std::isnan(result.loglik) ? "" : fmt::format(", maximum ln L {:.2f}", result.loglik)));
    if (result.comparison) {
        printLine();
        printComparison(*result.comparison, result.classification);
    }
}

void printAsides(const EstimateResult& result) {
    printNotes(result.dataset.notes);
    printNotes(result.notes);
    printWarnings(result.warnings);
}

void runOnEachTree(const Arguments& arguments, const DataSettings& data, EstimateSettings settings, const Job& job) {
    const bool rootState = arguments.has("root") && arguments.get<std::string>("root") != "flat" &&
                           arguments.get<std::string>("root") != "likelihood";
    if (rootState || data.treeIndex) {
        throw UsageError("--all-trees goes with neither --tree nor a state at the root");
    }
    settings.sampling = samplingSettings(arguments);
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
    EstimateSettings settings = estimateSettings(arguments);
    if (arguments.has("all-trees")) {
        runOnEachTree(arguments, data, settings, job);
        return;
    }
    settings.sampling = samplingSettings(arguments);
    const Dataset dataset = loadDataset(data, job.part(0, 0.02, "Reading"));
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

[[maybe_unused]] const bool estimateRegistered =
    registerCommand({"estimate", "TREE", "Estimates speciation and extinction rates, and checks them",
                     "ramify estimate tree.nwk --traits traits.csv --total-species 381 --out results",
                     addEstimateOptions, runEstimate});

} // namespace
} // namespace ramify
