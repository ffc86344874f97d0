#pragma once

#include "data/sampling.h"
#include "rates/neural/network.h"
#include "rates/neural/training_check.h"

#include <filesystem>
#include <string>
#include <vector>

namespace ramify {

/// A network that can be chosen.
struct NetworkEntry {
    NetworkCard card;
    std::filesystem::path folder;
    bool bundled = false;

    /// What EstimateSettings::network and AssessSettings::networks call it.
    std::string reference() const { return bundled ? card.name : folder.string(); }
};

/// By name. The one that has a model's name is that model's default.
std::vector<NetworkEntry> bundledNetworks();

bool isBundled(const std::string& reference);
/// A reference is a bundled network's name, or a bundle's folder. One that is neither is an InputError.
std::filesystem::path networkFolder(const std::string& reference);

/// The bundle is read whole, so a damaged one is an InputError here.
NetworkEntry findNetwork(const std::string& reference);

/// Why a network cannot be used on the data, each as a clause such as "it needs a trait with two states"; empty if it
/// can. Sampling that is not given yet, or that is impossible, is left out of the question.
std::vector<std::string> whyUnsuited(const NetworkCard& card, const Dataset& dataset, const SamplingSettings& sampling);

/// Reads a network that is to estimate `model`, or its own model if that is empty. A classifier with a trait, or a
/// network for another model, is an InputError.
Bundle readEstimator(const std::string& reference, const std::string& model);

/// A network without a trait takes one fraction for all states.
std::vector<double> samplingFor(const NetworkCard& card, const TipStates& states, const std::vector<double>& sampling);

/// Puts a prediction in the order of the model's quantities, so that it begins with the free parameters.
Prediction inModelOrder(const Network& network, const Prediction& prediction);

/// Runs the checks by range, PCA and representation against the network's own simulations.
TrainingCheck checkAgainstNetwork(const Bundle& bundle, const Observation& observation, const Prediction& prediction);

/// This tells of a network that was not used, for the reasons of reasonsUnsuited().
Warning unsuitedWarning(const NetworkCard& card, const std::vector<std::string>& reasons);
/// The warning is graver where the network is `alone`, with no likelihood beside it.
Warnings trainingWarnings(const NetworkCard& card, const TrainingCheck& check, bool alone = false);
/// This tells of an estimate outside the likelihood's 99% confidence region, or 8 log units below the maximum.
Warnings disagreementWarnings(const Model& model, double maximum, double atNetwork);

} // namespace ramify
