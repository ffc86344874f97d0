#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

namespace ramify {

/// Returns the fewest changes that explain the tips' states (Fitch 1971).
int fewestChanges(const DatedTree& tree, std::vector<StateSet> sets);

/// Returns for each tip the length of its path to the root, in which each branch counts half as much as the one below
/// (Redding and Mooers 2006). One over that is the tip's DR statistic.
std::vector<double> equalSplits(const DatedTree& tree);

} // namespace ramify
