#pragma once

#include "base/range.h"
#include "tree/dated_tree.h"

#include <array>
#include <span>

namespace ramify {

/// This adds up how often a classifier is right.
class ClassScore {
public:
    void add(std::span<const double> probabilities, std::size_t truth);

    double accuracy() const { return m_right / m_trees; }
    /// This is the mean gap between confidence and being right, over ten bins of confidence.
    double calibrationError() const;

private:
    double m_trees = 0;
    double m_right = 0;
    std::array<double, 10> m_gaps{};
};

/// These are means over some branches of one tree. The errors are of the logarithm of the speciation rate.
struct BranchScore {
    double absoluteError = 0;
    double rootMeanSquareError = 0;
    double coverage = 0;
};

/// The nodes from `first` up to `end` are scored.
BranchScore scoreBranches(std::span<const double> rates, std::span<const Range> intervals,
                          std::span<const double> truth, NodeId first, NodeId end);

} // namespace ramify
