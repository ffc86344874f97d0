#pragma once

#include "analysis/estimate.h"

namespace ramify {

/// The analysis of one tree of a file.
struct TreeEstimate {
    /// From 0.
    std::size_t index = 0;
    /// Empty if the file gives none.
    std::string name;
    /// Either the result, or the message of the InputError that stood in its way.
    std::optional<EstimateResult> result;
    std::string error;
};

/// Analyses each tree of the file on its own, with the same settings. A tree that fails does not stop the others.
/// The burn-in of an MCMC trace is left out.
std::vector<TreeEstimate> estimateEachTree(const DataSettings& data, const EstimateSettings& settings, const Job& job);

} // namespace ramify
