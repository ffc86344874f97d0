#pragma once

#include "rates/model/model.h"

namespace ramify {

/// Under ClaDS (Maliet et al. 2019) each daughter's speciation rate is its parent's times alpha exp(sigma Z), with Z
/// standard normal, and extinction is epsilon times speciation.
struct CladsRates {
    double alpha = 1;
    double sigma = 0;
    double epsilon = 0;
    double first = 1;
};

/// Under protracted speciation (Etienne and Rosindell 2012) every lineage buds at the rate of initiation, and dies at
/// epsilon times that. A bud belongs to its parent's species until it completes its speciation.
struct ProtractedRates {
    double initiation = 1;
    double completion = 1;
    double epsilon = 0;
};

/// Returns the mean time from the birth of an incipient species until it, or the first of its descendants, completes
/// speciation, given that one does (Etienne et al. 2014).
double speciationDuration(const ProtractedRates& rates);

/// Both grow a clade from one lineage, stop just before the first event that finds tips / sampling species alive, and
/// sample exactly `tips` of them. They start again up to 100 times, and the result is empty if none gets there.
///
/// A clade is also given up once a rate is 10,000 times the first, or a 10,000th of it.
std::optional<SimulatedTree> simulateClads(const CladsRates& rates, double sampling, NodeId tips, Random& random,
                                           const Job& job);
/// One lineage at random stands for each species.
std::optional<SimulatedTree> simulateProtracted(const ProtractedRates& rates, double sampling, NodeId tips,
                                                Random& random, const Job& job);

} // namespace ramify
