#include "analysis/result_json.h"

#include "neural/card_json.h"

#include <nlohmann/json.hpp>

namespace ramify {
namespace {

using Json = nlohmann::ordered_json;

Json listOf(const auto& items, const auto& convert) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(convert(item));
    }
    return list;
}

Json warningsJson(const std::vector<Warning>& warnings) {
    return listOf(warnings, [](const Warning& warning) {
        return Json{{"code", warning.code}, {"message", warning.message}};
    });
}

Json valuesByName(const std::vector<Quantity>& quantities, const std::vector<double>& values) {
    Json json = Json::object();
    for (std::size_t index = 0; index < values.size(); ++index) {
        json[quantities[index].name] = values[index];
    }
    return json;
}

void addChecks(Json& json, const EstimateResult& result) {
    if (const auto& network = result.network) {
        json["network"] = {{"name", network->name},
                           {"device", network->device},
                           {"loglik", network->loglik},
                           {"within_training", network->check.passed()}};
    }
    if (const auto& posterior = result.posterior) {
        json["posterior"] = {{"ess", posterior->effectiveSampleSize}, {"prior", posterior->prior}};
    }
    if (result.adequacy) {
        json["adequacy"] = listOf(result.adequacy->statistics, [](const AdequacyStatistic& statistic) {
            return Json{{"statistic", statistic.name},
                        {"observed", statistic.observed},
                        {"p", statistic.pValue},
                        {"rejects", statistic.rejects}};
        });
    }
    json["sweep"] = listOf(result.sweep, [&](const SweepPoint& point) {
        return Json{{"sampling", point.sampling}, {"values", valuesByName(result.quantities, point.values)}};
    });
}

} // namespace

Json toJson(const EstimateResult& result) {
    Json json{{"model", result.modelName},
              {"tips", result.dataset.tree.tipCount()},
              {"states", result.dataset.states.labels},
              {"sampling", result.sampling},
              {"seed", result.settings.seed},
              {"answer", result.answer},
              {"headline", methodName(result.headline)}};
    json["estimates"] = listOf(result.estimates, [](const Estimate& estimate) {
        return Json{{"method", methodName(estimate.method)},
                    {"parameter", estimate.quantity.name},
                    {"value", estimate.value},
                    {"low", estimate.low},
                    {"high", estimate.high}};
    });
    json["loglik"] = result.loglik;
    json["warnings"] = warningsJson(result.warnings);
    std::vector<std::string> notes = result.dataset.notes;
    notes.insert(notes.end(), result.notes.begin(), result.notes.end());
    json["notes"] = notes;
    if (result.comparison) {
        json["comparison"] = toJson(*result.comparison, result.classification);
    }
    addChecks(json, result);
    return json;
}

Json toJson(const std::vector<TreeEstimate>& batch) {
    return {{"per_tree", listOf(batch, [](const TreeEstimate& tree) {
                 Json json{{"tree", tree.index + 1}, {"name", tree.name}};
                 json.update(tree.result ? toJson(*tree.result) : Json{{"error", tree.error}});
                 return json;
             })}};
}

Json toJson(const Comparison& comparison, const std::optional<Classification>& classification) {
    Json json;
    json["models"] = listOf(comparison.models, [](const ComparedModel& compared) {
        const Model& model = compared.model;
        return Json{{"model", model.name()},
                    {"loglik", compared.fit.loglik},
                    {"k", model.parameterCount()},
                    {"aicc", compared.aicc},
                    {"weight", compared.weight},
                    {"trait_dependent", compared.traitDependent},
                    {"values", valuesByName(model.quantities(), compared.fit.values)}};
    });
    json["best"] = comparison.models.front().model.name();
    json["support"] =
        std::array{"supported", "inconclusive", "no support", "untested"}[static_cast<int>(comparison.verdict)];
    json["verdict"] = comparison.sentence;
    std::vector<Warning> warnings = comparison.warnings;
    if (classification) {
        json["classifier"] = {{"device", classification->device},
                              {"models", classification->models},
                              {"probabilities", classification->probabilities}};
        warnings.insert(warnings.end(), classification->warnings.begin(), classification->warnings.end());
    }
    json["warnings"] = warningsJson(warnings);
    return json;
}

Json toJson(const Assessment& assessment) {
    const auto methodJson = [&](const AssessedMethod& method) {
        return Json{{"method", method.name},
                    {"trees", method.answered},
                    {"seconds_per_tree", method.secondsPerTree},
                    {"errors", listOf(method.measures, [&](const ErrorMeasures& measures) {
                         return Json{{"parameter", assessment.parameters[measures.parameter]},
                                     {"mae", measures.meanAbsoluteError},
                                     {"mre", measures.meanRelativeError},
                                     {"bias", measures.bias},
                                     {"correlation", measures.correlation},
                                     {"coverage", measures.coverage}};
                     })}};
    };
    return {{"model", assessment.model},
            {"trees", assessment.tips.size()},
            {"device", assessment.device},
            {"methods", listOf(assessment.methods, methodJson)},
            {"notes", assessment.notes}};
}

Json toJson(const std::vector<NetworkEntry>& networks, const Dataset* dataset, const SamplingSettings& sampling) {
    return {{"networks", listOf(networks, [&](const NetworkEntry& network) {
                 Json json = cardToJson(network.card);
                 if (dataset != nullptr) {
                     json["unsuited"] = whyUnsuited(network.card, *dataset, sampling);
                 }
                 return json;
             })}};
}

} // namespace ramify
