#include "rates/analysis/assessment.h"

#include "io/table_writer.h"

#include <fmt/core.h>

#include <cmath>

namespace ramify {
namespace {

/// NaN until it has a value. It passes over NaN.
class RunningMean {
public:
    void add(double value) {
        if (!std::isnan(value)) {
            m_sum += value;
            ++m_count;
        }
    }
    double value() const { return m_count > 0 ? m_sum / m_count : NAN; }

private:
    double m_sum = 0;
    double m_count = 0;
};

/// Over the pairs without NaN. It is NaN where either side does not vary.
double pearsonCorrelation(const std::vector<double>& x, const std::vector<double>& y) {
    RunningMean meanX;
    RunningMean meanY;
    for (std::size_t index = 0; index < x.size(); ++index) {
        if (!std::isnan(x[index] + y[index])) {
            meanX.add(x[index]);
            meanY.add(y[index]);
        }
    }
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (std::size_t index = 0; index < x.size(); ++index) {
        const double dx = x[index] - meanX.value();
        const double dy = y[index] - meanY.value();
        if (!std::isnan(dx + dy)) {
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }
    const auto varies = [](double squares, const RunningMean& mean) {
        return squares > 1e-20 * mean.value() * mean.value();
    };
    return varies(xx, meanX) && varies(yy, meanY) ? xy / std::sqrt(xx * yy) : NAN;
}

} // namespace

ErrorMeasures measureErrors(const std::vector<AssessedValue>& values, const std::vector<double>& truth) {
    RunningMean absolute;
    RunningMean relative;
    RunningMean bias;
    RunningMean logarithmic;
    RunningMean coverage;
    std::vector<double> estimates;
    for (std::size_t tree = 0; tree < truth.size(); ++tree) {
        const auto [value, low, high] = values[tree];
        const double error = value - truth[tree];
        estimates.push_back(value);
        absolute.add(std::abs(error));
        relative.add(truth[tree] != 0 ? std::abs(error / truth[tree]) : NAN);
        bias.add(error);
        logarithmic.add(value > 0 && truth[tree] > 0 ? std::abs(std::log(value / truth[tree])) : NAN);
        coverage.add(std::isnan(low) ? NAN : static_cast<double>(low <= truth[tree] && truth[tree] <= high));
    }
    return {0,
            absolute.value(),
            relative.value(),
            bias.value(),
            pearsonCorrelation(estimates, truth),
            coverage.value(),
            logarithmic.value()};
}

std::vector<double> Assessment::errors(std::size_t method, std::size_t parameter) const {
    std::vector<double> errors = truth[parameter];
    for (std::size_t tree = 0; tree < errors.size(); ++tree) {
        errors[tree] = methods[method].values[parameter][tree].value - errors[tree];
    }
    return errors;
}

double Assessment::errorCorrelation(std::size_t method, std::size_t otherMethod, std::size_t parameter) const {
    return pearsonCorrelation(errors(method, parameter), errors(otherMethod, parameter));
}

std::string assessmentTable(const Assessment& assessment) {
    const auto cell = [](double number) { return std::isnan(number) ? "NA" : fmt::format("{:.8g}", number); };
    std::string table = tableRow({"tree", "method", "parameter", "value", "low", "high"}, '\t');
    for (std::size_t tree = 0; tree < assessment.tips.size(); ++tree) {
        for (const AssessedMethod& method : assessment.methods) {
            for (std::size_t parameter = 0; parameter < assessment.parameters.size(); ++parameter) {
                if (const auto [value, low, high] = method.values[parameter][tree]; !std::isnan(value)) {
                    table += tableRow({std::to_string(tree + 1), method.name, assessment.parameters[parameter],
                                       cell(value), cell(low), cell(high)},
                                      '\t');
                }
            }
        }
    }
    return table;
}

} // namespace ramify
