#include "base/files.h"
#include "io/newick_writer.h"
#include "rates/analysis/assessment.h"
#include "rates/analysis/shard.h"
#include "rates/analysis/simulated_set.h"
#include "rates/process/histories.h"
#include "support/random_trees.h"
#include "support/test.h"

using namespace ramify;

class NetworksAloneTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_scratch;

    static DatedTree grown(const std::string& model, const std::vector<double>& values, NodeId tips) {
        Random random(1);
        return makeModel(model, {}).simulate(values, {1}, tips, random).value().tree;
    }

    static EstimateResult answerFor(const DatedTree& tree, const std::string& model, bool checks = false) {
        Dataset dataset;
        dataset.tree = tree;
        EstimateSettings settings{.model = model, .checks = checks};
        settings.sampling = {{1}};
        return estimate(dataset, settings, {});
    }

    static std::string wholeAnswer(const EstimateResult& result) {
        return fmt::to_string(fmt::join(result.answer, " "));
    }
    static bool warns(const EstimateResult& result, const std::string& code) {
        return std::ranges::count(result.warnings, code, &Warning::code) > 0;
    }

    /// Every node halves its clade, at even steps of time.
    static DatedTree symmetricTree() {
        std::vector<DatedTree::Split> splits;
        splits.reserve(127);
        for (NodeId split = 0; split < 127; ++split) {
            splits.push_back({{2 * split, 2 * split + 1}, 8.0 - std::bit_width(127U - split)});
        }
        return DatedTree(splits);
    }

private slots:
    void cladsGivesEveryBranchARateAndIsChecked() {
        const EstimateResult result = answerFor(grown("clads", {0.9, 0.3, 0.2, 1}, 200), "clads", true);
        QCOMPARE(result.headline, Method::Network);
        QVERIFY(result.estimates[0].low < 0.9 && result.estimates[0].high > 0.9);
        QVERIFY(result.estimates[1].low < 0.3 && result.estimates[1].high > 0.3);
        QCOMPARE(result.tipRates.size(), 200U);
        const NodeHistory& history = result.history.value();
        for (NodeId node = 0; node < 398; ++node) {
            QVERIFY(history.speciationLows[node] < history.speciation[node] &&
                    history.speciation[node] < history.speciationHighs[node]);
        }
        QVERIFY(!result.adequacy.value().poor() && result.sweep.size() == 4);
    }

    void aSmallTreeIsSaidToTeachNothing() {
        const EstimateResult small = answerFor(grown("protracted", {1, 0.5, 0.4}, 20), "protracted");
        VERIFY_CONTAINS(wholeAnswer(small), "taught next to nothing about");
        const EstimateResult large = answerFor(grown("protracted", {1, 0.5, 0.4}, 3000), "protracted");
        QVERIFY(large.network.value().taught[1] > 0.6 && small.network.value().taught[1] < 0.5);
        VERIFY_CONTAINS(large.answer[0], "mean time that a successful speciation takes");
    }

    void constantRatesAreNotTakenForProtractedSpeciation() {
        const EstimateResult result = answerFor(grown("bd", {1, 0.3}, 150), "protracted");
        VERIFY_CONTAINS(result.answer[0], "does not show that speciation takes time");
        QVERIFY(warns(result, "not-shown") && std::isinf(result.estimates[1].high) && result.estimates[3].low == 0);
    }

    void aTreeLikeNoneIsDeclinedInWords() {
        const EstimateResult scenario = answerFor(symmetricTree(), "scenario");
        QVERIFY(scenario.scenario.value().isDeclined() && scenario.estimates.empty() &&
                warns(scenario, "outside-training"));
        QCOMPARE(scenario.scenario.value().probabilities.size(), 6U);
        VERIFY_CONTAINS(scenario.answer[0], "resembles none");
        const EstimateResult clads = answerFor(symmetricTree(), "clads");
        QVERIFY(warns(clads, "outside-training") && clads.answer[0].starts_with("Do not rely"));
        VERIFY_CONTAINS(fmt::to_string(fmt::join(clads.network.value().check.departures, ";")), "more alike");
    }

    void theScenarioStandsBesideTheComparison() {
        const EstimateResult result = answerFor(grown("protracted", {1, 0.1, 0.2}, 150), "");
        const Classification& scenario = result.scenario.value();
        QVERIFY(result.isAveraged() && !scenario.isDeclined());
        QCOMPARE(scenario.models[likeliestFirst(scenario)[0]], "protracted");
    }

    void whatTheyCannotDoIsRefused() {
        VERIFY_CONTAINS(test::refusalOf([] { answerFor(grown("bd", {1, 0}, 10), "clads"); }), "20 to 10000 tips");
        Dataset dataset;
        dataset.tree = grown("bd", {1, 0}, 30);
        EstimateSettings settings{.model = "clads", .methods = {Method::MaximumLikelihood}};
        settings.sampling = {{1}};
        VERIFY_CONTAINS(test::refusalOf([&] { checkSettings(dataset, settings); }), "has no likelihood");
    }

    void aSampleIsPooled() {
        const DatedTree tree = grown("clads", {0.9, 0.3, 0.2, 1}, 60);
        RatesRequest request{.settings = {.checks = false}};
        request.settings.sampling = {{1}};
        writeFile(request.data.treeFile = m_scratch / "sample",
                  toNewick(tree) + '\n' + toNewick(withAges(tree, [](double age) { return 4 * age; })));
        const auto pooled = [&](const std::string& model) {
            request.settings.model = model;
            Progress progress;
            return mergeShards({analyseShard(request, std::nullopt, progress, {})}).pool.value();
        };
        const TipRate alone = answerFor(tree, "clads").tipRates[0];
        const EstimateResult clads = pooled("clads");
        const TipRate both = *std::ranges::find(clads.tipRates, alone.tip, &TipRate::tip);
        VERIFY_NEAR(both.speciation / alone.speciation, 0.5, 1e-3);
        QVERIFY(both.interval.high / both.interval.low > alone.interval.high / alone.interval.low);
        VERIFY_NEAR(pooled("protracted").estimates.at(2).value, answerFor(tree, "protracted").estimates[2].value, 1e-3);
        VERIFY_NEAR(pooled("scenario").scenario.value().probabilities[4],
                    answerFor(tree, "scenario").scenario.value().probabilities[4], 1e-3);
    }

    void theIndependentSetsAreEstimatedWell() {
        REQUIRE_REFERENCE_DATA();
        const auto assessed = [](const char* set, const char* model) {
            return assess({.set = test::referenceData("likelihood-free") / set, .model = model}, {}).methods.at(0);
        };
        const AssessedMethod clads = assessed("clads", "clads");
        QVERIFY(clads.measures.at(0).meanAbsoluteError < 1.1 * 0.032 &&
                clads.measures.at(1).meanAbsoluteError < 1.1 * 0.061);
        QVERIFY(clads.measures.at(2).meanAbsoluteError < 1.1 * 0.120 && clads.scores.at(0).value <= 0.56);
        VERIFY_NEAR(clads.scores.at(1).value, 0.95, 0.03);
        QVERIFY(assessed("protracted", "protracted").measures.at(1).meanLogError < 1.1 * 0.422);
        QVERIFY(assessed("scenarios", "scenario").scores.at(0).value >= 0.78);
    }

    void ownSetsKeepTheirScenariosAndTipRates() {
        for (const auto& [model, score] : {std::pair("scenario", "accuracy"), std::pair("clads", "tip_rmse")}) {
            writeSimulatedSet({.model = makeModel(model, {}), .tips = {200, 300}, .sampling = {0.5, 1}}, 60, 1,
                              m_scratch / model, {});
            const AssessedScore first =
                assess({.set = m_scratch / model, .model = model}, {}).methods.at(0).scores.at(0);
            QCOMPARE(first.name, score);
            VERIFY_NEAR(first.value, first.name == "accuracy" ? 0.82 : 0.55, 0.15);
        }
    }
};

RAMIFY_TEST(NetworksAloneTest)
#include "networks_alone_test.moc"
