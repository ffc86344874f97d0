#include "rates/neural/architecture.h"

#include "base/error.h"
#include "rates/neural/encode/cdv.h"
#include "rates/neural/encode/statistics.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

using Trunk = Layout::Trunk;

/// The three convolutions and the pooling leave nothing of fewer columns than this.
constexpr int narrowestCdv = 113;

int stateCountOf(const NetworkCard& card) {
    return static_cast<int>(card.stateLabels.size());
}

/// There is a column for each tip of the largest tree, and one for the sampling fraction.
int cdvWidth(const NetworkCard& card) {
    return std::max(narrowestCdv, static_cast<int>(card.range.tips.high) + 1);
}

Layout funnel(Trunk trunk, int channels, int width, int extras) {
    return {.trunk = trunk, .channels = channels, .width = width, .extras = extras};
}

void appendAll(std::vector<float>& inputs, std::initializer_list<double> values) {
    inputs.insert(inputs.end(), values.begin(), values.end());
}

void appendSampling(double sampling, std::vector<float>& inputs) {
    appendAll(inputs, {sampling, std::log(sampling)});
}

/// The CDV's rows are padded with zeros and end in the sampling fraction. Each depth is given as the logarithm of the
/// node's age, and the two states as 1 and -1. That is the same information, but a convolution can only use a depth
/// together with the crown age, which it does not see.
void appendCdv(const Observation& observation, int rows, int width, std::vector<float>& inputs) {
    const Cdv cdv = encodeCdv(observation.tree, observation.states);
    assert(std::ssize(cdv.depths) < width);
    for (int row = 0; row < rows; ++row) {
        const std::size_t start = inputs.size();
        for (std::size_t tip = 0; tip < cdv.depths.size(); ++tip) {
            const auto age = static_cast<float>(cdv.depths[0] - (tip > 0 ? cdv.depths[tip] : 0));
            inputs.push_back(row == 0 ? 0.5F * std::log1p(10 * age) : static_cast<float>(3 - 2 * cdv.states[tip]));
        }
        inputs.resize(start + width);
        inputs.back() = static_cast<float>(observation.sampling[0]);
    }
}

Layout nodeBody(const NetworkCard& card) {
    return {.trunk = Trunk::NodeMean,
            .channels = nodeChannelCount(stateCountOf(card)),
            .extras = stateCountOf(card) > 0 ? 10 : 5};
}

void encodeNodes(const Layout& /*layout*/, const Observation& observation, Batch& batch) {
    const auto& [tree, states, sampling] = observation;
    const std::vector<float> channels = nodeChannels(tree, states, sampling);
    batch.trunk.insert(batch.trunk.end(), channels.begin(), channels.end());
    batch.segments.push_back(tree.tipCount() - 1);
    const double tips = tree.tipCount();
    appendAll(batch.extras, {std::log(tips), 1 / std::sqrt(tips), std::log(tree.crownAge() / meanBranchLength(tree))});
    appendSampling(sampling.front(), batch.extras);
    if (!states.empty()) {
        appendSampling(sampling.back(), batch.extras);
        const auto counts = states.counts();
        appendAll(batch.extras, {std::log1p(counts[0]), std::log1p(counts[1]), states.uncertainCount() / tips});
    }
}

int countOf(const std::vector<InputRun>& runs) {
    return std::accumulate(runs.begin(), runs.end(), 0, [](int sum, const InputRun& run) { return sum + run.count; });
}

InputNames nodeInputs(const NetworkCard& card) {
    InputNames names{{{inputs::ages, 2},
                      {inputs::lengths, 3},
                      {inputs::balance, 2},
                      {inputs::ages, 1},
                      {inputs::sampling, 1},
                      {inputs::ages, 1}},
                     {{inputs::size, 2}, {inputs::ages, 1}, {inputs::sampling, 2}}};
    if (card.hasTrait()) {
        append(names.channels, {{inputs::trait, 14}, {inputs::sampling, 2}});
        append(names.extras, {{inputs::sampling, 2}, {inputs::trait, 3}});
    }
    return names;
}

InputNames graphInputs(const NetworkCard& card) {
    return graphInputNames(stateCountOf(card), card.measured);
}

Layout graphBody(const NetworkCard& card) {
    const auto [channels, extras] = graphInputs(card);
    return {.trunk = Trunk::Graph,
            .channels = countOf(channels),
            .extras = countOf(extras),
            .branches = !card.branches.empty()};
}

void encodeAsGraph(const Layout& /*layout*/, const Observation& observation, Batch& batch) {
    const DatedTree& tree = observation.tree;
    const GraphInput input = encodeGraph(tree, observation.states, observation.sampling);
    append(batch.trunk, input.channels);
    append(batch.extras, input.extras);
    batch.segments.insert(batch.segments.end(), input.segments.begin(), input.segments.end());
    const std::int64_t offset = std::ssize(batch.parents) - tree.tipCount();
    for (NodeId node = tree.tipCount(); node < tree.root(); ++node) {
        batch.parents.push_back(offset + tree.parent(node));
    }
    batch.parents.push_back(-1);
}

Layout cnnBody(const NetworkCard& card) {
    return funnel(Trunk::Convolutions, stateCountOf(card) > 0 ? 2 : 1, cdvWidth(card), 3);
}

void encodeCnn(const Layout& layout, const Observation& observation, Batch& batch) {
    appendCdv(observation, layout.channels, layout.width, batch.trunk);
    appendSampling(observation.sampling[0], batch.extras);
    appendAll(batch.extras, {std::log(observation.tree.tipCount())});
}

Layout cnnLessBody(const NetworkCard& card) {
    return funnel(Trunk::Convolutions, 1, cdvWidth(card), 3 + stateCountOf(card));
}

void encodeCnnLess(const Layout& layout, const Observation& observation, Batch& batch) {
    const TipStates hidden;
    encodeCnn(layout, {observation.tree, hidden, observation.sampling}, batch);
    for (const std::size_t count : observation.states.counts()) {
        appendAll(batch.extras, {std::log1p(count)});
    }
}

Layout ffnnCdvBody(const NetworkCard& card) {
    const int rows = stateCountOf(card) > 0 ? 2 : 1;
    Layout layout = funnel(Trunk::None, rows, cdvWidth(card), rows * cdvWidth(card) + 2);
    // The last columns are nearly always padding, and standardising would magnify the rare trees that reach them.
    layout.standardise = false;
    return layout;
}

void encodeFfnnCdv(const Layout& layout, const Observation& observation, Batch& batch) {
    const std::ptrdiff_t start = std::ssize(batch.extras);
    appendCdv(observation, layout.channels, layout.width, batch.extras);
    // This keeps a step on all of a neuron's hundreds of weights together small.
    std::for_each(batch.extras.begin() + start, batch.extras.end(), [](float& input) { input *= 0.2F; });
    appendSampling(observation.sampling[0], batch.extras);
}

Layout ffnnStatisticsBody(const NetworkCard& card) {
    return funnel(Trunk::None, 0, 0, static_cast<int>(treeStatisticCount) + 2 * stateCountOf(card) + 2);
}

InputNames statisticInputs(const NetworkCard& card) {
    return {.extras = {{inputs::ages, 1},
                       {inputs::lengths, 24},
                       {inputs::balance, 8},
                       {inputs::ages, 49},
                       {inputs::localRates, 14},
                       {inputs::size, 1},
                       {inputs::trait, 2 * stateCountOf(card)},
                       {inputs::sampling, 2}}};
}

void encodeFfnnStatistics(const Layout& /*layout*/, const Observation& observation, Batch& batch) {
    for (const double statistic : summaryStatistics(observation.tree, observation.states)) {
        appendAll(batch.extras, {std::asinh(20 * statistic)});
    }
    appendSampling(observation.sampling[0], batch.extras);
}

} // namespace

const std::vector<Architecture>& architectures() {
    static const std::vector<Architecture> all{
        {"gnn",
         "Graph, with messages up and down the tree",
         {{20, 10000}, {0.01, 1}, true, 0.6},
         100000,
         true,
         graphBody,
         encodeAsGraph,
         true,
         graphInputs},
        {"cnn-nodes",
         "Convolutional, on node channels",
         {{20, 10000}, {0.01, 1}, true, 0.6},
         100000,
         true,
         nodeBody,
         encodeNodes,
         false,
         nodeInputs},
        {"cnn-cdv", "The paper's CNN-CDV", {}, 5000, false, cnnBody, encodeCnn},
        {"cnn-cdv-less", "The paper's CNN-CDV-less", {}, 5000, false, cnnLessBody, encodeCnnLess},
        {"ffnn-cdv", "The paper's FFNN-CDV", {}, 5000, false, ffnnCdvBody, encodeFfnnCdv},
        {"ffnn-ss",
         "The paper's FFNN-SS",
         {},
         100000,
         false,
         ffnnStatisticsBody,
         encodeFfnnStatistics,
         false,
         statisticInputs},
    };
    return all;
}

const Architecture& architectureNamed(std::string_view name) {
    std::string names;
    for (const Architecture& architecture : architectures()) {
        if (architecture.name == name) {
            return architecture;
        }
        names += (names.empty() ? "" : ", ") + architecture.name;
    }
    throw InputError(fmt::format("There is no architecture '{}'. Choose one of {}.", name, names));
}

Layout layoutOf(const NetworkCard& card) {
    const Architecture& architecture = architectureNamed(card.architecture);
    Layout layout = architecture.body(card);
    layout.extras += card.range.branchLength ? 1 : 0;
    if (card.isClassifier()) {
        layout.head = Layout::Head::Classes;
        layout.targets = static_cast<int>(card.classes.size());
    } else {
        layout.head = architecture.learnsQuantiles ? Layout::Head::Quantiles : Layout::Head::Median;
        layout.targets = static_cast<int>(std::ranges::count_if(card.outputs, &NetworkOutput::learnt));
    }
    return layout;
}

void addToBatch(const NetworkCard& card, const Layout& layout, const Observation& observation, Batch& batch) {
    const TipStates noTrait;
    architectureNamed(card.architecture)
        .encode(layout, {observation.tree, card.hasTrait() ? observation.states : noTrait, observation.sampling},
                batch);
    if (const auto& lengths = card.range.branchLength) {
        appendAll(batch.extras,
                  {std::log(meanBranchLength(observation.tree) / std::sqrt(lengths->low * lengths->high))});
    }
    ++batch.trees;
}

} // namespace ramify
