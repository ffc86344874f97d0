#include "rates/neural/network.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "rates/neural/calibration.h"
#include "rates/neural/encode/cdv.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

/// A batch for the CPU fits in its cache; one for a GPU keeps it busy.
constexpr NodeId cpuBatchTips = 3000;
constexpr NodeId cudaBatchTips = 200000;

TipStates withLabelsSwapped(TipStates states) {
    for (StateSet& set : states.tips) {
        set = ((set & 1U) << 1U) | (set >> 1U);
    }
    return states;
}

/// Returns where each batch starts, and the last one ends.
std::vector<std::size_t> batchBorders(const std::vector<Observation>& observations, NodeId tipsPerBatch) {
    std::vector<std::size_t> borders{0};
    NodeId tips = 0;
    for (std::size_t index = 0; index < observations.size(); ++index) {
        tips += observations[index].tree.tipCount();
        if (tips >= tipsPerBatch || index + 1 == observations.size()) {
            borders.push_back(index + 1);
            tips = 0;
        }
    }
    return borders;
}

/// Reads the rows of one tree's nodes. Nothing tells two sister tips apart, so they share the mean of their answers.
std::vector<RawEstimate> readBranches(const DatedTree& tree, const float* row) {
    const auto children = diversityChildren(tree, {});
    std::vector<RawEstimate> branches(tree.root());
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node, row += Layout::branchOutputs) {
        const double shared = tree.isTip(children[node][0]) && tree.isTip(children[node][1]) ? 0.5 : 0;
        for (const int side : {0, 1}) {
            const auto quantile = [&](int index) {
                return std::lerp(row[3 * side + index], row[3 * (1 - side) + index], shared);
            };
            // The mean logarithm follows from the quantiles' skew, by the Cornish-Fisher expansion.
            const double mean = quantile(1) + (quantile(0) + quantile(2) - 2 * quantile(1)) / (2 * 1.96 * 1.96);
            branches[children[node][side]] = {mean, quantile(0), quantile(1), quantile(2)};
        }
    }
    return branches;
}

Range widened(const RawEstimate& estimate, const NetworkOutput& output, std::size_t band, double unit) {
    const auto [value, low, middle, high] = estimate;
    return {output.valueAt(std::min(value, std::lerp(middle, low, output.widening[band])), unit),
            output.valueAt(std::max(value, std::lerp(middle, high, output.widening[band])), unit)};
}

} // namespace

std::vector<std::string> reasonsUnsuited(const NetworkCard& card, const Observation& observation) {
    const auto& [tree, states, sampling] = observation;
    const TrainingRange& range = card.range;
    std::vector<std::string> reasons;
    if (card.measured && !states.isMeasured()) {
        return {"it needs a trait that is read as a measurement"};
    }
    if (const std::size_t count = card.stateLabels.size(); count > 0 && states.labels.size() != count) {
        return {fmt::format("it needs a trait with {} states{}", count == 2 ? "two" : fmt::to_string(count),
                            states.empty() ? "" : fmt::format(", not {}", states.stateCount()))};
    }
    if (!card.stateLabels.empty() && !card.isSymmetric() && states.labels != card.stateLabels) {
        reasons.push_back(
            fmt::format("its states are called {}, so rename yours to say which is which", joined(card.stateLabels)));
    }
    if (!range.tips.contains(tree.tipCount())) {
        reasons.push_back(fmt::format("it learnt from trees of {:.0f} to {:.0f} tips, and this one has {}",
                                      range.tips.low, range.tips.high, tree.tipCount()));
    }
    if (!sampling.empty()) {
        const auto [least, most] = std::minmax_element(sampling.begin(), sampling.end());
        if (!range.sampling.contains(*least) || !range.sampling.contains(*most)) {
            reasons.push_back(fmt::format("it learnt from sampling fractions of {:.3g} to {:.3g}, not {:.3g}",
                                          range.sampling.low, range.sampling.high,
                                          range.sampling.contains(*least) ? *most : *least));
        }
        if (*least != *most && !range.samplingPerState) {
            reasons.emplace_back("it takes one sampling fraction, not one for each state");
        }
    }
    const auto uncertain = static_cast<double>(card.hasTrait() ? unknownTips(states) : 0);
    if (uncertain > range.unknownShare * tree.tipCount() + 1e-9) {
        reasons.push_back(
            fmt::format("it takes {} tips without a known state, and this tree has {:.0f} of {}",
                        range.unknownShare > 0 ? fmt::format("up to {:.0f}%", 100 * range.unknownShare) : "no",
                        uncertain, tree.tipCount()));
    }
    if (const auto& lengths = range.branchLength; lengths && !lengths->contains(meanBranchLength(tree))) {
        reasons.push_back(fmt::format("it learnt from trees with a mean branch length of {:.3g} to {:.3g}, and this "
                                      "one has {:.3g}",
                                      lengths->low, lengths->high, meanBranchLength(tree)));
    }
    return reasons;
}

std::vector<double> classProbabilities(const std::vector<RawEstimate>& logits, double temperature) {
    std::vector<double> probabilities(logits.size());
    std::ranges::transform(logits, probabilities.begin(), [&](const RawEstimate& own) {
        const auto add = [&](double sum, const auto& other) {
            return sum + std::exp((other.value - own.value) / temperature);
        };
        return 1 / std::accumulate(logits.begin(), logits.end(), 0.0, add);
    });
    return probabilities;
}

Network::Network(Bundle bundle, Device device)
    : m_bundle(std::move(bundle)), m_rules(card()), m_layout(layoutOf(card())), m_device(device) {
    if (!sameShapes(m_bundle.weights, initialWeights(m_layout, 0))) {
        throw InputError(
            {m_bundle.folder.string()},
            fmt::format("the weights are not those of the {} network that the card describes", card().architecture));
    }
    try {
        m_gpu = usesCuda(device) ? std::make_unique<ModuleNetwork>(m_layout, m_bundle.weights, true) : nullptr;
    } catch (const DeviceFault&) {
        if (device == Device::Cuda) {
            throw;
        }
    }
}

BatchOutputs Network::run(std::span<const Observation> observations, const Job& job) const {
    std::vector<Batch> trees(observations.size());
    parallelFor(trees.size(), job.quiet(), [&](std::size_t index) {
        const auto& [tree, states, sampling] = observations[index];
        addToBatch(card(), m_layout, observations[index], trees[index]);
        if (card().isSymmetric()) {
            addToBatch(card(), m_layout, {tree, withLabelsSwapped(states), {sampling.rbegin(), sampling.rend()}},
                       trees[index]);
        }
    });
    Batch batch;
    std::ranges::for_each(trees, std::bind_front(&Batch::add, &batch));
    try {
        if (onCuda()) {
            return m_gpu->predict(batch);
        }
    } catch (const DeviceFault&) {
        if (m_device == Device::Cuda) {
            throw;
        }
        *m_gpuFailed = true;
    }
    return predictOnCpu(m_layout, m_bundle.weights, batch);
}

std::string Network::device() const {
    return deviceTitle(onCuda());
}

std::vector<RawAnswer> Network::rawAnswers(const std::vector<Observation>& observations, bool intervals,
                                           const Job& job) const {
    const auto borders = batchBorders(observations, onCuda() ? cudaBatchTips : cpuBatchTips);
    const std::size_t labellings = card().isSymmetric() ? 2 : 1;
    const std::size_t width = m_layout.dense()[0];
    std::vector<RawAnswer> answers(observations.size());
    parallelFor(borders.size() - 1, job, [&](std::size_t part) {
        const auto own = std::span(observations).subspan(borders[part], borders[part + 1] - borders[part]);
        const BatchOutputs outputs = run(own, job);
        const auto finite = [](float output) { return std::isfinite(output); };
        if (!std::ranges::all_of(outputs.trees, finite) || !std::ranges::all_of(outputs.branches, finite)) {
            throw InputError(
                fmt::format("The network {} gives no finite answer, so its weights are damaged.", card().name));
        }
        std::size_t nodes = 0;
        for (std::size_t index = 0; index < own.size(); ++index) {
            const auto& [tree, states, sampling] = own[index];
            const std::size_t row = index * labellings;
            const std::size_t lastRow = row + labellings - 1;
            RawAnswer& answer = answers[borders[part] + index];
            answer.outputs = readOutputs(&outputs.trees[row * m_layout.outputs()]);
            if (card().isSymmetric()) {
                answer.outputs =
                    averageLabellings(answer.outputs, readOutputs(&outputs.trees[lastRow * m_layout.outputs()]));
            }
            if (!card().isClassifier()) {
                completeEstimates(answer.outputs, own[index], intervals);
            }
            if (m_layout.branches) {
                answer.branches = readBranches(tree, &outputs.branches[nodes * Layout::branchOutputs]);
                nodes += tree.tipCount() - 1;
            }
            answer.represented = {static_cast<double>(tree.tipCount()), std::sqrt(sampling.front() * sampling.back()),
                                  0, std::vector<float>(width)};
            const float* features = outputs.representation.data();
            std::transform(features + row * width, features + (row + 1) * width, features + lastRow * width,
                           answer.represented.features.begin(), [](float a, float b) { return (a + b) / 2; });
        }
    });
    return answers;
}

std::vector<RawEstimate> Network::readOutputs(const float* outputs) const {
    std::vector<RawEstimate> estimates;
    for (std::size_t index = 0; index < card().classes.size(); ++index) {
        estimates.push_back({.value = outputs[index]});
    }
    for (const NetworkOutput& output : card().outputs) {
        const auto next = [&] { return output.centre + output.spread * *outputs++; };
        RawEstimate& estimate = estimates.emplace_back();
        if (output.learnt && m_layout.head == Layout::Head::Quantiles) {
            estimate.low = next();
            estimate.value = estimate.middle = next();
            estimate.high = next();
        } else if (output.learnt) {
            estimate.value = next();
        }
    }
    return estimates;
}

std::vector<RawEstimate> Network::averageLabellings(std::vector<RawEstimate> given,
                                                    const std::vector<RawEstimate>& swapped) const {
    for (std::size_t index = 0; index < given.size(); ++index) {
        const auto [mirror, sign] = card().isClassifier() ? OutputRules::Mirror{index, 1} : m_rules.mirror(index);
        const RawEstimate& other = swapped[mirror];
        RawEstimate& own = given[index];
        own = {(own.value + sign * other.value) / 2, (own.low + (sign > 0 ? other.low : -other.high)) / 2,
               (own.middle + sign * other.middle) / 2, (own.high + (sign > 0 ? other.high : -other.low)) / 2};
    }
    return given;
}

void Network::completeEstimates(std::vector<RawEstimate>& estimates, const Observation& observation,
                                bool intervals) const {
    const std::vector<NetworkOutput>& outputs = card().outputs;
    std::vector<double> values;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const NetworkOutput& output = outputs[index];
        values.push_back(output.valueAt(estimates[index].value));
    }
    values = m_rules.consistent(values);
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        estimates[index].value = values[index] = outputs[index].toScale(values[index]);
    }
    if (intervals && m_layout.head == Layout::Head::Median) {
        const auto ranges = bootstrapIntervals(card(), m_bundle.errors, m_rules, observation, values);
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const auto [low, high] = ranges[index];
            estimates[index] = {values[index], low - 1e-9, (low + high) / 2, high + 1e-9};
        }
    }
}

Prediction Network::calibrated(RawAnswer answer, const DatedTree& tree, bool intervals) const {
    Prediction prediction{.values = {}, .intervals = {}, .represented = std::move(answer.represented)};
    if (card().isClassifier()) {
        prediction.values = classProbabilities(answer.outputs, card().temperature);
        return prediction;
    }
    const double unit = meanBranchLength(tree);
    const std::size_t band = card().bandOf(tree.tipCount());
    for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
        const NetworkOutput& output = card().outputs[index];
        prediction.values.push_back(output.valueAt(answer.outputs[index].value, unit));
        if (intervals) {
            prediction.intervals.push_back(widened(answer.outputs[index], output, band, unit));
        }
        if (intervals && !output.prior.empty()) {
            const auto [low, high] = widened(answer.outputs[index], output, band, 1);
            const Range& prior = output.prior[band];
            const double kept =
                (std::min(output.toScale(high), prior.high) - std::max(output.toScale(low), prior.low)) /
                (prior.high - prior.low);
            prediction.taught.push_back(kept < 1 ? std::min(1.0, 1 - kept) : 0);
        }
    }
    for (NodeId node = 0; node < std::ssize(answer.branches); ++node) {
        const NetworkOutput& output = card().branches[tree.isTip(node) ? 0 : 1];
        prediction.speciation.push_back(output.valueAt(answer.branches[node].value, unit));
        prediction.speciationIntervals.push_back(widened(answer.branches[node], output, band, unit));
    }
    return prediction;
}

std::vector<Prediction> Network::predict(const std::vector<Observation>& observations, bool intervals,
                                         const Job& job) const {
    std::vector<RawAnswer> answers = rawAnswers(observations, intervals, job);
    std::vector<Prediction> predictions;
    predictions.reserve(answers.size());
    for (std::size_t index = 0; index < answers.size(); ++index) {
        predictions.push_back(calibrated(std::move(answers[index]), observations[index].tree, intervals));
    }
    return predictions;
}

} // namespace ramify
