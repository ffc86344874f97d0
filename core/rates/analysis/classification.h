#pragma once

#include "rates/neural/network.h"
#include "rates/neural/training_check.h"

namespace ramify {

/// A network that tells models apart gives this second opinion, which is shown beside AICc.
struct Classification {
    std::string network{};
    /// It ran on the "CPU" or on "CUDA".
    std::string device{};
    /// The models are equally likely beforehand.
    std::vector<std::string> models{};
    std::vector<double> probabilities{};
    /// The tree resembles none of them, so the probabilities mean little. A pool has the share of its trees that do
    /// not.
    double declined = 0;
    /// These are the check's.
    std::vector<std::string> departures{};
    std::vector<Importance> importance{};

    bool isDeclined() const { return declined > 0.5; }

    RAMIFY_FIELDS(network, device, models, probabilities, declined, departures, importance)
};

/// Asks a network that suits the tree, and fills in the check of the tree against its simulations.
Classification classify(const Network& network, const Observation& observation, TrainingCheck& check, const Job& job);

/// Describes one of the six histories for people: "rates that slowed down".
std::string scenarioTitle(const std::string& name);
/// Returns the places of the models, the likeliest first.
std::vector<std::size_t> likeliestFirst(const Classification& classification);
std::string scenarioInWords(const Classification& scenario, bool pooled);

} // namespace ramify
