#pragma once

#include "base/job.h"
#include "rates/neural/architecture.h"
#include "rates/neural/bundle.h"
#include "rates/neural/module.h"
#include "rates/neural/outputs.h"
#include "rates/neural/representation.h"

#include <atomic>
#include <memory>
#include <vector>

namespace ramify {

/// Each of the card's outputs has a value in the tree's own time unit; a classifier gives each class's probability.
struct Prediction {
    std::vector<double> values;
    /// These hold 95%, and are there only if they were asked for.
    std::vector<Range> intervals;
    /// Each interval rules out this share of the prior's, on its output's scale. A card may not know its prior.
    std::vector<double> taught{};
    /// With NetworkCard::branches, each node but the root has the speciation rate at the young end of its branch.
    std::vector<double> speciation{};
    std::vector<Range> speciationIntervals{};
    Represented represented{};
};

/// A network says this of one output before calibration, for the rescaled tree and on the output's scale.
struct RawEstimate {
    double value = 0;
    /// The interval is widened about `middle`, which lies strictly inside it.
    double low = 0;
    double middle = 0;
    double high = 0;
};

struct RawAnswer {
    /// For a classifier, the values are the logits.
    std::vector<RawEstimate> outputs;
    std::vector<RawEstimate> branches;
    Represented represented;
};

/// Says why a tree lies outside what a network learnt from, if it does.
std::vector<std::string> reasonsUnsuited(const NetworkCard& card, const Observation& observation);

/// A trained network can be used from any thread. Every observation must suit it: see reasonsUnsuited().
///
/// Where the states' labels are arbitrary it sees each tree under both labellings and averages, so swapping the labels
/// swaps the answer exactly.
class Network {
public:
    Network(Bundle bundle, Device device);

    const Bundle& bundle() const { return m_bundle; }
    const NetworkCard& card() const { return m_bundle.card; }
    const OutputRules& rules() const { return m_rules; }
    std::string device() const;

    std::vector<Prediction> predict(const std::vector<Observation>& observations, bool intervals, const Job& job) const;
    std::vector<RawAnswer> rawAnswers(const std::vector<Observation>& observations, bool intervals,
                                      const Job& job) const;

private:
    bool onCuda() const { return m_gpu && !*m_gpuFailed; }
    BatchOutputs run(std::span<const Observation> observations, const Job& job) const;
    std::vector<RawEstimate> readOutputs(const float* outputs) const;
    std::vector<RawEstimate> averageLabellings(std::vector<RawEstimate> given,
                                               const std::vector<RawEstimate>& swapped) const;
    void completeEstimates(std::vector<RawEstimate>& estimates, const Observation& observation, bool intervals) const;
    Prediction calibrated(RawAnswer answer, const DatedTree& tree, bool intervals) const;

    Bundle m_bundle;
    OutputRules m_rules;
    Layout m_layout;
    /// This is null on the CPU. Where the device was left to Ramify, the CPU takes over once the GPU has failed.
    std::unique_ptr<const ModuleNetwork> m_gpu;
    std::unique_ptr<std::atomic<bool>> m_gpuFailed = std::make_unique<std::atomic<bool>>();
    Device m_device;
};

/// Normalises exp(logit / temperature).
std::vector<double> classProbabilities(const std::vector<RawEstimate>& logits, double temperature);

} // namespace ramify
