#pragma once

#include "project/project.h"

class QWidget;

namespace ramify {

class Exporter;

/// The library, training and assessment, as tabs.
QWidget* networksPage(Project& project, Exporter& exporter);

} // namespace ramify
