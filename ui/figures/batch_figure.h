#pragma once

#include "analysis/batch.h"
#include "figures/figure.h"

namespace ramify {

/// The headline estimates of every tree, in a panel for each quantity.
Figure batchFigure(const std::vector<TreeEstimate>& batch);

/// "3 Ericaceae", or "3" for a tree without a name.
std::string treeTitle(const TreeEstimate& tree);

} // namespace ramify
