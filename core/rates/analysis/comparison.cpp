#include "rates/analysis/comparison.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "data/trait_pairs.h"
#include "rates/analysis/model_variants.h"
#include "rates/analysis/networks.h"
#include "rates/analysis/verdict.h"
#include "rates/analysis/warnings.h"
#include "rates/neural/module.h"
#include "tree/measures.h"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace ramify {
namespace {

/// A variant has the name that the user gave it.
struct Contender {
    std::string name;
    Model model;
};

/// The smallest comes first, and otherwise the order is one that the user's list plays no part in.
std::vector<Contender> modelsToCompare(const Dataset& dataset, const EstimateSettings& settings) {
    const TipStates& trait = dataset.states;
    if (!trait.hasTrait()) {
        throw InputError("comparing models needs a trait; give a trait table, or a tree whose tips carry their states");
    }
    std::set names(settings.comparedModels.begin(), settings.comparedModels.end());
    if (names.empty()) {
        refuseStrayStates(trait);
        std::ranges::copy(defaultComparison(trait), std::inserter(names, names.end()));
    }
    if (settings.comparedModels.empty() && dataset.statePairs.size() > 2) {
        names.insert({"musse:first-trait", "musse:second-trait"});
    }
    names.insert(settings.addedModels.begin(), settings.addedModels.end());
    std::ranges::transform(std::set(names), std::inserter(names, names.end()), baseModelOf);
    // Models that may change at splits must not win for that alone.
    if (std::ranges::any_of(settings.addedModels, [](const std::string& name) { return name.starts_with("classe"); })) {
        names.insert({"classe-null", "classe-cid2"});
    }
    std::vector<Contender> models;
    for (const std::string& name : names) {
        const ModelInfo& info = models.emplace_back(Contender{name, modelVariant(name, dataset)}).model.info();
        if (!info.hasLikelihood) {
            throw InputError(fmt::format("{} has no likelihood, so it cannot be compared with other models", name));
        }
        if (!info.usesTrait()) {
            throw InputError(fmt::format("{} explains the tree alone and the other models the tree and the trait, so "
                                         "their likelihoods cannot be compared; use {}, which has the same rates",
                                         name, defaultComparison(trait).front()));
        }
    }
    std::ranges::stable_sort(models, {}, [](const Contender& each) { return each.model.parameterCount(); });
    return models;
}

/// AICc is defined only where the tips outnumber the parameters by two.
void leaveOutOversized(std::vector<Contender>& models, int tips, Warnings& warnings) {
    static constexpr WarningKind leftOut{"low-power", Gravity::Power,
                                         "Draw no conclusion about the trait from this tree alone."};
    const auto oversized =
        std::ranges::find_if(models, [&](const Contender& each) { return each.model.parameterCount() + 2 > tips; });
    if (oversized == models.begin()) {
        throw InputError(fmt::format("a tree of {} tips is too small to compare models; even {} needs {}", tips,
                                     oversized->name, oversized->model.parameterCount() + 2));
    }
    if (oversized != models.end()) {
        std::vector<std::string> titles;
        std::transform(oversized, models.end(), std::back_inserter(titles),
                       [](const Contender& each) { return each.model.title() + restrictionsInWords(each.name); });
        warnings.emplace_back(leftOut, say("The comparison leaves out {}: {} tips are too few for so many "
                                           "parameters.",
                                           listed(titles), tips));
        models.erase(oversized, models.end());
    }
}

/// Where neither the rates nor the sampling depend on the trait, the hidden classes can be searched on the tree alone,
/// which is faster. The first of `starts` has the trait's best rates of change. There is no result for other models.
std::optional<Fit> fitClassesApart(const Dataset& dataset, const Likelihood& likelihood, const Sampling& sampling,
                                   const EstimateSettings& settings, const std::vector<std::vector<double>>& starts,
                                   const Job& job) {
    const Model& model = likelihood.model();
    if (!model.info().isHiddenNull() || model.info().changesAtSplits || !model.constraints().empty() ||
        starts.empty() || std::ranges::min(sampling.fractions) < std::ranges::max(sampling.fractions)) {
        return std::nullopt;
    }
    const Model classes = makeModel(fmt::format("misse{}", model.info().hiddenClasses), {});
    const auto copyShared = [&](const Model& from, const std::vector<double>& values, const Model& to,
                                std::vector<double> own) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::size_t place =
                std::ranges::find(to.quantities(), from.quantities()[index].name, &Quantity::name) -
                to.quantities().begin();
            if (place < own.size()) {
                own[place] = values[index];
            }
        }
        return own;
    };
    std::vector<std::vector<double>> points(starts.size());
    std::ranges::transform(starts, points.begin(), [&](const std::vector<double>& start) {
        return copyShared(model, start, classes, std::vector<double>(classes.parameterCount()));
    });
    const Fit apart = maximiseLikelihood({dataset.tree,
                                          {},
                                          classes,
                                          {sampling.fractions[0]},
                                          settings.conditioning(dataset.states.labels),
                                          sampling.clades},
                                         points, settings.seed, job);
    points = apart.maxima();
    for (std::vector<double>& point : points) {
        point = copyShared(classes, point, model, starts[0]);
    }
    Fit fit = climbFrom(likelihood, points, job.quiet());
    fit.startsDisagree = apart.startsDisagree;
    return fit;
}

void testRestrictions(std::vector<ComparedModel>& models) {
    for (ComparedModel& each : models) {
        const auto whole = std::ranges::find(models, baseModelOf(each.info.name),
                                             [](const ComparedModel& other) { return other.info.name; });
        if (whole != models.end() && whole->parameterCount > each.parameterCount) {
            each.ratioTestP = boost::math::gamma_q((whole->parameterCount - each.parameterCount) / 2.0,
                                                   std::max(0.0, whole->loglik - each.loglik));
        }
    }
}

void addWeighted(std::vector<double>& sums, const std::vector<double>& values, double weight) {
    sums.resize(std::max(sums.size(), values.size()));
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
            for (const auto field : {&NodeHistory::speciation, &NodeHistory::extinction, &NodeHistory::values,
                                     &NodeHistory::valueErrors}) {
                addWeighted(average.*field, history.*field, weight);
            }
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
    TrainingCheck check;
    const std::vector<double>& probabilities =
        comparison.classification.emplace(classify(network, observation, check, job)).probabilities;
    for (ComparedModel& model : comparison.models) {
        if (const auto known = std::ranges::find(card.classes, model.info.name); known != card.classes.end()) {
            model.classifier = probabilities[known - card.classes.begin()];
        }
    }
    append(comparison.warnings, trainingWarnings(card, check));
}

/// The changes of one trait are no replicates of the other, so a pair has those of the trait with fewer.
TraitTest testOf(const Dataset& dataset, std::vector<double> sampling, std::uint64_t seed, const Job& job) {
    if (dataset.states.isMeasured()) {
        return testMeasurement(dataset.tree, dataset.states, seed, job);
    }
    if (const std::vector<int>& ranges = dataset.states.ranges; !ranges.empty() && sampling.size() > 1) {
        sampling = {sampling[ranges[0]], sampling[ranges[1]]};
    }
    TraitTest test = testTrait(dataset.tree, byArea(dataset.states), sampling, seed, job.quiet());
    for (int part = 0; part < 2 && !dataset.statePairs.empty(); ++part) {
        test.changes = std::min(test.changes, fewestChanges(dataset.tree, traitOfPair(dataset, part)));
    }
    return test;
}

Comparison compareOnce(const Dataset& dataset, const EstimateSettings& settings, const Job& job, Purpose purpose) {
    const int tips = dataset.tree.tipCount();
    std::vector<Contender> models = modelsToCompare(dataset, settings);
    const Sampling sampling = samplingOf(dataset, settings.sampling);
    Comparison comparison{.warnings = dataWarnings(dataset, sampling.fractions)};
    leaveOutOversized(models, tips, comparison.warnings);

    const auto costOf = [](const Model& model) {
        return std::pow(model.parameterCount() * model.info().hiddenClasses, 2);
    };
    double allCost = 0;
    for (const Contender& each : models) {
        allCost += costOf(each.model) / 0.9;
    }
    std::vector<Likelihood> likelihoods;
    double done = 0;
    for (const auto& [name, model] : models) {
        // The maximum of each smaller model that this one contains is among the starts, so it cannot end below them.
        std::vector<std::vector<double>> starts;
        for (std::size_t smaller = 0; smaller < likelihoods.size(); ++smaller) {
            if (auto start = model.startFrom(models[smaller].model, comparison.models[smaller].fit.values)) {
                starts.push_back(std::move(*start));
            }
        }
        const double begin = std::exchange(done, done + costOf(model) / allCost);
        const Likelihood& likelihood =
            likelihoods.emplace_back(dataset.tree, dataset.states, model, sampling.fractions,
                                     settings.conditioning(dataset.states.labels), sampling.clades);
        const Job fitting = job.part(begin, done, "Fitting " + model.title());
        const ComparedModel* before = purpose.precedent != nullptr ? modelNamed(*purpose.precedent, name) : nullptr;
        const std::optional<Fit> quick =
            before != nullptr ? maximiseNear(likelihood, before->fit, starts, settings.seed, fitting)
                              : fitClassesApart(dataset, likelihood, sampling, settings, starts, fitting);
        const Fit fit = quick ? *quick : maximiseLikelihood(likelihood, starts, settings.seed, fitting);
        ModelInfo& info = comparison.models.emplace_back(comparedModel(model, fit, tips)).info;
        info.name = name;
        info.title += restrictionsInWords(name);
    }
    setWeights(comparison.models);
    testRestrictions(comparison.models);
    job.part(done, 1, "Simulating neutral traits").report(0);
    comparison.test = testOf(dataset, sampling.fractions, settings.seed, job);
    std::vector<WeightedFit> fits;
    for (const ComparedModel& each : comparison.models) {
        fits.push_back({likelihoods[fits.size()], each.fit, each.weight});
    }
    comparison.changes = purpose.forPool ? TraitChanges() : mapTraitChanges(fits, deriveSeed(settings.seed, 3), job);
    comparison.history = averageHistory(likelihoods, comparison.models, job.part(0.97, 1, "Finding ancestral states"));
    append(comparison.warnings, powerWarnings(dataset, &comparison.history));
    // A bound matters only in the model that wins, but a missed maximum in any model could change the ranking.
    for (std::size_t index = 0; index < models.size(); ++index) {
        append(comparison.warnings,
               fitWarnings(models[index].model, comparison.models[index].fit, comparison.models[index].wins > 0));
    }
    std::ranges::stable_sort(comparison.models, {}, &ComparedModel::aicc);
    passVerdict(comparison, dataset.traitName);
    if (isAmong(Method::Network, settings.methods) && sampling.clades.empty()) {
        askClassifier(comparison, {dataset.tree, dataset.states, sampling.fractions}, settings.device, job.quiet());
    }
    sortByGravity(comparison.warnings);
    return comparison;
}

/// The few searches from a precedent have left CID-2 up to 1.5 AICc units short, and CID-4 up to 4. That must not make
/// the case for a trait, so a null that is so close behind is searched in full.
bool mayUndoSupport(const Comparison& comparison, const ModelInfo& info) {
    const ComparedModel* null = info.isHiddenNull() ? modelNamed(comparison, info.name) : nullptr;
    return null != nullptr &&
           null->aicc - bestModel(comparison, true)->aicc < leastTraitLead + 1.5 * info.hiddenClasses;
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

const ComparedModel* modelNamed(const Comparison& comparison, const std::string& name) {
    const auto found =
        std::ranges::find(comparison.models, name, [](const ComparedModel& each) { return each.info.name; });
    return found == comparison.models.end() ? nullptr : &*found;
}

const ComparedModel* bestModel(const Comparison& comparison, bool traitDependent) {
    const auto best = std::ranges::find_if(comparison.models, [&](const ComparedModel& each) {
        return each.info.traitDependent == traitDependent && !each.isRestricted();
    });
    return best == comparison.models.end() ? nullptr : &*best;
}

double traitLead(const Comparison& comparison) {
    const ComparedModel* with = bestModel(comparison, true);
    const ComparedModel* without = bestModel(comparison, false);
    return with != nullptr && without != nullptr ? without->aicc - with->aicc : NAN;
}

Comparison compare(const Dataset& dataset, const EstimateSettings& settings, const Job& job, Purpose purpose) {
    Comparison comparison = compareOnce(dataset, settings, job, purpose);
    if (purpose.precedent == nullptr || comparison.verdict != Comparison::Verdict::Supported) {
        return comparison;
    }
    Comparison precedent = *purpose.precedent;
    if (std::erase_if(precedent.models,
                      [&](const ComparedModel& each) { return mayUndoSupport(comparison, each.info); }) == 0) {
        return comparison;
    }
    purpose.precedent = &precedent;
    return compareOnce(dataset, settings, job.quiet(), purpose);
}

std::vector<Comparison::OtherSampling> sweepVerdict(const Dataset& dataset, const EstimateSettings& settings,
                                                    const Comparison& comparison, const Job& job) {
    constexpr int leadingModels = 2;
    const Sampling given = samplingOf(dataset, settings.sampling);
    const bool sweeps = given.clades.empty() && comparison.verdict != Comparison::Verdict::Untested;
    std::vector<Comparison::OtherSampling> sweep(sweeps ? dataset.states.stateCount() : 0);
    parallelFor(sweep.size(), job, [&](std::size_t state) {
        std::vector<double> sampling = given.fractions;
        sampling.resize(sweep.size(), given.fractions[0]);
        sampling[state] /= 2;
        Comparison other{.test = testOf(dataset, sampling, settings.seed, job)};
        std::array<int, 2> taken{};
        for (ComparedModel each : comparison.models) {
            // The verdict needs a null with hidden classes.
            if (!each.isRestricted() && (++taken[each.info.traitDependent ? 1 : 0] <= leadingModels ||
                                         (each.info.isHiddenNull() && each.info.hiddenClasses == 2))) {
                const Likelihood likelihood(dataset.tree, dataset.states, modelVariant(each.info.name, dataset),
                                            sampling, settings.conditioning(dataset.states.labels));
                // Several hidden classes can take up the change of sampling in ways that no climb from the old maximum
                // finds.
                each.fit = each.info.hiddenClasses > 2
                               ? maximiseNear(likelihood, each.fit, {}, settings.seed, job.quiet())
                               : climbFrom(likelihood, {each.fit.values}, job.quiet());
                each.aicc = aiccOf(each.fit.loglik, each.parameterCount, dataset.tree.tipCount());
                other.models.push_back(each);
            }
        }
        std::ranges::stable_sort(other.models, {}, &ComparedModel::aicc);
        passVerdict(other, {});
        sweep[state] = {static_cast<int>(state), other.verdict, traitLead(other), other.test->p};
    });
    return sweep;
}

} // namespace ramify
