#include "base/files.h"
#include "io/tree_set.h"
#include "io/zip_archive.h"
#include "io/zip_writer.h"
#include "made_trees.h"
#include "project/cache_folder.h"
#include "project/project_file.h"
#include "report/html.h"
#include "support/small_alignment.h"
#include "widgets/document_view.h"
#include "window_driver.h"

#include <QApplication>
#include <QTextBrowser>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

using namespace ramify;

class ProjectTest : public QObject {
    Q_OBJECT

    /// Of 40 tips, with the traits size and habit.
    static std::string twoTraits() {
        std::string text = "species,size,habit\n";
        for (int tip = 0; tip < 40; ++tip) {
            text += 't' + std::to_string(tip + 1) + (tip / 7 % 2 == 0 ? ",small" : ",large") +
                    (tip / 4 % 2 == 0 ? ",herb\n" : ",woody\n");
        }
        return text;
    }

    static void estimateOnOneTree(test::WindowDriver& user) {
        user.drop({user.file("tree.nwk", toNewick(test::yuleTree(30)))});
        user.type("sampling", "50");
        user.project.editSettings([](EstimateSettings& settings) { settings.methods = {Method::MaximumLikelihood}; });
        user.goTo("Rates");
        user.click("primary");
        user.wait();
    }

    static void saveAs(test::WindowDriver& user, const std::filesystem::path& file) {
        user.menu("Save Project As…");
        user.giveFile(file);
    }

    /// Each result's report, with the images of its figures, its tables with every digit, and its files.
    static std::map<std::string, std::string> outputsOf(Project& project) {
        std::map<std::string, std::string> outputs;
        for (const auto& [name, result] : project.state().results) {
            std::string& output = outputs[name] = htmlText(*result.document, {}) + (result.outOfDate ? "old" : "");
            for (const Section& section : result.document->sections) {
                for (const Block& block : section.blocks) {
                    if (const auto* table = std::get_if<ResultTable>(&block)) {
                        output += csvText(*table);
                    }
                }
            }
            for (const auto& file : *result.files) {
                output += file.first + file.second;
            }
        }
        return outputs;
    }

    static void verifyReopens(test::WindowDriver& user, const std::filesystem::path& file, std::size_t results) {
        saveAs(user, file);
        QVERIFY(!user.window.isWindowModified());
        const auto outputs = outputsOf(user.project);
        QCOMPARE(outputs.size(), results);
        user.menu("New Project");
        QVERIFY(user.project.state() == ProjectState());
        user.drop({file});
        QVERIFY(outputsOf(user.project) == outputs);
        QVERIFY(!user.window.isWindowModified());
    }

    static std::string storedInput(const std::filesystem::path& project, const std::string& member) {
        const std::string bytes = readBytes(project);
        return ZipArchive("project", bytes).read("inputs/" + member, {}).value_or("");
    }

    /// Empty while there is none.
    static std::filesystem::path recoveryCopy(const std::filesystem::path& home) {
        for (const auto& file : std::filesystem::directory_iterator(home / "ramify/recovery")) {
            if (file.path().extension() == ".origin") {
                return std::filesystem::path(file).replace_extension();
            }
        }
        return {};
    }

    static void setSeed(test::WindowDriver& user, std::uint64_t seed) {
        user.project.editSettings([=](EstimateSettings& settings) { settings.seed = seed; });
    }

    static void save(test::WindowDriver& user) {
        user.menu("Save Project");
        user.wait();
    }

    static std::filesystem::path fixture() { return test::sourceFile("tests/ui/fixtures/format-1.ramify"); }

    /// The fixture with one member changed.
    static std::string fixtureWith(const std::string& member, const std::string& from, const std::string& to) {
        const std::string bytes = readBytes(fixture());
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
            user.drop({user.file("tree.nwk", toNewick(test::yuleTree(40))), user.file("traits.csv", twoTraits())});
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
            user.project.data().edit([](DataSettings& settings) { settings.traitColumn = "size"; });
            QVERIFY(user.project.rates().outOfDate() && !user.project.traits().outOfDate());
            user.wait();
            user.project.runRates();
            TreeSetWriter set(user.folder / "yule", {"lambda"});
            for (int tree = 0; tree < 12; ++tree) {
                set.add({test::yuleTree(20 + tree, tree, 0.1 + 0.01 * tree), {}, {1}, {0.1 + 0.01 * tree}});
            }
            set.commit();
            user.goTo("Assess");
            user.click("set");
            user.giveFile(user.folder / "yule.tsv");
            user.click("primary");
            user.goTo("Train");
            user.type("name", "later");
            user.wait();
            saveAs(user, kept / "all.ramify");
            outputs = outputsOf(user.project);
            QCOMPARE(outputs.size(), 6U);
        }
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

        const std::string estimates = other.table("estimates");
        other.click("primary");
        other.project.workbench().runAssessment();
        other.wait();
        QVERIFY(other.window.isWindowModified());
        QCOMPARE(other.project.rates().error() + other.project.workbench().assessment().error(), "");
        QCOMPARE(other.table("estimates"), estimates);
        VERIFY_CONTAINS(other.project.rates().document()->provenance.command, "estimate ./tree.nwk ");
    }

    void aProjectOfFormat1Opens() {
        test::WindowDriver user;
        user.drop({fixture()});
        VERIFY_CONTAINS(user.table("estimates"), "speciation rate in large|0.227 (0 to 0.797)|");
        QVERIFY(user.shows("ancestral_states") && user.enabled("primary") && user.enabled("saveReport"));
        QCOMPARE(user.project.settings().seed, 7U);
        QCOMPARE(user.project.data().dataset()->traitName, "size");
    }

    void aRefusedFileLeavesTheStudyUntouched() {
        test::WindowDriver user;
        user.drop({fixture()});
        const ProjectState before = user.project.state();
        const std::string whole = readBytes(fixture());
        std::string flipped = whole;
        flipped[whole.size() / 2] ^= 1;
        const std::vector<std::pair<std::string, const char*>> cases{
            {"((a,b),c);", "is not a Ramify project"},
            {whole.substr(0, whole.size() / 2), "cut short"},
            {flipped, "damaged"},
            {fixtureWith("project.json", "\"format_version\": 1", "\"format_version\": 2"), "has format version 2"},
            {fixtureWith("study.cbor", "parents", "patents"), "a missing list"},
            {fixtureWith("study.cbor", "tree.nwk", "../../xy"), "a path in the place of a file's name"},
            {fixtureWith("study.cbor", "ancestral_states", "../../outside_it"), "a broken figure"}};
        for (const auto& [bytes, cause] : cases) {
            user.drop({user.file("bad.ramify", bytes)});
            VERIFY_CONTAINS(user.text(), cause);
            user.pressOk();
            QVERIFY(user.project.state() == before && user.window.windowTitle().startsWith("format-1"));
        }
    }

    void aKillOrAFullDiskDuringASaveLeavesTheEarlierFile() {
        const test::ScratchFolder folder;
        const std::string earlier = readBytes(fixture());
        writeFile(folder / "mine.ramify", earlier);
        ProjectState state = readProject(fixture(), folder / "cache", {}).state;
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

    void inputsAreSavedAsTheyWereRead() {
        const test::ScratchFolder home;
        const std::filesystem::path file = home / "mine.ramify";
        test::WindowDriver user(home / "data");
        estimateOnOneTree(user);
        const std::string tree = readBytes(user.folder / "tree.nwk");
        user.file("tree.nwk", toNewick(test::yuleTree(30, 2)));
        saveAs(user, file);
        QCOMPARE(storedInput(file, "1/tree.nwk"), tree);
        QVERIFY(!readProject(file, home / "cache", {}).state.results.at("rates").outOfDate);

        user.file("tree.nwk", tree);
        user.drop({user.file("traits.csv", twoTraits())});
        save(user);
        user.file("traits.csv", "species,size\nt1,small\n");
        std::filesystem::remove(user.folder / "tree.nwk");
        save(user);
        setSeed(user, 2);
        QTRY_VERIFY_WITH_TIMEOUT(!recoveryCopy(home / "data").empty(), 30'000);
        for (const std::filesystem::path& stored : {file, recoveryCopy(home / "data")}) {
            QCOMPARE(storedInput(stored, "1/tree.nwk"), tree);
            QCOMPARE(storedInput(stored, "2/traits.csv"), twoTraits());
        }

        user.file("tree.nwk", tree);
        user.drop({user.folder / "traits.csv"});
        save(user);
        QCOMPARE(storedInput(file, "2/traits.csv"), readBytes(user.folder / "traits.csv"));
    }

    void aDeletedTableOutlastsAnEdit() {
        test::WindowDriver user;
        user.drop({user.file("tree.nwk", toNewick(test::yuleTree(40))), user.file("traits.csv", twoTraits())});
        std::filesystem::remove(user.folder / "traits.csv");
        user.project.data().edit([](DataSettings& settings) { settings.timeUnit = "Myr"; });
        user.wait();
        saveAs(user, user.folder / "mine.ramify");
        QCOMPARE(storedInput(user.folder / "mine.ramify", "2/traits.csv"), twoTraits());
    }

    void anotherTreeDoesNotReplaceASavedStudy() {
        test::WindowDriver user;
        estimateOnOneTree(user);
        saveAs(user, user.folder / "first.ramify");
        const std::string saved = readBytes(user.folder / "first.ramify");
        user.drop({user.file("other.nwk", toNewick(test::yuleTree(20)))});
        user.menu("Save Project");
        user.giveFile(user.folder / "second.ramify");
        QVERIFY(readBytes(user.folder / "first.ramify") == saved);
        QCOMPARE(storedInput(user.folder / "second.ramify", "1/other.nwk"), toNewick(test::yuleTree(20)));
    }

    void anInputThatWentUnreadIsNoticed() {
        test::WindowDriver user;
        user.project.sample().add({user.file("run.trees", toNewick(test::yuleTree(10)))});
        saveAs(user, user.folder / "mine.ramify");
        std::filesystem::remove(user.folder / "run.trees");
        save(user);
        VERIFY_CONTAINS(user.text(), "may hold its last copy");
        user.pressOk();
        saveAs(user, user.folder / "other.ramify");
        VERIFY_CONTAINS(user.text(), "without these inputs");
    }

    void aNewerProjectIsNotOverwrittenUnasked() {
        const test::ScratchFolder home;
        const std::filesystem::path file = home / "mine.ramify";
        writeFile(file, readBytes(fixture()));
        const auto storedSeed = [&] { return readProject(file, home / "cache", {}).state.settings.rates.seed; };
        const auto saveElsewhere = [&](std::uint64_t seed) {
            ProjectState state = readProject(file, home / "cache", {}).state;
            state.settings.rates.seed = seed;
            writeProject(state, {}, file, false, {});
        };
        {
            test::WindowDriver user(home / "data");
            user.drop({file});
            saveElsewhere(20);
            save(user);
            user.click("keep");
            QCOMPARE(storedSeed(), 20U);
            save(user);
            user.click("overwrite");
            user.wait();
            QCOMPARE(storedSeed(), 7U);
            setSeed(user, 8);
            save(user);
            QCOMPARE(storedSeed(), 8U);
            setSeed(user, 9);
            QTRY_VERIFY_WITH_TIMEOUT(!recoveryCopy(home / "data").empty(), 30'000);
        }
        QCOMPARE(RecoverySlot::abandoned().at(0)->origin().checksum, inputFile(file).sha256);
        saveElsewhere(21);
        test::WindowDriver next(home / "data");
        next.window.dialogs().offerRecovery();
        next.click("recover");
        next.wait();
        save(next);
        VERIFY_CONTAINS(next.text(), "mine.ramify has changed since");
        QCOMPARE(storedSeed(), 21U);
    }

    void aFailedCopyIsTriedAgain() {
        const test::ScratchFolder home;
        test::WindowDriver user(home / "data");
        const std::filesystem::path folder = home / "data/ramify/recovery";
        std::filesystem::remove_all(folder);
        writeFile(folder, "in the way");
        bool failed = false;
        connect(&user.window.dialogs().store(), &ProjectStore::copyFailed, this, [&] { failed = true; });
        setSeed(user, 2);
        QTRY_VERIFY_WITH_TIMEOUT(failed, 30'000);
        std::filesystem::remove(folder);
        std::filesystem::create_directory(folder);
        QTRY_VERIFY_WITH_TIMEOUT(!recoveryCopy(home / "data").empty(), 30'000);
    }

    void aChangeDuringASaveIsNotLeftBehind() {
        test::WindowDriver user;
        bool wentOn = false;
        user.window.dialogs().store().save(user.folder / "mine.ramify", [&] { wentOn = true; });
        setSeed(user, 2);
        user.wait();
        QVERIFY(!wentOn);
        user.click("save");
        user.wait();
        QVERIFY(wentOn && !user.window.isWindowModified());
    }

    void unsavedWorkIsNotLostUnasked() {
        test::WindowDriver user;
        QVERIFY(!user.window.isWindowModified());
        estimateOnOneTree(user);
        const ProjectState before = user.project.state();
        user.drop({user.file("other.nwk", toNewick(test::yuleTree(20)))});
        user.click("keep");
        user.drop({fixture()});
        user.click("keep");
        user.menu("New Project");
        user.click("keep");
        QVERIFY(!user.window.close());
        user.click("save");
        user.giveFile(user.file("not a folder", "") / "mine.ramify");
        VERIFY_CONTAINS(user.text(), "cannot be created");
        user.pressOk();
        QVERIFY(user.project.state() == before && !user.window.close());
        user.click("save");
        user.giveFile(user.folder / "mine");
        QVERIFY(!user.window.isVisible() && std::filesystem::exists(user.folder / "mine.ramify"));
    }

    void unsavedWorkIsOfferedOnlyOnceItsWindowIsGone() {
        const test::ScratchFolder home;
        std::string estimates;
        {
            test::WindowDriver first(home / "data");
            estimateOnOneTree(first);
            estimates = first.table("estimates");
            QTRY_VERIFY_WITH_TIMEOUT(
                std::ranges::any_of(std::filesystem::directory_iterator(home / "data/ramify/recovery"),
                                    [&](const auto& file) {
                                        return file.path().extension() == ".ramify" &&
                                               !readProject(file, home / "read", {}).state.results.empty();
                                    }),
                30'000);
            test::WindowDriver second(home / "data");
            second.window.dialogs().offerRecovery();
            QVERIFY(!second.shows("recover"));
        }
        {
            test::WindowDriver next(home / "data");
            next.window.dialogs().offerRecovery();
            next.click("recover");
            next.wait();
            QCOMPARE(next.table("estimates"), estimates);
            QVERIFY(next.window.isWindowModified() && next.enabled("primary") && !next.window.close());
            next.click("discard");
        }
        QVERIFY(RecoverySlot::abandoned().empty());
    }

    void habitsAreRemembered() {
        const test::ScratchFolder home;
        {
            test::WindowDriver user(home / "data");
            user.drop({fixture()});
            user.menu("Dark");
            user.menu("Preferences…");
            user.type("threads", "1");
            user.click("findDevice");
            user.wait();
            VERIFY_CONTAINS(user.text(), "Networks run on: C");
            user.pressOk();
        }
        test::WindowDriver user(home / "data");
        QVERIFY(QApplication::palette().base().color().lightness() < 100);
        QCOMPARE(Preferences().threads(), 1);
        user.click("recentFile");
        user.wait();
        QVERIFY(user.shows("estimates"));
        user.menu("Manual");
        QVERIFY(user.window.findChild<QTextBrowser*>("manual")->toPlainText().contains("Projects"));
    }

    void everySettingIsExplainedAndReachedByTab() {
        test::WindowDriver user;
        user.project.inference().openExample();
        user.project.openExample(false);
        user.wait();
        for (const char* page : {"Data", "Tree sample", "Rates", "Checks", "Compare", "All traits", "Infer trees",
                                 "Library", "Train", "Assess"}) {
            user.goTo(page);
            for (const QWidget* control : user.all("settings").front()->findChildren<QWidget*>()) {
                const auto isA = [&](const char* kind) { return control->inherits(kind); };
                if (!control->isVisible() || control->focusProxy() != nullptr ||
                    std::ranges::none_of(
                        std::array{"QAbstractButton", "QComboBox", "QSpinBox", "QLineEdit", "QListWidget"}, isA)) {
                    continue;
                }
                const QString name = page + (' ' + control->objectName()) + ' ' + control->metaObject()->className();
                QVERIFY2(!(control->toolTip() + control->parentWidget()->toolTip()).isEmpty(), qPrintable(name));
                QVERIFY2((control->focusPolicy() & Qt::TabFocus) != 0, qPrintable(name));
            }
        }
    }

    void aCladeOfTheTreeIsAnalysed() {
        test::WindowDriver user;
        user.drop({user.file("tree", "(((a:1,b:1):1,(c:1,d:1):1):1,(e:2,f:2):1);")});
        emit user.all<DocumentView>().front()->cladeChosen({"a", "d"});
        user.wait();
        QCOMPARE(user.project.data().dataset()->tree.tipCount(), 4);
    }

    void onlyOldFoldersOfTheCacheArePruned() {
        const test::ScratchFolder home;
        qputenv("XDG_CACHE_HOME", (home / "cache").c_str());
        const auto old = std::filesystem::file_time_type::clock::now() - std::chrono::days(31);
        for (const std::string name : {"inferred-old", "inferred-new", "other"}) {
            writeFile(cacheFolder() / name / "file", "");
            std::filesystem::last_write_time(cacheFolder() / name, old);
            if (name != "inferred-new") {
                std::filesystem::last_write_time(cacheFolder() / name / "file", old);
            }
        }
        QCOMPARE(pruneCache(), 1U);
        QVERIFY(!std::filesystem::exists(cacheFolder() / "inferred-old"));
    }
};

RAMIFY_TEST_WITH(ProjectTest, QApplication)
#include "project_test.moc"
