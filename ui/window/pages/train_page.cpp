#include "window/pages/train_page.h"

#include "base/error.h"
#include "rates/neural/module.h"
#include "window/pages/recipe_form.h"
#include "window/widgets/controls.h"
#include "window/widgets/layouts.h"
#include "window/widgets/message_box.h"
#include "window/widgets/task_view.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace ramify {

TrainPage::TrainPage(Project& project, Exporter& exporter)
    : Page("Train a network for other priors, or for a model that has no likelihood."),
      m_workbench(project.workbench()), m_recipe(new RecipeForm(project.jobs(), project.workbench())),
      m_refusal(plainLabel({}, "refusal")), m_unfinished(choiceBox("unfinished")) {
    m_resumption = inColumn({plainLabel("Unfinished", "group"),
                             inRow({m_unfinished,
                                    actionButton("Resume", "resume",
                                                 [this] {
                                                     m_workbench.resume(chosenValue(*m_unfinished),
                                                                        m_workbench.trainingChoices().device);
                                                 }),
                                    actionButton("Discard", "discard", [this] { confirmDiscard(); })})});
    addSetting({}, m_resumption, "Trainings that were stopped. Resume goes on from the last checkpoint.");
    addGroupTitle("New network");
    form().addRow(m_recipe);
    m_refusal->setObjectName("refusal");
    form().addRow(m_refusal);
    m_train = addPrimaryButton("Train", [this] { train(); });
    setResults(new TaskView(m_workbench.training(), Section::Topic::Result,
                            "The loss curve appears here as the network learns. A training that is cancelled or "
                            "interrupted can be resumed.",
                            exporter));
    connect(&m_workbench, &Workbench::trainingEdited, m_refusal, &QLabel::clear);
    connect(&m_workbench, &Workbench::changed, this, &TrainPage::refresh);
    connect(&m_workbench.training(), &Task::changed, this, &TrainPage::refresh);
    refresh();
}

void TrainPage::train() {
    m_refusal->clear();
    try {
        m_workbench.train(m_recipe->recipe(), m_workbench.trainingChoices().device);
    } catch (const InputError& error) {
        m_refusal->setText(errorSentence(error.text().window));
    }
}

void TrainPage::confirmDiscard() {
    askQuestion(this, "Discard the training", "What it has learnt so far will be lost.",
                {{"Cancel", "keep", QMessageBox::RejectRole},
                 {"Discard", "discard", QMessageBox::DestructiveRole,
                  [this, name = chosenValue(*m_unfinished)] { m_workbench.discard(name); }}});
}

void TrainPage::refresh() {
    const Choices names = choicesOf(m_workbench.unfinished());
    setChoices(*m_unfinished, names, m_unfinished->currentText());
    m_unfinished->setCurrentIndex(std::max(m_unfinished->currentIndex(), 0));
    const bool idle = !m_workbench.training().running();
    showRow(form(), m_resumption, idle && !names.empty());
    m_train->setEnabled(idle && hasModule());
    if (!hasModule()) {
        m_refusal->setText(QString::fromUtf8(noModuleNote));
    }
}

} // namespace ramify
