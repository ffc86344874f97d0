#pragma once

#include "rates/neural/backend.h"
#include "rates/neural/card.h"
#include "rates/neural/encode/graph.h"
#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <string>
#include <string_view>
#include <vector>

namespace ramify {

/// A network is shown this. A network without a trait takes no notice of one.
struct Observation {
    const DatedTree& tree;
    const TipStates& states;
    /// There is one fraction, or one for each state.
    const std::vector<double>& sampling;
};

/// Counts the tips that have no one state, or no measurement.
inline std::size_t unknownTips(const TipStates& trait) {
    return trait.uncertainCount() + trait.measurements.size() - trait.sortedValues().size();
}

/// An architecture gives a network's layers, and how a tree is presented to them.
struct Architecture {
    std::string name;
    std::string title;
    /// Training defaults to this. The paper's architectures take no unknown states and one sampling fraction.
    TrainingRange range;
    /// No network of this kind is trained on larger trees.
    NodeId maxTips = 0;
    /// Its intervals come from its own quantiles, and not from the approximate bootstrap.
    bool learnsQuantiles = false;
    /// The body is all but the head.
    Layout (*body)(const NetworkCard& card) = nullptr;
    /// Adds the trunk's input and the extras of one tree.
    void (*encode)(const Layout& layout, const Observation& observation, Batch& batch) = nullptr;
    /// It takes a trait of more than two states or a measurement, and can learn the rates of branches.
    bool isGraph = false;
    /// This is null where the inputs are one sequence, which has no parts to tell apart.
    InputNames (*inputNames)(const NetworkCard& card) = nullptr;
};

const std::vector<Architecture>& architectures();
/// An unknown name is an InputError.
const Architecture& architectureNamed(std::string_view name);

Layout layoutOf(const NetworkCard& card);

/// Adds a tree to a batch, without its targets.
void addToBatch(const NetworkCard& card, const Layout& layout, const Observation& observation, Batch& batch);

} // namespace ramify
