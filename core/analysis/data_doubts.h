#pragma once

#include "analysis/warning.h"
#include "data/dataset.h"

#include <vector>

namespace ramify {

/// `possible-outgroup` and `burn-in`: signs that the tree is not the one that the user means to analyse.
std::vector<Warning> treeWarnings(const Dataset& dataset);

/// For choosing models by the trait. A third state with only a tip or two is more likely a slip of the pen than a
/// reason to change models, so it is an InputError that says how to settle it.
void refuseStrayStates(const TipStates& states);

} // namespace ramify
