#include "rates/process/kernel.h"

#include <cassert>

#define HWY_TARGET_INCLUDE "rates/process/kernel.cpp"
#include <hwy/foreach_target.h>

#include "rates/process/adjoint_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

/// Felsenstein's pruning takes one flow for all branches (Louca and Pennell 2020). A waiting lineage holds its partial
/// likelihoods as they would be at the young border of the slice in which it arose.
template <int Fixed>
class Sweep : Algebra<Fixed> {
public:
    Sweep(const SweepOrder& order, Workspace& workspace)
        : Algebra<Fixed>(order.processes[0]->stateCount()),
          m_slice(order.processes, order.sampling, order.plan.crownAge, order.tolerance),
          m_borders(size(), workspace, !order.slopes.empty()), m_order(order), m_plan(order.plan),
          m_workspace(workspace), m_slots(lanesIn(workspace.slots, std::size_t{1} * size() * m_plan.slotCount)),
          m_stride(order.slopes.empty() ? 0 : 1) {
        const std::size_t kept = m_stride * m_plan.steps.size() + 1;
        m_records = lanesIn(workspace.records, kept * StepRecord<Fixed>::lengthAt(size()));
        workspace.ways.resize(std::max(workspace.ways.size(), 2 * kept));
        workspace.slotBorders.assign(m_plan.slotCount, 0);
        m_slotBorders = workspace.slotBorders.data();
        for (int pattern = 0; pattern < std::ssize(m_plan.patterns); ++pattern) {
            for (int state = 0; state < size(); ++state) {
                const int observed = order.processes[0]->observed[state];
                slot(pattern)[state] =
                    all((m_plan.patterns[pattern] & onlyState(observed)) != 0 ? order.sampling[observed] : 0);
            }
        }
    }

    HWY_NOINLINE bool run() {
        const std::span roots(m_order.roots, m_order.processes.size());
        for (int clade = 0; clade < m_plan.cladeCount; ++clade) {
            m_slotBorders[slotOfClade(clade)] = keptAtParent;
            gather(m_order.stems.subspan(clade * roots.size(), roots.size()), &RootValues::partials,
                   slot(slotOfClade(clade)));
        }
        Powers power = hn::Zero(PowerTag());
        for (std::size_t index = 0; index < m_plan.steps.size(); ++index) {
            const PruningPlan::Step& step = m_plan.steps[index];
            prefetch(index);
            if (HWY_UNLIKELY(!(step.age <= m_slice.end())) && !m_borders.advanceTo(step.age, m_slice)) {
                return false;
            }
            power = power + split(step, index * m_stride);
        }
        Lanes survival[capacity];
        m_slice.survivalAt(m_plan.steps.back().age, survival);
        scatter(survival, &RootValues::survival, roots);
        scatter(slot(m_plan.steps.back().to), &RootValues::partials, roots);
        const auto logScales = logsOf(power);
        for (std::size_t lane = 0; lane < roots.size(); ++lane) {
            roots[lane].logScale = logScales[lane];
        }
        for (std::size_t stem = 0; stem < m_order.stems.size(); ++stem) {
            roots[stem % roots.size()].logScale += m_order.stems[stem].logScale;
        }
        if (!m_order.slopes.empty()) {
            goBack(roots);
        }
        return true;
    }

private:
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;
    using ByState = std::array<double, maxStates> RootValues::*;

    HWY_INLINE Lanes* slot(int index) const { return m_slots + static_cast<std::ptrdiff_t>(index) * size(); }
    int slotOfClade(int clade) const { return static_cast<int>(m_plan.patterns.size()) + clade; }

    void gather(std::span<const RootValues> from, ByState member, Lanes* to) const {
        for (int state = 0; state < size(); ++state) {
            to[state] = inLanes(from, [&](const RootValues& each) { return (each.*member)[state]; });
        }
    }

    void scatter(const Lanes* from, ByState member, std::span<RootValues> to) const {
        for (int state = 0; state < size(); ++state) {
            const auto values = eachLane(from[state]);
            for (std::size_t lane = 0; lane < to.size(); ++lane) {
                (to[lane].*member)[state] = values[lane];
            }
        }
    }

    HWY_NOINLINE void goBack(std::span<RootValues> roots) {
        m_order.atRoot();
        Lanes survival[capacity];
        gather(roots, &RootValues::survival, survival);
        gather(roots, &RootValues::partials, slot(m_plan.steps.back().to));
        ReturnSweep<Fixed>(m_plan, m_slice, m_workspace).run(survival, m_order.slopes);
        for (int clade = 0; clade < m_plan.cladeCount; ++clade) {
            scatter(slot(slotOfClade(clade)), &RootValues::partials,
                    m_order.stems.subspan(clade * roots.size(), roots.size()));
        }
    }

    /// On a large tree the records and the waiting lineages outgrow the cache.
    HWY_INLINE void prefetch(std::size_t step) const {
        if (constexpr int ahead = 6; m_plan.isLarge() && step + ahead < m_plan.steps.size()) {
            prefetchLanes(StepRecord<Fixed>(size(), m_records, (step + ahead) * m_stride).flow(),
                          m_stride * StepRecord<Fixed>::lengthAt(size()));
            for (const int lineage : m_plan.steps[step + ahead].from) {
                prefetchLanes(slot(lineage), size());
            }
        }
    }

    /// Takes a waiting lineage to the age of the record's flow.
    HWY_INLINE Powers arrive(int lineage, const StepRecord<Fixed>& record, int side, int& way) {
        const int border = m_slotBorders[lineage];
        Powers power = hn::Zero(PowerTag());
        Lanes carried[capacity];
        Lanes arrived[capacity];
        copyLanes(slot(lineage), size(), carried);
        copyLanes(carried, size(), record.waiting(side));
        way = border == keptAtParent          ? keptAtParent
              : border == m_borders.current() ? withinSlice
                                              : m_borders.from(border);
        if (way >= 0) {
            power = m_borders.powerOf(way);
            this->multiply(m_borders.matrixOf(way), slot(lineage), 1, carried);
        }
        if (HWY_UNLIKELY(border == keptAtParent)) {
            copyLanes(carried, size(), arrived);
        } else {
            this->multiply(record.flow(), carried, 1, arrived);
        }
        for (int state = 0; state < size(); ++state) {
            record.arrived(side)[state] = hn::Max(arrived[state], all(0));
        }
        return power;
    }

    HWY_INLINE Powers split(const PruningPlan::Step& step, std::size_t place) {
        const StepRecord<Fixed> record(size(), m_records, place);
        m_slice.flowAt(step.age, record.flow());
        Powers power = hn::Zero(PowerTag());
        for (int side = 0; side < (step.stem ? 1 : 2); ++side) {
            power = power + arrive(step.from[side], record, side, m_workspace.ways[2 * place + side]);
        }
        Lanes partials[capacity];
        for (int state = 0; state < size(); ++state) {
            const Lanes first = record.arrived(0)[state];
            partials[state] = step.stem ? first : m_slice.speciation(state) * first * record.arrived(1)[state];
        }
        if (HWY_UNLIKELY(m_slice.changesAtSplits() && !step.stem)) {
            // The copy lets the plain split keep its numbers in registers.
            copyLanes(partials, size(), record.left());
            m_slice.addSplits(record.arrived(0), record.arrived(1), record.left());
            copyLanes(record.left(), size(), partials);
        }
        const Powers own = normalise(partials, size());
        if (!step.atParent) {
            Lanes flow[capacity * capacity];
            copyLanes(record.flow(), this->area(), flow);
            this->solve(flow, partials, 1);
        }
        record.factor() = twoToTheMinus(own);
        copyLanes(partials, size(), record.left());
        copyLanes(partials, size(), slot(step.to));
        m_slotBorders[step.to] = step.atParent ? keptAtParent : m_borders.current();
        return power + own;
    }

    Slice<Fixed> m_slice;
    Borders<Fixed> m_borders;
    const SweepOrder& m_order;
    const PruningPlan& m_plan;
    Workspace& m_workspace;
    Lanes* m_slots;
    /// This is 0 where no step is kept, so that all share one record.
    std::size_t m_stride;
    Lanes* m_records = nullptr;
    int* m_slotBorders = nullptr;
};

template <int Fixed>
HWY_NOINLINE bool pruneAtSize(const SweepOrder& order, Workspace& workspace) {
    return Sweep<Fixed>(order, workspace).run();
}

bool pruneLanes(const SweepOrder& order, Workspace& workspace) {
    constexpr std::array sized{pruneAtSize<0>, pruneAtSize<0>, pruneAtSize<2>, pruneAtSize<3>, pruneAtSize<4>,
                               pruneAtSize<5>, pruneAtSize<6>, pruneAtSize<7>, pruneAtSize<8>};
    const std::size_t size = order.processes[0]->stateCount();
    return sized[size < sized.size() ? size : 0](order, workspace);
}

/// Until its parent is reached, a node's place in `flows` holds the inverse of the flow from its border to its age.
bool fillBranchFlows(const PruningPlan& plan, const Rates* process, std::span<const double> sampling, double* flows) {
    Workspace workspace;
    Slice<0> slice({&process, 1}, sampling, plan.crownAge, fineTolerance);
    Borders<0> borders(slice.size(), workspace, false);
    const std::ptrdiff_t area = slice.area();
    Lanes flow[maxStates * maxStates];
    Lanes matrix[maxStates * maxStates];
    Lanes product[maxStates * maxStates];
    std::vector<int> nodeBorders(plan.tipCount(), 0);

    for (std::size_t inner = 0; inner < plan.steps.size(); ++inner) {
        if (!borders.advanceTo(plan.steps[inner].age, slice)) {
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
                const int link = borders.from(nodeBorders[child]);
                slice.multiply(borders.matrixOf(link), matrix, slice.size(), product);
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

bool prune(const SweepOrder& order) {
    assert(!order.processes.empty() && std::ssize(order.processes) <= laneCount());
    assert(order.processes[0]->stateCount() <= maxStates && order.processes[0]->splits.size() <= maxSplits);
    // A thread outlives its analysis, and so may not hold on to more than this many bytes.
    constexpr std::size_t mostKept = std::size_t{1} << 27;
    thread_local Workspace workspace;
    const bool solved = HWY_DYNAMIC_DISPATCH(pruneLanes)(order, workspace);
    if (workspace.records.bytes() + workspace.links.bytes() > mostKept) {
        workspace = {};
    }
    return solved;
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
