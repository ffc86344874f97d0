#include "rates/neural/backend.h"

#include "base/random.h"
#include "base/remark.h"
#include "rates/neural/torch/forward.h"

#include <Eigen/Core>

#include <algorithm>
#include <numeric>

namespace ramify {
namespace {

class EigenOperations {
public:
    using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

    EigenOperations(const Arrays& weights, const Layout& layout, const Batch& batch)
        : m_weights(weights), m_segments(layout.segments()), m_batch(batch) {}

    static Matrix matrix(const float* values, std::int64_t rows, std::int64_t columns) {
        return Eigen::Map<const Matrix>(values, rows, columns);
    }

    Matrix linear(const std::string& name, const Matrix& x) const {
        Matrix y = x * weight(name + ".weight").transpose();
        y.rowwise() += weight(name + ".bias").col(0).transpose();
        return y;
    }

    /// Each tree has a row for each channel, before and after.
    Matrix convolve(const std::string& name, const Matrix& x) const {
        const auto kernels = weight(name + ".weight");
        const Eigen::Index channels = x.rows() / m_batch.trees;
        const Eigen::Index width = kernels.cols() / channels;
        Matrix windows(kernels.cols(), x.cols() - width + 1);
        Matrix y(m_batch.trees * kernels.rows(), windows.cols());
        for (Eigen::Index tree = 0; tree < m_batch.trees; ++tree) {
            for (Eigen::Index row = 0; row < windows.rows(); ++row) {
                windows.row(row) = x.row(tree * channels + row / width).segment(row % width, windows.cols());
            }
            y.middleRows(tree * kernels.rows(), kernels.rows()) =
                (kernels * windows).colwise() + weight(name + ".bias").col(0);
        }
        return y;
    }

    Matrix standardise(const std::string& name, Matrix x) const {
        x.rowwise() -= weight(name + ".mean").col(0).transpose();
        x.array().rowwise() /= (weight(name + ".variance").col(0).transpose().array() + varianceFloor).sqrt().eval();
        return x;
    }

    static Matrix relu(Matrix x) { return std::move(x = x.cwiseMax(0.0F)); }
    static Matrix elu(const Matrix& x) { return x.array().max(0.0F) + (x.array().min(0.0F).exp() - 1); }
    static Matrix silu(const Matrix& x) { return x.array() * x.array().logistic(); }

    /// Keeps the largest of each whole run of columns.
    static Matrix maxPool(const Matrix& x) {
        Matrix y(x.rows(), x.cols() / poolingWidth);
        for (Eigen::Index column = 0; column < y.cols(); ++column) {
            y.col(column) = x.middleCols<poolingWidth>(column * poolingWidth).rowwise().maxCoeff();
        }
        return y;
    }

    /// The means of each tree's rows become one row.
    Matrix rowMeans(const Matrix& x) const { return byTree(x.rowwise().mean()); }

    static Matrix join(const Matrix& left, const Matrix& right) {
        return (Matrix(left.rows(), left.cols() + right.cols()) << left, right).finished();
    }

    Matrix messages(Matrix x) const {
        passMessages(x.data(), m_batch.parents.data(), x.rows(), false);
        return x;
    }

    /// The means of each tree's runs of nodes become one row. An empty run has 0.
    Matrix segmentMeans(const Matrix& x) const {
        Matrix means = Matrix::Zero(std::ssize(m_batch.segments), x.cols());
        forEachNode([&](Eigen::Index node, Eigen::Index segment) { means.row(segment) += x.row(node); });
        for (Eigen::Index segment = 0; segment < means.rows(); ++segment) {
            means.row(segment) /= static_cast<float>(std::max<std::int64_t>(1, m_batch.segments[segment]));
        }
        return byTree(means);
    }

    /// Adds a tree's row to each of its nodes.
    Matrix addToNodes(Matrix nodes, const Matrix& trees) const {
        forEachNode(
            [&](Eigen::Index node, Eigen::Index segment) { nodes.row(node) += trees.row(segment / m_segments); });
        return nodes;
    }

    /// Of each three columns, the outer two become distances from the middle one, so that quantiles cannot cross.
    static Matrix quantiles(Matrix x) {
        const auto softplus = [](const Eigen::ArrayXf& a) -> Eigen::ArrayXf {
            return a.max(0.0F) + (-a.abs()).exp().log1p();
        };
        Eigen::Map<Matrix> triples(x.data(), x.size() / 3, 3);
        triples.col(0) = triples.col(1).array() - softplus(triples.col(0));
        triples.col(2) = triples.col(1).array() + softplus(triples.col(2));
        return x;
    }

private:
    Eigen::Map<const Matrix> weight(const std::string& name) const {
        const Array& array = m_weights.at(name);
        return {array.values.data(), array.shape[0], std::ssize(array.values) / array.shape[0]};
    }

    Matrix byTree(const Matrix& x) const { return matrix(x.data(), m_batch.trees, x.size() / m_batch.trees); }

    template <typename Visit>
    void forEachNode(const Visit& visit) const {
        Eigen::Index node = 0;
        for (Eigen::Index segment = 0; segment < std::ssize(m_batch.segments); ++segment) {
            for (const Eigen::Index end = node + m_batch.segments[segment]; node < end; ++node) {
                visit(node, segment);
            }
        }
    }

    const Arrays& m_weights;
    int m_segments;
    const Batch& m_batch;
};

} // namespace

bool sameShapes(const Arrays& a, const Arrays& b) {
    return std::ranges::equal(
        a, b, [](const auto& x, const auto& y) { return x.first == y.first && x.second.shape == y.second.shape; });
}

Arrays initialWeights(const Layout& layout, std::uint64_t seed) {
    Random random(seed);
    Arrays weights;
    const auto addLayer = [&](const std::string& name, const std::vector<std::int64_t>& shape, double scale = 1) {
        const std::int64_t inputs = shape[1] * (shape.size() == 3 ? shape[2] : 1);
        const double bound = scale * std::sqrt(3.0 / static_cast<double>(inputs));
        std::vector<float> values(shape[0] * inputs);
        std::ranges::generate(values, [&] { return static_cast<float>(random.uniform(-bound, bound)); });
        weights[name + ".weight"] = {shape, std::move(values)};
        weights[name + ".bias"] = {{shape[0]}, std::vector<float>(shape[0])};
        return shape[0];
    };
    std::int64_t features = layout.extras;
    const int nodeFeatures = layout.trunk == Layout::Trunk::Graph ? Layout::graphFeatures : 64;
    if (layout.trunk == Layout::Trunk::Convolutions) {
        addLayer("convolution1", {50, layout.channels, 5});
        addLayer("convolution2", {50, 50, 10});
        features += addLayer("convolution3", {80, 50, 10});
    } else if (layout.hasNodes()) {
        addLayer("node1", {nodeFeatures, layout.channels});
        features += layout.segments() * addLayer("node2", {nodeFeatures, nodeFeatures});
    }
    if (layout.trunk == Layout::Trunk::Graph) {
        addLayer("node3", {nodeFeatures, nodeFeatures});
    }
    if (layout.standardise) {
        weights["features.mean"] = {{features}, std::vector<float>(features, 0)};
        weights["features.variance"] = {{features}, std::vector<float>(features, 1)};
    }
    int layer = 0;
    for (const int units : layout.dense()) {
        features = addLayer("dense" + std::to_string(++layer), {units, features});
    }
    addLayer("output", {layout.outputs(), features});
    if (layout.branches) {
        addLayer("branch", {nodeFeatures, nodeFeatures});
        addLayer("context", {nodeFeatures, features});
        addLayer("branch_output", {Layout::branchOutputs, nodeFeatures});
    }
    return weights;
}

void Batch::add(const Batch& more) {
    trees += more.trees;
    append(trunk, more.trunk);
    append(segments, more.segments);
    append(extras, more.extras);
    std::ranges::transform(
        more.parents, std::back_inserter(parents),
        [offset = std::ssize(parents)](std::int64_t parent) { return parent < 0 ? parent : offset + parent; });
}

RamifyBatch Batch::plain() const {
    return {trees,
            std::accumulate(segments.begin(), segments.end(), std::int64_t{0}),
            trunk.data(),
            extras.data(),
            targets.data(),
            branchTargets.data(),
            pulls.empty() ? nullptr : pulls.data(),
            segments.data(),
            parents.data()};
}

BatchOutputs predictOnCpu(const Layout& layout, const Arrays& weights, const Batch& batch) {
    const auto pass = forwardPass(EigenOperations(weights, layout, batch), layout, batch.plain());
    const auto valuesOf = [](const auto& matrix) {
        return std::vector<float>(matrix.data(), matrix.data() + matrix.size());
    };
    return {valuesOf(pass.trees), valuesOf(pass.branches), valuesOf(pass.representation)};
}

} // namespace ramify
