#pragma once

#include "base/cost.h"

#include <QWidget>

#include <functional>

class QFormLayout;
class QHBoxLayout;
class QLabel;
class QPushButton;

namespace ramify {

/// Settings on the left with one primary button below them, and results on the right.
class Page : public QWidget {
    Q_OBJECT

signals:
    /// The user asks to be taken to the page with this name.
    void pageWanted(const QString& name);

protected:
    explicit Page(const QString& introduction);

    QFormLayout& form() const { return *m_form; }
    void addGroupTitle(const QString& title);
    void addSetting(const QString& label, QWidget* field, const QString& tip);
    QPushButton* addPrimaryButton(const QString& text, std::function<void()> action);
    /// A run that takes long says so above the button, which asks before it starts one that takes very long.
    void setCost(const Cost& cost, int cores);
    /// The rows that `add` makes lie below a title that hides them.
    void addFolded(const QString& title, const std::function<void()>& add);
    void setResults(QWidget* results);

private:
    QHBoxLayout* m_halves;
    QWidget* m_settings;
    QFormLayout* m_form;
    QLabel* m_cost;
    bool m_costly = false;
};

} // namespace ramify
