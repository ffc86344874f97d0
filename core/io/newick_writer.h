#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <span>

namespace ramify {

/// The text is one line that ends with the semicolon. Each tip carries [&&NHX:state=LABEL] if there is a trait:
/// {"0","1"} for a tip that may be either, ? for one that may be any. Lengths are written in full, so the ages read
/// back to rounding. Without a trait, each tip may carry its speciation rate as [&&NHX:lambda=RATE].
std::string toNewick(const DatedTree& tree, const TipStates& states = {}, std::span<const double> speciation = {});

} // namespace ramify
