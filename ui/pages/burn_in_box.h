#pragma once

#include "project/sample_runs.h"

class QSpinBox;

namespace ramify {

constexpr const char* burnInTip = "The share dropped from the start of each run of an MCMC trace, for the summary and "
                                  "for rates alike. Weighted trees and other samples lose none.";

/// Sets and follows the sample's burn-in, in per cent.
QSpinBox* burnInBox(SampleRuns& sample);

} // namespace ramify
