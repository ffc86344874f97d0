#include "base/files.h"
#include "io/input_limits.h"
#include "io/table_file.h"
#include "io/tree_file.h"
#include "support/test.h"

#include <zlib.h>

using namespace ramify;

class TextFileTest : public QObject {
    Q_OBJECT

    static std::string gzipped(const std::string& text) {
        const test::ScratchFolder folder;
        gzFile file = gzopen((folder / "packed").string().c_str(), "wb");
        gzwrite(file, text.data(), text.size());
        gzclose(file);
        return readBytes(folder / "packed");
    }

    static std::string repeated(const std::string& text, std::size_t times) {
        std::string all;
        for (; times > 0; --times) {
            all += text;
        }
        return all;
    }

    static std::string textOf(const std::string& bytes) {
        const test::ScratchFolder folder;
        writeFile(folder / "file", bytes);
        return loadText(folder / "file", {}).text;
    }

private slots:
    void readsEachEncodingAndLineEnd() {
        const QString text = QString::fromUtf8("species,habit\nZorvia_alba,herbacée\nZorvia_nigra,ligneuse\n");
        const auto utf16 = [](const QString& units) {
            return std::string(reinterpret_cast<const char*>(units.utf16()), 2 * units.size());
        };
        for (const char* lineEnd : {"\n", "\r\n", "\r", "\r\r\n"}) {
            const QString saved = QString(text).replace("\n", lineEnd);
            for (const std::string& bytes : {saved.toStdString(), "\xEF\xBB\xBF" + saved.toStdString(),
                                             saved.toLatin1().toStdString(), utf16(QChar(0xFEFF) + saved)}) {
                QCOMPARE(textOf(bytes), text.toStdString());
                QCOMPARE(textOf(gzipped(bytes)), text.toStdString());
            }
        }
    }

    void aControlCharacterDoesNotChangeTheEncoding() {
        QCOMPARE(textOf("le\xF1osa\n\x1A"), "leñosa\n\x1A");
        QCOMPARE(textOf("leñosa\n\x1A"), "leñosa\n\x1A");
    }

    void findsAnAccentLateInALongFile() {
        const std::string text = repeated("Zorvia_alba,herb\n", 20'000) + "Ulmoxa_vélox,herb\n";
        QVERIFY(textOf(text) == text);
    }

    void refusesWhatIsNotWholeText() {
        const std::string packed = gzipped("(a:1,b:1);\n");
        VERIFY_CONTAINS(test::refusalOf([&] { textOf(packed.substr(0, packed.size() - 6)); }), "cut short");
        VERIFY_CONTAINS(test::refusalOf([] { textOf(""); }), "is empty");
        VERIFY_CONTAINS(test::refusalOf([] { textOf("\xD0\xCF\x11\xE0" + std::string(60, '\0')); }), "not a text file");
        VERIFY_CONTAINS(test::refusalOf([] { loadText("no such file", {}); }), "cannot be read");
        VERIFY_CONTAINS(test::refusalOf([] { loadText(".", {}); }), "cannot be read");
    }

    void refusesASmallArchiveThatExpandsHugely() {
        // A gzip file may be several joined: these 5 MB stand for 5 GB.
        const std::string bomb = repeated(gzipped(std::string(1U << 20U, '(')), 5000);
        VERIFY_CONTAINS(test::refusalOf([&] { textOf(bomb); }), "expands more than 100-fold");
    }

    void refusesAHugeFileUnread() {
        const test::ScratchFolder folder;
        writeFile(folder / "huge", "(");
        std::filesystem::resize_file(folder / "huge", maxFileBytes + 1);
        VERIFY_CONTAINS(test::refusalOf([&] { loadText(folder / "huge", {}); }), "more than 4 GB");
    }

    void refusesTooManyTipsOrColumns() {
        for (const std::string& tree :
             {'(' + repeated("a,", maxTips) + "a);", std::string(2 * maxTips + 1, '(') + ';'}) {
            VERIFY_CONTAINS(test::refusalOf([&] { TreeFile({"tree", tree}, {}).tree(0); }), "up to 2000000 tips");
        }
        VERIFY_CONTAINS(test::refusalOf([] { readTables("table", repeated("a,", maxTableColumns + 1), {}); }),
                        "100000 columns");
    }
};

RAMIFY_TEST(TextFileTest)
#include "text_file_test.moc"
