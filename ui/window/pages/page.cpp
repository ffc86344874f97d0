#include "window/pages/page.h"

#include "base/wording.h"
#include "window/widgets/controls.h"
#include "window/widgets/fold.h"
#include "window/widgets/layouts.h"
#include "window/widgets/message_box.h"

#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QShortcut>

namespace ramify {
Page::Page(const QString& introduction)
    : m_halves(new QHBoxLayout(this)), m_settings(new QFrame), m_cost(plainLabel({}, "hint")) {
    auto* fields = new QWidget;
    m_form = new QFormLayout(fields);
    m_form->setContentsMargins(12, 12, 10, 4);
    m_form->setVerticalSpacing(6);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_form->addRow(plainLabel(introduction, "hint"));

    m_settings->setObjectName("settings");
    m_settings->setFixedWidth(304);
    auto* column = new QVBoxLayout(m_settings);
    column->setContentsMargins(0, 0, 1, 0);
    column->setSpacing(0);
    column->addWidget(scrolling(fields), 1);
    m_cost->setObjectName("cost");
    m_cost->setContentsMargins(16, 6, 14, 0);
    m_cost->hide();
    column->addWidget(m_cost);

    m_halves->setContentsMargins({});
    m_halves->setSpacing(0);
    m_halves->addWidget(m_settings);
}

void Page::addGroupTitle(const QString& title) {
    m_form->addRow(plainLabel(title, "group"));
}

void Page::addSetting(const QString& label, QWidget* field, const QString& tip) {
    addFormRow(*m_form, label, field, tip);
}

QPushButton* Page::addPrimaryButton(const QString& text, std::function<void()> action) {
    QPushButton* button = actionButton(text, "primary", [this, action = std::move(action)] {
        if (!m_costly) {
            action();
            return;
        }
        askQuestion(
            this, "Start a long run?", m_cost->text() + " You can go on working meanwhile, and cancel it.",
            {{"&Start", "start", QMessageBox::AcceptRole, action}, {"Not now", "keep", QMessageBox::RejectRole}});
    });
    // Only the page that is shown answers.
    connect(new QShortcut(QKeySequence("Ctrl+R"), button), &QShortcut::activated, button, &QPushButton::click);
    button->setToolTip("Ctrl+R");
    m_settings->layout()->addWidget(button);
    return button;
}

void Page::setCost(const Cost& cost, int cores) {
    constexpr double notable = 40;

    m_costly = cost.isHigh(cores);
    m_cost->setVisible(m_costly || cost.seconds / cores >= notable);
    m_cost->setText(QString::fromStdString(cost.inWords(cores)));
}

void Page::addFolded(const QString& title, const std::function<void()>& add) {
    auto* holder = new QWidget;
    m_form->addRow(holder);
    const int first = m_form->rowCount();
    add();
    (new QVBoxLayout(holder))->setContentsMargins({});
    holder->layout()->addWidget(new Fold(title, false, [this, fields = rowFields(*m_form, first)](bool open) {
        for (QWidget* field : fields) {
            showRow(*m_form, field, open);
        }
    }));
}

void Page::setResults(QWidget* results) {
    m_halves->addWidget(results, 1);
}

} // namespace ramify
