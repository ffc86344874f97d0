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

template <int Fixed>
class SliceSlopes;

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
    Slice(std::span<const Rates* const> processes, std::span<const double> sampling, double crownAge, double tolerance)
        : Algebra<Fixed>(processes[0]->stateCount()), m_splits(processes[0]->splits), m_tolerance(tolerance) {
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
        m_span.length = std::exp2(m_rung);
        fitNext();
    }

    double begin() const { return m_span.begin; }
    double end() const { return m_span.begin + m_span.length; }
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

    HWY_INLINE void flowAt(double age, Lanes* HWY_RESTRICT flow) const {
        // A part must fit in the registers.
        const int part = size() <= 3 ? area() : size() == 4 ? 8 : size();
        for (int first = 0; first < area(); first += part) {
            sum(m_flow, first, part, age, flow);
        }
    }
    HWY_INLINE void survivalAt(double age, Lanes* HWY_RESTRICT survival) const {
        sum(m_survival, 0, size(), age, survival);
    }

    void advance() {
        Lanes survival[capacity];
        survivalAt(end(), survival);
        copyLanes(survival, size(), m_survival[0]);
        m_span.begin = end();
        fitNext();
    }

    void keepIn(Workspace& workspace) const {
        const std::size_t first = workspace.slices.size() * size();
        copyLanes(m_survival[0], size(), lanesIn(workspace.survivals, first + size()) + first);
        workspace.slices.push_back(m_span);
    }

    /// Takes what keepIn() kept.
    void returnTo(const SliceSpan& span, const Lanes* survival) {
        m_span = span;
        copyLanes(survival, size(), m_survival[0]);
        expand();
    }

private:
    friend class SliceSlopes<Fixed>;

    static constexpr int order = 12;

    /// Lengths are powers of the fourth root of 2, so that nearby points share their slices.
    static double rungBelow(double log2Length) { return std::floor(4 * log2Length) / 4; }

    HWY_INLINE double timeAt(double age) const { return (age - m_span.begin) * m_span.perUnit; }

    template <int Width>
    HWY_INLINE void sum(const Lanes (&series)[order + 1][Width], int first, int count, double age,
                        Lanes* HWY_RESTRICT out) const {
        const Lanes time = all(timeAt(age));
        Lanes sums[std::max(capacity, 9)];
        copyLanes(series[order] + first, count, sums);
        for (int power = order - 1; power >= 0; --power) {
            for (int index = 0; index < count; ++index) {
                sums[index] = hn::MulAdd(sums[index], time, series[power][first + index]);
            }
        }
        copyLanes(sums, count, out + first);
    }

    HWY_NOINLINE void expand() {
        if (HWY_UNLIKELY(changesAtSplits())) {
            addTermsWithSplits();
        } else {
            for (int power = 0; power < order; ++power) {
                addTerm(power);
            }
        }
    }

    /// The series are in units of the last slice's length, which keeps their terms near 1.
    void fitNext() {
        m_span.unit = m_span.length;
        m_span.perUnit = 1 / m_span.unit;
        expand();
        const double room = std::min(std::log2(m_tolerance / termSize(order)) / order,
                                     std::log2(order * m_tolerance / termSize(order - 1)) / (order - 1));
        m_rung = std::min(m_longestRung, m_rung + rungBelow(std::min(room, 3.0)));
        m_span.length = std::exp2(m_rung);
    }

    /// Finds the next term from those up to `power`.
    HWY_INLINE void addTerm(int power) {
        const Lanes step = all(m_span.unit / (power + 1));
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
                subtractProducts(power, m_splits[split], m_splitRates[split] * all(m_span.unit / (power + 1)));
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
    double m_tolerance;
    SliceSpan m_span;
    /// This is log2 of the length.
    double m_rung = 0;
    /// At most one expected change of state fits in a slice, so that its flow is safe to invert.
    double m_longestRung = 0;
};

/// This keeps the flows between the young borders of slices that hold nodes. Each border links to a later one, and
/// links are joined as they are used, so that a lineage crosses any number of slices in one product. For a sweep that
/// is to be gone back over, each product is a new link.
template <int Fixed>
class Borders : public Algebra<Fixed> {
public:
    using Algebra<Fixed>::area;
    using Algebra<Fixed>::capacity;
    using Algebra<Fixed>::size;

    Borders(int size, Workspace& workspace, bool keeps) : Algebra<Fixed>(size), m_workspace(workspace), m_keeps(keeps) {
        workspace.borders.clear();
        workspace.products.clear();
        workspace.slices.clear();
    }

    /// Returns the border of the slice that the sweep is in.
    int current() const { return m_current; }

    /// Moves a sweep on until its slice holds `age`. It returns false if the sweep has taken too many slices.
    HWY_NOINLINE bool advanceTo(double age, Slice<Fixed>& slice) {
        for (bool heldNodes = true; !(age <= slice.end()); heldNodes = false) {
            if (--m_slicesLeft < 0) {
                return false;
            }
            const int link = addLink({});
            slice.flowAt(slice.end(), matrixOf(link));
            matrixOf(link)[area()] = hn::BitCast(Tag(), hn::Zero(PowerTag()));
            // A slice without nodes becomes part of the one before.
            if (heldNodes) {
                m_workspace.borders.push_back({link, ++m_current});
            } else {
                extend(m_current - 1, link);
            }
            if (m_keeps) {
                slice.keepIn(m_workspace);
            } else if (!heldNodes) {
                m_workspace.products.pop_back();
            }
            slice.advance();
        }
        return true;
    }

    /// Returns the link from an earlier border to the current one.
    HWY_INLINE int from(int border) {
        if (HWY_UNLIKELY(m_workspace.borders[border].end != m_current)) {
            join(border);
        }
        return m_workspace.borders[border].link;
    }
    /// The flow along a link is its matrix times 2 to its power.
    HWY_INLINE Lanes* matrixOf(int link) const { return m_links + static_cast<std::ptrdiff_t>(link) * (area() + 1); }
    HWY_INLINE Powers powerOf(int link) const { return hn::BitCast(PowerTag(), matrixOf(link)[area()]); }

private:
    int addLink(Workspace::Product product) {
        m_workspace.products.push_back(product);
        m_links = lanesIn(m_workspace.links, (area() + 1) * m_workspace.products.size());
        return static_cast<int>(m_workspace.products.size()) - 1;
    }

    HWY_NOINLINE void extend(int border, int later) {
        int& link = m_workspace.borders[border].link;
        Lanes product[capacity * capacity];
        this->multiply(matrixOf(later), matrixOf(link), size(), product);
        const Powers power = powerOf(link) + powerOf(later) + normalise(product, area());
        link = m_keeps ? addLink({later, link}) : link;
        copyLanes(product, area(), matrixOf(link));
        matrixOf(link)[area()] = hn::BitCast(Tag(), power);
    }

    HWY_NOINLINE void join(int border) {
        std::vector<Workspace::Border>& borders = m_workspace.borders;
        std::vector<int>& path = m_workspace.path;
        for (; borders[border].end != m_current; border = borders[border].end) {
            path.push_back(border);
        }
        for (; !path.empty(); path.pop_back()) {
            extend(path.back(), borders[borders[path.back()].end].link);
            borders[path.back()].end = m_current;
        }
    }

    Workspace& m_workspace;
    Lanes* m_links = nullptr;
    int m_current = 0;
    /// This bounds the time of one sweep.
    int m_slicesLeft = 50000;
    bool m_keeps;
};

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
