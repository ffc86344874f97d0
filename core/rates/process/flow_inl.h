// This file is included once for each instruction set, as Highway requires.
#if defined(RAMIFY_FLOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAMIFY_FLOW_INL_H
#undef RAMIFY_FLOW_INL_H
#else
#define RAMIFY_FLOW_INL_H
#endif

#include "rates/process/lanes_inl.h"

#include <algorithm>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

/// This solves the backward equations in one slice of time, as Taylor series about the slice's young border.
///
/// With Q the generator of the transitions, the chance S = 1 - E of leaving a sampled descendant follows
/// S' = (lambda - mu - lambda S) S + Q S, and the flow G of the partial likelihoods follows
/// G' = (lambda - mu - 2 lambda S) G + Q G from the identity. Solving for S keeps tiny sampling fractions exact.
/// A split of i into j and k at the rate r adds r (Sj + Sk - Si - Sj Sk) to Si', and the derivative of that to Gi'.
template <int Fixed>
class Slice : public Algebra<Fixed> {
public:
    using Algebra<Fixed>::area;
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;

    /// The first slice begins at the present. Spare lanes repeat the last process.
    Slice(std::span<const Rates* const> processes, std::span<const double> sampling, double crownAge)
        : Algebra<Fixed>(processes[0]->stateCount()), m_splits(processes[0]->splits) {
        for (std::size_t split = 0; split < m_splits.size(); ++split) {
            m_splitRates[split] =
                inLanes(processes, [&](const Rates* process) { return process->splits[split].rate * crownAge; });
        }
        const auto gather = [&](std::vector<double> Rates::*rates, int index, Lanes& gathered) HWY_ATTR {
            std::array<double, lanes> values{};
            for (std::size_t lane = 0; lane < values.size(); ++lane) {
                values[lane] = (processes[std::min(lane, processes.size() - 1)]->*rates)[index] * crownAge;
            }
            gathered = hn::LoadU(Tag(), values.data());
        };
        Lanes fastestChange = all(1);
        Lanes fastest = all(1);
        for (int state = 0; state < size(); ++state) {
            Lanes extinction;
            Lanes leaving = all(0);
            gather(&Rates::speciation, state, m_speciation[state]);
            gather(&Rates::extinction, state, extinction);
            for (int step = state * size(); step < (state + 1) * size(); ++step) {
                gather(&Rates::transitions, step, m_linear[step]);
                leaving = leaving + m_linear[step];
            }
            Lanes* row = m_linear + state * size();
            row[state] = m_speciation[state] - extinction - leaving;
            for (std::size_t split = 0; split < m_splits.size(); ++split) {
                if (const SplitEvent& event = m_splits[split]; event.parent == state) {
                    row[state] = row[state] - m_splitRates[split];
                    for (const int daughter : {event.first, event.second}) {
                        row[daughter] = row[daughter] + m_splitRates[split];
                    }
                    leaving = leaving + m_splitRates[split];
                }
            }
            m_survival[0][state] = all(sampling[processes[0]->observed[state]]);
            fastestChange = hn::Max(fastestChange, leaving);
            fastest = hn::Max(fastest, m_speciation[state] + extinction + leaving);
        }
        this->setIdentity(m_flow[0]);
        m_longestRung = rungBelow(-std::log2(largest(fastestChange)));
        m_rung = rungBelow(-std::log2(largest(fastest)));
        m_length = std::exp2(m_rung);
        expand();
    }

    double end() const { return m_begin + m_length; }
    Lanes speciation(int state) const { return m_speciation[state]; }

    bool changesAtSplits() const { return !m_splits.empty(); }

    /// Adds to a node's partial likelihoods those of the splits in which a daughter changes.
    void addSplits(const Lanes* left, const Lanes* right, Lanes* HWY_RESTRICT partials) const {
        for (std::size_t split = 0; split < m_splits.size(); ++split) {
            const SplitEvent& event = m_splits[split];
            const Lanes either = left[event.first] * right[event.second] + left[event.second] * right[event.first];
            partials[event.parent] = hn::MulAdd(all(0.5) * m_splitRates[split], either, partials[event.parent]);
        }
    }

    HWY_INLINE void flowAt(double age, Lanes* HWY_RESTRICT flow) const { sum(m_flow, area(), age, flow); }
    HWY_INLINE void survivalAt(double age, Lanes* HWY_RESTRICT survival) const {
        sum(m_survival, size(), age, survival);
    }

    void advance() {
        Lanes survival[capacity];
        survivalAt(end(), survival);
        copyLanes(survival, size(), m_survival[0]);
        m_begin = end();
        expand();
    }

private:
    static constexpr int order = 12;
    /// The last term of a series may be this large at the end of a slice. The error is about a tenth of it.
    static constexpr double tolerance = 2e-8;

    /// Lengths are powers of the fourth root of 2, so that points a finite difference apart share their slices.
    static double rungBelow(double log2Length) { return std::floor(4 * log2Length) / 4; }

    template <int Width>
    HWY_INLINE void sum(const Lanes (&series)[order + 1][Width], int count, double age, Lanes* HWY_RESTRICT out) const {
        const Lanes time = all((age - m_begin) * m_perUnit);
        copyLanes(series[order], count, out);
        for (int power = order - 1; power >= 0; --power) {
            for (int index = 0; index < count; ++index) {
                out[index] = hn::MulAdd(out[index], time, series[power][index]);
            }
        }
    }

    /// The series are in units of the last slice's length, which keeps their terms near 1.
    void expand() {
        m_perUnit = 1 / m_length;
        if (HWY_UNLIKELY(changesAtSplits())) {
            addTermsWithSplits();
        } else {
            for (int power = 0; power < order; ++power) {
                addTerm(power);
            }
        }
        const double room = std::min(std::log2(tolerance / termSize(order)) / order,
                                     std::log2(order * tolerance / termSize(order - 1)) / (order - 1));
        m_rung = std::min(m_longestRung, m_rung + rungBelow(std::min(room, 3.0)));
        m_length = std::exp2(m_rung);
    }

    /// Finds the next term from those up to `power`.
    HWY_INLINE void addTerm(int power) {
        const Lanes step = all(m_length / (power + 1));
        Lanes* survival = m_survival[power + 1];
        Lanes* flow = m_flow[power + 1];
        this->multiply(m_linear, m_survival[power], 1, survival);
        this->multiply(m_linear, m_flow[power], size(), flow);
        for (int row = 0; row < size(); ++row) {
            Lanes square = all(0);
            Lanes products[capacity];
            for (int column = 0; column < size(); ++column) {
                products[column] = all(0);
            }
            for (int part = 0; part <= power; ++part) {
                const Lanes factor = m_survival[power - part][row];
                square = hn::MulAdd(factor, m_survival[part][row], square);
                for (int column = 0; column < size(); ++column) {
                    products[column] = hn::MulAdd(factor, m_flow[part][row * size() + column], products[column]);
                }
            }
            survival[row] = step * hn::NegMulAdd(m_speciation[row], square, survival[row]);
            const Lanes twice = m_speciation[row] + m_speciation[row];
            for (int column = 0; column < size(); ++column) {
                Lanes& term = flow[row * size() + column];
                term = step * hn::NegMulAdd(twice, products[column], term);
            }
        }
    }

    HWY_NOINLINE void addTermsWithSplits() {
        for (int power = 0; power < order; ++power) {
            addTerm(power);
            for (std::size_t split = 0; split < m_splits.size(); ++split) {
                subtractProducts(power, m_splits[split], m_splitRates[split] * all(m_length / (power + 1)));
            }
        }
    }

    /// Completes the next term with the part of one split that is not linear.
    HWY_INLINE void subtractProducts(int power, const SplitEvent& event, Lanes weight) {
        Lanes* survival = m_survival[power + 1] + event.parent;
        Lanes* flow = m_flow[power + 1] + event.parent * size();
        Lanes sums[capacity + 1];
        copyLanes(flow, size(), sums + 1);
        sums[0] = *survival;
        for (int part = 0; part <= power; ++part) {
            const Lanes first = weight * m_survival[power - part][event.first];
            const Lanes second = weight * m_survival[power - part][event.second];
            sums[0] = hn::NegMulAdd(first, m_survival[part][event.second], sums[0]);
            for (int column = 0; column < size(); ++column) {
                sums[column + 1] = sums[column + 1] - hn::MulAdd(first, m_flow[part][event.second * size() + column],
                                                                 second * m_flow[part][event.first * size() + column]);
            }
        }
        *survival = sums[0];
        copyLanes(sums + 1, size(), flow);
    }

    /// Returns the largest term of one power, relative to the value at the border.
    double termSize(int power) const {
        const Lanes tiny = all(1e-300);
        Lanes top = tiny;
        for (int state = 0; state < size(); ++state) {
            top = hn::Max(top, hn::Abs(m_survival[power][state]) / (m_survival[0][state] + tiny));
        }
        for (int index = 0; index < area(); ++index) {
            top = hn::Max(top, hn::Abs(m_flow[power][index]));
        }
        return largest(top);
    }

    Lanes m_speciation[capacity];
    Lanes m_splitRates[maxSplits];
    /// This is diag(lambda - mu) + Q, with the linear part of the splits.
    Lanes m_linear[capacity * capacity];
    Lanes m_survival[order + 1][capacity];
    Lanes m_flow[order + 1][capacity * capacity];
    std::span<const SplitEvent> m_splits;
    double m_begin = 0;
    double m_length = 0;
    double m_perUnit = 0;
    /// This is log2 of the length.
    double m_rung = 0;
    /// At most one expected change of state fits in a slice, so that its flow is safe to invert.
    double m_longestRung = 0;
};

/// This keeps the flows between the young borders of slices that hold nodes. Each border links to a later one, and
/// links are joined as they are used, so that a lineage crosses any number of slices in one product.
template <int Fixed>
class Borders : public Algebra<Fixed> {
public:
    using Algebra<Fixed>::area;
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;

    Borders(int size, Workspace& workspace) : Algebra<Fixed>(size), m_workspace(workspace) {
        workspace.linkEnds.clear();
    }

    /// Returns the border of the slice that the sweep is in.
    int current() const { return m_current; }

    /// Leaves a slice, given the flow across it. A slice without nodes becomes part of the one before.
    void cross(const Lanes* flow, bool heldNodes) {
        if (heldNodes) {
            m_workspace.linkEnds.push_back(++m_current);
            m_links = static_cast<Lanes*>(m_workspace.links.atLeast(sizeof(Lanes) * (area() + 1) * m_current));
            copyLanes(flow, area(), link(m_current - 1));
            link(m_current - 1)[area()] = hn::BitCast(Tag(), hn::Zero(PowerTag()));
        } else {
            extend(link(m_current - 1), flow, hn::Zero(PowerTag()));
        }
    }

    /// The flow from an earlier border to the current one is this matrix times 2 to the powerOf() it.
    HWY_INLINE const Lanes* from(int border) {
        if (HWY_UNLIKELY(m_workspace.linkEnds[border] != m_current)) {
            join(border);
        }
        return link(border);
    }
    HWY_INLINE Powers powerOf(const Lanes* matrix) const { return hn::BitCast(PowerTag(), matrix[area()]); }

private:
    HWY_INLINE Lanes* link(int border) const { return m_links + static_cast<std::ptrdiff_t>(border) * (area() + 1); }

    HWY_INLINE void extend(Lanes* matrix, const Lanes* later, Powers laterPower) const {
        Lanes product[capacity * capacity];
        this->multiply(later, matrix, size(), product);
        matrix[area()] = hn::BitCast(Tag(), powerOf(matrix) + laterPower + normalise(product, area()));
        copyLanes(product, area(), matrix);
    }

    HWY_NOINLINE void join(int border) {
        std::vector<int>& ends = m_workspace.linkEnds;
        std::vector<int>& path = m_workspace.path;
        for (; ends[border] != m_current; border = ends[border]) {
            path.push_back(border);
        }
        for (; !path.empty(); path.pop_back()) {
            const Lanes* later = link(ends[path.back()]);
            extend(link(path.back()), later, powerOf(later));
            ends[path.back()] = m_current;
        }
    }

    Workspace& m_workspace;
    Lanes* m_links = nullptr;
    int m_current = 0;
};

/// Moves a sweep on until its slice holds `age`. It returns false once it has used up `slicesLeft`.
template <int Fixed>
HWY_NOINLINE bool advanceTo(double age, Slice<Fixed>& slice, Borders<Fixed>& borders, int& slicesLeft) {
    Lanes flow[Algebra<Fixed>::capacity * Algebra<Fixed>::capacity];
    for (bool heldNodes = true; !(age <= slice.end()); heldNodes = false) {
        if (--slicesLeft < 0) {
            return false;
        }
        slice.flowAt(slice.end(), flow);
        borders.cross(flow, heldNodes);
        slice.advance();
    }
    return true;
}

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
