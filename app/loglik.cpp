#include "parameters.h"
#include "rates/analysis/request.h"
#include "rates/analysis/warnings.h"
#include "rates/families/registry.h"
#include "terminal.h"

#include <nlohmann/json.hpp>

namespace ramify {
namespace {

struct LoglikCommand : Command {
    DataSettings data;
    EstimateSettings settings;

    Options options() override {
        Options options;
        addModelOptions(options, settings);
        options.add(parametersOption(": speciation, then extinction, then the rest"));
        addDataOptions(options, data);
        addSamplingOptions(options, settings.sampling);
        addCladeSamplingOption(options, settings.sampling);
        addConditioningOptions(options, settings);
        return options;
    }

    void run(const Call& call) override {
        call.require({"model", "parameters"});
        call.requireSampling();
        const Dataset dataset = loadDataset(data, call.job);
        printNotes(dataset.notes);
        const std::vector<std::string>& labels = dataset.states.labels;
        const Model model = modelFor(settings.model, dataset.states, settings.constraints, settings.modelOptions);
        const std::vector<double> values = parametersOf(call, model);
        const Sampling sampling = samplingOf(dataset, settings.sampling);
        printNotes(sampling.notes);
        requireOneUnit(model, dataset);
        const double loglik = Likelihood(dataset.tree, dataset.states, model, sampling.fractions,
                                         settings.conditioning(labels), sampling.clades)
                                  .atUsersValues(values);

        nlohmann::ordered_json json{{"model", model.name()}, {"loglik", loglik}};
        TextRows rows{{"Model", model.name()},
                      {"Sampling", describeSampling(dataset.states, sampling.fractions) +
                                       describeClades(namedClades(dataset.tree, sampling.clades))}};
        for (std::size_t parameter = 0; parameter < values.size(); ++parameter) {
            const std::string& name = model.quantities()[parameter].name;
            json["parameters"][name] = values[parameter];
            rows.push_back({name, fmt::format("{}", values[parameter])});
        }
        rows.push_back({"ln L", fmt::format("{:.6f}", loglik)});
        json["notes"] = dataset.notes;
        call.json() ? printJson(json) : printTable(rows);
    }
};

[[maybe_unused]] const bool loglikRegistered =
    registerCommand<LoglikCommand>({"loglik", "TREE", "Computes a model's log-likelihood at given parameters",
                                    "ramify loglik tree.nex --sampling 0.7 --model bd --parameters lambda=0.3,mu=0.2"});

} // namespace

} // namespace ramify
