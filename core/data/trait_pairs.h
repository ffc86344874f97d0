#pragma once

#include "data/dataset.h"

namespace ramify {

/// Gives the dataset the combinations of its trait with that of another on the same tree. Only those that some tip is
/// known to have become states, such as "herb+wind".
void combineTraits(Dataset& first, const Dataset& second);

/// Returns the tips' states in the first (0) or the second (1) of two traits that were combined.
std::vector<StateSet> traitOfPair(const Dataset& dataset, int part);

} // namespace ramify
