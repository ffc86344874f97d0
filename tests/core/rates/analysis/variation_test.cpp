#include "base/files.h"
#include "io/newick_writer.h"
#include "io/table.h"
#include "numeric/statistics.h"
#include "rates/analysis/rate_files.h"
#include "rates/analysis/shard.h"
#include "support/test.h"

using namespace ramify;

class VariationTest : public QObject {
    Q_OBJECT

    using Verdict = Comparison::Verdict;

    static DatedTree grown(const std::string& model, const std::vector<double>& values, int tips, std::uint64_t seed) {
        Random random(seed);
        return makeModel(model, {}).simulate(values, {1}, tips, random).value().tree;
    }

    /// A clade of 60 tips, numbered from 61, grows from a tip of a slow tree of 60.
    static DatedTree withRadiation() {
        const DatedTree slow = grown("bd", {0.2, 0}, 60, 1);
        const DatedTree fast = grown("bd", {1.5, 0}, 60, 2);
        NodeId host = 0;
        for (NodeId tip = 0; tip < 60; ++tip) {
            host = slow.branchLength(tip) > slow.branchLength(host) ? tip : host;
        }
        std::vector<DatedTree::Split> splits;
        for (auto [children, age] : fast.splits()) {
            splits.push_back({{children[0] + 60, children[1] + 60}, age});
        }
        splits.push_back({{host, 178}, fast.crownAge() + 0.5});
        for (auto [children, age] : slow.splits()) {
            for (NodeId& child : children) {
                child = child == host ? 179 : child < 60 ? child : child + 120;
            }
            splits.push_back({children, age});
        }
        return DatedTree(splits);
    }

    static EstimateResult answerFor(const DatedTree& tree, EstimateSettings settings = {.checks = false}) {
        settings.sampling = {{1}};
        return estimate({{}, tree, {}, {}, {}}, settings, {});
    }

    static Comparison::Variation variationOf(const EstimateResult& result) {
        return result.comparison.value().variation.value();
    }

    test::ScratchFolder m_scratch;

private slots:

    void constantRatesShowNoVariation() {
        const EstimateResult result = answerFor(grown("bd", {1, 0.3}, 120, 1), {});
        QVERIFY(variationOf(result).time.verdict != Verdict::Supported &&
                variationOf(result).lineages.verdict != Verdict::Supported);
        QVERIFY(result.shifts.empty() && !result.adequacy.value().poor());
        QVERIFY(result.estimates[0].low < 1 && result.estimates[0].high > 1);
        for (const RatesAtAge& at : result.ratesThroughTime()) {
            QVERIFY(at.speciationInterval.contains(at.speciation) && at.extinctionInterval.contains(at.extinction));
        }
    }

    void aSlowdownIsChangeThroughTime() {
        const EstimateResult result = answerFor(grown("trend", {0.2, 0.5, 0}, 200, 1));
        QVERIFY(variationOf(result).time.verdict == Verdict::Supported &&
                variationOf(result).lineages.verdict != Verdict::Supported);
        QVERIFY(result.curves.front().speciationInterval.contains(0.2));
        QVERIFY(result.curves[50].speciationInterval.low > result.curves.front().speciationInterval.high);
    }

    void aDipIsNotCalledAFallInSpeciation() {
        const EstimateResult result = answerFor(grown("dip", {1, 0.1, 1, 0.2}, 600, 1));
        QVERIFY(variationOf(result).dip.verdict == Verdict::Supported &&
                variationOf(result).time.verdict != Verdict::Supported);
        QVERIFY(result.tipRates[0].interval.contains(1));
    }

    void aRadiationIsFoundAsAShift() {
        const EstimateResult result = answerFor(withRadiation());
        QVERIFY(variationOf(result).lineages.verdict == Verdict::Supported);
        QVERIFY(result.shifts.at(0).size >= 58 && result.shifts[0].size <= 61);
        VERIFY_NEAR(result.tipRates[90].speciation, 1.5, 0.4);
        VERIFY_NEAR(sortedOver(std::span(result.tipRates).first(60), std::mem_fn(&TipRate::speciation))[30], 0.2, 0.1);
    }

    void aChosenModelReportsMeansByEveryMethod() {
        for (const char* model : {"time", "diversity", "misse2", "shifts"}) {
            const EstimateResult result = answerFor(grown("bd", {1, 0}, 30, 3), {.model = model});
            for (const Method method : {Method::Posterior, Method::MaximumLikelihood}) {
                const Estimate& mean = *result.find(method, meanRates()[0]);
                QVERIFY2(mean.low <= mean.value && mean.value <= mean.high && mean.low < 1 && mean.high > 1, model);
            }
            QVERIFY(result.tipRates.size() == 30 && result.adequacy &&
                    result.sweep[0].values.size() == result.quantities.size());
        }
    }

    void aCurveMustBeatPlainTime() {
        const DatedTree slowing = grown("trend", {0.2, 0.5, 0}, 200, 1);
        writeFile(m_scratch / "cooling", "age,T\n0,1\n30,16\n");
        const ModelOptions cooling{{"curve", (m_scratch / "cooling").string()}};
        QVERIFY(variationOf(answerFor(slowing, {.modelOptions = cooling, .checks = false})).curve.verdict !=
                Verdict::Supported);
        const EstimateResult chosen =
            answerFor(slowing, {.model = "environment", .modelOptions = cooling, .checks = false});
        QVERIFY(chosen.leadOverConstant > 20 && chosen.leadOverTime < 1);

        writeFile(m_scratch / "waves", "age,T\n0,0\n1,3\n2,0\n3,3\n4,0\n5,3\n6,0\n30,3\n");
        const ModelOptions waves{{"curve", (m_scratch / "waves").string()}};
        Random random(1);
        const DatedTree tree = makeModel("environment", {}, {}, waves)
                                   .simulate(std::array{0.2, 0.8, 0.0, 0.0}, {1}, 300, random)
                                   .value()
                                   .tree;
        QVERIFY(variationOf(answerFor(tree, {.modelOptions = waves, .checks = false})).curve.verdict ==
                Verdict::Supported);

        writeFile(m_scratch / "cooling", "age (kyr),T\n0,1\n30,16\n");
        VERIFY_CONTAINS(test::refusalOf([&] { answerFor(slowing, {.modelOptions = cooling}); }), "age (kyr)");
    }

    // Each history is given to the episodic model in 25 steps, which knows nothing of pulled rates.
    void congruentHistoriesHaveOneLikelihood() {
        const DatedTree tree = grown("bd", {1, 0.5}, 60, 2);
        const std::vector values{1.0, 0.05, 0.5, 0.0};
        const Likelihood likelihood(tree, {}, makeModel("time", {}), {0.7});
        const Congruence congruence = congruentHistories(tree, likelihood, values, {});
        for (const Congruence::History& history : congruence.histories) {
            std::vector<double> borders;
            std::vector<double> steps(50);
            for (int step = 0; step < 25; ++step) {
                borders.insert(borders.end(), step > 0 ? 1 : 0, congruence.ages[8 * step]);
                steps[step] = history.speciation[8 * step + 4];
                steps[25 + step] = history.extinction[8 * step + 4];
            }
            const Model episodic =
                makeModel("episodic", {}, {}, {{"intervals", fmt::to_string(fmt::join(borders, ","))}});
            VERIFY_NEAR(Likelihood(tree, {}, episodic, {0.7})(steps), likelihood(values), 0.25);
        }
    }

    void aSampleIsPooledAndExported() {
        const DatedTree tree = withRadiation();
        std::vector<DatedTree::Split> splits = tree.splits();
        for (DatedTree::Split& split : splits) {
            split.age *= 2;
        }
        RatesRequest request{.settings = {.sampling = {{1}}, .checks = false}};
        writeFile(request.data.treeFile = m_scratch / "sample", toNewick(tree) + '\n' + toNewick(DatedTree(splits)));
        Progress progress;
        const RatesResult rates = mergeShards({analyseShard(request, {}, progress, {})});
        const EstimateResult& pool = rates.leading();
        QVERIFY(variationOf(pool).lineages.verdict == Verdict::Supported && pool.shifts.at(0).probability > 0.3);
        const double alone = answerFor(tree).tipRates[90].speciation;
        VERIFY_NEAR(std::ranges::find(pool.tipRates, "t91", &TipRate::tip)->speciation, alone / std::sqrt(2),
                    0.05 * alone);
        QVERIFY(pool.curves[0].speciationInterval.contains(rates.parts[0].result.value().curves[0].speciation));

        std::map<std::string, std::string> files = rateFiles(rates);
        QCOMPARE(std::ranges::count(files["nodes.csv"], '\n'), 240);
        writeFile(request.data.treeFile, files["annotated.tree"]);
        VERIFY_CONTAINS(files["annotated.tree"], ",shift_probability=");
        VERIFY_NEAR(loadDataset(request.data, {}).tree.totalLength(), tree.totalLength(), 1e-6);
    }

    void theDolphinsAreAShiftAsInBamm() {
        REQUIRE_REFERENCE_DATA();
        DataSettings data;
        data.treeFile = test::referenceData("models/whales.nwk");
        const EstimateResult result = estimate(loadDataset(data, {}), {.sampling = {{}, {89}}}, {});
        QVERIFY(variationOf(result).lineages.verdict == Verdict::Supported && !result.adequacy.value().poor());
        QVERIFY(result.shifts.at(0).size >= 34 && result.shifts[0].size <= 35);
        const Table bamm = parseDelimited(loadText(test::referenceData("models/whales_bamm_tips.tsv"), {}), '\t', {});
        std::array<std::vector<double>, 3> lists;
        for (const TableRow& row : std::span(bamm.rows).subspan(1)) {
            lists[2].push_back(
                lists[0].emplace_back(std::stod(row.cells[1])) +
                lists[1].emplace_back(std::ranges::find(result.tipRates, row.cells[0], &TipRate::tip)->speciation));
        }
        const double covariance = (varianceOf(lists[2]) - varianceOf(lists[0]) - varianceOf(lists[1])) / 2;
        const double correlation = covariance / std::sqrt(varianceOf(lists[0]) * varianceOf(lists[1]));
        QVERIFY2(correlation > 0.95, std::to_string(correlation).c_str());
    }
};

RAMIFY_TEST(VariationTest)
#include "variation_test.moc"
