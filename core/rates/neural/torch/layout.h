#pragma once

#include "door.h"

#include <vector>

namespace ramify {

/// A network is a trunk that turns a tree into a fixed number of features, then dense layers on those and the extras.
struct Layout {
    enum class Trunk {
        None,
        /// Lambert et al.'s (2023) three convolutions and two poolings, on `channels` rows of `width` columns.
        Convolutions,
        /// Two convolutions of width 1 on `channels` numbers for each node, averaged over the tree's nodes.
        NodeMean,
        /// Three layers on `channels` numbers for each node, with two rounds of messages up and down the tree. They
        /// are averaged over the young, the middle and the old nodes.
        Graph,
    };
    enum class Head {
        /// One output for each target, trained on the absolute error.
        Median,
        /// The 2.5%, 50% and 97.5% quantiles of each target, trained on the pinball loss.
        Quantiles,
        /// One logit for each of `targets` classes, trained on the cross-entropy.
        Classes,
    };

    static constexpr int graphFeatures = 48;
    static constexpr int graphSegments = 3;
    /// Each inner node has the three quantiles of the branch to each of its children.
    static constexpr int branchOutputs = 6;

    Trunk trunk = Trunk::None;
    Head head = Head::Median;
    int channels = 0;
    int width = 0;
    int extras = 0;
    /// What enters the dense layers is centred and scaled.
    bool standardise = true;
    int targets = 0;
    /// A graph may also answer for every branch.
    bool branches = false;

    bool hasNodes() const { return trunk == Trunk::NodeMean || trunk == Trunk::Graph; }
    /// A tree's nodes are averaged in this many runs.
    int segments() const { return trunk == Trunk::Graph ? graphSegments : 1; }
    int outputs() const { return head == Head::Quantiles ? 3 * targets : targets; }
    std::vector<int> dense() const {
        return hasNodes() ? std::vector(trunk == Trunk::Graph ? 3 : 2, 128) : std::vector{64, 32, 16, 8};
    }

    RamifyLayout plain() const {
        return {
            static_cast<int>(trunk), static_cast<int>(head), channels, width, extras, standardise, targets, branches};
    }
    static Layout of(const RamifyLayout& plain) {
        return {static_cast<Trunk>(plain.trunk),
                static_cast<Head>(plain.head),
                plain.channels,
                plain.width,
                plain.extras,
                plain.standardise != 0,
                plain.targets,
                plain.branches != 0};
    }
};

} // namespace ramify
