#pragma once

#include "base/job.h"
#include "mcmc/tree_posterior.h"
#include "vbpi/support.h"

namespace ramify {

/// The trees of one short MCMC run, in canonical form.
struct Excursion {
    /// Met while the likelihood was flattened. They widen the support.
    std::vector<Phylogeny> hot;
    /// Met afterwards, under the posterior itself.
    std::vector<Phylogeny> cold;
    /// The mean log-density of the cold trees.
    double level = 0;
};

/// Finds where the posterior lies, by short MCMC runs from many starts. Each is heated and cooled again, so that it
/// can cross to another peak. Chains seldom cross on their own, so the runs say little of the peaks' weights.
class Explorer {
public:
    /// Runs start from the `earlier` trees if there are any, which may lack the last taxa, and otherwise from
    /// parsimony trees. It refers to all its arguments, and adds to the excursions.
    Explorer(const TreePosterior& posterior, std::span<const Phylogeny> earlier, std::vector<Excursion>& excursions);

    /// Makes some more runs. Returns the share of their cold trees that the runs before had left outside the support.
    double explore(std::size_t runs, std::uint64_t seed, const Job& job);
    /// Whether the support is as large as memory allows.
    bool full() const;

private:
    Phylogeny start(Random& random, const Job& job) const;
    Excursion excursionFrom(Phylogeny start, double heat, Random& random, const Job& job) const;
    void absorb(Excursion& excursion);

    const TreePosterior& m_posterior;
    std::span<const Phylogeny> m_earlier;
    std::vector<Excursion>& m_excursions;
    Support m_support;
};

/// Those that did not end on a peak far below the best.
std::vector<const Excursion*> worthwhileExcursions(const std::vector<Excursion>& excursions);

} // namespace ramify
