#include "base/installation.h"
#include "rates/neural/device_check.h"
#include "rates/neural/module.h"
#include "rates/neural/torch/forward.h"
#include "support/random_trees.h"
#include "support/test.h"

#include <numeric>

using namespace ramify;

class BackendTest : public QObject {
    Q_OBJECT

private slots:
    void theTwoBackEndsAgreeOnEveryBundledNetwork() {
        if (!hasModule()) {
            QSKIP("This build has only one back end.");
        }
        for (const auto& folder : std::filesystem::directory_iterator(dataFolder() / "models")) {
            const Bundle bundle = readBundle(folder);
            const DeviceCheck check = checkDevice(bundle, batchForCheck(bundle.card, 4), false);
            QVERIFY2(check.passed(), (bundle.card.name + ' ' + std::to_string(check.outputGap)).c_str());
        }
    }

    void messagesReachAncestorsAndDescendantsOnly() {
        constexpr std::ptrdiff_t width = Layout::graphFeatures;
        // Node 2 has the child 0, and the root 3 has the children 1 and 2.
        const std::vector<std::int64_t> parents{2, 3, 3, -1};
        std::vector<float> features(4 * width);
        std::fill_n(features.begin() + 2 * width, width, 1.0F);
        passMessages(features.data(), parents.data(), 4, false);
        const auto reached = [&](std::ptrdiff_t feature) {
            std::string nodes;
            for (int node = 0; node < 4; ++node) {
                nodes += features[node * width + feature] > 0 ? std::to_string(node) : "";
            }
            return nodes;
        };
        QCOMPARE(reached(0), "2");
        QCOMPARE(reached(width / 2), "23");
        QCOMPARE(reached(width - 1), "02");
    }

    void theGradientOfMessagesIsTheirTranspose() {
        Random random(1);
        const DatedTree tree = test::simulatedTrees("bd", 1, {30, 30}, 1)[0].tree;
        std::vector<std::int64_t> parents(29, -1);
        for (NodeId node = 30; node < tree.root(); ++node) {
            parents[node - 30] = tree.parent(node) - 30;
        }
        std::array<std::vector<float>, 2> given;
        for (std::vector<float>& features : given) {
            features.resize(parents.size() * Layout::graphFeatures);
            std::ranges::generate(features, [&] { return random.normal(); });
        }
        auto [forward, backward] = given;
        passMessages(forward.data(), parents.data(), 29, false);
        passMessages(backward.data(), parents.data(), 29, true);
        VERIFY_NEAR(std::inner_product(forward.begin(), forward.end(), given[1].begin(), 0.0),
                    std::inner_product(backward.begin(), backward.end(), given[0].begin(), 0.0), 1e-3);
    }
};

RAMIFY_TEST(BackendTest)
#include "backend_test.moc"
