#include "data/inspection.h"
#include "io/table.h"
#include "io/words.h"
#include "sample_figures.h"
#include "support/test.h"

#include <fmt/format.h>

#include <map>
#include <span>

using namespace ramify;

/// Holds the readers to tests/cases/EXPECTED.tsv: its figures and names as they stand there, and its prose by hand.
class CasesTest : public QObject {
    Q_OBJECT

    using Figures = std::map<std::string, std::string>;

    struct Outcome {
        Figures figures;
        std::vector<std::string> labels;
        std::string notes;
        std::string refusal;
    };

    static std::filesystem::path caseFile(const std::string& name) { return test::sourceFile("tests/cases") / name; }

    static DataSettings settingsOf(const std::string& tree, const std::string& table = {}) {
        DataSettings settings;
        settings.treeFile = caseFile(tree);
        settings.traitFile = table.empty() ? "" : caseFile(table);
        return settings;
    }

    static std::string number(double value) { return fmt::format("{:.6g}", value); }

    static std::set<std::set<test::Clade>> topologies(const TreeFile& trees) {
        std::set<std::set<test::Clade>> all;
        for (std::size_t index = 0; index < trees.size(); ++index) {
            all.insert(test::cladesOf(trees.tree(index).tree, trees.record(index).rooting != Rooting::Unrooted));
        }
        return all;
    }

    static Outcome alignmentOutcome(const std::string& file) {
        const AlignmentFile read = std::get<AlignmentFile>(inspectAnyFile(settingsOf(file), {}));
        return {{{"taxa", number(read.alignment.taxonCount())},
                 {"sites", number(read.alignment.siteCount())},
                 {"gaps", number(read.alignment.gapCount())},
                 {"ambiguous", number(read.alignment.ambiguousCount())}},
                read.alignment.labels,
                test::joined(read.notes),
                {}};
    }

    static Outcome tableOutcome(const DataSettings& settings) {
        const Dataset dataset = loadDataset(settings, {});
        const JoinPreview join = inspect(settings, {}).join.value();
        std::vector<std::string> states;
        for (const std::size_t count : dataset.states.counts()) {
            states.push_back(fmt::format("{}:{}", dataset.states.labels[states.size()], count));
        }
        return {{{"matched", number(join.matched)},
                 {"states", fmt::format("{}", fmt::join(states, "|"))},
                 {"unknown", number(join.unknown)},
                 {"ambiguous", number(join.ambiguous)},
                 {"rows_not_in_tree", number(join.rowsWithoutTip.size())},
                 {"tips_without_row", number(join.tipsWithoutRow.size())},
                 {"characters", number(join.columns.size() - 1)},
                 {"trait", dataset.traitName}},
                {},
                test::joined(dataset.notes),
                {}};
    }

    static Outcome treeOutcome(const std::string& file, const std::string& pooledWith) {
        const Inspection inspection = inspect(settingsOf(file), {});
        const TreeFile trees = loadTreeFile(caseFile(file), {});
        std::vector<std::string> crowns;
        for (const TreeEntry& tree : inspection.trees) {
            crowns.push_back(number(tree.crownAge));
        }
        const auto& lengths = inspection.shown.lengths;
        Outcome outcome{{{"tips", number(inspection.shown.tipCount())},
                         {"trees", number(inspection.trees.size())},
                         {"crown", fmt::format("{}", fmt::join(crowns, "|"))},
                         {"polytomies", number(inspection.polytomies)},
                         {"zero_branches", number(std::count(lengths.begin(), lengths.end(), 0))},
                         {"topologies", number(topologies(trees).size())},
                         {"skipped", number(inspection.skipped)},
                         {"runs", number(inspection.runs)}},
                        inspection.shown.labels,
                        test::joined(inspection.notes),
                        {}};
        if (const auto& dataset = inspection.dataset) {
            outcome.figures["crown"] = number(dataset->tree.crownAge());
            outcome.figures["length"] = number(dataset->tree.totalLength());
            outcome.figures["stem"] = number(dataset->tree.crownAge() + lengths.back());
        } else if (file.starts_with('t') || !inspection.sameTaxa) {
            // A sample is read whether or not it is dated; a single tree is there to give rates.
            outcome.refusal = test::refusalOf([&] { loadDataset(settingsOf(file), {}); });
        }
        if (!pooledWith.empty()) {
            const TreeFile others = loadTreeFile(caseFile(pooledWith), {});
            auto pooled = topologies(others);
            pooled.merge(topologies(trees));
            outcome.figures["pooled_trees"] = number(trees.size() + others.size());
            outcome.figures["pooled_topologies"] = number(pooled.size());
        }
        return outcome;
    }

    static Outcome outcomeOf(const std::string& file, const std::string& with, const std::string& trait) {
        Outcome outcome;
        const std::string refusal = test::refusalOf([&] {
            DataSettings settings = settingsOf(with, file);
            settings.traitColumn = trait;
            outcome = file.starts_with('a')   ? alignmentOutcome(file)
                      : file.starts_with('d') ? tableOutcome(settings)
                                              : treeOutcome(file, with);
        });
        outcome.refusal += refusal;
        // The file's own name must not stand in for what the message should say.
        for (std::size_t at = 0; (at = outcome.refusal.find(caseFile(file).string())) != std::string::npos;) {
            outcome.refusal.replace(at, caseFile(file).string().size(), "FILE");
        }
        return outcome;
    }

    static std::vector<std::string_view> wordsFor(const std::string& file) {
        static const std::map<std::string, std::string_view> words{
            {"t01", "2e-06|rounding|evened out"},
            {"t02", "before the present|Drop Ulmoxa_velox"},
            {"t04", "1 polytomy|resolved at random with branches of length 0"},
            {"t05", "Brantix_rex and Brantix_vagus split at age 0"},
            {"t06", "-1.1e-13|taken as 0"},
            {"t07", "older than its parent|keeps the tips level"},
            {"t10", "3 nodes with one child|stem age of 11"},
            {"t11", "stem age of 12.5"},
            {"t13", "appears twice"},
            {"t14", "ends inside the tree"},
            {"t15", "no final semicolon"},
            {"t18", "read as rooted"},
            {"t19", "saved web page"},
            {"p01", "may be unfinished"},
            {"p04", "damaged|line 16"},
            {"p05", "clockrate"},
            {"p09", "not one sample"},
            {"d04", "7 names matched"},
            {"d06", "first row was read as data"},
            {"d07", "column habit|Herb and herb were read as one state"},
            {"d09", "no row in the table: Ulmoxa_velox|Ulmoxa_velax for Ulmoxa_velox"},
            {"d11", "no name matches"},
            {"a01", "U was read as T|first word"},
            {"a02", "not aligned"}};
        const auto found = words.find(file.substr(0, 3));
        return splitAt(found == words.end() ? "" : found->second, "|");
    }

    static StateSet stateOf(const Dataset& dataset, const std::string& label) {
        NodeId tip = 0;
        while (dataset.tree.label(tip) != label) {
            ++tip;
        }
        return dataset.states.tips.at(tip);
    }

private slots:
    void holds_data() {
        QTest::addColumn<QString>("with");
        QTest::addColumn<bool>("refused");
        QTest::addColumn<QString>("expected");
        const Table table = parseDelimited(loadText(caseFile("EXPECTED.tsv"), {}), '\t', {});
        QCOMPARE(table.rows.size(), 51U);
        for (const TableRow& row : std::span(table.rows).subspan(1)) {
            QTest::newRow(row.cells[0].c_str()) << (row.cells[1] == "-" ? "" : row.cells[1].c_str())
                                                << (row.cells[2] == "refuse") << row.cells[3].c_str();
        }
    }

    void holds() {
        QFETCH(const QString, with);
        QFETCH(const bool, refused);
        QFETCH(const QString, expected);
        const std::string file = QTest::currentDataTag();
        Figures figures;
        for (const QString& item : expected.split("; ")) {
            if (item.contains('=')) {
                figures[item.section('=', 0, 0).toStdString()] = item.section('=', 1).toStdString();
            }
        }
        Outcome outcome = outcomeOf(file, with.toStdString(), figures.contains("trait") ? figures["trait"] : "");
        QVERIFY2(outcome.refusal.empty() != refused, outcome.refusal.c_str());
        for (const auto& [key, value] : figures) {
            if (key != "names" && key != "labels" && key != "sisters" && key != "note" && key != "why") {
                QCOMPARE(fmt::format("{}={}", key, outcome.figures[key]), fmt::format("{}={}", key, value));
            }
        }
        for (const std::string_view name : splitAt(figures["names"], "|")) {
            VERIFY_CONTAINS(outcome.refusal, name);
        }
        for (const std::string_view label : splitAt(figures["labels"], "|")) {
            QCOMPARE(std::count(outcome.labels.begin(), outcome.labels.end(), label), 1);
        }
        for (const std::string_view pair : splitAt(figures["sisters"], "|")) {
            const auto sisters = splitAt(pair, "+");
            QVERIFY(test::cladesOf(inspect(settingsOf(file), {}).shown, true)
                        .contains({std::string(sisters[0]), std::string(sisters[1])}));
        }
        for (const std::string_view words : wordsFor(file)) {
            VERIFY_CONTAINS(refused ? outcome.refusal : outcome.notes, words);
        }
    }

    void appliesOnlyTheRepairsOnOffer() {
        const auto repaired = [](const std::string& file) {
            DataSettings settings = settingsOf(file);
            settings.repair = true;
            return inspect(settings, {});
        };
        QCOMPARE(repaired("t02_fossil_tip.nwk").dataset.value().tree.tipCount(), 7);
        QCOMPARE(repaired("t07_negative_branch.nwk").dataset.value().tree.totalLength(), 48.0);
        for (const char* file : {"t03_iqtree_phylogram.treefile", "p06_mrbayes.con.tre"}) {
            const Inspection inspection = repaired(file);
            QVERIFY(inspection.obstacle.value().kind == Obstacle::Undated && inspection.obstacle->repair.empty());
            QCOMPARE(inspection.runs, 0U);
        }
    }

    void keepsWhatSummaryTreesSay() {
        const AgeInterval interval = inspect(settingsOf("t17_beast_mcc.tree"), {}).crownInterval.value();
        QCOMPARE(std::pair(interval.low, interval.high), std::pair(8.5, 11.75));
        QCOMPARE(loadDataset(settingsOf("t18_mcmctree_figtree.tre"), {}).settings.timeUnit, "");
    }

    void keepsRunsAndWeights() {
        const TreeFile runs = loadTreeFile(caseFile("p07_revbayes_two_runs.trees"), {});
        for (std::size_t index = 0; index < runs.size(); ++index) {
            QCOMPARE(runs.record(index).run, index % 2);
        }
        const TreeFile weighted = loadTreeFile(caseFile("p08_weighted.trprobs"), {});
        double support = 0;
        for (std::size_t index = 0; index < weighted.size(); ++index) {
            const auto clades = test::cladesOf(weighted.tree(index).tree, false);
            support += clades.contains({"Zorvia_alba", "Zorvia_nigra"}) ? weighted.record(index).weight.value() : 0;
        }
        QCOMPARE(support, 0.9);
        QVERIFY(!weighted.isTrace());
    }

    void givesEachTipItsOwnState() {
        const auto datasetWith = [](const char* table) { return loadDataset(settingsOf("t00_base.nwk", table), {}); };
        const Dataset plain = datasetWith("d01_r_write_csv.csv");
        QCOMPARE(plain.states.tips, (std::vector<StateSet>{1, 1, 1, 2, 2, 1, 2, 1}));
        for (const char* table : {"d02_r_write_table.txt", "d03_coded_1_2.csv", "d04_name_spelling.csv",
                                  "d07_excel_semicolon.csv", "d08_excel_utf16.txt"}) {
            QCOMPARE(datasetWith(table).states.tips, plain.states.tips);
        }
        QCOMPARE(datasetWith("d05_ambiguous_missing.csv").tree.tipCount(), 8);
        QCOMPARE(stateOf(datasetWith("d06_headerless_multistate.tsv"), "Quelmys_major"), 0b101U);
        QCOMPARE(stateOf(datasetWith("d09_extra_and_absent.csv"), "Ulmoxa_velox"), 0b11U);
    }

    void readsTheSecondCharacterOfAMatrix() {
        DataSettings settings = settingsOf("t00_base.nwk", "d13_mesquite_matrix.nex");
        VERIFY_CONTAINS(inspect(settings, {}).obstacle.value().message.commandLine, "habit and fruit type");
        for (const char* column : {"fruit type", "2"}) {
            settings.traitColumn = column;
            Figures figures = tableOutcome(settings).figures;
            QCOMPARE(figures["states"] + ' ' + figures["ambiguous"] + ' ' + figures["unknown"], "dry:2|fleshy:2 2 2");
        }
    }

    void readsOneMatrixFromEachFormat() {
        const auto sequences = [](const char* file) {
            return readAlignment(loadText(caseFile(file), {}), {}).alignment.sequences;
        };
        for (const char* file : {"a01_wrapped_rna.fasta", "a04_strict.phy", "a06_sequential_wrapped.phy",
                                 "a08_interleave_matchchar.nex"}) {
            QCOMPARE(sequences(file), sequences("a05_relaxed_interleaved.phy"));
        }
    }

    void recognisesEachFileByContent() {
        for (const auto& entry : std::filesystem::directory_iterator(caseFile(""))) {
            const std::string name = entry.path().filename().string();
            if (name.find('_') == 3 && name != "t19_web_page.tre") {
                QCOMPARE(recogniseFile(entry.path(), {}), name.starts_with('a')   ? FileKind::Alignment
                                                          : name.starts_with('d') ? FileKind::Traits
                                                                                  : FileKind::Trees);
            }
        }
    }
};

RAMIFY_TEST(CasesTest)
#include "cases_test.moc"
