#pragma once

#include "window/pages/analysis_page.h"

class QCheckBox;

namespace ramify {

class ComparePage : public AnalysisPage {
public:
    ComparePage(Project& project, Exporter& exporter);

private:
    void refresh();
    void storeModels();

    Project& m_project;
    /// One for each model of the catalogue that has a trait, named after it.
    std::vector<QCheckBox*> m_boxes;
    std::vector<QCheckBox*> m_restricted;
};

} // namespace ramify
