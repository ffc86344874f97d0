#include "numeric/statistics.h"
#include "rates/fitting/fit.h"
#include "rates/process/diffusion.h"
#include "samples.h"
#include "tree/brownian.h"

#include <valarray>

using namespace ramify;

class QuasseTest : public QObject {
    Q_OBJECT

    using Shape = DiffusionRates::Shape;
    using Curve = std::valarray<double>;

    /// The textbook equations are followed along each branch in turn, by the midpoint rule on a fine grid.
    struct SlowTwin {
        SlowTwin(const Dataset& data, const DiffusionRates& given, double sampling, NodeId weighted = noNode)
            : rates(given), values(size), speciation(size) {
            const DatedTree& tree = data.tree;
            for (std::size_t place = 0; place < size; ++place) {
                speciation[place] =
                    rates.speciation(values[place] = spacing * (static_cast<double>(place) - size / 2.0));
            }
            std::vector<Curve> partials(tree.nodeCount(), Curve(sampling, size));
            std::vector<Curve> lost(tree.nodeCount(), Curve(1 - sampling, size));
            for (NodeId node = 0; node < tree.nodeCount(); ++node) {
                if (!tree.isTip(node)) {
                    partials[node] = speciation * partials[tree.children(node)[0]] * partials[tree.children(node)[1]];
                    lost[node] = lost[tree.children(node)[0]];
                } else if (const auto [value, error] = data.states.measurements[node]; !std::isnan(value)) {
                    partials[node] *= std::exp(-std::pow((values - value) / error, 2.0) / 2.0) /
                                      (error * std::sqrt(2 * std::numbers::pi));
                }
                if (node == weighted) {
                    partials[node] *= values;
                }
                follow(partials[node], lost[node], tree.branchLength(node));
            }
            root = partials.back();
            bothSurvive = speciation * (1.0 - lost.back()) * (1.0 - lost.back());
        }

        double loglik(bool survival) const {
            return std::log(Curve(root * root).sum() / (survival ? Curve(root * bothSurvive).sum() : root.sum()));
        }

        Curve moved(const Curve& curve) const {
            Curve slope(size);
            for (std::size_t place = 1; place + 1 < size; ++place) {
                slope[place] = rates.diffusion / 2 * (curve[place + 1] - 2 * curve[place] + curve[place - 1]) /
                                   (spacing * spacing) +
                               rates.drift * (curve[place + 1] - curve[place - 1]) / (2 * spacing);
            }
            return slope;
        }

        void follow(Curve& partial, Curve& lost, double length) const {
            const int steps = static_cast<int>(std::ceil(length * rates.diffusion / (0.8 * spacing * spacing)));
            for (int step = 0; step < steps; ++step) {
                const std::array start{partial, lost};
                for (const double time : {length / steps / 2, length / steps}) {
                    partial =
                        Curve(start[0] + time * (moved(partial) +
                                                 (2.0 * speciation * lost - speciation - rates.extinction) * partial));
                    lost =
                        Curve(start[1] + time * (moved(lost) + (rates.extinction - speciation * lost) * (1.0 - lost)));
                }
            }
        }

        static constexpr std::size_t size = 500;
        static constexpr double spacing = 0.04;
        DiffusionRates rates;
        Curve values;
        Curve speciation;
        Curve root;
        Curve bothSurvive;
    };

    static Dataset smallData(std::uint64_t seed) {
        Dataset data = test::measuredDataset(14, seed, 0.3);
        data.states.measurements[seed % 14] = data.states.measurements[(seed + 1) % 14] = {};
        return data;
    }

private slots:
    void matchesItsSlowTwin() {
        for (std::uint64_t seed = 0; seed < 9; ++seed) {
            Random random(seed, 2);
            const Dataset data = smallData(seed);
            const auto shape = static_cast<Shape>(seed % 3);
            const DiffusionRates rates{shape,
                                       random.uniform(0.2, 2.5),
                                       random.uniform(0.2, 2.5),
                                       random.normal(),
                                       random.uniform(0.3, 3) / (shape == Shape::Line   ? 6
                                                                 : shape == Shape::Hump ? 2
                                                                                        : 1),
                                       random.uniform(0, 1),
                                       seed % 4 == 0 ? random.uniform(-0.4, 0.4) : 0,
                                       random.uniform(0.5, 1.5)};
            const double sampling = seed % 2 == 0 ? 1 : 0.3;
            const SlowTwin twin(data, rates, sampling);
            for (const bool survival : {false, true}) {
                VERIFY_NEAR(DiffusionLikelihood(data.tree, data.states, 1, sampling, survival)(rates),
                            twin.loglik(survival), 0.02);
            }
        }
    }

    void ancestralValuesMatchTheSlowTwin() {
        const Dataset data = smallData(1);
        const DiffusionRates rates{Shape::Sigmoid, 0.2, 3, 0, 2, 0.3, 0.2, 1};
        const NodeHistory history = DiffusionLikelihood(data.tree, data.states, 1, 0.7, true).history(rates);
        const double whole = SlowTwin(data, rates, 0.7).root.sum();
        for (const NodeId node : {1, 20, data.tree.root()}) {
            VERIFY_NEAR(history.values[node], SlowTwin(data, rates, 0.7, node).root.sum() / whole, 0.01);
        }
    }

    void aCurveThatIsNearlyFlatIsBirthDeathTimesBrownianMotion() {
        const Dataset data = test::measuredDataset(2000, 1, 1e-3);
        const DiffusionLikelihood likelihood(data.tree, data.states, 1, 0.1, true);
        VERIFY_NEAR(likelihood({Shape::Sigmoid, 2, 2 + 1e-9, 0, 1, 1, 0, 1.1}),
                    likelihood({Shape::Sigmoid, 2, 2, 0, 1, 1, 0, 1.1}), 1e-5);
    }

    // The trait has then risen through the tree, so the likely ancestors lie far below the Brownian ones.
    void recoversAStrongEffectFromItsOwnTrees() {
        const DiffusionRates truth{Shape::Sigmoid, 0.3, 2, 0, 1.5, 0.2, 0, 0.3};
        const SurvivalGrid grid(truth, 0.7, 1, {{-12, 12}, 200, 8, 60});
        Random random(1);
        std::optional<SimulatedTree> grown;
        while (!(grown = grid.simulate(-1, {400, 800}, random))) {
        }
        TipStates trait{.measurements = grown->measurements};
        std::ranges::for_each(trait.measurements, [](Measurement& tip) { tip.error = 1e-3; });
        const Likelihood likelihood(grown->tree, trait, modelFor("quasse-sigmoid", trait), {0.7});
        const std::vector<double> values{0.3, 2, 0, 1.5, 0.2, 0.3};
        const Fit fit = climbFrom(likelihood, {values}, {});
        QVERIFY(std::isfinite(likelihood(values)) && fit.loglik < likelihood(values) + 8);
        VERIFY_NEAR(likelihood.model().speciationAt(fit.values, std::array{2.0})[0], truth.speciation(2), 0.3);
        VERIFY_NEAR(fit.values[5], 0.3, 0.04);
    }

    void oneRateAtZeroLeavesTheOtherBounded() {
        const Likelihood likelihood = test::likelihoodOf(test::measuredDataset(25, 4), "quasse-linear");
        const std::vector<Range> intervals =
            profileIntervals(likelihood, maximiseLikelihood(likelihood, {}, 1, {}), {});
        QCOMPARE(std::min(intervals[0].low, intervals[1].low), 0.0);
        QVERIFY(std::ranges::all_of(intervals, [](Range each) { return std::isfinite(each.high - each.low); }));
    }

    void unitsChangeNothingElse() {
        Dataset data = test::measuredDataset(60, 2);
        const Fit first = maximiseLikelihood(test::likelihoodOf(data, "quasse-linear"), {}, 1, {});
        for (Measurement& tip : data.states.measurements) {
            tip = {500 - 100 * tip.value, 100 * tip.error};
        }
        const Fit second = maximiseLikelihood(test::likelihoodOf(data, "quasse-linear"), {}, 1, {});
        VERIFY_NEAR(second.loglik + 60 * std::log(100), first.loglik, 0.01);
        VERIFY_NEAR(second.values[0], first.values[1], 0.02);
    }

    void brownianMotionFindsItsRateAndItsError() {
        Dataset data = test::measuredDataset(3000, 1, 0.5);
        std::ranges::for_each(data.states.measurements, [](Measurement& tip) { tip.error = NAN; });
        const BrownianRates rates = fitBrownian(data.tree, data.states);
        const auto loglikAt = [&](const BrownianRates& each) {
            return BrownianTrait(data.tree, data.states.measurements, each).loglik();
        };
        // Twice the lead over the truth is chi-squared with two degrees of freedom.
        const double lead = loglikAt(rates) - loglikAt({1, 0, 0.25});
        QVERIFY(lead > 0 && lead < 7);
        const auto same = BrownianTrait(data.tree, data.states.measurements, rates)
                              .withContrasts(data.states.measurements, std::identity());
        VERIFY_NEAR(same[7].value, data.states.measurements[7].value, 1e-9);
    }

    void refusesWhatTheGridCannotHold() {
        const Likelihood likelihood = test::likelihoodOf(test::measuredDataset(40, 1), "quasse-linear");
        VERIFY_CONTAINS(test::refusalOf([&] {
                            likelihood.atUsersValues(std::array{1.0, 2.0, 0.0, 1e9});
                        }),
                        "cannot hold");
    }
};

RAMIFY_TEST(QuasseTest)
#include "quasse_test.moc"
