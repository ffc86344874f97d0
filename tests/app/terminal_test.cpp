#include "support/test.h"

#include <QProcess>
#include <QRegularExpression>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

using namespace ramify;

class TerminalTest : public QObject {
    Q_OBJECT

    static void start(QProcess& process, const QStringList& arguments) {
        // The tests may themselves be a background job, which ignores the signal.
        process.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
        process.start(QCoreApplication::applicationDirPath() + "/../bin/ramify", arguments);
    }

    static QString outputOf(const QStringList& arguments) {
        QProcess process;
        start(process, arguments);
        process.waitForFinished();
        return process.readAllStandardOutput();
    }

private slots:
    void aTerminalShowsABarAndCtrlCLeavesNoFile() {
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
        if (terminal < 0) {
            QSKIP("There are no pseudo-terminals here, as in a chroot without /dev/pts.");
        }
        QVERIFY(grantpt(terminal) == 0 && unlockpt(terminal) == 0);
        const test::ScratchFolder folder;
        QProcess process;
        process.setStandardErrorFile(ptsname(terminal));
        start(process,
              {"simulate", "--model", "bd", "--count", "1000000", "--threads", "1", "--to", (folder / "set").c_str()});
        std::string shown;
        const auto shows = [&](const char* text) {
            std::array<char, 4096> bytes{};
            shown.append(bytes.data(), std::max<ssize_t>(0, read(terminal, bytes.data(), bytes.size())));
            return shown.find(text) != std::string::npos;
        };
        QTRY_VERIFY_WITH_TIMEOUT(shows("]   0%") && !std::filesystem::is_empty(folder / "."), 60'000);
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 130);
        QVERIFY(std::filesystem::is_empty(folder / "."));
        close(terminal);
    }

    void theManPageHasEveryOptionOfTheHelp() {
        const QString page = outputOf({"--man"}).remove('\\');
        int options = 0;
        for (const QRegularExpressionMatch& command :
             QRegularExpression("\n  ([a-z]+)  ").globalMatch(outputOf({"--help"}))) {
            VERIFY_CONTAINS(page.toStdString(), ".SS ramify " + command.captured(1).toStdString());
            for (const QRegularExpressionMatch& option :
                 QRegularExpression("\n  (--[a-z-]+)").globalMatch(outputOf({command.captured(1), "--help"}))) {
                VERIFY_CONTAINS(page.toStdString(), option.captured(1).toStdString() + "fR");
                ++options;
            }
        }
        QVERIFY(options > 50);
    }

    void anUnknownModelIsBadUsage() {
        QProcess process;
        start(process, {"simulate", "--model", "bise", "--to", "unwritten"});
        process.waitForFinished();
        QCOMPARE(process.exitCode(), 2);
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(), "there is no model 'bise'; choose one of bd");
    }
};

RAMIFY_TEST(TerminalTest)
#include "terminal_test.moc"
