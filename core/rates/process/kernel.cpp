#include "rates/process/kernel.h"

#include <cassert>

#define HWY_TARGET_INCLUDE "rates/process/kernel.cpp"
#include <hwy/foreach_target.h>

#include "rates/process/flow_inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

/// This bounds the time of one sweep.
constexpr int mostSlices = 50000;

/// Felsenstein's pruning takes one flow for all branches (Louca and Pennell 2020). A waiting lineage holds its partial
/// likelihoods as they would be at the young border of the slice in which it arose.
template <int Fixed>
class Sweep : Algebra<Fixed> {
public:
    Sweep(const PruningPlan& plan, std::span<const Rates* const> processes, std::span<const double> sampling,
          Workspace& workspace)
        : Algebra<Fixed>(processes[0]->stateCount()), m_slice(processes, sampling, plan.crownAge),
          m_borders(size(), workspace), m_plan(plan),
          m_slots(static_cast<Lanes*>(workspace.slots.atLeast(sizeof(Lanes) * size() * plan.slotCount))) {
        workspace.slotBorders.assign(plan.slotCount, 0);
        m_slotBorders = workspace.slotBorders.data();
        for (int pattern = 0; pattern < std::ssize(plan.patterns); ++pattern) {
            for (int state = 0; state < size(); ++state) {
                const int observed = processes[0]->observed[state];
                slot(pattern)[state] =
                    all((plan.patterns[pattern] & onlyState(observed)) != 0 ? sampling[observed] : 0);
            }
        }
    }

    bool run(std::span<const RootValues> stems, std::span<RootValues> roots) {
        placeClades(stems, roots.size());
        Powers power = hn::Zero(PowerTag());
        int slicesLeft = mostSlices;
        for (const PruningPlan::Step& step : m_plan.steps) {
            // On a large tree the waiting lineages outgrow the cache.
            if (constexpr int ahead = 12; &m_plan.steps.back() - &step >= ahead) {
                prefetch((&step)[ahead]);
            }
            if (HWY_UNLIKELY(!(step.age <= m_slice.end())) && !advanceTo(step.age, m_slice, m_borders, slicesLeft)) {
                return false;
            }
            power =
                power + (HWY_UNLIKELY(m_slice.changesAtSplits() && !step.stem) ? splitWithChanges(step) : split(step));
        }
        report(power, roots);
        for (std::size_t stem = 0; stem < stems.size(); ++stem) {
            roots[stem % roots.size()].logScale += stems[stem].logScale;
        }
        return true;
    }

private:
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;

    /// This takes the place of a border for partial likelihoods that are kept as they are at their parent.
    static constexpr int atParent = -1;

    HWY_INLINE Lanes* slot(int index) const { return m_slots + static_cast<std::ptrdiff_t>(index) * size(); }

    void placeClades(std::span<const RootValues> stems, std::size_t count) {
        for (int clade = 0; clade < m_plan.cladeCount; ++clade) {
            const int place = static_cast<int>(m_plan.patterns.size()) + clade;
            m_slotBorders[place] = atParent;
            for (int state = 0; state < size(); ++state) {
                slot(place)[state] = inLanes(stems.subspan(clade * count, count),
                                             [&](const RootValues& stem) { return stem.partials[state]; });
            }
        }
    }

    HWY_INLINE void prefetch(const PruningPlan::Step& step) const {
        for (const int lineage : step.from) {
            for (int state = 0; state < size(); ++state) {
                hwy::Prefetch(slot(lineage) + state);
            }
        }
    }

    /// Multiplies `partials` by those of a waiting lineage, at the age whose flow is given.
    HWY_INLINE Powers arrive(int lineage, const Lanes* flow, Lanes* partials) {
        const int border = m_slotBorders[lineage];
        Powers power = hn::Zero(PowerTag());
        Lanes carried[capacity];
        Lanes arrived[capacity];
        if (border == atParent) {
            copyLanes(slot(lineage), size(), arrived);
        } else if (border == m_borders.current()) {
            this->multiply(flow, slot(lineage), 1, arrived);
        } else {
            const Lanes* link = m_borders.from(border);
            power = m_borders.powerOf(link);
            this->multiply(link, slot(lineage), 1, carried);
            this->multiply(flow, carried, 1, arrived);
        }
        for (int state = 0; state < size(); ++state) {
            partials[state] = partials[state] * hn::Max(arrived[state], all(0));
        }
        return power;
    }

    HWY_INLINE Powers split(const PruningPlan::Step& step) {
        Lanes flow[capacity * capacity];
        Lanes partials[capacity];
        m_slice.flowAt(step.age, flow);
        for (int state = 0; state < size(); ++state) {
            partials[state] = step.stem ? all(1) : m_slice.speciation(state);
        }
        Powers power = arrive(step.from[0], flow, partials);
        if (HWY_LIKELY(!step.stem)) {
            power = power + arrive(step.from[1], flow, partials);
        }
        return power + leave(step, flow, partials);
    }

    /// This stands apart so that the plain split keeps its numbers in registers.
    HWY_NOINLINE Powers splitWithChanges(const PruningPlan::Step& step) {
        Lanes flow[capacity * capacity];
        Lanes left[capacity];
        Lanes right[capacity];
        Lanes partials[capacity];
        m_slice.flowAt(step.age, flow);
        for (int state = 0; state < size(); ++state) {
            left[state] = right[state] = all(1);
        }
        const Powers power = arrive(step.from[0], flow, left) + arrive(step.from[1], flow, right);
        for (int state = 0; state < size(); ++state) {
            partials[state] = m_slice.speciation(state) * left[state] * right[state];
        }
        m_slice.addSplits(left, right, partials);
        return power + leave(step, flow, partials);
    }

    /// Lets a new lineage wait for its parent.
    HWY_INLINE Powers leave(const PruningPlan::Step& step, Lanes* flow, Lanes* partials) {
        const Powers power = normalise(partials, size());
        if (!step.atParent) {
            this->solve(flow, partials, 1);
        }
        copyLanes(partials, size(), slot(step.to));
        m_slotBorders[step.to] = step.atParent ? atParent : m_borders.current();
        return power;
    }

    void report(Powers power, std::span<RootValues> roots) const {
        Lanes survival[capacity];
        m_slice.survivalAt(m_plan.steps.back().age, survival);
        const auto logScales = logsOf(power);
        for (int state = 0; state < size(); ++state) {
            const auto partials = eachLane(slot(m_plan.steps.back().to)[state]);
            const auto chances = eachLane(survival[state]);
            for (std::size_t lane = 0; lane < roots.size(); ++lane) {
                roots[lane].partials[state] = partials[lane];
                roots[lane].survival[state] = chances[lane];
                roots[lane].logScale = logScales[lane];
            }
        }
    }

    Slice<Fixed> m_slice;
    Borders<Fixed> m_borders;
    const PruningPlan& m_plan;
    Lanes* m_slots;
    int* m_slotBorders = nullptr;
};

template <int Fixed>
HWY_NOINLINE bool pruneAtSize(const PruningPlan& plan, std::span<const Rates* const> processes,
                              std::span<const double> sampling, std::span<const RootValues> stems, RootValues* roots,
                              Workspace& workspace) {
    return Sweep<Fixed>(plan, processes, sampling, workspace).run(stems, {roots, processes.size()});
}

bool pruneLanes(const PruningPlan& plan, std::span<const Rates* const> processes, std::span<const double> sampling,
                std::span<const RootValues> stems, RootValues* roots, Workspace& workspace) {
    switch (processes[0]->stateCount()) {
    case 2:
        return pruneAtSize<2>(plan, processes, sampling, stems, roots, workspace);
    case 3:
        return pruneAtSize<3>(plan, processes, sampling, stems, roots, workspace);
    case 4:
        return pruneAtSize<4>(plan, processes, sampling, stems, roots, workspace);
    case 6:
        return pruneAtSize<6>(plan, processes, sampling, stems, roots, workspace);
    default:
        return pruneAtSize<0>(plan, processes, sampling, stems, roots, workspace);
    }
}

/// Until its parent is reached, a node's place in `flows` holds the inverse of the flow from its border to its age.
bool fillBranchFlows(const PruningPlan& plan, const Rates* process, std::span<const double> sampling, double* flows) {
    Workspace workspace;
    Slice<0> slice({&process, 1}, sampling, plan.crownAge);
    Borders<0> borders(slice.size(), workspace);
    const std::ptrdiff_t area = slice.area();
    Lanes flow[maxStates * maxStates];
    Lanes matrix[maxStates * maxStates];
    Lanes product[maxStates * maxStates];
    std::vector<int> nodeBorders(plan.tipCount(), 0);
    int slicesLeft = mostSlices;
    for (std::size_t inner = 0; inner < plan.steps.size(); ++inner) {
        if (!advanceTo(plan.steps[inner].age, slice, borders, slicesLeft)) {
            return false;
        }
        slice.flowAt(plan.steps[inner].age, flow);
        for (const NodeId child : plan.children[inner]) {
            if (child >= plan.tipCount() && plan.steps[child - plan.tipCount()].atParent) {
                continue;
            }
            for (int index = 0; index < area; ++index) {
                matrix[index] = all(flows[child * area + index]);
            }
            if (nodeBorders[child] != borders.current()) {
                slice.multiply(borders.from(nodeBorders[child]), matrix, slice.size(), product);
                copyLanes(product, slice.area(), matrix);
            }
            slice.multiply(flow, matrix, slice.size(), product);
            for (int index = 0; index < area; ++index) {
                flows[child * area + index] = std::max(0.0, hn::GetLane(product[index]));
            }
        }
        if (!plan.steps[inner].atParent) {
            slice.setIdentity(matrix);
            slice.solve(flow, matrix, slice.size());
            for (int index = 0; index < area; ++index) {
                flows[std::ssize(nodeBorders) * area + index] = hn::GetLane(matrix[index]);
            }
        }
        nodeBorders.push_back(borders.current());
    }
    return true;
}

double sumOfLogsInLanes(std::span<const double> ages, double rate, double slope) {
    Lanes sum = all(0);
    for (std::size_t first = 0; first < ages.size(); first += lanes) {
        const Lanes decayed = hn::Expm1(Tag(), all(-rate) * hn::LoadU(Tag(), &ages[first]));
        sum = sum + hn::Log(Tag(), hn::NegMulAdd(all(slope), decayed, all(1)));
    }
    return hn::GetLane(hn::SumOfLanes(Tag(), sum));
}

int countLanes() {
    return lanes;
}

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ramify::kernel {

HWY_EXPORT(countLanes);
HWY_EXPORT(pruneLanes);
HWY_EXPORT(fillBranchFlows);
HWY_EXPORT(sumOfLogsInLanes);

int laneCount() {
    return HWY_DYNAMIC_DISPATCH(countLanes)();
}

bool prune(const PruningPlan& plan, std::span<const Rates* const> processes, std::span<const double> sampling,
           std::span<const RootValues> stems, RootValues* roots) {
    assert(!processes.empty() && std::ssize(processes) <= laneCount() && processes[0]->stateCount() <= maxStates);
    assert(processes[0]->splits.size() <= maxSplits);
    thread_local Workspace workspace;
    return HWY_DYNAMIC_DISPATCH(pruneLanes)(plan, processes, sampling, stems, roots, workspace);
}

std::vector<double> branchFlows(const PruningPlan& plan, const Rates& process, std::span<const double> sampling) {
    const std::size_t size = process.stateCount();
    assert(size <= maxStates);
    std::vector<double> flows(2 * plan.steps.size() * size * size);
    for (std::size_t row = 0; row < flows.size() / size; ++row) {
        flows[row * size + row % size] = 1;
    }
    if (!HWY_DYNAMIC_DISPATCH(fillBranchFlows)(plan, &process, sampling, flows.data())) {
        return {};
    }
    return flows;
}

double sumOfLogs(std::span<const double> ages, double rate, double slope) {
    assert(ages.size() % maxLanes == 0);
    return HWY_DYNAMIC_DISPATCH(sumOfLogsInLanes)(ages, rate, slope);
}

} // namespace ramify::kernel
#endif
