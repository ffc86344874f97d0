#include "base/files.h"
#include "base/platform.h"
#include "support/test.h"

#include <QProcess>

#include <csignal>

using namespace ramify;

class PlatformTest : public QObject {
    Q_OBJECT

private slots:
    void knowsNamesThatLeaveTheirFolder() {
        for (const char* name : {"", ".", "..", ".. ", "a/b", "..\\x", "C:x"}) {
            QVERIFY2(!isPlainFileName(name), name);
        }
        QVERIFY(isPlainFileName("rates table.csv") && isPlainFileName(".ramify-files"));
    }

    void makesNamesThatEverySystemTakes() {
        QCOMPARE(portableFileName("Liolaemus año 2.nex"), "Liolaemus año 2.nex");
        QCOMPARE(portableFileName("run 12:30?.trees"), "run 12_30_.trees");
        QCOMPARE(portableFileName("Aux.csv"), "_Aux.csv");
        QCOMPARE(portableFileName("auxin.csv"), "auxin.csv");
        const test::ScratchFolder folder;
        for (const std::string name : {"", "..", ".. ", "..\\x", "C:x", "a/b", "nul", "<\"|*>", "año 樹"}) {
            writeFile(folder / "inner" / portableFileName(name), name);
            QCOMPARE(readBytes(folder / "inner" / portableFileName(name)), name);
        }
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder / "."), {}), 1);
    }

    void theShellPassesOnAQuotedWord() {
        QCOMPARE(shellWord("trees/a-1.nwk"), "trees/a-1.nwk");
        for (const std::string word :
             {"", "two words", "it's", "$HOME *", "a\\b\"c", "%PATH% & 5%", "a b\\", "año 樹"}) {
            QProcess shell;
            const QString line =
                QString::fromStdString(shellWord(programPath().string()) + " --echo " + shellWord(word));
#ifdef _WIN32
            shell.setNativeArguments("/s /c \"" + line + '"');
            shell.start("cmd");
#else
            shell.start("sh", {"-c", line});
#endif
            QVERIFY(shell.waitForFinished());
            QCOMPARE(shell.readAll(), QByteArray::fromStdString('<' + word + '>'));
        }
    }

    void onlySharedLocksGoTogether() {
        const test::ScratchFolder folder;
        auto lock = lockFolder(folder / ".", true);
        QVERIFY(lock && lockFolder(folder / ".", true) && !lockFolder(folder / ".", false));
        lock.reset();
        QVERIFY(lockFolder(folder / ".", false));
    }

    void anInterruptSetsTheToken() {
        std::signal(SIGINT, SIG_DFL);
        const std::stop_token stop = stopOnInterrupt();
        QVERIFY(!stop.stop_requested());
        std::raise(SIGINT);
        QTRY_VERIFY(stop.stop_requested());
    }
};

RAMIFY_TEST(PlatformTest)
#include "platform_test.moc"
