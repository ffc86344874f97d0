#include "base/files.h"
#include "base/installation.h"
#include "rates/neural/bundle.h"
#include "rates/neural/network.h"
#include "support/test.h"

using namespace ramify;

class BundleTest : public QObject {
    Q_OBJECT

    /// The refusal of a copy of a bundled network in which one file was changed.
    static std::string refusalAfter(const std::string& file, const std::function<void(std::string&)>& change) {
        const test::ScratchFolder scratch;
        std::filesystem::copy(dataFolder() / "models/bd", scratch / "mine");
        std::string bytes = readBytes(scratch / "mine" / file);
        change(bytes);
        writeFile(scratch / "mine" / file, bytes);
        return test::refusalOf([&] { const Network network(readBundle(scratch / "mine"), Device::Cpu); });
    }

    static auto replacing(const std::string& from, const std::string& to) {
        return [=](std::string& text) { text.replace(text.find(from), from.size(), to); };
    }

private slots:
    void safetensorsHaveTheDocumentedLayout() {
        const std::string header = "{\"w\":{\"dtype\":\"F32\",\"shape\":[1,2],\"data_offsets\":[0,8]}}";
        const std::string bytes = static_cast<char>(header.size()) + std::string(7, 0) + header +
                                  std::string{0, 0, '\x80', '\x3f', 0, 0, 0, '\xc0'};
        const Safetensors read = decodeSafetensors(bytes, "f");
        QCOMPARE(read.arrays.at("w").shape, (std::vector<std::int64_t>{1, 2}));
        QCOMPARE(read.arrays.at("w").values, (std::vector{1.0F, -2.0F}));
        QCOMPARE(decodeSafetensors(encodeSafetensors(read), "f").arrays.at("w").values, read.arrays.at("w").values);
        for (std::size_t length = 0; length < bytes.size(); ++length) {
            VERIFY_CONTAINS(test::refusalOf([&] { decodeSafetensors(bytes.substr(0, length), "cut"); }), "cut");
        }
    }

    void aBundleOfFormat1GivesTheEstimatesOfItsRelease() {
        const Network network(readBundle(test::sourceFile("tests/core/rates/neural/format-1")), Device::Cpu);
        QCOMPARE(network.card().model, "bd");
        QCOMPARE(network.card().architecture, "ffnn-ss");
        std::vector<DatedTree::Split> comb(23);
        for (NodeId tip = 1; tip < 24; ++tip) {
            comb[tip - 1] = {{tip == 1 ? 0 : 22 + tip, tip}, (tip + 1) * (tip + 1) / 50.0};
        }
        const Prediction prediction = network.predict({{DatedTree(comb), {}, {0.8}}}, true, {})[0];
        VERIFY_NEAR(prediction.values[0], 0.384352, 1e-5);
        VERIFY_NEAR(prediction.intervals[1].high, 0.505390, 1e-5);
    }

    void damageIsRefusedByNameAndCause() {
        QCOMPARE(refusalAfter("card.json", [](std::string&) {}), "");
        VERIFY_CONTAINS(refusalAfter("weights.safetensors", [](std::string& bytes) { bytes[bytes.size() - 4] ^= 1; }),
                        "weights.safetensors: the file is damaged");
        VERIFY_CONTAINS(
            refusalAfter("weights.safetensors", [](std::string& bytes) { bytes = "PK\3\4 a pickled model"; }),
            "weights.safetensors");
        VERIFY_CONTAINS(refusalAfter("card.json", [](std::string& text) { text.resize(200); }), "the card is damaged");
        VERIFY_CONTAINS(refusalAfter("card.json", replacing("ramify-network", "keras")),
                        "not the card of a Ramify network");
        VERIFY_CONTAINS(refusalAfter("card.json", replacing("\"format_version\": 2", "\"format_version\": 3")),
                        "format version 3");
        VERIFY_CONTAINS(refusalAfter("card.json", replacing("\"cnn-nodes\"", "\"transformer\"")),
                        "no architecture 'transformer'");
        VERIFY_CONTAINS(refusalAfter("card.json", replacing("\"name\": \"mu\"", "\"name\": \"lambda\"")),
                        "do not determine its model");
        VERIFY_CONTAINS(test::refusalOf([] { readBundle(dataFolder()); }), "not a Ramify network");
    }

    void bundledNetworksAreWholeSmallAndCalibrated() {
        std::uintmax_t bytes = 0;
        int networks = 0;
        for (const auto& folder : std::filesystem::directory_iterator(dataFolder() / "models")) {
            const NetworkCard card = Network(readBundle(folder), Device::Cpu).card();
            QCOMPARE(card.name, folder.path().filename().string());
            for (const NetworkOutput& output : card.outputs) {
                for (const double coverage : output.coverage) {
                    QVERIFY2(coverage >= 0.93 && coverage <= 0.97, (card.name + " " + output.name).c_str());
                }
            }
            for (const auto& file : std::filesystem::directory_iterator(folder)) {
                bytes += file.file_size();
            }
            ++networks;
        }
        QCOMPARE(networks, 13);
        QVERIFY(bytes < 25'000'000);
    }
};

RAMIFY_TEST(BundleTest)
#include "bundle_test.moc"
