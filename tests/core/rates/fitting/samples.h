#pragma once

#include "data/dataset.h"
#include "rates/families/registry.h"
#include "rates/model/likelihood.h"
#include "support/test.h"

#include <string>
#include <vector>

namespace ramify::test {

constexpr double primateSampling = 260.0 / 381;

inline Dataset realDataset(const std::string& tree, const std::string& traits) {
    DataSettings settings;
    settings.treeFile = referenceData("real") / tree;
    settings.traitFile = referenceData("real") / traits;
    return loadDataset(settings, {});
}

inline Dataset primates() {
    return realDataset("primates_tree.tre", "primates_traits.csv");
}

/// A clade that grew under the model.
inline Dataset grownDataset(const Model& model, const std::vector<double>& values, int tips, std::uint64_t seed,
                            double sampling = 1) {
    for (Random random(seed);;) {
        if (auto grown = model.simulate(values, {sampling}, tips, random)) {
            TipStates states{model.stateLabels(), std::move(grown->states)};
            return {{}, std::move(grown->tree), states.empty() ? TipStates() : states, "trait", {}};
        }
    }
}

inline Model twoStateModel(const std::string& name, const Constraints& constraints = {}) {
    return makeModel(name, {"a", "b"}, constraints);
}

inline Dataset bisseDataset(int tips, std::uint64_t seed) {
    return grownDataset(twoStateModel("bisse"), {1, 0.5, 0.3, 0.2, 0.08, 0.05}, tips, seed);
}

inline Dataset rangeDataset(int tips, std::uint64_t seed,
                            const std::vector<double>& rates = {1, 0.5, 0.5, 0.2, 0.1, 0.3, 0.2}) {
    Dataset data = grownDataset(makeModel("geosse", {"A", "AB", "B"}), rates, tips, seed);
    data.states.ranges = {0, 2, 1};
    return data;
}

/// The trait follows Brownian motion at a rate of 1 on a tree of pure birth at a rate of 1.
inline Dataset measuredDataset(int tips, std::uint64_t seed, double error = 0.2) {
    Dataset data = grownDataset(makeModel("bd", {}), {1, 0}, tips, seed);
    Random random(seed, 1);
    std::vector<double> values(data.tree.nodeCount());
    for (NodeId node = data.tree.root() - 1; node >= 0; --node) {
        values[node] = values[data.tree.parent(node)] + std::sqrt(data.tree.branchLength(node)) * random.normal();
    }
    for (NodeId tip = 0; tip < tips; ++tip) {
        data.states.measurements.push_back({values[tip] + error * random.normal(), error});
    }
    return data;
}

inline Likelihood likelihoodOf(const Dataset& dataset, const std::string& model, double sampling = 1,
                               const Constraints& constraints = {}) {
    return {dataset.tree, dataset.states, modelFor(model, dataset.states, constraints), {sampling}};
}

/// The two states swap their names, and ages are multiplied by `stretch`.
inline Dataset swappedAndStretched(Dataset dataset, double stretch) {
    std::vector<DatedTree::Split> splits = dataset.tree.splits();
    for (DatedTree::Split& split : splits) {
        split.age *= stretch;
        std::swap(split.children[0], split.children[1]);
    }
    dataset.tree = DatedTree(splits);
    for (StateSet& tip : dataset.states.tips) {
        tip = knownState(tip) < 0 ? tip : onlyState(1 - knownState(tip));
    }
    return dataset;
}

} // namespace ramify::test
