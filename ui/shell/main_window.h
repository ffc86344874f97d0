#pragma once

#include "project/project.h"
#include "widgets/exporter.h"

#include <QMainWindow>

class QListWidget;
class QStackedWidget;

namespace ramify {

class MainWindow : public QMainWindow {
public:
    /// The project must outlive the window.
    explicit MainWindow(Project& project);

    /// By its name in the sidebar.
    void showPage(const QString& name);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPage(const QString& name, QWidget* page);
    void addMenus();
    /// `kinds` is what the files hold, or empty where that is not known.
    void openDropped(const std::vector<std::filesystem::path>& files, const QString& page,
                     const std::set<FileKind>& kinds);

    Project& m_project;
    Exporter m_exporter;
    QListWidget* m_sidebar;
    QStackedWidget* m_pages;
};

} // namespace ramify
