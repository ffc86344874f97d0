#include "base/files.h"
#include "support/test.h"

using namespace ramify;

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void writesIntoNewFolders() {
        const test::ScratchFolder folder;
        const std::string bytes("a\0b", 3);
        writeFile(folder / "new/deeper/file", bytes);
        QCOMPARE(readBytes(folder / "new/deeper/file"), bytes);
    }

    void anAbandonedWriteKeepsTheOldFileAndLeavesNoOther() {
        const test::ScratchFolder folder;
        writeFile(folder / "file", "old");
        AtomicFile(folder / "file").write("new");
        QCOMPARE(readBytes(folder / "file"), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder / "."), {}), 1);
    }

    void aWriteRemovesWhatAKilledOneLeft() {
        const test::ScratchFolder folder;
#ifdef _WIN32
        // Windows takes no notice of the lowest bits, so this is the test's own process under another name.
        const std::string living = std::to_string(QCoreApplication::applicationPid() + 1);
#else
        const std::string living = "1";
#endif
        // No process has so high a number.
        for (const std::string& name : std::initializer_list<std::string>{
                 "file.99999999.partial", "file." + living + ".partial", "other.99999999.partial"}) {
            writeFile(folder / name, "");
        }
        writeFile(folder / "file", "new");
        QVERIFY(!std::filesystem::exists(folder / "file.99999999.partial"));
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder / "."), {}), 3);
    }

    void savingKeepsALinkAndAMode() {
#ifdef _WIN32
        QSKIP("Windows has no such modes, and an ordinary user cannot make links there.");
#endif
        using std::filesystem::perms;
        const test::ScratchFolder folder;
        writeFile(folder / "store/file", "old");
        std::filesystem::permissions(folder / "store/file", perms::owner_read | perms::owner_write);
        std::filesystem::create_symlink("store/file", folder / "link");
        writeFile(folder / "link", "new");
        QVERIFY(std::filesystem::is_symlink(folder / "link"));
        QCOMPARE(readBytes(folder / "store/file"), "new");
        QCOMPARE(std::filesystem::status(folder / "link").permissions(), perms::owner_read | perms::owner_write);
    }

    void failuresNameTheFile() {
        const test::ScratchFolder folder;
        writeFile(folder / "plain", "");
        VERIFY_CONTAINS(test::refusalOf([&] { writeFile(folder / "plain/inside", ""); }), "plain");
        VERIFY_CONTAINS(test::refusalOf([&] { readBytes(folder / "absent"); }), "absent: cannot be read");
    }
};

RAMIFY_TEST(FilesTest)
#include "files_test.moc"
