#include "../fitting/samples.h"
#include "rates/analysis/estimate.h"
#include "rates/process/survival_grid.h"

using namespace ramify;

class TraitKindsTest : public QObject {
    Q_OBJECT

    static Dataset grownWith(const DiffusionRates& rates, double crownAge) {
        const SurvivalGrid grid(rates, 1, 1, {{-15, 15}, 200, crownAge, 60});
        for (Random random(1);;) {
            if (auto grown = grid.simulate(0, {150, 200}, random)) {
                std::ranges::for_each(grown->measurements, [](Measurement& tip) { tip.error = 0.01; });
                return {{}, grown->tree, {.measurements = grown->measurements}, "size", {}};
            }
        }
    }

private slots:
    void theTestOfAMeasurementKeepsItsLevel() {
        int rejections = 0;
        for (std::uint64_t seed = 1; seed <= 100; ++seed) {
            const Dataset data = test::measuredDataset(60, seed);
            rejections += testMeasurement(data.tree, data.states, seed, {}).p <= 0.1 ? 1 : 0;
        }
        QVERIFY(rejections >= 3 && rejections <= 18);
    }

    void theTestTellsAHumpFromATrend() {
        const Dataset data = grownWith({DiffusionRates::Shape::Hump, 0.1, 2.5, 0, 1.5, 0, 0, 1}, 4);
        const TraitTest found = testMeasurement(data.tree, data.states, 1, {});
        QVERIFY(found.humped && found.p < 0.02 && found.ratio > 1.5);
    }

    void aMeasurementGetsAVerdictACurveAndAPaintedTree() {
        const Dataset data = grownWith({DiffusionRates::Shape::Line, 0.1, 2.5, 2, 0.1, 0, 0, 3}, 4.5);
        const EstimateResult result =
            estimate(data, {.methods = {Method::Posterior}, .sampling = {{1}}}, {}, {.forPool = true});
        QCOMPARE(result.verdict(), Comparison::Verdict::Supported);
        QVERIFY(result.traitCurve.front().interval.high < result.traitCurve.back().interval.low);
        VERIFY_NEAR(result.nodeHistory()->values.at(3), data.states.measurements[3].value, 0.01);
        QVERIFY(result.adequacy && !result.adequacy->poor());
    }

    void rangesAreComparedUnderTheirOwnModels() {
        const Dataset data = test::rangeDataset(300, 1, {1.5, 0.4, 0.5, 0.1, 0.1, 0.3, 0.3});
        const EstimateResult result = estimate(data, {.methods = {Method::Posterior}, .sampling = {{1, 1, 1}}}, {});
        QCOMPARE(result.model.value_or(ModelInfo()).name, "geosse");
        QCOMPARE(result.verdict(), Comparison::Verdict::Supported);
        VERIFY_CONTAINS(result.answer[1], "Lineages in area A split");
        QVERIFY(result.adequacy && !result.adequacy->poor() && !result.traitChanges().steps.empty());
    }

    void rangesAreNeverUnorderedStatesWithoutAWord() {
        Dataset data = test::rangeDataset(40, 1);
        data.states.ranges.clear();
        const EstimateResult result = estimate(
            data, {.model = "musse-equal", .methods = {Method::MaximumLikelihood}, .sampling = {{1}}, .checks = false},
            {});
        QCOMPARE(result.warnings.at(0).code, "looks-like-ranges");
    }
};

RAMIFY_TEST(TraitKindsTest)
#include "trait_kinds_test.moc"
