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

    Project& m_project;
    Exporter m_exporter;
    QListWidget* m_sidebar;
    QStackedWidget* m_pages;
};

} // namespace ramify
