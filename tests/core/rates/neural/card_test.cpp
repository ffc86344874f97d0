#include "base/serial.h"
#include "rates/neural/bundle.h"
#include "rates/neural/examples.h"
#include "rates/neural/outputs.h"
#include "support/test.h"

using namespace ramify;

class CardTest : public QObject {
    Q_OBJECT

private slots:
    void aCardAndARecipeCanBeStored() {
        const NetworkCard card = readCard(test::sourceFile("tests/core/rates/neural/format-1"));
        QVERIFY(cardToJson(restore<NetworkCard>(store(card))) == cardToJson(card));
        Recipe recipe;
        recipe.set = "trees";
        recipe.rates.emplace();
        recipe.tips = {20, 50};
        QCOMPARE(trainingCommand(restore<Recipe>(store(recipe))), trainingCommand(recipe));
    }

    void anOutsideSimulatorIsAModelWithoutALikelihood() {
        NetworkCard card;
        card.name = "outside";
        card.outputs.resize(2);
        card.outputs[0].name = "rate";
        card.outputs[0].timePower = -1;
        card.outputs[1].name = "shape";
        const Model model = modelOfNetwork(card, {"a", "b"});
        QVERIFY(model.name() == "outside" && !model.info().hasLikelihood && model.stateLabels().empty());
        QVERIFY(model.quantities()[0].isRate() && !model.quantities()[1].isRate());
        QCOMPARE(model.report(std::array{2.0, -1.0}), (std::vector{2.0, -1.0}));
        card.model = "bisse";
        QCOMPARE(modelOfNetwork(card, {"a", "b"}).quantities()[1].name, "lambda_b");
    }

    void noNetworkLearnsAModelWithSettingsOfItsOwn() {
        Recipe recipe;
        recipe.models = {"episodic"};
        VERIFY_CONTAINS(test::refusalOf([&] { simulatedExamples(recipe); }), "No network can be trained");
    }
};

RAMIFY_TEST(CardTest)
#include "card_test.moc"
