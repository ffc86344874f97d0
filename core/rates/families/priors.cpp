#include "rates/families/regimes.h"

#include "base/error.h"
#include "numeric/statistics.h"

#include <numbers>
#include <set>

namespace ramify {
namespace {

/// Roughly inverts normalCdf(), and keeps away from the ends.
double normalNear(double share) {
    const double inside = std::clamp(share, 0.02, 0.98);
    return std::log(inside / (1 - inside)) / 1.7;
}

double shareOf(const Range& range, double value) {
    return (value - range.low) / (range.high - range.low);
}

double logNormalDensity(std::span<const double> normals) {
    return -0.5 * std::inner_product(normals.begin(), normals.end(), normals.begin(), 0.0);
}

double logOfRate(double rate) {
    return std::log(std::max(rate, 1e-300));
}

constexpr const char* freeScale = "The time scale is free (flat in the logarithm of the mean speciation rate).";

/// This has the ranges of Lambert et al. (2023). The coordinates are ln of the geometric mean speciation rate, the
/// extinction fraction and, with two states, the ratio of the speciation rates and that of the rate of change to the
/// larger.
class RatioPrior final : public Prior {
public:
    RatioPrior(const PaperPrior& ranges, int firstState) : m_ranges(ranges), m_first(firstState) {
        // The paper's simulations of one state begin at 0.01, which would rule out a clade without extinction.
        m_ranges.extinctionFraction.low = 0;
    }

    std::vector<double> valuesAt(std::span<const double> point) const override {
        const double mean = std::exp(point[0]);
        const double epsilon = m_ranges.extinctionFraction.at(normalCdf(point[1]));
        if (m_ranges.states == 1) {
            return {mean, mean * epsilon};
        }
        const double spread = std::sqrt(m_ranges.speciationRatio.at(2 * normalCdf(-std::abs(point[2]))));
        const double faster = mean / spread;
        std::vector<double> values{faster, faster, epsilon, faster * m_ranges.transitionRatio.at(normalCdf(point[3]))};
        values[point[2] < 0 ? m_first : 1 - m_first] = mean * spread;
        return values;
    }

    std::vector<double> pointNear(std::span<const double> values) const override {
        const double epsilon = normalNear(shareOf(m_ranges.extinctionFraction, extinctionFraction(values)));
        if (m_ranges.states == 1) {
            return {logOfRate(values[0]), epsilon};
        }
        const auto [slower, faster] = std::minmax(values[0], values[1]);
        const double ratio = normalNear(shareOf(m_ranges.speciationRatio, slower / faster) / 2);
        return {logOfRate(faster) + std::log(std::max(slower / faster, m_ranges.speciationRatio.low)) / 2, epsilon,
                values[m_first] == slower ? ratio : -ratio,
                normalNear(shareOf(m_ranges.transitionRatio, values[3] / faster))};
    }

    double logDensity(std::span<const double> point, std::span<const double> /*values*/) const override {
        return logNormalDensity(point.subspan(1));
    }

    std::vector<double> draw(Random& random) const override {
        std::vector<double> point(2 * m_ranges.states);
        std::generate(point.begin() + 1, point.end(), [&] { return random.normal(); });
        return valuesAt(point);
    }

    std::string description() const override {
        const auto uniform = [](const Range& range) {
            return fmt::format("uniform from {:g} to {:g}", range.low, range.high);
        };
        std::string text = fmt::format("{} {} extinction fraction is {}", freeScale,
                                       m_ranges.states == 1 ? "The" : "As in Lambert et al. (2023), the",
                                       uniform(m_ranges.extinctionFraction));
        if (m_ranges.states == 2) {
            text += fmt::format("; either state may speciate faster; the slower speciation rate over the faster is {}; "
                                "and the rate of change over the faster is {}",
                                uniform(m_ranges.speciationRatio), uniform(m_ranges.transitionRatio));
        }
        return text + ".";
    }

    std::vector<Citation> citations() const override {
        return m_ranges.states == 2 ? std::vector{lambertEtAl2023()} : std::vector<Citation>();
    }

    // No extinction is a natural limit, and a ratio of 1 leads on to the other state's being faster.
    std::vector<std::string> edges() const override {
        std::vector<std::string> words{"extinction is slower than speciation"};
        if (m_ranges.states == 2) {
            words.push_back(
                fmt::format("the speciation rates differ at most {:g}-fold", 1 / m_ranges.speciationRatio.low));
            for (const auto& [side, ratio] :
                 {std::pair("least", m_ranges.transitionRatio.low), std::pair("most", m_ranges.transitionRatio.high)}) {
                words.push_back(
                    fmt::format("the rate of change is at {} {:g} times the faster speciation rate", side, ratio));
            }
        }
        return words;
    }

    std::vector<double> distancesToEdges(std::span<const double> values) const override {
        const double growth = m_ranges.extinctionFraction.high - extinctionFraction(values);
        if (m_ranges.states == 1) {
            return {growth};
        }
        const auto [slower, faster] = std::minmax(values[0], values[1]);
        return {growth, slower / faster - m_ranges.speciationRatio.low,
                values[3] / faster - m_ranges.transitionRatio.low, m_ranges.transitionRatio.high - values[3] / faster};
    }

private:
    double extinctionFraction(std::span<const double> values) const {
        return m_ranges.states == 1 ? values[1] / values[0] : values[2];
    }

    PaperPrior m_ranges;
    int m_first;
};

/// Each free parameter has a coordinate: the logarithm of a speciation rate, or else a standard normal number.
/// With constraints it is the same prior for the parameters that are left, given the fixed ones.
class WidePrior final : public Prior {
public:
    WidePrior(const RegimeModel& regimes, const Model& model, const std::vector<int>& stateOrder)
        : m_regimes(regimes), m_model(model) {
        std::vector<double> values(model.parameterCount(), 1);
        for (const int parameter : regimes.parameterOrder(model, stateOrder)) {
            const Quantity& quantity = model.quantities()[parameter];
            m_axes.push_back({parameter, quantity.kind, regimes.regimesOf(model, parameter),
                              quantity.kind == Kind::Transition ? regimes.usualChange(quantity).median : 0});
            if (quantity.kind == Kind::Speciation) {
                ++m_freeSpeciations;
                values[parameter] = 0;
            }
        }
        for (const double rate : processOf(values).speciation) {
            if (rate > 0) {
                m_fixedLogs.insert(std::log(rate));
            }
        }
    }

    std::vector<double> valuesAt(std::span<const double> point) const override {
        const double mean = std::exp(meanLog(point));
        std::vector<double> values(m_axes.size());
        for (std::size_t axis = 0; axis < m_freeSpeciations; ++axis) {
            values[m_axes[axis].parameter] = std::exp(point[axis]);
        }
        const Rates& process = processOf(values);
        for (std::size_t axis = m_freeSpeciations; axis < m_axes.size(); ++axis) {
            const Axis& each = m_axes[axis];
            values[each.parameter] = each.kind == Kind::Transition
                                         ? mean * each.median * std::exp(changeSpread * point[axis])
                                         : upperEnd(each, process) * normalCdf(point[axis]);
        }
        return values;
    }

    std::vector<double> pointNear(std::span<const double> values) const override {
        std::vector<double> point(m_axes.size());
        const Rates& process = processOf(values);
        const double slowest = std::ranges::max(process.speciation) / 30;
        for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
            const Axis& each = m_axes[axis];
            const double value = values[each.parameter];
            if (each.kind == Kind::Speciation) {
                point[axis] = logOfRate(std::max(value, slowest));
            } else if (each.kind == Kind::Transition) {
                point[axis] = std::clamp((logOfRate(value / each.median) - meanLog(point)) / changeSpread, -2.5, 4.0);
            } else {
                point[axis] = normalNear(value / upperEnd(each, process));
            }
        }
        return point;
    }

    void nudge(std::span<double> values) const override {
        for (const Axis& each : m_axes) {
            values[each.parameter] *= each.kind == Kind::Speciation ? 1.05 : 0.95;
        }
    }

    double logDensity(std::span<const double> point, std::span<const double> values) const override {
        if (!grows(processOf(values))) {
            return -HUGE_VAL;
        }
        const double mean = meanLog(point);
        const auto addSquare = [&](double sum, double logRate) { return sum + (logRate - mean) * (logRate - mean); };
        const double squares = std::accumulate(point.begin(), point.begin() + m_freeSpeciations, 0.0, addSquare) +
                               std::accumulate(m_fixedLogs.begin(), m_fixedLogs.end(), 0.0, addSquare);
        return logNormalDensity(point.subspan(m_freeSpeciations)) - squares / (2 * speciationSpread * speciationSpread);
    }

    std::vector<double> gradientAt(std::span<const double> point, std::span<const double> values,
                                   std::span<const double> byValue) const override {
        const Rates& process = processOf(values);
        std::vector<double> gradient(m_axes.size());
        // The other rates are multiples of a speciation rate or of the mean, and so move with its logarithm.
        std::vector<double> byLog(m_axes.size());
        double byMean = 0;
        for (std::size_t axis = m_freeSpeciations; axis < m_axes.size(); ++axis) {
            const Axis& each = m_axes[axis];
            const double slope = byValue[each.parameter];
            gradient[axis] = -point[axis];
            if (each.kind == Kind::Transition) {
                gradient[axis] += changeSpread * slope * values[each.parameter];
                byMean += slope * values[each.parameter];
                continue;
            }
            gradient[axis] += slope * upperEnd(each, process) * std::exp(-point[axis] * point[axis] / 2) /
                              std::sqrt(2 * std::numbers::pi);
            if (each.kind == Kind::Extinction) {
                const int fastest =
                    std::ranges::max(each.regimes, {}, [&](int state) { return process.speciation[state]; });
                const int parameter = m_regimes.speciation[fastest];
                if (const int free = parameter < 0 ? -1 : m_model.freeIndex(parameter); free >= 0) {
                    byLog[free] += slope * values[each.parameter];
                }
            }
        }
        const double mean = meanLog(point);
        for (std::size_t axis = 0; axis < m_freeSpeciations; ++axis) {
            const int free = m_axes[axis].parameter;
            gradient[axis] = byValue[free] * values[free] + byLog[free] +
                             byMean / static_cast<double>(m_freeSpeciations + m_fixedLogs.size()) -
                             (point[axis] - mean) / (speciationSpread * speciationSpread);
        }
        return gradient;
    }

    std::vector<double> draw(Random& random) const override {
        std::vector<double> point(m_axes.size());
        const std::span logs(point.data(), m_freeSpeciations);
        const auto fixed = static_cast<double>(m_fixedLogs.size());
        for (int attempt = 0; attempt < 10000; ++attempt) {
            std::ranges::generate(point, [&] { return random.normal(); });
            for (double& logRate : logs) {
                logRate *= speciationSpread;
            }
            const double centre =
                m_fixedLogs.empty() ? std::log(m_regimes.drawnSpeciation) - meanLog(point)
                                    : sumOfFixedLogs() / fixed + speciationSpread * random.normal() / std::sqrt(fixed);
            for (double& logRate : logs) {
                logRate += centre;
            }
            if (std::vector<double> values = valuesAt(point); grows(processOf(values))) {
                return values;
            }
        }
        throw InputError("with these fixed rates a clade almost never grows; fix extinction at a lower rate");
    }

    std::string description() const override {
        std::string text = m_fixedLogs.empty() ? freeScale : "The fixed speciation rate sets the time scale.";
        if (m_freeSpeciations > 0 && m_freeSpeciations + m_fixedLogs.size() > 1) {
            text += fmt::format(" Speciation rates are lognormal about a common centre, with log-sd {:g}.",
                                speciationSpread);
        }
        const auto has = [&](Kind kind) { return std::ranges::count(m_axes, kind, &Axis::kind) > 0; };
        if (has(Kind::Extinction) || has(Kind::ExtinctionFraction)) {
            text += fmt::format(" Extinction over speciation is uniform from 0 to {:g}.", mostExtinctionFraction);
        }
        text += has(Kind::Survival) ? " The chance of surviving a mass extinction is uniform from 0 to 1." : "";
        std::set<std::string_view> described;
        for (const Axis& each : m_axes) {
            if (const auto [subject, median] = m_regimes.usualChange(m_model.quantities()[each.parameter]);
                each.kind == Kind::Transition && described.insert(subject).second) {
                text +=
                    fmt::format(" {}, over the mean speciation rate, is lognormal with median {:g} and log-sd {:g}.",
                                subject, median, changeSpread);
            }
        }
        return fmt::format("{} The clade {}.", text, m_regimes.growth);
    }

    std::vector<std::string> edges() const override {
        std::vector<std::string> words{"the clade " + m_regimes.growth};
        for (const Axis& each : m_axes) {
            if (each.kind == Kind::Extinction) {
                words.push_back(fmt::format("the {} is at most {:g} times the speciation rate",
                                            m_model.quantities()[each.parameter].description, mostExtinctionFraction));
            }
        }
        return words;
    }

    std::vector<double> distancesToEdges(std::span<const double> values) const override {
        const Rates& process = processOf(values);
        std::vector<double> distances{growthRate(process) / std::ranges::max(process.speciation)};
        for (const Axis& each : m_axes) {
            if (each.kind == Kind::Extinction) {
                distances.push_back(1 - values[each.parameter] / upperEnd(each, process));
            }
        }
        return distances;
    }

private:
    using Kind = Quantity::Kind;

    static constexpr double speciationSpread = 0.75;
    static constexpr double mostExtinctionFraction = 1.5;
    static constexpr double changeSpread = 1.5;

    struct Axis {
        int parameter;
        Kind kind;
        std::vector<int> regimes;
        /// A rate of change has this median, over the mean speciation rate.
        double median;
    };

    /// A uniform parameter runs from 0 to this. An extinction rate that regimes share is measured by the fastest.
    static double upperEnd(const Axis& each, const Rates& process) {
        double speciation = 0;
        for (const int state : each.regimes) {
            speciation = std::max(speciation, process.speciation[state]);
        }
        return each.kind == Kind::Survival ? 1
                                           : mostExtinctionFraction * (each.kind == Kind::Extinction ? speciation : 1);
    }

    const Rates& processOf(std::span<const double> values) const { return m_regimes.ratesAt(m_model, values); }

    double sumOfFixedLogs() const { return std::accumulate(m_fixedLogs.begin(), m_fixedLogs.end(), 0.0); }

    double meanLog(std::span<const double> point) const {
        return std::accumulate(point.begin(), point.begin() + m_freeSpeciations, sumOfFixedLogs()) /
               static_cast<double>(m_freeSpeciations + m_fixedLogs.size());
    }

    const RegimeModel& m_regimes;
    Model m_model;
    /// Speciation comes first.
    std::vector<Axis> m_axes;
    std::size_t m_freeSpeciations = 0;
    std::set<double> m_fixedLogs;
};

} // namespace

std::unique_ptr<Prior> RegimeModel::prior(const Model& model, const std::vector<int>& stateOrder) const {
    if (const std::optional<PaperPrior> ranges = model.paperPrior()) {
        return std::make_unique<RatioPrior>(*ranges, stateOrder[0]);
    }
    return std::make_unique<WidePrior>(*this, model, stateOrder);
}

} // namespace ramify
