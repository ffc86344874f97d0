#include "rates/analysis/result_json.h"

#include "rates/analysis/answer.h"
#include "rates/neural/card.h"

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

Json valuesByName(const std::vector<Quantity>& quantities, const std::vector<double>& values) {
    Json json = Json::object();
    for (std::size_t index = 0; index < values.size(); ++index) {
        json[quantities[index].name] = values[index];
    }
    return json;
}

Json importanceJson(const std::vector<Importance>& importance) {
    Json json = Json::object();
    for (const auto& [answer, rises] : importance) {
        json[answer] = rises;
    }
    return json;
}

Json classificationJson(const Classification& classification) {
    return {{"device", classification.device},
            {"models", classification.models},
            {"probabilities", classification.probabilities},
            {"declined", classification.isDeclined()},
            {"departures", classification.departures},
            {"importance", importanceJson(classification.importance)}};
}

void addChecks(Json& json, const EstimateResult& result) {
    if (const auto& network = result.network) {
        json["network"] = {{"name", network->name},
                           {"device", network->device},
                           {"loglik", network->loglik},
                           {"within_training", network->withinTraining},
                           {"likeness", network->check.likeness},
                           {"departures", network->check.departures},
                           {"importance", importanceJson(network->importance)}};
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

Json comparisonJson(const Comparison& comparison, const TipStates& trait, bool pooled) {
    const std::vector<std::string>& labels = trait.labels;
    Json json;
    for (const ComparedModel& model : comparison.models) {
        Json& row = json["models"].emplace_back(Json{{"model", model.info.name},
                                                     {"loglik", model.loglik},
                                                     {"k", model.parameterCount},
                                                     {"aicc", model.aicc},
                                                     {"weight", model.weight},
                                                     {"wins", model.wins},
                                                     {"trait_dependent", model.info.traitDependent},
                                                     {"classifier", model.classifier}});
        if (!pooled) {
            row["values"] = valuesByName(model.parameters, model.fit.values);
        }
        if (!std::isnan(model.ratioTestP)) {
            row["lrt_p"] = model.ratioTestP;
        }
    }
    json["best"] = comparison.models.front().info.name;
    json["verdict"] = comparison.sentence;
    if (comparison.variation) {
        return json;
    }
    json["support"] = verdictName(comparison.verdict);
    if (const std::optional<TraitTest>& test = comparison.test) {
        Json& own = json["trait_test"] = {{"p", test->p},
                                          {"ratio", test->ratio},
                                          {"low", test->interval.low},
                                          {"high", test->interval.high},
                                          {"detectable", test->detectable},
                                          {"q", test->q}};
        own.update(trait.isMeasured() ? Json{{"shape", test->humped ? "hump" : "trend"}, {"essim_p", test->esSimP}}
                                      : Json{{"changes", test->changes},
                                             {"state", byArea(trait).labels[test->state]},
                                             {"fisse_p", test->fisseP},
                                             {"fisse_rates", test->fisseRates}});
    }
    for (const StateRates& rates : ratesByState(comparison.history)) {
        Json& list = json["state_rates"];
        list.push_back({{"state", labels[list.size()]}, {"lambda", rates.speciation}, {"mu", rates.extinction}});
    }
    for (const Comparison::OtherSampling& other : comparison.sweep) {
        json["support_sweep"].push_back({{"halved", labels[other.state]},
                                         {"support", verdictName(other.verdict)},
                                         {"lead", other.lead},
                                         {"p", other.p}});
    }
    for (std::size_t verdict = 0; pooled && verdict < comparison.verdictShares.size(); ++verdict) {
        json["support_shares"][verdictName(static_cast<Comparison::Verdict>(verdict))] =
            comparison.verdictShares[verdict];
    }
    if (const auto& classification = comparison.classification; classification && !pooled) {
        json["classifier"] = classificationJson(*classification);
    }
    json["warnings"] = comparison.warnings;
    return json;
}

Json variationJson(const Comparison::Variation& variation, bool pooled) {
    Json json;
    for (const auto& [name, finding] : {std::pair("time", variation.time), std::pair("lineages", variation.lineages),
                                        std::pair("dip", variation.dip), std::pair("curve", variation.curve)}) {
        if (finding.verdict != Comparison::Verdict::Untested) {
            json[name] = verdictName(finding.verdict);
            json[name + std::string("_lead")] = finding.lead;
            if (pooled) {
                json[name + std::string("_share")] = finding.shares[0];
            }
        }
    }
    return json;
}

void addVariation(Json& json, const EstimateResult& result, bool pooled) {
    if (result.isAveraged()) {
        json["variation"] = variationJson(result.comparison.value().variation.value(), pooled);
    }
    if (!result.curves.empty()) {
        json["shifts"] = listOf(result.shifts, [](const RateShift& shift) {
            return Json{{"tips", shift.tips},
                        {"size", shift.size},
                        {"probability", shift.probability},
                        {"bayes_factor", shift.bayesFactor},
                        {"lambda_inside", shift.inside},
                        {"lambda_outside", shift.outside}};
        });
    }
    if (!result.tipRates.empty()) {
        json["tip_rates"] = listOf(result.tipRates, [](const TipRate& tip) {
            return Json{{"tip", tip.tip},
                        {"lambda", tip.speciation},
                        {"mu", tip.extinction},
                        {"lambda_low", tip.interval.low},
                        {"lambda_high", tip.interval.high}};
        });
    }
}

Json analysisJson(const EstimateResult& result, std::uint64_t seed, bool pooled) {
    const std::string unit = "per lineage per " + timeUnitInWords(result.dataset.settings.timeUnit);
    Json json{{"tips", result.tips},         {"states", result.dataset.states.labels},
              {"sampling", result.sampling}, {"seed", seed},
              {"answer", result.answer},     {"rate_unit", unit}};
    for (const CladeFraction& clade : result.clades) {
        json["clade_sampling"].push_back({{"tips", clade.tips}, {"sampling", clade.fraction}});
    }
    if (result.model) {
        json["model"] = result.model->name;
        json["headline"] = methodName(result.headline);
        json["estimates"] = Json::array();
        for (const Estimate& each : result.estimates) {
            const std::size_t place = json["estimates"].size() % result.quantities.size();
            Json& row = json["estimates"].emplace_back(Json{{"method", methodName(each.method)},
                                                            {"parameter", each.quantity.name},
                                                            {"value", each.value},
                                                            {"low", each.low},
                                                            {"high", each.high}});
            if (each.quantity.kind == Quantity::Kind::NetDifference) {
                row["descriptive"] = result.isDescriptive(each.quantity);
            }
            if (each.method == Method::Network && result.network && !result.network->taught.empty()) {
                row["taught"] = result.network->taught[place];
            }
            if (pooled) {
                row.update({{"share_between", each.shareBetween}, {"share_within", 1 - each.shareBetween}});
            }
        }
        json["loglik"] = result.loglik;
        if (!std::isnan(result.leadOverConstant)) {
            json["lead_over_constant"] = result.leadOverConstant;
        }
        if (!std::isnan(result.leadOverTime)) {
            json["lead_over_time"] = result.leadOverTime;
        }
        addVariation(json, result, pooled);
        for (const RatesAtAge& point : result.ratesThroughTime()) {
            json["rates_through_time"].push_back({{"age", point.age},
                                                  {"lambda", point.speciation},
                                                  {"lambda_low", point.speciationInterval.low},
                                                  {"lambda_high", point.speciationInterval.high},
                                                  {"mu", point.extinction},
                                                  {"mu_low", point.extinctionInterval.low},
                                                  {"mu_high", point.extinctionInterval.high}});
        }
    }
    if (result.scenario) {
        json["scenario"] = classificationJson(*result.scenario);
        if (pooled) {
            json["scenario"]["declined_share"] = result.scenario->declined;
        }
    }
    for (const auto& [value, speciation, interval] : result.traitCurve) {
        json["rate_by_trait"].push_back(
            {{"trait", value}, {"lambda", speciation}, {"lambda_low", interval.low}, {"lambda_high", interval.high}});
    }
    const std::vector<std::string>& labels = result.dataset.states.labels;
    for (const int range : result.dataset.states.ranges) {
        json["ranges"].push_back(labels[range]);
    }
    for (const auto& [from, to, count] : result.traitChanges().steps) {
        json["changes"].push_back({{"from", labels[from]},
                                   {"to", labels[to]},
                                   {"count", count.median},
                                   {"low", count.interval.low},
                                   {"high", count.interval.high}});
    }
    if (result.comparison) {
        // Beside rates a comparison has a key of its own.
        Json& place = result.model ? json["comparison"] : json;
        place.update(comparisonJson(*result.comparison, result.dataset.states, pooled));
        place["rate_unit"] = unit;
        if (const Json test = place.value("trait_test", Json()); !test.is_null()) {
            json["trait_test"] = test;
        }
    }
    json["warnings"] = result.warnings;
    Notes notes = result.dataset.notes;
    append(notes, result.notes);
    json["notes"] = notes;
    if (result.model && !pooled) {
        addChecks(json, result);
    }
    return json;
}

} // namespace

Json toJson(const RatesResult& rates, const RatesRequest& request) {
    using Scope = RatesResult::Scope;
    const std::uint64_t seed = request.settings.seed;
    Json json = rates.pool ? analysisJson(*rates.pool, seed, rates.scope == Scope::Sample) : Json::object();
    if (rates.scope == Scope::OneTree) {
        return json;
    }
    if (rates.scope == Scope::Sample) {
        json.update({{"trees_in_file", rates.treesInFile},
                     {"trees_after_burnin", rates.treesKept},
                     {"trees", rates.analysed()}});
    }
    const bool traits = rates.scope == Scope::EachTrait;
    json[traits ? "per_trait" : "per_tree"] = listOf(rates.parts, [&](const RatesPart& part) {
        Json own = traits ? Json{{"trait", part.name}} : Json{{"tree", part.index + 1}, {"name", part.name}};
        if (rates.pool) {
            own["weight"] = part.weight;
        }
        own.update(part.result ? Json{{"crown_age", part.result->crownAge}} : Json{{"error", part.error}});
        own.update(part.result ? analysisJson(*part.result, seed, false) : Json::object());
        return own;
    });
    if (traits) {
        json["warnings"] = rates.warnings;
    }
    return json;
}

Json toJson(const Assessment& assessment) {
    const auto methodJson = [&](const AssessedMethod& method) {
        Json json{{"method", method.name},
                  {"trees", method.answered},
                  {"seconds_per_tree", method.secondsPerTree},
                  {"errors", listOf(method.measures, [&](const ErrorMeasures& measures) {
                       return Json{{"parameter", assessment.parameters[measures.parameter]},
                                   {"mae", measures.meanAbsoluteError},
                                   {"mre", measures.meanRelativeError},
                                   {"bias", measures.bias},
                                   {"correlation", measures.correlation},
                                   {"coverage", measures.coverage},
                                   {"log_error", measures.meanLogError}};
                   })}};
        for (const auto& [name, meaning, value] : method.scores) {
            json[name] = value;
        }
        return json;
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
