#include "base/parallel.h"
#include "numeric/quantile.h"
#include "numeric/samplers.h"
#include "rates/fitting/fit.h"
#include "samples.h"

#include <numeric>

using namespace ramify;

namespace {

Posterior posteriorOf(const Likelihood& likelihood) {
    return samplePosterior(likelihood, maximiseLikelihood(likelihood, {}, 1, {}), 1, {});
}

/// The first coordinate is exponential with mean 1, and the second is normal about it with standard deviation 1.
std::vector<double> skewedDensity(const std::vector<Point>& points) {
    std::vector<double> logs(points.size());
    std::ranges::transform(points, logs.begin(), [](const Point& point) {
        return point[0] < 0 ? -HUGE_VAL : -point[0] - std::pow(point[1] - point[0], 2) / 2;
    });
    return logs;
}

/// The slow twin: draws from the prior itself at time scales that are evenly spread, weighted by their likelihood.
std::vector<Marginal> marginalsByBruteForce(const Likelihood& likelihood) {
    const Model& model = likelihood.model();
    Random random(9);
    const auto prior = model.prior();
    std::vector<std::vector<double>> draws(150000);
    for (std::vector<double>& values : draws) {
        values = prior->draw(random);
        const double scale = likelihood.scale().splitRate() * std::exp(random.uniform(-2, 2.5));
        for (int parameter = 0; parameter < model.parameterCount(); ++parameter) {
            values[parameter] *= model.quantities()[parameter].isRate() ? scale : 1;
        }
    }
    std::vector<double> weights = likelihood.atEach(draws);
    const double top = std::ranges::max(weights);
    std::ranges::transform(weights, weights.begin(), [&](double loglik) { return std::exp(loglik - top); });
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::ranges::transform(weights, weights.begin(), [&](double weight) { return weight / sum; });
    std::ranges::transform(draws, draws.begin(), [&](const auto& values) { return model.canonical(values); });
    std::vector<Marginal> marginals(model.parameterCount());
    for (std::size_t parameter = 0; parameter < marginals.size(); ++parameter) {
        marginals[parameter] =
            WeightedValues(draws, parameter, weights).marginal(1000, model.quantities()[parameter].reachesZero);
    }
    return marginals;
}

} // namespace

class PosteriorTest : public QObject {
    Q_OBJECT

private slots:
    void bothSamplersFindKnownQuantiles() {
        const StudentT poor(Optimum{{3, -1}, 0, {1, 0, 0, 1}});
        const WeightedSample weighted = sampleByImportance(skewedDensity, {poor}, 5000, 1, {});
        const WeightedSample chained = sampleByChains(skewedDensity, weighted, poor, std::identity(), 4000, 1, {});
        for (const WeightedSample& sample : {weighted, chained}) {
            QVERIFY(sample.effectiveSize > 3000);
            const Marginal first = WeightedValues(sample.points, 0, sample.weights).marginal(sample.effectiveSize);
            VERIFY_NEAR(first.median, std::log(2), 0.05);
            VERIFY_NEAR(first.interval.high, -std::log(0.025), 0.3);
            for (const std::size_t place : {0, 20, 50}) {
                VERIFY_NEAR(first.density[place], std::exp(-first.grid[place]), 0.15);
            }
        }
    }

    void chainsStuckInTwoPlacesReportIt() {
        const auto twoSpikes = [](const std::vector<Point>& points) {
            std::vector<double> logs(points.size());
            std::ranges::transform(points, logs.begin(),
                                   [](const Point& point) { return -1e12 * std::pow(std::abs(point[0]) - 1, 2); });
            return logs;
        };
        const WeightedSample rough{{{-1}, {1}}, {0.5, 0.5}, 2};
        const StudentT proposal(Optimum{{0}, 0, {1}});
        QVERIFY(sampleByChains(twoSpikes, rough, proposal, std::identity(), 1000, 1, {}).effectiveSize < 100);
    }

    void matchesDrawsFromThePriorWeightedByLikelihood() {
        const Dataset data = test::bisseDataset(16, 2);
        for (const auto& [model, constraints] : std::vector<std::pair<std::string, Constraints>>{
                 {"bd", {}}, {"bisse-simple", {}}, {"bisse", {}}, {"cid2", {}}, {"bisse", {{{"mu_a", "mu_b"}}, {}}}}) {
            const Likelihood likelihood = test::likelihoodOf(data, model, 1, constraints);
            const std::vector<Marginal> expected = marginalsByBruteForce(likelihood);
            const Posterior posterior = posteriorOf(likelihood);
            for (std::size_t parameter = 0; parameter < expected.size(); ++parameter) {
                const Marginal& found = posterior.marginals[parameter];
                const Range interval = expected[parameter].interval;
                const double width = interval.high - interval.low;
                VERIFY_NEAR(found.median, expected[parameter].median, 0.04 * width);
                VERIFY_NEAR(found.interval.low, interval.low, 0.05 * width);
                VERIFY_NEAR(found.interval.high, interval.high, 0.3 * width);
            }
        }
    }

    /// The twin sums the likelihood over a grid of ln lambda and of the extinction fraction from 0 to 1.
    void anIntervalStartsAtNoExtinctionWhereThePosteriorIsHighestThere() {
        const Model model = makeModel("bd", {});
        const Likelihood pureBirth = test::likelihoodOf(test::grownDataset(model, {1, 0}, 3000, 1), "bd");
        constexpr double step = 0.001;
        std::vector<double> below(400);
        const double top = maximiseLikelihood(pureBirth, {}, 1, {}).loglik;
        for (std::size_t bin = 0; bin < below.size(); ++bin) {
            for (int point = -50; point < 100; ++point) {
                const double speciation = std::exp(0.004 * point);
                below[bin] += std::exp(
                    pureBirth(std::array{speciation, speciation * step * (static_cast<double>(bin) + 0.5)}) - top);
            }
        }
        std::partial_sum(below.begin(), below.end(), below.begin());
        const auto quantile = [&](double share) {
            return step * static_cast<double>(std::ranges::lower_bound(below, share * below.back()) - below.begin());
        };
        const auto marginalOf = [&](const Posterior& posterior, const std::string& name) {
            return posterior
                .marginals[std::ranges::find(model.quantities(), name, &Quantity::name) - model.quantities().begin()];
        };
        const Posterior posterior = posteriorOf(pureBirth);
        QCOMPARE(marginalOf(posterior, "mu").interval.low, 0);
        QCOMPARE(marginalOf(posterior, "epsilon").interval.low, 0);
        VERIFY_NEAR(marginalOf(posterior, "epsilon").median, quantile(0.5), 0.003);
        VERIFY_NEAR(marginalOf(posterior, "epsilon").interval.high, quantile(0.95), 0.008);
        const Posterior turnover = posteriorOf(test::likelihoodOf(test::grownDataset(model, {1, 0.7}, 500, 1), "bd"));
        QVERIFY(marginalOf(turnover, "mu").interval.low > 0.3);
        // Small trees give skewed posteriors with a thin upper tail, which is no reason to start at 0.
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            const Posterior small =
                posteriorOf(test::likelihoodOf(test::grownDataset(model, {1, 0.55}, 100, seed), "bd"));
            QVERIFY(marginalOf(small, "mu").interval.low > 0 || marginalOf(small, "epsilon").interval.low < 0.08);
        }
    }

    void matchesASeparateTrialOnThePrimates() {
        REQUIRE_REFERENCE_DATA();
        const Posterior posterior =
            posteriorOf(test::likelihoodOf(test::primates(), "bisse-simple", test::primateSampling));
        const std::array<std::array<double, 3>, 4> expected{
            {{0.384, 0.30, 0.49}, {0.210, 0.15, 0.30}, {0.78, 0.62, 0.88}, {0.0133, 0.008, 0.021}}};
        for (std::size_t parameter = 0; parameter < expected.size(); ++parameter) {
            const auto [median, low, high] = expected[parameter];
            VERIFY_NEAR(posterior.marginals[parameter].median, median, 0.04 * (high - low));
            VERIFY_NEAR(posterior.marginals[parameter].interval.low, low, 0.1 * (high - low));
            VERIFY_NEAR(posterior.marginals[parameter].interval.high, high, 0.1 * (high - low));
        }
        QVERIFY(posterior.pressedEdges.empty());
    }

    void worksForEveryModel() {
        for (const ModelInfo& entry : modelCatalogue()) {
            if (!entry.options.empty() || !entry.hasLikelihood) {
                continue;
            }
            const Dataset data = entry.continuous   ? test::measuredDataset(30, 3)
                                 : entry.geographic ? test::rangeDataset(50, 3)
                                                    : test::bisseDataset(50, 3);
            const Posterior posterior = posteriorOf(test::likelihoodOf(data, entry.name));
            QVERIFY2(posterior.effectiveSampleSize > 500, entry.name.c_str());
            for (const Marginal& marginal : posterior.marginals) {
                QVERIFY(marginal.interval.low < marginal.median && marginal.median < marginal.interval.high);
                const double area = std::accumulate(marginal.density.begin(), marginal.density.end(), 0.0) *
                                    (marginal.grid[1] - marginal.grid[0]);
                VERIFY_NEAR(area, 1, 0.08);
            }
        }
    }

    void aFixedParameterHasNoSpread() {
        const Posterior posterior =
            posteriorOf(test::likelihoodOf(test::bisseDataset(80, 1), "bisse", 1, {{}, {{"lambda_a", 0.9}}}));
        const Marginal& fixed = posterior.marginals[5];
        QVERIFY(fixed.interval.low == 0.9 && fixed.interval.high == 0.9 && fixed.grid.empty());
        VERIFY_CONTAINS(posterior.prior, "sets the time scale");
    }

    void flagsAnEdgeThatItPressesAgainst() {
        const Model model = test::twoStateModel("bisse-simple");
        const auto edgesFor = [&](const std::vector<double>& truth) {
            return posteriorOf(test::likelihoodOf(test::grownDataset(model, truth, 600, 1), model.name())).pressedEdges;
        };
        QVERIFY(edgesFor({1, 0.6, 0, 0.04}).empty());
        const std::vector<std::string> edges = edgesFor({1, 0.6, 0.3, 0.3});
        QCOMPARE(edges.size(), 1U);
        VERIFY_CONTAINS(edges[0], "at most 0.1 times");
    }

    void labelsUnitAndThreadsChangeNothingElse() {
        const Dataset data = test::bisseDataset(150, 3);
        for (const std::string model : {"bisse-simple", "bisse"}) {
            const Posterior first = posteriorOf(test::likelihoodOf(data, model));
            Posterior second;
            withThreads(1,
                        [&] { second = posteriorOf(test::likelihoodOf(test::swappedAndStretched(data, 50), model)); });
            for (const int state : {0, 1}) {
                VERIFY_NEAR(50 * second.marginals[1 - state].median, first.marginals[state].median, 1e-3);
                VERIFY_NEAR(50 * second.marginals[1 - state].interval.high, first.marginals[state].interval.high, 1e-3);
            }
        }
    }

    void refusesFixedRatesThatCannotGrow() {
        const Likelihood likelihood =
            test::likelihoodOf(test::bisseDataset(40, 1), "bisse-null", 1, {{}, {{"lambda", 1}, {"mu", 1.1}}});
        VERIFY_CONTAINS(test::refusalOf([&] { posteriorOf(likelihood); }), "clades that grow");
    }
};

RAMIFY_TEST(PosteriorTest)
#include "posterior_test.moc"
