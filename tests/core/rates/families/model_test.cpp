#include "rates/families/registry.h"
#include "support/regime_rates.h"
#include "support/test.h"

using namespace ramify;

namespace {

std::string quantityNames(const Model& model) {
    std::string names;
    for (int quantity = 0; quantity < std::ssize(model.quantities()); ++quantity) {
        names += (quantity == model.parameterCount() ? "| " : "") + model.quantities()[quantity].name + " ";
    }
    return names;
}

} // namespace

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void namesFollowTheStates() {
        QCOMPARE(quantityNames(makeModel("bd", {"a", "b"})), "lambda mu | epsilon net ");
        QCOMPARE(quantityNames(makeModel("bisse-simple", {"a", "b"})),
                 "lambda_a lambda_b epsilon q | mu_a mu_b net_a net_b net_difference ");
        QCOMPARE(quantityNames(makeModel("cid2", {"a", "b"})),
                 "lambda_h1 lambda_h2 mu_h1 mu_h2 q_a_b q_b_a h | net_h1 net_h2 ");
        QCOMPARE(makeModel("hisse", {"a", "b"}).parameterCount(), 11);
        QCOMPARE(makeModel("cid4", {"a", "b"}).parameterCount(), 11);
        QCOMPARE(makeModel("musse-symmetric", {"a", "b", "c", "d"}).parameterCount(), 14);
    }

    void quantitiesDescribeThemselves() {
        const auto described = [](const char* model, const std::string& name) {
            const Model made = makeModel(model, {"a", "b"});
            const Quantity& quantity = *std::ranges::find(made.quantities(), name, &Quantity::name);
            return quantity.symbol + "; " + quantity.description + "; " + quantity.qualifier + "; " + quantity.panel;
        };
        QCOMPARE(described("hisse", "mu_b_h2"),
                 "μ b h2; extinction rate in b, hidden class 2; in state b of hidden class 2; Extinction");
        QCOMPARE(described("cid2", "lambda_h1"),
                 "λ h1; speciation rate in hidden class 1; in hidden class 1; Speciation");
        QCOMPARE(described("bisse", "q_b_a"), "q b → a; rate of change from b to a; from b to a; Transitions");
        QCOMPARE(described("bisse", "net_difference"),
                 "net b − a; net diversification in b minus that in a; ; Net diversification");
    }

    void informationAllowsForTheConstraints() {
        const Model hisse = makeModel("hisse", {"a", "b"});
        QCOMPARE(hisse.info().citations.front().mention, "Beaulieu and O'Meara 2016");
        VERIFY_CONTAINS(hisse.info().methods, "11 free parameters");
        QCOMPARE(makeModel("hisse", {"a", "b"}, {{}, {{"h", 1}}}).info().methods, "");
        QVERIFY(!hisse.info().isHiddenNull() && modelInfo("cid4").isHiddenNull());
        QVERIFY(makeModel("bisse-simple", {"a", "b"}).prior()->citations() == std::vector{lambertEtAl2023()});
        QVERIFY(makeModel("bisse-simple", {"a", "b"}, {{}, {{"q", 1}}}).prior()->citations().empty());
    }

    void aModelStartsOnlyFromOneThatItExtends() {
        const Model bisse = makeModel("bisse", {"a", "b"});
        const std::vector<double> values{1, 2, 3, 4, 5, 6};
        QVERIFY(makeModel("hisse", {"a", "b"}).startFrom(bisse, values) ==
                (std::vector<double>{1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 0}));
        QVERIFY(!makeModel("cid2", {"a", "b"}).startFrom(bisse, values));
    }

    void stateAndClassNeverChangeTogether() {
        const Rates process = test::ratesOf(makeModel("cid2", {"a", "b"}), std::array<double, 7>{1, 2, 3, 4, 5, 6, 7});
        QVERIFY(process ==
                (Rates{{1, 1, 2, 2}, {3, 3, 4, 4}, {0, 5, 7, 0, 6, 0, 0, 7, 7, 0, 0, 5, 0, 7, 6, 0}, {0, 1, 0, 1}}));
    }

    void tiedAndFixedParametersAreStillReported() {
        const Model model = makeModel("bisse", {"a", "b"}, {{{"mu_b", "mu_a"}}, {{"q_b_a", 0}}});
        QCOMPARE(quantityNames(model), "lambda_a lambda_b mu_a q_a_b | mu_b q_b_a net_a net_b net_difference ");
        QVERIFY(model.report(std::array<double, 4>{3, 5, 1, 2}) == (std::vector<double>{3, 5, 1, 2, 1, 0, 2, 4, 2}));
        QVERIFY(model.traitDependent());
        QVERIFY(!makeModel("bisse", {"a", "b"}, {{{"mu_a", "mu_b"}, {"lambda_a", "lambda_b"}}, {}}).traitDependent());
    }

    void classesAreOrderedUnlessAConstraintTellsThemApart() {
        const std::vector<double> values{2, 1, 0.2, 0.1, 5, 6, 7};
        QVERIFY(makeModel("cid2", {"a", "b"}).canonical(values) == (std::vector<double>{1, 2, 0.1, 0.2, 5, 6, 7}));
        const std::vector<double> free{2, 1, 0.1, 5, 6, 7};
        QVERIFY(makeModel("cid2", {"a", "b"}, {{}, {{"mu_h1", 0}}}).canonical(free) == free);
    }

    void refusesWhatMakesNoModel() {
        const auto refusal = [](const char* name, const std::vector<std::string>& states, const Constraints& given) {
            return test::refusalOf([&] { makeModel(name, states, given); });
        };
        VERIFY_CONTAINS(refusal("no-such-model", {}, {}), "choose one of bd, ");
        VERIFY_CONTAINS(refusal("bisse", {}, {}), "needs a trait");
        VERIFY_CONTAINS(refusal("bisse", {"a", "b", "c"}, {}), "choose the model musse");
        VERIFY_CONTAINS(refusal("bd", {}, {{{"lambda", "mu"}}, {}}), "different kinds");
        VERIFY_CONTAINS(refusal("bd", {}, {{}, {{"nu", 1}}}), "it has lambda, mu");
        VERIFY_CONTAINS(refusal("bd", {}, {{}, {{"lambda", 0}}}), "above 0");
        VERIFY_CONTAINS(refusal("bd", {}, {{}, {{"lambda", 1}, {"mu", 0}}}), "nothing to estimate");
        VERIFY_CONTAINS(refusal("bisse", {"a", "b"}, {{{"mu_a", "mu_b"}}, {{"mu_a", 1}, {"mu_b", 2}}}),
                        "another value");
    }
};

RAMIFY_TEST(ModelTest)
#include "model_test.moc"
