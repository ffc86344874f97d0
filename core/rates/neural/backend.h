#pragma once

#include "rates/neural/torch/layout.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ramify {

/// The values are row-major.
struct Array {
    std::vector<std::int64_t> shape;
    std::vector<float> values;
};

using Arrays = std::map<std::string, Array>;

/// Tells whether the two have the same names, with the same shapes.
bool sameShapes(const Arrays& a, const Arrays& b);

/// The weights are uniform with variance 1 / inputs, and the same on every device.
Arrays initialWeights(const Layout& layout, std::uint64_t seed);

/// A network takes several trees at once. Each member has them one after another.
struct Batch {
    std::int64_t trees = 0;
    /// For convolutions a tree has channels x width numbers, and otherwise inner nodes x channels.
    std::vector<float> trunk;
    /// A tree's nodes are averaged in runs of these lengths.
    std::vector<std::int64_t> segments;
    /// In a graph each node has the row of its parent in the batch, or -1.
    std::vector<std::int64_t> parents;
    std::vector<float> extras;
    /// A classifier's one target is the class.
    std::vector<float> targets;
    /// Each node has one for the branch to each child.
    std::vector<float> branchTargets;
    /// If there are any, each median's gradient gets its own added.
    std::vector<float> pulls;

    /// Adds the inputs of further trees.
    void add(const Batch& more);
    RamifyBatch plain() const;
};

/// A network makes this of a batch. See ForwardPass.
struct BatchOutputs {
    std::vector<float> trees;
    std::vector<float> branches;
    std::vector<float> representation;
};

/// This is the Eigen back end, which runs on the calling thread. The weights have the shapes of initialWeights().
BatchOutputs predictOnCpu(const Layout& layout, const Arrays& weights, const Batch& batch);

} // namespace ramify
