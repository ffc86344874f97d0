#include "rates/families/registry.h"
#include "rates/fitting/adequacy.h"
#include "rates/process/simulator.h"
#include "support/newick_trees.h"
#include "support/test.h"

#include <numeric>

using namespace ramify;

class AdequacyTest : public QObject {
    Q_OBJECT

    const Model m_bisse = makeModel("bisse", {"a", "b"});
    const Model m_birthDeath = makeModel("bd", {});
    const std::vector<double> m_twoStates{1, 0.6, 0.2, 0.2, 0.1, 0.1};
    const std::vector<double> m_pureBirth{1, 0};

    static std::optional<Adequacy> adequacyOf(const DatedTree& tree, const TipStates& states, const Model& model,
                                              std::span<const double> values, double sampling, std::uint64_t seed) {
        return checkAdequacy(tree, states, {tree, states, model, {sampling}}, values, seed, {});
    }

private slots:
    void theTrueModelIsRarelyRejected() {
        int rejected = 0;
        for (std::uint64_t seed = 0; seed < 30; ++seed) {
            Random random(99, seed);
            const SimulatedTree data = m_bisse.simulate(m_twoStates, {0.8}, 40, random).value();
            rejected +=
                adequacyOf(data.tree, {{"a", "b"}, data.states}, m_bisse, m_twoStates, 0.8, seed)->poor() ? 1 : 0;
        }
        QVERIFY(rejected <= 4);
    }

    void hiddenDifferencesInRatesAreRejected() {
        Random random(5);
        const SimulatedTree data =
            simulateTree({{2, 0.1}, {0, 0}, {0, 0.5, 0.01, 0}, {0, 0}}, {1}, 400, random).value();
        const double yule = (data.tree.tipCount() - 2) / data.tree.totalLength();
        const Adequacy adequacy = adequacyOf(data.tree, {}, m_birthDeath, std::array{yule, 0.0}, 1, 1).value();
        QVERIFY(adequacy.poor());
        QVERIFY(adequacy.statistics[0].rejects);
        VERIFY_CONTAINS(adequacy.statistics[0].symptom, "clades that differ");
    }

    void statisticsHaveTheirClosedForms() {
        const DatedTree tree = test::datedTree("(a:4,(b:3,(c:1,d:1):2):1);");
        const Adequacy adequacy = adequacyOf(tree, {{"x", "y"}, {1, 2, 1, 1}}, m_bisse, m_twoStates, 1, 1).value();
        // The tree has grown to lengths of 2 and 8 at its later splits, and ends with 12.
        VERIFY_NEAR(adequacy.statistics[1].observed, (5.0 - 6) / (12 * std::sqrt(1 / 24.0)), 1e-12);
        // The tips' equal-splits lengths are 4, 3.5, 2.25 and 2.25.
        VERIFY_NEAR(adequacy.statistics[4].observed, 0.25865, 1e-4);
        QCOMPARE(adequacy.statistics[5].observed, 0.75);
        QCOMPARE(adequacy.statistics[6].observed, 1.0);
        QCOMPARE(adequacy.lineages.front().observed, 4.0);
        QCOMPARE(adequacy.lineages.back().observed, 1.0);
    }

    // That holds over the crown ages that clades of one size have.
    void gammaIsStandardNormalUnderPureBirth() {
        Random random(3);
        std::vector<double> gammas;
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const DatedTree tree = m_birthDeath.simulate(m_pureBirth, {1}, 60, random)->tree;
            append(gammas, adequacyOf(tree, {}, m_birthDeath, m_pureBirth, 1, seed)->statistics[1].simulated);
        }
        VERIFY_NEAR(std::accumulate(gammas.begin(), gammas.end(), 0.0) / 20000, 0, 0.15);
        VERIFY_NEAR(std::inner_product(gammas.begin(), gammas.end(), gammas.begin(), 0.0) / 20000, 1, 0.2);
    }

    void aCladeThatCannotGrowSoLargeIsNotChecked() {
        Random random(3);
        const SimulatedTree data = m_bisse.simulate(m_twoStates, {1}, 200, random).value();
        QVERIFY(
            !adequacyOf(data.tree, {{"a", "b"}, data.states}, m_bisse, std::array{0.1, 0.1, 0.2, 0.2, 0.1, 0.1}, 1, 1));
    }

    void simulationsBeginAtTheCrownInTheRootsState() {
        const DatedTree tree = test::datedTree("((a:1,b:1):1,(c:1.5,(d:1,e:1):0.5):0.5);");
        const TipStates states{{"x", "y"}, {1, 1, 2, 2, 1}};
        for (const int root : {0, 1}) {
            const Likelihood likelihood(tree, states, m_bisse, {0.001}, {Conditioning::Root::State, root});
            const Simulator simulator = likelihood.simulator(std::array{500.0, 500.0, 499.9, 499.9, 1e-6, 1e-6});
            Random random(1);
            const SimulatedTree simulated = simulator(random).value();
            QCOMPARE(simulated.tree.crownAge(), 2.0);
            QCOMPARE(simulated.states, std::vector(simulated.states.size(), onlyState(root)));
        }
    }
};

RAMIFY_TEST(AdequacyTest)
#include "adequacy_test.moc"
