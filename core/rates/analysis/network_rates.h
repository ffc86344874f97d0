#pragma once

#include "rates/analysis/estimate.h"
#include "rates/neural/network.h"

namespace ramify {

/// These parts of an analysis are for a model without a likelihood, whose network has answered for the result's tree.
///
/// Fills in the rates of the tips and of all nodes, if the network gives any.
void addBranchRates(EstimateResult& result, const Prediction& prediction);

/// Checks the tree against trees simulated at the estimates, and adds the warnings. An outside simulator's model cannot
/// be.
void checkNetworkFit(EstimateResult& result, const Model& model, std::span<const double> values, std::uint64_t seed,
                     const Job& job);

/// Tells of estimates that lie near an end of what the network learnt from, since the truth may lie beyond it.
Warnings edgeWarnings(const Network& network, const DatedTree& tree, const Prediction& prediction);

/// A network answers as if its model held. Unless the result's scenario rules out constant rates, this extends the
/// intervals to them, and warns. It also warns of a tree with many guessed ages, which a network takes at their word.
void allowForConstantRates(EstimateResult& result);

/// Gives the estimates, what they mean, and what the tree did not teach.
std::vector<std::string> networkSentences(const EstimateResult& result);

} // namespace ramify
