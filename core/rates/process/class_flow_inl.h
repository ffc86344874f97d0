// This file is included once for each instruction set, as Highway requires.
#if defined(RAMIFY_CLASS_FLOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAMIFY_CLASS_FLOW_INL_H
#undef RAMIFY_CLASS_FLOW_INL_H
#else
#define RAMIFY_CLASS_FLOW_INL_H
#endif

#include "rates/process/class_kernel.h"
#include "rates/process/lanes_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

/// These are the rates of several processes, one in each lane.
struct ClassLanes {
    explicit ClassLanes(std::span<const ClassRates> processes)
        : size(static_cast<int>(processes[0].speciation.size())),
          shift(inLanes(processes, std::mem_fn(&ClassRates::shift))),
          trend(inLanes(processes, std::mem_fn(&ClassRates::trend))),
          dip(inLanes(processes, std::mem_fn(&ClassRates::dip))),
          recovery(all(-1) / inLanes(processes, std::mem_fn(&ClassRates::dipLength))) {
        for (int each = 0; each < size; ++each) {
            speciation[each] = inLanes(processes, [&](const ClassRates& rates) { return rates.speciation[each]; });
            extinction[each] = inLanes(processes, [&](const ClassRates& rates) { return rates.extinction[each]; });
        }
    }

    HWY_INLINE Lanes trendAt(double age) const { return expOf(trend * all(age)); }
    HWY_INLINE Lanes speciationFactorAt(double age) const {
        return trendAt(age) * hn::NegMulAdd(dip, expOf(recovery * all(age)), all(1));
    }

    int size;
    Lanes shift;
    Lanes trend;
    Lanes dip;
    Lanes recovery;
    Lanes speciation[maxClasses];
    Lanes extinction[maxClasses];
};

/// The equation of the partial likelihoods is D' = d D + r sum(D): a diagonal part, which is solved exactly, and
/// shifts, which couple all classes alike. A piece carries D over a stretch of a branch by Lawson's form of the
/// Runge-Kutta rule. It is a run of lanes: r times the length, then for each half of the stretch the sum of the
/// diagonal factors and the factors themselves.
class ClassPieces {
public:
    explicit ClassPieces(int classes) : m_size(classes) {}

    HWY_INLINE std::ptrdiff_t pieceSize() const { return 2 * m_size + 3; }
    HWY_INLINE const Lanes* youngerHalf(const Lanes* piece) const { return piece + 1; }
    HWY_INLINE const Lanes* olderHalf(const Lanes* piece) const { return piece + m_size + 2; }

    HWY_INLINE void carryUp(const Lanes* piece, const Lanes* from, Lanes* to) const {
        carry(piece[0], youngerHalf(piece), olderHalf(piece), from, to);
    }
    /// The equation's matrix is symmetric, so the way towards the tips takes the same halves in the other order.
    HWY_INLINE void carryDown(const Lanes* piece, const Lanes* from, Lanes* to) const {
        carry(piece[0], olderHalf(piece), youngerHalf(piece), from, to);
    }

private:
    HWY_INLINE void carry(Lanes shifts, const Lanes* first, const Lanes* second, const Lanes* from, Lanes* to) const {
        Lanes start = all(0);
        Lanes middle = all(0);
        Lanes end = all(0);
        for (int each = 0; each < m_size; ++each) {
            const Lanes half = first[each + 1] * from[each];
            start = start + from[each];
            middle = middle + half;
            end = hn::MulAdd(second[each + 1], half, end);
        }
        const Lanes guess = hn::MulAdd(shifts * all(0.5) * first[0], start, middle);
        const Lanes better = hn::MulAdd(shifts * all(0.5 * m_size), guess, middle);
        end = hn::MulAdd(shifts * second[0], better, end) * shifts * all(1 / 6.0);
        middle = (guess + better) * shifts * all(1 / 3.0);
        start = start * shifts * all(1 / 6.0);
        for (int each = 0; each < m_size; ++each) {
            to[each] = hn::MulAdd(second[each + 1], hn::MulAdd(first[each + 1], from[each] + start, middle), end);
        }
    }

    int m_size;
};

/// This is the process from the present back to some age, at one sampling fraction. Time is cut into slices, in each
/// of which the chances of survival and the diagonal factors are Taylor series.
class ClassFlow : public ClassPieces {
public:
    /// The last term of a series may be as large as `tolerance` at the end of a slice.
    ClassFlow(const ClassLanes& rates, double tolerance, VectorMemory& memory)
        : ClassPieces(rates.size), m_rates(rates), m_tolerance(tolerance), m_memory(memory) {}

    /// Returns false if the rates need too many slices.
    bool solve(double sampling, double oldest) {
        constexpr int mostSlices = 5000;
        const int size = m_rates.size;
        Lanes tip[maxClasses];
        Lanes survival[maxClasses];
        for (int each = 0; each < size; ++each) {
            tip[each] = survival[each] = all(sampling);
        }
        for (int slice = 0; slice == 0 || m_borders.back() < oldest; ++slice) {
            m_slices = static_cast<Lanes*>(m_memory.atLeast(sizeof(Lanes) * (stride() * (slice + 1) + size)));
            const double begin = m_borders.back();
            const double end = m_borders.emplace_back(expand(begin, oldest, survival, seriesOf(slice)));
            if (slice == mostSlices || !(end > begin || end == oldest)) {
                return false;
            }
            Lanes* whole = seriesOf(slice) + size * terms;
            makePiece(slice, begin, end, whole);
            copyLanes(tip, size, whole + pieceSize());
            carryUp(whole, tip, tip);
            copyLanes(survival, size, seriesOf(slice + 1));
        }
        return true;
    }

    double border(int slice) const { return m_borders[slice]; }
    /// Returns the youngest slice from `slice` on that reaches the age.
    HWY_INLINE int sliceOf(double age, int slice) const {
        while (m_borders[slice + 1] < age) {
            ++slice;
        }
        return slice;
    }
    /// These are the chances of leaving a sampled descendant from the oldest age.
    const Lanes* survival() const { return seriesOf(static_cast<int>(m_borders.size()) - 1); }
    HWY_INLINE const Lanes* wholePiece(int slice) const { return seriesOf(slice) + m_rates.size * terms; }
    /// These are the partial likelihoods of any tip at the slice's younger border.
    HWY_INLINE const Lanes* tipAt(int slice) const { return wholePiece(slice) + pieceSize(); }

    /// Both ages lie within the slice.
    HWY_INLINE void makePiece(int slice, double young, double old, Lanes* HWY_RESTRICT piece) const {
        const double begin = m_borders[slice];
        const Lanes* series = seriesOf(slice);
        Lanes* first = piece + 1;
        Lanes* second = first + m_rates.size + 1;
        Lanes firstSum = all(0);
        Lanes secondSum = all(0);
        for (int each = 1; each <= m_rates.size; ++each, series += terms) {
            const Lanes middle = valueOf(series, (young + old) / 2 - begin);
            first[each] = young == begin ? middle : middle / valueOf(series, young - begin);
            second[each] = valueOf(series, old - begin) / middle;
            firstSum = firstSum + first[each];
            secondSum = secondSum + second[each];
        }
        piece[0] = m_rates.shift * all(old - young);
        first[0] = firstSum;
        second[0] = secondSum;
    }

private:
    static constexpr int order = 10;
    static constexpr std::ptrdiff_t terms = order + 1;
    /// Within a slice, a lineage expects to draw its class anew at most this often.
    static constexpr double mostShifts = 0.15;

    HWY_INLINE std::ptrdiff_t stride() const { return m_rates.size * (terms + 1) + pieceSize(); }
    HWY_INLINE Lanes* seriesOf(int slice) const { return m_slices + slice * stride(); }

    static HWY_INLINE Lanes valueOf(const Lanes* series, double time) {
        Lanes value = series[order];
        for (int power = order - 1; power >= 0; --power) {
            value = hn::MulAdd(value, all(time), series[power]);
        }
        return value;
    }

    /// Returns one coefficient of the product of two series.
    static HWY_INLINE Lanes productTerm(const Lanes* left, const Lanes* right, int power) {
        Lanes sum = left[0] * right[power];
        for (int part = 1; part <= power; ++part) {
            sum = hn::MulAdd(left[part], right[power - part], sum);
        }
        return sum;
    }

    /// Fills in the series of the diagonal factors, moves the chances of survival to the slice's end, and returns that
    /// age.
    double expand(double begin, double oldest, Lanes* chances, Lanes* factors) const {
        const int size = m_rates.size;
        const Lanes leaving = m_rates.shift * all(size);
        Lanes birth[terms];
        Lanes death[terms];
        Lanes trend = m_rates.trendAt(begin);
        Lanes dip = trend - m_rates.speciationFactorAt(begin);
        for (int power = 0; power <= order; ++power) {
            birth[power] = trend - dip;
            death[power] = trend;
            trend = trend * m_rates.trend * all(1.0 / (power + 1));
            dip = dip * (m_rates.trend + m_rates.recovery) * all(1.0 / (power + 1));
        }
        Lanes survival[maxClasses][terms];
        Lanes pulled[maxClasses][terms];
        Lanes diagonal[maxClasses][terms];
        for (int each = 0; each < size; ++each) {
            survival[each][0] = chances[each];
            factors[each * terms] = all(1);
        }
        for (int power = 0; power < order; ++power) {
            const Lanes step = all(1.0 / (power + 1));
            Lanes arriving = all(0);
            for (int each = 0; each < size; ++each) {
                arriving = hn::MulAdd(m_rates.shift, survival[each][power], arriving);
            }
            for (int each = 0; each < size; ++each) {
                const Lanes speciation = m_rates.speciation[each];
                const Lanes extinction = m_rates.extinction[each];
                const Lanes* chance = survival[each];
                const Lanes splits = pulled[each][power] = speciation * productTerm(birth, chance, power);
                survival[each][power + 1] =
                    step * (splits - productTerm(pulled[each], chance, power) -
                            extinction * productTerm(death, chance, power) + arriving - leaving * chance[power]);
                diagonal[each][power] = speciation * birth[power] - extinction * death[power] - splits - splits -
                                        (power == 0 ? leaving : all(0));
                factors[each * terms + power + 1] = step * productTerm(diagonal[each], factors + each * terms, power);
            }
        }
        double length = mostShifts / largest(leaving);
        for (const int power : {order - 1, order}) {
            Lanes top = all(0);
            for (int each = 0; each < size; ++each) {
                top = hn::Max(top, hn::Max(hn::Abs(factors[each * terms + power]),
                                           hn::Abs(survival[each][power]) / (survival[each][0] + all(1e-300))));
            }
            length = std::min(length, std::pow((power == order ? 1 : 10) * m_tolerance / largest(top), 1.0 / power));
        }
        const double end = std::min(oldest, begin + length);
        for (int each = 0; each < size; ++each) {
            chances[each] = valueOf(survival[each], end - begin);
        }
        return end;
    }

    const ClassLanes& m_rates;
    double m_tolerance;
    VectorMemory& m_memory;
    /// Each slice has a series for each class, the piece that crosses it, and a tip's partial likelihoods. The last
    /// chances of survival follow, as containers do not align a member of a vector type.
    Lanes* m_slices = nullptr;
    std::vector<double> m_borders{0};
};

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
