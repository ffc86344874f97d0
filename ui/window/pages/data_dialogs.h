#pragma once

#include "window/session/study_data.h"

class QWidget;

namespace ramify {

/// Each needs the study to have been read, and the last two need a trait.
void askForDroppedTips(QWidget* parent, StudyData& study);
void askForClade(QWidget* parent, StudyData& study);
void askForCladeSampling(QWidget* parent, StudyData& study);
void askForMergedStates(QWidget* parent, StudyData& study);
void askForRenames(QWidget* parent, StudyData& study);

} // namespace ramify
