#include "rates/analysis/variation.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "rates/analysis/warnings.h"

#include <algorithm>
#include <numeric>

namespace ramify {
namespace {

bool extends(const ModelInfo& larger, const ModelInfo& smaller) {
    return !smaller.hasVariation() ||
           (larger.driver.empty() && smaller.driver.empty() && smaller.options.empty() &&
            (larger.timeDependent || !smaller.timeDependent) && (larger.recentDip || !smaller.recentDip) &&
            larger.hiddenClasses >= smaller.hiddenClasses);
}

class Contest {
public:
    Contest(const DatedTree& tree, const Sampling& sampling, const EstimateSettings& settings)
        : m_tree(tree), m_sampling(sampling), m_settings(settings) {}

    /// Among its starts is the best fit so far of a model that it extends. Constant rates come first.
    void enter(const Model& model, const Job& job) {
        if (const Text reason = reasonToLeaveOut(model); !reason.empty()) {
            notes.push_back(say("The model {} was left out, as {}.", model.name(), reason));
            return;
        }
        const Likelihood likelihood(m_tree, {}, model, m_sampling.fractions, m_settings.conditioning({}),
                                    m_sampling.clades);
        std::vector<std::vector<double>> starts;
        if (const auto smaller = likeliest([&](const ModelInfo& info) { return extends(model.info(), info); })) {
            starts = startsFrom(*smaller, likelihood);
        }
        models.push_back(comparedModel(likelihood.model(), maximiseLikelihood(likelihood, starts, m_settings.seed, job),
                                       m_tree.tipCount()));
        likelihoods.push_back(likelihood);
    }

    /// Classes can lie on a tree in several ways. A model that alone found the best would win for the wrong reason, so
    /// each starts again from every other's fit that it has not yet seen.
    void shareMaxima(const Job& job) {
        std::vector<std::size_t> unseen;
        for (std::size_t index = 0; index < models.size(); ++index) {
            unseen.insert(unseen.begin(), models[index].info.hiddenClasses > 1 ? 1 : 0, index);
        }
        const std::vector<std::size_t> all = unseen;
        for (std::ptrdiff_t turn = 0; turn < std::min(std::ssize(unseen), 2 * std::ssize(all)); ++turn) {
            const std::size_t source = unseen[turn];
            std::vector<Fit> fits(all.size());
            parallelFor(all.size(), job, [&](std::size_t place) {
                const Likelihood& likelihood = likelihoods[all[place]];
                fits[place] = all[place] == source
                                  ? models[source].fit
                                  : climbFrom(likelihood, {startsFrom(source, likelihood)[0]}, job.quiet());
            });
            for (std::size_t place = 0; place < all.size(); ++place) {
                if (const std::size_t index = all[place]; fits[place].loglik > models[index].loglik + 0.02) {
                    models[index] = comparedModel(likelihoods[index].model(), fits[place], m_tree.tipCount());
                    unseen.insert(unseen.end(), std::count(unseen.begin() + turn, unseen.end(), index) > 0 ? 0 : 1,
                                  index);
                }
            }
        }
    }

    std::vector<ComparedModel> models;
    std::vector<Likelihood> likelihoods;
    Notes notes;

private:
    Text reasonToLeaveOut(const Model& model) const {
        if (model.parameterCount() + 2 > m_tree.tipCount()) {
            return say("{} tips are too few for its parameters", m_tree.tipCount());
        }
        if (model.name() != "diversity") {
            return {};
        }
        if (!m_sampling.clades.empty()) {
            return "it takes no sampling by clade";
        }
        // Its time grows with the square of the species, and with the deaths that each lineage expects.
        constexpr double mostWork = 4e5;
        const double species = m_tree.tipCount() / m_sampling.fractions[0];
        const double deaths = models[0].fit.values[1] * m_tree.crownAge();
        return species * species * (2 + deaths) < mostWork
                   ? Text()
                   : say("it is slow on a clade of this size and extinction. "
                         "It can be chosen for up to 2,000 living species{}, and may then take minutes",
                         Setting{"model", "Model"});
    }

    std::optional<std::size_t> likeliest(const std::function<bool(const ModelInfo&)>& allowed) const {
        std::optional<std::size_t> best;
        for (std::size_t index = 0; index < models.size(); ++index) {
            if (allowed(models[index].info) && (!best || models[index].loglik > models[*best].loglik)) {
                best = index;
            }
        }
        return best;
    }

    std::vector<std::vector<double>> startsFrom(std::size_t other, const Likelihood& likelihood) const {
        const auto start = likelihood.model().startFrom(likelihoods[other].model(), models[other].fit.values);
        return start ? std::vector<std::vector<double>>{*start} : std::vector<std::vector<double>>();
    }

    const DatedTree& m_tree;
    const Sampling& m_sampling;
    const EstimateSettings& m_settings;
};

using Claim = bool (*)(const ModelInfo&);

/// The best of the ranked models that make a claim meets the best that do not. `what` follows "with" and "without".
Comparison::Finding findingOn(const std::vector<ComparedModel>& models, Claim claims, double needed,
                              std::string_view what) {
    using enum Comparison::Verdict;
    const auto with = std::ranges::find_if(models, claims, &ComparedModel::info);
    const auto without = std::ranges::find_if_not(models, claims, &ComparedModel::info);
    Comparison::Finding finding;
    if (with != models.end()) {
        const double lead = finding.lead = without->aicc - with->aicc;
        finding.verdict = lead >= needed ? Supported : lead > 0 ? Inconclusive : NoSupport;
        finding.sentence = fmt::format(
            "The best model with {} ({}) is {}{} AICc units {} the best without ({}){}.", what, with->info.title,
            finding.verdict == Inconclusive ? "only " : "", shownLead(std::abs(lead)), lead > 0 ? "ahead of" : "behind",
            without->info.title, finding.verdict == Inconclusive ? fmt::format("; support takes {}", needed) : "");
    }
    return finding;
}

Comparison::Variation variationOf(const std::vector<ComparedModel>& models) {
    using enum Comparison::Verdict;
    const Claim followsCurve = [](const ModelInfo& info) { return std::ranges::count(info.options, "curve") > 0; };
    Comparison::Variation variation{
        findingOn(
            models, [](const ModelInfo& info) { return info.timeDependent; }, timeLead, "change through time"),
        findingOn(
            models, [](const ModelInfo& info) { return info.hiddenClasses > 1; }, lineageLead,
            "differences among lineages"),
        findingOn(
            models, [](const ModelInfo& info) { return info.recentDip; }, timeLead, "a recent dip"),
        findingOn(models, followsCurve, decisiveLead, "the curve")};

    const Comparison::Finding either = findingOn(
        models, [](const ModelInfo& info) { return info.timeDependent || info.recentDip; }, timeLead, "");
    if (variation.dip.verdict == Supported) {
        variation.dip.sentence =
            "The tree lacks young splits. That is what species that are not yet recognised look like, or tips "
            "that were picked to cover the clade, so it is not counted as a fall in speciation.";
    } else if (either.verdict == Supported && variation.time.verdict != Supported) {
        variation.time.verdict = Inconclusive;
        variation.dip.sentence =
            "Steady rates fit poorly, but the tree cannot tell a change in rates from a lack of young species, "
            "as when they are not yet recognised or the tips were picked to cover the clade.";
    } else {
        variation.dip.sentence.clear();
    }
    const ComparedModel& best = models.front();
    if (const auto alpha = std::ranges::find(best.parameters, "alpha", &Quantity::name);
        variation.time.verdict == Supported && alpha != best.parameters.end() && best.info.driver.empty()) {
        variation.time.sentence += fmt::format(" In that model, speciation {} towards the present.",
                                               best.fit.values[alpha - best.parameters.begin()] > 0 ? "fell" : "rose");
    }

    // A curve or given ages act on all lineages alike, so they are also judged among the models that do.
    std::vector<ComparedModel> alike = models;
    std::erase_if(alike, [](const ComparedModel& model) { return model.info.hiddenClasses > 1; });
    if (variation.curve.verdict == Supported) {
        variation.curve.sentence.insert(0, "Rates go with the curve, beyond plain change with time. ");
    } else if (const Comparison::Finding among = findingOn(alike, followsCurve, decisiveLead, "the curve");
               among.verdict != Untested) {
        variation.curve.verdict = among.verdict == NoSupport ? NoSupport : Inconclusive;
        variation.curve.sentence = fmt::format(
            "The curve is not credited{}. Of the models in which lineages share their rates: {}",
            among.verdict == Supported ? ", since differences among lineages explain the tree about as well or better"
                                       : "",
            among.sentence);
    }
    const Claim hasAges = [](const ModelInfo& info) { return std::ranges::count(info.options, "events") > 0; };
    if (const Comparison::Finding ages = findingOn(alike, hasAges, decisiveLead, "change at those ages");
        ages.verdict != Untested) {
        variation.time.sentence +=
            " As for the given ages, of the models in which lineages share their rates: " + ages.sentence;
    }
    for (Comparison::Finding* finding : {&variation.time, &variation.lineages, &variation.dip, &variation.curve}) {
        finding->shares[static_cast<std::size_t>(finding->verdict)] = 1;
    }
    return variation;
}

} // namespace

std::vector<Model> treeModels(const ModelOptions& options) {
    std::vector<Model> models;
    for (const ModelInfo& info : modelCatalogue()) {
        ModelOptions own = options;
        std::erase_if(own, [&](const auto& option) {
            return option.second.empty() || std::ranges::count(info.options, option.first) == 0;
        });
        if (!own.empty() || std::ranges::count(defaultTreeModels(), info.name) > 0) {
            models.push_back(makeModel(info.name, {}, {}, own));
        }
    }
    return models;
}

TreeComparison compareTreeModels(const DatedTree& tree, const Sampling& sampling, const EstimateSettings& settings,
                                 const Job& job) {
    const std::vector<Model> models = treeModels(settings.modelOptions);
    Contest contest(tree, sampling, settings);
    for (std::size_t index = 0; index < models.size(); ++index) {
        const double share = 1 / (static_cast<double>(models.size()) + 1);
        const double begin = share * static_cast<double>(index);
        contest.enter(models[index], job.part(begin, begin + share, "Fitting " + models[index].title()));
    }
    contest.shareMaxima(job.quiet());
    setWeights(contest.models);
    TreeComparison found{.notes = contest.notes};

    std::vector<std::size_t> ranks(contest.models.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::stable_sort(ranks, {}, [&](std::size_t index) { return contest.models[index].aicc; });
    for (const std::size_t index : ranks) {
        found.comparison.models.push_back(contest.models[index]);
        found.likelihoods.push_back(contest.likelihoods[index]);
    }
    std::vector<ComparedModel> handicapped = found.comparison.models;
    for (ComparedModel& model : handicapped) {
        model.aicc += (model.info.timeDependent ? timeLead : 0) + (model.info.recentDip ? timeLead : 0);
    }
    setWeights(handicapped);
    std::ranges::transform(handicapped, std::back_inserter(found.weights), &ComparedModel::weight);
    found.comparison.variation = variationOf(found.comparison.models);
    found.comparison.sentence = variationInWords(*found.comparison.variation);
    return found;
}

double aiccOfPlainTime(const DatedTree& tree, const Sampling& sampling, const EstimateSettings& settings,
                       const Job& job) {
    Contest contest(tree, sampling, settings);
    for (const Model& model : treeModels({})) {
        if (model.info().hiddenClasses == 1 && model.info().driver.empty()) {
            contest.enter(model, job);
        }
    }
    return std::ranges::min(contest.models, {}, &ComparedModel::aicc).aicc;
}

std::array<std::string, 2> variationSentences(const Comparison::Variation& variation) {
    constexpr std::array time{"Rates changed through time.", "It is unclear whether rates changed through time.",
                              "There is no sign that rates changed through time."};
    constexpr std::array lineages{"They differ among lineages.", "It is unclear whether they differ among lineages.",
                                  "There is no sign that they differ among lineages."};
    return {time.at(static_cast<std::size_t>(variation.time.verdict)),
            lineages.at(static_cast<std::size_t>(variation.lineages.verdict))};
}

std::string variationInWords(const Comparison::Variation& variation) {
    return fmt::to_string(fmt::join(variationSentences(variation), " "));
}

} // namespace ramify
