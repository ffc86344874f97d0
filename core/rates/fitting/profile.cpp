#include "rates/fitting/fit.h"

#include "base/parallel.h"
#include "rates/fitting/search_space.h"

#include <numeric>

namespace ramify {
namespace {

/// This is the square root of the 95% quantile of chi-squared with one degree of freedom.
constexpr double criticalRoot = 1.959964;
constexpr double criticalFall = criticalRoot * criticalRoot / 2;

/// Follows the profile of one quantity outwards from a maximum to one end of its interval.
///
/// A spring pulls the quantity towards a target while all parameters are free. Wherever that comes to rest is a point
/// of the profile, and the spring's force is its derivative, so derived quantities need no parameters of their own.
class ProfileWalk {
public:
    ProfileWalk(const SearchSpace& space, const Fit& fit, std::size_t quantity, int side)
        : m_model(space.model()), m_space(space), m_objective(space.objective()), m_maximum(fit.loglik),
          m_quantity(quantity), m_unit(space.plan().unitNear(m_model.quantities()[quantity], fit.values)),
          m_bounds(m_model.quantities()[quantity].bounds()), m_side(side) {}

    /// `optimum` must lie within the interval. A walk stays on its own ridge, so at its end searches from each of
    /// `restarts` look for a higher one.
    double endFrom(const Optimum& optimum, const std::vector<Point>& restarts, const Job& job) {
        const Point gradient = gradientAt(optimum.point);
        const Point response = solveHessian(optimum.hessian, gradient);
        const double spread = std::sqrt(std::inner_product(gradient.begin(), gradient.end(), response.begin(), 0.0));
        if (!(spread > 0)) {
            return valueAt(placeOf(optimum.point));
        }
        m_firstStride = std::min(spread, 0.3);
        m_stiffness = 25 / (m_firstStride * m_firstStride);
        Stop inside{optimum, placeOf(optimum.point), rootOf(optimum.value), 0};
        for (std::size_t index = 0; index < optimum.hessian.size(); ++index) {
            inside.optimum.hessian[index] +=
                m_stiffness * gradient[index / gradient.size()] * gradient[index % gradient.size()];
        }
        double end = walk(std::move(inside), job);
        for (std::size_t restart = 0; restart < restarts.size() && std::isfinite(end); ++restart) {
            const double target = end + criticalRoot / (m_firstStride * m_stiffness);
            Stop other = pull({{restarts[restart], 0, {}}}, target, job, 1e-3);
            const double fallAtEnd = other.root * other.root / 2 + other.derivative * (end - other.place);
            if (other.root < criticalRoot && fallAtEnd < criticalFall - 0.01) {
                end = std::max(end, walk(std::move(other), job));
            }
        }
        return std::isfinite(end) ? valueAt(end) : openEnd();
    }

private:
    struct Stop {
        Optimum optimum;
        /// This is the quantity, on a scale like that of the search that rises in the direction of the walk.
        double place = 0;
        /// The root of the deviance, or of twice the fall in log-likelihood, is nearly linear in the place.
        double root = 0;
        /// The log-likelihood falls by this per unit of place.
        double derivative = 0;
    };

    /// Returns the place of the end, which is infinite where the data set none.
    double walk(Stop inside, const Job& job) const {
        double stride = m_firstStride;
        for (int step = 0; step < 60; ++step) {
            // This is Newton's step on the root, a little too long so that it tends to pass the end.
            const double needed = inside.derivative > 0 ? (criticalRoot + 0.05 - inside.root) *
                                                              std::max(inside.root, 0.5) / inside.derivative
                                                        : HUGE_VAL;
            const double length = std::min(stride, needed);
            Stop next = pull(inside, inside.place + length + inside.derivative / m_stiffness, job);
            if (next.root >= criticalRoot) {
                return closeIn(std::move(inside), std::move(next), job);
            }
            const bool stuck = next.place - inside.place < 1e-4 * length;
            inside = std::move(next);
            if (leansOnLimit(inside) || (stuck && stride >= 1)) {
                break;
            }
            stride = std::min(1.0, stride * 1.7);
            inside.derivative = stuck ? 0 : inside.derivative;
        }
        // With some parameters fixed, the others' reaching 0 can bound any quantity.
        return m_model.constraints().fixed.empty() || leansOnLimit(inside) ? HUGE_VAL : inside.place;
    }

    double placeOf(const Point& point) const {
        const std::vector<double> values = m_model.canonical(m_space.valuesOf(point));
        const double value = m_quantity < values.size() ? values[m_quantity] : m_model.report(values)[m_quantity];
        return m_side * std::asinh(value / m_unit);
    }
    double valueAt(double place) const { return m_unit * std::sinh(m_side * place); }
    double rootOf(double loglik) const { return std::sqrt(2 * std::max(0.0, m_maximum - loglik)); }
    double openEnd() const { return m_side < 0 ? m_bounds.low : m_bounds.high; }

    Point gradientAt(const Point& point) const {
        constexpr double difference = 1e-6;
        const double place = placeOf(point);
        Point gradient(point.size());
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            Point moved = point;
            moved[axis] += difference;
            gradient[axis] = (placeOf(moved) - place) / difference;
        }
        return gradient;
    }

    /// Tells whether only a limit of the search, not the data, keeps the quantity from going further.
    bool leansOnLimit(const Stop& stop) const {
        if (openEnd() == 0) {
            return stop.place > -1e-5;
        }
        const Point gradient = gradientAt(stop.optimum.point);
        for (std::size_t axis = 0; axis < gradient.size(); ++axis) {
            const auto [low, high] = m_objective.box[axis];
            const double at = stop.optimum.point[axis];
            // A lower limit that is not negative stands for the end of the parameter's domain.
            if (gradient[axis] > 0 ? at >= high : gradient[axis] < 0 && at <= low && low < 0) {
                return true;
            }
        }
        return false;
    }

    Stop pull(const Stop& from, double target, const Job& job, double tolerance = 2e-5) const {
        const auto strain = [&](double place) { return m_stiffness / 2 * (target - place) * (target - place); };
        const auto penalised = [&](const std::vector<Point>& points) {
            std::vector<double> logliks = m_objective.valuesAt(points);
            for (std::size_t index = 0; index < points.size(); ++index) {
                logliks[index] -= strain(placeOf(points[index]));
            }
            return logliks;
        };
        Optimum optimum = maximise({penalised, m_objective.box, m_objective.narrow}, from.optimum.point,
                                   from.optimum.hessian, tolerance, job);
        const double place = placeOf(optimum.point);
        const double root = rootOf(optimum.value + strain(place));
        return {std::move(optimum), place, root, m_stiffness * (target - place)};
    }

    double closeIn(Stop inside, Stop outside, const Job& job) const {
        const auto crossing = [&] { return (criticalRoot - inside.root) / (outside.root - inside.root); };
        for (int step = 0; step < 12; ++step) {
            if (std::min(criticalRoot - inside.root, outside.root - criticalRoot) < 0.002) {
                break;
            }
            const double share = step < 3 ? crossing() : std::clamp(crossing(), 0.25, 0.75);
            const double target = std::lerp(inside.place + inside.derivative / m_stiffness,
                                            outside.place + outside.derivative / m_stiffness, share);
            Stop next = pull(share > 0.5 ? outside : inside, target, job);
            (next.root < criticalRoot ? inside : outside) = std::move(next);
        }
        return leansOnLimit(inside) ? HUGE_VAL : std::lerp(inside.place, outside.place, crossing());
    }

    const Model& m_model;
    const SearchSpace& m_space;
    const Objective& m_objective;
    double m_maximum;
    std::size_t m_quantity;
    double m_unit;
    Range m_bounds;
    /// This is -1 towards the lower end and 1 towards the upper.
    int m_side;
    double m_firstStride = 0;
    double m_stiffness = 0;
};

/// Returns the fit's own maximum, and each other that is within the 95% region.
std::vector<Optimum> plausibleOptima(const SearchSpace& space, const Fit& fit) {
    const Objective& objective = space.objective();
    std::vector<std::vector<double>> maxima = fit.otherMaxima;
    maxima.insert(maxima.begin(), fit.values);
    std::vector<Optimum> optima;
    for (const std::vector<double>& values : maxima) {
        const Point point = space.pointOf(values);
        const double value = objective.valuesAt({point})[0];
        if (optima.empty() || value > fit.loglik - criticalFall) {
            optima.push_back({point, value, hessianAt(objective, point, 0.1)});
        }
    }
    return optima;
}

} // namespace

std::vector<Range> profileIntervals(const Likelihood& likelihood, const Fit& fit, const Job& job, std::size_t first) {
    const SearchSpace space(likelihood);
    const std::vector<Optimum> optima = plausibleOptima(space, fit);
    std::vector<Point> restarts(space.plan().profileRestarts);
    Random random(0);
    std::ranges::generate(restarts, [&] { return space.pointOf(space.plan().drawStart(random)); });
    const std::vector<double> estimates = likelihood.model().report(fit.values);
    std::vector<Range> intervals(estimates.size() - first);
    parallelFor(2 * intervals.size(), job, [&](std::size_t task) {
        const std::size_t quantity = first + task / 2;
        const int side = task % 2 == 0 ? -1 : 1;
        double end = estimates[quantity];
        for (std::size_t index = 0; index < optima.size() && std::isfinite(end); ++index) {
            const double found = ProfileWalk(space, fit, quantity, side)
                                     .endFrom(optima[index], index == 0 ? restarts : std::vector<Point>(), job);
            end = side < 0 ? std::min(end, found) : std::max(end, found);
        }
        (side < 0 ? intervals[task / 2].low : intervals[task / 2].high) = end;
    });
    return intervals;
}

} // namespace ramify
