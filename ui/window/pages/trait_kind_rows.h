#pragma once

#include "window/session/study_data.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QPushButton;

namespace ramify {

/// Says whether the trait is states, geographic ranges or a measurement, with the choices that each kind has.
class TraitKindRows : public QObject {
public:
    /// The rows are added to the form, which then owns this.
    TraitKindRows(StudyData& study, QFormLayout& form);

private:
    void chooseKind(const std::string& kind);
    void storeCuts();
    void refresh();

    StudyData& m_study;
    QFormLayout* m_form;
    QComboBox* m_kind;
    QPushButton* m_ranges;
    QCheckBox* m_logarithm;
    QComboBox* m_error;
    QLineEdit* m_cuts;
    /// The fields that are typed in show these settings, and are left alone until those change.
    DataSettings m_shown;
};

/// Has the trait read as a measurement, from the one column that fits if the chosen one does not.
void readAsMeasurement(StudyData& study);

} // namespace ramify
