#include "rates/families/registry.h"
#include "support/regime_rates.h"
#include "support/test.h"

using namespace ramify;

class PriorTest : public QObject {
    Q_OBJECT

private slots:
    void drawsGrowAtUnitScale() {
        Random random(1);
        for (const ModelInfo& entry : modelCatalogue()) {
            if (!entry.standsAlone || !entry.hasLikelihood) {
                continue;
            }
            const Model model = makeModel(entry.name, entry.maxStates > 2 ? std::vector<std::string>{"A", "AB", "B"}
                                                                          : std::vector<std::string>{"a", "b"});
            VERIFY_CONTAINS(model.prior()->description(), "time scale is free");
            for (int draw = 0; draw < 200; ++draw) {
                const Rates process = test::ratesOf(model, model.prior()->draw(random));
                double logs = 0;
                for (const double rate : process.speciation) {
                    logs += rate > 0 ? std::log(rate) : 0;
                }
                VERIFY_NEAR(logs, 0, 1e-12);
                QVERIFY(growthRate(process) > 0);
            }
        }
    }

    void simpleBisseKeepsThePapersRatios() {
        const Model model = makeModel("bisse-simple", {"a", "b"});
        Random random(2);
        constexpr int draws = 20000;
        std::array<double, 4> means{};
        for (int draw = 0; draw < draws; ++draw) {
            const std::vector<double> values = model.prior()->draw(random);
            const auto [slower, faster] = std::minmax(values[0], values[1]);
            means[0] += slower / faster / draws;
            means[1] += values[2] / draws;
            means[2] += values[3] / faster / draws;
            means[3] += values[0] == faster ? 1.0 / draws : 0;
        }
        VERIFY_NEAR(means[0], 0.55, 0.006);
        VERIFY_NEAR(means[1], 0.5, 0.006);
        VERIFY_NEAR(means[2], 0.055, 0.0006);
        VERIFY_NEAR(means[3], 0.5, 0.012);
    }

    void aFixedSpeciationRateSetsTheScale() {
        const Model model = makeModel("bisse", {"a", "b"}, {{}, {{"lambda_a", 20}, {"mu_a", 0}, {"mu_b", 0}}});
        Random random(3);
        constexpr int draws = 10000;
        double squares = 0;
        for (int draw = 0; draw < draws; ++draw) {
            squares += std::pow(std::log(model.prior()->draw(random)[0] / 20), 2) / draws;
        }
        VERIFY_NEAR(squares, 2 * 0.75 * 0.75, 0.05);
    }

    void refusesFixedRatesThatCannotGrow() {
        const Model model = makeModel("bisse-null", {"a", "b"}, {{}, {{"lambda", 1}, {"mu", 2}}});
        Random random(4);
        VERIFY_CONTAINS(test::refusalOf([&] { model.prior()->draw(random); }), "almost never grows");
    }

    void growthIsTheLeadingEigenvalue() {
        const Rates process{{1, 0.5}, {0.2, 0.9}, {0, 0.7, 0.1, 0}, {0, 1}};
        const double first = 0.8 - 0.7;
        const double second = -0.4 - 0.1;
        VERIFY_NEAR(growthRate(process), (first + second + std::hypot(first - second, 2 * std::sqrt(0.07))) / 2, 1e-6);
        QVERIFY(!grows({{1, 0.5}, {0.9, 0.9}, {0, 0.7, 0.1, 0}, {0, 1}}));
    }
};

RAMIFY_TEST(PriorTest)
#include "prior_test.moc"
