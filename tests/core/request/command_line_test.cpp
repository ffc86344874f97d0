#include "request/request.h"
#include "support/test.h"

using namespace ramify;

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void hidesTheFoldersOfEverySystem() {
        for (const std::string folder :
             {"/home/año/study/", R"(C:\Users\año\study\)", "D:/study/", R"(\\lab\share\)"}) {
            RatesRequest request;
            request.data.treeFile = folder + "tree.nwk";
            request.data.traitFile = folder + "traits.csv";
            const DataSettings data = std::get<RatesRequest>(withoutFolders(request)).data;
            QCOMPARE(data.treeFile.string(), "tree.nwk");
            QCOMPARE(data.traitFile.string(), "traits.csv");
        }
    }

    void tellsApartFilesOfOneName() {
        RatesRequest request;
        request.data.treeFile = R"(C:\study\trees\frogs.nex)";
        request.data.traitFile = R"(C:\study\traits\frogs.nex)";
        const DataSettings data = std::get<RatesRequest>(withoutFolders(request)).data;
        QCOMPARE(data.treeFile.generic_string(), "trees/frogs.nex");
        QCOMPARE(data.traitFile.generic_string(), "traits/frogs.nex");
    }
};

RAMIFY_TEST(CommandLineTest)
#include "command_line_test.moc"
