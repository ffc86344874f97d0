#pragma once

#include "base/job.h"
#include "mcmc/tree_posterior.h"

#include <functional>

namespace ramify {

/// A tree built by adding the taxa in random order, each where it costs the fewest changes.
Phylogeny parsimonyStart(const TreePosterior& posterior, Random& random, const Job& job);

/// Adds the posterior's further taxa in that way to a tree of its first ones, which keeps its lengths and parameters.
/// Nothing if no place for them keeps the ingroup a clade.
std::optional<Phylogeny> withFurtherTaxa(const Phylogeny& tree, const TreePosterior& posterior, Random& random,
                                         const Job& job);

/// Roots a tree where that is allowed and its tips are most nearly level, and gives it heights that follow its lengths.
void dateRoughly(Phylogeny& tree, const std::function<bool(const Phylogeny&)>& isAllowed);

} // namespace ramify
