#include "../fitting/samples.h"
#include "data/trait_pairs.h"
#include "rates/analysis/verdict.h"

#include <map>

using namespace ramify;

namespace {

Comparison comparisonOf(const Dataset& dataset, const std::vector<std::string>& models = {}, double sampling = 1) {
    return compare(
        dataset, {.methods = {Method::MaximumLikelihood}, .comparedModels = models, .sampling = {{sampling}, {}}}, {});
}

std::map<std::string, double> logliksByName(const Comparison& comparison) {
    std::map<std::string, double> logliks;
    for (const ComparedModel& each : comparison.models) {
        logliks[each.info.name] = each.fit.loglik;
    }
    return logliks;
}

Comparison verdictOn(const std::vector<std::pair<std::string, double>>& ranked,
                     const TraitTest& test = {.p = 0.01, .changes = 9}, bool atLimit = false) {
    Comparison comparison{.test = test};
    for (const auto& [name, aicc] : ranked) {
        const Model model = test::twoStateModel(name);
        comparison.models.push_back({.info = model.info(), .aicc = aicc});
        comparison.models.back().fit.atUpperLimit = {atLimit};
    }
    passVerdict(comparison, "colour");
    return comparison;
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void thePrimatesGiveNoSupport() {
        REQUIRE_REFERENCE_DATA();
        const Comparison comparison = comparisonOf(test::primates(), {}, test::primateSampling);
        QCOMPARE(comparison.models.size(), 5U);
        QCOMPARE(comparison.models[0].info.name, "cid2");
        QCOMPARE(comparison.models[3].info.name, "bisse");
        QVERIFY(comparison.models[3].aicc > comparison.models[0].aicc + 40);
        QCOMPARE(comparison.verdict, Comparison::Verdict::NoSupport);
        VERIFY_CONTAINS(comparison.sentence, "no support");
    }

    void findsAStrongEffect() {
        const Comparison comparison =
            comparisonOf(test::grownDataset(test::twoStateModel("bisse"), {1, 0.2, 0.05, 0.05, 0.15, 0.03}, 400, 1));
        QCOMPARE(comparison.verdict, Comparison::Verdict::Supported);
        double weights = 0;
        for (const ComparedModel& each : comparison.models) {
            const double k = each.parameterCount;
            VERIFY_NEAR(each.aicc, -2 * each.fit.loglik + 2 * k + 2 * k * (k + 1) / (400 - k - 1), 1e-9);
            VERIFY_NEAR(std::log(comparison.models[0].weight / each.weight),
                        (each.aicc - comparison.models[0].aicc) / 2, 1e-9);
            weights += each.weight;
        }
        VERIFY_NEAR(weights, 1, 1e-12);
    }

    void aLargerModelNeverEndsBelowOneThatItContains() {
        const std::vector<std::pair<std::string, std::string>> nested{
            {"bisse-null", "bisse"}, {"bisse-null", "cid2"}, {"bisse", "hisse"}, {"cid2", "hisse"}, {"cid2", "cid4"}};
        for (std::uint64_t seed = 1; seed <= 4; ++seed) {
            const auto logliks = logliksByName(comparisonOf(test::bisseDataset(40, seed)));
            for (const auto& [smaller, larger] : nested) {
                QVERIFY(logliks.at(larger) > logliks.at(smaller) - 1e-6);
            }
        }
    }

    void theVerdictFollowsTheLead() {
        using Verdict = Comparison::Verdict;
        QCOMPARE(verdictOn({{"hisse", 0}, {"bisse", 1}, {"cid2", 2}}).verdict, Verdict::Supported);
        QCOMPARE(verdictOn({{"bisse", 0}, {"bisse-null", 1.9}, {"cid2", 9}}).verdict, Verdict::Inconclusive);
        VERIFY_CONTAINS(verdictOn({{"bisse", 0}, {"cid2", 3}}).sentence, "\"colour\" on diversification is supported");
        QCOMPARE(verdictOn({{"cid4", 0}, {"bisse", 0.1}}, {.p = 0.06, .changes = 9}).verdict, Verdict::NoSupport);
        QCOMPARE(verdictOn({{"bisse", 0}, {"bisse-null", 50}}).verdict, Verdict::Untested);
        QCOMPARE(verdictOn({{"cid2", 0}, {"cid4", 5}}).verdict, Verdict::Untested);
    }

    void noLeadMakesUpForAWeakTest() {
        const std::vector<std::pair<std::string, double>> ranked{{"bisse", 0}, {"cid2", 60}};
        for (const auto& [comparison, reason] :
             {std::pair(verdictOn(ranked, {.p = 0.06, .changes = 9}), "traits that do nothing"),
              {verdictOn(ranked, {.p = 0.01, .changes = 2}), "only 2 changes"},
              {verdictOn(ranked, {.p = 0.01, .changes = 9}, true), "limit of the search"},
              {verdictOn(ranked, {.p = 0.01, .changes = 9, .q = 0.2}), "false discovery rate is 0.2"}}) {
            QVERIFY(comparison.verdict != Comparison::Verdict::Supported);
            VERIFY_CONTAINS(comparison.sentence, reason);
        }
    }

    void discoveryRatesAreBenjaminiAndHochbergs() {
        std::array<TraitTest, 4> tests{{{.p = 0.04}, {.p = 0.005}, {.p = 0.8}, {.p = 0.03}}};
        setDiscoveryRates({tests.data(), &tests[1], &tests[2], &tests[3]});
        const std::array expected{0.16 / 3, 0.02, 0.8, 0.16 / 3};
        for (std::size_t index = 0; index < tests.size(); ++index) {
            VERIFY_NEAR(tests[index].q, expected[index], 1e-12);
        }
    }

    void aRestrictedModelIsTestedAgainstItsWhole() {
        const Dataset data = test::bisseDataset(80, 1);
        const Comparison comparison = comparisonOf(data, {"bisse:equal-speciation", "bisse:irreversible=b",
                                                          "bisse:equal-speciation:equal-extinction", "bisse-null"});
        const auto logliks = logliksByName(comparison);
        VERIFY_NEAR(logliks.at("bisse:equal-speciation:equal-extinction"), logliks.at("bisse-null"), 1e-3);
        VERIFY_NEAR(logliks.at("bisse:irreversible=b"),
                    maximiseLikelihood(test::likelihoodOf(data, "bisse", 1, {{}, {{"q_b_a", 0}}}), {}, 1, {}).loglik,
                    1e-3);
        for (const ComparedModel& each : comparison.models) {
            const double fall = std::max(0.0, logliks.at("bisse") - each.loglik);
            if (each.info.name.find(':') != std::string::npos) {
                VERIFY_NEAR(each.ratioTestP, each.parameterCount == 4 ? std::exp(-fall) : std::erfc(std::sqrt(fall)),
                            1e-9);
            }
        }
        VERIFY_CONTAINS(test::refusalOf([&] { comparisonOf(data, {"bisse:irreversible=c"}); }), "names no state");
        VERIFY_CONTAINS(test::refusalOf([&] { comparisonOf(data, {"cid2:equal-speciation"}); }), "changes nothing");
    }

    void twoTraitsChangeOneAtATime() {
        Dataset data = test::bisseDataset(60, 2);
        Dataset other = data;
        other.traitName = "size";
        other.states.labels = {"x", "y"};
        for (std::size_t tip = 0; tip < other.states.tips.size(); ++tip) {
            other.states.tips[tip] = onlyState(static_cast<int>(tip / 3 % 2));
        }
        other.states.tips[0] = other.states.anyState();
        const int first = knownState(data.states.tips[0]);
        combineTraits(data, other);
        QCOMPARE(data.states.labels, (std::vector<std::string>{"a+x", "a+y", "b+x", "b+y"}));
        QCOMPARE(data.states.tips[0], onlyState(2 * first) | onlyState(2 * first + 1));
        for (const ComparedModel& each : comparisonOf(data, {"musse:first-trait"}).models) {
            QCOMPARE(each.parameterCount, 8 + (each.info.name == "musse" ? 8 : 4));
        }
    }

    void aSecondTraitLendsNoReplicates() {
        Dataset data = test::bisseDataset(60, 2);
        Dataset once = data;
        once.traitName = "once";
        const NodeId side = data.tree.children(data.tree.root())[0];
        for (NodeId tip = 0; tip < data.tree.tipCount(); ++tip) {
            NodeId node = tip;
            while (data.tree.parent(node) != data.tree.root()) {
                node = data.tree.parent(node);
            }
            once.states.tips[tip] = onlyState(node == side ? 1 : 0);
        }
        combineTraits(data, once);
        QCOMPARE(comparisonOf(data, {"musse-null"}).test.value().changes, 1);
    }

    void restrictionsDoNotTiltTheVerdict() {
        Comparison comparison = verdictOn({{"bisse", 0}, {"bisse", 2}, {"cid2", 3}});
        comparison.models[0].info.name += ":irreversible=a";
        VERIFY_NEAR(traitLead(comparison), 1, 1e-12);
    }

    void theSweepAgreesWithARunAtThatSampling() {
        const Dataset data = test::bisseDataset(120, 4);
        EstimateSettings settings{.methods = {Method::MaximumLikelihood},
                                  .comparedModels = {"bisse-null", "bisse", "cid2"},
                                  .sampling = {{0.8}, {}}};
        const Comparison::OtherSampling swept = sweepVerdict(data, settings, compare(data, settings, {}), {}).at(1);
        settings.sampling = {{0.8, 0.4}, {}};
        const Comparison direct = compare(data, settings, {});
        VERIFY_NEAR(swept.lead, traitLead(direct), 0.5);
        QVERIFY(swept.p == direct.test.value().p && swept.verdict == direct.verdict);
    }

    void theSweepFindsTheOtherMaximaOfFourHiddenClasses() {
        REQUIRE_REFERENCE_DATA();
        const Dataset data = test::realDataset("solanaceae_tree.nex", "solanaceae_threestate.tsv");
        EstimateSettings settings{.methods = {Method::MaximumLikelihood}, .sampling = {{0.8}, {}}};
        const double swept = sweepVerdict(data, settings, compare(data, settings, {}), {}).at(2).lead;
        settings.sampling = {{0.8, 0.8, 0.4}, {}};
        VERIFY_NEAR(swept, traitLead(compare(data, settings, {})), 2);
    }

    void supportFromAPrecedentRestsOnFullSearchesOfCloseNulls() {
        REQUIRE_REFERENCE_DATA();
        const Dataset data = test::primates();
        const EstimateSettings settings{.methods = {Method::MaximumLikelihood}, .sampling = {{0.36, 0.682}, {}}};
        const Comparison alone = compare(data, settings, {});
        Comparison poor = alone;
        for (ComparedModel& each : poor.models) {
            if (each.info.isHiddenNull()) {
                std::ranges::fill(each.fit.values, 0.1);
                each.fit.otherMaxima.clear();
            }
        }
        const Comparison pooled = compare(data, settings, {}, {.forPool = true, .precedent = &poor});
        QCOMPARE(pooled.verdict, Comparison::Verdict::Supported);
        QCOMPARE(bestModel(pooled, false)->loglik, bestModel(alone, false)->loglik);
    }

    void threeStatesHaveTheirOwnModels() {
        const Model model = makeModel("musse-equal", {"a", "b", "c"});
        const Comparison comparison = comparisonOf(test::grownDataset(model, {1, 1, 1, 0, 0, 0, 0.1}, 80, 1));
        const auto logliks = logliksByName(comparison);
        QVERIFY(std::min(logliks.at("musse"), logliks.at("musse-cid2")) > logliks.at("musse-null") - 1e-6);
        QVERIFY(logliks.at("muhisse") > std::max(logliks.at("musse"), logliks.at("musse-cid2")) - 1e-6);
        QVERIFY(logliks.at("musse-cid4") > logliks.at("musse-cid2") - 1e-6);
        QVERIFY(comparison.verdict != Comparison::Verdict::Untested);
        QCOMPARE(comparison.history.stateProbabilities.size(), 3U);
    }

    void averagesTheHistoryByWeight() {
        const Dataset data = test::bisseDataset(60, 2);
        const Comparison comparison = comparisonOf(data, {"cid2", "bisse", "bisse"});
        QCOMPARE(comparison.models.size(), 2U);
        const NodeId node = data.tree.root() - 3;
        double speciation = 0;
        for (const ComparedModel& each : comparison.models) {
            speciation +=
                each.weight * test::likelihoodOf(data, each.info.name).history(each.fit.values).speciation[node];
        }
        const NodeHistory& history = comparison.history;
        VERIFY_NEAR(history.speciation[node], speciation, 1e-12);
        VERIFY_NEAR(history.stateProbabilities[0][node] + history.stateProbabilities[1][node], 1, 1e-8);
        VERIFY_NEAR(history.stateProbabilities[knownState(data.states.tips[0])][0], 1, 1e-8);
    }

    void labelsAndUnitDoNotChangeTheRanking() {
        const Dataset data = test::bisseDataset(100, 3);
        const Comparison first = comparisonOf(data);
        const Comparison second = comparisonOf(test::swappedAndStretched(data, 1e-3));
        for (std::size_t rank = 0; rank < first.models.size(); ++rank) {
            VERIFY_NEAR(second.models[rank].weight, first.models[rank].weight, 1e-3);
        }
    }

    void leavesOutModelsThatTheTreeIsTooSmallFor() {
        const Comparison comparison = comparisonOf(test::bisseDataset(12, 1));
        QCOMPARE(comparison.models.size(), 3U);
        VERIFY_CONTAINS(comparison.warnings[0].message.window, "leaves out CID-4 and HiSSE");
        VERIFY_CONTAINS(test::refusalOf([] { comparisonOf(test::bisseDataset(5, 1)); }), "too small");
    }

    void refusesLikelihoodsOfDifferentData() {
        Dataset data = test::bisseDataset(30, 1);
        VERIFY_CONTAINS(test::refusalOf([&] { comparisonOf(data, {"bd", "bisse"}); }), "cannot be compared");
        data.states = {};
        VERIFY_CONTAINS(test::refusalOf([&] { comparisonOf(data); }), "needs a trait");
    }
};

RAMIFY_TEST(ComparisonTest)
#include "comparison_test.moc"
