#pragma once

#include "analysis/warning.h"
#include "data/dataset.h"

#include <vector>

namespace ramify {

/// `trees-untrusted`, `possible-outgroup`, `relative-time` and `burn-in`: signs that the tree is not the one that the
/// user means to analyse.
std::vector<Warning> treeWarnings(const Dataset& dataset);
/// Opens the headline with a caution, once, if `trees-untrusted` is among the warnings.
void castDoubt(std::string& headline, const std::vector<Warning>& warnings);

/// For choosing models by the trait. A third state with only a tip or two is more likely a slip of the pen than a
/// reason to change models, so it is an InputError that says how to settle it.
void refuseStrayStates(const TipStates& states);

} // namespace ramify
