#include "base/files.h"
#include "data/sampling.h"
#include "support/test.h"

using namespace ramify;

class CladeSamplingTest : public QObject {
    Q_OBJECT

    std::string described(SamplingSettings settings, const std::string& file = {}) const {
        DataSettings data;
        writeFile(data.treeFile = m_scratch / "tree", "(((A_a:1,B_b:1):1,C_c:2):1,((D_d:1,E_e:1):1,F_f:2):1);");
        if (!file.empty()) {
            writeFile(settings.cladeFile = m_scratch / "clades", file);
        }
        const Dataset dataset = loadDataset(data, {});
        try {
            const Sampling sampling = samplingOf(dataset, settings);
            return describeSampling({}, sampling.fractions) +
                   describeClades(namedClades(dataset.tree, sampling.clades));
        } catch (const InputError& error) {
            return error.what();
        }
    }

    test::ScratchFolder m_scratch;

private slots:

    void everyFormGivesTheSameClade() {
        const std::string expected = "0.8, but 0.5 in the clade of A_a and C_c";
        QCOMPARE(described({{0.8}, {}, {{{"c c", "B_b"}, 0.5}}}), expected);
        QCOMPARE(described({{}, {9.75}, {{{"A_a", "C_c"}, 0.5}}}), expected);
        QCOMPARE(described({}, "0.8\nA_a one 0.5\nB_b one 0.5\nC_c one 0.5\nZ_z two 0.1\nD_d three 0.8\n"), expected);
        QCOMPARE(described({{0.8}}, "1.0\r\nA_a\tone\t0.5\r\n\r\nB_b\tONE\t0.5\r\nC_c\tone\t0.5\r\n"), expected);
        QCOMPARE(described({{0.8}}, "My clades\nspecies;clade;share\nA a;one;0,5\nB b;one;0,5\nC c;one;0,5\n"),
                 expected);
        QCOMPARE(described({{0.8}}, "tip,tip,fraction\nA_a,C_c,0.5\n"), expected);
    }

    void aScatteredGroupIsTakenInParts() {
        QCOMPARE(described({}, "1\nA_a x 0.5\nB_b x 0.5\nF_f x 0.5\n"),
                 "1, but 0.5 in F_f and 0.5 in the clade of A_a and B_b");
    }

    void faultsAreNamed() {
        VERIFY_CONTAINS(described({{1}, {}, {{{"A_a", "C_c"}, 0.5}, {{"A_a", "B_b"}, 0.4}}}),
                        "the clade of A_a and B_b lies within the clade of A_a and C_c");
        VERIFY_CONTAINS(described({{1}, {}, {{{"A_a", "C_c"}, 0.5}, {{"C_c", "B_b"}, 0.4}}}), "given twice");
        VERIFY_CONTAINS(described({{1}, {}, {{{"A_a", "F_f"}, 0.5}}}), "whole tree");
        VERIFY_CONTAINS(described({{1}, {}, {{{"A_a", "Q"}, 0.5}}}), "not a tip");
        VERIFY_CONTAINS(described({{1}, {}, {{{"A_a", "B_b"}, 50}}}), "impossible");
        VERIFY_CONTAINS(described({{}, {7}, {{{"A_a", "C_c"}, 0.5}}}), "impossible");
        VERIFY_CONTAINS(described({{}, {}, {{{"A_a", "C_c"}, 0.5}}}), "the rest of the tree");
        VERIFY_CONTAINS(described({{1, 0.5}, {}, {{{"A_a", "C_c"}, 0.5}}}), "not by both");
        VERIFY_CONTAINS(described({}, "1\nA_a x 0.5\nB_b x 0.4\n"), "line 3");
        VERIFY_CONTAINS(described({}, "1\nA_a x 0.5\nA_a y 0.4\n"), "must not overlap");
        VERIFY_CONTAINS(described({}, "1\nA_a x 50\n"), "not a sampling fraction");
        VERIFY_CONTAINS(described({{1}}, "A_a,B_b,NA\nD_d,E_e,0.5\n"), "line 1");
        VERIFY_CONTAINS(described({}, "1\nQ x 0.5\n"), "no sampling for any tip");
    }
};

RAMIFY_TEST(CladeSamplingTest)
#include "clade_sampling_test.moc"
