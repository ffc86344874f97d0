#include "inference/verdict.h"

#include "base/error.h"
#include "base/quantile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

constexpr double notableOutsideShare = 0.1;

std::string verdictOnSample(const InferenceResult& result) {
    const SampleChecks& checks = result.best().checks;
    const std::size_t seeds = result.settings.seeds;
    const std::string runs =
        seeds == 1 ? "the two halves of the one run" : fmt::format("{} runs from different seeds", seeds);
    const std::string_view remedy = result.settings.effort == Effort::Quick
                                        ? "Run it again with thorough effort."
                                        : "Even thorough effort is too little for these data; try fewer or less "
                                          "similar sequences, or check the result with a long run of MrBayes or BEAST.";
    if (!checks.seedsAgree) {
        return fmt::format("Do not rely on these trees yet: {} disagree, by {:.2f} in the support of one clade. {}",
                           runs, checks.largestSplitGap, remedy);
    }
    if (!checks.largeEnough) {
        return fmt::format("Do not rely on these trees yet: for its slowest parameter, {}, the sample is worth only "
                           "{:.0f} independent draws. {}",
                           checks.slowest, checks.leastEffectiveSize, remedy);
    }
    return fmt::format("The trees can be trusted, given the model: {} agree on the support of every clade to within "
                       "{:.2f}, and the sample is worth at least {:.0f} independent draws.{}",
                       runs, std::ceil(100 * checks.largestSplitGap) / 100, std::floor(checks.leastEffectiveSize),
                       seeds == 1 ? " Only a second seed could show that a group of likely trees was missed." : "");
}

} // namespace

void judgeInference(InferenceResult& result) {
    const ModelFit& best = result.best();
    result.trusted = best.checks.passed();
    result.verdict = verdictOnSample(result);
    if (!result.trusted) {
        result.warnings.emplace_back(best.checks.seedsAgree ? "low-ess" : "seeds-disagree", result.verdict);
    }
    for (ModelFit& fit : result.fits) {
        fit.logBayesFactor =
            fit.evidenceReliable && best.evidenceReliable ? fit.evidence.value - best.evidence.value : NAN;
        if (!fit.evidenceReliable) {
            result.warnings.emplace_back(
                "evidence-unreliable",
                fmt::format("The marginal likelihood of {} may be far off, as the variational fit and the posterior "
                            "have little in common; do not use it for a Bayes factor. The trees do not depend on it.",
                            fit.model.name()));
        }
    }
    if (best.outsideSupport > notableOutsideShare) {
        result.notes.push_back(
            fmt::format("{:.0f}% of the sampled trees are outside the variational fit's support. The "
                        "sample holds them all the same, and the marginal likelihood allows for them.",
                        100 * best.outsideSupport));
    }
    if (best.refitted) {
        result.notes.emplace_back("The seeds disagreed at first, so each was fitted again from the trees of all.");
    }
    if (result.settings.priorOnly) {
        result.warnings.emplace_back("prior-only", "The sequences were left out, so these trees show only the priors.");
    }
}

void judgeCalibrations(const SeedFits& fits, const ClockPrior& clock, InferenceResult& result) {
    const ClockSettings& settings = clock.settings();
    const std::vector<const Phylogeny*> trees = fits.trees();
    const auto judge = [&](const std::string& name, const AgePrior& prior, const auto& nodeOf) {
        std::vector<double> ages(trees.size());
        std::ranges::transform(trees, ages.begin(), [&](const Phylogeny* tree) {
            return tree->heights[nodeOf(*tree)] / clock.clockRate(*tree);
        });
        std::ranges::sort(ages);
        if (!prior.allows(ages.front()) || !prior.allows(ages.back())) {
            throw InputError(fmt::format("the age of {} cannot be {} in a tree that meets the other calibrations. "
                                         "Change or remove one of them.",
                                         name, prior.description()));
        }
        if (const double median = quantileOfSorted(ages, 0.5);
            median < prior.quantile(0.025) || median > prior.quantile(0.975)) {
            result.warnings.emplace_back(
                "calibration-conflict",
                fmt::format(
                    "The sequences and the other settings put the age of {} at {:.4g}, at the edge of its prior "
                    "({}) or beyond. Check that calibration, and the clock.",
                    name, median, prior.description()));
        }
    };
    if (settings.rootAge) {
        judge("the root", *settings.rootAge, [&](const Phylogeny& tree) { return clock.crownOf(tree); });
    }
    for (std::size_t index = 0; index < settings.calibrations.size(); ++index) {
        const Calibration& calibration = settings.calibrations[index];
        const auto nodeOf = [&](const Phylogeny& tree) { return clock.calibratedNodes(tree)[index]; };
        judge(calibration.name(), calibration.age, nodeOf);
        std::vector<double> sizes(trees.size());
        std::ranges::transform(trees, sizes.begin(),
                               [&](const Phylogeny* tree) { return tree->innerNodesFrom(nodeOf(*tree)).size() + 1; });
        std::ranges::sort(sizes);
        result.notes.push_back(fmt::format("calibration_{} is the age of {}, which in the median tree has {} tips.",
                                           index + 1, calibration.name(), sizes[sizes.size() / 2]));
    }
}

} // namespace ramify
