#pragma once

#include "rates/analysis/estimate.h"

namespace ramify {

/// Sets the result's answer from its estimates and its comparison, whose sentence gets any caution on the trees.
void giveAnswer(EstimateResult& result, const EstimateSettings& settings, bool pooled = false);

/// The words follow "per". An empty unit is one that the user has not named.
std::string timeUnitInWords(const std::string& unit);

/// The text reads "0.21 (0.15 to 0.30)".
std::string valueWithInterval(const Estimate& estimate);

} // namespace ramify
