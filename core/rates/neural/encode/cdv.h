#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <cstdint>
#include <vector>

namespace ramify {

/// Networks see a tree in a time unit that makes its mean branch length 1. This is that unit, in the tree's own.
double meanBranchLength(const DatedTree& tree);

/// Real trees have branches of length 0, so times in that unit are floored on their way into a logarithm.
inline float logTime(double time) {
    return 0.6F * std::log(static_cast<float>(time) + 0.01F) + 0.3F;
}

/// The Complete Diversity-reordered Vector of Lambert et al. (2023) is the rescaled tree, read from left to right after
/// turning every node so that the child with more branch length is on the left.
///
/// It does not depend on how the nodes were turned in the file, nor on the time unit.
struct Cdv {
    static constexpr std::int8_t uncertainState = -1;

    /// Each tip has one. The first is the crown age; depths[i] is the distance from the root of the node that joins
    /// tips i - 1 and i.
    std::vector<double> depths;
    /// With a trait, each tip has its state here, from 1, or uncertainState.
    std::vector<std::int8_t> states;
    /// With a measurement, each tip has its value here, or NaN.
    std::vector<double> measurements{};
};

/// Returns the nodes from left to right in the CDV's order: tip, inner node, tip, ..., tip.
std::vector<NodeId> diversityOrder(const DatedTree& tree, const TipStates& states);
/// Returns each node's children in that order.
std::vector<std::array<NodeId, 2>> diversityChildren(const DatedTree& tree, const TipStates& states);
Cdv encodeCdv(const DatedTree& tree, const TipStates& states);

/// Returns the rescaled tree, with its tips numbered from left to right.
DatedTree decodeCdv(const Cdv& cdv);

/// The trait has no states, or two.
int nodeChannelCount(int stateCount);

/// Each inner node, in the CDV's order, gets a row of numbers on it and its surroundings in the rescaled tree.
/// All follow from the CDV and the sampling (one fraction, or one for each state), and are of order 1.
std::vector<float> nodeChannels(const DatedTree& tree, const TipStates& states, const std::vector<double>& sampling);

} // namespace ramify
