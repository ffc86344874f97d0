#include "base/files.h"
#include "base/parallel.h"
#include "io/newick_writer.h"
#include "io/tree_set.h"
#include "rates/neural/encode/cdv.h"
#include "rates/neural/examples.h"
#include "rates/neural/network.h"
#include "rates/neural/training.h"
#include "support/random_trees.h"
#include "support/test.h"

using namespace ramify;

class TrainingTest : public QObject {
    Q_OBJECT

    static Recipe smallRecipe(const std::string& architecture, std::size_t trees) {
        Recipe recipe;
        recipe.architecture = architecture;
        recipe.models = {"bisse-simple"};
        recipe.tips = {20, 40};
        recipe.sampling = {0.5, 1};
        recipe.trees = trees;
        recipe.heldOut = 200;
        return recipe;
    }

    static NetworkCard train(const Recipe& recipe, const std::filesystem::path& folder) {
        return trainNetwork(recipe, folder, Device::Cpu, [](const auto&) {}, {});
    }

private slots:
    void everyArchitectureLearns_data() {
        QTest::addColumn<QString>("architecture");
        for (const Architecture& architecture : architectures()) {
            QTest::newRow(architecture.name.c_str()) << architecture.name.c_str();
        }
    }
    void everyArchitectureLearns() {
        QFETCH(QString, architecture);
        const test::ScratchFolder scratch;
        std::vector<LossPoint> losses;
        trainNetwork(smallRecipe(architecture.toStdString(), 2048), scratch / "net", Device::Cpu,
                     [&](const auto& history) { losses = history; }, {});
        QVERIFY(losses.back().validation < losses.front().validation);
        QCOMPARE(readBundle(scratch / "net").card.architecture, architecture.toStdString());
        QVERIFY(!std::filesystem::exists(checkpointFile(scratch / "net")));
    }

    void aResumedTrainingEqualsAnUnbrokenOne() {
        const test::ScratchFolder scratch;
        Recipe recipe = smallRecipe("gnn", 2048);
        recipe.tips = {20, 200};
        recipe.repeats = 2;
        withThreads(1, [&] { train(recipe, scratch / "whole"); });

        std::stop_source stop;
        const auto stopHalfway = [&](const std::vector<LossPoint>& history) {
            if (history.size() == 2) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, trainNetwork(recipe, scratch / "broken", Device::Cpu, stopHalfway, Job(stop.get_token(), {})));
        VERIFY_CONTAINS(test::refusalOf([&] { train(smallRecipe("gnn", 4096), scratch / "broken"); }),
                        "other settings");
        train(recipe, scratch / "broken");
        QVERIFY(readBytes(scratch / "broken/weights.safetensors") == readBytes(scratch / "whole/weights.safetensors"));
        VERIFY_CONTAINS(test::refusalOf([&] { train(recipe, scratch / "whole"); }), "already holds a network");
    }

    void trainingStopsAfterTenRoundsWithoutGain() {
        std::vector<LossPoint> history{{1, 0, 2.0}, {2, 0, 1.0}};
        history.resize(11, {3, 0, 1.5});
        QVERIFY(!shouldStopEarly(history));
        history.push_back(history.back());
        QVERIFY(shouldStopEarly(history));
    }

    void anOutsideSetsColumnsAreLearnt_data() {
        QTest::addColumn<bool>("ratesNamed");
        QTest::newRow("free of the unit") << true;
        QTest::newRow("tied to the unit") << false;
    }
    void anOutsideSetsColumnsAreLearnt() {
        QFETCH(bool, ratesNamed);
        const test::ScratchFolder scratch;
        std::vector<SetEntry> entries = test::simulatedTrees("bd", 1500, {30, 60}, 7);
        TreeSetWriter writer(scratch / "outside", {"tempo"});
        for (SetEntry& entry : entries) {
            entry.truth.resize(1);
        }
        writer.add(entries, {});
        writer.commit();
        Recipe recipe;
        recipe.set = scratch / "outside";
        recipe.trees = 20'000;
        if (ratesNamed) {
            recipe.rates = {"tempo"};
        }
        // The rate is uniform on 0.01 to 0.5, so a constant guess errs by 0.12.
        QVERIFY(train(recipe, scratch / "net").outputs.at(0).meanAbsoluteError < 0.07);

        const Network network(readBundle(scratch / "net"), Device::Cpu);
        const SetEntry inYears = test::disguised(entries[0], 1e6);
        QCOMPARE(reasonsUnsuited(network.card(), observationOf(inYears)).empty(), ratesNamed);
        if (ratesNamed) {
            const auto predictions = network.predict({observationOf(entries[0]), observationOf(inYears)}, false, {});
            VERIFY_NEAR(predictions[1].values[0] * 1e6, predictions[0].values[0], 1e-4);
        }
    }

    void anOutsideSetsTraitMayHaveSeveralStatesOrBeMeasured_data() {
        QTest::addColumn<bool>("measured");
        QTest::newRow("three states") << false;
        QTest::newRow("a measurement") << true;
    }
    void anOutsideSetsTraitMayHaveSeveralStatesOrBeMeasured() {
        QFETCH(bool, measured);
        const test::ScratchFolder scratch;
        Random random(3);
        std::string trees;
        std::string table = "sampling\tshare\n";
        for (const SetEntry& entry : test::simulatedTrees("bd", 2000, {60, 60}, 7)) {
            // Only the trait tells of the share, by how often it has its third state or its higher mean.
            const double share = random.uniform();
            table += fmt::format("1\t{}\n", share);
            char last = 0;
            for (const char next : toNewick(entry.tree)) {
                if (next == ':' && last != ')') {
                    const bool third = random.uniform() < share;
                    trees += random.uniform() < 0.05 ? ""
                             : measured ? fmt::format("[&&NHX:value={}]", random.normal() - (third ? 5 : 9))
                                        : fmt::format("[&&NHX:state={}]", third ? 2 : random.below(2));
                }
                trees += last = next;
            }
            trees += '\n';
        }
        writeFile(scratch / "outside.nwk.gz", trees);
        writeFile(scratch / "outside.tsv", table);
        Recipe recipe;
        recipe.set = scratch / "outside";
        recipe.rates.emplace();
        recipe.trees = 8000;
        const NetworkCard card = train(recipe, scratch / "net");
        // A constant guess errs by 0.25.
        QVERIFY(card.outputs.at(0).meanAbsoluteError < 0.1);
        QCOMPARE(readBundle(scratch / "net").card.measured, measured);
        QCOMPARE(card.stateLabels.size(), measured ? 0U : 3U);
        const auto& rises = card.importance.at(0).rises;
        QVERIFY(rises.at("trait") > 1 && rises.at("branch lengths") < 0.5);
        recipe.architecture = "cnn-nodes";
        VERIFY_CONTAINS(test::refusalOf([&] { train(recipe, scratch / "other"); }), "only gnn");
    }
};

RAMIFY_TEST(TrainingTest)
#include "training_test.moc"
