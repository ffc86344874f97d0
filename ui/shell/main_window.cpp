#include "shell/main_window.h"

#include "base/installation.h"
#include "pages/checks_page.h"
#include "pages/compare_page.h"
#include "pages/data_page.h"
#include "pages/infer_page.h"
#include "pages/networks_page.h"
#include "pages/rates_page.h"
#include "pages/tree_sample_page.h"
#include "shell/job_bar.h"
#include "shell/theme.h"
#include "widgets/file_dialogs.h"

#include <QDropEvent>
#include <QHBoxLayout>
#include <QListWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedWidget>
#include <QStatusBar>

namespace ramify {
namespace {

constexpr const char* treeSamplePageName = "Tree sample";
constexpr const char* inferPageName = "Infer trees";

std::vector<std::filesystem::path> droppedFiles(const QDropEvent& event) {
    std::vector<std::filesystem::path> files;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile()) {
            files.push_back(pathOf(url.toLocalFile()));
        }
    }
    return files;
}

} // namespace

MainWindow::MainWindow(Project& project)
    : m_project(project), m_exporter(project.jobs(), *this), m_sidebar(new QListWidget), m_pages(new QStackedWidget) {
    applyTheme();
    setWindowTitle("Ramify");
    setAcceptDrops(true);
    resize(1340, 720);

    m_sidebar->setObjectName("pageList");
    m_sidebar->setFixedWidth(124);
    connect(m_sidebar, &QListWidget::currentRowChanged, m_pages, &QStackedWidget::setCurrentIndex);
    addPage("Data", new DataPage(project.data(), m_exporter));
    addPage(treeSamplePageName, new TreeSamplePage(project.sample(), m_exporter));
    addPage("Rates", new RatesPage(project, m_exporter));
    addPage("Checks", new ChecksPage(project, m_exporter));
    addPage("Compare", new ComparePage(project, m_exporter));
    addPage(inferPageName, new InferPage(project.inference(), m_exporter));
    addPage("Networks", networksPage(project, m_exporter));
    for (const Page* page : m_pages->findChildren<Page*>()) {
        connect(page, &Page::pageWanted, this, &MainWindow::showPage);
    }
    connect(&project.inference(), &InferenceRuns::opened, this, [this] { showPage(inferPageName); });
    showPage("Data");

    setCentralWidget(new QWidget);
    auto* row = new QHBoxLayout(centralWidget());
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_sidebar);
    row->addWidget(m_pages, 1);

    addMenus();
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setFixedHeight(32);
    statusBar()->addPermanentWidget(new JobBar(project.jobs()), 1);
    connect(&m_exporter, &Exporter::saved, this,
            [this](const QString& path) { statusBar()->showMessage("Saved " + path, 20'000); });
    connect(&project.data(), &StudyData::replaced, this,
            [this] { setWindowTitle(textOf(m_project.data().settings().treeFile.filename()) + " – Ramify"); });
}

void MainWindow::addPage(const QString& name, QWidget* page) {
    page->setObjectName(name);
    m_pages->addWidget(page);
    m_sidebar->addItem(name);
    addAction(name, QKeySequence(QString("Ctrl+%1").arg(m_pages->count())), this, [this, name] { showPage(name); });
}

void MainWindow::addMenus() {
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Open…", QKeySequence::Open, this, [this] {
        showPage("Data");
        askForStudyFiles(this, m_project.data());
    });
    file->addAction("Open a Simulated &Example", this, [this] {
        showPage("Data");
        m_project.data().openExample();
    });
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    menuBar()->addMenu("&Help")->addAction("&About Ramify", this, [this] {
        QMessageBox::about(this, "About Ramify",
                           QString::fromStdString("Ramify " + std::string(version())) +
                               "\n\nSpeciation and extinction rates from dated trees and traits.\n"
                               "Free software under the GNU General Public License, version 3.");
    });
}

void MainWindow::showPage(const QString& name) {
    m_sidebar->setCurrentItem(m_sidebar->findItems(name, Qt::MatchExactly).front());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFiles(*event).empty()) {
        // Never a move, which would let the file manager delete the files.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const std::vector<std::filesystem::path> files = droppedFiles(*event);
    const QString page = m_pages->currentWidget()->objectName();
    if (page != treeSamplePageName && page != inferPageName) {
        openDropped(files, page, {});
        return;
    }
    m_project.jobs().start(
        "Opening " + textOf(files.front()),
        [files](const Job& job) {
            std::set<FileKind> kinds;
            for (const std::filesystem::path& file : files) {
                kinds.insert(recogniseFile(file, job));
            }
            return kinds;
        },
        [=, this](const auto& kinds) { openDropped(files, page, *kinds); },
        // The page that gets the files says what is wrong with them.
        [=, this](const std::string&) { openDropped(files, page, {}); });
}

void MainWindow::openDropped(const std::vector<std::filesystem::path>& files, const QString& page,
                             const std::set<FileKind>& kinds) {
    if (page == treeSamplePageName && !kinds.contains(FileKind::Alignment)) {
        m_project.sample().add(files);
    } else if (page == inferPageName && files.size() == 1 && kinds.contains(FileKind::Traits)) {
        m_project.inference().open({}, files.front());
    } else {
        if (!kinds.contains(FileKind::Alignment) || files.size() > kinds.size()) {
            showPage("Data");
        }
        m_project.data().open(files);
    }
}

} // namespace ramify
