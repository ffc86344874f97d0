#pragma once

#include "analysis/estimate.h"

namespace ramify {

/// The sentences of EstimateResult::answer, from the rest of a finished result.
std::vector<std::string> answerOf(const EstimateResult& result);

/// `poor-fit`, if the simulations reject the model.
std::optional<Warning> adequacyWarning(const Model& model, const Adequacy& adequacy);

} // namespace ramify
