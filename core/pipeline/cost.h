#pragma once

#include "pipeline/checks.h"
#include "rates/analysis/rates_cost.h"

namespace ramify {

Cost expectedCost(const PipelineRequest& request, const SequenceSurvey& survey);

} // namespace ramify
