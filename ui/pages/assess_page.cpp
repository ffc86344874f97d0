#include "pages/assess_page.h"

#include "model/catalogue.h"
#include "pages/set_button.h"
#include "widgets/controls.h"
#include "widgets/task_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QListWidget>
#include <QSpinBox>

#include <map>

namespace ramify {
namespace {

constexpr int methodRole = Qt::UserRole;
constexpr int networkRole = Qt::UserRole + 1;

} // namespace

AssessPage::AssessPage(Workbench& workbench, Exporter& exporter)
    : Page("Compare the methods on simulated trees, whose true rates are known."), m_workbench(workbench),
      m_model(choiceBox("model")), m_methods(new QListWidget), m_intervals(new QCheckBox("Judge the intervals too")),
      m_trees(countBox("trees", 0, 500)), m_device(deviceBox()),
      m_view(new TaskView(workbench.assessment(), Section::Topic::Result, "Press Assess.", exporter)) {
    Task* task = &workbench.assessment();
    addSetting("Set", setButton([this, task](const auto& set) {
                   m_set = set;
                   task->invalidate();
               }),
               setTip);
    Choices models;
    for (const ModelEntry& entry : modelCatalogue()) {
        models.emplace_back(QString::fromStdString(entry.name), QString::fromStdString(entry.name));
    }
    models.emplace_back("Another simulator's", "");
    setChoices(*m_model, models, "bd");
    addSetting("Model", m_model, "The model to estimate under, which is usually the one that made the set.");
    m_trees->setSpecialValueText("All");
    addSetting("Trees", m_trees, "How many of the set's first trees to use; 0 for all.");
    addSetting("Device", m_device, "Where the networks run.");
    m_intervals->setChecked(true);
    addSetting({}, m_intervals, "Finds how often the 95% intervals hold the truth. It takes longer.");
    addGroupTitle("Methods");
    m_methods->setObjectName("methods");
    m_methods->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    form().addRow(m_methods);
    m_assess = addPrimaryButton("Assess", [this] { m_workbench.runAssessment(settings()); });
    setResults(m_view);

    connect(m_model, &QComboBox::currentIndexChanged, this, &AssessPage::listMethods);
    connect(m_model, &QComboBox::currentIndexChanged, task, &Task::invalidate);
    connect(m_methods, &QListWidget::itemChanged, task, &Task::invalidate);
    connect(m_intervals, &QCheckBox::clicked, task, &Task::invalidate);
    connect(m_trees, &QSpinBox::valueChanged, task, &Task::invalidate);
    connect(&workbench, &Workbench::changed, this, &AssessPage::listMethods);
    connect(task, &Task::changed, this, &AssessPage::refresh);
    listMethods();
}

AssessSettings AssessPage::settings() const {
    AssessSettings chosen;
    chosen.set = m_set;
    chosen.model = chosenValue(*m_model);
    chosen.intervals = m_intervals->isChecked();
    chosen.trees = m_trees->value();
    chosen.device = chosenValue(*m_device);
    for (int row = 0; row < m_methods->count(); ++row) {
        const QListWidgetItem& item = *m_methods->item(row);
        if (item.checkState() != Qt::Checked) {
            continue;
        }
        const auto method = static_cast<Method>(item.data(methodRole).toInt());
        if (method == Method::Network) {
            chosen.networks.push_back(item.data(networkRole).toString().toStdString());
        }
        if (std::ranges::count(chosen.methods, method) == 0) {
            chosen.methods.push_back(method);
        }
    }
    return chosen;
}

void AssessPage::listMethods() {
    std::map<QString, Qt::CheckState> before;
    for (int row = 0; row < m_methods->count(); ++row) {
        before[m_methods->item(row)->text()] = m_methods->item(row)->checkState();
    }
    m_methods->clear();
    const auto add = [&](const QString& title, Method method, const std::string& network, bool ticked) {
        auto* item = new QListWidgetItem(title);
        item->setData(methodRole, static_cast<int>(method));
        item->setData(networkRole, QString::fromStdString(network));
        item->setCheckState(before.contains(title) ? before[title] : ticked ? Qt::Checked : Qt::Unchecked);
        m_methods->addItem(item);
    };
    const std::string model = chosenValue(*m_model);
    for (const NetworkEntry& network : m_workbench.networks()) {
        if (!network.card.isClassifier() && network.card.model == model) {
            add("Network " + networkTitle(network), Method::Network, network.reference(), network.reference() == model);
        }
    }
    if (!model.empty()) {
        for (const Method method : {Method::MaximumLikelihood, Method::Posterior}) {
            add(QString::fromStdString(methodTitle(method)), method, {}, method == Method::MaximumLikelihood);
        }
    }
    refresh();
}

void AssessPage::refresh() {
    const std::string need = m_set.empty()                ? "Choose a set of simulated trees."
                             : settings().methods.empty() ? "Tick at least one method."
                                                          : "";
    m_view->setNeed(need);
    m_assess->setEnabled(need.empty() && !m_workbench.assessment().running());
}

} // namespace ramify
