#include "rates/fitting/adequacy.h"
#include "rates/fitting/fit.h"
#include "rates/model/design.h"
#include "samples.h"
#include "support/newick_trees.h"

#include <fstream>
#include <numeric>

using namespace ramify;

namespace {

Model episodic(const std::string& intervals, const std::string& events = "", const Constraints& constraints = {}) {
    return makeModel("episodic", {}, constraints, {{"intervals", intervals}, {"events", events}});
}

/// The slow twin integrates the textbook equations for E and D back from the present, in small steps.
struct EpisodicTwin {
    std::vector<double> shifts;
    std::vector<double> events;
    std::vector<double> values;
    double sampling = 1;

    Model model() const {
        return episodic(fmt::format("{}", fmt::join(shifts, ",")), fmt::format("{}", fmt::join(events, ",")));
    }
    std::size_t intervalAt(double age) const { return std::ranges::lower_bound(shifts, age) - shifts.begin(); }

    /// Returns 1 - E and ln D of a lineage that leads to one tip.
    std::array<double, 2> at(double age) const {
        std::vector<double> stops = shifts;
        stops.insert(stops.end(), events.begin(), events.end());
        std::erase_if(stops, [&](double stop) { return stop >= age; });
        stops.push_back(age);
        std::ranges::sort(stops);
        stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
        double survival = sampling;
        double logD = std::log(sampling);
        double now = 0;
        for (const double stop : stops) {
            const double lambda = values[intervalAt(stop)];
            const double mu = values[shifts.size() + 1 + intervalAt(stop)];
            const auto change = [&](double chance) { return (lambda - mu) * chance - lambda * chance * chance; };
            const double step = (stop - std::exchange(now, stop)) / 400;
            for (int taken = 0; taken < 400; ++taken) {
                const double second = survival + step / 2 * change(survival);
                const double third = survival + step / 2 * change(second);
                const double fourth = survival + step * change(third);
                logD += step * (lambda - mu - lambda * (survival + 2 * second + 2 * third + fourth) / 3);
                survival += step / 6 * (change(survival) + 2 * change(second) + 2 * change(third) + change(fourth));
            }
            if (const auto event = std::ranges::find(events, stop); event != events.end() && stop < age) {
                const double chance = values[2 * shifts.size() + 2 + (event - events.begin())];
                survival *= chance;
                logD += std::log(chance);
            }
        }
        return {survival, logD};
    }

    double loglik(const DatedTree& tree, bool conditioned) const {
        const auto [survival, logD] = at(tree.crownAge());
        double sum = logD - (conditioned ? std::log(values[intervalAt(tree.crownAge())] * survival * survival) : 0);
        for (const DatedTree::Split& split : tree.splits()) {
            sum += std::log(values[intervalAt(split.age)]) + at(split.age)[1];
        }
        return sum;
    }

    /// Returns the chance that a lineage of this age leaves several sampled descendants, given that it leaves any.
    double cumulative(double age) const {
        const auto [survival, logD] = at(age);
        return 1 - std::exp(logD) / survival;
    }
};

const EpisodicTwin eventful{{1, 3}, {2}, {1.2, 0.6, 1.5, 0.3, 0.7, 0.2, 0.3}, 0.6};

/// This is the Kolmogorov-Smirnov distance times the root of the sample size, which is below 1.95 with chance 99.9%.
double distanceFromUniform(std::vector<double> values) {
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    double distance = 0;
    for (std::size_t rank = 0; rank < values.size(); ++rank) {
        distance = std::max(distance, std::abs(values[rank] - (static_cast<double>(rank) + 0.5) / count));
    }
    return distance * std::sqrt(count);
}

/// This is one row of the peers' tables.
struct PeerCase {
    QStringList cells;
    Likelihood likelihood;
    std::vector<double> values;
};

/// The assignments in the given columns hold the ages and the parameters.
std::vector<PeerCase> peerCases(const std::string& table, const std::vector<int>& columns) {
    std::vector<PeerCase> cases;
    std::ifstream file(test::referenceData("models") / table);
    for (std::string line; std::getline(file, line);) {
        const QStringList cells = QString::fromStdString(line).split('\t');
        if (cells[1] != "episodic") {
            continue;
        }
        std::map<std::string, double> given;
        std::array<QStringList, 2> ages;
        for (const int column : columns) {
            for (const QString& item : cells[column].section("fixed ", -1).split(',')) {
                given[item.section('=', 0, 0).toStdString()] = item.section('=', 1).toDouble();
                if (item.contains("_age_")) {
                    ages[item.startsWith("event") ? 1 : 0].append(item.section('=', 1));
                }
            }
        }
        const Model model = episodic(ages[0].join(',').toStdString(), ages[1].join(',').toStdString());
        std::vector<double> values(model.parameterCount());
        for (std::size_t parameter = 0; parameter < values.size(); ++parameter) {
            values[parameter] = given.at(model.quantities()[parameter].name);
        }
        DataSettings settings;
        settings.treeFile = test::referenceData("models") / (cells[0].toStdString() + ".nwk");
        cases.push_back({cells, {loadDataset(settings, {}).tree, {}, model, {cells[3].toDouble()}}, values});
    }
    return cases;
}

} // namespace

class EpisodicTest : public QObject {
    Q_OBJECT

private slots:
    void parametersDescribeThemselves() {
        const Model model = episodic("2, 5.5", "3").on(test::datedTree("(a:8,(b:4,c:4):4);"));
        std::string names;
        for (const Quantity& quantity : model.quantities()) {
            names += quantity.name + " ";
        }
        QCOMPARE(names, "lambda_1 lambda_2 lambda_3 mu_1 mu_2 mu_3 survival_1 net_1 net_2 net_3 lambda mu net ");
        QCOMPARE(model.quantities()[1].qualifier, "from 2 to 5.5 before the present");
        VERIFY_CONTAINS(model.info().methods, "shift at 2 and 5.5 before the present, with a mass extinction at 3 ");
        // The three intervals hold 6, 9 and 5 of the branches' length of 20.
        const std::vector<double> reported = model.report(std::array{1.0, 2.0, 4.0, 0.0, 1.0, 0.0, 0.5});
        VERIFY_NEAR(reported[10], 2.2, 1e-12);
        VERIFY_NEAR(reported[11], 0.45, 1e-12);
        VERIFY_NEAR(reported[12], 1.75, 1e-12);
        QCOMPARE(model.on(test::datedTree("(a:9,b:9);")).quantities().size(), 13U);
    }

    void curvesAndNodesFollowTheAgesWhateverIsFixed() {
        const DatedTree tree = test::datedTree("(a:8,(b:2,c:2):6);");
        const Likelihood likelihood(tree, {}, episodic("2,5", "", {{{"mu_1", "mu_3"}}, {{"lambda_1", 7}}}), {1});
        const std::vector<double> values{2, 3, 0.1, 0.2};
        const std::vector<double> reported = likelihood.model().report(values);
        std::vector<Range> intervals(reported.size());
        std::ranges::transform(reported, intervals.begin(), [](double value) { return Range{0, 2 * value}; });
        std::string curves;
        for (const RatesAtAge& at : ratesThroughTime(likelihood.model().quantities(), reported, intervals, 8)) {
            curves += fmt::format("{}:{}/{}<{} ", at.age, at.speciation, at.extinction, at.extinctionInterval.high);
        }
        QCOMPARE(curves, "0:7/0.1<0.2 2:7/0.1<0.2 2:2/0.2<0.4 5:2/0.2<0.4 5:3/0.1<0.2 8:3/0.1<0.2 ");
        Random random(1);
        const RateCurves map = likelihood.rateMaps({&values, 1}, random)[0].expected;
        QVERIFY(map.speciation.front() == 7 && map.speciation.back() == 3);
    }

    void refusesAgesThatMakeNoSense() {
        const auto refusal = [](const char* intervals, const char* events, const Constraints& constraints = {}) {
            return test::refusalOf([&] { episodic(intervals, events, constraints).on(test::datedTree("(a:8,b:8);")); });
        };
        VERIFY_CONTAINS(refusal("", ""), "needs the ages at which rates shift (--intervals)");
        VERIFY_CONTAINS(refusal("5,2", ""), "but 2 follows 5");
        VERIFY_CONTAINS(refusal("", "2,2"), "(--events) must rise");
        for (const char* ages : {"0", "-1", "2,", "two", "inf", "nan", " "}) {
            VERIFY_CONTAINS(refusal(ages, ""), "numbers above 0");
        }
        VERIFY_CONTAINS(refusal("2,8", ""), "rate shift at 8 (--intervals) is not younger than the crown");
        VERIFY_CONTAINS(refusal("2", "66"), "mass extinction at 66 (--events) is not younger");
        VERIFY_CONTAINS(refusal("", "2", {{}, {{"survival_1", 1.5}}}), "above 0 and at most 1");
        VERIFY_CONTAINS(test::refusalOf([] { episodic("", "2").requireValid(std::array{1.0, 0.0, 2.0}); }), "above 1");
        VERIFY_CONTAINS(test::refusalOf([] {
                            makeModel("bd", {}, {}, {{"events", "2"}});
                        }),
                        "takes no events (--events); leave that out, or choose the model episodic");
    }

    void matchesTess() {
        REQUIRE_REFERENCE_DATA();
        const std::vector<PeerCase> cases = peerCases("references.tsv", {2});
        QCOMPARE(cases.size(), 8U);
        for (const auto& [cells, likelihood, values] : cases) {
            VERIFY_NEAR(likelihood(values), cells[5].toDouble(), 1e-5);
        }
    }

    void reachesTheBestKnownFits() {
        REQUIRE_REFERENCE_DATA();
        const std::vector<PeerCase> cases = peerCases("fits.tsv", {2, 9});
        QCOMPARE(cases.size(), 5U);
        for (const auto& [cells, likelihood, values] : cases) {
            for (std::uint64_t seed = 1; seed <= 5; ++seed) {
                const Fit fit = maximiseLikelihood(likelihood, {}, seed, {});
                VERIFY_NEAR(fit.loglik, cells[10].toDouble(), 1e-3);
                QVERIFY(!fit.startsDisagree);
            }
        }
    }

    void matchesItsSlowTwin() {
        for (std::uint64_t seed = 0; seed < 100; ++seed) {
            Random random(seed);
            const DatedTree tree = test::grownDataset(makeModel("bd", {}), {1, 0.5}, 3 + seed % 20, seed).tree;
            const double crown = tree.crownAge();
            // One shift falls on a split, and now and then a mass extinction falls on a shift.
            EpisodicTwin twin{
                {tree.splits()[0].age, random.uniform(tree.splits()[0].age, crown)}, {}, {}, random.uniform(0.01, 1)};
            twin.events = {seed % 3 == 0 ? twin.shifts[1] : random.uniform(0, crown)};
            for (int rate = 0; rate < 6; ++rate) {
                twin.values.push_back(random.uniform(0, 12) / crown);
            }
            twin.values.push_back(std::pow(1e-12, std::pow(random.uniform(), 2)));
            twin.values[4] = seed % 4 == 0 ? twin.values[1] : twin.values[4];
            const Likelihood likelihood(tree, {}, twin.model(), {twin.sampling}, {.survival = seed % 2 == 0});
            VERIFY_NEAR(likelihood(twin.values), twin.loglik(tree, seed % 2 == 0), 1e-5);
        }
    }

    void equalRatesAreBirthDeath() {
        const DatedTree tree = test::grownDataset(makeModel("bd", {}), {1, 0.5}, 100, 1).tree;
        for (const bool survival : {true, false}) {
            const Likelihood plain(tree, {}, makeModel("bd", {}), {0.3}, {.survival = survival});
            const Likelihood pieces(tree, {}, episodic("1,2", "1.5"), {0.3}, {.survival = survival});
            for (const double mu : {0.0, 1.0, 2 - 1e-12, 2.0, 2 + 1e-9, 3.0, 600.0}) {
                VERIFY_NEAR(pieces(std::array{2.0, 2.0, 2.0, mu, mu, mu, 1.0}), plain(std::array{2.0, mu}), 1e-7);
            }
        }
        const Constraints same{{{"lambda_1", "lambda_2"}, {"mu_1", "mu_2"}}, {}};
        const Likelihood tied(tree, {}, episodic("1", "", same), {0.3});
        const Fit plain = maximiseLikelihood({tree, {}, makeModel("bd", {}), {0.3}}, {}, 1, {});
        VERIFY_NEAR(maximiseLikelihood(tied, {}, 1, {}).loglik, plain.loglik, 1e-6);
        QCOMPARE(episodic("", "1").startFrom(makeModel("bd", {}), std::array{2.0, 0.5}), (std::vector{2.0, 0.5, 1.0}));
    }

    void absurdRatesAreNeverNan() {
        const std::array<double, 10> absurd{0, 1e-320, 1e-100, 1e-9, 1, 300, 1e9, 1e140, HUGE_VAL, std::nan("")};
        const DatedTree tree = test::grownDataset(eventful.model(), eventful.values, 40, 1).tree;
        const Likelihood likelihood(tree, {}, eventful.model(), {0.6});
        const double best = maximiseLikelihood(likelihood, {}, 1, {}).loglik;
        Random random(1);
        for (int attempt = 0; attempt < 5000; ++attempt) {
            std::vector<double> values = eventful.values;
            for (int changes = 0; changes < 3; ++changes) {
                values[random.below(values.size())] = absurd[random.below(absurd.size())];
            }
            QVERIFY(likelihood(values) <= best);
        }
    }

    void simulatedAgesFollowTheTwin() {
        const Model atCrown = eventful.model().on(test::datedTree("(a:5,b:5);"));
        std::array<std::vector<double>, 3> uniforms;
        Random random(1);
        for (int replicate = 0; replicate < 1500; ++replicate) {
            const DatedTree tree = atCrown.simulate(eventful.values, {0.6}, 11, random)->tree;
            QCOMPARE(tree.crownAge(), 5.0);
            uniforms[0].push_back(eventful.cumulative(tree.splits()[random.below(9)].age) / eventful.cumulative(5));
            const NodeId first = tree.cladeSizes()[tree.children(tree.root())[0]];
            uniforms[1].push_back((std::min(first, 11 - first) - random.uniform()) / 5);
            // Without a given crown, its age is the second oldest of 11 draws.
            const double share =
                eventful.cumulative(eventful.model().simulate(eventful.values, {0.6}, 11, random)->tree.crownAge());
            uniforms[2].push_back(std::pow(share, 10) * (11 - 10 * share));
        }
        for (const std::vector<double>& each : uniforms) {
            QVERIFY(distanceFromUniform(each) < 1.95);
        }
    }

    void drawsFromThePriorMakeASet() {
        const Model model = episodic("10,30", "20");
        for (const SetEntry& entry : simulateDesign({model}, 200, 1, {})) {
            QCOMPARE(entry.truth.size(), model.quantities().size());
            QVERIFY(entry.tree.tipCount() >= 200 && entry.states.empty() && entry.truth[6] <= 1);
        }
    }

    void profileEndsMatchFitsWithTheParameterFixed() {
        for (std::uint64_t seed = 1; seed <= 4; ++seed) {
            const DatedTree tree = test::grownDataset(episodic("1", "2"), {1.2, 0.7, 0.3, 0.2, 0.2}, 400, seed).tree;
            const Likelihood likelihood(tree, {}, episodic("1", "2"), {1});
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
            for (int parameter = 0; parameter < 5; ++parameter) {
                const Quantity& quantity = likelihood.model().quantities()[parameter];
                for (const double end : {intervals[parameter].low, intervals[parameter].high}) {
                    const Model held = episodic("1", "2", {{}, {{quantity.name, end}}});
                    const double fall = fit.loglik - maximiseLikelihood({tree, {}, held, {1}}, {}, 1, {}).loglik;
                    VERIFY_NEAR(end == 0 || end == quantity.bounds().high ? std::max(fall, 1.9207) : fall, 1.9207,
                                0.02);
                }
            }
        }
    }

    void intervalsCoverTheTruth() {
        const Model model = episodic("1", "2");
        const std::vector<double> truth{1.2, 0.7, 0.3, 0.2, 0.3};
        std::array<double, 2> covered{};
        constexpr int trees = 40;
        for (int seed = 0; seed < trees; ++seed) {
            const Likelihood likelihood(test::grownDataset(model, truth, 300, seed).tree, {}, model, {1});
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            const std::vector<Range> profiles = profileIntervals(likelihood, fit, {});
            const Posterior posterior = samplePosterior(likelihood, fit, 1, {});
            QVERIFY(posterior.effectiveSampleSize > 500);
            const std::vector<double> reported = likelihood.model().report(truth);
            for (std::size_t quantity = 0; quantity < reported.size(); ++quantity) {
                covered[0] += profiles[quantity].contains(reported[quantity]) ? 0.1 / trees : 0;
                covered[1] += posterior.marginals[quantity].interval.contains(reported[quantity]) ? 0.1 / trees : 0;
            }
        }
        QVERIFY(covered[0] > 0.9 && covered[1] > 0.9);
    }

    void anIntervalReachesFullSurvivalWhereNothingHappened() {
        const DatedTree tree = test::grownDataset(makeModel("bd", {}), {1, 0.2}, 2000, 1).tree;
        const Likelihood likelihood(tree, {}, episodic("", "1"), {1});
        const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
        QCOMPARE(profileIntervals(likelihood, fit, {})[2].high, 1.0);
        QCOMPARE(samplePosterior(likelihood, fit, 1, {}).marginals[2].interval.high, 1.0);
    }

    void adequacyTellsItFromConstantRates() {
        const Model model = episodic("1");
        const DatedTree tree = test::grownDataset(model, {0.2, 1.5, 0, 0}, 300, 1).tree;
        const auto adequacyOf = [&](const Model& fitted) {
            const Fit fit = maximiseLikelihood({tree, {}, fitted, {1}}, {}, 1, {});
            return checkAdequacy(tree, {}, {tree, {}, fitted, {1}}, fit.values, 1, {}).value();
        };
        QVERIFY(adequacyOf(makeModel("bd", {})).poor());
        QVERIFY(!adequacyOf(model).poor());
        QCOMPARE(adequacyOf(model).statistics[0].name, "Imbalance (Colless)");
    }

    void warnsOfWhatTheTreeCannotShow() {
        const DatedTree tree = test::grownDataset(makeModel("bd", {}), {1, 0.2}, 300, 1).tree;
        const auto codes = [&](const Model& model) {
            std::string all;
            for (const Warning& warning : Likelihood(tree, {}, model, {1}).warnings()) {
                all += warning.code;
            }
            return all;
        };
        QCOMPARE(codes(episodic("1", "2")), "");
        QCOMPARE(codes(episodic("1,1.001")), "low-power");
        QCOMPARE(codes(episodic("1", "1")), "not-identifiable");
        QCOMPARE(codes(episodic("1", "1", {{{"mu_1", "mu_2"}}, {}})), "");
        const Likelihood ridge(tree, {}, episodic("1", "1"), {1});
        VERIFY_NEAR(ridge(std::array{1.0, 1.0, 0.2, 0.2, 0.8}), ridge(std::array{1.0, 4.0, 0.2, 3.2, 0.2}), 1e-9);
    }
};

RAMIFY_TEST(EpisodicTest)
#include "episodic_test.moc"
