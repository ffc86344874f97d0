#include "../../tree/random_tree.h"
#include "base/files.h"
#include "base/parallel.h"
#include "io/newick_writer.h"
#include "rates/analysis/shard.h"
#include "rates/analysis/verdict.h"
#include "rates/families/registry.h"
#include "support/test.h"

#include <fmt/core.h>

using namespace ramify;

class PoolingTest : public QObject {
    Q_OBJECT

    static constexpr int tips = 30;

    static DatedTree scaledTree(double scale) {
        Random random(1);
        std::vector<DatedTree::Split> splits = test::randomTree(tips, test::Shape::Random, random).splits();
        for (DatedTree::Split& split : splits) {
            split.age *= scale;
        }
        return DatedTree(std::move(splits));
    }
    static std::string treeLine(const std::string& name, double scale, const std::string& comment = {}) {
        return fmt::format("tree {} = [&R] {} {}\n", name, comment, toNewick(scaledTree(scale)));
    }
    static std::string chain(const std::string& stem, int count) {
        std::string lines;
        for (int tree = 0; tree < count; ++tree) {
            lines += treeLine(stem + std::to_string(tree + 1), 1 + 0.01 * tree);
        }
        return lines;
    }

    DataSettings fileOf(const std::string& text) {
        DataSettings data;
        writeFile(data.treeFile = m_scratch / fmt::format("{}.trees", ++m_files), text);
        return data;
    }
    DataSettings nexusOf(const std::string& lines) { return fileOf("#NEXUS\nbegin trees;\n" + lines + "end;\n"); }

    static EstimateSettings yuleSettings() {
        return {.constraints = {{}, {{"mu", 0}}},
                .methods = {Method::Posterior, Method::MaximumLikelihood},
                .sampling = {{1}, {}},
                .checks = false};
    }
    static Shard shardOf(const DataSettings& data) {
        Progress none;
        return analyseShard({data, yuleSettings()}, {}, none, {});
    }
    static DatedSample sampleOf(const DataSettings& data, const SampleChoice& choice = {}) {
        return datedSample({data, OneState::Refuse, {}}, choice, {});
    }
    static std::vector<std::size_t> numbersOf(const DatedSample& sample) {
        std::vector<std::size_t> numbers(sample.trees.size());
        std::ranges::transform(sample.trees, numbers.begin(), [](const ChosenTree& tree) { return tree.index + 1; });
        return numbers;
    }
    static std::string warningOf(const RatesResult& result, const std::string& code) {
        const auto found = std::ranges::find(result.leading().warnings, code, &Warning::code);
        return found == result.leading().warnings.end() ? "" : found->message.commandLine;
    }
    static Cost forecastOf(const RatesRequest& request) {
        const std::stop_source stop;
        Cost cost;
        const Job job(stop.get_token(), {}, [&](const Cost& told) {
            cost = told;
            stop.request_stop();
        });
        Progress none;
        try {
            analyseShard(request, {}, none, job);
        } catch (const Cancelled&) {
            return cost;
        }
        return Cost();
    }

    test::ScratchFolder m_scratch;
    int m_files = 0;

private slots:
    /// Without extinction and with a prior that is flat in log(lambda), lambda is gamma with shape tips - 2, and the
    /// tree's length as its rate.
    void weightedYuleTreesGiveAMixtureOfGammas() {
        const std::vector<std::pair<double, double>> trees{{1, 0.6}, {1.5, 0.3}, {0.7, 0.1}};
        std::string lines;
        double mean = 0;
        double within = 0;
        double squares = 0;
        for (const auto& [scale, weight] : trees) {
            lines += treeLine("t", scale, fmt::format("[&W {}]", 10 * weight));
            const double length = scaledTree(scale).totalLength();
            mean += weight * (tips - 2) / length;
            squares += weight * std::pow((tips - 2) / length, 2);
            within += weight * (tips - 2) / (length * length);
        }
        const auto shareBelow = [&](double rate) {
            double share = 1;
            for (const auto& [scale, weight] : trees) {
                const double events = rate * scaledTree(scale).totalLength();
                for (int count = 0; count < tips - 2; ++count) {
                    share -= weight * std::exp(count * std::log(events) - events - std::lgamma(count + 1));
                }
            }
            return share;
        };
        const RatesResult result = mergeShards({shardOf(nexusOf(lines))});
        const Estimate& lambda = result.leading().estimates.at(0);
        QVERIFY(lambda.method == Method::Posterior && lambda.quantity.name == "lambda");
        VERIFY_NEAR(shareBelow(lambda.low), 0.025, 0.008);
        VERIFY_NEAR(shareBelow(lambda.value), 0.5, 0.025);
        VERIFY_NEAR(shareBelow(lambda.high), 0.975, 0.008);
        const double between = squares - mean * mean;
        VERIFY_NEAR(lambda.shareBetween, between / (between + within), 0.03);

        const Estimate& likeliest = result.leading().estimates.at(result.leading().quantities.size());
        VERIFY_NEAR(likeliest.value * scaledTree(1).totalLength(), tips - 2, 0.01);
        VERIFY_NEAR(shareBelow(likeliest.high) - shareBelow(likeliest.low), 0.95, 0.015);
        VERIFY_CONTAINS(warningOf(result, "few-trees"), "only 2 trees");
    }

    void treesAreChosenEvenlyAfterBurnIn() {
        QCOMPARE(numbersOf(sampleOf(nexusOf(chain("STATE_", 20)), {0.5, 2})), (std::vector<std::size_t>{13, 18}));
        QCOMPARE(sampleOf(nexusOf(chain("STATE_", 29))).trees.size(), 27U);
        QCOMPARE(sampleOf(nexusOf(chain("draw_", 29))).trees.size(), 29U);

        std::string alternating = "Iteration\tReplicate_ID\ttree\n";
        for (int row = 0; row < 16; ++row) {
            alternating += fmt::format("{}\t{}\t{}\n", row / 2, row % 2, toNewick(scaledTree(1)));
        }
        QCOMPARE(numbersOf(sampleOf(fileOf(alternating), {0, 2})), (std::vector<std::size_t>{7, 8}));

        std::string weighted = treeLine("STATE_0", 1, "[&W 27]") + treeLine("STATE_1", 1, "[&W 0]");
        for (int tree = 0; tree < 9; ++tree) {
            weighted += treeLine("STATE_2", 1, "[&W 1]");
        }
        const DatedSample thinned = sampleOf(nexusOf(weighted), {0.1, 4});
        QCOMPARE(numbersOf(thinned), (std::vector<std::size_t>{1, 7}));
        QCOMPARE(thinned.trees[0].weight, 0.75);
        QCOMPARE(sampleOf(nexusOf(weighted)).trees.size(), 10U);
    }

    void whatIsNoDatedSampleIsRefused() {
        const std::string level = "((a:1,b:1):1,(c:1,d:1):1);\n";
        const std::string phylogram = "((a:1,b:3):1,(c:7,d:13):1);\n";
        VERIFY_CONTAINS(test::refusalOf([&] { sampleOf(fileOf(level + phylogram + phylogram)); }), "are not dated");
        VERIFY_CONTAINS(test::refusalOf([&] { sampleOf(fileOf(level + "((a:1,b:1):1,(c:1,e:1):1);")); }),
                        "adds e and lacks d");
        DataSettings misspelt = fileOf(level + level);
        misspelt.droppedTips = {"zebra"};
        VERIFY_CONTAINS(test::refusalOf([&] { sampleOf(misspelt); }), "no tip zebra");
    }

    void aTreeThatFailsIsReportedAndTheRestGoOn() {
        const RatesResult result = mergeShards({shardOf(nexusOf("tree bad = ((t1:1,t2:1;\n" + chain("t", 3)))});
        QCOMPARE(result.analysed(), 3U);
        QVERIFY(!result.parts.at(0).error.empty());
        VERIFY_CONTAINS(warningOf(result, "trees-failed"),
                        "1 of 4 trees could not be analysed, which leaves out 25.0%");
        const RatesResult clean = mergeShards({shardOf(nexusOf(chain("t", 3)))});
        VERIFY_NEAR(result.leading().estimates[0].high, clean.leading().estimates[0].high, 1e-12);
    }

    void aTreeOfAPoolWithATraitAgreesWithItsOwnRun() {
        DataSettings data = nexusOf(chain("t", 3));
        const DatedTree tree = scaledTree(1);
        std::string table = "species,habit\n";
        for (NodeId tip = 0; tip < tips; ++tip) {
            table += fmt::format("{},{}\n", tree.label(tip),
                                 tree.branchLength(tip) < 0.15 * tree.crownAge() ? "herb" : "shrub");
        }
        writeFile(data.traitFile = m_scratch / "habit.csv", table);
        const EstimateSettings settings{.sampling = {{1}, {}}, .checks = false};
        Progress none;
        const EstimateResult pooled = *analyseShard({data, settings}, {}, none, {}).rates.parts.at(2).result;
        data.treeFile = nexusOf(treeLine("t3", 1.02)).treeFile;
        const EstimateResult alone = estimate(loadDataset(data, {}), settings, {});
        VERIFY_NEAR(pooled.loglik, alone.loglik, 1e-3);
        for (std::size_t model = 0; model < alone.comparison->models.size(); ++model) {
            VERIFY_NEAR(pooled.comparison->models.at(model).loglik, alone.comparison->models[model].loglik, 0.1);
        }
        const Estimate& own = alone.estimates.at(0);
        VERIFY_NEAR(pooled.estimates.at(0).value, own.value, 0.1 * (own.high - own.low));
    }

    void aLongRunSaysSoBeforeItStarts() {
        const auto foreseen = [&](int trees) {
            return forecastOf({nexusOf(chain("t", trees)), {.sampling = {{1}, {}}}});
        };
        QVERIFY(foreseen(3).seconds > 0 && !foreseen(3).isHigh(1));
        QCOMPARE(foreseen(90).seconds, 30 * foreseen(3).seconds);
        QVERIFY(Cost{.seconds = 1200}.isHigh(2) && !Cost{.seconds = 1200}.isHigh(4) && Cost{.bytes = 1e15}.isHigh(4));
        VERIFY_CONTAINS(Cost{.seconds = 1200}.inWords(1), "about 20 minutes on 1 core");
        VERIFY_CONTAINS(Cost{.bytes = 1e15}.inWords(1), "1000000 GB of memory");
    }

    void theForecastCountsEveryTrait() {
        const auto foreseen = [&](int firstStates, int secondStates) {
            RatesRequest request{nexusOf(chain("t", 1)), {.sampling = {{1}, {}}}};
            request.allTraits = true;
            const DatedTree tree = scaledTree(1);
            std::string table = "species,one,two\n";
            for (NodeId tip = 0; tip < tips; ++tip) {
                table += fmt::format("{},s{},s{}\n", tree.label(tip), tip % firstStates, tip % secondStates);
            }
            writeFile(request.data.traitFile = m_scratch / "two.csv", table);
            return forecastOf(request).seconds;
        };
        QVERIFY(foreseen(4, 2) > 2 * foreseen(2, 2));
        QCOMPARE(foreseen(4, 2), foreseen(2, 4));
    }

    void anInterruptedRunResumesOnlyItsOwnWork() {
        const DataSettings data = nexusOf(chain("t", 6));
        const RatesRequest request{data, yuleSettings()};
        Progress progress{m_scratch / "progress"};
        const std::stop_source stop;
        const Job impatient(stop.get_token(), [&](double done, const std::string&) {
            if (done >= 0.5) {
                stop.request_stop();
            }
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, withThreads(1, [&] { analyseShard(request, {}, progress, impatient); }));

        const auto resumedBy = [&](const RatesRequest& asked) {
            analyseShard(asked, {}, progress, {});
            return progress.resumed;
        };
        RatesRequest other = request;
        other.settings.sampling.fractions = {0.5};
        QCOMPARE(resumedBy(other), 0U);
        const std::string trees = readBytes(data.treeFile);
        writeFile(data.treeFile, readBytes(nexusOf(treeLine("t", 2) + chain("t", 5)).treeFile));
        QCOMPARE(resumedBy(request), 0U);
        writeFile(data.treeFile, trees);

        const Shard resumed = analyseShard(request, {}, progress, {});
        QCOMPARE(progress.resumed, 3U);
        QCOMPARE(shardText(resumed), shardText(shardOf(data)));
        writeFile(progress.saved / "tree-2.json", "{");
        QCOMPARE(resumedBy(request), 5U);
        progress.discard();
        QVERIFY(!std::filesystem::exists(progress.saved));
    }

    void infiniteAndMissingNumbersReadBack() {
        Shard shard = shardOf(nexusOf(chain("t", 2)));
        EstimateResult& tree = shard.rates.parts[0].result.value();
        tree.estimates[0].curve = {-HUGE_VAL, 0.1 + 0.2, HUGE_VAL};
        tree.loglik = NAN;
        writeFile(m_scratch / "shard.json", shardText(shard));
        const EstimateResult back = readShards({m_scratch / "shard.json"}).at(0).rates.parts.at(0).result.value();
        QVERIFY(back.estimates.at(0).curve == tree.estimates[0].curve && std::isnan(back.loglik));
    }

    void modelsWinByTheWeightOfTheirTrees() {
        using Verdict = Comparison::Verdict;
        Shard shard = shardOf(nexusOf(chain("t", 2)));
        std::vector<RatesPart>& trees = shard.rates.parts;
        const ModelInfo& bisse = modelInfo("bisse");
        const ModelInfo& cid2 = modelInfo("cid2");
        trees[0].result.value().comparison = {{{bisse, 6, -10, 30, 0.9, 1}, {cid2, 7, -12, 36, 0.1, 0}}};
        trees[1].result.value().comparison = {{{cid2, 7, -10, 32, 0.7, 1}, {bisse, 6, -12, 34, 0.3, 0}}};
        for (RatesPart& tree : trees) {
            Comparison& comparison = tree.result.value().comparison.value();
            comparison.test = {.p = comparison.models[0].info.traitDependent ? 0.01 : 0.5, .changes = 9};
            passVerdict(comparison, "trait");
            // These trees have no states for the test to name.
            comparison.test.reset();
        }
        for (const auto& [share, verdict] : {std::pair(0.95, Verdict::Supported),
                                             {0.8, Verdict::Inconclusive},
                                             {0.2, Verdict::Inconclusive},
                                             {0.05, Verdict::NoSupport}}) {
            trees[0].weight = share;
            trees[1].weight = 1 - share;
            const Comparison comparison = mergeShards({shard}).leading().comparison.value();
            QVERIFY(comparison.verdict == verdict);
            const ComparedModel& pooled = comparison.models.at(share > 0.5 ? 0 : 1);
            QCOMPARE(pooled.info.name, "bisse");
            VERIFY_NEAR(pooled.wins, share, 1e-12);
            VERIFY_NEAR(pooled.weight, 0.3 + 0.6 * share, 1e-12);
        }
    }

    void aPosteriorInDoubtOnManyTreesIsNotTheHeadline() {
        Shard shard = shardOf(nexusOf(chain("t", 10)));
        shard.rates.parts[0].result.value().headline = Method::MaximumLikelihood;
        QVERIFY(mergeShards({shard}).leading().headline == Method::Posterior);
        shard.rates.parts[1].result.value().headline = Method::MaximumLikelihood;
        QVERIFY(mergeShards({shard}).leading().headline == Method::MaximumLikelihood);
    }

    void warningsOfOneKindAreCountedTogether() {
        constexpr WarningKind misfit{"poor-fit", Gravity::Model, ""};
        constexpr WarningKind outside{"outside-training", Gravity::Network, ""};
        Shard shard = shardOf(nexusOf(chain("t", 2)));
        shard.rates.parts[0].result.value().warnings = {{outside, "It was not used."}, {misfit, say("Misfit {}.", 1)}};
        shard.rates.parts[1].result.value().warnings = {{outside, "It is unlike them."},
                                                        {misfit, say("Misfit {}.", 2)}};
        const RatesResult result = mergeShards({shard});
        QCOMPARE(warningOf(result, "poor-fit"), "On 2 of 2 trees, as on tree 1: Misfit 1.");
        VERIFY_CONTAINS(warningOf(result, "outside-training"), "On 1 of 2 trees");
    }

    void relativeAgesAreNeverCalledAnythingElse() {
        DataSettings data = nexusOf("[&ages=relative]\n" + chain("draw_", 2));
        data.timeUnit = "Myr";
        const RatesResult result = mergeShards({shardOf(data)});
        QCOMPARE(result.leading().dataset.settings.timeUnit, relativeTimeUnit);
        VERIFY_CONTAINS(warningOf(result, "relative-time"),
                        "(the root age of the inferred trees), not per million years");
        data.treeIndex = 1;
        VERIFY_CONTAINS(estimate(loadDataset(data, {}), yuleSettings(), {}).answer.back(), "per unit of relative time");
    }
};

RAMIFY_TEST(PoolingTest)
#include "pooling_test.moc"
