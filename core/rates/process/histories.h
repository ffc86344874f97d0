#pragma once

#include "rates/model/model.h"

namespace ramify {

/// In these histories all species are alike. The first lineage speciates at the rate 1 and dies at `epsilon`. A clade
/// is stopped just before the first event that finds tips / sampling species alive, and exactly `tips` are sampled. It
/// is started again up to 100 times, and the result is empty if none gets there.
///
/// The capacity is 1 + exp(-fullness) times the final number of species. The clade stops within one e-fold of growth
/// after the time at which it is expected to be that full.
std::optional<SimulatedTree> simulateFilling(double epsilon, double fullness, double sampling, NodeId tips,
                                             Random& random, const Job& job);
/// When the clade first has `size` times its final number of species, all but a share of them die.
std::optional<SimulatedTree> simulateMassExtinction(double epsilon, double size, double survival, double sampling,
                                                    NodeId tips, Random& random, const Job& job);

/// Returns the same tree with each split at another age. The map must not fall, and takes shares of the crown age.
DatedTree withAges(const DatedTree& tree, const std::function<double(double)>& age);
/// Rates that were constant now fall exponentially, by this factor since the crown.
DatedTree slowedDown(const DatedTree& tree, double factor);

} // namespace ramify
