#pragma once

#include "phylogeny/summary/sample_summary.h"

#include <nlohmann/json_fwd.hpp>

namespace ramify {

constexpr const char* summaryTreeFileName = "summary.tree";
constexpr const char* drawnTreesFileName = "drawn.trees";

/// The text is one line that ends with the semicolon. An unrooted tree has three branches at its base.
std::string topologyNewick(const Topology& topology, const SampleSummary& summary);

std::vector<std::string> taxonNames(const CladeSupport& clade, const SampleSummary& summary);

/// The rows of clades.csv, and of trees.csv or scored.csv, the header first.
std::vector<std::vector<std::string>> cladeRows(const SampleSummary& summary);
std::vector<std::vector<std::string>> topologyRows(const std::vector<ScoredTopology>& trees,
                                                   const SampleSummary& summary);

/// The summary tree on one line, with each clade's frequency as its label.
std::string summaryNewick(const SampleSummary& summary);

/// The summary tree, with the annotations that FigTree knows from TreeAnnotator.
std::string summaryNexus(const SampleSummary& summary);

/// This is the text of drawn.trees.
std::string drawnNexus(const SampleSummary& summary);

/// The keys are those of docs/reference/tree-output.md. A number that is infinite or missing is null.
nlohmann::ordered_json toJson(const SampleSummary& summary);

} // namespace ramify
