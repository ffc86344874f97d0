#include "base/parallel.h"
#include "rates/fitting/fit.h"
#include "samples.h"

using namespace ramify;

class FitTest : public QObject {
    Q_OBJECT

private slots:
    void reachesThePublishedFits() {
        REQUIRE_REFERENCE_DATA();
        const Dataset data = test::primates();
        const std::vector<std::pair<std::string, double>> fits{
            {"bd", -776.008},   {"bisse-simple", -846.931}, {"bisse-null", -852.404}, {"bisse", -844.850},
            {"cid2", -818.278}, {"hisse", -817.15},         {"cid4", -816.75}};
        for (const auto& [model, loglik] : fits) {
            const Fit fit = maximiseLikelihood(test::likelihoodOf(data, model, test::primateSampling), {}, 1, {});
            QVERIFY2(fit.loglik > loglik - 1e-3, qPrintable(QString("%1 %2").arg(model.c_str()).arg(fit.loglik)));
            if (model == "bisse-simple") {
                const std::array expected{0.39470, 0.20959, 0.77773, 0.012556};
                for (std::size_t parameter = 0; parameter < expected.size(); ++parameter) {
                    VERIFY_NEAR(fit.values[parameter] / expected[parameter], 1, 1e-3);
                }
            }
        }
    }

    void pureBirthHasItsClosedForm() {
        const Dataset data = test::grownDataset(makeModel("bd", {}), {2, 0}, 80, 1);
        const Likelihood likelihood = test::likelihoodOf(data, "bd", 1, {{}, {{"mu", 0}}});
        const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
        const double length = data.tree.totalLength();
        VERIFY_NEAR(fit.values[0], 78 / length, 1e-5);
        const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
        for (const double end : {intervals[0].low, intervals[0].high}) {
            VERIFY_NEAR(78 * std::log(end / fit.values[0]) - length * end + 78, -1.92073, 2e-3);
        }
        QCOMPARE(intervals[1].low, 0);
        QCOMPARE(intervals[1].high, 0);
    }

    /// The trait's rates of change can have a maximum for each state at the root.
    void theNullSeldomMissesItsMaximum() {
        int missed = 0;
        for (std::uint64_t tree = 201; tree <= 400; ++tree) {
            const Likelihood likelihood = test::likelihoodOf(test::bisseDataset(80, tree), "bisse-null");
            std::vector<double> logliks;
            for (std::uint64_t seed = 1; seed <= 5; ++seed) {
                logliks.push_back(maximiseLikelihood(likelihood, {}, seed, {}).loglik);
            }
            missed += static_cast<int>(
                std::ranges::count_if(logliks, [&](double each) { return each < std::ranges::max(logliks) - 0.1; }));
        }
        QVERIFY2(missed < 10, qPrintable(QString("%1 of 1,000").arg(missed)));
    }

    void profileEndsMatchFitsWithTheParameterFixed() {
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            const Dataset data = test::bisseDataset(200, seed);
            const std::string model = seed % 3 == 0 ? "bisse-simple" : "bisse";
            const Likelihood likelihood = test::likelihoodOf(data, model);
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
            for (int parameter = 0; parameter < likelihood.model().parameterCount(); ++parameter) {
                const std::string& name = likelihood.model().quantities()[parameter].name;
                for (const double end : {intervals[parameter].low, intervals[parameter].high}) {
                    const double fall =
                        fit.loglik -
                        maximiseLikelihood(test::likelihoodOf(data, model, 1, {{}, {{name, end}}}), {}, 1, {}).loglik;
                    VERIFY_NEAR(end == 0 ? std::max(fall, 1.9207) : fall, 1.9207, 0.02);
                }
            }
        }
    }

    /// A fit with one rate held inside its interval lies in the 95% region, and so in every other interval.
    void intervalsOfManyRatesHoldEachOthersProfiles() {
        const std::vector<std::string> states{"a", "b", "c", "d"};
        int checked = 0;
        int outside = 0;
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            const Dataset data =
                test::grownDataset(makeModel("musse-equal", states), {1, 1, 1, 1, 0.3, 0.3, 0.3, 0.3, 0.1}, 60, seed);
            const Likelihood likelihood = test::likelihoodOf(data, "musse");
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
            for (std::size_t parameter = 0; parameter < 2 * states.size(); ++parameter) {
                const double value = std::lerp(fit.values[parameter], std::min(5.0, intervals[parameter].high), 0.9);
                const Likelihood held = test::likelihoodOf(
                    data, "musse", 1, {{}, {{likelihood.model().quantities()[parameter].name, value}}});
                Fit there = maximiseLikelihood(held, {}, 1, {});
                there.values.insert(there.values.begin() + static_cast<std::ptrdiff_t>(parameter), value);
                const std::vector<double> reported = likelihood.model().report(there.values);
                for (std::size_t index = 0; index < reported.size() && there.loglik > fit.loglik - 1.92; ++index) {
                    const auto [low, high] = intervals[index];
                    ++checked;
                    outside += static_cast<int>(std::abs(reported[index] - std::clamp(reported[index], low, high)) >
                                                0.02 * (high - low));
                }
            }
        }
        QVERIFY(checked > 500);
        QCOMPARE(outside, 0);
    }

    void theProfileOfNetDiversificationMatchesAGrid() {
        const Likelihood likelihood =
            test::likelihoodOf(test::grownDataset(makeModel("bd", {}), {1, 0.6}, 150, 2), "bd");
        const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
        QCOMPARE(likelihood.model().quantities()[3].name, "net");
        const Range net = profileIntervals(likelihood, fit, {})[3];
        for (const double end : {net.low, net.high}) {
            double best = -HUGE_VAL;
            for (int step = 0; step < 3000; ++step) {
                best = std::max(best, likelihood(std::array{end + step * 1e-3, step * 1e-3}));
            }
            VERIFY_NEAR(fit.loglik - best, 1.9207, 0.01);
        }
    }

    void derivedIntervalsSpanThePointsThatFitWellEnough() {
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            const Likelihood likelihood = test::likelihoodOf(test::bisseDataset(300, seed), "bisse-simple");
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
            std::vector<Range> spans(intervals.size(), {HUGE_VAL, -HUGE_VAL});
            Random random(seed);
            for (int draw = 0; draw < 6000; ++draw) {
                std::vector<double> values = fit.values;
                for (std::size_t index = 0; index < values.size(); ++index) {
                    values[index] = random.uniform(intervals[index].low, intervals[index].high);
                }
                const std::vector<double> reported =
                    likelihood(values) > fit.loglik - 1.92 ? likelihood.model().report(values) : std::vector<double>();
                for (std::size_t index = 0; index < reported.size(); ++index) {
                    spans[index] = {std::min(spans[index].low, reported[index]),
                                    std::max(spans[index].high, reported[index])};
                }
            }
            for (std::size_t index = 0; index < spans.size(); ++index) {
                const double width = spans[index].high - spans[index].low;
                // The interval holds them all, and the draws come near each of its ends.
                VERIFY_NEAR((spans[index].low - intervals[index].low) / width, 0.1, 0.105);
                VERIFY_NEAR((intervals[index].high - spans[index].high) / width, 0.1, 0.105);
            }
        }
    }

    void sparserSamplingOnlyRescalesSpeciation() {
        // Birth-death depends on lambda and the sampling only through their product.
        const DatedTree tree = test::grownDataset(makeModel("bd", {}), {1, 0.6}, 60, 2).tree;
        const auto intervalsAt = [&](double sampling) {
            const Likelihood likelihood(tree, {}, makeModel("bd", {}), {sampling});
            return profileIntervals(likelihood, maximiseLikelihood(likelihood, {}, 1, {}), {});
        };
        const std::vector<Range> dense = intervalsAt(0.2);
        for (const double sampling : {0.1, 0.03, 0.01, 0.001}) {
            const std::vector<Range> sparse = intervalsAt(sampling);
            VERIFY_NEAR(sparse[0].low * sampling, dense[0].low * 0.2, 0.005);
            VERIFY_NEAR(sparse[0].high * sampling, dense[0].high * 0.2, 0.005);
            VERIFY_NEAR(sparse[3].low, dense[3].low, 0.003);
            VERIFY_NEAR(sparse[3].high, dense[3].high, 0.003);
        }
    }

    void labelsAndUnitChangeNothingElse() {
        constexpr double stretch = 1e6;
        const Dataset data = test::bisseDataset(150, 3);
        const Likelihood first = test::likelihoodOf(data, "bisse", 0.8);
        const Likelihood second = test::likelihoodOf(test::swappedAndStretched(data, stretch), "bisse", 0.8);
        const Fit firstFit = maximiseLikelihood(first, {}, 1, {});
        const Fit secondFit = maximiseLikelihood(second, {}, 1, {});
        VERIFY_NEAR(secondFit.loglik, firstFit.loglik - 148 * std::log(stretch), 1e-6);
        const std::vector<Range> firstEnds = profileIntervals(first, firstFit, {});
        const std::vector<Range> secondEnds = profileIntervals(second, secondFit, {});
        for (unsigned parameter = 0; parameter < 6; ++parameter) {
            VERIFY_NEAR(secondFit.values[parameter ^ 1U] * stretch, firstFit.values[parameter], 1e-5);
            VERIFY_NEAR(secondEnds[parameter ^ 1U].low * stretch, firstEnds[parameter].low, 1e-4);
            VERIFY_NEAR(secondEnds[parameter ^ 1U].high * stretch, firstEnds[parameter].high, 1e-4);
        }
    }

    void threadsDoNotChangeTheAnswer() {
        const Likelihood likelihood = test::likelihoodOf(test::bisseDataset(80, 4), "cid2");
        Fit alone;
        withThreads(1, [&] { alone = maximiseLikelihood(likelihood, {}, 5, {}); });
        QVERIFY(maximiseLikelihood(likelihood, {}, 5, {}).values == alone.values);
        QVERIFY(alone.values[0] <= alone.values[1]);
    }

    void aStateThatNoTipShowsIsUnbounded() {
        Dataset data = test::bisseDataset(60, 5);
        std::ranges::fill(data.states.tips, onlyState(0));
        const Likelihood likelihood = test::likelihoodOf(data, "bisse");
        const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
        const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
        QCOMPARE(intervals[3].high, HUGE_VAL);
        const std::vector<double> estimates = likelihood.model().report(fit.values);
        for (std::size_t quantity = 0; quantity < estimates.size(); ++quantity) {
            QVERIFY(intervals[quantity].contains(estimates[quantity]));
        }
    }

    void refusesDataThatTheModelCannotProduce() {
        const Likelihood likelihood =
            test::likelihoodOf(test::bisseDataset(60, 1), "bisse", 1, {{}, {{"q_a_b", 0}, {"q_b_a", 0}}});
        VERIFY_CONTAINS(test::refusalOf([&] { maximiseLikelihood(likelihood, {}, 1, {}); }), "cannot produce");
    }

    void stopsWhenCancelled() {
        std::stop_source stop;
        stop.request_stop();
        const Likelihood likelihood = test::likelihoodOf(test::bisseDataset(60, 1), "hisse");
        QVERIFY_THROWS_EXCEPTION(Cancelled, maximiseLikelihood(likelihood, {}, 1, Job(stop.get_token(), {})));
    }
};

RAMIFY_TEST(FitTest)
#include "fit_test.moc"
