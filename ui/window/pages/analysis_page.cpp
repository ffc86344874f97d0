#include "window/pages/analysis_page.h"

#include "window/pages/burn_in_box.h"
#include "window/widgets/controls.h"
#include "window/widgets/layouts.h"
#include "window/widgets/task_view.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace ramify {

AnalysisPage::AnalysisPage(const QString& introduction, const Role& role, Project& project, Exporter& exporter)
    : Page(introduction) {
    StudyData& study = project.data();
    QPushButton* button = addPrimaryButton(role.button, role.run);
    auto* view = new TaskView(role.task, role.topic, role.invitation, exporter);
    setResults(view);
    // The clade's sampling is asked for on Data.
    connect(&view->documentView(), &DocumentView::cladeChosen, this,
            [this, &study](const std::vector<std::string>& tips) {
                study.keepClade(tips);
                emit pageWanted("Data");
            });
    const auto refresh = [this, role, button, view, &study, &project] {
        const std::string need = role.need();
        setCost(need.empty() && !role.task.running() ? project.costOf(role.task) : Cost(), project.jobs().cores());
        button->setEnabled(need.empty() && !role.task.running());
        view->setNeed(need,
                      study.need().empty() && !study.allTrees() && study.kindOfTrait().hasTrait() ? "" : "Go to Data",
                      [this] { emit pageWanted("Data"); });
    };
    connect(&study, &StudyData::changed, this, refresh);
    connect(&role.task, &Task::changed, this, refresh);
    refresh();
}

void AnalysisPage::addSampleSettings(Project& project) {
    StudyData& study = project.data();
    const int firstRow = form().rowCount();
    addGroupTitle("Tree sample");
    auto* across = new QCheckBox("Across the sample");
    across->setObjectName("acrossSample");
    connect(across, &QCheckBox::clicked, this, [&study](bool on) {
        if (on) {
            study.chooseSample();
        } else {
            study.leaveSample();
        }
    });
    addSetting({}, across,
               "Pools the results of many trees, so that they carry the uncertainty of the tree. Otherwise the Data "
               "page says which tree is used.");
    QSpinBox* burnIn = burnInBox(project.sample());
    addSetting("Burn-in", burnIn, burnInTip);
    QSpinBox* trees = countBox("sampleTrees", 1, static_cast<int>(project.sampleChoice().trees));
    connect(trees, &QSpinBox::valueChanged, this, [&project](int count) { project.setSampleTrees(count); });
    addSetting("Trees", trees,
               "How many trees are analysed, spread evenly over the sample. A run that is cancelled goes on where it "
               "stopped.");

    const auto refresh = [=, this, fields = rowFields(form(), firstRow), &project, &study] {
        for (QWidget* row : fields) {
            showRow(form(), row, study.isSample());
        }
        across->setChecked(study.acrossSample());
        burnIn->setEnabled(study.acrossSample());
        trees->setEnabled(study.acrossSample());
        setCount(*trees, project.sampleChoice().trees);
    };
    connect(&study, &StudyData::changed, this, refresh);
    connect(&project, &Project::settingsChanged, this, refresh);
    refresh();
}

} // namespace ramify
