#pragma once

#include "analysis/classification.h"
#include "analysis/comparison.h"
#include "report/document.h"

namespace ramify {

constexpr const char* comparisonHeading = "Does the trait affect diversification?";

/// The verdict, the models side by side, and the tree painted by their average.
Section comparisonSection(const Dataset& dataset, const Comparison& comparison,
                          const std::optional<Classification>& classification);

} // namespace ramify
