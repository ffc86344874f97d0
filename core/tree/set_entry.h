#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

namespace ramify {

/// An entry is one simulated tree with its truth.
struct SetEntry {
    DatedTree tree;
    /// Every entry of a set has the same labels, also where its tree shows only one of the states.
    TipStates states;
    /// There is one fraction, or one for each state.
    std::vector<double> sampling;
    /// There is one value for each of the set's parameters.
    std::vector<double> truth;
    /// Where they are known, the tips and then perhaps the inner nodes have their true speciation rates.
    std::vector<double> speciation{};
};

} // namespace ramify
