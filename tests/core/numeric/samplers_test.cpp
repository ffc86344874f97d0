#include "base/parallel.h"
#include "numeric/lockstep.h"
#include "numeric/samplers.h"
#include "support/test.h"

#include <numbers>

using namespace ramify;

class SamplersTest : public QObject {
    Q_OBJECT

    /// Axis k is the logarithm of a gamma variate of shape k + 1, whose density is skewed and known.
    static Objective logGammas(std::size_t axes) {
        const auto slopesAt = [](const std::vector<Point>& points) {
            std::vector<Slope> slopes(points.size());
            for (std::size_t index = 0; index < points.size(); ++index) {
                double shape = 0;
                for (const double x : points[index]) {
                    slopes[index].value += ++shape * x - std::exp(x);
                    slopes[index].gradient.push_back(shape - std::exp(x));
                }
            }
            return slopes;
        };
        const auto valuesAt = [=](const std::vector<Point>& points) {
            std::vector<double> values(points.size());
            std::ranges::transform(slopesAt(points), values.begin(), &Slope::value);
            return values;
        };
        return {.valuesAt = valuesAt, .box = std::vector<Range>(axes, {-50, 50}), .slopesAt = slopesAt, .width = 4};
    }

    static WeightedSample trajectories(std::size_t axes) {
        const Objective density = logGammas(axes);
        Optimum mode{Point(axes), 0, std::vector<double>(axes * axes)};
        for (std::size_t axis = 0; axis < axes; ++axis) {
            mode.point[axis] = std::log(axis + 1);
            mode.hessian[axis * (axes + 1)] = static_cast<double>(axis + 1);
        }
        const StudentT proposal(mode);
        const WeightedSample rough = sampleByImportance(density.valuesAt, {proposal}, 50, 1, {});
        return sampleByTrajectories(density, rough, proposal, std::identity(), 2000, 1, {});
    }

    static Task<double> valueAfter(Probe& probe, std::size_t steps) {
        Slope slope;
        for (std::size_t step = 0; step <= steps; ++step) {
            const Point point{static_cast<double>(step)};
            slope = co_await probe.at(point);
        }
        co_return slope.value;
    }

private slots:
    void trajectoriesHaveTheMomentsOfTheirTarget() {
        constexpr std::size_t axes = 12;
        const WeightedSample sample = trajectories(axes);
        QVERIFY(sample.effectiveSize >= 1000);
        // These are the digamma and trigamma functions of the shape.
        double mean = -std::numbers::egamma;
        double variance = std::numbers::pi * std::numbers::pi / 6;
        for (std::size_t axis = 0; axis < axes; ++axis) {
            double first = 0;
            double second = 0;
            for (std::size_t draw = 0; draw < sample.points.size(); ++draw) {
                first += sample.weights[draw] * (sample.points[draw][axis] - mean);
                second += sample.weights[draw] * std::pow(sample.points[draw][axis] - mean, 2);
            }
            VERIFY_NEAR(first, 0, 4 * std::sqrt(variance / sample.effectiveSize));
            VERIFY_NEAR(second / variance, 1, 0.2);
            mean += 1 / static_cast<double>(axis + 1);
            variance -= std::pow(axis + 1, -2);
        }
    }

    void trajectoriesDoNotDependOnTheThreads() {
        WeightedSample alone;
        withThreads(1, [&] { alone = trajectories(3); });
        QCOMPARE(trajectories(3).points, alone.points);
    }

    void tasksOfUnequalLengthEachGetTheirOwnAnswers() {
        const std::vector<double> values =
            inLockstep(logGammas(1), 11, {}, [](std::size_t task, Probe& probe) { return valueAfter(probe, task); });
        for (std::size_t task = 0; task < 11; ++task) {
            QCOMPARE(values.at(task), static_cast<double>(task) - std::exp(task));
        }
    }
};

RAMIFY_TEST(SamplersTest)
#include "samplers_test.moc"
