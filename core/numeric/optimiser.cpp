#include "numeric/optimiser.h"

#include "numeric/lockstep.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <optional>

namespace ramify {
namespace {

using MatrixView = Eigen::Map<Eigen::MatrixXd>;
using VectorView = Eigen::Map<const Eigen::VectorXd>;

VectorView viewOf(const Point& point) {
    return {point.data(), std::ssize(point)};
}

struct Iterate {
    Point point;
    double value = 0;
    Point gradient;
};

Iterate iterateOf(Point point, Slope slope, const Penalty* penalty) {
    slope.value -= penalty != nullptr ? (*penalty)(point, slope.gradient) : 0;
    return {std::move(point), slope.value, std::move(slope.gradient)};
}

std::vector<double> diagonalHessian(const Objective& objective, const Iterate& here, const Penalty* penalty) {
    constexpr double difference = 0.05;
    const std::size_t size = here.point.size();
    std::vector<Point> points(size, here.point);
    for (std::size_t axis = 0; axis < size; ++axis) {
        points[axis][axis] += stepInside(objective, here.point, axis, difference);
    }
    const std::vector<double> values = objective.valuesAt(points);
    std::vector<double> hessian(size * size);
    for (std::size_t axis = 0; axis < size; ++axis) {
        const double gradient = here.gradient[axis];
        const double value = values[axis] - (penalty != nullptr ? (*penalty)(points[axis], {}) : 0);
        const double straight = here.value + gradient * (points[axis][axis] - here.point[axis]);
        const double bend = 2 * std::abs(straight - value) / (difference * difference);
        hessian[axis * size + axis] = std::max({std::isfinite(bend) ? bend : 0, std::abs(gradient), 0.1});
    }
    return hessian;
}

/// A search keeps one of these, so that its steps allocate nothing.
class QuadraticModel {
public:
    explicit QuadraticModel(Eigen::Index size)
        : m_size(size), m_step(size), m_first(size), m_second(size), m_factor(size, size) {}

    /// Steps towards the maximum of the model, holding each coordinate from where it meets the box.
    const Eigen::VectorXd& step(const std::vector<Range>& box, const Iterate& here) {
        m_free.clear();
        for (Eigen::Index axis = 0; axis < m_size; ++axis) {
            if (here.gradient[axis] > 0 ? here.point[axis] < box[axis].high : here.point[axis] > box[axis].low) {
                m_free.push_back(axis);
            }
        }
        m_step.setZero();
        for (std::size_t place = 0; place < m_free.size(); ++place) {
            m_first.data()[place] = here.gradient[m_free[place]];
        }
        for (bool factored = factorFree(); factored && !m_free.empty();) {
            const double* further = solveFree();
            double share = 1;
            Eigen::Index blocked = -1;
            for (Eigen::Index place = 0; place < std::ssize(m_free); ++place) {
                const Eigen::Index axis = m_free[place];
                const double room =
                    (further[place] > 0 ? box[axis].high : box[axis].low) - here.point[axis] - m_step[axis];
                if (std::abs(room) < share * std::abs(further[place])) {
                    share = std::abs(room / further[place]);
                    blocked = place;
                }
            }
            for (Eigen::Index place = 0; place < std::ssize(m_free); ++place) {
                m_step[m_free[place]] += share * further[place];
                m_first[place - (blocked >= 0 && place > blocked ? 1 : 0)] = (1 - share) * m_first[place];
            }
            if (blocked < 0) {
                break;
            }
            m_free.erase(m_free.begin() + blocked);
            factored = factorFree();
        }
        return m_step;
    }

    /// Powell's damping keeps the estimate positive definite where the objective is not concave.
    void update(const Iterate& from, const Iterate& to) {
        MatrixView estimate(hessian.data(), m_size, m_size);
        Eigen::VectorXd& expected = m_first;
        Eigen::VectorXd& change = m_second;
        m_step = viewOf(to.point) - viewOf(from.point);
        expected.noalias() = estimate * m_step;
        change = viewOf(from.gradient) - viewOf(to.gradient);
        const double expectedBend = m_step.dot(expected);
        if (const double bend = m_step.dot(change); bend < 0.2 * expectedBend) {
            const double share = 0.8 * expectedBend / (expectedBend - bend);
            change = share * change + (1 - share) * expected;
        }
        const double bend = m_step.dot(change);
        for (Eigen::Index axis = 0; axis < m_size && expectedBend > 0; ++axis) {
            estimate.col(axis) += (change[axis] / bend) * change - (expected[axis] / expectedBend) * expected;
        }
    }

    std::vector<double> hessian;

private:
    bool factorFree() {
        const Eigen::Index count = std::ssize(m_free);
        Eigen::Ref<Eigen::MatrixXd> part = m_factor.topLeftCorner(count, count);
        for (Eigen::Index column = 0; column < count; ++column) {
            for (Eigen::Index row = column; row < count; ++row) {
                part(row, column) = hessian[m_free[column] * m_size + m_free[row]];
            }
        }
        return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(part).info() == Eigen::Success;
    }

    /// The gradient of the model along the free axes is in `m_first`.
    const double* solveFree() {
        const Eigen::Index count = std::ssize(m_free);
        const auto lower = m_factor.topLeftCorner(count, count).triangularView<Eigen::Lower>();
        auto solution = m_second.head(count);
        solution = m_first.head(count);
        lower.solveInPlace(solution);
        lower.transpose().solveInPlace(solution);
        return m_second.data();
    }

    Eigen::Index m_size;
    std::vector<Eigen::Index> m_free;
    Eigen::VectorXd m_step;
    Eigen::VectorXd m_first;
    Eigen::VectorXd m_second;
    Eigen::MatrixXd m_factor;
};

Point pointAlong(Point point, const Eigen::VectorXd& step, double share, const std::vector<Range>& box) {
    constexpr double snap = 1e-12;
    for (Eigen::Index axis = 0; axis < step.size(); ++axis) {
        const auto [low, high] = box[axis];
        const double moved = point[axis] + share * step[axis];
        point[axis] = moved < low + snap ? low : (moved > high - snap ? high : moved);
    }
    return point;
}

Task<Slope> slopeAt(Probe& probe, const Point& point) {
    co_return co_await probe.at(point);
}

/// Returns the first point along the step, shortened as needed, that gains a fair part of what the gradient promises.
Task<std::optional<Iterate>> lineSearch(Probe& probe, const Iterate& here, const Eigen::VectorXd& step,
                                        const Penalty* penalty) {
    constexpr double longestStep = 1.5;
    const double promise = viewOf(here.gradient).dot(step);
    double share = std::min(1.0, longestStep / step.lpNorm<Eigen::Infinity>());
    for (int attempt = 0; attempt < 12; ++attempt) {
        Point point = pointAlong(here.point, step, share, probe.objective().box);
        Slope slope = co_await probe.at(point);
        Iterate there = iterateOf(std::move(point), std::move(slope), penalty);
        double rise = there.value - here.value;
        // The gradients know of a rise that is lost in the noise.
        if (std::abs(rise) < probe.objective().noise) {
            rise = share * (promise + viewOf(there.gradient).dot(step)) / 2;
        }
        if (rise > 1e-4 * share * promise) {
            co_return there;
        }
        share *= std::clamp(0.5 * share * promise / (share * promise - rise), 0.1, 0.5);
    }
    co_return std::nullopt;
}

Task<Optimum> quasiNewton(Probe& probe, Optimum start, double tolerance, const Penalty* penalty) {
    const Objective& objective = probe.objective();
    const Eigen::Index size = std::ssize(start.point);
    Slope slope = co_await probe.at(start.point);
    Iterate here = iterateOf(std::move(start.point), std::move(slope), penalty);
    QuadraticModel model(size);
    model.hessian = start.hessian.empty() ? diagonalHessian(objective, here, penalty) : std::move(start.hessian);
    double lastRise = 0;
    bool restarted = false;
    for (Eigen::Index steps = 0; steps < 200 + 20 * size && std::isfinite(here.value); ++steps) {
        const Eigen::VectorXd& step = model.step(objective.box, here);
        const double promise = viewOf(here.gradient).dot(step);
        if (promise > 0 && promise < tolerance && lastRise < 10 * tolerance) {
            break;
        }
        std::optional<Iterate> there;
        if (promise > 0) {
            there = co_await lineSearch(probe, here, step, penalty);
        }
        if (there) {
            model.update(here, *there);
            lastRise = there->value - here.value;
            here = std::move(*there);
        } else if (restarted || (promise > 0 && promise < 10 * tolerance)) {
            break;
        } else {
            model.hessian = diagonalHessian(objective, here, penalty);
            restarted = true;
        }
    }
    Optimum optimum{std::move(here.point), here.value, std::move(model.hessian)};
    co_return optimum;
}

} // namespace

Task<Optimum> climb(Probe& probe, Optimum start, double tolerance, const Penalty* penalty) {
    return quasiNewton(probe, std::move(start), tolerance, penalty);
}

Optimum maximise(const Objective& objective, Point start, std::vector<double> hessian, double tolerance,
                 const Job& job) {
    return std::move(inLockstep(objective, 1, job.quiet(), [&](std::size_t, Probe& probe) {
        return climb(probe, {std::move(start), 0, std::move(hessian)}, tolerance);
    })[0]);
}

std::vector<double> hessianAt(const Objective& objective, const Point& point, double least, const Job& job) {
    const Eigen::Index size = std::ssize(point);
    std::vector<Point> points(size + 1, point);
    for (Eigen::Index axis = 0; axis < size; ++axis) {
        points[axis][axis] += stepInside(objective, point, axis, objective.narrow ? 1e-5 : 1e-3);
    }
    const std::vector<Slope> slopes =
        inLockstep(objective, points.size(), job.quiet(),
                   [&](std::size_t index, Probe& probe) { return slopeAt(probe, points[index]); });
    Eigen::MatrixXd differences(size, size);
    for (Eigen::Index axis = 0; axis < size; ++axis) {
        differences.col(axis) =
            (viewOf(slopes[size].gradient) - viewOf(slopes[axis].gradient)) / (points[axis][axis] - point[axis]);
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> eigen(
        Eigen::MatrixXd((differences + differences.transpose()) / 2));
    std::vector<double> hessian(size * size);
    for (Eigen::Index axis = 0; axis < size; ++axis) {
        const Eigen::VectorXd direction = eigen.eigenvectors().col(axis);
        MatrixView(hessian.data(), size, size).noalias() +=
            (std::max(least, std::abs(eigen.eigenvalues()[axis])) * direction) * direction.transpose();
    }
    return hessian;
}

Point solveHessian(const std::vector<double>& hessian, const Point& vector) {
    const Eigen::Index size = std::ssize(vector);
    const Eigen::LLT<Eigen::MatrixXd> factors(
        Eigen::MatrixXd(Eigen::Map<const Eigen::MatrixXd>(hessian.data(), size, size)));
    const Eigen::VectorXd solution = factors.solve(Eigen::VectorXd(viewOf(vector)));
    return {solution.begin(), solution.end()};
}

} // namespace ramify
