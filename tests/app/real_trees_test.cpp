#include "base/files.h"
#include "program.h"
#include "support/test.h"

#include <QJsonArray>

using namespace ramify;

/// Trees as dating programs leave them: in other units, with fossils, and with splits at one instant.
class RealTreesTest : public QObject {
    Q_OBJECT

    test::ProgramOutcome ramify(const QString& line) const {
        return test::runProgram(test::programFolder() + "/ramify", QProcess::splitCommand(line), m_scratch / ".");
    }

    test::ProgramOutcome rates(const std::string& tree, const QString& options = {}) const {
        writeFile(m_scratch / "tree", tree);
        return ramify("estimate tree --sampling 1 --method ml --no-checks --json " + options);
    }

    static double speciation(const test::ProgramOutcome& outcome) {
        return outcome.json().value("estimates")[0]["value"].toDouble(NAN);
    }

    test::ScratchFolder m_scratch;

private slots:
    void aTimeScaleSettlesADoubtfulUnit() {
        const std::string young = "((a:0.01,b:0.01):0.03,((c:0.02,d:0.02):0.01,e:0.03):0.01);";
        const double unnamed = speciation(rates(young));
        for (const QString unit : {"Ma", "\"Myr BP\"", "\"millions of years\"", "m.y."}) {
            VERIFY_CONTAINS(rates(young, "--time-unit " + unit).errors, "--time-scale");
        }
        QCOMPARE(speciation(rates(young, "--time-unit Ma --time-scale 1")), unnamed);
        VERIFY_NEAR(speciation(rates(young, "--time-unit Ma --time-scale 100 --out scaled")), unnamed / 100, 1e-5);
        VERIFY_CONTAINS(readBytes(m_scratch / "scaled/report.html"), "--time-scale 100");
        VERIFY_NEAR(ramify("inspect tree --time-scale 100 --json").json().value("crown_ages")[0].toDouble(), 4, 1e-9);
        VERIFY_CONTAINS(rates(young, "--time-unit Ma --time-scale 1e6").errors, "older than the Earth");
        VERIFY_CONTAINS(rates("((a:1,b:1):3,(c:2,d:2):2);", "--time-unit years").errors, "unheard of");
        QCOMPARE(rates("((a:1,b:1):3,(c:2,d:2):2);", "--time-unit \"M years\"").status, 0);
        QCOMPARE(rates(young, "--time-scale 0").status, 2);
    }

    void aTreeOfMostlyFossilsIsDatedButAPhylogramIsNot() {
        const std::string fossils = "((f1:1,f2:2.5):1,((f3:0.5,f4:2):1,((a:1.5,b:1.5):2.5,c:4):3):2);";
        VERIFY_CONTAINS(rates(fossils).errors, "Drop f1, f2, f3 and f4");
        QCOMPARE(rates(fossils, "--repair").json().value("tips"), 3);
        // The deepest tips are identical sequences.
        VERIFY_CONTAINS(rates("((f1:1,f2:2.5):1,((f3:0.5,f4:2):1,((a:0,b:0):0,c:0):7):2);", "--repair").errors,
                        "not dated");
    }

    void stackedSplitsAreSpreadForRatesAlone() {
        const std::string stacked = "((((a:1,b:1):4,c:5):0,d:5):0,((e:2,f:2):1,g:3):2);";
        const auto first = rates(stacked);
        VERIFY_CONTAINS(first.errors, "2 splits on branches of length 0 were spread");
        VERIFY_NEAR(speciation(rates("((g:3,(f:2,e:2):1):2,(d:5,(c:5,(b:1,a:1):4):0):0);")), speciation(first), 1e-9);
        QVERIFY(std::abs(speciation(rates(stacked, "--seed 2")) - speciation(first)) > 1e-4);
        // Under pure birth, ln L is (n - 2) ln lambda less lambda times the tree's length.
        VERIFY_NEAR(
            ramify("loglik tree --sampling 1 --model bd --parameters 1,0 --json").json().value("loglik").toDouble(),
            -26, 1e-6);
        QVERIFY(ramify("inspect tree").errors.find("spread") == std::string::npos);
    }

    void aRepairedPolytomyIsSpreadWhateverItsOrder() {
        const auto first = rates("((a:3,b:3,c:3,(d:1,e:1):2,f:3):1,g:4);", "--repair");
        VERIFY_CONTAINS(first.errors, "3 splits on branches of length 0 were spread");
        VERIFY_NEAR(speciation(rates("(g:4,(f:3,(e:1,d:1):2,a:3,c:3,b:3):1);", "--repair")), speciation(first), 1e-9);
    }

    void zeroBranchesLeaveThePrimatesTheirModel() {
        REQUIRE_REFERENCE_DATA();
        const QString folder = test::referenceData("models").c_str();
        const QJsonObject json =
            ramify(QString("compare \"%1/primates_zero_branches.nwk\" --traits \"%1/primates_state.tsv\" "
                           "--total-species 381 --no-classifier --json")
                       .arg(folder))
                .json();
        QCOMPARE(json["best"], "cid2");
    }

    void aPoolWhosePosteriorIsInDoubtIsLedByMaximumLikelihood() {
        ramify("simulate --model bd --parameters 1,0.85 --tips 60 --sampling 1 --count 20 --to s");
        const QString line = "estimate s.nwk.gz --model bd --sampling 1 --no-checks --json --method ";
        const QJsonObject json = ramify(line + "network,posterior").json();
        QCOMPARE(json["headline"], "ml");
        VERIFY_NEAR(json["estimates"][0]["value"].toDouble(), speciation(ramify(line + "ml")), 1e-3);
    }

    void aPooledIntervalStartsAtNoExtinction() {
        ramify("simulate --model bd --parameters 1,0 --tips 100 --sampling 1 --count 5 --to yule");
        const QJsonObject json =
            ramify("estimate yule.nwk.gz --model bd --sampling 1 --no-checks --json --method posterior").json();
        QCOMPARE(json["estimates"].toArray().size(), 4);
        QCOMPARE(json["estimates"][1]["parameter"], "mu");
        QCOMPARE(json["estimates"][1]["low"], 0);
    }
};

RAMIFY_TEST(RealTreesTest)
#include "real_trees_test.moc"
