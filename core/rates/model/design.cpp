#include "rates/model/design.h"

#include "base/error.h"
#include "base/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

constexpr int maxDesignTips = 1'000'000;
constexpr int maxLivingSpecies = 10'000'000;
constexpr int maxParameterDraws = 200;

/// On each axis of the unit cube, exactly one point falls in each of `count` equal intervals (McKay et al. 1979).
std::vector<std::vector<double>> latinHypercube(std::size_t count, int dimension, Random& random) {
    std::vector<std::vector<double>> points(count, std::vector<double>(dimension));
    std::vector<double> strata(count);
    std::iota(strata.begin(), strata.end(), 0);
    for (int axis = 0; axis < dimension; ++axis) {
        random.shuffle(strata);
        for (std::size_t point = 0; point < count; ++point) {
            points[point][axis] = (strata[point] + random.uniform()) / static_cast<double>(count);
        }
    }
    return points;
}

NodeId drawSize(const Design& design, double unit) {
    const double low = design.tips.low;
    const double end = design.tips.high + 1;
    double size = std::lerp(low, end, unit);
    if (design.sizes == Design::Sizes::LogUniform) {
        size = low * std::pow(end / low, unit);
    } else if (design.sizes == Design::Sizes::MostlySmall) {
        size = std::pow(std::lerp(std::pow(low, -0.6), std::pow(end, -0.6), unit), -1 / 0.6);
    }
    return static_cast<NodeId>(std::clamp(size, low, design.tips.high));
}

std::vector<double> drawSampling(const Design& design, double unit, Random& random) {
    std::vector<double> sampling{design.sampling.at(unit)};
    if (design.samplingPerState && random.uniform() < 0.5) {
        while (sampling.size() < design.model.stateLabels().size()) {
            sampling.push_back(design.sampling.at(random.uniform()));
        }
    }
    return sampling;
}

std::vector<double> drawParameters(const Design& design, std::span<const double> unit, Random& random) {
    if (!design.parameters.empty()) {
        return design.parameters;
    }
    return design.paperPrior ? design.paperPrior->draw(unit) : design.model.drawParameters(random);
}

/// The point's first two coordinates give the size and the sampling, and the others the parameters.
SetEntry simulatePoint(const Design& design, std::vector<double> point, Random& random, const Job& job) {
    const Model& model = design.model;
    const NodeId tips = drawSize(design, point[0]);
    const std::vector<double> sampling = drawSampling(design, point[1], random);
    for (int draw = 0; draw < maxParameterDraws; ++draw) {
        const std::vector<double> parameters = drawParameters(design, std::span(point).subspan(2), random);
        if (auto simulated = model.simulate(parameters, sampling, tips, random, job)) {
            TipStates states = statesOf(model, std::move(simulated->states));
            if (design.unknownShare > 0 && random.uniform() < 0.5) {
                hideStates(states, static_cast<std::size_t>(random.uniform(0, design.unknownShare) * tips), random);
            }
            return {std::move(simulated->tree), std::move(states), sampling, model.report(parameters),
                    std::move(simulated->speciation)};
        }
        std::generate(point.begin(), point.end(), [&] { return random.uniform(); });
        job.throwIfCancelled();
    }
    throw InputError(fmt::format("With these rates a clade hardly ever grows to {} sampled species. Let it grow "
                                 "more, as by less extinction, or ask for fewer tips.",
                                 tips));
}

void requireWithin(const Range& range, const Range& allowed, std::string_view what) {
    if (!(range.low <= range.high && allowed.contains(range.low) && allowed.contains(range.high))) {
        throw InputError(
            fmt::format("The range of {} must rise and lie within {:.10g} to {:.10g}, but is {:.10g} to {:.10g}.", what,
                        allowed.low, allowed.high, range.low, range.high));
    }
}

} // namespace

TipStates statesOf(const Model& model, std::vector<StateSet> tips) {
    return model.stateLabels().empty() ? TipStates() : TipStates{model.stateLabels(), std::move(tips)};
}

void hideStates(TipStates& states, std::size_t count, Random& random) {
    std::vector<std::size_t> tips(states.tips.size());
    std::iota(tips.begin(), tips.end(), 0);
    random.shuffle(tips);
    for (std::size_t hidden = 0; hidden < std::min(count, tips.size()); ++hidden) {
        states.tips[tips[hidden]] = states.anyState();
    }
}

void validateDesign(const Design& design) {
    requireWithin(design.tips, {2, maxDesignTips}, "tips");
    requireWithin(design.sampling, {1e-4, 1}, "sampling fractions");
    requireWithin({0, design.unknownShare}, {0, 1}, "unknown states");
    if (design.tips.low != std::floor(design.tips.low) || design.tips.high != std::floor(design.tips.high)) {
        throw InputError("The numbers of tips must be whole numbers.");
    }
    if (const double species = design.tips.high / design.sampling.low; species > maxLivingSpecies) {
        throw InputError(fmt::format("These tips and sampling fractions need clades of {:.0f} living species, and the "
                                     "limit is {}.",
                                     species, maxLivingSpecies));
    }
    if (const auto& prior = design.paperPrior) {
        requireWithin(prior->extinctionFraction, {0, 1}, "extinction fractions");
        if (prior->states > 1) {
            requireWithin(prior->speciationRatio, {1e-4, 1}, "the ratio of the speciation rates");
            requireWithin(prior->transitionRatio, {1e-6, 100}, "the ratio of transition to speciation");
        }
    }
    if (const std::size_t classes = design.model.info().classes.size(); classes > 0 && !design.parameters.empty()) {
        throw InputError(fmt::format("The model {} is a mixture of {} processes, and takes no parameters.",
                                     design.model.name(), classes));
    }
    if (!design.parameters.empty()) {
        design.model.requireValid(design.parameters);
    }
}

std::string describeParameters(const Design& design) {
    if (!design.paperPrior) {
        return design.model.describePrior();
    }
    const auto uniform = [](std::string_view what, const Range& range) {
        return fmt::format("{} uniform from {:g} to {:g}", what, range.low, range.high);
    };
    const PaperPrior& prior = *design.paperPrior;
    std::string words = uniform("Extinction fraction", prior.extinctionFraction);
    if (prior.states > 1) {
        words += uniform("; smaller over larger speciation rate", prior.speciationRatio) +
                 uniform("; transition rate over larger speciation rate", prior.transitionRatio);
    }
    return words + "; any time scale.";
}

std::vector<SetEntry> simulateDesign(const Design& design, std::size_t count, std::uint64_t seed, const Job& job) {
    Random cubeRandom(seed, count);
    const auto points = latinHypercube(count, 2 + (design.paperPrior ? design.paperPrior->dimension() : 0), cubeRandom);
    std::vector<std::optional<SetEntry>> simulated(count);
    parallelFor(count, job, [&](std::size_t index) {
        Random random(seed, index);
        simulated[index] = simulatePoint(design, points[index], random, job);
    });
    std::vector<SetEntry> entries;
    entries.reserve(count);
    for (auto& entry : simulated) {
        entries.push_back(std::move(*entry));
    }
    return entries;
}

} // namespace ramify
