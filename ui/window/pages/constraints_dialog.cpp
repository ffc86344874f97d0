#include "window/pages/constraints_dialog.h"

#include "rates/families/registry.h"
#include "window/widgets/controls.h"
#include "window/widgets/form_dialog.h"
#include "window/widgets/layouts.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace ramify {
namespace {

/// The values of a rule's choices. Any other is the parameter to be tied to; none of those has a space in front.
constexpr const char* freeRule = " free";
constexpr const char* fixedRule = " fixed";

struct RuleRow {
    std::string parameter;
    QComboBox* rule;
    QLineEdit* value;
};

RuleRow ruleRow(const std::vector<Quantity>& quantities, int parameter, const Constraints& constraints) {
    const std::string& name = quantities[parameter].name;
    RuleRow row{name, choiceBox("rule"), new QLineEdit};
    Choices choices{{"estimated", freeRule}, {"fixed at", fixedRule}};
    for (int other = 0; other < parameter; ++other) {
        if (quantities[other].kind == quantities[parameter].kind) {
            const QString otherName = QString::fromStdString(quantities[other].name);
            choices.emplace_back("same as " + otherName, otherName);
        }
    }
    QString chosen = freeRule;
    for (const std::vector<std::string>& tie : constraints.ties) {
        if (tie.back() == name) {
            chosen = QString::fromStdString(tie.front());
        }
    }
    if (constraints.fixed.contains(name)) {
        chosen = fixedRule;
        row.value->setText(QString::number(constraints.fixed.at(name), 'g', 15));
    }
    setChoices(*row.rule, choices, chosen);
    row.rule->setToolTip("Estimate this rate, give it a value, or make it equal to another");
    row.value->setToolTip("Per lineage per unit of the tree's time");
    row.value->setObjectName("fixedValue");
    row.value->setFixedWidth(70);
    const auto showValue = [row] { row.value->setVisible(row.rule->currentData() == fixedRule); };
    QObject::connect(row.rule, &QComboBox::currentIndexChanged, row.value, showValue);
    if (chosen != fixedRule) {
        row.value->hide();
    }
    return row;
}

Constraints constraintsIn(const std::vector<RuleRow>& rows) {
    Constraints constraints;
    for (const RuleRow& row : rows) {
        const QString rule = row.rule->currentData().toString();
        if (rule == fixedRule) {
            constraints.fixed[row.parameter] = requireNumber(row.value->text(), QString::fromStdString(row.parameter));
        } else if (rule != freeRule) {
            constraints.ties.push_back({rule.toStdString(), row.parameter});
        }
    }
    return constraints;
}

} // namespace

void askForConstraints(QWidget* parent, Project& project) {
    const Model model =
        modelFor(project.modelName(), project.data().kindOfTrait(), {}, project.settings().modelOptions);
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    std::vector<RuleRow> rows;
    for (int parameter = 0; parameter < model.parameterCount(); ++parameter) {
        const Quantity& quantity = model.quantities()[parameter];
        const RuleRow& row = rows.emplace_back(ruleRow(model.quantities(), parameter, project.settings().constraints));
        grid->addWidget(plainLabel(QString::fromStdString(quantity.name + ": " + quantity.description)), parameter, 0);
        grid->addWidget(row.rule, parameter, 1);
        grid->addWidget(row.value, parameter, 2);
    }
    grid->setColumnMinimumWidth(2, 70);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 2);
    grid->setRowStretch(model.parameterCount(), 1);
    openFormDialog(
        parent, "Tie or fix parameters",
        "Tie two parameters to make them equal, or fix one at a value. A rate that is fixed at 0 rules its event out.",
        scrolling(content), [&project, model, rows] {
            const Model constrained = modelFor(model.name(), project.data().kindOfTrait(), constraintsIn(rows),
                                               project.settings().modelOptions);
            project.editSettings([&](EstimateSettings& settings) { settings.constraints = constrained.constraints(); });
        });
}

} // namespace ramify
