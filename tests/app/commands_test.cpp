#include "base/files.h"
#include "base/installation.h"
#include "program.h"
#include "support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

using namespace ramify;

/// Runs the real program, without a display, in a folder that holds the example.
class CommandsTest : public QObject {
    Q_OBJECT

    using Outcome = test::ProgramOutcome;

    Outcome ramify(const QString& line) const {
        return test::runProgram(test::programFolder() + "/ramify", QProcess::splitCommand(line), m_scratch / ".");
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
        std::string sample = "#NEXUS\n[&ages=relative]\nbegin trees;\n";
        for (int tree = 1; tree <= 5; ++tree) {
            sample += QString("tree draw_%1 = [&R] "
                              "((((a:1,b:1):2,(c:2,d:2):1):1,(e:3,f:3):1):%1,(((g:1,h:1):1,i:2):2,j:4):%1);\n")
                          .arg(tree)
                          .toStdString();
        }
        writeFile(m_scratch / "sample", sample + "end;\n");
        writeFile(m_scratch / "states.csv", "species,size\na,0\nb,0\nc,1\nd,0\ne,1\nf,1\ng,0\nh,1\ni,0\nj,1\n");
        writeFile(m_scratch / "precious.tsv", "species\tstate\n");
        writeFile(m_scratch / "years.nwk", "((a:1e6,b:1e6):1e6,c:2e6);");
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
        QTest::newRow("two runs") << "estimate sample sample --sampling 1" << 2 << "For several runs";
        QTest::newRow("years for Myr") << "estimate years.nwk --sampling 1 --time-unit Myr" << 1 << "than the Earth";
        QTest::newRow("too few species") << "estimate tree.nwk --total-species 10" << 1 << "300";
        QTest::newRow("a file for a folder")
            << "estimate tree.nwk --sampling 1 --out tree.nwk" << 2 << "takes a folder";
        QTest::newRow("a table in the way") << "simulate --model bd --to precious" << 1 << "precious.tsv";
        QTest::newRow("unsorted states") << "simulate --model bisse-simple --states 10,2 --parameters 1,2,0,1 --to s"
                                         << 2 << "2,10";
        QTest::newRow("no trait") << "estimate tree.nwk --sampling 1 --model bisse" << 1 << "needs a trait";
        QTest::newRow("unknown network") << "estimate tree.nwk --sampling 1 --network none" << 1 << "bd-cnn-cdv";
        QTest::newRow("no such shard") << "estimate sample --sampling 1 --shard 0/2 --json" << 2 << "K from 1 to N";
        QTest::newRow("a shard of one tree")
            << "estimate tree.nwk --sampling 1 --shard 1/2 --json" << 2 << "several trees";
        QTest::newRow("all traits, sampled by state")
            << "estimate tree.nwk --traits traits.csv --sampling 1,0.5 --all-traits" << 1 << "one trait only";
        QTest::newRow("no ages") << "estimate tree.nwk --sampling 1 --model episodic" << 1 << "--intervals";
        QTest::newRow("ages for another model")
            << "estimate tree.nwk --sampling 1 --model bd --intervals 5" << 1 << "--intervals";
        QTest::newRow("a parameter unnamed")
            << "loglik tree.nwk --sampling 1 --model bd --parameters mu=0" << 2 << "lambda, mu";
        QTest::newRow("no project") << "report tree.nwk --out reported" << 1 << "not a Ramify project";
        QTest::newRow("no shard") << "merge tree.nwk" << 1 << "is not a shard";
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

    void allTraitsGiveWhatEachGivesAlone() {
        writeFile(m_scratch / "two.csv",
                  "species,size,habit\na,0,x\nb,0,y\nc,1,x\nd,0,x\ne,1,y\nf,1,y\ng,0,x\nh,1,x\ni,0,y\nj,1,y\n");
        const QString line = "estimate sample --tree 2 --traits two.csv --sampling 1 --method ml --no-checks --json ";
        const QJsonObject all = ramify(line + "--all-traits --out traits").json();
        QCOMPARE(all["per_trait"].toArray().size(), 2);
        QCOMPARE(all["per_trait"][1]["trait"], "habit");
        QCOMPARE(all["per_trait"][1]["estimates"], ramify(line + "--trait habit").json().value("estimates"));
        QCOMPARE(all["warnings"][0]["code"], "many-traits");
        VERIFY_CONTAINS(readBytes(m_scratch / "traits/report.html"), "--all-traits");
        QVERIFY(std::filesystem::exists(m_scratch / "traits/traits.pdf"));
    }

    void allTraitsAndAllTreesAreShardedToo() {
        for (const QString scope : {"--all-trees", "--all-traits --tree 2 --traits two.csv"}) {
            const QString line = "estimate sample --sampling 1 --model bd --method ml --no-checks --json " + scope;
            writeFile(m_scratch / "first", ramify(line + " --shard 1/2").output);
            writeFile(m_scratch / "second", ramify(line + " --shard 2/2").output);
            const Outcome merged = ramify("merge second first --json");
            QCOMPARE(merged.status, 0);
            QCOMPARE(merged.output, ramify(line).output);
        }
    }

    void ratesThroughTimeAreEstimatedAndReported() {
        const QString model = " tree.nwk --sampling 0.7 --model episodic --intervals 5 --json ";
        const QJsonObject json = ramify("estimate" + model + "--method ml --out episodic").json();
        QStringList named;
        for (const int parameter : {3, 2, 1, 0}) {
            const QJsonValue row = json["estimates"][parameter];
            named << row["parameter"].toString() + '=' + QString::number(row["value"].toDouble(), 'g', 12);
        }
        VERIFY_NEAR(ramify("loglik" + model + "--parameters " + named.join(',')).json()["loglik"].toDouble(),
                    json["loglik"].toDouble(1), 1e-6);
        QCOMPARE(json["rates_through_time"][0]["lambda"], json["estimates"][0]["value"]);
        QVERIFY(std::filesystem::exists(m_scratch / "episodic/rates_through_time.pdf"));
        VERIFY_CONTAINS(readBytes(m_scratch / "episodic/report.html"), "Stadler");
    }

    void aProjectIsReportedWithoutADisplay() {
        std::filesystem::copy(test::sourceFile("tests/ui/fixtures/format-1.ramify"), m_scratch / "study.ramify");
        const QJsonObject json = ramify("report study.ramify --out study --json").json();
        QCOMPARE(json["results"].toArray().last().toObject()["name"], "rates");
        VERIFY_CONTAINS(readBytes(m_scratch / "study/rates/report.html"), "0.227 (0 to 0.797)");
    }

    void everyCommandExplainsItself() {
        const std::string overview = ramify("--help").output;
        for (const std::string name : {"assess", "compare", "encode", "estimate", "inspect", "loglik", "merge",
                                       "networks", "report", "simulate", "summarize", "train"}) {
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
        const QJsonObject fit =
            ramify("estimate tree.nwk --sampling 0.7 --model bd --method ml --no-checks --json").json();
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

        QCOMPARE(ramify("summarize sample --draw 3 --out summary").status, 0);
        QVERIFY(std::filesystem::exists(m_scratch / "summary/drawn.trees"));
        QVERIFY(!std::filesystem::exists(m_scratch / "summary/runs.csv"));
        QCOMPARE(ramify("summarize sample --out summary").status, 0);
        QVERIFY(!std::filesystem::exists(m_scratch / "summary/drawn.trees"));
        VERIFY_CONTAINS(readBytes(m_scratch / "summary/report.html"), "The most probable trees");
        VERIFY_CONTAINS(ramify("estimate summary/summary.tree --sampling 1 --method ml --no-checks").output,
                        "per unit of relative time");
    }

    void shardsMergeIntoTheResultOfOneRun() {
        const QString line = "estimate sample --sampling 0.8 --method posterior,ml --no-checks --json ";
        const Outcome whole = ramify(line + "--out whole");
        QCOMPARE(whole.json()["per_tree"].toArray().size(), 5);
        QVERIFY(hasKeys(whole.json()["estimates"][0], {"value", "low", "high", "share_between", "share_within"}));
        for (const std::string& text :
             {whole.json()["rate_unit"].toString().toStdString(), readBytes(m_scratch / "whole/estimates.csv"),
              readBytes(m_scratch / "whole/report.html")}) {
            VERIFY_CONTAINS(text, "per unit of relative time");
        }
        QCOMPARE(ramify(line + "--shard 1/3 --out shards").status, 0);
        QCOMPARE(ramify(line + "--shard 3/3 --out shards").status, 0);
        VERIFY_CONTAINS(ramify("merge shards").errors, "1 shard is missing, of 3: 2.");
        writeFile(m_scratch / "other", ramify(line + "--shard 2/3 --seed 2").output);
        VERIFY_CONTAINS(ramify("merge shards other").errors, "it has another seed");
        std::string second = ramify(line + "--shard 2/3 --threads 1").output;
        writeFile(m_scratch / "second", second);
        VERIFY_CONTAINS(ramify("merge shards second second").errors, "given twice");

        const Outcome merged = ramify("merge second shards --json --out merged");
        QCOMPARE(merged.output, whole.output);
        for (const char* file : {"estimates.csv", "tree_estimates.csv", "intervals.svg", "report.html"}) {
            QVERIFY2(readBytes(m_scratch / "merged" / file) == readBytes(m_scratch / "whole" / file), file);
        }
        writeFile(m_scratch / "second", second.replace(second.find("draw_2"), 6, "draw_7"));
        VERIFY_CONTAINS(ramify("merge shards second").errors, "damaged");
    }

    void modelsAreComparedAcrossASample() {
        const QString line =
            "compare sample --traits states.csv --sampling 1 --models bisse-null,bisse --trees 2 --json ";
        const Outcome whole = ramify(line);
        const QJsonObject json = whole.json();
        QCOMPARE(json["per_tree"].toArray().size(), 2);
        QCOMPARE(json["best"].toString(), "bisse-null");
        QCOMPARE(json["models"][0]["wins"].toDouble(), 1.0);
        VERIFY_NEAR(json["per_tree"][1]["models"][0]["aicc"].toDouble(),
                    ramify("compare sample --traits states.csv --sampling 1 --models bisse-null,bisse --json --tree " +
                           QString::number(json["per_tree"][1]["tree"].toInt()))
                        .json()["models"][0]["aicc"]
                        .toDouble(),
                    1e-5);
        QCOMPARE(ramify(line + "--shard 1/1 --out compared").status, 0);
        QCOMPARE(ramify("merge compared --json --out compared").output, whole.output);
        QVERIFY(std::filesystem::exists(m_scratch / "compared/model_wins.pdf"));
    }

    void networksSayWhetherTheySuit() {
        const QJsonArray networks = ramify("networks tree.nwk --json").json()["networks"].toArray();
        QVERIFY(!networks.empty());
        for (const auto& network : networks) {
            const QJsonObject card = network.toObject();
            QCOMPARE(card["unsuited"].toArray().empty(), card["states"].toArray().empty());
        }
    }
};

RAMIFY_TEST(CommandsTest)
#include "commands_test.moc"
