#pragma once

#include <vector>

namespace ramify::kernel {

/// Row m of the matrix has these entries at m - 1, m and m + 1. Only the diagonal is negative.
struct Tridiagonal {
    std::vector<double> below{};
    std::vector<double> diagonal{};
    std::vector<double> above{};
};

/// Replaces `values`, which are not negative, by exp(time matrix) values. The time may be up to 100 over the largest
/// entry of the diagonal, and the cost is about the product of those two for each row.
void flow(const Tridiagonal& matrix, double time, std::vector<double>& values);

} // namespace ramify::kernel
