#include "base/files.h"
#include "base/installation.h"
#include "support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

using namespace ramify;

/// Runs the real program, without a display, in a folder that holds the example.
class CommandsTest : public QObject {
    Q_OBJECT

    struct Outcome {
        int status = 0;
        std::string output;
        std::string errors;

        QJsonObject json() const { return QJsonDocument::fromJson(QByteArray::fromStdString(output)).object(); }
    };

    Outcome ramify(const QString& line) const {
        QProcess process;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            environment.remove(name);
        }
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory((m_scratch / ".").c_str());
        process.start(QCoreApplication::applicationDirPath() + "/../bin/ramify", QProcess::splitCommand(line));
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
    }

    static bool hasKeys(const QJsonValue& value, const QStringList& keys) {
        return std::all_of(keys.begin(), keys.end(),
                           [&](const QString& key) { return value.toObject().contains(key); });
    }

    test::ScratchFolder m_scratch;

private slots:
    void initTestCase() {
        std::filesystem::copy(dataFolder() / "examples/simulated_tree.nwk", m_scratch / "tree.nwk");
        std::filesystem::copy(dataFolder() / "examples/simulated_traits.csv", m_scratch / "traits.csv");
        writeFile(m_scratch / "precious.tsv", "species\tstate\n");
        writeFile(m_scratch / "broken.nwk", "\n((a:1,b:1):1,c:2;");
    }

    void faultsHaveTheirStatusAndCause_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no display") << "" << 2 << "no display";
        QTest::newRow("misspelt command") << "estimat tree.nwk" << 2 << "neither a command nor a file";
        QTest::newRow("no sampling") << "estimate tree.nwk" << 2 << "--total-species";
        QTest::newRow("unknown method") << "estimate tree.nwk --sampling 1 --method guess" << 2 << "'guess'";
        QTest::newRow("malformed tree") << "estimate broken.nwk --sampling 1" << 1 << "broken.nwk, line 2";
        QTest::newRow("too few species") << "estimate tree.nwk --total-species 10" << 1 << "300";
        QTest::newRow("a file for a folder")
            << "estimate tree.nwk --sampling 1 --out tree.nwk" << 2 << "takes a folder";
        QTest::newRow("a table in the way") << "simulate --model bd --to precious" << 1 << "precious.tsv";
        QTest::newRow("unsorted states") << "simulate --model bisse-simple --states 10,2 --parameters 1,2,0,1 --to s"
                                         << 2 << "2,10";
        QTest::newRow("no trait") << "estimate tree.nwk --sampling 1 --model bisse" << 1 << "needs a trait";
        QTest::newRow("unknown network") << "estimate tree.nwk --sampling 1 --network none" << 1 << "bd-cnn-cdv";
        QTest::newRow("different data") << "compare tree.nwk --traits traits.csv --sampling 1 --models bd,bisse" << 1
                                        << "bd";
    }
    void faultsHaveTheirStatusAndCause() {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Outcome outcome = ramify(line);
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.output, "");
        VERIFY_CONTAINS(outcome.errors, cause.toStdString());
    }

    void everyCommandExplainsItself() {
        const std::string overview = ramify("--help").output;
        for (const std::string name : {"assess", "compare", "encode", "estimate", "inspect", "loglik", "networks",
                                       "simulate", "summarize", "train"}) {
            VERIFY_CONTAINS(overview, name);
            VERIFY_CONTAINS(ramify(QString::fromStdString(name) + " --help").output, "Example: ramify " + name);
        }
    }

    void theExampleIsAnalysedToAReport() {
        const Outcome outcome = ramify("estimate tree.nwk --traits traits.csv --sampling 0.7 --json --out results");
        QCOMPARE(outcome.status, 0);
        const QJsonObject json = outcome.json();
        QVERIFY(hasKeys(json, {"model", "tips", "headline", "estimates", "loglik", "warnings"}));
        QVERIFY(hasKeys(json["comparison"]["models"][0], {"model", "loglik", "k", "aicc", "weight"}));
        const QJsonValue speciation = json["estimates"][1];
        QCOMPARE(speciation["method"], json["headline"]);
        QCOMPARE(speciation["parameter"].toString(), "lambda_present");
        QVERIFY(speciation["low"].toDouble() < 0.28 && speciation["high"].toDouble() > 0.28);
        VERIFY_CONTAINS(readBytes(m_scratch / "results/report.html"), "data:image/");

        QVERIFY(std::filesystem::exists(m_scratch / "results/ancestral_states.pdf"));
        writeFile(m_scratch / "results/notes.txt", "mine");
        QCOMPARE(ramify("estimate tree.nwk --sampling 0.7 --method ml --no-checks --out results").status, 0);
        QVERIFY(!std::filesystem::exists(m_scratch / "results/ancestral_states.pdf"));
        QCOMPARE(readBytes(m_scratch / "results/notes.txt"), "mine");
    }

    void loglikAgreesWithEstimate() {
        const QJsonObject fit = ramify("estimate tree.nwk --sampling 0.7 --method ml --no-checks --json").json();
        const QString line = QString("loglik tree.nwk --sampling 0.7 --model bd --json --parameters %1,%2")
                                 .arg(fit["estimates"][0]["value"].toDouble(), 0, 'g', 12)
                                 .arg(fit["estimates"][1]["value"].toDouble(), 0, 'g', 12);
        VERIFY_NEAR(ramify(line).json()["loglik"].toDouble(), fit["loglik"].toDouble(1), 1e-6);
    }

    void encodingsHaveTheirWidths() {
        for (const auto& [form, width] :
             {std::pair("statistics", 101), std::pair("cdv", 602), std::pair("cdv-less", 304)}) {
            const QJsonObject json = ramify(QString("encode tree.nwk --traits traits.csv --json --as ") + form).json();
            QCOMPARE(json["columns"].toArray().size(), width);
            QCOMPARE(json["rows"][0].toArray().size(), width);
        }
    }

    void anOutsideSetGoesFromTrainingToAnEstimate() {
        QCOMPARE(ramify("simulate --model bd --count 600 --tips 20,40 --sampling 0.5,1 --to set").status, 0);
        QCOMPARE(ramify("train --from set --rates lambda,mu,net --count 2000 --to mine").status, 0);
        const QJsonObject assessed = ramify("assess set --network mine --trees 50 --table errors.tsv --json").json();
        QVERIFY(hasKeys(assessed["methods"][0]["errors"][0],
                        {"parameter", "mae", "mre", "bias", "correlation", "coverage"}));
        VERIFY_CONTAINS(readBytes(m_scratch / "errors.tsv"), "tree\tmethod\tparameter\tvalue\tlow\thigh");

        const QJsonObject estimated =
            ramify("estimate set.nwk.gz --tree 1 --sampling 0.8 --network mine --json --out own").json();
        QCOMPARE(estimated["headline"].toString(), "network");
        QVERIFY(estimated["loglik"].isNull());
        const Outcome tooLarge = ramify("estimate tree.nwk --sampling 0.8 --network mine");
        QCOMPARE(tooLarge.status, 1);
        VERIFY_CONTAINS(tooLarge.errors, "this one has 300");
    }

    void severalRunsAreSummarisedTogether() {
        writeFile(m_scratch / "run1", "((a:1,b:1):1,c:2);\n((a:1,b:1):2,c:3);\n");
        writeFile(m_scratch / "run2", "((a:1,c:1):1,b:2);\n((a:1,b:1):2,c:3);\n");
        const QJsonObject json = ramify("summarize run1 run2 --against run1 --json --out summary").json();
        QCOMPARE(json["trees"].toInt(), 4);
        QCOMPARE(json["topologies"].toInt(), 2);
        VERIFY_NEAR(json["kl"].toDouble(), -std::log(0.75), 1e-9);
        VERIFY_CONTAINS(readBytes(m_scratch / "summary/summary.tree"), "posterior=0.75");
    }

    void networksSayWhetherTheySuit() {
        const QJsonArray networks = ramify("networks tree.nwk --json").json()["networks"].toArray();
        QVERIFY(!networks.empty());
        for (const auto& network : networks) {
            const QJsonObject card = network.toObject();
            QCOMPARE(card["unsuited"].toArray().empty(), card["model"] == "bd");
        }
    }
};

RAMIFY_TEST(CommandsTest)
#include "commands_test.moc"
