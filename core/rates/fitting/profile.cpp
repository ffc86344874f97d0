#include "rates/fitting/fit.h"

#include "numeric/lockstep.h"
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
    /// Each point of the 95% region at which the walk stops is added to `visited`.
    ProfileWalk(Probe& probe, const SearchSpace& space, const Fit& fit, std::size_t quantity, int side,
                std::vector<Optimum>& visited)
        : m_probe(probe), m_visited(visited), m_model(space.model()), m_space(space), m_maximum(fit.loglik),
          m_quantity(quantity), m_unit(space.plan().unitNear(m_model.quantities()[quantity], fit.values)),
          m_bounds(m_model.quantities()[quantity].bounds()), m_side(side), m_axes(fit.values.size()) {
        std::iota(m_axes.begin(), m_axes.end(), 0);
        // Such a model's quantities are smooth, so an axis that does not move one at a random point moves it nowhere.
        // A point with equal rates would not do: there, no factor moves their difference.
        if (space.objective().slopesAt && m_model.info().hiddenClasses == 1) {
            Random random(0);
            Point anywhere(m_axes.size());
            std::ranges::generate(anywhere, [&] { return random.uniform(0.3, 0.7); });
            const Point gradient = gradientAt(anywhere);
            std::erase_if(m_axes, [&](std::size_t axis) { return gradient[axis] == 0; });
        }
    }

    /// `optimum` must lie within the interval. A walk stays on its own ridge, so at its end searches from each of
    /// `restarts` look for a higher one.
    Task<double> endFrom(const Optimum& optimum, std::span<const Point> restarts) {
        const Point gradient = gradientAt(optimum.point);
        const Point response = solveHessian(optimum.hessian, gradient);
        const double spread = std::sqrt(std::inner_product(gradient.begin(), gradient.end(), response.begin(), 0.0));
        if (!(spread > 0)) {
            co_return valueAt(placeOf(optimum.point));
        }
        m_firstStride = std::min(spread, 0.3);
        m_stiffness = 25 / (m_firstStride * m_firstStride);
        Stop inside{optimum, placeOf(optimum.point), rootOf(optimum.value), 0};
        for (std::size_t index = 0; index < optimum.hessian.size(); ++index) {
            inside.optimum.hessian[index] +=
                m_stiffness * gradient[index / gradient.size()] * gradient[index % gradient.size()];
        }
        double end = co_await walk(std::move(inside));
        for (std::size_t restart = 0; restart < restarts.size() && std::isfinite(end); ++restart) {
            const double target = end + criticalRoot / (m_firstStride * m_stiffness);
            const Optimum start{restarts[restart], 0, {}};
            Stop other = co_await pull(start, target, 1e-3);
            const double fallAtEnd = other.root * other.root / 2 + other.derivative * (end - other.place);
            if (other.root < criticalRoot && fallAtEnd < criticalFall - 0.01) {
                const double further = co_await walk(std::move(other));
                end = std::max(end, further);
            }
        }
        co_return std::isfinite(end) ? valueAt(end) : openEnd();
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
    Task<double> walk(Stop inside) const {
        if (openEnd() == 0 && leansOnLimit(inside)) {
            co_return HUGE_VAL;
        }
        double stride = m_firstStride;
        for (int step = 0; step < 60; ++step) {
            // This is Newton's step on the root, a little too long so that it tends to pass the end.
            const double needed = inside.derivative > 0 ? (criticalRoot + 0.05 - inside.root) *
                                                              std::max(inside.root, 0.5) / inside.derivative
                                                        : HUGE_VAL;
            const double length = std::min(stride, needed);
            // A search that stops short makes a point seem further out, which matters only near the end.
            const double target = inside.place + length + inside.derivative / m_stiffness;
            Stop next = co_await pull(inside.optimum, target, 3e-3);
            if (next.root > criticalRoot - 0.1) {
                next = co_await pull(next.optimum, target);
            }
            if (next.root >= criticalRoot) {
                co_return co_await closeIn(inside, next);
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
        co_return m_model.constraints().fixed.empty() || leansOnLimit(inside) ? HUGE_VAL : inside.place;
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
        constexpr double difference = 3e-7;
        const double place = placeOf(point);
        Point gradient(point.size());
        Point moved = point;
        for (const std::size_t axis : m_axes) {
            const double behind = m_space.objective().narrow
                                      ? std::max(m_space.objective().box[axis].low, point[axis] - difference)
                                      : point[axis];
            moved[axis] = behind;
            const double from = behind == point[axis] ? place : placeOf(moved);
            moved[axis] = point[axis] + difference;
            gradient[axis] = (placeOf(moved) - from) / (moved[axis] - behind);
            moved[axis] = point[axis];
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
            const auto [low, high] = m_space.objective().box[axis];
            const double at = stop.optimum.point[axis];
            // A lower limit that is not negative stands for the end of the parameter's domain.
            if (gradient[axis] > 0 ? at >= high : gradient[axis] < 0 && at <= low && low < 0) {
                return true;
            }
        }
        return false;
    }

    Task<Stop> pull(const Optimum& from, double target, double tolerance = 2e-5) const {
        const Penalty strain = [this, target](const Point& point, std::span<double> gradient) {
            const double stretch = target - placeOf(point);
            const Point direction = gradient.empty() ? Point() : gradientAt(point);
            for (std::size_t axis = 0; axis < gradient.size(); ++axis) {
                gradient[axis] += std::isfinite(direction[axis]) ? m_stiffness * stretch * direction[axis] : 0;
            }
            return m_stiffness / 2 * stretch * stretch;
        };
        Stop stop;
        stop.optimum = co_await climb(m_probe, from, tolerance, &strain);
        stop.place = placeOf(stop.optimum.point);
        const double loglik = stop.optimum.value + strain(stop.optimum.point, {});
        stop.root = rootOf(loglik);
        if (stop.root < criticalRoot) {
            m_visited.push_back({stop.optimum.point, loglik, {}});
        }
        stop.derivative = m_stiffness * (target - stop.place);
        co_return stop;
    }

    Task<double> closeIn(Stop& inside, Stop& outside) const {
        const auto crossing = [&] { return (criticalRoot - inside.root) / (outside.root - inside.root); };
        for (int step = 0; step < 12; ++step) {
            if (std::min(criticalRoot - inside.root, outside.root - criticalRoot) < 0.002) {
                break;
            }
            const double share = step < 3 ? crossing() : std::clamp(crossing(), 0.25, 0.75);
            const double target = std::lerp(inside.place + inside.derivative / m_stiffness,
                                            outside.place + outside.derivative / m_stiffness, share);
            const Stop& nearer = share > 0.5 ? outside : inside;
            Stop next = co_await pull(nearer.optimum, target);
            (next.root < criticalRoot ? inside : outside) = std::move(next);
        }
        co_return leansOnLimit(inside) ? HUGE_VAL : std::lerp(inside.place, outside.place, crossing());
    }

    Probe& m_probe;
    std::vector<Optimum>& m_visited;
    const Model& m_model;
    const SearchSpace& m_space;

    double m_maximum;
    std::size_t m_quantity;
    double m_unit;
    Range m_bounds;
    /// This is -1 towards the lower end and 1 towards the upper.
    int m_side;
    /// The quantity depends on no others.
    std::vector<std::size_t> m_axes;
    double m_firstStride = 0;
    double m_stiffness = 0;
};

/// Returns the fit's own maximum, and each other that is within the 95% region.
std::vector<Optimum> plausibleOptima(const SearchSpace& space, const Fit& fit, const Job& job) {
    const Objective& objective = space.objective();

    std::vector<Optimum> optima;
    for (const std::vector<double>& values : fit.maxima()) {
        const Point point = space.pointOf(values);
        const double value = objective.valuesAt({point})[0];
        if (optima.empty() || value > fit.loglik - criticalFall) {
            optima.push_back({point, value, hessianAt(objective, point, 0.1, job)});
        }
    }
    return optima;
}

/// Finds the ends of all the intervals together. A point of the 95% region that the walk for one quantity stops at lies
/// within the interval of every other, so where it is beyond an end it shows a ridge that the walk to that end missed.
class ProfileEnds {
public:
    ProfileEnds(const SearchSpace& space, const Fit& fit, std::size_t first) : m_space(space), m_fit(fit) {
        const std::vector<double> estimates = space.model().report(fit.values);
        for (std::size_t quantity = first; quantity < estimates.size(); ++quantity) {
            for (const int side : {-1, 1}) {
                m_ends.push_back({quantity, side, estimates[quantity], estimates[quantity]});
            }
        }
    }

    std::vector<Range> find(std::span<const Point> restarts, const Job& job) {
        const std::vector<Optimum> optima = plausibleOptima(m_space, m_fit, job);
        inLockstep(m_space.rough(), m_ends.size(), job,
                   [&](std::size_t index, Probe& probe) { return extend(probe, m_ends[index], optima, restarts); });
        for (int pass = 0; pass < 4; ++pass) {
            const std::vector<Missed> missed = missedRidges(job.quiet());
            inLockstep(m_space.rough(), missed.size(), job.quiet(), [&](std::size_t index, Probe& probe) {
                return extend(probe, *missed[index].end, {&missed[index].start, 1}, {});
            });
        }
        std::vector<Range> intervals(m_ends.size() / 2);
        for (std::size_t index = 0; index < intervals.size(); ++index) {
            intervals[index] = {m_ends[2 * index].value, m_ends[2 * index + 1].value};
        }
        return intervals;
    }

private:
    struct End {
        std::size_t quantity = 0;
        int side = 0;
        double estimate = 0;
        double value = 0;
        /// The walks to this end stopped at these points, which the other ends have not yet been checked against.
        std::vector<Optimum> visited{};
    };
    struct Missed {
        End* end = nullptr;
        Optimum start;
    };

    /// Moves the end to the furthest that a walk from any of the starts reaches. Restarts test only the first one's.
    Task<double> extend(Probe& probe, End& end, std::span<const Optimum> starts,
                        std::span<const Point> restarts) const {
        ProfileWalk walk(probe, m_space, m_fit, end.quantity, end.side, end.visited);
        for (std::size_t index = 0; index < starts.size() && std::isfinite(end.value); ++index) {
            const double found = co_await walk.endFrom(starts[index], std::exchange(restarts, {}));
            end.value = end.side < 0 ? std::min(end.value, found) : std::max(end.value, found);
        }
        co_return end.value;
    }

    /// Returns each end that a visited point lies beyond, by over 1% of its distance from the estimate, with the
    /// furthest such point.
    std::vector<Missed> missedRidges(const Job& job) {
        std::vector<Optimum> visited;
        for (End& end : m_ends) {
            append(visited, std::exchange(end.visited, {}));
        }
        const Model& model = m_space.model();
        std::vector<std::vector<double>> values(visited.size());
        std::ranges::transform(visited, values.begin(), [&](const Optimum& each) {
            return model.report(model.canonical(m_space.valuesOf(each.point)));
        });
        std::vector<Missed> missed;
        for (End& end : m_ends) {
            const auto excess = [&](const std::vector<double>& each) {
                return end.side * (each[end.quantity] - end.value);
            };
            const auto furthest = std::ranges::max_element(values, {}, excess);
            if (furthest != values.end() && excess(*furthest) > 0.01 * std::abs(end.value - end.estimate)) {
                Optimum start = visited[furthest - values.begin()];
                start.hessian = hessianAt(m_space.objective(), start.point, 0.1, job);
                missed.push_back({&end, std::move(start)});
            }
        }
        return missed;
    }

    const SearchSpace& m_space;
    const Fit& m_fit;
    /// Each quantity has its lower end and then its upper.
    std::vector<End> m_ends;
};

} // namespace

std::vector<Range> profileIntervals(const Likelihood& likelihood, const Fit& fit, const Job& job, std::size_t first,
                                    bool oneRidge) {
    const SearchSpace space(likelihood);
    std::vector<Point> restarts(oneRidge ? 0 : space.plan().profileRestarts);
    Random random(0);
    std::ranges::generate(restarts, [&] { return space.pointOf(space.plan().drawStart(random)); });
    return ProfileEnds(space, fit, first).find(restarts, job);
}

} // namespace ramify
