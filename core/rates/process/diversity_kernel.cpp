#include "rates/process/diversity_kernel.h"

#define HWY_TARGET_INCLUDE "rates/process/diversity_kernel.cpp"
#include <hwy/foreach_target.h>

#include "rates/process/lanes_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

// With c the largest rate of leaving, the matrix plus c has no negative entry, so its Taylor series never cancels.
void flowInLanes(const Tridiagonal& matrix, double time, std::vector<double>& values) {
    thread_local std::vector<double> memory;
    const std::size_t size = values.size();
    const std::size_t padded = (size + lanes - 1) / lanes * lanes;
    const std::size_t stride = padded + lanes;
    memory.assign(6 * stride + lanes, 0);
    const auto row = [&](std::size_t index) { return memory.data() + lanes + index * stride; };
    double* below = row(0);
    double* diagonal = row(1);
    double* above = row(2);
    double* sum = row(3);
    double* term = row(4);
    double* next = row(5);
    const double leaving = -*std::min_element(matrix.diagonal.begin(), matrix.diagonal.end());
    const double decay = std::exp(-leaving * time);
    for (std::size_t index = 0; index < size; ++index) {
        below[index] = matrix.below[index];
        diagonal[index] = matrix.diagonal[index] + leaving;
        above[index] = matrix.above[index];
        sum[index] = term[index] = values[index] * decay;
    }
    double total = 0;
    for (double power = 1, added = 1; added > 1e-15 * total; ++power) {
        const Lanes step = all(time / power);
        Lanes gained = all(0);
        for (std::size_t index = 0; index < padded; index += lanes) {
            const auto at = [index](const double* start) { return hn::LoadU(Tag(), start + index); };
            const Lanes value = step * hn::MulAdd(at(below), at(term - 1),
                                                  hn::MulAdd(at(above), at(term + 1), at(diagonal) * at(term)));
            hn::StoreU(value, Tag(), next + index);
            hn::StoreU(at(sum) + value, Tag(), sum + index);
            gained = gained + value;
        }
        total += added = hn::GetLane(hn::SumOfLanes(Tag(), gained));
        std::swap(term, next);
    }
    std::copy_n(sum, size, values.begin());
}

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ramify::kernel {

HWY_EXPORT(flowInLanes);

void flow(const Tridiagonal& matrix, double time, std::vector<double>& values) {
    HWY_DYNAMIC_DISPATCH(flowInLanes)(matrix, time, values);
}

} // namespace ramify::kernel
#endif
