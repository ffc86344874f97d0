#pragma once

#include "rates/model/likelihood.h"

#include <functional>

namespace ramify {

/// All lineages share these rates. With a covariate x of the age t, speciation is
/// speciation exp(alpha x) (1 - dip exp(-t / dipLength)), and extinction is extinction exp(beta x).
struct TimeRates {
    double speciation = 0;
    double alpha = 0;
    double extinction = 0;
    double beta = 0;
    double dip = 0;
    double dipLength = 1;
};

/// This lays a tree out for one sweep of Simpson's rule from the present to the root.
struct TimePlan {
    struct Cell {
        double width = 0;
        /// These are the age at the older end, and the covariate in the middle and at that end.
        double age = 0;
        double middle = 0;
        double end = 0;
    };
    /// A term lies at the older end of a cell. It is a split, or else the top of the branch that leads to a clade.
    struct Term {
        int cell = 0;
        /// This is 1 over the sampling fraction there.
        double species = 1;
        /// This is the same above the clade, or 0 for a split.
        double outerSpecies = 0;
    };

    /// The covariate is smooth between the `knots`, which are ages in any order.
    TimePlan(const DatedTree& tree, const SamplingRegions& regions, std::vector<double> knots,
             const std::function<double(double)>& covariate);

    /// The first cell has no width, and lies at the present.
    std::vector<Cell> cells;
    std::vector<Term> terms;
    double rootSpecies = 1;
};

namespace kernel {

/// Gives the log-likelihood of each of up to laneCount() sets of rates. Rates that are too fast to follow are
/// impossible.
void sweepTime(const TimePlan& plan, std::span<const TimeRates> rates, bool conditioned, double* logliks);

} // namespace kernel
} // namespace ramify
