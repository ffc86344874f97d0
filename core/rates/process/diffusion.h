#pragma once

#include "rates/model/likelihood.h"
#include "rates/process/birth_death.h"
#include "rates/process/survival_grid.h"

namespace ramify {

/// This is the likelihood of QuaSSE on one tree. Each value at the root is weighted by its own likelihood. It is
/// thread-safe.
///
/// It is the product of three factors: the closed form of birth and death at one reference rate, the closed form of
/// Brownian motion, and the mean, over Brownian histories that end in the tips' values, of what the differences from
/// the reference rate add. Only the last is found numerically. It is a smooth function of each node's standard score,
/// so a few Hermite polynomials hold it, however narrow the tips' errors are.
class DiffusionLikelihood {
public:
    /// Every measurement that is known must have an error above 0. `usualDiffusion` is about what the trait shows.
    DiffusionLikelihood(DatedTree tree, const TipStates& trait, double usualDiffusion, double sampling,
                        bool conditionOnSurvival);

    /// Rates that the grid cannot hold count as impossible.
    double operator()(const DiffusionRates& rates) const;
    /// The rates of these two must be possible.
    NodeHistory history(const DiffusionRates& rates) const;
    /// The tips get the errors and gaps of real tips that are picked at random. It refers to this likelihood.
    Simulator simulator(const DiffusionRates& rates) const;

private:
    class Sweep;

    /// How finely the rates are followed changes in a few large steps, so that points a finite difference apart agree.
    struct Resolution {
        SurvivalGrid::Layout layout;
        /// This is the curve's sharpness, allowing for diffusion that is faster than usual.
        double sharpness = 0;
        double piecesPerTime = 0;
    };

    std::optional<Resolution> resolutionFor(const DiffusionRates& rates) const;
    double referenceRate(const DiffusionRates& rates) const;

    DatedTree m_tree;
    std::vector<Measurement> m_tips;
    double m_usualDiffusion;
    double m_sampling;
    bool m_conditionOnSurvival;
    /// The first is never conditioned on survival.
    BirthDeathLikelihood m_birthDeath;
    BirthDeathLikelihood m_constant;
    double m_splitRate;
    Range m_range;
    double m_median = 0;
    /// Under the usual diffusion, this is about the largest standard deviation of the trait along each branch.
    std::vector<double> m_spreads;
};

} // namespace ramify
