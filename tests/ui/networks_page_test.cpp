#include "io/tree_set.h"
#include "made_trees.h"
#include "rates/neural/training.h"
#include "window_driver.h"

#include <QApplication>
#include <QLineEdit>

using namespace ramify;

class NetworksPageTest : public QObject {
    Q_OBJECT

    /// Pure-birth trees, as if from another program. Returns the table's path.
    static std::filesystem::path writeYuleSet(const std::filesystem::path& set, const std::string& column, int count) {
        TreeSetWriter writer(set, {column});
        for (int tree = 0; tree < count; ++tree) {
            const double rate = 0.1 + 0.01 * (tree % 30);
            writer.add(std::vector<SetEntry>{{test::yuleTree(20 + tree % 21, tree, rate), {}, {1}, {rate}}}, {});
        }
        writer.commit();
        return set.string() + ".tsv";
    }

private slots:
    void theLibrarySaysWhichNetworksSuit() {
        test::WindowDriver user;
        user.drop({user.file("tree", toNewick(test::yuleTree(50)))});
        user.type("sampling", "100");
        user.goTo("Library");
        user.pick("Simple BiSSE");
        VERIFY_CONTAINS(user.text(), "does not suit your data: it needs a trait");
        VERIFY_CONTAINS(user.text(), "ramify train");
        QVERIFY(!user.enabled("primary"));
        user.pick("Constant rates  ✓");
        user.click("primary");
        QVERIFY(user.shows("Rates"));
        QCOMPARE(user.project.settings().network, std::string("bd"));
    }

    void aModelWithoutALikelihoodIsRunFromTheLibrary() {
        test::WindowDriver user;
        user.drop({user.file("tree", toNewick(test::yuleTree(50)))});
        user.type("sampling", "100");
        for (const auto& [name, title, words] : {std::tuple("scenario", "resembles  ✓", "six simple histories"),
                                                 std::tuple("clads", "(ClaDS)  ✓", "median species")}) {
            user.goTo("Library");
            user.pick(title);
            user.click("primary");
            QCOMPARE(user.project.settings().model, std::string(name));
            user.click("primary");
            user.wait();
            VERIFY_CONTAINS(user.text(), words);
        }
    }

    void aBundleIsAddedUnlessItIsDamaged() {
        test::WindowDriver user;
        std::filesystem::copy(std::filesystem::canonical(findNetwork("bd").folder), user.folder / "mine");
        user.goTo("Library");
        user.click("addNetwork");
        user.giveFile(user.folder / "mine");
        user.pick("mine (yours)");
        const std::size_t count = user.project.workbench().networks().size();

        user.click("addNetwork");
        user.giveFile(user.file("foreign/card.json", "{}").parent_path());
        VERIFY_CONTAINS(user.text(), "foreign/card.json");
        QCOMPARE(user.project.workbench().networks().size(), count);
    }

    void aCancelledTrainingResumesInANewWindow() {
        const test::ScratchFolder home;
        {
            test::WindowDriver user(home / "data");
            user.goTo("Train");
            user.type("name", "../up");
            user.click("primary");
            VERIFY_CONTAINS(user.text(), "Give the network a name");
            user.type("name", "small");
            QCOMPARE(user.text().find("Give the network a name"), std::string::npos);
            const QList<QLineEdit*> tips = user.all("Tips").front()->findChildren<QLineEdit*>();
            QTest::keyClicks(tips[0], "20");
            QTest::keyClicks(tips[1], "30");
            user.type("trees", "20000");
            user.type("heldOut", "500");
            user.click("primary");
            QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(checkpointFile(Workbench::ownFolder() / "small")),
                                     120'000);
            QTRY_VERIFY(user.shows("loss"));
            user.click("cancel");
            user.wait();
            QVERIFY(user.shows("resume"));
            VERIFY_CONTAINS(user.text(), "Training a network was cancelled.");
        }
        test::WindowDriver user(home / "data");
        user.goTo("Train");
        user.click("resume");
        user.wait();
        VERIFY_CONTAINS(user.text(), "--tips 20,30");
        QVERIFY(!user.shows("resume"));
        user.goTo("Library");
        user.pick("small (yours)");
    }

    void aNetworkFromAnOutsideSetIsTheHeadline() {
        test::WindowDriver user;
        user.goTo("Train");
        user.type("name", "outside");
        user.choose("source", "Another");
        user.click("set");
        user.giveFile(writeYuleSet(user.folder / "yule", "birth", 800));
        user.type("trees", "6000");
        user.click("primary");
        VERIFY_CONTAINS(user.text(), "Say whether birth is a rate");
        QTRY_VERIFY(user.all("columnRole").front()->visibleRegion().boundingRect().height() > 10);
        user.choose("columnRole", "A rate");
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.text(), "The network is trained");

        user.drop({user.file("tree", toNewick(test::yuleTree(30, 9999)))});
        user.type("sampling", "30");
        user.goTo("Rates");
        user.choose("network", "outside");
        user.click("primary");
        user.wait();
        QVERIFY(user.table("estimates").starts_with("Parameter|Meaning|" + methodTitle(Method::Network) + "|\nbirth|"));
    }

    void methodsAreAssessedOnASet() {
        test::WindowDriver user;
        user.goTo("Assess");
        VERIFY_CONTAINS(user.text(), "Choose a set");
        user.click("set");
        user.giveFile(writeYuleSet(user.folder / "yule", "lambda", 40));
        user.click("primary");
        user.wait();
        VERIFY_CONTAINS(user.table("accuracy"), "lambda|Maximum likelihood|");
        VERIFY_CONTAINS(user.table("accuracy"), "lambda|Network bd|");
        for (const char* figure : {"error_swarms", "error_by_size", "error_correlations"}) {
            QVERIFY2(user.shows(figure), figure);
        }
        user.pick("Posterior");
        VERIFY_CONTAINS(user.text(), "out of date");
        QVERIFY(!user.enabled("saveReport"));
    }
};

RAMIFY_TEST_WITH(NetworksPageTest, QApplication)
#include "networks_page_test.moc"
