#include "../fitting/samples.h"
#include "rates/analysis/warnings.h"

using namespace ramify;

namespace {

/// A balanced tree of 256 tips, on which tips that are near in number are close relatives.
Dataset balancedDataset(bool (*inSecondState)(NodeId tip)) {
    constexpr NodeId tips = 256;
    std::vector<DatedTree::Split> splits;
    for (NodeId child = 0; child < 2 * tips - 2; child += 2) {
        splits.push_back({{child, child + 1}, 1 + (child < tips ? 0 : splits[child - tips].age)});
    }
    TipStates states{{"a", "b"}, {}};
    for (NodeId tip = 0; tip < tips; ++tip) {
        states.tips.push_back(onlyState(inSecondState(tip) ? 1 : 0));
    }
    return {{}, DatedTree(splits), states, "trait", {}};
}

Warnings traitWarnings(const Dataset& data) {
    const Likelihood likelihood = test::likelihoodOf(data, "bisse-simple");
    const NodeHistory history = likelihood.history(maximiseLikelihood(likelihood, {}, 1, {}).values);
    return powerWarnings(data, &history);
}

std::string warningsText(const std::vector<Warning>& warnings) {
    std::string text;
    for (const Warning& warning : warnings) {
        text += warning.code + ": " + warning.message.commandLine + "\n";
    }
    return text;
}

} // namespace

class WarningsTest : public QObject {
    Q_OBJECT

private slots:
    void aWellReplicatedTraitRaisesNothing() {
        QCOMPARE(warningsText(traitWarnings(balancedDataset([](NodeId tip) { return tip % 16 < 4; }))), "");
    }

    void findsASingleOrigin() {
        const Dataset data = balancedDataset([](NodeId tip) { return tip < 64; });
        VERIFY_CONTAINS(warningsText(traitWarnings(data)), "low-power: State b probably arose only once");
    }

    void findsSparseSamplingInOneState() {
        const Dataset data = balancedDataset([](NodeId tip) { return tip < 8; });
        QCOMPARE(warningsText(dataWarnings(data, {0.1})), "");
        VERIFY_CONTAINS(warningsText(dataWarnings(data, {0.9, 0.05})), "5% of the clade's species in state b");
    }

    void findsARareState() {
        VERIFY_CONTAINS(warningsText(traitWarnings(balancedDataset([](NodeId tip) { return tip % 16 == 0; }))),
                        "low-power: Few tips are in state b (16 of 256 tips)");
    }

    void countsOnlyTipsOfKnownState() {
        Dataset data = balancedDataset([](NodeId tip) { return tip % 2 == 0; });
        std::fill(data.states.tips.begin() + 40, data.states.tips.end(), data.states.anyState());
        VERIFY_CONTAINS(warningsText(traitWarnings(data)), "only 40 tips of known state");
    }

    void aTreeAloneNeedsFewerTips() {
        const Model model = makeModel("bd", {});
        QVERIFY(powerWarnings(test::grownDataset(model, {1, 0}, 60, 1), nullptr).empty());
        VERIFY_CONTAINS(warningsText(powerWarnings(test::grownDataset(model, {1, 0}, 20, 1), nullptr)), "only 20 tips");
    }

    void namesParametersAtEitherBound() {
        const Likelihood likelihood =
            test::likelihoodOf(balancedDataset([](NodeId tip) { return tip % 2 == 0; }), "bisse-null");
        Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
        VERIFY_CONTAINS(warningsText(fitWarnings(likelihood.model(), fit)), "puts mu at the lower bound");
        fit.atBound = fit.atUpperLimit = {false, false, true, false};
        fit.startsDisagree = true;
        const std::string text = warningsText(fitWarnings(likelihood.model(), fit));
        VERIFY_CONTAINS(text, "at-bound: In BiSSE null, q_a_b ran to a limit of the search");
        VERIFY_CONTAINS(text, "starts-disagree");
    }
};

RAMIFY_TEST(WarningsTest)
#include "warnings_test.moc"
