#include "rates/process/rates.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

/// No entry of diag(lambda - mu) + Q is negative off the diagonal. So its eigenvalues all lie below `rate` just when
/// elimination of that matrix less `rate` meets only negative pivots.
bool growsFasterThan(const Rates& process, double rate) {
    const int size = process.stateCount();
    thread_local std::vector<double> matrix;
    matrix = process.transitions;
    for (int row = 0; row < size; ++row) {
        double diagonal = process.speciation[row] - process.extinction[row] - rate;
        for (int column = 0; column < size; ++column) {
            diagonal -= process.transition(row, column);
        }
        matrix[row * size + row] = diagonal;
    }
    for (const auto& [parent, first, second, speed] : process.splits) {
        matrix[parent * size + parent] -= speed;
        matrix[parent * size + first] += speed;
        matrix[parent * size + second] += speed;
    }
    for (int pivot = 0; pivot < size; ++pivot) {
        if (matrix[pivot * size + pivot] >= 0) {
            return true;
        }
        for (int row = pivot + 1; row < size; ++row) {
            const double factor = matrix[row * size + pivot] / matrix[pivot * size + pivot];
            for (int column = pivot + 1; column < size; ++column) {
                matrix[row * size + column] -= factor * matrix[pivot * size + column];
            }
        }
    }
    return false;
}

} // namespace

double Rates::totalSpeciation(int state) const {
    double total = speciation[state];
    for (const SplitEvent& split : splits) {
        total += split.parent == state ? split.rate : 0;
    }
    return total;
}

std::vector<SplitEvent> Rates::orderedSplits(int state) const {
    std::vector<SplitEvent> ordered{{state, state, state, speciation[state]}};
    for (const auto& [parent, first, second, rate] : splits) {
        if (parent == state) {
            ordered.insert(ordered.end(), {{parent, first, second, rate / 2}, {parent, second, first, rate / 2}});
        }
    }
    return ordered;
}

void Rates::clearLike(const Rates& other) {
    speciation.assign(other.speciation.size(), 0);
    extinction.assign(other.extinction.size(), 0);
    transitions.assign(other.transitions.size(), 0);
    splits = other.splits;
    for (SplitEvent& split : splits) {
        split.rate = 0;
    }
}

double growthRate(const Rates& process) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int state = 0; state < process.stateCount(); ++state) {
        low = std::min(low, process.totalSpeciation(state) - process.extinction[state]);
        high = std::max(high, process.totalSpeciation(state) - process.extinction[state]);
    }
    for (int halving = 0; halving < 24; ++halving) {
        const double middle = (low + high) / 2;
        (growsFasterThan(process, middle) ? low : high) = middle;
    }
    return (low + high) / 2;
}

bool grows(const Rates& process) {
    return growsFasterThan(process, 0);
}

} // namespace ramify
