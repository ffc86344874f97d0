#include "base/files.h"
#include "data/ranges.h"
#include "io/words.h"
#include "support/test.h"

using namespace ramify;

/// These read traits as geographic ranges and as measurements.
class KindsTest : public QObject {
    Q_OBJECT

    using Labels = std::vector<std::string>;

    /// The rows are those of the tips t1 to t6, with a bar between them.
    DataSettings settingsOf(const std::string& heading, std::string_view rows, DataSettings settings) {
        std::string table = heading + '\n';
        int tip = 0;
        for (const std::string_view row : splitAt(rows, "|")) {
            table += fmt::format("t{}\t{}\n", ++tip, row);
        }
        writeFile(settings.treeFile = m_folder / "tree", "(((t1:1,t2:1):1,t3:2):1,((t4:1,t5:1):1,t6:2):1);");
        writeFile(settings.traitFile = m_folder / "table", table);
        return settings;
    }

    static DataSettings ranges(Labels labels, Labels areas = {}) {
        DataSettings settings;
        settings.ranges = std::move(labels);
        settings.areas = std::move(areas);
        return settings;
    }

    static DataSettings measured(bool logarithm = false, const std::string& error = {}) {
        DataSettings settings;
        settings.continuous = true;
        settings.logarithm = logarithm;
        settings.error = error;
        return settings;
    }

    /// Spells each tip's range as 1, 2, b for both, or ?.
    static std::string rolesOf(const DataSettings& settings) {
        const TipStates trait = loadDataset(settings, {}).states;
        std::string roles;
        for (const StateSet tip : trait.tips) {
            roles += "12b?"[std::ranges::find(trait.ranges, knownState(tip)) - trait.ranges.begin()];
        }
        return roles;
    }

    static std::string notesOf(const DataSettings& settings) {
        std::string text;
        for (const Text& note : loadDataset(settings, {}).notes) {
            text += note.commandLine + '\n';
        }
        return text;
    }

    std::string refusalOf(std::string_view rows, const DataSettings& settings) {
        return test::refusalOf([&] { loadDataset(settingsOf("species\tcolumn", rows, settings), {}); });
    }

    test::ScratchFolder m_folder;

private slots:
    void rangesAreTheSameInEveryNotation() {
        const std::string heading = "species\trange";
        QCOMPARE(rolesOf(settingsOf(heading, "A|B|AB|a|BA|?", ranges({"A", "B", "AB"}))), "12b1b?");
        QCOMPARE(rolesOf(settingsOf(heading, "1|2|0|1.0|0|NA", ranges({"1", "2", "0"}))), "12b1b?");
        QCOMPARE(rolesOf(settingsOf(heading, "NA|SA|NA+SA|NA|SA & NA|?", ranges({"NA", "SA", "NA+SA"}))), "12b1b?");
        QCOMPARE(rolesOf(settingsOf(heading, "10|01|11|10|11|00", ranges({}, {"1", "2"}))), "12b1b?");
        QCOMPARE(rolesOf(settingsOf(heading, "AC|B|BC|C|ABCD|D", ranges({}, {"North=A+C", "South=B"}))), "12b1b?");
        QCOMPARE(
            rolesOf(settingsOf("species\tAndes\tChaco\tPampa", "1\t0\t0|0\t1\t0|1\t0\t1|yes\tno\tno|1\t1\t?|1\t?\t0",
                               ranges({}, {"andes", "Low=Chaco+Pampa"}))),
            "12b1b?");
    }

    void aChoiceOfRangesIsNotBothAreas() {
        const std::string heading = "species\trange";
        QCOMPARE(loadDataset(settingsOf(heading, "A|B|A/AB|A or B|A/B|AB", ranges({"A", "B", "AB"})), {}).states.tips,
                 (std::vector<StateSet>{1, 4, 3, 5, 2, 2}));
        QCOMPARE(rolesOf(settingsOf(heading, "Andes|Chaco|Andes-Chaco|Andes|widespread|Pampa",
                                    ranges({}, {"Andes", "Chaco"}))),
                 "12b1b?");
    }

    void readsTheFilesOfBioGeoBearsAndRevBayes() {
        const DataSettings lagrange = settingsOf("6 3 (K O M)", "100|001|101|110|111|000", ranges({}, {"K+O", "M"}));
        QCOMPARE(rolesOf(lagrange), "12b1b?");
        VERIFY_CONTAINS(notesOf(lagrange), "in neither area, and so of unknown range: t6");
        const DataSettings nexus = settingsOf("", "", ranges({}, {"K=1+2", "M=3"}));
        writeFile(nexus.traitFile, "#NEXUS\nbegin data; dimensions ntax=6 nchar=3; format datatype=standard "
                                   "symbols=\"01\";\nmatrix\nt1 100\nt2 001\nt3 101\nt4 110\nt5 111\nt6 000\n;\nend;");
        QCOMPARE(rolesOf(nexus), "12b1b?");
    }

    void rangesThatMakeNoSenseAreRefused() {
        VERIFY_CONTAINS(refusalOf("A|B|AB|A|C|B", ranges({"A", "B", "AB"})), "t5 has the range C");
        VERIFY_CONTAINS(refusalOf("A|B|AB|A|B|B", ranges({"A", "B"})), "three different labels");
        VERIFY_CONTAINS(refusalOf("A|B|AB|A|B|B", ranges({"A", "AB", "B"})), "AB seems to be both");
        VERIFY_CONTAINS(refusalOf("A|B|AB|A|C|B", ranges({}, {"A+Z", "B"})), "area Z");
        VERIFY_CONTAINS(refusalOf("A|B|AB|A|C|B", ranges({}, {"A+B", "B"})), "named twice");
    }

    void statesThatLookLikeRangesAreKnown() {
        for (const Labels& labels :
             std::vector<Labels>{{"A", "AB", "B"}, {"01", "10", "11"}, {"both", "east", "west"}}) {
            QVERIFY(looksLikeRanges("state", {labels}));
        }
        QVERIFY(looksLikeRanges("Geographic range", {{"0", "1", "2"}}) && !looksLikeRanges("habit", {{"0", "1", "2"}}));
        QCOMPARE(guessRanges(std::array<std::string_view, 4>{"0", "1", "2", "?"}), (Labels{"1", "2", "0"}));
        QCOMPARE(guessRanges(std::array<std::string_view, 3>{"A", "B", "C"}), Labels());
    }

    void measurementsAreReadWithTheirErrorsAndGaps() {
        const DataSettings settings =
            settingsOf("species\tmass\tse", "10\t1|2,5\t0,5|-999\t|40\t2|NA\t|7\t", measured(true, "se"));
        const Dataset data = loadDataset(settings, {});
        const std::vector<Measurement>& tips = data.states.measurements;
        QCOMPARE(data.traitName, "ln mass");
        VERIFY_NEAR(tips.at(1).value, std::log(2.5), 1e-12);
        VERIFY_NEAR(tips[1].error, 0.2, 1e-12);
        QVERIFY(!tips[2].isKnown() && tips[5].error > 0);
        VERIFY_CONTAINS(notesOf(settings), "2 tips have no value: t3 and t5");
    }

    void aMeasurementIsCutIntoStates() {
        DataSettings settings;
        settings.cuts = {3};
        const TipStates trait = loadDataset(settingsOf("species\tmass", "1.5|3|9.5|2.5|?|4.5", settings), {}).states;
        QCOMPARE(trait, (TipStates{{"high", "low"}, {2, 1, 1, 2, 3, 1}}));
    }

    void badMeasurementsAreRefusedByName() {
        VERIFY_CONTAINS(refusalOf("1.5|2.5|c. 3|4.5|5-6|7", measured()), R"x(t3 ("c. 3") and t5 ("5-6"))x");
        VERIFY_CONTAINS(refusalOf("2|2|2|2|?|2", measured()), "only the value 2");
        VERIFY_CONTAINS(refusalOf("1|1|1|1|2|3", measured()), "Cut the trait into states");
        VERIFY_CONTAINS(refusalOf("10|20|30|40|50|60", measured(true, "5")), "Check its unit");
        VERIFY_CONTAINS(refusalOf("1.5|0|3|4|5|6", measured(true)), "no logarithm (--log): t2");
        VERIFY_CONTAINS(refusalOf("950|1,200|30|4|5|6", measured()), "may mark thousands");
        VERIFY_CONTAINS(refusalOf("950|1.200|30|4|5|6", measured()), "may mark thousands");
        VERIFY_CONTAINS(refusalOf("1.5|2.5|3.5|4.5|5.5|6.5", {}), "--continuous");
    }
};

RAMIFY_TEST(KindsTest)
#include "kinds_test.moc"
