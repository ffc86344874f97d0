#include "rates/neural/training_check.h"

#include "rates/neural/encode/statistics.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

using Eigen::MatrixXd;
using Eigen::RowVectorXd;

constexpr std::size_t nearSimulations = 500;
/// A tree from the model itself exceeds the range of 500 others in one of its hundred statistics too often, so each
/// range is widened at both ends by this share of its width, and by the second amount for statistics that hardly vary.
constexpr double rangeMargin = 0.15;
constexpr double leastMargin = 0.05;

/// Takes out of each column its linear trend in the covariates, which are 0 for the user's tree.
void moveToObserved(MatrixXd& values, const MatrixXd& covariates) {
    const MatrixXd centred = covariates.rowwise() - covariates.colwise().mean();
    // The ridge is for a covariate that does not vary, as in a set with one sampling fraction.
    const MatrixXd scatter = centred.transpose() * centred + 1e-6 * MatrixXd::Identity(2, 2);
    values -= covariates * scatter.llt().solve(centred.transpose() * values);
}

/// The values are standardised.
Projection project(const MatrixXd& values, const RowVectorXd& observed) {
    const Eigen::SelfAdjointEigenSolver<MatrixXd> components(values.transpose() * values);
    Projection projection;
    projection.simulations.resize(values.rows());
    for (std::size_t axis = 0; axis < projection.observed.size(); ++axis) {
        const Eigen::Index component = values.cols() - 1 - static_cast<Eigen::Index>(axis);
        Eigen::VectorXd loadings = components.eigenvectors().col(component);
        loadings *= loadings.sum() < 0 ? -1 : 1;
        const Eigen::VectorXd scores = values * loadings;
        for (Eigen::Index row = 0; row < scores.size(); ++row) {
            projection.simulations[row][axis] = scores[row];
        }
        const double score = projection.observed[axis] = observed.dot(loadings);
        projection.explained[axis] =
            components.eigenvalues()[component] / std::max(components.eigenvalues().sum(), 1e-300);
        projection.inside = projection.inside && score >= scores.minCoeff() && score <= scores.maxCoeff();
    }
    return projection;
}

} // namespace

bool isSimulationTable(const Array& table, std::size_t columns) {
    if (table.shape.size() != 2 || table.shape[0] < 20 || table.shape[1] != static_cast<std::int64_t>(columns)) {
        return false;
    }
    for (std::size_t row = 0; row < table.values.size(); row += columns) {
        if (table.values[row] <= 0 || table.values[row + 1] <= 0) {
            return false;
        }
    }
    return true;
}

// A threefold difference in size counts as much as a tenfold one in sampling.
std::vector<const float*> nearestRows(std::span<const double> observed, std::span<const float> simulations) {
    std::vector<std::pair<double, const float*>> distances;
    for (std::size_t start = 0; start < simulations.size(); start += observed.size()) {
        const float* row = &simulations[start];
        distances.emplace_back(std::hypot(2 * std::log(row[0] / observed[0]), std::log(row[1] / observed[1])), row);
    }
    std::sort(distances.begin(), distances.end());
    std::vector<const float*> rows(std::min(distances.size(), nearSimulations));
    for (std::size_t index = 0; index < rows.size(); ++index) {
        rows[index] = distances[index].second;
    }
    return rows;
}

bool TrainingCheck::passed() const {
    return projection.inside &&
           std::all_of(ranges.begin(), ranges.end(), [](const auto& range) { return range.inside(); });
}

TrainingCheck checkAgainstTraining(const std::vector<std::string>& names, std::span<const double> observed,
                                   std::span<const float> simulations) {
    const std::vector<const float*> rows = nearestRows(observed, simulations);
    const auto statistics = std::ssize(names);
    MatrixXd values(rows.size(), statistics);
    MatrixXd covariates(rows.size(), 2);
    for (Eigen::Index row = 0; row < values.rows(); ++row) {
        covariates(row, 0) = std::log(rows[row][0] / observed[0]);
        covariates(row, 1) = std::log(rows[row][1] / observed[1]);
        values.row(row) = Eigen::Map<const Eigen::RowVectorXf>(rows[row] + 2, statistics).cast<double>();
    }
    // The statistics are skewed and grow as powers of the size, but can be 0. This scale is logarithmic except there.
    const RowVectorXd knees = (0.1 * values.cwiseAbs().colwise().mean()).cwiseMax(1e-9);
    const auto asinh = [](double value) { return std::asinh(value); };
    values = (values.array().rowwise() / knees.array()).unaryExpr(asinh);
    const RowVectorXd floors =
        values.colwise().minCoeff().unaryExpr([](double least) { return least < 0 ? -HUGE_VAL : 0; });
    moveToObserved(values, covariates);

    TrainingCheck check;
    for (Eigen::Index column = 0; column < statistics; ++column) {
        const double low = values.col(column).minCoeff();
        const double high = values.col(column).maxCoeff();
        const double margin = rangeMargin * (high - low) + leastMargin;
        check.ranges.push_back({names[column], observed[2 + column],
                                std::max(floors[column], knees[column] * std::sinh(low - margin)),
                                knees[column] * std::sinh(high + margin)});
    }
    const Eigen::Map<const RowVectorXd> own(observed.data() + 2, statistics);
    const RowVectorXd mean = values.colwise().mean();
    values.rowwise() -= mean;
    const RowVectorXd spread = (values.colwise().norm() / std::sqrt(values.rows())).cwiseMax(leastMargin);
    values.array().rowwise() /= spread.array();
    const RowVectorXd scores = (own.cwiseQuotient(knees).unaryExpr(asinh) - mean).cwiseQuotient(spread);
    check.projection = project(values, scores);
    check.departures = departuresInWords(names, {scores.data(), names.size()});
    return check;
}

} // namespace ramify
