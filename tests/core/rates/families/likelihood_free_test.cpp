#include "numeric/statistics.h"
#include "rates/families/registry.h"
#include "rates/model/design.h"
#include "rates/process/histories.h"
#include "rates/process/lineage_simulators.h"
#include "support/test.h"

using namespace ramify;

class LikelihoodFreeTest : public QObject {
    Q_OBJECT

    using Grow = std::function<std::optional<SimulatedTree>(Random&)>;

    static void compareMeans(const Grow& first, const Grow& second) {
        constexpr int trees = 2000;
        for (const auto measure : {&DatedTree::crownAge, &DatedTree::totalLength}) {
            std::array<std::vector<double>, 2> values;
            for (int tree = 0; tree < 2 * trees; ++tree) {
                Random random(1, tree);
                values[tree % 2].push_back(((tree % 2 == 0 ? first : second)(random).value().tree.*measure)());
            }
            VERIFY_NEAR(meanOf(values[0]), meanOf(values[1]),
                        4 * std::sqrt((varianceOf(values[0]) + varianceOf(values[1])) / trees));
        }
    }

    static Grow model(const std::string& name, const std::vector<double>& values) {
        return
            [made = makeModel(name, {}), values](Random& random) { return made.simulate(values, {0.5}, 30, random); };
    }

private slots:
    void eachHasConstantRatesAsItsLimit() {
        compareMeans(model("clads", {1, 0, 0.5, 2}), model("bd", {2, 1}));
        compareMeans(model("protracted", {2, 1e5, 0.5}), model("bd", {2, 1}));
        compareMeans([](Random& random) { return simulateMassExtinction(0.5, 0.5, 1, 0.5, 30, random, {}); },
                     model("bd", {1, 0.5}));
    }

    void cladsRatesFallByAlphaAtEverySplit() {
        Random random(2);
        const SimulatedTree simulated = simulateClads({0.9, 0, 0, 3}, 1, 50, random, {}).value();
        VERIFY_NEAR(simulated.speciation.back(), 3, 1e-6);
        for (NodeId node = 0; node < simulated.tree.root(); ++node) {
            VERIFY_NEAR(simulated.speciation[node] / simulated.speciation[simulated.tree.parent(node)], 0.9, 1e-6);
        }
    }

    void cladsStepsHaveTheSpreadSigma() {
        Random random(3);
        const SimulatedTree simulated = simulateClads({1, 0.2, 0, 1}, 1, 3000, random, {}).value();
        std::vector<double> steps(simulated.tree.root());
        for (NodeId node = 0; node < simulated.tree.root(); ++node) {
            steps[node] = std::log(simulated.speciation[node] / simulated.speciation[simulated.tree.parent(node)]);
        }
        VERIFY_NEAR(meanOf(steps), 0, 0.01);
        VERIFY_NEAR(std::sqrt(varianceOf(steps)), 0.2, 0.01);
    }

    void theDurationOfSpeciationIsThatOfItsProcess() {
        const ProtractedRates rates{1.5, 0.4, 0.6};
        const double each = rates.completion + rates.initiation * (1 + rates.epsilon);
        Random random(4);
        std::vector<double> durations;
        while (durations.size() < 20000) {
            double time = 0;
            for (int lineages = 1; lineages > 0;) {
                time += random.exponential() / (each * lineages);
                const double event = random.uniform() * each;
                durations.insert(durations.end(), event < rates.completion ? 1 : 0, time);
                lineages =
                    event < rates.completion ? 0 : lineages + (event < rates.completion + rates.initiation ? 1 : -1);
            }
        }
        VERIFY_NEAR(speciationDuration(rates), meanOf(durations), 0.02);
    }

    void aSlowdownKeepsTheCrownAndMakesSplitsOlder() {
        const DatedTree tree({{{0, 1}, 2}, {{3, 2}, 4}});
        const DatedTree slowed = slowedDown(tree, 9);
        VERIFY_NEAR(slowed.crownAge(), 4, 1e-12);
        VERIFY_NEAR(slowed.age(3), 4 * std::log(5) / std::log(9), 1e-12);
    }

    void aMixtureHasEveryClassEquallyOftenAtTheSizeAsked() {
        for (const char* name : {"scenario", "classifier"}) {
            const Design design{.model = makeModel(name, {"a", "b"}), .tips = {40, 40}, .samplingPerState = true};
            std::vector<double> shares(design.model.info().classes.size());
            for (const SetEntry& entry : simulateDesign(design, 1200, 5, {})) {
                QCOMPARE(entry.tree.tipCount(), 40);
                QCOMPARE(entry.states.tips.size(), design.model.info().usesTrait() ? 40U : 0U);
                shares.at(static_cast<std::size_t>(entry.truth[0])) += 1.0 / 1200;
            }
            for (const double share : shares) {
                VERIFY_NEAR(share, 1.0 / static_cast<double>(shares.size()), 0.05);
            }
        }
    }
};

RAMIFY_TEST(LikelihoodFreeTest)
#include "likelihood_free_test.moc"
