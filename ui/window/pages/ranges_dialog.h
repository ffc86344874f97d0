#pragma once

#include "window/session/study_data.h"

class QWidget;

namespace ramify {

/// Asks which labels are the two areas and both or, where the table has more areas or a column for each, how to group
/// them into two. The study must have a table.
void askForRanges(QWidget* parent, StudyData& study);

} // namespace ramify
