#pragma once

#include "rates/model/likelihood.h"
#include "rates/process/rates.h"

namespace ramify {

/// At each age, every speciation rate is multiplied by the first number, and every extinction rate by the second.
using RateFactors = std::function<std::array<double, 2>(double age)>;

/// This is the process that a tree of sampled species follows by itself. With S the chance of leaving a sampled
/// descendant, its lineages split at the rate lambda S, change from state i to j at the rate q S(j) / S(i), and never
/// die. So a tree costs the same at any sampling and extinction, and both sides of its crown survive. A
/// split with changes is seen as one where both daughters leave descendants, and as a change where only one does.
class ReconstructedProcess {
public:
    /// `sampling` is one fraction, or one for each observed state. The process is followed back to the age `oldest`,
    /// or only until lineages are expected to have `enough` descendants. Empty factors stand for constant rates.
    ReconstructedProcess(Rates rates, const RateFactors& factors, const std::vector<double>& sampling, double oldest,
                         double enough = HUGE_VAL);

    /// The crown has the oldest age, and a state that is drawn with these weights. With one state the tree has exactly
    /// `tips` tips, and otherwise about as many.
    std::optional<SimulatedTree> simulateLike(NodeId tips, std::span<const double> rootWeights, Random& random) const;

    /// The tree has exactly `tips` tips, and whatever age that takes. With several states, up to 2% more species are
    /// simulated, and then left out at random.
    std::optional<SimulatedTree> simulateAtAnyAge(NodeId tips, Random& random) const;

    /// Returns on the grid the rate at which a lineage in this state splits.
    std::vector<double> splitRates(const AgeGrid& grid, int state = 0) const;

    /// Draws histories of the observed states on a tree that has the oldest age, given its tips and the probabilities
    /// of the root's states.
    std::vector<ChangeMap> mapChanges(const DatedTree& tree, const std::vector<StateSet>& tips,
                                      std::span<const double> root, std::size_t count, Random& random) const;

private:
    class Mapper;

    /// A growing tree lists each node after its parent.
    struct Node {
        int parent;
        int state;
        double age;
    };

    bool addSlice(const RateFactors& factors, double end, bool forced);
    /// Returns the slice in which the state's hazard has this value, and the age.
    std::pair<std::size_t, double> ageAt(int state, double hazard) const;
    double hazardAt(int state, std::size_t slice, double age) const;
    /// Fills in the rate at which a lineage is seen to change from one state to each.
    void changeRates(int from, std::size_t slice, std::span<double> rates) const;
    /// Returns the rate at which a split is seen, times the parent's chance of survival.
    double seenRate(const SplitEvent& split, std::size_t slice) const {
        return split.rate * m_survival[split.first][slice] * m_survival[split.second][slice];
    }
    /// Draws how a lineage splits, by the rates at which its splits are seen times a factor for each.
    const SplitEvent& drawSplit(int state, std::size_t slice, const std::function<double(const SplitEvent&)>& factor,
                                Random& random) const;
    void addSlices(const RateFactors& factors, const std::vector<double>& sampling, double oldest, double enough);
    std::vector<double> drawAges(std::size_t count, Random& random) const;
    /// Returns the number of tips, and stops as soon as that is above `most`.
    NodeId grow(double crownAge, int rootState, double most, std::vector<Node>& nodes, Random& random) const;
    SimulatedTree treeOf(const std::vector<Node>& nodes, NodeId grown, NodeId kept, Random& random) const;

    Rates m_rates;
    /// Each state has its ordered splits here.
    std::vector<std::vector<SplitEvent>> m_splits;
    /// These are the borders of slices in which the hazards count as constant. There are none if it takes too many.
    std::vector<double> m_ages{0};
    /// Each state has at each border its chance of survival, and the integrals of its rates of splitting and of any
    /// event.
    std::vector<std::vector<double>> m_survival;
    std::vector<std::vector<double>> m_splitting;
    std::vector<std::vector<double>> m_hazards;
    /// Each state has the slices that reach these many even steps of its whole hazard, where searches begin.
    static constexpr std::uint32_t guideSteps = 2048;
    std::vector<std::vector<std::uint32_t>> m_guides;
};

/// The ages are those of the splits, in ascending order. All orders of joining are equally likely.
SimulatedTree treeWithAges(const std::vector<double>& ages, Random& random);

/// Calls `attempt` with the sizes that are near enough to `tips` until it gives a tree. They lie within 15%, and widen
/// only where such trees are rare.
std::optional<SimulatedTree> untilAboutSize(NodeId tips,
                                            const std::function<std::optional<SimulatedTree>(Range)>& attempt);

} // namespace ramify
