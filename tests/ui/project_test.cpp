#include "base/files.h"
#include "io/tree_set.h"
#include "io/zip_archive.h"
#include "present/report/html.h"
#include "project_steps.h"
#include "support/small_alignment.h"
#include "window/storage/project_file.h"

#include <QApplication>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

using namespace ramify;

class ProjectTest : public QObject {
    Q_OBJECT

    /// Each result's report, with the images of its figures, its tables with every digit, its files and its JSON.
    static std::map<std::string, std::string> outputsOf(Project& project) {
        std::map<std::string, std::string> outputs;
        for (const auto& [name, result] : project.state().results) {
            std::string& output = outputs[name] =
                htmlText(*result.document, {}) + (project.tasks().at(name)->outOfDate() ? "old" : "");
            for (const Section& section : result.document->sections) {
                for (const Block& block : section.blocks) {
                    if (const auto* table = std::get_if<ResultTable>(&block)) {
                        output += csvText(*table);
                    }
                }
            }
            for (const auto& file : result.filesWithJson()) {
                output += file.first + file.second;
            }
        }
        return outputs;
    }

    static void verifyReopens(test::WindowDriver& user, const std::filesystem::path& file, std::size_t results) {
        test::saveAs(user, file);
        QVERIFY(!user.window.isWindowModified());
        const auto outputs = outputsOf(user.project);
        QCOMPARE(outputs.size(), results);
        user.menu("New Project");
        QVERIFY(user.project.state() == ProjectState());
        user.drop({file});
        QVERIFY(outputsOf(user.project) == outputs);
        QVERIFY(!user.window.isWindowModified());
    }

    /// Returns the project, by default the fixture, with one member changed.
    static std::string fixtureWith(const std::string& member, const std::string& from, const std::string& to,
                                   const std::filesystem::path& project = test::projectFixture()) {
        const std::string bytes = readBytes(project);
        ZipArchive archive("fixture", bytes);
        std::map<std::string, std::string> members;
        for (const char* name : {"project.json", "study.cbor", "inputs/1/tree.nwk", "inputs/2/traits.csv"}) {
            members[name] = archive.read(name, {}).value_or("");
        }
        std::string& text = members[member];
        for (std::size_t place = 0; (place = text.find(from, place)) != std::string::npos; place += to.size()) {
            text.replace(place, from.size(), to);
        }
        members["inputs/1/../../xy"] = "outside";
        return zipBytes("changed", members, {});
    }

private slots:
    void aMeasurementWithGapsReopensWhole() {
        test::WindowDriver user;
        std::string table = "species,mass\n";
        for (int tip = 3; tip <= 30; ++tip) {
            table += fmt::format("t{},{}.5\n", tip, 10 + tip + tip % 4);
        }
        user.drop({user.file("run 12:30?.nwk", toNewick(test::yuleTree(30))), user.file("masses", table)});
        user.type("sampling", "50");
        user.click("remedy");
        user.wait();
        user.project.chooseModel("quasse-linear", "");
        user.goTo("Rates");
        user.click("primary");
        user.wait();
        QVERIFY(user.shows("rate_by_trait"));
        verifyReopens(user, user.folder / "masses.ramify", 1);
        QCOMPARE(user.project.settings().model, "quasse-linear");
    }

    void everyKindOfResultReopensWithoutItsFiles() {
        const test::ScratchFolder kept;
        std::map<std::string, std::string> outputs;
        {
            test::WindowDriver user;
            user.drop({user.file("genes.fa", test::smallAlignment(6))});
            user.choose("substitution", "JC69");
            user.choose("clock", "Strict");
            user.type("cladeSampling", "10");
            user.type("rateTrees", "2");
            user.type("inferenceSeed", "5");
            user.click("primary");
            user.wait();
            user.goTo("Rates");
            user.type("sampleTrees", "2");
            user.click("primary");
            user.wait();
            VERIFY_CONTAINS(user.text(), "pooled over 2");
            verifyReopens(user, kept / "pooled.ramify", 3);

            user.drop({user.file("trees.nwk", toNewick(test::yuleTree(40)) + '\n' + toNewick(test::yuleTree(30)))});
            user.choose("treeChoice", "All 2");
            user.choose("samplingKind", "Share");
            user.type("sampling", "0.8");
            user.project.runRates();
            user.wait();
            verifyReopens(user, kept / "batch.ramify", 3);

            std::filesystem::copy(std::filesystem::canonical(findNetwork("bisse").folder), user.folder / "own");
            user.drop(
                {user.file("tree.nwk", toNewick(test::yuleTree(40))), user.file("traits.csv", test::twoTraits())});
            user.choose("traitColumn", "size");
            user.wait();
            user.type("sampling", "60");
            user.project.editSettings([](EstimateSettings& settings) { settings.seed = 9; });
            user.project.chooseModel("bisse", (user.folder / "own").string());
            user.project.setComparedModels({"bisse-null", "bisse"});
            user.project.runRates();
            user.project.runComparison();
            user.goTo("All traits");
            user.click("primary");
            user.wait();
            VERIFY_CONTAINS(user.text(), "Of 2 traits tested");
            VERIFY_CONTAINS(user.text(), "seems to matter by chance");
            VERIFY_CONTAINS(user.table("traits"), "2 habit|herb and woody|40|");
            user.project.data().edit([](DataSettings& settings) { settings.traitColumn = "habit"; });
            QVERIFY(user.project.rates().outOfDate() && !user.project.traits().outOfDate());
            user.project.data().edit([](DataSettings& settings) { settings.traitColumn = "size"; });
            user.wait();
            QVERIFY(!user.project.rates().outOfDate());
            TreeSetWriter set(user.folder / "yule", {"lambda"});
            for (int tree = 0; tree < 12; ++tree) {
                const double rate = 0.1 + 0.01 * tree;
                set.add(std::vector<SetEntry>{{test::yuleTree(20 + tree, tree, rate), {}, {1}, {rate}}}, {});
            }
            set.commit();
            user.goTo("Assess");
            user.click("set");
            user.giveFile(user.folder / "yule.tsv");
            user.click("primary");
            user.goTo("Train");
            user.type("name", "later");
            user.wait();
            test::saveAs(user, kept / "all.ramify");
            outputs = outputsOf(user.project);
            QCOMPARE(outputs.size(), 6U);
        }
        // QProcess would do, but the thread sanitizer cannot go on after the clone() that it calls.
        const std::string command =
            fmt::format("cd '{}' && env -u DISPLAY -u QT_QPA_PLATFORM '{}/../bin/ramify' report batch.ramify --out .",
                        (kept / ".").string(), QCoreApplication::applicationDirPath().toStdString());
        QCOMPARE(std::system(command.c_str()), 0);
        VERIFY_CONTAINS(readBytes(kept / "rates/result.json"), "per_tree");
        VERIFY_CONTAINS(readBytes(kept / "inference/sample.trees"), "#NEXUS");

        test::WindowDriver other;
        other.drop({kept / "all.ramify"});
        QVERIFY(outputsOf(other.project) == outputs);
        QVERIFY(other.shows("Rates") && other.enabled("saveReport") && !other.window.isWindowModified());
        QVERIFY(other.window.windowTitle().startsWith("all.ramify"));
        QCOMPARE(other.all("seed").front()->property("value").toInt(), 9);
        QCOMPARE(other.all("network").front()->property("currentText").toString(), "own (yours)");
        QCOMPARE(other.project.inference().choices().seed, 5U);
        QVERIFY(other.project.inference().need().empty());
        QCOMPARE(other.project.workbench().trainingChoices().name, "later");

        other.project.editSettings([](EstimateSettings& settings) { settings.seed = 10; });
        test::saveAs(other, kept / "stale.ramify");
        other.drop({kept / "stale.ramify"});
        QVERIFY(other.project.rates().outOfDate());
        other.project.editSettings([](EstimateSettings& settings) { settings.seed = 9; });
        QVERIFY(!other.project.rates().outOfDate());

        const std::string estimates = other.table("estimates");
        other.click("primary");
        other.project.workbench().assessment().run();
        other.wait();
        QVERIFY(other.window.isWindowModified());
        QCOMPARE(other.project.rates().error() + other.project.workbench().assessment().error(), "");
        QCOMPARE(other.table("estimates"), estimates);
        VERIFY_CONTAINS(other.project.rates().document()->provenance.command, "estimate tree.nwk ");
    }

    void aProjectOfFormat1Opens() {
        test::WindowDriver user;
        user.drop({test::projectFixture()});
        VERIFY_CONTAINS(user.table("estimates"), "speciation rate in large|0.227 (0 to 0.797)|");
        QVERIFY(user.shows("ancestral_states") && user.enabled("primary") && user.enabled("saveReport"));
        QCOMPARE(user.project.settings().seed, 7U);
        QCOMPARE(user.project.data().dataset()->traitName, "size");
    }

    /// Release 0.1.0 wrote the fixture. Its root is in the state "small", and only its comparison is out of date.
    void everyKindOfResultOfFormat1OpensWholeAndIsSavedAgain() {
        test::WindowDriver user;
        user.drop({test::sourceFile("tests/ui/fixtures/format-1-all.ramify")});
        for (const auto& [name, task] : user.project.tasks()) {
            QVERIFY2(task->document() && task->outOfDate() == (name == "comparison"), name.c_str());
        }
        const EstimateSettings& settings = user.project.settings();
        QVERIFY(settings.root == "small" && !settings.survival && !user.project.sample().settings().burnIn);
        VERIFY_CONTAINS(user.project.inference().task().kept().files->at("sample.trees"), "#NEXUS");
        QVERIFY(!user.window.isWindowModified());
        verifyReopens(user, user.folder / "again.ramify", 7);
    }

    void aResultWhoseStatesNowReadDifferentlyIsOutOfDate() {
        test::WindowDriver user;
        user.drop({test::projectFixture()});
        VERIFY_CONTAINS(user.text(), "Another version of Ramify made this result");
        user.drop({user.file("other.ramify", fixtureWith("inputs/2/traits.csv", "large", "huge"))});
        QVERIFY(user.project.rates().outOfDate());
    }

    void aRefusedFileLeavesTheStudyUntouched() {
        test::WindowDriver user;
        user.drop({test::projectFixture()});
        const ProjectState before = user.project.state();
        const std::string whole = readBytes(test::projectFixture());
        std::string flipped = whole;
        flipped[whole.size() / 2] ^= 1;
        const std::vector<std::pair<std::string, const char*>> cases{
            {"((a,b),c);", "is not a Ramify project"},
            {whole.substr(0, whole.size() / 2), "cut short"},
            {flipped, "damaged"},
            {fixtureWith("project.json", "\"format_version\": 1", "\"format_version\": 4"), "has format version 4"},
            {fixtureWith("study.cbor", "parents", "patents"), "a broken tree"},
            {fixtureWith("study.cbor", "tree.nwk", "../../xy"), "a path in the place of a file's name"},
            {fixtureWith("study.cbor", "ancestral_states", "../../outside_it"), "a broken figure"}};
        for (const auto& [bytes, cause] : cases) {
            user.drop({user.file("bad.ramify", bytes)});
            VERIFY_CONTAINS(user.text(), cause);
            user.pressOk();
            QVERIFY(user.project.state() == before && user.window.windowTitle().startsWith("format-1"));
        }
    }

    void anUnknownOrMissingSettingIsNoDamageButAChangedResultIs() {
        test::WindowDriver user;
        test::estimateOnOneTree(user);
        test::saveAs(user, user.folder / "mine.ramify");
        const auto refusalWith = [&](const std::string& from, const std::string& to) {
            const auto file =
                user.file("changed.ramify", fixtureWith("study.cbor", from, to, user.folder / "mine.ramify"));
            return test::refusalOf([&] { readProject(file, {}, {}); });
        };
        QCOMPARE(refusalWith("sample_trees", "future_trees"), "");
        VERIFY_CONTAINS(refusalWith("quantities", "qualities_"), "a result that was changed");
    }

    void aKillOrAFullDiskDuringASaveLeavesTheEarlierFile() {
        const test::ScratchFolder folder;
        const std::string earlier = readBytes(test::projectFixture());
        writeFile(folder / "mine.ramify", earlier);
        ProjectState state = readProject(test::projectFixture(), folder / "cache", {}).state;
        state.settings.rates.seed = 8;
        for (const bool killed : {true, false}) {
            const pid_t child = fork();
            if (child == 0) {
                const rlimit limit{earlier.size() / 2, earlier.size() / 2};
                setrlimit(RLIMIT_FSIZE, &limit);
                std::signal(SIGXFSZ, killed ? +[](int) { std::raise(SIGKILL); } : SIG_IGN);
                const std::string refusal =
                    test::refusalOf([&] { writeProject(state, {}, folder / "mine.ramify", false, {}); });
                _exit(refusal.find("mine.ramify: cannot be written") == std::string::npos ? 1 : 0);
            }
            int status = 0;
            waitpid(child, &status, 0);
            QVERIFY(killed ? WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL : status == 0);
            QVERIFY(readBytes(folder / "mine.ramify") == earlier);
        }
    }
};

RAMIFY_TEST_WITH(ProjectTest, QApplication)
#include "project_test.moc"
