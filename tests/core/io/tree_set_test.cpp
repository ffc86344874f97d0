#include "base/files.h"
#include "io/tree_set.h"
#include "support/test.h"

using namespace ramify;

class TreeSetTest : public QObject {
    Q_OBJECT

    static SetEntry entry(std::vector<StateSet> tips, std::vector<double> sampling) {
        return {DatedTree({{{0, 1}, 0.1}, {{3, 2}, 1.0 / 3}}),
                {{"0", "1"}, std::move(tips)},
                std::move(sampling),
                {0.1, 2e-9}};
    }

    struct TreeSet {
        std::vector<std::string> parameters;
        std::vector<SetEntry> entries;
    };

    static TreeSet readTreeSet(const std::filesystem::path& set, const Job& job) {
        TreeSetReader reader(set, job);
        return {reader.parameters(), reader.next(reader.size(), job)};
    }

private slots:
    void readsWhatWasWritten() {
        const test::ScratchFolder folder;
        TreeSetWriter writer(folder / "set", {"lambda_0", "lambda_1"});
        writer.add(std::vector{entry({2, 2, 2}, {0.5})}, {});
        writer.add(std::vector{entry({2, 3, 2}, {0.25, 1})}, {});
        QVERIFY(!std::filesystem::exists(folder / "set.tsv"));
        writer.commit();

        const TreeSet set = readTreeSet(folder / "set", {});
        QCOMPARE(set.parameters, (std::vector<std::string>{"lambda_0", "lambda_1"}));
        QCOMPARE(set.entries.size(), 2U);
        QCOMPARE(set.entries[0].states.labels, (std::vector<std::string>{"0", "1"}));
        QCOMPARE(set.entries[1].states.tips, (std::vector<StateSet>{2, 3, 2}));
        QCOMPARE(set.entries[1].sampling, (std::vector{0.25, 1.0}));
        QCOMPARE(set.entries[1].truth, (std::vector{0.1, 2e-9}));
        VERIFY_NEAR(set.entries[1].tree.crownAge(), 1.0 / 3, 1e-15);
    }

    void refusesATableThatDoesNotFit() {
        const test::ScratchFolder folder;
        writeFile(folder / "set.nwk.gz", "(a:1,b:1);\n");
        const auto refusal = [&](const std::string& table) {
            writeFile(folder / "set.tsv", table);
            return test::refusalOf([&] { readTreeSet(folder / "set", {}); });
        };
        QCOMPARE(refusal("sampling\tq\n1\t2\n"), "");
        VERIFY_CONTAINS(refusal("sampling\tq\n"), "1 tree");
        VERIFY_CONTAINS(refusal("sampling\tq\n1\t2\n1\t2\n"), "2 rows");
        VERIFY_CONTAINS(refusal("f\tq\n1\t2\n"), "sampling");
        VERIFY_CONTAINS(refusal("sampling\tq\n1.5\t2\n"), "line 2");
        VERIFY_CONTAINS(refusal("sampling\tq\n1\tx\n"), "not a number");
    }

    void handsOutBlocksAndRewinds() {
        const test::ScratchFolder folder;
        writeFile(folder / "set.nwk.gz", "(a[&state=x]:1,b[&state=x]:1);\r\n\n(a[&state=?]:2,b[&state=x]:2);\n"
                                         "(a[&state=x&y]:3,b[&state=y]:3);");
        writeFile(folder / "set.tsv", "q\tsampling\n1\t0.5\n2\t0.25,1\n3\t1\n");
        TreeSetReader reader(folder / "set", {});
        QCOMPARE(reader.size(), 3U);
        QCOMPARE(reader.stateLabels(), (std::vector<std::string>{"x", "y"}));
        QCOMPARE(reader.truth(2)[0], 3.0);
        QCOMPARE(reader.sampling(1).size(), 2U);
        for (int pass = 0; pass < 2; ++pass, reader.rewind()) {
            const auto first = reader.next(2, {});
            QCOMPARE(first.size(), 2U);
            QCOMPARE(first[0].states.labels, reader.stateLabels());
            QCOMPARE(first[1].states.tips, (std::vector<StateSet>{3, 1}));
            const auto last = reader.next(2, {});
            QCOMPARE(last.size(), 1U);
            QCOMPARE(last[0].tree.crownAge(), 3.0);
            QCOMPARE(last[0].states.tips, (std::vector<StateSet>{3, 2}));
            QVERIFY(reader.next(2, {}).empty());
        }
    }

    void refusesAStateThatComesLate() {
        const test::ScratchFolder folder;
        writeFile(folder / "set.nwk.gz", "(a[&state=0]:1,b[&state=1]:1);\n(a[&state=0]:1,b[&state=2]:1);\n");
        writeFile(folder / "set.tsv", "sampling\tlambda_0\tlambda_1\n1\t1\t1\n1\t1\t1\n");
        VERIFY_CONTAINS(test::refusalOf([&] { readTreeSet(folder / "set", {}); }), "line 2: this tree has a state");
    }

    void readsTheReferenceSets() {
        REQUIRE_REFERENCE_DATA();
        const TreeSet bd = readTreeSet(test::referenceData("simulated/bd"), {});
        QCOMPARE(bd.entries.size(), 500U);
        QVERIFY(bd.entries[0].states.empty() && bd.entries[0].states.tips.empty());
        QCOMPARE(bd.entries[0].truth, (std::vector{0.3542517, 0.2514452}));
        const TreeSet bisse = readTreeSet(test::referenceData("simulated/bisse"), {});
        QCOMPARE(bisse.entries.size(), 1000U);
        QCOMPARE(bisse.entries[0].states.labels, (std::vector<std::string>{"1", "2"}));
        QCOMPARE(bisse.entries[0].states.uncertainCount(), 0U);
        QCOMPARE(readTreeSet(test::referenceData("simulated/sizes"), {}).entries.size(), 250U);
    }
};

RAMIFY_TEST(TreeSetTest)
#include "tree_set_test.moc"
