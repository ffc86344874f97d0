#pragma once

#include "neural/recipe.h"
#include "project/job_runner.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace ramify {

class FileButton;

/// The settings of a training.
class RecipeForm : public QWidget {
public:
    explicit RecipeForm(JobRunner& jobs);

    /// An InputError says what is missing.
    Recipe recipe() const;
    std::string device() const;

private:
    struct RangeRow {
        std::optional<Range> Recipe::*member;
        QString name;
        QWidget* row;
        QLineEdit* low;
        QLineEdit* high;
    };

    void addRange(std::optional<Range> Recipe::*member, const QString& name, const QString& tip);
    void showDefaults();
    void readColumns(const std::filesystem::path& set);
    void showColumns(const std::vector<std::string>& columns, const std::string& fault);
    void addColumnRoles(Recipe& recipe) const;

    JobRunner& m_jobs;
    QFormLayout* m_form;
    QLineEdit* m_name;
    QComboBox* m_source;
    FileButton* m_setButton;
    std::filesystem::path m_set;
    QWidget* m_columnRows;
    std::vector<std::pair<std::string, QComboBox*>> m_columns;
    QComboBox* m_architecture;
    std::vector<RangeRow> m_ranges;
    QSpinBox* m_trees;
    QSpinBox* m_heldOut;
    QSpinBox* m_seed;
    QComboBox* m_device;
};

} // namespace ramify
