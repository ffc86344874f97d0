#pragma once

#include "summary/sample_summary.h"

namespace ramify {

/// One line that ends with the semicolon. An unrooted tree has three branches at its base.
std::string topologyNewick(const Topology& topology, const SampleSummary& summary);

std::vector<std::string> taxonNames(const CladeSupport& clade, const SampleSummary& summary);

/// Writes summary.tree, clades.csv and trees.csv, and where there are such trees scored.csv and drawn.trees.
void writeSummaryFiles(const SampleSummary& summary, const std::filesystem::path& folder);

} // namespace ramify
