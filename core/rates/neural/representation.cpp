#include "rates/neural/representation.h"

#include "rates/neural/architecture.h"
#include "rates/neural/training_check.h"

#include <Eigen/Cholesky>

#include <algorithm>

namespace ramify {
namespace {

using FloatRows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr int trendTerms = 4;
/// This share of the mean variance is added to every feature's, so that one that hardly varies cannot decide alone.
constexpr double varianceRidge = 0.01;
constexpr std::ptrdiff_t mostRanked = 3000;

std::string groupArray(const char* kind, std::size_t group) {
    return kind + std::to_string(group);
}

std::size_t groupCount(const NetworkCard& card) {
    return std::max<std::size_t>(1, card.classes.size());
}

Eigen::RowVector4d termsOf(const Represented& tree) {
    const double size = std::log(tree.tips / 300);
    return {1, size, size * size, std::log(tree.sampling)};
}

Array arrayOf(const Eigen::MatrixXd& matrix) {
    const FloatRows rows = matrix.cast<float>();
    return {{rows.rows(), rows.cols()}, {rows.data(), rows.data() + rows.size()}};
}

float distanceOf(const Arrays& arrays, std::size_t group, const Represented& tree) {
    const auto matrix = [&](const char* kind) {
        const Array& array = arrays.at(groupArray(kind, group));
        return Eigen::Map<const FloatRows>(array.values.data(), array.shape[0], array.shape[1]);
    };
    const Eigen::Map<const Eigen::RowVectorXf> features(tree.features.data(), std::ssize(tree.features));
    return (features - termsOf(tree).cast<float>().lazyProduct(matrix("trend")))
        .eval()
        .lazyProduct(matrix("whitening"))
        .norm();
}

} // namespace

Arrays fitRepresentation(const NetworkCard& card, const std::vector<Represented>& fitted,
                         const std::vector<Represented>& ranked) {
    const auto width = std::ssize(fitted.front().features);
    const auto identity = Eigen::MatrixXd::Identity(width, width);
    Arrays arrays;
    for (std::size_t group = 0; group < groupCount(card); ++group) {
        Eigen::MatrixXd terms(std::ranges::count(fitted, group, &Represented::group), trendTerms);
        Eigen::MatrixXd features(terms.rows(), width);
        Eigen::Index row = 0;
        for (const Represented& tree : fitted) {
            if (tree.group == group) {
                terms.row(row) = termsOf(tree);
                features.row(row++) = Eigen::Map<const Eigen::RowVectorXf>(tree.features.data(), width).cast<double>();
            }
        }
        // The ridge is for a term that does not vary, as in a set with one sampling fraction.
        const Eigen::MatrixXd scatter =
            terms.transpose() * terms + 1e-2 * Eigen::MatrixXd::Identity(trendTerms, trendTerms);
        const Eigen::MatrixXd trend = scatter.llt().solve(terms.transpose() * features);
        features -= terms * trend;
        Eigen::MatrixXd covariance = features.transpose() * features / row;
        covariance += (varianceRidge * covariance.diagonal().mean() + 1e-9) * identity;
        arrays[groupArray("trend", group)] = arrayOf(trend);
        arrays[groupArray("whitening", group)] = arrayOf(covariance.llt().matrixU().solve(identity));

        Array distances{{0, 3}, {}};
        for (const Represented& tree : ranked) {
            if (tree.group == group && distances.shape[0] < mostRanked) {
                distances.values.insert(distances.values.end(),
                                        {static_cast<float>(tree.tips), static_cast<float>(tree.sampling),
                                         distanceOf(arrays, group, tree)});
                ++distances.shape[0];
            }
        }
        arrays[groupArray("distances", group)] = std::move(distances);
    }
    return arrays;
}

bool isRepresentationOf(const Arrays& arrays, const NetworkCard& card) {
    const std::int64_t width = layoutOf(card).dense()[0];
    bool sound = arrays.size() == 3 * groupCount(card);
    for (std::size_t group = 0; group < groupCount(card) && sound; ++group) {
        const auto hasRows = [&](const char* kind, std::int64_t rows) {
            return arrays.contains(groupArray(kind, group)) &&
                   arrays.at(groupArray(kind, group)).shape == std::vector{rows, width};
        };
        const auto distances = arrays.find(groupArray("distances", group));
        sound = hasRows("trend", trendTerms) && hasRows("whitening", width) && distances != arrays.end() &&
                isSimulationTable(distances->second, 3);
    }
    return sound || arrays.empty();
}

double likenessOf(const Arrays& arrays, const Represented& tree) {
    double likeness = NAN;
    for (std::size_t group = 0; group < arrays.size() / 3; ++group) {
        const float distance = distanceOf(arrays, group, tree);
        const auto rows =
            nearestRows(std::array{tree.tips, tree.sampling, 0.0}, arrays.at(groupArray("distances", group)).values);
        const auto farther = std::ranges::count_if(rows, [&](const float* row) { return row[2] >= distance; });
        likeness = std::fmax(likeness, static_cast<double>(farther + 1) / static_cast<double>(rows.size() + 1));
    }
    return likeness;
}

} // namespace ramify
