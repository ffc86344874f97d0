#include "rates/analysis/comparison.h"

#include "base/error.h"
#include "base/wording.h"
#include "rates/analysis/networks.h"
#include "rates/analysis/warnings.h"
#include "rates/neural/module.h"

#include <algorithm>
#include <utility>

namespace ramify {
namespace {

/// The smallest comes first, and otherwise the order is one that the user's list plays no part in.
std::vector<Model> modelsToCompare(const TipStates& trait, std::vector<std::string> names) {
    if (trait.empty()) {
        throw InputError("comparing models needs a trait; give a trait table, or a tree whose tips carry their states");
    }
    if (names.empty()) {
        refuseStrayStates(trait);
        names = defaultComparison(trait.stateCount());
    }
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::vector<Model> models;
    for (const std::string& name : names) {
        if (models.emplace_back(makeModel(name, trait.labels)).stateLabels().empty()) {
            throw InputError(fmt::format("{} explains the tree alone and the other models the tree and the trait, so "
                                         "their likelihoods cannot be compared; use {}, which has the same rates",
                                         name, defaultComparison(trait.stateCount()).front()));
        }
    }
    std::ranges::stable_sort(models, {}, &Model::parameterCount);
    return models;
}

/// AICc is defined only where the tips outnumber the parameters by two.
void leaveOutOversized(std::vector<Model>& models, int tips, Warnings& warnings) {
    static constexpr WarningKind leftOut{"low-power", Gravity::Power,
                                         "Draw no conclusion about the trait from this tree alone."};
    const auto oversized =
        std::ranges::find_if(models, [&](const Model& model) { return model.parameterCount() + 2 > tips; });
    if (oversized == models.begin()) {
        throw InputError(fmt::format("a tree of {} tips is too small to compare models; even {} needs {}", tips,
                                     oversized->name(), oversized->parameterCount() + 2));
    }
    if (oversized != models.end()) {
        std::vector<std::string> titles;
        std::transform(oversized, models.end(), std::back_inserter(titles), std::mem_fn(&Model::title));
        warnings.emplace_back(leftOut, say("The comparison leaves out {}: {} tips are too few for so many "
                                           "parameters.",
                                           listed(titles), tips));
        models.erase(oversized, models.end());
    }
}

void addWeighted(std::vector<double>& sums, const std::vector<double>& values, double weight) {
    sums.resize(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        sums[index] += weight * values[index];
    }
}

NodeHistory averageHistory(const std::vector<Likelihood>& likelihoods, const std::vector<ComparedModel>& models,
                           const Job& job) {
    constexpr double negligible = 1e-9;
    NodeHistory average;
    average.stateProbabilities.resize(likelihoods[0].model().stateLabels().size());
    for (std::size_t index = 0; index < models.size(); ++index) {
        job.report(static_cast<double>(index) / static_cast<double>(models.size()));
        if (const double weight = models[index].weight; weight > negligible) {
            const NodeHistory history = likelihoods[index].history(models[index].fit.values);
            addWeighted(average.speciation, history.speciation, weight);
            addWeighted(average.extinction, history.extinction, weight);
            for (std::size_t state = 0; state < history.stateProbabilities.size(); ++state) {
                addWeighted(average.stateProbabilities[state], history.stateProbabilities[state], weight);
            }
        }
    }
    return average;
}

void askClassifier(Comparison& comparison, const Observation& observation, const std::string& device, const Job& job) {
    Bundle bundle = readBundle(networkFolder("classifier"));
    if (!reasonsUnsuited(bundle.card, observation).empty()) {
        return;
    }
    const Network network(std::move(bundle), deviceNamed(device));
    const NetworkCard& card = network.card();
    const std::vector<double> probabilities = network.predict({observation}, false, job)[0].values;
    comparison.classification = {card.name, network.device(), card.classes, probabilities};
    for (ComparedModel& model : comparison.models) {
        if (const auto known = std::ranges::find(card.classes, model.info.name); known != card.classes.end()) {
            model.classifier = probabilities[known - card.classes.begin()];
        }
    }
    append(comparison.warnings, trainingWarnings(card, checkAgainstNetwork(network.bundle(), observation)));
}

auto bestModel(const Comparison& comparison, bool traitDependent) {
    return std::ranges::find(comparison.models, traitDependent,
                             [](const ComparedModel& each) { return each.info.traitDependent; });
}

} // namespace

ComparedModel comparedModel(const Model& model, const Fit& fit, int tips) {
    const int count = model.parameterCount();
    return {.info = model.info(),
            .parameterCount = count,
            .loglik = fit.loglik,
            .aicc = aiccOf(fit.loglik, count, tips),
            .parameters = {model.quantities().begin(), model.quantities().begin() + count},
            .fit = fit};
}

void setWeights(std::vector<ComparedModel>& models) {
    ComparedModel& winner = *std::ranges::min_element(models, {}, &ComparedModel::aicc);
    winner.wins = 1;
    double sum = 0;
    for (ComparedModel& each : models) {
        sum += each.weight = std::exp((winner.aicc - each.aicc) / 2);
    }
    for (ComparedModel& each : models) {
        each.weight /= sum;
    }
}

std::string verdictName(Comparison::Verdict verdict) {
    return std::array{"supported", "inconclusive", "no support", "untested"}[static_cast<int>(verdict)];
}

double traitLead(const Comparison& comparison) {
    return bestModel(comparison, false)->aicc - bestModel(comparison, true)->aicc;
}

void passVerdict(Comparison& comparison) {
    const std::vector<ComparedModel>& models = comparison.models;
    const auto dependent = bestModel(comparison, true);
    if (dependent == models.end() || std::ranges::none_of(models, &ModelInfo::isHiddenNull, &ComparedModel::info)) {
        comparison.verdict = Comparison::Verdict::Untested;
        comparison.sentence =
            fmt::format("An effect of the trait on diversification is untested: the models compared include {}.",
                        dependent == models.end() ? "none in which the trait matters"
                                                  : "no hidden-state null, in which rates vary for other reasons");
        return;
    }
    const double lead = traitLead(comparison);
    const std::string& with = dependent->info.title;
    const std::string& without = bestModel(comparison, false)->info.title;
    if (lead >= decisiveLead) {
        comparison.verdict = Comparison::Verdict::Supported;
        comparison.sentence =
            fmt::format("An effect of the trait on diversification is supported: {}, in which the trait matters, is "
                        "{:.1f} AICc units ahead of {}, the best model in which it does not.",
                        with, lead, without);
    } else if (lead > 0) {
        comparison.verdict = Comparison::Verdict::Inconclusive;
        comparison.sentence =
            fmt::format("The test for an effect of the trait on diversification is inconclusive: {}, in which the "
                        "trait matters, is only {:.1f} AICc units ahead of {}, in which it does not; support takes {}.",
                        with, std::floor(10 * lead) / 10, without, decisiveLead);
    } else {
        comparison.verdict = Comparison::Verdict::NoSupport;
        comparison.sentence =
            fmt::format("There is no support for an effect of the trait on diversification: {}, in which the trait "
                        "does not matter, is {:.1f} AICc units ahead of {}, the best model in which it does.",
                        without, std::abs(lead), with);
    }
}

Comparison compare(const Dataset& dataset, const EstimateSettings& settings, const Job& job) {
    const int tips = dataset.tree.tipCount();
    std::vector<Model> models = modelsToCompare(dataset.states, settings.comparedModels);
    const Sampling sampling = samplingOf(dataset, settings.sampling);
    Comparison comparison{.warnings = dataWarnings(dataset, sampling.fractions)};
    leaveOutOversized(models, tips, comparison.warnings);

    const auto costOf = [](const Model& model) {
        return std::pow(model.parameterCount() * model.info().hiddenClasses, 2);
    };
    double allCost = 0;
    for (const Model& model : models) {
        allCost += costOf(model) / 0.98;
    }
    std::vector<Likelihood> likelihoods;
    double done = 0;
    for (const Model& model : models) {
        // The maximum of each smaller model that this one contains is among the starts, so it cannot end below them.
        std::vector<std::vector<double>> starts;
        for (std::size_t smaller = 0; smaller < likelihoods.size(); ++smaller) {
            if (auto start = model.startFrom(models[smaller], comparison.models[smaller].fit.values)) {
                starts.push_back(std::move(*start));
            }
        }
        const double begin = std::exchange(done, done + costOf(model) / allCost);
        const Likelihood& likelihood =
            likelihoods.emplace_back(dataset.tree, dataset.states, model, sampling.fractions,
                                     settings.conditioning(dataset.states.labels), sampling.clades);
        const Fit fit =
            maximiseLikelihood(likelihood, starts, settings.seed, job.part(begin, done, "Fitting " + model.title()));
        comparison.models.push_back(comparedModel(model, fit, tips));
    }
    setWeights(comparison.models);
    comparison.history = averageHistory(likelihoods, comparison.models, job.part(done, 1, "Finding ancestral states"));
    append(comparison.warnings, powerWarnings(dataset, &comparison.history));
    // A bound matters only in the model that wins, but a missed maximum in any model could change the ranking.
    for (std::size_t index = 0; index < models.size(); ++index) {
        append(comparison.warnings,
               fitWarnings(models[index], comparison.models[index].fit, comparison.models[index].wins > 0));
    }
    std::ranges::stable_sort(comparison.models, {}, &ComparedModel::aicc);
    passVerdict(comparison);
    comparison.verdictShares[static_cast<std::size_t>(comparison.verdict)] = 1;
    if (isAmong(Method::Network, settings.methods) && sampling.clades.empty()) {
        askClassifier(comparison, {dataset.tree, dataset.states, sampling.fractions}, settings.device, job.quiet());
    }
    sortByGravity(comparison.warnings);
    return comparison;
}

} // namespace ramify
