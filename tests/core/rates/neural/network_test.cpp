#include "base/installation.h"
#include "numeric/statistics.h"
#include "rates/neural/examples.h"
#include "rates/neural/module.h"
#include "rates/neural/network.h"
#include "rates/neural/scores.h"
#include "support/random_trees.h"
#include "support/test.h"

#include <numeric>

using namespace ramify;

class NetworkTest : public QObject {
    Q_OBJECT

    static Network bundled(const QString& name) {
        return {readBundle(dataFolder() / "models" / name.toStdString()), Device::Cpu};
    }

    static Prediction predictOne(const Network& network, const SetEntry& entry) {
        return network.predict({observationOf(entry)}, true, {})[0];
    }

    /// In the range of the network, with unknown tips and sampling by state where it takes them.
    static std::vector<SetEntry> treesFor(const NetworkCard& card, std::size_t count) {
        return simulateDesign({.model = makeModel(card.ownModel(), {"1", "2"}),
                               .tips = {card.range.tips.low, 500},
                               .samplingPerState = card.range.samplingPerState,
                               .unknownShare = card.range.unknownShare},
                              count, 12345, {});
    }

    static void addNetworkRows(const std::vector<const char*>& names) {
        QTest::addColumn<QString>("name");
        for (const char* name : names) {
            QTest::newRow(name) << name;
        }
    }

private slots:
    void disguisesChangeOnlyLabelsAndUnit_data() {
        addNetworkRows({"bd", "bisse-simple", "bisse", "clads", "protracted", "bd-cnn-cdv", "bd-ffnn-ss", "bd-ffnn-cdv",
                        "bisse-simple-cnn-cdv", "bisse-simple-ffnn-cdv", "bisse-simple-cnn-cdv-less"});
    }
    void disguisesChangeOnlyLabelsAndUnit() {
        QFETCH(QString, name);
        const Network network = bundled(name);
        const std::vector<NetworkOutput>& outputs = network.card().outputs;
        for (const SetEntry& entry : treesFor(network.card(), 6)) {
            SetEntry other = test::disguised(entry, 1000);
            for (StateSet& set : other.states.tips) {
                set = std::array<StateSet, 4>{0, 2, 1, 3}[set];
            }
            std::reverse(other.sampling.begin(), other.sampling.end());
            const Prediction original = predictOne(network, entry);
            const Prediction changed = predictOne(network, other);
            for (std::size_t output = 0; output < outputs.size(); ++output) {
                const auto [mirror, sign] = network.rules().mirror(output);
                const double factor = sign * std::pow(1000, -outputs[output].timePower);
                const auto [low, high] = changed.intervals[mirror];
                const double tolerance = 1e-3 * (original.intervals[output].high - original.intervals[output].low);
                VERIFY_NEAR(factor * changed.values[mirror], original.values[output], tolerance);
                VERIFY_NEAR(factor * (sign > 0 ? low : high), original.intervals[output].low, tolerance);
                VERIFY_NEAR(factor * (sign > 0 ? high : low), original.intervals[output].high, tolerance);
            }
        }
    }

    void freshTreesAreCovered_data() {
        addNetworkRows({"bd", "bisse-simple", "bisse", "clads", "protracted", "bd-cnn-cdv", "bisse-simple-cnn-cdv"});
    }
    void freshTreesAreCovered() {
        QFETCH(QString, name);
        const Network network = bundled(name);
        const std::vector<SetEntry> entries = treesFor(network.card(), 400);
        const std::vector<Prediction> predictions = network.predict(observationsOf(entries), true, {});
        for (std::size_t output = 0; output < network.card().outputs.size(); ++output) {
            double covered = 0;
            for (std::size_t tree = 0; tree < entries.size(); ++tree) {
                covered += predictions[tree].intervals[output].contains(entries[tree].truth[output]) ? 1 : 0;
            }
            VERIFY_NEAR(covered / 400, 0.95, 0.04);
        }
    }

    void theClassifierGivesProbabilitiesThatIgnoreDisguises() {
        const Network network = bundled("classifier");
        for (const SetEntry& entry : treesFor(network.card(), 10)) {
            const std::vector<double> probabilities = predictOne(network, entry).values;
            VERIFY_NEAR(std::accumulate(probabilities.begin(), probabilities.end(), 0.0), 1, 1e-12);
            VERIFY_NEAR(predictOne(network, test::disguised(entry, 0.01)).values[2], probabilities[2], 1e-3);
        }
    }

    void aClassifierIsCalibratedAndBeatsChance_data() { addNetworkRows({"classifier", "scenario"}); }
    void aClassifierIsCalibratedAndBeatsChance() {
        QFETCH(QString, name);
        const Network network = bundled(name);
        const std::vector<SetEntry> entries = treesFor(network.card(), 600);
        ClassScore score;
        auto entry = entries.begin();
        for (const Prediction& prediction : network.predict(observationsOf(entries), false, {})) {
            score.add(prediction.values, static_cast<std::size_t>(entry++->truth[0]));
        }
        QVERIFY(score.calibrationError() < 0.06);
        QVERIFY(score.accuracy() > 0.6);
    }

    void everyBranchIsCoveredWhateverTheDisguise() {
        const Network network = bundled("clads");
        const std::vector<SetEntry> entries = treesFor(network.card(), 200);
        double tips = 0;
        double inner = 0;
        for (const SetEntry& entry : entries) {
            const Prediction prediction = predictOne(network, entry);
            const auto coverage = [&](NodeId first, NodeId end) {
                return scoreBranches(prediction.speciation, prediction.speciationIntervals, entry.speciation, first,
                                     end)
                           .coverage /
                       200;
            };
            tips += coverage(0, entry.tree.tipCount());
            inner += coverage(entry.tree.tipCount(), entry.tree.root());
        }
        VERIFY_NEAR(tips, 0.95, 0.02);
        VERIFY_NEAR(inner, 0.95, 0.02);
        const auto rates = [&](const SetEntry& entry) {
            return sortedOver(predictOne(network, entry).speciation, [](double rate) { return rate; });
        };
        const std::vector<double> original = rates(entries[0]);
        const std::vector<double> changed = rates(test::disguised(entries[0], 1000));
        for (std::size_t node = 0; node < original.size(); ++node) {
            VERIFY_NEAR(1000 * changed[node] / original[node], 1, 1e-3);
        }
    }

    void theRepresentationRaisesOneFalseAlarmInTwenty_data() { addNetworkRows({"bd", "clads", "bisse"}); }
    void theRepresentationRaisesOneFalseAlarmInTwenty() {
        QFETCH(QString, name);
        const Network network = bundled(name);
        const std::vector<SetEntry> entries = treesFor(network.card(), 600);
        double alarms = 0;
        for (const Prediction& prediction : network.predict(observationsOf(entries), false, {})) {
            alarms += likenessOf(network.bundle().representation, prediction.represented) <= 0.05 ? 1.0 / 600 : 0;
        }
        VERIFY_NEAR(alarms, 0.05, 0.03);
    }

    void treesOutsideTheRangeAreNamed() {
        const NetworkCard card = readCard(dataFolder() / "models/bisse-simple-cnn-cdv");
        SetEntry entry = test::simulatedTrees("bisse-simple", 1, {50, 50}, 1)[0];
        entry.states.tips[0] = entry.states.anyState();
        entry.sampling = {0.005, 0.5};
        const std::vector<std::string> reasons = reasonsUnsuited(card, observationOf(entry));
        QCOMPARE(reasons.size(), 4U);
        VERIFY_CONTAINS(reasons[0], "200 to 500 tips, and this one has 50");
        VERIFY_CONTAINS(reasons[1], "not 0.005");
    }

    void cudaIsUsedOrRefusedClearly() {
        const bool present = hasModule() && automaticDevice() == "CUDA";
        const std::string refusal = test::refusalOf([] { requireDevice(Device::Cuda); });
        QCOMPARE(refusal.find(hasModule() ? "no CUDA device" : noModuleNote) != std::string::npos, !present);
    }
};

RAMIFY_TEST(NetworkTest)
#include "network_test.moc"
