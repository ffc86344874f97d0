#include "base/serial.h"
#include "rates/fitting/adequacy.h"
#include "rates/fitting/fit.h"
#include "samples.h"

using namespace ramify;

namespace {

/// A family outside the registry has one parameter of either sign, whose likelihood is normal about -3.
class NormalSearch final : public SearchPlan {
public:
    NormalSearch() {
        order = {0};
        firstStart = {1};
    }

    double unitOf(const Quantity& /*quantity*/) const override { return 1; }
    Range limitsOf(const Quantity& /*parameter*/) const override { return {-10, 10}; }
    std::vector<double> drawStart(Random& random) const override { return {random.normal()}; }
    std::vector<double> drawNear(std::vector<double> values, Random& /*random*/) const override { return values; }
    std::vector<double> redrawPart(std::vector<double> /*values*/, Random& random) const override {
        return drawStart(random);
    }
};

class NormalLikelihood final : public TreeLikelihood {
public:
    explicit NormalLikelihood(double spread) : m_spread(spread) {}

    void addTo(std::span<double> logliks, std::span<const std::vector<double>> points) const override {
        for (std::size_t point = 0; point < points.size(); ++point) {
            logliks[point] -= std::pow((points[point][0] + 3) / m_spread, 2) / 2;
        }
    }
    std::unique_ptr<SearchPlan> searchPlan(const Likelihood& /*likelihood*/) const override {
        return std::make_unique<NormalSearch>();
    }

private:
    double m_spread;
};

class NormalModel final : public Definition {
public:
    explicit NormalModel(double spread) : m_spread(spread) { parameters = {{"alpha", "α", "trend"}}; }

    std::unique_ptr<TreeLikelihood> likelihood(const Model& /*model*/, const Observed& /*observed*/) const override {
        return std::make_unique<NormalLikelihood>(m_spread);
    }

private:
    double m_spread;
};

template <typename Value>
Value afterStoring(const Value& value) {
    return restore<Value>(parseCbor(cborOf(store(value))));
}

} // namespace

class InterfaceTest : public QObject {
    Q_OBJECT

private slots:
    void aNegativeParameterIsFittedAndProfiled() {
        const DatedTree tree = test::bisseDataset(10, 1).tree;
        for (const double spread : {0.5, 5.0}) {
            const Likelihood likelihood(tree, {}, Model(std::make_shared<NormalModel>(spread)), {1});
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            VERIFY_NEAR(fit.values[0], -3, 1e-3);
            const Range interval = profileIntervals(likelihood, fit, {})[0];
            VERIFY_NEAR(interval.high, -3 + 1.96 * spread, 0.005 * spread);
            // The wider interval passes the lower limit of the search.
            QVERIFY(spread < 1 ? std::abs(interval.low + 3.98) < 0.003 : interval.low == -HUGE_VAL);
        }
    }

    void aModelWithoutALikelihoodSaysSo() {
        const auto definition = std::make_shared<Definition>();
        definition->parameters = {{"alpha", "α", "trend"}};
        VERIFY_CONTAINS(
            test::refusalOf([&] { Likelihood(test::bisseDataset(10, 1).tree, {}, Model(definition), {1}); }),
            "has no likelihood");
    }

    void whatAResultHoldsCanBeStored() {
        const DatedTree tree = test::bisseDataset(40, 1).tree;
        const Constraints constraints{{{"mu_1", "mu_2"}}, {{"lambda_1", 1}}};
        const Likelihood likelihood(tree, {}, makeModel("episodic", {}, constraints, {{"intervals", "1"}}), {1});
        const Model& model = likelihood.model();
        const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
        const Posterior posterior = samplePosterior(likelihood, fit, 1, {});
        const Adequacy adequacy = checkAdequacy(tree, {}, likelihood, fit.values, 1, {}).value();
        QVERIFY(afterStoring(constraints) == constraints);
        QVERIFY(afterStoring(Conditioning{Conditioning::Root::State, 1, false}) ==
                (Conditioning{Conditioning::Root::State, 1, false}));
        QVERIFY(afterStoring(model.info()).citations == model.info().citations);
        QCOMPARE(afterStoring(model.quantities())[0].ages.value().high, HUGE_VAL);
        QVERIFY(afterStoring(fit).values == fit.values && afterStoring(fit).atBound == fit.atBound);
        QCOMPARE(afterStoring(posterior).marginals[0].density, posterior.marginals[0].density);
        QCOMPARE(afterStoring(adequacy).statistics[0].simulated, adequacy.statistics[0].simulated);
    }
};

RAMIFY_TEST(InterfaceTest)
#include "interface_test.moc"
