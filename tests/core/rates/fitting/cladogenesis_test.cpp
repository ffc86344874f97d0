#include "numeric/statistics.h"
#include "rates/fitting/fit.h"
#include "samples.h"

using namespace ramify;

class CladogenesisTest : public QObject {
    Q_OBJECT

private slots:
    void geosseIsClasseWithItsOwnEvents() {
        const Dataset data = test::rangeDataset(60, 1);
        const Likelihood classe = test::likelihoodOf(data, "classe", 0.6);
        const std::map<std::string, double> events{
            {"lambda_A_A_A", 1},    {"lambda_AB_AB_A", 1}, {"lambda_B_B_B", 0.7}, {"lambda_AB_B_AB", 0.7},
            {"lambda_AB_B_A", 0.5}, {"mu_A", 0.3},         {"q_AB_B", 0.3},       {"mu_B", 0.1},
            {"q_AB_A", 0.1},        {"q_A_AB", 0.4},       {"q_B_AB", 0.2}};
        std::vector<double> values(classe.model().parameterCount());
        for (const auto& [name, rate] : events) {
            const std::vector<Quantity>& all = classe.model().quantities();
            values.at(std::ranges::find(all, classe.model().usualName(name), &Quantity::name) - all.begin()) = rate;
        }
        VERIFY_NEAR(test::likelihoodOf(data, "geosse", 0.6)(std::array{1.0, 0.7, 0.5, 0.3, 0.1, 0.4, 0.2}),
                    classe(values), 1e-6);
    }

    void eachModelStartsWhereTheOneWithinItEnded() {
        const Dataset data = test::rangeDataset(60, 2);
        for (const auto& [inner, outer] :
             {std::pair("geosse-null", "geosse"), std::pair("geosse", "geohisse"), std::pair("geosse-null", "geo-cid3"),
              std::pair("classe-null", "classe"), std::pair("musse", "classe-single")}) {
            const Likelihood simple = test::likelihoodOf(data, inner);
            const Likelihood larger = test::likelihoodOf(data, outer);
            Random random(1);
            const std::vector<double> values = simple.model().prior()->draw(random);
            VERIFY_NEAR(larger(larger.model().startFrom(simple.model(), values).value_or(values)), simple(values),
                        1e-5);
        }
    }

    void onlyADifferenceBetweenStatesIsAnEffect() {
        const std::vector<std::string> ranges{"A", "AB", "B"};
        QVERIFY(makeModel("geosse", ranges, {{{"sA", "sB"}}, {}}).traitDependent());
        QVERIFY(!makeModel("geosse", ranges, {{{"sA", "sB"}, {"xA", "xB"}}, {}}).traitDependent());
        QVERIFY(!makeModel("classe-cid2", ranges).traitDependent() &&
                makeModel("classe-splits", ranges).traitDependent());
        VERIFY_CONTAINS(test::refusalOf([] { makeModel("geosse", {"0", "1", "2"}); }), "Say which of 0, 1 and 2");
    }

    void hiddenClassesAreOrderedWithAllTheirRates() {
        const Likelihood likelihood = test::likelihoodOf(test::rangeDataset(60, 3), "geo-cid2");
        const std::vector values{2.0, 0.1, 1.0, 0.7, 0.5, 0.2, 0.3, 0.4, 0.05};
        const std::vector<double> ordered = likelihood.model().canonical(values);
        QCOMPARE(ordered[0], 1.0);
        VERIFY_NEAR(likelihood(ordered), likelihood(values), 1e-6);
    }

    // The simulator and the likelihood share no equation for the splits.
    void recoversTheRatesOfItsOwnTrees() {
        const std::vector truth{1.0, 0.5, 0.8, 0.4, 0.1, 0.5, 0.2};
        const Dataset data = test::grownDataset(makeModel("geosse", {"A", "AB", "B"}), truth, 8000, 1, 0.5);
        const Likelihood likelihood = test::likelihoodOf(data, "geosse", 0.5);
        const Fit fit = climbFrom(likelihood, {truth}, {});
        QVERIFY(fit.loglik < likelihood(truth) + 9);
        VERIFY_NEAR(fit.values[2], truth[2], 0.15);
    }

    // Without extinction or gaps in the sampling, and with no change along branches, each change is at a node.
    void mapsCountChangesAtSplits() {
        const Model model = test::twoStateModel("classe-splits");
        const std::vector values{1.0, 0.2, 0.2, 1.0, 0.0, 0.0};
        Dataset data = test::grownDataset(model, values, 300, 1);
        std::ranges::fill(data.states.tips, data.states.anyState());
        Random random(1);
        std::vector<double> counts;
        for (const ChangeMap& map : test::likelihoodOf(data, model.name()).changeMaps(values, 200, random)) {
            counts.push_back(std::reduce(map.counts.begin(), map.counts.end()));
        }
        VERIFY_NEAR(meanOf(counts), 299 * 0.2 / 1.2, 2);
    }
};

RAMIFY_TEST(CladogenesisTest)
#include "cladogenesis_test.moc"
