#pragma once

#include "analysis/comparison.h"
#include "analysis/warning.h"
#include "checks/adequacy.h"
#include "checks/training_check.h"
#include "data/sampling.h"
#include "likelihood/posterior.h"
#include "model/constraints.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ramify {

enum class Method { Network, MaximumLikelihood, Posterior };

/// As on the command line: network, ml, posterior.
std::string methodName(Method method);
/// For people: "Maximum likelihood".
std::string methodTitle(Method method);

struct EstimateSettings {
    /// Empty to choose by the trait, and with a trait to compare the default models too.
    std::string model;
    Constraints constraints;
    /// Empty for every method that applies.
    std::vector<Method> methods;
    /// A bundled network's name or a bundle's folder; empty for the model's default.
    std::string network;
    /// auto, cpu or cuda.
    std::string device = "auto";
    SamplingSettings sampling;
    Conditioning conditioning;
    /// Simulate from the fit, and refit at other sampling fractions.
    bool checks = true;
    std::uint64_t seed = 1;
};

/// One number with its 95% interval. An end that the data do not bound is infinite.
struct Estimate {
    Method method = Method::MaximumLikelihood;
    Quantity quantity;
    double value = 0;
    double low = 0;
    double high = 0;
};

struct NetworkUse {
    std::string name;
    /// "CPU" or "CUDA".
    std::string device;
    /// The log-likelihood at the network's estimate.
    double loglik = 0;
    TrainingCheck check;
};

/// The maximum-likelihood value of each of the model's quantities, had the sampling been another.
struct SweepPoint {
    /// The share of all living species that are in the tree.
    double sampling = 0;
    /// This is the sampling that the user gave.
    bool given = false;
    std::vector<double> values;
};

/// All that the figures, tables, report and JSON of one analysis need.
struct EstimateResult {
    Dataset dataset;
    EstimateSettings settings;
    Model model;
    /// One fraction, or one for each state.
    std::vector<double> sampling;

    Method headline = Method::MaximumLikelihood;
    /// The answer in plain sentences. It leads with the comparison's verdict where there is one.
    std::vector<std::string> answer{};
    /// By method, the headline first, and within a method in the order of the model's quantities.
    std::vector<Estimate> estimates{};
    /// The maximum.
    double loglik = 0;
    std::vector<Warning> warnings{};
    /// What was left out and why, such as a network that does not suit the tree. The dataset has its own notes.
    std::vector<std::string> notes{};

    std::optional<NetworkUse> network{};
    std::optional<Posterior> posterior{};
    std::optional<Comparison> comparison{};
    /// With a trait: the comparison's where there is one, otherwise under the model's own fit.
    std::optional<NodeHistory> history{};
    std::optional<Adequacy> adequacy{};
    /// By rising sampling.
    std::vector<SweepPoint> sweep{};
};

EstimateResult estimate(const Dataset& dataset, const EstimateSettings& settings, const Job& job);

} // namespace ramify
