#include "../fitting/samples.h"
#include "rates/analysis/comparison.h"
#include "rates/process/neutral_trait.h"
#include "rates/process/reconstructed.h"
#include "support/newick_trees.h"
#include "tree/measures.h"

#include <map>
#include <numeric>

using namespace ramify;

class TraitEvidenceTest : public QObject {
    Q_OBJECT

    static Dataset pureBirth(int tips, std::uint64_t seed) {
        Dataset data = test::grownDataset(makeModel("bd", {}), {1, 0}, tips, seed);
        data.states = {{"a", "b"}, std::vector(tips, onlyState(0))};
        return data;
    }

    static void flipCoins(TipStates& trait, Random& random) {
        std::ranges::generate(trait.tips, [&] { return onlyState(static_cast<int>(random.below(2))); });
    }

private slots:
    void neutralTraitsComeAsOftenAsTheirLikelihoodSays() {
        const DatedTree tree = test::datedTree("((a:1,b:1):2,c:3);");
        for (const std::vector<double>& frequencies : {std::vector{0.3, 0.7}, std::vector{0.2, 0.5, 0.3}}) {
            const std::size_t states = frequencies.size();
            NeutralTrait process(tree, std::vector(states, 1.0 / static_cast<double>(states)));
            process.setRates({frequencies, 0.2, 0.1, 0.05, 2, 0.4});
            std::map<std::vector<StateSet>, double> seen;
            Random random(1);
            constexpr int draws = 2000;
            const double whole = process.prune(std::vector<StateSet>(3, ~StateSet{0}));
            const std::vector<double> root = process.rootWeights();
            process.condition({});
            for (int draw = 0; draw < draws; ++draw) {
                const TraitBundle bundle = process.simulate(root, random);
                for (std::size_t trait = 0; trait < TraitBundle::size; ++trait) {
                    seen[bundle.tipsOf(trait)] += 1.0 / draws / TraitBundle::size;
                }
            }
            QCOMPARE(seen.size(), states * states * states);
            for (const auto& [tips, share] : seen) {
                VERIFY_NEAR(share, std::exp(process.prune(tips) - whole), 0.004);
            }
        }
    }

    void aBundleCountsAsItsTraitsDoAlone() {
        Random random(1);
        const DatedTree tree = makeModel("bd", {}).simulate(std::vector{1.0, 0.2}, {1}, 700, random).value().tree;
        NeutralTrait process(tree, {0.2, 0.5, 0.3});
        process.setRates({{0.2, 0.5, 0.3}, 0.3, 0.01, 0.02, 2, 0.1});
        process.condition({});
        TraitBundle bundle = process.simulate(std::vector(6, 1.0), random);
        for (std::size_t tip = 0; tip < 700; tip += 9) {
            bundle.allow(tip, tip % 2 == 0 ? 3 : 7);
        }
        for (std::size_t trait = 0; trait < TraitBundle::size; ++trait) {
            const std::vector<StateSet> tips = bundle.tipsOf(trait);
            QCOMPARE(bundle.fewestChanges(tree)[trait], fewestChanges(tree, tips));
            QCOMPARE(bundle.tipsIn(1)[trait], std::ranges::count(tips, onlyState(1)));
        }
    }

    void theTestKeepsItsLevel() {
        int rejections = 0;
        int covered = 0;
        for (std::uint64_t seed = 1; seed <= 60; ++seed) {
            const Dataset data =
                test::grownDataset(test::twoStateModel("cid2"), {0.4, 1.2, 0.1, 0.1, 0.2, 0.2, 0.05}, 100, seed);
            const TraitTest found = testTrait(data.tree, data.states, {1}, seed, {});
            rejections += found.p <= 0.05 ? 1 : 0;
            covered += found.interval.low > 1 || found.interval.high < 1 ? 0 : 1;
        }
        QVERIFY(rejections <= 7 && covered >= 53);
    }

    void measuresAnEffect() {
        const Dataset data = test::grownDataset(test::twoStateModel("bisse"), {0.4, 1.2, 0, 0, 0.1, 0.2}, 600, 1);
        const TraitTest found = testTrait(data.tree, data.states, {1}, 1, {});
        const double truth = found.state == 1 ? 3 : 1.0 / 3;
        QVERIFY(found.p <= 0.01 && found.fisseP <= 0.05);
        QVERIFY(found.interval.low < truth && truth < found.interval.high && found.detectable < 3);
    }

    void aStateThatIsSampledLessIsFasterThanItLooks() {
        const Dataset data = test::grownDataset(test::twoStateModel("bisse-null"), {1, 0, 0.2, 0.2}, 800, 1);
        const auto firstOverSecond = [](const TraitTest& found) {
            return found.state == 0 ? found.ratio : 1 / found.ratio;
        };
        const TraitTest uneven = testTrait(data.tree, data.states, {0.1, 1}, 1, {});
        QVERIFY(uneven.p <= 0.05);
        QVERIFY(firstOverSecond(uneven) > 1.5 * firstOverSecond(testTrait(data.tree, data.states, {1}, 1, {})));
    }

    void coinFlipsOnAStarAreNotSupported() {
        Random random(1);
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            Dataset data = pureBirth(80, seed);
            std::vector<DatedTree::Split> splits = data.tree.splits();
            for (DatedTree::Split& split : splits) {
                split.age += 20 * data.tree.crownAge();
            }
            data.tree = DatedTree(splits);
            flipCoins(data.states, random);
            QVERIFY(compare(data, {.methods = {Method::MaximumLikelihood}, .sampling = {{1}, {}}}, {}).verdict !=
                    Comparison::Verdict::Supported);
        }
    }

    // Where the trait does nothing and the tips tell nothing, changes fall on the branches as a Poisson process.
    void mapsOfUnknownTipsCountChangesAtTheirRate() {
        Dataset data = pureBirth(40, 1);
        std::ranges::fill(data.states.tips, data.states.anyState());
        const ReconstructedProcess process({{1, 1}, {0.3, 0.3}, {0, 0.2, 0.2, 0}, {0, 1}}, {}, {1, 1},
                                           data.tree.crownAge());
        Random random(1);
        double changes = 0;
        for (const ChangeMap& map :
             process.mapChanges(data.tree, data.states.tips, std::array{0.5, 0.5}, 2000, random)) {
            changes += std::reduce(map.counts.begin(), map.counts.end()) / 2000.0;
        }
        VERIFY_NEAR(changes / (0.2 * data.tree.totalLength()), 1, 0.04);
    }

    void changesThatOutnumberTheBranchesAreNotCounted() {
        const Dataset data = test::bisseDataset(150, 2);
        const Likelihood likelihood = test::likelihoodOf(data, "bisse-null");
        const auto countsAt = [&](double changesPerBranch) {
            const double change = changesPerBranch * data.tree.nodeCount() / data.tree.totalLength();
            const Fit fit{{1, 0.2, change, change}, 0, {}};
            return !mapTraitChanges({{likelihood, fit}}, 1, {}).steps.empty();
        };
        QVERIFY(countsAt(0.1) && !countsAt(4));
    }

    void mapsNeedAtLeastTheFewestChanges() {
        const Dataset data = test::bisseDataset(150, 2);
        const Comparison comparison = compare(
            data, {.methods = {Method::MaximumLikelihood}, .comparedModels = {"bisse"}, .sampling = {{1}, {}}}, {});
        const std::vector<TraitChanges::State>& states = comparison.changes.states;
        const double fewest = fewestChanges(data.tree, data.states.tips);
        const double mapped = states.at(0).origins.median + states.at(1).origins.median;
        QVERIFY(mapped >= fewest - 1 && mapped < 2 * fewest + 3);
    }
};

RAMIFY_TEST(TraitEvidenceTest)
#include "rates/families/registry.h"
#include "trait_test.moc"
