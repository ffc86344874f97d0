#pragma once

#include "base/job.h"
#include "rates/neural/bundle.h"
#include "tree/set_entry.h"

namespace ramify {

/// Gives each of these trees one kind of input from another of them, and measures how much each answer's error grows
/// (Breiman 2001). An answer can rest on a kind without needing it, since the kinds overlap in what they tell.
std::vector<Importance> permutationImportance(const Bundle& bundle, const std::vector<SetEntry>& entries,
                                              const Job& job);

} // namespace ramify
