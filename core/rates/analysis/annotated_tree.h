#pragma once

#include "rates/analysis/estimate.h"

namespace ramify {

constexpr const char* annotatedTreeFileName = "annotated.tree";

/// This is one number for each node of a tree, under the name that files give it.
struct NodeColumn {
    std::string name;
    std::vector<double> values;
};

/// Lists all that a history has. A chance of a shift comes with its Bayes factor.
std::vector<NodeColumn> nodeColumns(const NodeHistory& history, const std::vector<std::string>& stateLabels);

/// Returns NEXUS with those numbers as each node's comment, which FigTree shows and ape passes over.
std::string annotatedNexus(const Dataset& dataset, const NodeHistory& history);

} // namespace ramify
