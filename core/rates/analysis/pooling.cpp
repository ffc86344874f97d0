#include "rates/analysis/pooling.h"

#include "base/wording.h"
#include "rates/analysis/answer.h"
#include "rates/analysis/pooled_rates.h"
#include "rates/analysis/variation.h"
#include "rates/analysis/verdict.h"

#include <algorithm>
#include <set>

namespace ramify {
namespace {

/// A claim stands for the whole sample if it holds on this share.
constexpr double nearlyAll = 0.9 - 1e-9;

/// These are the trees that did not fail, with weights that add up to 1 again.
struct SoundTrees {
    explicit SoundTrees(const std::vector<RatesPart>& all) {
        for (const RatesPart& part : all) {
            if (part.result) {
                indices.push_back(part.index);
                results.push_back(&*part.result);
                share += weights.emplace_back(part.weight);
            }
        }
        for (double& weight : weights) {
            weight /= share;
        }
    }

    std::size_t size() const { return results.size(); }

    std::vector<std::size_t> indices;
    std::vector<const EstimateResult*> results;
    std::vector<double> weights;
    double share = 0;
};

Text& textOf(Text& note) {
    return note;
}

Text& textOf(Warning& warning) {
    return warning.message;
}

/// A remark that every tree makes in the same words stands as it is. The others are given once for each kind, with the
/// number of trees that make one.
template <typename RemarksOf>
auto pooledRemarks(const SoundTrees& trees, const RemarksOf& remarksOf) {
    using Remarks = std::decay_t<decltype(remarksOf(*trees.results[0]))>;
    using Remark = typename Remarks::value_type;
    std::vector<std::pair<std::size_t, Remark>> all;
    std::map<std::string, std::set<std::size_t>> sayers;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        for (const Remark& remark : remarksOf(*trees.results[tree])) {
            sayers[textOf(all.emplace_back(tree, remark).second).commandLine].insert(tree);
        }
    }
    Remarks pooled;
    std::map<std::string, std::pair<Remark, std::set<std::size_t>>> kinds;
    for (auto& [tree, remark] : all) {
        if (sayers[textOf(remark).commandLine].size() < trees.size()) {
            kinds.try_emplace(textOf(remark).pattern, remark, std::set<std::size_t>())
                .first->second.second.insert(tree);
        } else if (tree == 0) {
            pooled.push_back(remark);
        }
    }
    for (auto& [pattern, kind] : kinds) {
        auto& [example, makers] = kind;
        textOf(example) = say("On {} of {}, as on tree {}: {}", makers.size(), counted(trees.size(), "tree"),
                              trees.indices[*makers.begin()] + 1, textOf(example));
        pooled.push_back(example);
    }
    return pooled;
}

Warnings sampleWarnings(const RatesResult& rates, const SoundTrees& trees) {
    static constexpr WarningKind failed{"trees-failed", Gravity::Data,
                                        "Mend the trees if they are many, since the rest may be biased."};
    static constexpr WarningKind few{"few-trees", Gravity::Power, "Pool over more trees{}.", {"trees", "Trees"}};
    static constexpr WarningKind differ{
        "tips-differ", Gravity::Data, "Keep a clade that all the trees have{}.", {"clade", "Keep a clade"}};
    // With fewer, the spread between trees is itself too uncertain to rely on.
    constexpr double fewestTrees = 20;
    Warnings warnings;
    if (const auto first = std::ranges::find_if(rates.parts, [](const RatesPart& part) { return !part.result; });
        first != rates.parts.end()) {
        warnings.emplace_back(failed, say("{} of {} could not be analysed, which leaves out {:.1f}% of the sample and "
                                          "may bias the result. The first is tree {}: {}",
                                          rates.parts.size() - trees.size(), counted(rates.parts.size(), "tree"),
                                          100 * (1 - trees.share), first->index + 1, first->error));
    }
    double squares = 0;
    for (const double weight : trees.weights) {
        squares += weight * weight;
    }
    if (const double effective = std::round(1 / squares); effective < fewestTrees) {
        warnings.emplace_back(
            few, say("The result rests on the equivalent of only {}, too few to show how uncertain the tree is.",
                     counted(static_cast<std::size_t>(effective), "tree")));
    }
    if (std::ranges::any_of(trees.results,
                            [&](const EstimateResult* tree) { return tree->tips != trees.results[0]->tips; })) {
        warnings.emplace_back(differ, say("The trees keep from {} tips, as when the chosen clade is not the same in "
                                          "all. So they are not of one group, and one sampling may not suit them all.",
                                          rates.tipsInWords()));
    }
    return warnings;
}

/// Only the methods that every tree has are pooled, since the trees on which a method works are no fair sample. The
/// headline is first: the trees' commonest, but not a posterior that is in doubt on more than a few.
std::vector<Method> methodsToPool(const SoundTrees& trees, Notes& notes) {
    std::map<Method, double> headlines;
    std::map<Method, std::size_t> counts;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        headlines[trees.results[tree]->headline] += trees.weights[tree];
        for (const Method method : trees.results[tree]->methods()) {
            ++counts[method];
        }
    }
    if (headlines[Method::Posterior] < nearlyAll) {
        headlines[Method::Posterior] = 0;
    }
    std::vector<Method> methods;
    for (const auto& [method, count] : counts) {
        if (count == trees.size()) {
            methods.push_back(method);
        } else {
            notes.push_back(say("{} is not pooled, as only {} of {} have it.", methodTitle(method), count,
                                counted(trees.size(), "tree")));
        }
    }
    const auto headline = std::ranges::max_element(
        methods, {}, [&](Method method) { return std::pair(headlines[method], method == Method::MaximumLikelihood); });
    std::rotate(methods.begin(), headline, headline + 1);
    return methods;
}

void poolEstimates(const SoundTrees& trees, EstimateResult& pool) {
    pool.loglik = pool.leadOverConstant = pool.leadOverTime = pool.crownAge = 0;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        const EstimateResult& own = *trees.results[tree];
        pool.loglik += trees.weights[tree] * own.loglik;
        pool.leadOverConstant += trees.weights[tree] * own.leadOverConstant;
        pool.leadOverTime += trees.weights[tree] * own.leadOverTime;
        pool.crownAge += trees.weights[tree] * own.crownAge;
        // The first tree that has them names the prior and the network.
        pool.posterior = pool.posterior ? pool.posterior : own.posterior;
        pool.network = pool.network ? pool.network : own.network;
    }
    if (pool.quantities.empty()) {
        pool.headline = trees.results[0]->headline;
        return;
    }
    for (const Method method : methodsToPool(trees, pool.notes)) {
        for (const Quantity& quantity : pool.quantities) {
            std::vector<QuantileCurve> curves(trees.size());
            std::ranges::transform(trees.results, curves.begin(),
                                   [&](const EstimateResult* tree) { return tree->find(method, quantity)->curve; });
            const Mixture mixture = mixtureOf(
                curves, trees.weights, method == Method::Posterior && quantity.reachesZero, quantity.reachesOne());
            // A maximum is no median, least of all at a bound or where its interval has no end, and a network's curve
            // is too rough to move its median.
            const double value = method != Method::Posterior ? middleOfMedians(curves, trees.weights) : mixture.median;
            // The sample shows a mass extinction only if nearly all of its trees do.
            double belowOne = 0;
            for (std::size_t tree = 0; tree < trees.size(); ++tree) {
                belowOne += trees.results[tree]->find(method, quantity)->high < 1 ? trees.weights[tree] : 0;
            }
            const bool open =
                quantity.reachesOne() && belowOne < nearlyAll && mixture.interval.low < mixture.interval.high;
            pool.estimates.push_back({method,
                                      quantity,
                                      value,
                                      mixture.interval.low,
                                      open ? 1 : mixture.interval.high,
                                      {},
                                      mixture.shareBetween});
        }
    }
    pool.headline = pool.estimates.front().method;
}

void addShare(std::vector<double>& means, const std::vector<double>& values, double weight) {
    means.resize(values.size());
    std::ranges::transform(means, values, means.begin(),
                           [&](double mean, double value) { return mean + weight * value; });
}

/// Each of these is pooled only if every tree has it. The sample is within training if over half of it is.
void poolNetworks(const SoundTrees& trees, EstimateResult& pool) {
    std::vector<double> taught;
    std::vector<double> probabilities;
    double within = 0;
    double declined = 0;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        if (const std::optional<NetworkUse>& network = trees.results[tree]->network) {
            addShare(taught, network->taught, trees.weights[tree]);
            within += network->withinTraining ? trees.weights[tree] : 0;
        }
        if (const std::optional<Classification>& scenario = trees.results[tree]->scenario) {
            addShare(probabilities, scenario->probabilities, trees.weights[tree]);
            declined += trees.weights[tree] * scenario->declined;
        }
    }
    if (pool.network) {
        const bool all =
            std::ranges::all_of(trees.results, [](const EstimateResult* tree) { return tree->network.has_value(); });
        pool.network->taught = all ? taught : std::vector<double>();
        pool.network->withinTraining = within > 0.5;
    }
    if (std::ranges::all_of(trees.results, [](const EstimateResult* tree) { return tree->scenario.has_value(); })) {
        Classification& scenario = pool.scenario.emplace(trees.results[0]->scenario.value());
        scenario.probabilities = probabilities;
        scenario.declined = declined;
        scenario.departures.clear();
    }
}

/// Support takes 90% of the sample. No support takes over half, with support on at most 10%.
Comparison::Verdict verdictOfShares(const std::array<double, 4>& shares) {
    using enum Comparison::Verdict;
    const auto [supported, inconclusive, noSupport, untested] = shares;
    return untested > 0                                           ? Untested
           : supported >= nearlyAll                               ? Supported
           : noSupport > 0.5 + 1e-9 && 1 - supported >= nearlyAll ? NoSupport
                                                                  : Inconclusive;
}

Comparison::Variation pooledVariation(const SoundTrees& trees) {
    using Variation = Comparison::Variation;
    Variation pool;
    for (const auto& [question, what] :
         {std::pair(&Variation::time, "Change through time"),
          std::pair(&Variation::lineages, "A difference among lineages"),
          std::pair(&Variation::dip, "A lack of young species, which is not counted as a fall in speciation,"),
          std::pair(&Variation::curve, "An effect of the curve")}) {
        Comparison::Finding& finding = pool.*question;
        finding.lead = 0;
        for (std::size_t tree = 0; tree < trees.size(); ++tree) {
            const Comparison::Finding& own = trees.results[tree]->comparison.value().variation.value().*question;
            finding.lead += trees.weights[tree] * own.lead;
            finding.shares[static_cast<std::size_t>(own.verdict)] += trees.weights[tree];
        }
        finding.verdict = verdictOfShares(finding.shares);
        if (finding.verdict != Comparison::Verdict::Untested &&
            (question != &Variation::dip || finding.shares[0] > 0)) {
            finding.sentence = fmt::format("{} is supported on {:.0f}% of the trees, and has no support on {:.0f}%.",
                                           what, 100 * finding.shares[0], 100 * finding.shares[2]);
        }
    }
    return pool;
}

/// The size of the effect is that of the tree with the median p-value, so that it is of one state.
std::optional<TraitTest> medianTest(const SoundTrees& trees) {
    std::vector<std::pair<const TraitTest*, double>> tests;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        if (const std::optional<Comparison>& own = trees.results[tree]->comparison; own && own->test) {
            tests.emplace_back(&*own->test, trees.weights[tree]);
        }
    }
    std::ranges::stable_sort(tests, {}, [](const auto& each) { return each.first->p; });
    double share = 0;
    const auto median = std::ranges::find_if(tests, [&](const auto& each) { return (share += each.second) > 0.5; });
    return median == tests.end() ? std::nullopt : std::optional(*median->first);
}

void passPooledVerdict(Comparison& comparison, const std::string& traitName) {
    const auto [supported, inconclusive, noSupport, untested] = comparison.verdictShares;
    const ComparedModel& best = comparison.models.front();
    const std::string winner = fmt::format("{} is the best model on {:.0f}%.", best.info.title, 100 * best.wins);
    if (untested > 0) {
        comparison.sentence = fmt::format(
            "{}: that takes both a model in which the trait matters and a hidden-state null. Of the trees, {}",
            verdictOpening(Comparison::Verdict::Untested, traitName), winner);
        return;
    }
    comparison.verdict = verdictOfShares(comparison.verdictShares);
    const std::string opening = verdictOpening(comparison.verdict, traitName);
    comparison.sentence = fmt::format("{} across the sample: {:.0f}% of the trees support one, {:.0f}% are "
                                      "inconclusive and {:.0f}% give no support. {}",
                                      opening, 100 * supported, 100 * inconclusive, 100 * noSupport, winner);
}

std::optional<Comparison> pooledComparison(const SoundTrees& trees) {
    static const Comparison none;
    Comparison pool;
    std::map<std::string, std::size_t> counts;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
        const Comparison& own = trees.results[tree]->comparison ? *trees.results[tree]->comparison : none;
        pool.verdictShares[static_cast<std::size_t>(own.verdict)] += trees.weights[tree];
        pool.classification = pool.classification ? pool.classification : own.classification;
        for (const ComparedModel& model : own.models) {
            if (++counts[model.info.name] == 1) {
                pool.models.push_back({.info = model.info, .parameterCount = model.parameterCount, .classifier = 0});
            }
            ComparedModel& mean = *std::ranges::find(pool.models, model.info.name,
                                                     [](const ComparedModel& each) { return each.info.name; });
            for (const auto field : {&ComparedModel::loglik, &ComparedModel::aicc, &ComparedModel::weight,
                                     &ComparedModel::classifier, &ComparedModel::wins}) {
                mean.*field += trees.weights[tree] * model.*field;
            }
        }
    }
    if (pool.models.empty()) {
        return std::nullopt;
    }
    // A model that was too large for some of the trees has no mean over all.
    for (ComparedModel& mean : pool.models) {
        if (counts[mean.info.name] < trees.size()) {
            mean.loglik = mean.aicc = mean.classifier = NAN;
        }
    }
    if (pool.classification) {
        pool.classification->probabilities.clear();
    }
    std::ranges::stable_sort(pool.models, std::greater(),
                             [](const ComparedModel& mean) { return std::pair(mean.wins, mean.weight); });
    if (trees.results[0]->isAveraged()) {
        pool.sentence = variationInWords(pool.variation.emplace(pooledVariation(trees)));
    } else {
        passPooledVerdict(pool, trees.results[0]->dataset.traitName);
        pool.test = medianTest(trees);
    }
    pool.warnings = pooledRemarks(
        trees, [](const EstimateResult& tree) { return tree.comparison ? tree.comparison->warnings : Warnings(); });
    return pool;
}

std::string howItWasPooled(const RatesResult& rates) {
    const std::string used = rates.analysed() < rates.treesKept
                                 ? fmt::format("{} of the sample's {} trees", rates.analysed(), rates.treesKept)
                                 : "the sample's " + counted(rates.treesKept, "tree");
    std::string sentence =
        fmt::format("This is pooled over {}{}", used, rates.treesKept < rates.treesInFile ? " after burn-in" : "");
    const EstimateResult& pool = rates.leading();
    if (pool.estimates.empty()) {
        return sentence + '.';
    }
    sentence += ", so the intervals hold the uncertainty of the tree as well as that of the rates on each tree.";
    const Estimate& largest = *std::ranges::max_element(
        std::span(pool.estimates).first(pool.quantities.size()), {},
        [](const Estimate& each) { return std::isnan(each.shareBetween) ? -1 : each.shareBetween; });
    if (!std::isnan(largest.shareBetween)) {
        sentence += fmt::format(" The tree's share of the variance is largest for {}, at {:.0f}%.",
                                largest.quantity.name, 100 * largest.shareBetween);
    }
    return sentence;
}

/// A clade may keep so few tips on some trees that their models were not compared, and they do not report the same.
void leaveOutSmallTrees(std::vector<RatesPart>& parts) {
    const auto averaged = [](const RatesPart& part) { return part.result && part.result->isAveraged(); };
    for (auto part = parts.begin(); part != parts.end() && std::ranges::any_of(parts, averaged); ++part) {
        if (part->result && !averaged(*part)) {
            part->error = say("it keeps only {} tips, too few to compare models.", part->result->tips);
            part->result.reset();
        }
    }
}

/// Maximum likelihood stood by on every tree. Unless it was asked for, it stays only where it is the headline.
void dropUnaskedMethods(EstimateResult& result, const std::vector<Method>& asked, Method pooledHeadline) {
    std::erase_if(result.estimates, [&](const Estimate& each) {
        return each.method != result.headline && each.method != pooledHeadline && !isAmong(each.method, asked);
    });
}

} // namespace

const EstimateResult& RatesResult::leading() const {
    return pool ? *pool : std::ranges::find_if(parts, [](const RatesPart& part) {
                              return part.result.has_value();
                          })->result.value();
}

const EstimateResult* RatesResult::painted() const {
    const std::optional<EstimateResult>& tree = scope == Scope::Sample ? parts.front().result : pool;
    return tree && tree->nodeHistory() != nullptr ? &*tree : nullptr;
}

std::string RatesResult::titleOf(const RatesPart& part) const {
    return fmt::format("{} {}{}{}", scope == Scope::EachTrait ? "Trait" : "Tree", part.index + 1,
                       part.name.empty() ? "" : ", ", part.name);
}

std::size_t RatesResult::analysed() const {
    return std::ranges::count_if(parts, [](const RatesPart& part) { return part.error.empty(); });
}

Range RatesResult::rangeOf(double (*number)(const EstimateResult&)) const {
    Range range{number(leading()), number(leading())};
    for (const RatesPart& part : parts) {
        if (part.result && pool) {
            range = {std::min(range.low, number(*part.result)), std::max(range.high, number(*part.result))};
        }
    }
    return range;
}

std::string RatesResult::tipsInWords() const {
    const auto [least, most] = rangeOf([](const EstimateResult& tree) { return static_cast<double>(tree.tips); });
    return least < most ? fmt::format("{:.0f} to {:.0f}", least, most) : fmt::format("{:.0f}", least);
}

std::string RatesResult::samplingInWords() const {
    const auto [least, most] = rangeOf([](const EstimateResult& tree) { return static_cast<double>(tree.tips); });
    return describeSampling(leading().dataset.states, leading().sampling) + describeClades(leading().clades) +
           (least < most ? " on the first tree" : "");
}

void poolTrees(RatesResult& rates, const EstimateSettings& settings) {
    leaveOutSmallTrees(rates.parts);
    const SoundTrees trees(rates.parts);
    const EstimateResult& first = *trees.results.front();
    EstimateResult& pool = rates.pool.emplace(EstimateResult{rates.leading().dataset, first.tips, first.crownAge,
                                                             first.sampling, first.model, first.quantities});
    pool.clades = first.clades;
    pool.dataset.inputs = first.dataset.inputs;
    for (const EstimateResult* tree : trees.results) {
        pool.dataset.spreadSplits = std::max(pool.dataset.spreadSplits, tree->dataset.spreadSplits);
    }
    append(pool.dataset.notes, pooledRemarks(trees, [](const EstimateResult& tree) { return tree.dataset.notes; }));
    pool.notes = pooledRemarks(trees, [](const EstimateResult& tree) { return tree.notes; });
    const auto addSampleWarnings = [&](Warnings& warnings) {
        append(warnings, sampleWarnings(rates, trees));
        sortByGravity(warnings);
    };
    addSampleWarnings(pool.warnings = pooledRemarks(trees, [](const EstimateResult& tree) { return tree.warnings; }));
    if ((pool.comparison = pooledComparison(trees))) {
        addSampleWarnings(pool.comparison->warnings);
    }
    if (pool.model) {
        poolEstimates(trees, pool);
        poolNetworks(trees, pool);
        poolRates(trees.results, trees.weights, pool);
        pool.model = pool.isAveraged() ? pool.comparison.value().models.front().info : pool.model;
        dropUnaskedMethods(pool, settings.methods, pool.headline);
        for (RatesPart& part : rates.parts) {
            if (part.result) {
                dropUnaskedMethods(*part.result, settings.methods, pool.headline);
                part.result->tipRates = std::vector<TipRate>();
            }
        }
    }
    giveAnswer(pool, settings, true);
    pool.answer.push_back(howItWasPooled(rates));
}

} // namespace ramify
