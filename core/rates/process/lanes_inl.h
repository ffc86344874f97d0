// This file is included once for each instruction set, as Highway requires.
#if defined(RAMIFY_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RAMIFY_LANES_INL_H
#undef RAMIFY_LANES_INL_H
#else
#define RAMIFY_LANES_INL_H
#endif

#include "rates/process/kernel.h"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <algorithm>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector holds one number of each of several processes.
using Tag = hn::CappedTag<double, maxLanes>;
using Lanes = hn::Vec<Tag>;
using PowerTag = hn::RebindToSigned<Tag>;
/// These are exponents of 2.
using Powers = hn::Vec<PowerTag>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));

HWY_INLINE Lanes all(double value) {
    return hn::Set(Tag(), value);
}

/// Puts a number of each item in its lane. The lanes that are left over repeat the last.
template <typename Items, typename Number>
HWY_INLINE Lanes inLanes(const Items& items, const Number& number) {
    std::array<double, lanes> values{};
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
        values[lane] = number(items[std::min(lane, items.size() - 1)]);
    }
    return hn::LoadU(Tag(), values.data());
}

HWY_INLINE std::array<double, lanes> eachLane(Lanes values) {
    std::array<double, lanes> each{};
    hn::StoreU(values, Tag(), each.data());
    return each;
}

HWY_INLINE std::array<double, lanes> logsOf(Powers powers) {
    return eachLane(hn::ConvertTo(Tag(), powers) * all(std::numbers::ln2));
}

/// The library's function is undefined above 706.
HWY_INLINE Lanes expOf(Lanes exponents) {
    return hn::Exp(Tag(), hn::Min(exponents, all(706)));
}

HWY_INLINE double largest(Lanes values) {
    return hn::GetLane(hn::MaxOfLanes(Tag(), values));
}

constexpr int mantissaBits = 52;
constexpr int exponentBias = 1023;

HWY_INLINE Lanes twoToTheMinus(Powers power) {
    return hn::BitCast(Tag(), hn::ShiftLeft<mantissaBits>(hn::Set(PowerTag(), exponentBias) - power));
}

/// Divides values that are not negative by the power of 2 that brings the largest near 1, and returns its exponent.
HWY_INLINE Powers normalise(Lanes* values, int count) {
    Lanes top = values[0];
    for (int index = 1; index < count; ++index) {
        top = hn::Max(top, values[index]);
    }
    const Powers power = hn::ShiftRight<mantissaBits>(hn::BitCast(PowerTag(), top)) - hn::Set(PowerTag(), exponentBias);
    const Lanes factor = twoToTheMinus(power);
    for (int index = 0; index < count; ++index) {
        values[index] = values[index] * factor;
    }
    return power;
}

HWY_INLINE void copyLanes(const Lanes* from, int count, Lanes* HWY_RESTRICT to) {
    for (int index = 0; index < count; ++index) {
        to[index] = from[index];
    }
}

HWY_INLINE void clearLanes(Lanes* values, int count) {
    for (int index = 0; index < count; ++index) {
        values[index] = all(0);
    }
}

HWY_INLINE void prefetchLanes(const Lanes* values, std::size_t count) {
    for (std::size_t index = 0; index < count; index += maxLanes / lanes) {
        hwy::Prefetch(values + index);
    }
}

/// Makes room for at least `count` vectors.
HWY_INLINE Lanes* lanesIn(VectorMemory& memory, std::size_t count) {
    return static_cast<Lanes*>(memory.atLeast(sizeof(Lanes) * count));
}

/// Matrices are square and row-major. `Fixed` is their size, or 0 where that is known only at run time.
template <int Fixed>
class Algebra {
public:
    static constexpr int capacity = Fixed > 0 ? Fixed : maxStates;

    explicit Algebra(int size) : m_size(size) {}

    /// The size is never 0, which the compiler needs to know to see that arrays are filled before they are read.
    HWY_INLINE int size() const { return Fixed > 0 ? Fixed : std::max(1, m_size); }
    HWY_INLINE int area() const { return size() * size(); }

    /// `right` and `product` have `columns` columns.
    HWY_INLINE void multiply(const Lanes* left, const Lanes* right, int columns, Lanes* HWY_RESTRICT product) const {
        for (int row = 0; row < size(); ++row) {
            Lanes sums[capacity];
            for (int column = 0; column < columns; ++column) {
                sums[column] = left[row * size()] * right[column];
            }
            for (int inner = 1; inner < size(); ++inner) {
                add(sums, left[row * size() + inner], right + inner * columns, columns);
            }
            copyLanes(sums, columns, product + row * columns);
        }
    }

    /// Adds transpose(left) right to `sum`. The last two have `columns` columns.
    HWY_INLINE void addTransposed(const Lanes* left, const Lanes* right, int columns, Lanes* HWY_RESTRICT sum) const {
        for (int row = 0; row < size(); ++row) {
            Lanes sums[capacity];
            copyLanes(sum + row * columns, columns, sums);
            for (int inner = 0; inner < size(); ++inner) {
                add(sums, left[inner * size() + row], right + inner * columns, columns);
            }
            copyLanes(sums, columns, sum + row * columns);
        }
    }

    /// Adds left transpose(right) to `sum`. The first two have `columns` columns.
    HWY_INLINE void addOuter(const Lanes* left, const Lanes* right, int columns, Lanes* HWY_RESTRICT sum) const {
        for (int row = 0; row < size(); ++row) {
            Lanes sums[capacity];
            copyLanes(sum + row * size(), size(), sums);
            for (int inner = 0; inner < columns; ++inner) {
                add(sums, left[row * columns + inner], right + inner, size(), columns);
            }
            copyLanes(sums, size(), sum + row * size());
        }
    }

    /// Replaces `right`, of `columns` columns, by inverse(matrix) right, and destroys `matrix`. It does not pivot, so
    /// the matrix must be near a diagonal one.
    HWY_INLINE void solve(Lanes* HWY_RESTRICT matrix, Lanes* HWY_RESTRICT right, int columns) const {
        for (int pivot = 0; pivot < size(); ++pivot) {
            const Lanes inverse = matrix[pivot * size() + pivot] = all(1) / matrix[pivot * size() + pivot];
            for (int row = pivot + 1; row < size(); ++row) {
                const Lanes factor = matrix[row * size() + pivot] * inverse;
                subtract(matrix + row * size(), factor, matrix + pivot * size(), pivot + 1, size());
                subtract(right + row * columns, factor, right + pivot * columns, 0, columns);
            }
        }
        for (int row = size() - 1; row >= 0; --row) {
            for (int known = row + 1; known < size(); ++known) {
                subtract(right + row * columns, matrix[row * size() + known], right + known * columns, 0, columns);
            }
            for (int column = 0; column < columns; ++column) {
                right[row * columns + column] = right[row * columns + column] * matrix[row * size() + row];
            }
        }
    }

    HWY_INLINE void setIdentity(Lanes* matrix) const {
        for (int row = 0; row < size(); ++row) {
            for (int column = 0; column < size(); ++column) {
                matrix[row * size() + column] = all(row == column ? 1 : 0);
            }
        }
    }

private:
    static HWY_INLINE void add(Lanes* sums, Lanes factor, const Lanes* other, int count, int stride = 1) {
        for (int index = 0; index < count; ++index) {
            sums[index] = hn::MulAdd(factor, other[index * stride], sums[index]);
        }
    }

    static HWY_INLINE void subtract(Lanes* row, Lanes factor, const Lanes* other, int begin, int end) {
        for (int column = begin; column < end; ++column) {
            row[column] = hn::NegMulAdd(factor, other[column], row[column]);
        }
    }

    int m_size;
};

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
