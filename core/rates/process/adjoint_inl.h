// This file is included once for each instruction set, as Highway requires.
#if defined(RAMIFY_ADJOINT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAMIFY_ADJOINT_INL_H
#undef RAMIFY_ADJOINT_INL_H
#else
#define RAMIFY_ADJOINT_INL_H
#endif

#include "rates/process/flow_inl.h"

// The gradient comes from going back over the arithmetic of a sweep, from the root to the present, with the slices as
// they were. The slope of a number is the derivative of the log-likelihood with respect to it.
HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

/// This takes the slopes of the flow and of the chances of survival, at ages within slices, back to the rates.
template <int Fixed>
class SliceSlopes : Algebra<Fixed> {
public:
    using Algebra<Fixed>::area;
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;

    explicit SliceSlopes(const Slice<Fixed>& slice) : Algebra<Fixed>(slice.size()), m_slice(slice) {
        clearLanes(m_linear, area());
        clearLanes(m_speciation, size());
        clearLanes(m_splitRates, static_cast<int>(slice.m_splits.size()));
    }

    /// Begins with the slice that is now expanded, given the slopes of the chances of survival at one of its ages.
    void begin(double age, const Lanes* survival) {
        const double time = m_slice.timeAt(age);
        double power = 1;
        for (int term = 0; term <= order; ++term, power *= time) {
            clearLanes(m_flow[term], area());
            for (int state = 0; state < size(); ++state) {
                m_survival[term][state] = all(power) * survival[state];
            }
        }
    }

    /// Returns a matrix that must be given the slopes of the flow at this age.
    HWY_INLINE Lanes* flowAt(double age) {
        if (m_waiting == batch) {
            gather();
        }
        const double time = m_slice.timeAt(age);
        double* powers = m_powers[m_waiting];
        powers[0] = time;
        for (int term = 1; term < order; ++term) {
            powers[term] = powers[term / 2] * powers[(term - 1) / 2];
        }
        return m_flows[m_waiting++];
    }

    HWY_INLINE void addToSpeciation(int state, Lanes slope) { m_speciation[state] = m_speciation[state] + slope; }

    /// This goes back over Slice::addSplits().
    void undoSplits(const Lanes* left, const Lanes* right, const Lanes* slopes, Lanes* leftSlopes, Lanes* rightSlopes) {
        for (std::size_t split = 0; split < m_slice.m_splits.size(); ++split) {
            const SplitEvent& event = m_slice.m_splits[split];
            const Lanes half = all(0.5) * slopes[event.parent];
            const Lanes weight = half * m_slice.m_splitRates[split];
            for (const auto& [one, other] :
                 {std::pair(event.first, event.second), std::pair(event.second, event.first)}) {
                m_splitRates[split] = hn::MulAdd(half, left[one] * right[other], m_splitRates[split]);
                leftSlopes[one] = hn::MulAdd(weight, right[other], leftSlopes[one]);
                rightSlopes[other] = hn::MulAdd(weight, left[one], rightSlopes[other]);
            }
        }
    }

    /// Goes back over the series, and gives the slopes of the chances of survival at the slice's young border.
    HWY_NOINLINE void end(Lanes* survival) {
        gather();
        for (int term = order - 1; term >= 0; --term) {
            undoLinearPart(term);
            for (int state = 0; state < size(); ++state) {
                const Lanes slope = undoProducts(term, state, state, state, all(2) * m_slice.speciation(state));
                addToSpeciation(state, slope + slope);
            }
            for (std::size_t split = 0; split < m_slice.m_splits.size(); ++split) {
                const SplitEvent& event = m_slice.m_splits[split];
                for (const auto& [one, other] :
                     {std::pair(event.first, event.second), std::pair(event.second, event.first)}) {
                    m_splitRates[split] =
                        m_splitRates[split] + undoProducts(term, event.parent, one, other, m_slice.m_splitRates[split]);
                }
            }
        }
        copyLanes(m_survival[0], size(), survival);
    }

    /// Adds each lane's slopes to those of its process's rates, which are in the tree's own time unit.
    void addTo(std::span<Rates* const> slopes, double crownAge) const {
        const auto add = [&](Lanes values, const auto& rateOf) HWY_ATTR {
            const auto each = eachLane(values);
            for (std::size_t lane = 0; lane < slopes.size(); ++lane) {
                rateOf(*slopes[lane]) += each[lane] * crownAge;
            }
        };
        for (int state = 0; state < size(); ++state) {
            const Lanes* row = m_linear + state * size();
            add(m_speciation[state] + row[state], [&](Rates& rates) -> double& { return rates.speciation[state]; });
            add(hn::Neg(row[state]), [&](Rates& rates) -> double& { return rates.extinction[state]; });
            for (int next = 0; next < size(); ++next) {
                add(row[next] - row[state],
                    [&](Rates& rates) -> double& { return rates.transitions[state * size() + next]; });
            }
        }
        for (std::size_t split = 0; split < m_slice.m_splits.size(); ++split) {
            const SplitEvent& event = m_slice.m_splits[split];
            const Lanes* row = m_linear + event.parent * size();
            add(m_splitRates[split] + row[event.first] + row[event.second] - row[event.parent],
                [&](Rates& rates) -> double& { return rates.splits[split].rate; });
        }
    }

private:
    static constexpr int order = Slice<Fixed>::order;
    /// The slopes of the flow at this many ages join the series at once, which keeps the sums in registers.
    static constexpr int batch = Fixed > 0 && Fixed <= 4 ? 32 : 8;

    HWY_NOINLINE void gather() {
        for (int index = 0; index < area(); ++index) {
            Lanes sums[order];
            for (int term = 0; term < order; ++term) {
                sums[term] = m_flow[term + 1][index];
            }
            for (int age = 0; age < m_waiting; ++age) {
                for (int term = 0; term < order; ++term) {
                    sums[term] = hn::MulAdd(all(m_powers[age][term]), m_flows[age][index], sums[term]);
                }
            }
            for (int term = 0; term < order; ++term) {
                m_flow[term + 1][index] = sums[term];
            }
        }
        m_waiting = 0;
    }

    /// The slopes of the next term are complete. They become those of the sum that was multiplied by the step.
    HWY_INLINE void undoLinearPart(int term) {
        const Lanes step = all(m_slice.m_span.unit / (term + 1));
        Lanes* flow = m_flow[term + 1];
        Lanes* survival = m_survival[term + 1];
        for (int row = 0; row < size(); ++row) {
            survival[row] = survival[row] * step;
            for (int column = 0; column < size(); ++column) {
                flow[row * size() + column] = flow[row * size() + column] * step;
            }
        }
        this->addOuter(survival, m_slice.m_survival[term], 1, m_linear);
        this->addOuter(flow, m_slice.m_flow[term], size(), m_linear);
        this->addTransposed(m_slice.m_linear, survival, 1, m_survival[term]);
        this->addTransposed(m_slice.m_linear, flow, size(), m_flow[term]);
    }

    /// With i the parent, j `one` and k `other`, the equations take rate Sj Gk from Gi' and rate Sj Sk / 2 from Si'.
    /// Each split has two such parts, with j and k exchanged. This returns the slope of the rate.
    HWY_INLINE Lanes undoProducts(int term, int parent, int one, int other, Lanes rate) {
        Lanes flowSums[capacity];
        Lanes dots[capacity];
        clearLanes(flowSums, size());
        clearLanes(dots, size());
        Lanes survivalDot = all(0);
        for (int part = 0; term + part < order; ++part) {
            const Lanes* slopes = m_flow[term + part + 1] + parent * size();
            const Lanes factor = m_slice.m_survival[part][one];
            survivalDot = hn::MulAdd(m_survival[term + part + 1][parent], m_slice.m_survival[part][other], survivalDot);
            for (int column = 0; column < size(); ++column) {
                flowSums[column] = hn::MulAdd(factor, slopes[column], flowSums[column]);
                dots[column] = hn::MulAdd(slopes[column], m_slice.m_flow[part][other * size() + column], dots[column]);
            }
        }
        Lanes flowDot = all(0);
        for (int column = 0; column < size(); ++column) {
            Lanes& slope = m_flow[term][other * size() + column];
            slope = hn::NegMulAdd(rate, flowSums[column], slope);
            flowDot = flowDot + dots[column];
        }
        m_survival[term][one] = hn::NegMulAdd(rate, flowDot + survivalDot, m_survival[term][one]);
        return hn::Neg(m_slice.m_survival[term][one] * hn::MulAdd(all(0.5), survivalDot, flowDot));
    }

    /// Each of these has the slopes of the slice's member of the same name.
    Lanes m_speciation[capacity];
    Lanes m_splitRates[maxSplits];
    Lanes m_linear[capacity * capacity];
    Lanes m_survival[order + 1][capacity];
    Lanes m_flow[order + 1][capacity * capacity];

    Lanes m_flows[batch][capacity * capacity];
    /// These run from the first power of the time.
    double m_powers[batch][order];
    const Slice<Fixed>& m_slice;
    int m_waiting = 0;
};

/// A sweep that is to be gone back over keeps these vectors of each step.
template <int Fixed>
class StepRecord : Algebra<Fixed> {
public:
    using Algebra<Fixed>::area;
    using Algebra<Fixed>::size;

    static std::size_t lengthAt(std::size_t size) { return size * size + 5 * size + 1; }

    StepRecord(int size, Lanes* records, std::size_t step)
        : Algebra<Fixed>(size), m_data(records + step * lengthAt(this->size())) {}

    HWY_INLINE Lanes* flow() const { return m_data; }
    /// A daughter's partial likelihoods were these in its slot, and these when they had come up its branch.
    HWY_INLINE Lanes* waiting(int side) const { return m_data + area() + side * size(); }
    HWY_INLINE Lanes* arrived(int side) const { return waiting(2 + side); }
    /// The node's own went into its slot so, having been multiplied by the factor.
    HWY_INLINE Lanes* left() const { return waiting(4); }
    HWY_INLINE Lanes& factor() const { return *waiting(5); }

private:
    Lanes* m_data;
};

/// This goes back over a sweep that has kept its steps, slices and links in the workspace. The slots now hold slopes.
template <int Fixed>
class ReturnSweep : Algebra<Fixed> {
public:
    ReturnSweep(const PruningPlan& plan, Slice<Fixed>& slice, Workspace& workspace)
        : Algebra<Fixed>(slice.size()), m_slopes(slice), m_plan(plan), m_slice(slice), m_workspace(workspace),
          m_slots(lanesIn(workspace.slots, 0)), m_records(lanesIn(workspace.records, 0)),
          m_links(lanesIn(workspace.links, 0)),
          m_linkSlopes(lanesIn(workspace.linkSlopes, workspace.products.size() * area())) {
        clearLanes(m_linkSlopes, static_cast<int>(workspace.products.size()) * area());
    }

    /// The root's slot has its slopes, and `survival` those of the chances of survival there.
    HWY_NOINLINE void run(Lanes* survival, std::span<Rates* const> slopes) {
        auto step = static_cast<std::ptrdiff_t>(m_plan.steps.size()) - 1;
        auto link = static_cast<int>(m_workspace.products.size()) - 1;
        m_slopes.begin(m_plan.steps.back().age, survival);
        for (auto slice = std::ssize(m_workspace.slices); slice >= 0; --slice) {
            for (; step >= 0 && (slice == 0 || m_plan.steps[step].age > m_slice.begin()); --step) {
                prefetch(step);
                undoStep(step);
            }
            m_slopes.end(survival);
            if (slice > 0) {
                m_slice.returnTo(m_workspace.slices[slice - 1],
                                 lanesIn(m_workspace.survivals, 0) + (slice - 1) * size());
                m_slopes.begin(m_slice.end(), survival);
                for (; m_workspace.products[link].later >= 0; --link) {
                    undoProduct(link);
                }
                copyLanes(slopesOfLink(link--), area(), m_slopes.flowAt(m_slice.end()));
            }
        }
        m_slopes.addTo(slopes, m_plan.crownAge);
    }

private:
    using Algebra<Fixed>::area;
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;

    HWY_INLINE Lanes* slot(int index) const { return m_slots + static_cast<std::ptrdiff_t>(index) * size(); }
    HWY_INLINE const Lanes* matrixOf(int link) const {
        return m_links + static_cast<std::ptrdiff_t>(link) * (area() + 1);
    }
    HWY_INLINE Lanes* slopesOfLink(int link) const { return m_linkSlopes + static_cast<std::ptrdiff_t>(link) * area(); }

    /// On a large tree the records and the waiting lineages outgrow the cache.
    HWY_INLINE void prefetch(std::ptrdiff_t step) const {
        if (constexpr int ahead = 6; m_plan.isLarge() && step >= ahead) {
            prefetchLanes(StepRecord<Fixed>(size(), m_records, step - ahead).flow(),
                          StepRecord<Fixed>::lengthAt(size()));
            for (const int lineage : {m_plan.steps[step - ahead].to, m_plan.steps[step - ahead].from[0],
                                      m_plan.steps[step - ahead].from[1]}) {
                prefetchLanes(slot(lineage), size());
            }
        }
    }

    void undoProduct(int link) {
        const auto [later, earlier] = m_workspace.products[link];
        const auto powerOf = [&](int index) HWY_ATTR { return hn::BitCast(PowerTag(), matrixOf(index)[area()]); };
        const Lanes factor = twoToTheMinus(powerOf(link) - powerOf(later) - powerOf(earlier));
        Lanes* slopes = slopesOfLink(link);
        for (int index = 0; index < area(); ++index) {
            slopes[index] = slopes[index] * factor;
        }
        this->addOuter(slopes, matrixOf(earlier), size(), slopesOfLink(later));
        this->addTransposed(matrixOf(later), slopes, size(), slopesOfLink(earlier));
    }

    HWY_INLINE void undoStep(std::size_t index) {
        const PruningPlan::Step& step = m_plan.steps[index];
        const StepRecord<Fixed> record(size(), m_records, index);
        Lanes* flowSlopes = m_slopes.flowAt(step.age);
        Lanes partials[capacity];
        copyLanes(slot(step.to), size(), partials);
        if (step.atParent) {
            clearLanes(flowSlopes, area());
        } else {
            Lanes transposed[capacity * capacity];
            for (int row = 0; row < size(); ++row) {
                for (int column = 0; column < size(); ++column) {
                    transposed[column * size() + row] = record.flow()[row * size() + column];
                }
            }
            this->solve(transposed, partials, 1);
            for (int row = 0; row < size(); ++row) {
                for (int column = 0; column < size(); ++column) {
                    flowSlopes[row * size() + column] = hn::Neg(partials[row]) * record.left()[column];
                }
            }
        }
        Lanes arrived[2][capacity];
        for (int state = 0; state < size(); ++state) {
            arrived[0][state] = partials[state] = partials[state] * record.factor();
        }
        if (!step.stem) {
            for (int state = 0; state < size(); ++state) {
                const Lanes byLeft = partials[state] * record.arrived(1)[state];
                m_slopes.addToSpeciation(state, byLeft * record.arrived(0)[state]);
                arrived[0][state] = byLeft * m_slice.speciation(state);
                arrived[1][state] = partials[state] * record.arrived(0)[state] * m_slice.speciation(state);
            }
            if (HWY_UNLIKELY(m_slice.changesAtSplits())) {
                m_slopes.undoSplits(record.arrived(0), record.arrived(1), partials, arrived[0], arrived[1]);
            }
        }
        for (int side = 0; side < (step.stem ? 1 : 2); ++side) {
            undoArrival(step.from[side], m_workspace.ways[2 * index + side], record.flow(), record.waiting(side),
                        arrived[side], flowSlopes);
        }
    }

    HWY_INLINE void undoArrival(int lineage, int way, const Lanes* flow, const Lanes* waiting, const Lanes* arrived,
                                Lanes* flowSlopes) {
        const bool isTip = lineage < std::ssize(m_plan.patterns);
        Lanes carried[capacity];
        Lanes slopes[capacity];
        clearLanes(slopes, size());
        if (way == keptAtParent) {
            copyLanes(arrived, size(), slot(lineage));
        } else if (way == withinSlice) {
            this->addOuter(arrived, waiting, 1, flowSlopes);
            if (!isTip) {
                this->addTransposed(flow, arrived, 1, slopes);
                copyLanes(slopes, size(), slot(lineage));
            }
        } else {
            this->multiply(matrixOf(way), waiting, 1, carried);
            this->addOuter(arrived, carried, 1, flowSlopes);
            this->addTransposed(flow, arrived, 1, slopes);
            this->addOuter(slopes, waiting, 1, slopesOfLink(way));
            if (!isTip) {
                clearLanes(slot(lineage), size());
                this->addTransposed(matrixOf(way), slopes, 1, slot(lineage));
            }
        }
    }

    SliceSlopes<Fixed> m_slopes;
    const PruningPlan& m_plan;
    Slice<Fixed>& m_slice;
    Workspace& m_workspace;
    Lanes* m_slots;
    Lanes* m_records;
    const Lanes* m_links;
    Lanes* m_linkSlopes;
};

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
