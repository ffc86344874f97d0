#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <span>
#include <string>
#include <vector>

namespace ramify {

constexpr std::size_t treeStatisticCount = 97;

/// Returns the names of summaryStatistics() for a trait with these states.
std::vector<std::string> statisticNames(const std::vector<std::string>& stateLabels);

/// Returns the 97 statistics of Lambert et al. (2023) on the rescaled tree, then each state's number of tips, then each
/// state's phylogenetic diversity. A statistic of nothing, such as the mean of no branches, is 0.
std::vector<double> summaryStatistics(const DatedTree& tree, const TipStates& states);

/// Says in up to three phrases, each of which completes "the tree has", what the named statistics show that lie over
/// two standard deviations from those of other trees.
std::vector<std::string> departuresInWords(const std::vector<std::string>& names, std::span<const double> scores);

} // namespace ramify
