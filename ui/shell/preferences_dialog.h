#pragma once

#include "project/job_runner.h"
#include "project/preferences.h"

class QWidget;

namespace ramify {

/// The threads and the module that runs networks.
void askForPreferences(QWidget* parent, Preferences& preferences, JobRunner& jobs);

} // namespace ramify
