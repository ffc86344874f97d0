#pragma once

#include "rates/model/likelihood.h"
#include "rates/process/rates.h"
#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <array>
#include <span>
#include <vector>

namespace ramify {

/// A plan lays a tree out for a sweep from the present to the root, with time in units of the crown age.
///
/// A lineage that waits for its parent keeps its partial likelihoods in a slot. The first slots hold the tips, one
/// for each pattern of states; the others are reused, so that the sweep stays in the cache.
struct PruningPlan {
    struct Step {
        double age = 0;
        std::array<int, 2> from{};
        int to = 0;
        /// The branch above has no length, or there is none.
        bool atParent = false;
        /// This is no split, but the top of the branch that leads to a clade.
        bool stem = false;
    };

    /// `tips` has one set for each tip, or is empty for a tree without a trait.
    PruningPlan(const DatedTree& tree, const std::vector<StateSet>& tips);
    /// Divides a whole tree's plan into one for each clade, which ends at its stem, and a last one for the rest.
    std::vector<PruningPlan> dividedInto(const DatedTree& tree, std::span<const SampledClade> clades) const;

    int tipCount() const { return static_cast<int>(steps.size()) + 1; }

    /// Its sweep does not stay in the cache.
    bool isLarge() const { return steps.size() > 1000; }

    double crownAge = 0;
    /// After the patterns, this many slots hold clades as they are at their parents.
    int cladeCount = 0;
    /// Step i is node tipCount() + i of the tree.
    std::vector<Step> steps;
    std::vector<std::array<NodeId, 2>> children;
    std::vector<StateSet> patterns;
    /// Each tip has this place in `patterns`.
    std::vector<int> tipPatterns;
    int slotCount = 0;

private:
    PruningPlan() = default;
};

/// Returns the likelihood from each state's partial likelihood at the root, its speciation rate there, and its chance
/// of leaving a sampled descendant. `observed` is needed only where the root's state is given.
double likelihoodAtRoot(const Conditioning& conditioning, std::span<const double> partials,
                        std::span<const double> speciation, std::span<const double> survival,
                        std::span<const int> observed = {}, std::span<const SplitEvent> splits = {});

/// This is the likelihood of a state-dependent process on one tree, as a function of its rates. It is thread-safe.
class Pruning {
public:
    /// `tips` is empty for a process that shows one state; `sampling` has a fraction for each state that it shows.
    Pruning(const DatedTree& tree, const std::vector<StateSet>& tips, std::vector<double> sampling,
            const Conditioning& conditioning, const std::vector<SampledClade>& clades = {});

    /// Adds each process's log-likelihood to its place in `logliks`, and skips those that are minus infinity already.
    /// Rates that are too fast to follow along the tree count as impossible.
    /// If there are `slopes`, each is given the derivatives of its process's log-likelihood by the rates.
    void addTo(std::span<double> logliks, std::span<const Rates> processes, std::span<Rates> slopes = {},
               Precision precision = Precision::Fine) const;

    /// Returns the marginal probability of each state of the process, node by node. The rates must be possible.
    std::vector<double> marginalStates(const Rates& process) const;

private:
    bool withinReach(const Rates& process) const;
    /// Returns false, and adds nothing, if the processes together need too many steps.
    bool sweep(std::span<const Rates* const> processes, std::span<Rates* const> slopes,
               std::span<double* const> logliks, double tolerance) const;

    PruningPlan m_plan;
    std::vector<double> m_sampling;
    Conditioning m_conditioning;
    /// These three are empty where no clade has a sampling fraction of its own.
    std::vector<SampledClade> m_clades;
    std::vector<PruningPlan> m_parts;
    std::optional<SamplingRegions> m_regions;
};

} // namespace ramify
