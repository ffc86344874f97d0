#pragma once

#include "layout.h"

#include <array>
#include <string>
#include <utility>

namespace ramify {

/// This is added to a feature's variance before the feature is scaled.
constexpr float varianceFloor = 1e-3F;
constexpr int poolingWidth = 10;

/// Passes messages along the tree, in place. A third of each node's features stay its own, a third become a sum over
/// its descendants, and a third a sum over its ancestors. Each feature fades by its own factor with every branch.
///
/// Children come before their parents, and a root's parent is -1. The map is linear, and the gradient goes through its
/// transpose, in which up and down change places.
inline void passMessages(float* features, const int64_t* parents, int64_t rows, bool transposed) {
    constexpr int width = Layout::graphFeatures;
    constexpr int third = width / 3;
    std::array<float, width> fading{};
    for (int feature = 0; feature < third; ++feature) {
        const float share = static_cast<float>(feature) / (third - 1);
        fading[third + feature] = 0.3F + 0.2F * share;
        fading[2 * third + feature] = 0.4F + 0.5F * share;
    }
    for (int64_t row = 0; row < rows; ++row) {
        for (int feature = third; feature < width; ++feature) {
            features[row * width + feature] *= 1 - fading[feature];
        }
    }
    const auto send = [&](int64_t from, int64_t to, int first) {
        std::array<float, third> message{};
        for (int feature = 0; feature < third; ++feature) {
            message[feature] = fading[first + feature] * features[from * width + first + feature];
        }
        for (int feature = 0; feature < third; ++feature) {
            features[to * width + first + feature] += message[feature];
        }
    };
    for (int64_t row = 0; row < rows; ++row) {
        if (parents[row] >= 0) {
            send(row, parents[row], transposed ? 2 * third : third);
        }
    }
    for (int64_t row = rows - 1; row >= 0; --row) {
        if (parents[row] >= 0) {
            send(parents[row], row, transposed ? third : 2 * third);
        }
    }
}

template <typename Matrix>
struct ForwardPass {
    /// These have a row for each tree: the outputs, and the first dense layer.
    Matrix trees;
    Matrix representation;
    /// This has a row for each node, if the layout has branches.
    Matrix branches;
};

/// Every network is this one pass. A back end supplies its operations on matrices, whose weights go by the layer's
/// name.
template <typename Operations>
auto forwardPass(const Operations& ops, const Layout& layout, const RamifyBatch& batch) {
    using Matrix = typename Operations::Matrix;
    ForwardPass<Matrix> pass;
    Matrix x = ops.matrix(batch.extras, batch.trees, layout.extras);
    Matrix nodes;
    if (layout.trunk == Layout::Trunk::Convolutions) {
        Matrix y = ops.matrix(batch.trunk, batch.trees * layout.channels, layout.width);
        y = ops.elu(ops.convolve("convolution1", y));
        // ELU rises monotonically, so pooling before it gives the same result for a tenth of the work.
        y = ops.elu(ops.maxPool(ops.convolve("convolution2", y)));
        x = ops.join(ops.rowMeans(ops.elu(ops.convolve("convolution3", y))), x);
    } else if (layout.hasNodes()) {
        nodes = ops.relu(ops.linear("node1", ops.matrix(batch.trunk, batch.rows, layout.channels)));
        if (layout.trunk == Layout::Trunk::Graph) {
            nodes = ops.relu(ops.messages(ops.linear("node2", nodes)));
            nodes = ops.relu(ops.messages(ops.linear("node3", nodes)));
        } else {
            nodes = ops.relu(ops.linear("node2", nodes));
        }
        x = ops.join(ops.segmentMeans(nodes), x);
    }
    if (layout.standardise) {
        x = ops.standardise("features", std::move(x));
    }
    for (std::size_t layer = 1; layer <= layout.dense().size(); ++layer) {
        x = ops.linear("dense" + std::to_string(layer), x);
        x = layout.hasNodes() ? ops.silu(std::move(x)) : ops.elu(std::move(x));
        if (layer == 1) {
            pass.representation = x;
        }
    }
    pass.trees = ops.linear("output", x);
    if (layout.head == Layout::Head::Quantiles) {
        pass.trees = ops.quantiles(std::move(pass.trees));
    }
    if (layout.branches) {
        // What the whole tree says, such as how much rates vary, tells each node how far to trust its neighbours.
        nodes = ops.relu(ops.addToNodes(ops.linear("branch", nodes), ops.linear("context", x)));
        pass.branches = ops.quantiles(ops.linear("branch_output", nodes));
    }
    return pass;
}

} // namespace ramify
