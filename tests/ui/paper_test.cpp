#include "base/files.h"
#include "base/random.h"
#include "present/figures/figure_files.h"
#include "project_steps.h"
#include "window/widgets/figure_pane.h"
#include "window/widgets/tree_view.h"

#include <QAbstractButton>
#include <QApplication>
#include <QImageReader>
#include <QLabel>
#include <QListWidget>
#include <QTableView>
#include <QTreeWidget>

using namespace ramify;

class PaperTest : public QObject {
    Q_OBJECT

    static void openStudy(test::WindowDriver& user) {
        user.drop({user.file("tree.nwk", toNewick(test::yuleTree(40))), user.file("traits.csv", test::twoTraits())});
        user.choose("traitColumn", "size");
        user.choose("timeUnit", "Myr");
        user.wait();
        user.type("sampling", "60");
    }

    static void estimateUnder(test::WindowDriver& user, const char* model) {
        user.project.editSettings([](EstimateSettings& settings) { settings.checks = false; });
        user.goTo("Rates");
        user.choose("model", model);
        user.click("primary");
        user.wait();
    }

    static QAbstractItemModel& sheetOf(const test::WindowDriver& user) {
        return *user.window.findChild<QTableView*>("dataSheet")->model();
    }

    static std::string editedFigure(const test::WindowDriver& user) {
        return figureBytes(user.all<FigurePane>().at(0)->shown(), FigureFormat::Svg);
    }

    /// Makes one edit of any kind, as the window's controls do.
    static void editAtRandom(test::WindowDriver& user, Random& random) {
        Project& project = user.project;
        const auto draw = [&](int count) { return static_cast<int>(random.uniform(0, count)); };
        const std::string word = "w" + std::to_string(draw(1000));
        QAbstractItemModel& sheet = sheetOf(user);
        const std::vector<std::function<void()>> edits{
            [&] {
                sheet.setData(sheet.index(draw(40), 0), draw(3) == 0 ? Qt::Checked : Qt::Unchecked, Qt::CheckStateRole);
            },
            [&] { sheet.setData(sheet.index(draw(40), 2), draw(2) == 0 ? "small" : "large"); },
            [&] { project.data().chooseTrait(draw(2) == 0 ? "size" : "habit"); },
            [&] {
                project.data().edit(
                    [&](DataSettings& data) { data.stateNames[project.data().join()->unnamedStates.at(0)] = word; });
            },
            [&] {
                project.data().keepClade(draw(2) == 0 ? std::vector<std::string>{"t1", "t30"}
                                                      : std::vector<std::string>());
            },
            [&] {
                project.data().setSamplingChoice({{{}, {60.0 + draw(40), 50}}});
            },
            [&] {
                project.data().closeTraits();
                user.wait();
                user.drop({user.folder / "traits.csv"});
                project.data().chooseTrait("size");
            },
            [&] { project.chooseModel(draw(2) == 0 ? "hisse" : "", {}); },
            [&] {
                project.editSettings(
                    [&](EstimateSettings& settings) { settings.root = project.data().stateLabels().at(0); });
            },
            [&] { project.sample().edit([&](SummarySettings& settings) { settings.burnIn = draw(50) / 100.0; }); },
            [&] { project.inference().edit([&](InferenceChoices& choices) { choices.seed = draw(99); }); },
            [&] { project.workbench().chooseAssessedModel(draw(2) == 0 ? "bd" : "bisse"); },
            [&] { project.manuscript().edit([&](Paper& paper) { paper.title = word; }); },
            [&] { project.manuscript().edit([&](Paper& paper) {
                      paper.figures.marks.clades[word] = {"t1", "t5"};
                  }); },
            [&] { project.manuscript().edit([&](Paper& paper) { paper.analyses[1].deleted = draw(2) == 0; }); },
            [&] { user.click("circular"); }};
        edits[draw(static_cast<int>(edits.size()))]();
        user.wait();
    }

    static bool offers(const test::WindowDriver& user, const QString& item) {
        return std::ranges::any_of(user.window.findChildren<QAction*>(), [&](const QAction* action) {
            return action->text() == item && action->isEnabled();
        });
    }

private slots:
    void anyEditsAreUndoneAndRedone() {
        test::WindowDriver user;
        openStudy(user);
        estimateUnder(user, "bisse");
        test::saveAs(user, user.folder / "mine.ramify");
        user.drop({user.folder / "mine.ramify"});
        user.goTo("Data");
        const ProjectState first = user.project.state();
        const std::string sheet = user.table("dataSheet");
        const auto repeat = [&](const QString& item) {
            while (offers(user, '&' + item)) {
                user.menu(item);
                user.wait();
            }
        };
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            Random random(seed);
            for (int edit = 0; edit < 20; ++edit) {
                editAtRandom(user, random);
            }
            const ProjectState last = user.project.state();
            QVERIFY(last.settings != first.settings);
            repeat("Undo");
            QVERIFY(user.project.state() == first && !user.window.isWindowModified() &&
                    !user.project.rates().outOfDate());
            QCOMPARE(user.table("dataSheet"), sheet);
            repeat("Redo");
            QVERIFY(user.project.allSettings() == last.settings && user.project.manuscript().paper() == last.paper);
            repeat("Undo");
        }
    }

    void editsOfTheSheetReachTheReportButNotTheFile() {
        test::WindowDriver user;
        openStudy(user);
        QAbstractItemModel& sheet = sheetOf(user);
        const QModelIndex first = sheet.match(sheet.index(0, 0), Qt::DisplayRole, "t1", 1, Qt::MatchExactly).at(0);
        sheet.setData(first.siblingAtColumn(2), "large");
        user.wait();
        VERIFY_CONTAINS(user.table("dataSheet"), "t1||large|herb|");
        user.click("traitNames");
        user.type("traitName", "stature");
        user.type("stateName", "tall", 0);
        user.all("colour").at(0)->setProperty("colour", QColor(0x11, 0x22, 0x33));
        user.pressOk();
        emit user.all<TreeView>().at(0)->cladeNameWanted({"t1", "t2"});
        user.type("cladeName", "Dwarfs");
        user.pressOk();
        estimateUnder(user, "bisse");
        user.goTo("Report");
        user.type("reportTitle", "On stature");
        user.click("savePaperHtml");
        user.giveFile(user.folder / "report.html");
        const std::string report = readBytes(user.folder / "report.html");
        std::size_t place = 0;
        for (const char* part :
             {"<h1>On stature", "<h2>Answer", "trait &quot;stature&quot;", "<h2>Data", "For t1, size was corrected",
              "Dwarfs is the clade", "<h2>Methods", "Figure 1. ", "Table 1. ", "<h2>Checks",
              "doi:10.1080/10635150701607033", "estimate tree.nwk --traits traits.csv",
              "--trait-name stature --state-names large=tall --correct t1,size,large", "tall=#112233",
              "--name-clade Dwarfs,t1,t2"}) {
            place = report.find(part, place);
            QVERIFY2(place != std::string::npos, part);
        }
        for (const std::string& secret : std::vector<std::string>{(user.folder / "").string(), "ltt_time", "low-power",
                                                                  "Try another", "Your tree"}) {
            QVERIFY2(report.find(secret) == std::string::npos, secret.c_str());
        }
        QCOMPARE(readBytes(user.folder / "traits.csv"), test::twoTraits());
    }

    void secondAccessionsAndOutgroupsArePointedOut() {
        test::WindowDriver user;
        const DatedTree clade = test::yuleTree(30);
        std::vector<std::string> names(30);
        std::ranges::generate(names, [tip = 0]() mutable {
            ++tip;
            return fmt::format("Zorvia_s{:c}{:c}", 'a' + tip / 26, 'a' + tip % 26);
        });
        names[1] = names[0] + "_2";
        std::string newick = toNewick(DatedTree(clade.splits(), names));
        newick.erase(newick.rfind(';'));
        const double age = clade.crownAge();
        user.drop({user.file("tree", fmt::format("(({}:{},Brantix_rex:{}):{},Ulmoxa_velox:{});", newick, 0.4 * age,
                                                 1.4 * age, 0.2 * age, 1.6 * age))});
        VERIFY_CONTAINS(user.table("dataSheet"), "Brantix_rex|outgroup?|");
        VERIFY_CONTAINS(user.text(), "2 tips look like an outgroup");
        user.type("sampling", "58");
        user.click("remedy");
        user.wait();
        VERIFY_CONTAINS(user.table("dataSheet"), "_2|repeats a species|");
        user.click("remedy");
        user.wait();
        VERIFY_CONTAINS(user.text(), "29 tips");
        QVERIFY(!user.shows("suspects") && user.project.data().dataset()->leftOut.empty());
    }

    void analysesAreKeptComparedAndDeleted() {
        test::WindowDriver user;
        openStudy(user);
        estimateUnder(user, "bisse");
        const std::string estimates = user.table("estimates");
        estimateUnder(user, "bisse-simple");
        user.choose("model", "bisse");
        user.wait();
        QVERIFY(user.table("estimates") == estimates && !user.shows("banner"));
        user.goTo("Analyses");
        auto* list = user.all<QListWidget>("analyses").at(0);
        QCOMPARE(list->item(0)->text(), "tree.nwk: size; BiSSE");
        user.click("rename");
        user.type("analysisName", "Simpler");
        user.pressOk();
        list->selectAll();
        VERIFY_CONTAINS(user.table("side_by_side"), "Name|tree.nwk: size; BiSSE|Simpler|");
        VERIFY_CONTAINS(user.table("side_by_side"), "size: λ large, per Myr|0.");
        user.goTo("Report");
        user.all<QTreeWidget>().at(0)->topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        user.wait();
        VERIFY_CONTAINS(user.text(), "under Simple BiSSE");
        QCOMPARE(user.text().find("Under BiSSE"), std::string::npos);
        user.goTo("Analyses");
        user.click("delete");
        user.wait();
        QVERIFY(list->count() == 0 && !user.project.rates().document());
        user.menu("Undo");
        user.wait();
        QVERIFY(list->count() == 2 && user.project.rates().document());
    }

    void aStyledFigureIsTheSameAfterReopening() {
        const test::ScratchFolder kept;
        std::map<QString, std::string> drawn;
        {
            test::WindowDriver user;
            openStudy(user);
            user.project.chooseModel("bisse", {});
            user.project.editSettings([](EstimateSettings& settings) {
                settings.constraints.fixed = {{"lambda_large", 0.3}, {"lambda_small", 0.1}};
            });
            estimateUnder(user, "bisse");
            user.click("ancestral_states.edit");
            const std::string plain = editedFigure(user);
            user.choose("colourBy", "Speciation");
            user.choose("palette", "Viridis");
            for (const char* control : {"logarithmic", "circular", "otherColumn", "zoomIn"}) {
                user.click(control);
            }
            user.type("figureTitle", "Rates");
            QTRY_VERIFY(user.all<FigurePane>().at(0)->shown().treeStyle.camera.zoomY == 2);
            drawn["ancestral_states"] = editedFigure(user);
            QVERIFY(drawn["ancestral_states"] != plain);
            for (const char* part : {"habit:", "Miocene", "Speciation per lineage per Myr"}) {
                VERIFY_CONTAINS(drawn["ancestral_states"], part);
            }
            user.choose("figure", "intervals");
            user.click("series");
            user.type("xHigh", "0.3");
            user.type("panelTitle", "Births");
            drawn["intervals"] = editedFigure(user);
            VERIFY_CONTAINS(drawn["intervals"], "Births");
            QCOMPARE(drawn["intervals"].find(user.all<QAbstractButton>("series").at(0)->text().toStdString()),
                     std::string::npos);
            test::saveAs(user, kept / "mine.ramify");
        }
        test::WindowDriver user;
        user.drop({kept / "mine.ramify"});
        user.goTo("Figures");
        QCOMPARE(user.all<TreeView>().at(0)->figure().treeStyle.camera.zoomY, 2.0);
        for (const auto& [figure, bytes] : drawn) {
            user.choose("figure", figure);
            QVERIFY2(editedFigure(user) == bytes, qPrintable(figure));
        }
        user.click("primary");
        user.choose("format", "TIFF");
        user.pressOk();
        user.giveFile(user.folder / "figure");
        QImageReader tiff(QString::fromStdString(user.folder / "figure.tiff"));
        QCOMPARE(tiff.format(), "tiff");
        VERIFY_NEAR(tiff.read().width(), 180 / 25.4 * 300, 1);
    }

    void oneButtonGivesAVerdictAndTheRestFoldsAway() {
        test::WindowDriver user;
        user.menu("Show All Details");
        QTest::mouseClick(user.all("openExample").at(0), Qt::LeftButton);
        user.wait();
        user.click("primary");
        user.wait();
        QVERIFY(std::ranges::any_of(user.all<QLabel>(), [](const QLabel* label) {
            return label->property("role") == "yes" && label->text().startsWith("✓");
        }));
        QVERIFY(user.shows("intervals") && user.shows("main_rates") && !user.shows("estimates") && !user.shows("seed"));
        user.menu("Show All Details");
        QVERIFY(user.shows("estimates") && user.shows("seed"));
    }

    void settingsThatComeAndGoKeepTheirRoom() {
        test::WindowDriver user;
        for (const std::size_t example : {3, 2, 0, 4, 3}) {
            user.project.openExample(examples()[example], false);
            user.wait();
            for (const QWidget* field : user.all("settings").at(0)->findChildren<QWidget*>()) {
                QVERIFY2(!field->isVisible() || field->toolTip().isEmpty() || field->height() > 10,
                         qPrintable(field->objectName()));
            }
        }
    }

    void aNewAnalysisKeepsTheStyleAndSaysHowItDiffers() {
        test::WindowDriver user;
        openStudy(user);
        estimateUnder(user, "bisse");
        user.click("circular");
        for (const auto& change :
             std::vector<std::function<void(DataSettings&)>>{[](DataSettings& data) { data.droppedTips = {"t9"}; },
                                                             [](DataSettings& data) {
                                                                 data.stateNames = {{"large", "tall"}};
                                                             }}) {
            user.project.data().edit(change);
            user.wait();
            estimateUnder(user, "bisse");
        }
        QVERIFY(user.all<TreeView>().at(0)->figure().treeStyle.circular);
        QCOMPARE(user.project.manuscript().analyses().size(), 2U);
        QCOMPARE(user.project.manuscript().analyses()[1].title,
                 "tree.nwk: size; BiSSE; other state names and dropped tips");
    }

    void everyExampleIsReadyToRun() {
        test::WindowDriver user;
        for (const Example& example : examples()) {
            user.project.openExample(example, false);
            user.wait();
            QCOMPARE(example.kind == Example::Kind::Alignment ? user.project.inference().need()
                                                              : user.project.data().need(),
                     "");
        }
    }

    void aLongRunSaysSoFirst() {
        test::WindowDriver user;
        user.project.jobs().setThreads(1);
        user.drop({user.file("tree", toNewick(test::yuleTree(30'000))),
                   user.file("table", test::traitTable(30'000, {"a", "b", "c", "d", "e", "f", "g", "h"}))});
        user.type("sampling", "40000");
        VERIFY_CONTAINS(user.text(), "This will take about");
        user.click("primary");
        user.click("keep");
        QVERIFY(!user.project.rates().running());
    }

    void leavingTheSampleGoesBackToTheChosenTree() {
        test::WindowDriver user;
        const std::string tree = toNewick(test::yuleTree(12)) + '\n';
        user.drop({user.file("trees", tree + tree + tree)});
        user.choose("treeChoice", "2.");
        user.wait();
        user.goTo("Rates");
        for (int click = 0; click < 2; ++click) {
            user.click("acrossSample");
            user.wait();
        }
        QCOMPARE(user.project.data().settings().treeIndex, 1U);
    }
};

RAMIFY_TEST_WITH(PaperTest, QApplication)
#include "paper_test.moc"
