#pragma once

#include "numeric/optimiser.h"
#include "rates/model/definition.h"

#include <algorithm>

namespace ramify {

/// A likelihood is searched in the coordinates ln(1 + |value| / unit), with the value's sign: they are like the
/// logarithm for large values, yet can reach 0. The family's plan gives the units, the limits and the order of the
/// axes. The space refers to the likelihood, which must outlive it.
class SearchSpace {
public:
    explicit SearchSpace(const Likelihood& likelihood) : m_likelihood(likelihood), m_plan(likelihood.searchPlan()) {
        for (const int free : m_plan->order) {
            const Quantity& parameter = model().quantities()[free];
            const double unit = m_units.emplace_back(m_plan->unitOf(parameter));
            const Range limits = m_plan->limitsOf(parameter);
            m_objective.box.push_back({coordinateOf(limits.low / unit), coordinateOf(limits.high / unit)});
        }
        m_objective.valuesAt = [this](const std::vector<Point>& points) {
            return m_likelihood.atEach(valuesToTry(points));
        };
        // With sparse sampling, speciation and extinction can both be many times their difference.
        m_objective.narrow = likelihood.scale().leastSampling < 0.1;
        m_rough = m_objective;
        if (likelihood.slopeWidth() > 0) {
            m_objective.slopesAt = std::bind_front(&SearchSpace::slopesAt, this, Precision::Fine);
            m_rough.slopesAt = std::bind_front(&SearchSpace::slopesAt, this, Precision::Rough);
            m_objective.width = m_rough.width = likelihood.slopeWidth();
            m_objective.noise = 1e-8 * likelihood.scale().tips;
            m_rough.noise = roughError;
        }
    }

    const Model& model() const { return m_likelihood.model(); }
    const SearchPlan& plan() const { return *m_plan; }
    /// The objective is the log-likelihood.
    const Objective& objective() const { return m_objective; }
    /// This one serves for all but the last steps to a maximum, and its curvature.
    const Objective& rough() const { return m_rough; }

    /// Returns the nearest point in the box.
    Point pointOf(std::span<const double> values) const {
        const std::vector<double> searched = m_plan->searchedAt({values.begin(), values.end()});
        Point point(m_units.size());
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            const auto [low, high] = m_objective.box[axis];
            point[axis] = std::clamp(coordinateOf(searched[m_plan->order[axis]] / m_units[axis]), low, high);
        }
        return point;
    }

    std::vector<double> valuesOf(const Point& point) const {
        std::vector<double> values(point.size());
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            values[m_plan->order[axis]] =
                std::copysign(m_units[axis] * (std::exp(std::abs(point[axis])) - 1), point[axis]);
        }
        return m_plan->valuesAt(std::move(values));
    }

    /// Returns the objective between each two neighbouring kinks near the point, or none if it has no kinks.
    std::vector<Objective> smoothPartsNear(const Point& point) const {
        const std::size_t axis = std::ranges::find(m_plan->order, m_plan->kinked) - m_plan->order.begin();
        std::vector<Objective> parts;
        for (int side = -2; side < 2 && axis < point.size(); ++side) {
            const double kink = std::round(m_units[axis] * std::expm1(point[axis])) + side;
            const auto [low, high] = m_objective.box[axis];
            const Range part{std::max(low, coordinateOf(kink / m_units[axis])),
                             std::min(high, coordinateOf((kink + 1) / m_units[axis]))};
            if (part.high - part.low > 0.01) {
                parts.emplace_back(m_objective).box[axis] = part;
            }
        }
        return parts;
    }

private:
    static double coordinateOf(double units) { return std::copysign(std::log1p(std::abs(units)), units); }

    std::vector<std::vector<double>> valuesToTry(const std::vector<Point>& points) const {
        std::vector<std::vector<double>> values;
        values.reserve(points.size());
        for (const Point& point : points) {
            // The likelihood rejects a NaN at no cost.
            if (!m_plan->worthTrying(values.emplace_back(valuesOf(point)))) {
                values.back()[0] = NAN;
            }
        }
        return values;
    }

    std::vector<Slope> slopesAt(Precision precision, const std::vector<Point>& points) const {
        const std::vector<std::vector<double>> values = valuesToTry(points);
        std::vector<Slope> slopes = m_likelihood.slopesAt(values, precision);
        Point byValue;
        for (std::size_t index = 0; index < points.size(); ++index) {
            byValue = slopes[index].gradient;
            for (std::size_t axis = 0; axis < byValue.size(); ++axis) {
                const int free = m_plan->order[axis];
                slopes[index].gradient[axis] = byValue[free] * (m_units[axis] + std::abs(values[index][free]));
            }
        }
        return slopes;
    }

    const Likelihood& m_likelihood;
    std::unique_ptr<SearchPlan> m_plan;
    std::vector<double> m_units;
    Objective m_objective;
    Objective m_rough;
};

} // namespace ramify
