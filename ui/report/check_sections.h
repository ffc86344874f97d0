#pragma once

#include "analysis/estimate.h"
#include "report/document.h"

namespace ramify {

/// One for each check that was run.
std::vector<Section> checkSections(const EstimateResult& result);

} // namespace ramify
