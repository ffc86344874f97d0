#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <string>
#include <vector>

namespace ramify {

namespace inputs {
constexpr const char* ages = "ages of the splits";
constexpr const char* lengths = "branch lengths";
constexpr const char* balance = "sizes of sister clades";
constexpr const char* localRates = "how fast neighbouring lineages split";
constexpr const char* sampling = "sampling fraction";
constexpr const char* size = "number of tips";
constexpr const char* trait = "trait";
} // namespace inputs

/// So many neighbouring inputs of a network tell it one thing, which has this name for people.
struct InputRun {
    std::string name;
    int count = 0;
};

/// These describe, in order, the numbers that a network is given for each node and for the whole tree.
struct InputNames {
    std::vector<InputRun> channels{};
    std::vector<InputRun> extras{};
};

/// A graph network is shown the tree rescaled to a mean branch length of 1. All the numbers are of order 1, and do not
/// depend on how the nodes were turned in the file.
struct GraphInput {
    /// Each inner node has a row, in the tree's own order of rising age. Its children go as in the CDV.
    std::vector<float> channels;
    std::vector<float> extras;
    /// These count the young, the middle and the old nodes.
    std::array<NodeId, 3> segments{};
};

/// The sampling is one fraction, or one for each state.
GraphInput encodeGraph(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling);
InputNames graphInputNames(int states, bool measured);

} // namespace ramify
