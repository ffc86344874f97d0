#pragma once

#include "rates/model/model.h"

namespace ramify {

/// Draws a trait of two states that does nothing to the tree, in one of the many ways that real traits evolve.
std::vector<StateSet> drawNeutralTrait(const DatedTree& tree, Random& random);

/// Keeps exactly so many tips, each with a chance that goes with the sampling of its state.
SimulatedTree sampledByState(const SimulatedTree& whole, const std::vector<double>& sampling, NodeId tips,
                             Random& random);

/// Gives a tree with a trait of two states some of the faults of real data: rates that slowed down, a lack of young
/// species, a time without splits, imprecise ages and misscored tips.
SimulatedTree blurred(SimulatedTree simulated, Random& random);

} // namespace ramify
