#pragma once

#include "rates/analysis/pooling.h"

namespace ramify {

/// The tree is NEXUS with the table's numbers as each node's comment, which FigTree shows and ape passes over.
inline constexpr std::array rateFileNames{"rate_by_trait.csv",      "annotated.tree",          "nodes.csv",
                                          "rates_through_time.csv", "congruent_histories.csv", "posterior_draws.csv"};

/// Returns those of the files that the result has, by name.
std::map<std::string, std::string> rateFiles(const RatesResult& rates);

} // namespace ramify
