#include "numeric/lockstep.h"
#include "numeric/samplers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

struct HamiltonianChain {
    Random random;
    Point point;
    Slope slope{};
};

struct Stretch {
    std::vector<Point> draws;
    /// This is the sum of the chances that each trajectory had of being accepted.
    double accepted = 0;
};

void addMultiple(Point& sum, double factor, const Point& other) {
    std::ranges::transform(sum, other, sum.begin(), [&](double own, double more) { return own + factor * more; });
}

double energyOf(const Slope& slope, const Point& momentum) {
    return std::inner_product(momentum.begin(), momentum.end(), momentum.begin(), 0.0) / 2 - slope.value;
}

/// Follows `count` trajectories in the coordinates in which `shape` is a standard one. A trajectory may pass through
/// points that the density rules out.
Task<Stretch> follow(Probe& probe, HamiltonianChain& chain, const StudentT& shape, double usualStep, int count) {
    // A trajectory whose energy varies by more has gone astray. The rule is the same in both directions.
    constexpr double astray = 30;
    constexpr double mostSteps = 24;
    if (chain.slope.gradient.empty()) {
        chain.slope = co_await probe.at(chain.point);
    }
    Stretch stretch;
    for (int trajectory = 0; trajectory < count; ++trajectory) {
        // Short steps get out of narrow places, and a normal is forgotten after a time of pi / 2.
        const double step = usualStep * chain.random.uniform(0.6, 1.3);
        const auto steps = std::lround(std::clamp(chain.random.uniform(1.3, 2.6) / usualStep, 1.0, mostSteps));
        Point momentum(chain.point.size());
        std::ranges::generate(momentum, [&] { return chain.random.normal(); });
        Point point = chain.point;
        Slope slope = chain.slope;
        Point force = shape.transposedFactorTimes(slope.gradient);
        const double before = energyOf(slope, momentum);
        Range energies{before, before};
        double energy = before;
        for (int taken = 0; taken < steps && energies.high - energies.low < astray; ++taken) {
            addMultiple(momentum, step / 2, force);
            addMultiple(point, step, shape.factorTimes(momentum));
            slope = co_await probe.at(point);
            force = shape.transposedFactorTimes(slope.gradient);
            addMultiple(momentum, step / 2, force);
            if (energy = energyOf(slope, momentum); std::isfinite(energy)) {
                energies = {std::min(energies.low, energy), std::max(energies.high, energy)};
            }
        }
        const bool counts = std::isfinite(energy) && energies.high - energies.low < astray;
        const double chance = counts ? std::min(1.0, std::exp(before - energy)) : 0;
        if (chain.random.uniform() < chance) {
            chain.point = std::move(point);
            chain.slope = std::move(slope);
        }
        // Shorter steps would not help a trajectory that ends where it may not.
        stretch.accepted += std::isfinite(energy) ? chance : 0.5;
        stretch.draws.push_back(chain.point);
    }
    co_return stretch;
}

} // namespace

WeightedSample sampleByTrajectories(const Objective& density, const WeightedSample& rough, const StudentT& proposal,
                                    const std::function<Point(const Point&)>& watched, double wantedSize,
                                    std::uint64_t seed, const Job& job) {
    constexpr int warmingStages = 3;
    constexpr int mostStages = 24;
    constexpr int drawsInStage = 4;
    constexpr double wantedAcceptance = 0.72;
    std::vector<HamiltonianChain> chains;
    chains.reserve(chainCount);
    for (std::size_t chain = 0; chain < chainCount; ++chain) {
        Random random(seed, chain);
        const Point& start = rough.points[random.weighted(rough.weights)];
        chains.push_back({random, start});
    }
    StudentT shape = proposal.refitted(rough.points, rough.weights, rough.effectiveSize);
    double step = 0.8 / std::pow(static_cast<double>(rough.points[0].size()), 0.25);
    WeightedSample sample;
    std::vector<Point> numbers;
    for (int stage = 0; stage < mostStages && (stage < warmingStages + 2 || sample.effectiveSize < wantedSize);
         ++stage) {
        job.report(1 - std::pow(0.8, stage));
        const std::vector<Stretch> stretches =
            inLockstep(density, chainCount, job.quiet(), [&](std::size_t chain, Probe& probe) {
                return follow(probe, chains[chain], shape, step, drawsInStage);
            });
        if (stage <= warmingStages) {
            sample.points.clear();
        }
        double accepted = 0;
        for (std::size_t draw = 0; draw < chainCount * drawsInStage; ++draw) {
            const Stretch& stretch = stretches[draw % chainCount];
            sample.points.push_back(stretch.draws[draw / chainCount]);
            accepted += stretch.accepted / (chainCount * drawsInStage * drawsInStage);
        }
        const auto draws = static_cast<double>(sample.points.size());
        sample.weights.assign(sample.points.size(), 1 / draws);
        if (stage < warmingStages) {
            step *= std::exp(1.3 * (accepted - wantedAcceptance));
            shape = stage + 1 < warmingStages ? shape.refitted(sample.points, sample.weights, draws / 2) : shape;
        } else {
            std::transform(sample.points.begin() + std::ssize(numbers), sample.points.end(),
                           std::back_inserter(numbers), watched);
            sample.effectiveSize = effectiveSizeOfChains(numbers);
        }
    }
    return sample;
}

} // namespace ramify
