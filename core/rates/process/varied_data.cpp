#include "rates/process/varied_data.h"

#include "rates/process/histories.h"
#include "rates/process/neutral_trait.h"

#include <algorithm>
#include <numeric>

namespace ramify {
namespace {

/// The state tells whether a Brownian liability is above that of a random tip. Some branches may jump.
std::vector<StateSet> thresholdTrait(const DatedTree& tree, Random& random) {
    const double jumps = random.uniform() < 0.5 ? 0 : random.logUniform(1, 20) / tree.nodeCount();
    std::vector<double> values(tree.nodeCount());
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        const double variance = tree.branchLength(node) + (random.uniform() < jumps ? 10 * tree.crownAge() : 0);
        values[node] = values[tree.parent(node)] + std::sqrt(variance) * random.normal();
    }
    const double threshold = values[random.below(tree.tipCount())];
    std::vector<StateSet> states(tree.tipCount());
    std::transform(values.begin(), values.begin() + tree.tipCount(), states.begin(),
                   [&](double value) { return onlyState(value > threshold ? 1 : 0); });
    return states;
}

/// Each node keeps its share of its parent's age, give or take an error on the logistic scale.
DatedTree withImpreciseAges(const DatedTree& tree, double error, Random& random) {
    std::vector<DatedTree::Split> splits = tree.splits();
    for (NodeId node = tree.root() - 1; node >= tree.tipCount(); --node) {
        const double odds = tree.branchLength(node) / tree.age(node) * std::exp(error * random.normal());
        splits[node - tree.tipCount()].age = splits[tree.parent(node) - tree.tipCount()].age / (1 + odds);
    }
    return DatedTree(std::move(splits));
}

} // namespace

std::vector<StateSet> drawNeutralTrait(const DatedTree& tree, Random& random) {
    if (random.uniform() < 0.3) {
        return thresholdTrait(tree, random);
    }
    const double pace = tree.tipCount() / tree.totalLength();
    const double changes = random.logUniform(0.01, 2);
    const double atSplits = random.uniform() < 0.3 ? random.uniform() : 0;
    const double first = random.uniform(0.05, 0.95);
    NeutralTrait trait(tree, {first, 1 - first});
    trait.setRates({{first, 1 - first},
                    changes * (1 - atSplits) * pace,
                    changes * atSplits / 2,
                    0,
                    random.uniform() < 0.5 ? 1 : random.logUniform(1.5, 10),
                    random.logUniform(0.005, 0.1) * pace});
    trait.condition({});
    return trait.simulate(std::array{1.0, 1.0, 1.0, 1.0}, random).tipsOf(0);
}

SimulatedTree sampledByState(const SimulatedTree& whole, const std::vector<double>& sampling, NodeId tips,
                             Random& random) {
    const DatedTree& tree = whole.tree;
    std::vector<std::pair<double, NodeId>> order(tree.tipCount());
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        order[tip] = {random.uniform() / (whole.states[tip] == onlyState(0) ? sampling.front() : sampling.back()), tip};
    }
    std::ranges::sort(order);
    std::vector<NodeId> kept(tree.nodeCount(), noNode);
    std::vector<StateSet> states(tips);
    for (NodeId tip = 0; tip < tips; ++tip) {
        kept[order[tip].second] = tip;
        states[tip] = whole.states[order[tip].second];
    }
    std::vector<DatedTree::Split> splits;
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node) {
        const std::array children{kept[tree.children(node)[0]], kept[tree.children(node)[1]]};
        kept[node] = std::ranges::max(children);
        if (std::ranges::min(children) != noNode) {
            kept[node] = tips + static_cast<NodeId>(splits.size());
            splits.push_back({children, tree.age(node)});
        }
    }
    return {DatedTree(std::move(splits)), std::move(states)};
}

SimulatedTree blurred(SimulatedTree simulated, Random& random) {
    DatedTree& tree = simulated.tree;
    if (random.uniform() < 0.4) {
        tree = slowedDown(tree, random.logUniform(1.5, 30));
    }
    const double branch = tree.totalLength() / tree.nodeCount() / tree.crownAge();
    if (random.uniform() < 0.4) {
        const double delay = branch * random.logUniform(0.05, 1);
        tree = withAges(tree, [&](double age) { return std::sqrt(age * (age + 2 * delay)); });
    }
    if (random.uniform() < 0.2) {
        const double start = random.uniform(0.1, 0.9);
        const double stretch = random.logUniform(2, 8);
        tree = withAges(tree, [&](double age) { return age + (stretch - 1) * std::clamp(age - start, 0.0, 0.1); });
    }
    if (random.uniform() < 0.4) {
        tree = withImpreciseAges(tree, random.uniform(0, 0.6), random);
    }
    const double misscored = random.uniform() < 0.3 ? random.uniform(0, 0.05) : 0;
    for (StateSet& state : simulated.states) {
        state ^= random.uniform() < misscored ? onlyState(0) | onlyState(1) : 0;
    }
    return simulated;
}

} // namespace ramify
