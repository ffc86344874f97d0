#pragma once

#include "tree/dated_tree.h"

#include <span>

namespace ramify {

/// A clade, with the branch that leads to it, has a sampling fraction of its own. The clades of one tree do not
/// overlap, and none is the whole tree.
struct SampledClade {
    /// This is the clade's oldest node, which may be a tip.
    NodeId crown = noNode;
    double fraction = 1;

    RAMIFY_FIELDS(crown, fraction)
};

/// Returns for each node the place of its clade among `clades`, or -1 for the rest of the tree.
std::vector<int> cladeOfEachNode(const DatedTree& tree, std::span<const SampledClade> clades);

/// A region holds all the branches that have one sampling fraction. The root is in the first.
struct SamplingRegions {
    SamplingRegions(const DatedTree& tree, double rest, std::span<const SampledClade> clades);

    /// Returns the tips over the species that they stand for.
    double pooled() const;

    std::vector<double> fractions;
    /// Each node, with the branch above it, is in this region.
    std::vector<int> ofNode;
};

} // namespace ramify
