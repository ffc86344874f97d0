#include "base/files.h"
#include "present/figures/summary_figures.h"
#include "window_driver.h"

#include <QApplication>
#include <fmt/core.h>

using namespace ramify;

class TreeSamplePageTest : public QObject {
    Q_OBJECT

    /// In the first `pairings` of its 20 trees, a and c are sisters. Tree i has a crown age of 5 + i / 10.
    static std::string runOf(int pairings, const std::string& comment = {}) {
        std::string text = fmt::format("#NEXUS\nbegin trees;\n{}\n", comment);
        for (int tree = 0; tree < 20; ++tree) {
            text += fmt::format(
                "tree STATE_{0} = ((((a:1,{1}:1):2,({2}:2,d:2):1):1,(e:3,f:3):1):{3},(((g:1,h:1):1,i:2):2,j:4):{3});\n",
                tree, tree < pairings ? 'c' : 'b', tree < pairings ? 'b' : 'c', 1 + tree / 10.0);
        }
        return text + "end;\n";
    }

private slots:
    void runsAreSummarisedComparedAndSaved() {
        test::WindowDriver user;
        user.goTo("Tree sample");
        QVERIFY(!user.enabled("primary") && !user.enabled("saveTree"));
        const auto first = user.file("first.trees", runOf(2));
        user.drop({first, user.file("second.trees", runOf(11)), first});
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.text(), "The 36 trees have 2 topologies.");
        VERIFY_CONTAINS(user.text(), "The runs disagree");
        VERIFY_CONTAINS(user.table("clades"), "0.750|0.750|yes|2|");
        VERIFY_CONTAINS(user.table("trees"), "2|0.250|0.250");
        QVERIFY(user.shows("summary_tree") && user.shows("tree_overlay") && user.shows("split_frequencies"));

        user.choose("summaryKind", "Majority");
        QVERIFY(!user.enabled("saveTree"));
        user.choose("estimator", "Subsplits, averaged");
        user.pick("first");
        user.click("removeRun");
        user.type("burnIn", "25");
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.text(), "dropped the first 5 of 20 trees");
        VERIFY_CONTAINS(user.text(), "SBN-SA");
        QVERIFY(!user.shows("split_frequencies"));
        user.click("saveTree");
        user.giveFile(user.folder / "saved.tree");
        user.wait();
        const std::string saved = readBytes(user.folder / "saved.tree");
        VERIFY_CONTAINS(saved, "tree majority = [&R]");
        VERIFY_CONTAINS(saved, "posterior=0.60000000");
        user.click("saveFolder");
        user.giveFile(user.folder / ".");
        QCOMPARE(readBytes(user.folder / "ramify-results/summary.tree"), saved);
        for (const char* option : {"--estimator sbn-sa", "--burnin 0.25"}) {
            VERIFY_CONTAINS(readBytes(user.folder / "ramify-results/report.html"), option);
        }
    }

    void aSummaryIsOutOfDateOnceItsGrownFileIsOpenedAgain() {
        test::WindowDriver user;
        const std::string trees = "((a:1,b:1):1,c:2);\n((a:1,c:1):1,b:2);\n";
        Task& task = user.project.sample().task();
        user.drop({user.file("run.trees", trees)});
        task.run();
        user.wait();
        user.drop({user.folder / "run.trees"});
        QVERIFY(task.document() && !task.outOfDate());
        user.drop({user.file("run.trees", trees + trees)});
        QVERIFY(task.outOfDate());
    }

    void aNamedTimeUnitReachesTheSummaryTree() {
        test::WindowDriver user;
        user.drop({user.file("run.trees", "((a:1,b:1):1,c:2);\n((a:1,c:1):1,b:2);\n")});
        user.goTo("Tree sample");
        user.type("sampleTimeUnit", "Myr");
        Task& task = user.project.sample().task();
        task.run();
        user.wait();
        QCOMPARE(figuresIn(*task.document()).at(0)->tree->unit, "Myr");
    }

    void theOverlayHasEachTreeAtItsAges() {
        const test::ScratchFolder folder;
        SummarySettings settings;
        writeFile(settings.files.emplace_back(folder / "trees"),
                  "((a:1,c:1):2,b:3);\n((a:2,c:2):2,b:4);\n((a:1,b:1):4,c:5);");
        const Figure figure = overlayFigure(summariseSample(settings, {}));
        const Panel& panel = figure.panels.at(0);
        QCOMPARE(panel.y.ticks.at(2).label, "c");
        QVERIFY(panel.x.reversed && panel.y.scale == Axis::Scale::RowsOnRight);
        QCOMPARE(panel.series.size(), 3U);
        const std::vector<QPointF> crossing{{0, 2}, {5, 1}, {0, 1}, {1, 0.5}, {0, 0}, {1, 0.5}, {1, 0.5}, {5, 1}};
        QVERIFY(std::ranges::is_permutation(panel.series[2].points, crossing));
    }

    void ratesAndModelsGoAcrossASample() {
        test::WindowDriver user;
        user.goTo("Rates");
        QVERIFY(!user.shows("acrossSample"));
        user.drop({user.file("run.trees", runOf(0, "[&ages=relative]")),
                   user.file("states.csv", "species,size\na,0\nb,0\nc,1\nd,0\ne,1\nf,1\ng,0\nh,1\ni,0\nj,1\n")});
        QCOMPARE(user.project.sample().settings().files.size(), 1U);
        user.type("sampling", "12");
        user.goTo("Rates");
        user.choose("model", "bd");
        user.type("sampleTrees", "3");
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.text(), "pooled over 3 of the sample's 18 trees after burn-in");
        VERIFY_CONTAINS(user.text(), "per unit of relative time (the root age of the inferred trees)");
        VERIFY_CONTAINS(user.table("tree_estimates"), "11|6|");
        QVERIFY(user.shows("variance") && user.shows("tree_intervals"));

        user.goTo("Compare");
        for (const char* model : {"cid2", "hisse", "cid4"}) {
            user.click(model);
        }
        user.type("burnIn", "50");
        QVERIFY(user.project.rates().outOfDate());
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.text(), "3 of the sample's 10 trees");
        VERIFY_CONTAINS(user.table("models"), "|100%|1.000|");

        user.click("acrossSample");
        user.wait();
        QVERIFY(user.project.comparison().outOfDate());
        user.goTo("Data");
        VERIFY_CONTAINS(user.text(), "20 of 20: 10 tips");
    }

    void anUndatedSampleIsSummarisedButGivesNoRates() {
        test::WindowDriver user;
        user.drop({user.file("run.t", "((a:1,b:3):1,c:7,d:13);\n((a:1,c:3):1,b:7,d:13);\n")});
        VERIFY_CONTAINS(user.text(), "The trees of this sample are not dated");
        user.goTo("Tree sample");
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.text(), "The tree is unrooted");
    }
};

RAMIFY_TEST_WITH(TreeSamplePageTest, QApplication)
#include "tree_sample_page_test.moc"
