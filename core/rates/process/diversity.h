#pragma once

#include "rates/model/likelihood.h"

namespace ramify {

/// With N species alive, speciation is max(0, initial - (initial - extinction) N / capacity) (Etienne et al. 2012).
struct DiversityRates {
    double initial = 0;
    double extinction = 0;
    double capacity = 0;

    double speciationAt(double species) const {
        return std::max(0.0, initial - (initial - extinction) * species / capacity);
    }
    /// No clade grows past this many species. It may be infinite.
    double ceiling() const {
        return initial > extinction ? std::ceil(initial * capacity / (initial - extinction)) : HUGE_VAL;
    }
};

/// The exact likelihood follows the number of species that the tree does not show. Each living species is sampled with
/// one chance, so it tends to that of constant rates as the capacity grows. Rates that need too many steps are
/// impossible.
double diversityLoglik(const DatedTree& tree, double sampling, bool conditioned, const DiversityRates& rates);

/// The rates must be possible.
RateMap diversityMap(const DatedTree& tree, double sampling, const DiversityRates& rates, Random& random);

/// Grows a clade from a crown of this age, until both sides survive and it has about `tips` sampled species.
std::optional<SimulatedTree> simulateDiversityLike(const DiversityRates& rates, double sampling, double crownAge,
                                                   NodeId tips, Random& random);

/// Grows a clade from one lineage until it first has tips / sampling species, and samples exactly `tips` of them.
std::optional<SimulatedTree> simulateDiversity(const DiversityRates& rates, double sampling, NodeId tips,
                                               Random& random);

} // namespace ramify
