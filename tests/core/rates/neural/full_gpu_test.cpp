#include "base/installation.h"
#include "rates/neural/examples.h"
#include "rates/neural/network.h"
#include "rates/neural/training.h"
#include "support/random_trees.h"
#include "support/test.h"

using namespace ramify;

class FullGpuTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QVERIFY(selectModule(FULL_GPU_MODULE)); }

    void anEstimateGoesOnWithoutItUnlessItWasDemanded() {
        const Bundle bundle = readBundle(dataFolder() / "models/bd");
        const auto entries = test::simulatedTrees("bd", 1, {50, 50}, 1);
        const auto estimate = [&](const Network& network) {
            return network.predict(observationsOf(entries), false, {})[0].values;
        };
        const Network automatic(bundle, Device::Auto);
        QCOMPARE(automatic.device(), "CUDA");
        QCOMPARE(estimate(automatic), estimate({bundle, Device::Cpu}));
        QCOMPARE(automatic.device(), "CPU");
        VERIFY_CONTAINS(test::refusalOf([&] {
                            estimate({bundle, Device::Cuda});
                        }),
                        "failed on the GPU: CUDA out of memory");
    }

    void soDoesATraining() {
        const test::ScratchFolder scratch;
        Recipe recipe;
        recipe.models = {"bd"};
        recipe.tips = {20, 30};
        recipe.trees = recipe.heldOut = 512;
        const auto train = [&](Device device) {
            return trainNetwork(recipe, scratch / "net", device, [](const auto&) {}, {});
        };
        VERIFY_CONTAINS(test::refusalOf([&] { train(Device::Cuda); }), "out of memory");
        QCOMPARE(train(Device::Auto).device, "CPU");
    }
};

RAMIFY_TEST(FullGpuTest)
#include "full_gpu_test.moc"
