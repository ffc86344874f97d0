// Usage: window_bench FOLDER SCALE. Works the window on the files that inputs_bench wrote there, at their usual size
// (1) or ten times that (10). Each step prints its name, its processor seconds, and the longest that the window did not
// answer.

#include "../../ui/window_driver.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>
#include <fmt/core.h>

#include <ctime>

using namespace ramify;

class WindowBench : public QObject {
    Q_OBJECT

public:
    WindowBench(std::filesystem::path folder, int scale) : m_folder(std::move(folder)), m_scale(scale) {}

private:
    void step(const char* name, const std::function<void()>& act) {
        QElapsedTimer sinceBeat;
        qint64 longest = 0;
        QTimer beat;
        beat.callOnTimeout([&] { longest = std::max(longest, sinceBeat.restart()); });
        beat.start(10);
        sinceBeat.start();
        const std::clock_t start = std::clock();
        act();
        m_user->wait();
        fmt::print("{}|{:.3f}|{:.3f}\n", name, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
                   static_cast<double>(std::max(longest, sinceBeat.elapsed())) / 1000);
    }

    void open(const char* name, const std::string& pattern, int size, bool withTable = true) {
        std::vector files{m_folder / fmt::format(fmt::runtime(pattern), size * m_scale)};
        if (withTable) {
            files.push_back(std::filesystem::path(files[0]).replace_extension("csv"));
        }
        step(name, [&] { m_user->drop(files); });
    }

    void giveSampling() {
        m_user->goTo("Data");
        m_user->choose("samplingKind", "Share");
        m_user->type("sampling", "0.8");
        m_user->wait();
    }

    void press(const char* name, const char* page) {
        step(name, [&] {
            m_user->goTo(page);
            m_user->click("primary");
        });
    }

    void save(const char* name, const char* button, const char* file) {
        step(name, [&] {
            m_user->click(button);
            m_user->giveFile(m_user->folder / file);
        });
    }

    std::filesystem::path m_folder;
    int m_scale;
    std::optional<test::WindowDriver> m_user;

private slots:
    void init() { m_user.emplace(); }
    void cleanup() { m_user.reset(); }

    void aTrait() {
        open("Open a tree and a table", "states2-{}.nwk", 300);
        giveSampling();
        press("Find the answer", "Data");
        save("Save report", "saveReport", "report.html");
        save("Save as PDF", "savePdfReport", "report.pdf");
        save("Save a table", "estimates.csv", "rates.csv");
        std::filesystem::create_directory(m_user->folder / "all");
        save("Save all files", "saveFolder", "all");
        for (const char* page : {"Checks", "Analyses", "Figures", "Report"}) {
            step(fmt::format("Show {}", page).c_str(), [&] { m_user->goTo(page); });
        }
        save("Report: save as PDF", "primary", "paper.pdf");
        save("Report: save as a web page", "savePaperHtml", "paper.html");
        step("Figures: export the tree", [&] {
            m_user->goTo("Figures");
            m_user->choose("figure", "ancestral_states");
            m_user->click("primary");
            m_user->choose("format", "TIFF");
            m_user->pressOk();
            m_user->giveFile(m_user->folder / "tree");
        });
        press("Compare", "Compare");
        step("Save the project", [&] {
            m_user->menu("Save Project As…");
            m_user->giveFile(m_folder / fmt::format("study-{}.ramify", 300 * m_scale));
        });
    }

    void aProject() { open("Open the project", "study-{}.ramify", 300, false); }

    void aTreeAlone() {
        open("Open a tree alone", "states2-{}.nwk", 300, false);
        giveSampling();
        press("Rates of a tree alone", "Rates");
    }

    void manyTraits() {
        open("Open five traits", "traits-{}.nwk", 300);
        giveSampling();
        press("All traits", "All traits");
    }

    void aSample() {
        m_user->goTo("Tree sample");
        open("Open a sample", "sample-200x{}.trees", 300, false);
        press("Summarise", "Tree sample");
        save("Save the summary tree", "saveTree", "summary.tree");
    }

    void anAlignment() {
        open("Open an alignment", "genes-{}.fasta", 10, false);
        press("Infer trees", "Infer trees");
        save("Save the trees", "saveTrees", "sample.trees");
        save("Save the fit", "saveFit", "saved.fit");
        step("Sample more", [&] { m_user->click("sampleMore"); });
    }

    void networks() {
        m_user->goTo("Assess");
        m_user->click("set");
        m_user->giveFile(m_folder / fmt::format("set-{}.tsv", 100 * m_scale));
        m_user->choose("model", "bisse-simple");
        press("Assess", "Assess");
        QVERIFY(m_user->enabled("saveReport"));
        m_user->goTo("Train");
        m_user->type("name", "timed");
        m_user->type("trees", QString::number(1000 * m_scale));
        m_user->type("heldOut", "200");
        press("Train", "Train");
    }
};

int main(int argc, char** argv) {
    if (argc != 3) {
        fmt::print(stderr, "Usage: window_bench FOLDER SCALE\n");
        return 2;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    WindowBench bench(std::filesystem::absolute(argv[1]), std::stoi(argv[2]));
    return QTest::qExec(&bench, QStringList{argv[0], "-silent"});
}

#include "window_bench.moc"
