#include "pages/analysis_page.h"

#include "widgets/task_view.h"

#include <QPushButton>

namespace ramify {

AnalysisPage::AnalysisPage(const QString& introduction, const Role& role, StudyData& study, Exporter& exporter)
    : Page(introduction) {
    QPushButton* button = addPrimaryButton(role.button, role.run);
    auto* view = new TaskView(role.task, role.topic, role.invitation, exporter);
    setResults(view);
    const auto refresh = [this, role, button, view, &study] {
        const std::string need = role.need();
        button->setEnabled(need.empty() && !role.task.running());
        view->setNeed(need,
                      study.need().empty() && !study.allTrees() && !study.stateLabels().empty() ? "" : "Go to Data",
                      [this] { emit pageWanted("Data"); });
    };
    connect(&study, &StudyData::changed, this, refresh);
    connect(&role.task, &Task::changed, this, refresh);
    refresh();
}

} // namespace ramify
