#include "rates/process/pruning.h"

#include "rates/process/kernel.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <numeric>

namespace ramify {
namespace {

/// Sister tips of age 0 in different states would be impossible at any rates. Just above 0, their age is a constant
/// factor of the likelihood, so no estimate depends on this value.
constexpr double youngestSplit = 1e-9;
/// Below this, the flow along a branch is lost in rounding.
constexpr double shortestBranch = 1e-13;

void scaleToSumOne(std::span<double> values) {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    for (double& value : values) {
        value = sum > 0 ? value / sum : 0;
    }
}

double weightAtRoot(const Conditioning& conditioning, std::span<const double> partials, std::span<const int> observed,
                    std::size_t state) {
    if (conditioning.root == Conditioning::Root::Likelihood) {
        return partials[state];
    }
    return conditioning.root == Conditioning::Root::Flat || observed.empty() ||
                   observed[state] == conditioning.rootState
               ? 1
               : 0;
}

/// Returns the derivatives of the logarithm of likelihoodAtRoot() by the root's values, and adds those by the rates to
/// `slopes`.
kernel::RootValues slopesAtRoot(const Conditioning& conditioning, const kernel::RootValues& root, const Rates& process,
                                Rates& slopes) {
    const int size = process.stateCount();
    // The likelihood is the weighted sum of the partials over that of these.
    std::array<double, kernel::maxStates> divisors{};
    std::array<double, kernel::maxStates> weights{};
    const auto forEachSplit = [&](const auto& visit) {
        for (int state = 0; state < size && conditioning.survival; ++state) {
            visit(SplitEvent{state, state, state, process.speciation[state]}, slopes.speciation[state]);
        }
        for (std::size_t split = 0; split < process.splits.size() && conditioning.survival; ++split) {
            visit(process.splits[split], slopes.splits[split].rate);
        }
    };
    for (int state = 0; state < size; ++state) {
        weights[state] = weightAtRoot(conditioning, root.partials, process.observed, state);
        divisors[state] = conditioning.survival ? 0 : 1;
    }
    forEachSplit([&](const SplitEvent& split, double /*slope*/) {
        divisors[split.parent] += split.rate * root.survival[split.first] * root.survival[split.second];
    });
    const double above = std::inner_product(weights.begin(), weights.begin() + size, root.partials.begin(), 0.0);
    const double below = std::inner_product(weights.begin(), weights.begin() + size, divisors.begin(), 0.0);
    kernel::RootValues byRoot{};
    for (int state = 0; state < size; ++state) {
        byRoot.partials[state] = conditioning.root == Conditioning::Root::Likelihood
                                     ? 2 * weights[state] / above - divisors[state] / below
                                     : weights[state] / above;
    }
    forEachSplit([&](const SplitEvent& split, double& slope) {
        const double share = weights[split.parent] / below;
        slope -= share * root.survival[split.first] * root.survival[split.second];
        byRoot.survival[split.first] -= share * split.rate * root.survival[split.second];
        byRoot.survival[split.second] -= share * split.rate * root.survival[split.first];
    });
    return byRoot;
}

/// A pass up the tree and a pass down each take linear time. Every vector and matrix is known up to a factor.
class TwoPasses {
public:
    TwoPasses(const PruningPlan& plan, const Rates& process, std::span<const double> sampling,
              std::vector<double> flows)
        : m_plan(plan), m_process(process), m_size(process.stateCount()), m_flows(std::move(flows)),
          m_values((2 * plan.steps.size() + 1) * m_size) {
        assert(!m_flows.empty());
        for (int state = 0; state < process.stateCount(); ++state) {
            append(m_splits, process.orderedSplits(state));
        }
        for (NodeId tip = 0; tip < plan.tipCount(); ++tip) {
            for (std::size_t state = 0; state < m_size; ++state) {
                const int observed = process.observed[state];
                const bool allowed = (plan.patterns[plan.tipPatterns[tip]] & onlyState(observed)) != 0;
                valuesOf(tip)[state] = allowed ? sampling[observed] : 0;
            }
        }
        goUp();
    }

    /// Turns each node's partial likelihoods into probabilities, from the root down. `rootState` is an observed
    /// state, or -1 for any.
    std::vector<double> goDown(int rootState) && {
        const NodeId root = 2 * m_plan.tipCount() - 2;
        for (std::size_t state = 0; state < m_size; ++state) {
            valuesOf(root)[state] *= rootState < 0 || m_process.observed[state] == rootState ? 1 : 0;
        }
        scaleToSumOne(valuesOf(root));
        for (NodeId node = root; node >= m_plan.tipCount(); --node) {
            const auto [left, right] = m_plan.children[node - m_plan.tipCount()];
            const std::array tops{topOf(left), topOf(right)};
            const Vector sums = partialsFrom(tops);
            std::array<Vector, 2> daughters{};
            for (const auto& [parent, first, second, rate] : m_splits) {
                const double share = sums[parent] > 0 ? rate * tops[0][first] * tops[1][second] / sums[parent] : 0;
                daughters[0][first] += valuesOf(node)[parent] * share;
                daughters[1][second] += valuesOf(node)[parent] * share;
            }
            descend(daughters[0], left);
            descend(daughters[1], right);
        }
        return std::move(m_values);
    }

private:
    using Vector = std::array<double, kernel::maxStates>;

    std::span<double> valuesOf(NodeId node) { return {&m_values[node * m_size], m_size}; }

    /// Returns for each state at the node the likelihood of it and of all below, given a state at its branch's top.
    Vector pathsFrom(std::size_t top, NodeId node) {
        Vector paths{};
        std::ranges::transform(valuesOf(node), std::span(&m_flows[(node * m_size + top) * m_size], m_size),
                               paths.begin(), std::multiplies());
        return paths;
    }

    /// Returns the partial likelihoods at the top of a node's branch.
    Vector topOf(NodeId node) {
        Vector tops{};
        for (std::size_t state = 0; state < m_size; ++state) {
            const Vector paths = pathsFrom(state, node);
            tops[state] = std::accumulate(paths.begin(), paths.end(), 0.0);
        }
        scaleToSumOne(tops);
        return tops;
    }

    Vector partialsFrom(const std::array<Vector, 2>& tops) const {
        Vector partials{};
        for (const auto& [parent, first, second, rate] : m_splits) {
            partials[parent] += rate * tops[0][first] * tops[1][second];
        }
        return partials;
    }

    void goUp() {
        NodeId node = m_plan.tipCount();
        for (const auto [left, right] : m_plan.children) {
            std::copy_n(partialsFrom({topOf(left), topOf(right)}).begin(), m_size, valuesOf(node).begin());
            scaleToSumOne(valuesOf(node++));
        }
    }

    /// `tops` has the probabilities of the states at the top of the branch.
    void descend(const Vector& tops, NodeId child) {
        Vector probabilities{};
        for (std::size_t top = 0; top < m_size; ++top) {
            Vector paths = pathsFrom(top, child);
            scaleToSumOne(paths);
            for (std::size_t state = 0; state < m_size; ++state) {
                probabilities[state] += tops[top] * paths[state];
            }
        }
        scaleToSumOne(probabilities);
        std::copy_n(probabilities.begin(), m_size, valuesOf(child).begin());
    }

    const PruningPlan& m_plan;
    const Rates& m_process;
    std::size_t m_size;
    std::vector<SplitEvent> m_splits;
    std::vector<double> m_flows;
    std::vector<double> m_values;
};

} // namespace

PruningPlan::PruningPlan(const DatedTree& tree, const std::vector<StateSet>& tips) : crownAge(tree.crownAge()) {
    std::map<StateSet, int> places;
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        const StateSet pattern = tips.empty() ? onlyState(0) : tips[tip];
        const auto [place, isNew] = places.emplace(pattern, static_cast<int>(patterns.size()));
        if (isNew) {
            patterns.push_back(pattern);
        }
        tipPatterns.push_back(place->second);
    }
    slotCount = static_cast<int>(patterns.size());

    const auto ageOf = [&](NodeId inner) { return std::max(youngestSplit, tree.age(inner) / crownAge); };
    std::vector<int> slots = tipPatterns;
    std::vector<int> freeSlots;
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node) {
        const auto [left, right] = children.emplace_back(tree.children(node));
        for (const NodeId child : {left, right}) {
            if (!tree.isTip(child)) {
                freeSlots.push_back(slots[child]);
            }
        }
        if (freeSlots.empty()) {
            freeSlots.push_back(slotCount++);
        }
        slots.push_back(freeSlots.back());
        freeSlots.pop_back();
        const bool atParent = node == tree.root() || ageOf(tree.parent(node)) - ageOf(node) < shortestBranch;
        steps.push_back({ageOf(node), {slots[left], slots[right]}, slots[node], atParent});
    }
}

std::vector<PruningPlan> PruningPlan::dividedInto(const DatedTree& tree, std::span<const SampledClade> clades) const {
    PruningPlan empty;
    empty.crownAge = crownAge;
    empty.patterns = patterns;
    empty.slotCount = static_cast<int>(patterns.size());
    std::vector<PruningPlan> parts(clades.size() + 1, empty);
    PruningPlan& rest = parts.back();
    rest.slotCount += rest.cladeCount = static_cast<int>(clades.size());

    const std::vector<int> places = cladeOfEachNode(tree, clades);
    std::vector<int> slots = tipPatterns;
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node) {
        PruningPlan& part = places[node] < 0 ? rest : parts[places[node]];
        Step step = steps[node - tree.tipCount()];
        for (const int side : {0, 1}) {
            const NodeId child = tree.children(node)[side];
            step.from[side] = slots[child];
            if (places[child] != places[node]) {
                PruningPlan& clade = parts[places[child]];
                clade.steps.push_back({step.age, {slots[child], 0}, clade.slotCount++, true, true});
                step.from[side] = empty.slotCount + places[child];
            }
        }
        step.to = slots.emplace_back(part.slotCount++);
        part.steps.push_back(step);
    }
    return parts;
}

Pruning::Pruning(const DatedTree& tree, const std::vector<StateSet>& tips, std::vector<double> sampling,
                 const Conditioning& conditioning, const std::vector<SampledClade>& clades)
    : m_plan(tree, tips), m_sampling(std::move(sampling)), m_conditioning(conditioning), m_clades(clades) {
    if (!clades.empty()) {
        m_parts = m_plan.dividedInto(tree, clades);
        m_regions.emplace(tree, m_sampling[0], clades);
    }
}

bool Pruning::withinReach(const Rates& process) const {
    // The number of slices grows with net rates, but only as the logarithm of speciation that extinction cancels.
    constexpr double mostNetEvents = 2e4;
    constexpr double mostEvents = 1e12;
    const int size = process.stateCount();
    for (int state = 0; state < size; ++state) {
        const auto row = process.transitions.begin() + state * size;
        const double net =
            std::accumulate(row, row + size, std::abs(process.speciation[state] - process.extinction[state])) +
            process.totalSpeciation(state) - process.speciation[state];
        if (net * m_plan.crownAge > mostNetEvents || process.speciation[state] * m_plan.crownAge > mostEvents) {
            return false;
        }
    }
    return true;
}

void Pruning::addTo(std::span<double> logliks, std::span<const Rates> processes, std::span<Rates> slopes,
                    Precision precision) const {
    // Each lineage takes on the error of each slice that it crosses.
    const double tolerance = precision == Precision::Fine
                                 ? kernel::fineTolerance
                                 : std::clamp(5 * roughError / m_plan.tipCount(), kernel::fineTolerance, 3e-5);
    std::array<const Rates*, kernel::maxLanes> waiting{};
    std::array<Rates*, kernel::maxLanes> theirSlopes{};
    std::array<double*, kernel::maxLanes> theirLogliks{};
    const auto sweepLanes = [&](std::size_t first, std::size_t count) {
        return sweep({&waiting[first], count}, {&theirSlopes[first], slopes.empty() ? 0 : count},
                     {&theirLogliks[first], count}, tolerance);
    };
    const std::size_t lanes = kernel::laneCount();
    std::size_t count = 0;
    for (std::size_t point = 0; point < processes.size(); ++point) {
        if (!slopes.empty()) {
            (theirSlopes[count] = &slopes[point])->clearLike(processes[point]);
        }
        if (logliks[point] != -HUGE_VAL && withinReach(processes[point])) {
            waiting[count] = &processes[point];
            theirLogliks[count++] = &logliks[point];
        } else {
            logliks[point] = -HUGE_VAL;
        }
        if (count == lanes || (count > 0 && point + 1 == processes.size())) {
            // One process that needs too many steps must not take its neighbours with it.
            const bool solved = sweepLanes(0, count);
            for (std::size_t lane = 0; lane < count && !solved; ++lane) {
                *theirLogliks[lane] += count > 1 && sweepLanes(lane, 1) ? 0 : -HUGE_VAL;
            }
            count = 0;
        }
    }
}

// Each clade is swept with its own chances of survival, from the present up, and only its partial likelihoods cross
// into the rest. That is exact if unseen lineages share the sampling of the branch that they leave.
bool Pruning::sweep(std::span<const Rates* const> processes, std::span<Rates* const> slopes,
                    std::span<double* const> logliks, double tolerance) const {
    const std::size_t count = processes.size();
    std::array<kernel::RootValues, kernel::maxLanes> roots;
    std::vector<kernel::RootValues> stems(m_clades.size() * count);
    const auto samplingIn = [&](std::size_t clade) { return std::vector(m_sampling.size(), m_clades[clade].fraction); };
    for (std::size_t clade = 0; clade < m_clades.size(); ++clade) {
        if (!kernel::prune({m_parts[clade], processes, samplingIn(clade), {}, &stems[clade * count], tolerance})) {
            return false;
        }
    }
    const auto atRoot = [&] {
        const double timeUnit = (m_plan.tipCount() - 1) * std::log(m_plan.crownAge);
        for (std::size_t lane = 0; lane < count; ++lane) {
            kernel::RootValues& root = roots[lane];
            const Rates& process = *processes[lane];
            const double likelihood = likelihoodAtRoot(m_conditioning, root.partials, process.speciation, root.survival,
                                                       process.observed, process.splits);
            *logliks[lane] += likelihood > 0 && std::isfinite(likelihood)
                                  ? std::log(likelihood) + root.logScale - timeUnit
                                  : -HUGE_VAL;
            if (!slopes.empty()) {
                root = slopesAtRoot(m_conditioning, root, process, *slopes[lane]);
            }
        }
    };
    if (!kernel::prune({m_parts.empty() ? m_plan : m_parts.back(), processes, m_sampling, stems, roots.data(),
                        tolerance, slopes, std::ref(atRoot)})) {
        return false;
    }
    if (slopes.empty()) {
        atRoot();
        return true;
    }
    for (std::size_t clade = 0; clade < m_clades.size(); ++clade) {
        const auto atStem = [&] {
            for (std::size_t lane = 0; lane < count; ++lane) {
                roots[lane] = {stems[clade * count + lane].partials, 0, {}};
            }
        };
        kernel::prune({m_parts[clade], processes, samplingIn(clade), {}, roots.data(), tolerance, slopes, atStem});
    }
    return true;
}

double likelihoodAtRoot(const Conditioning& conditioning, std::span<const double> partials,
                        std::span<const double> speciation, std::span<const double> survival,
                        std::span<const int> observed, std::span<const SplitEvent> splits) {
    double weights = 0;
    double likelihood = 0;
    double bothSurvive = 0;
    for (std::size_t state = 0; state < speciation.size(); ++state) {
        const double weight = weightAtRoot(conditioning, partials, observed, state);
        weights += weight;
        likelihood += weight * partials[state];
        bothSurvive += weight * speciation[state] * survival[state] * survival[state];
        for (const SplitEvent& split : splits) {
            bothSurvive += split.parent == static_cast<int>(state)
                               ? weight * split.rate * survival[split.first] * survival[split.second]
                               : 0;
        }
    }
    const double divisor = conditioning.survival ? bothSurvive : weights;
    return divisor > 1e-290 ? likelihood / divisor : 0;
}

// The default root weights, D / sum(D), are the root's probabilities under a flat prior, so both treatments give the
// same history. Conditioning on survival divides every history by the same number.
std::vector<double> Pruning::marginalStates(const Rates& process) const {
    std::vector<double> flows = kernel::branchFlows(m_plan, process, m_sampling);
    const std::size_t area = process.transitions.size();
    for (int region = 1; m_regions && region < std::ssize(m_regions->fractions); ++region) {
        const std::vector<double> own =
            kernel::branchFlows(m_plan, process, std::vector(m_sampling.size(), m_regions->fractions[region]));
        for (std::size_t index = 0; index < own.size(); ++index) {
            flows[index] = m_regions->ofNode[index / area] == region ? own[index] : flows[index];
        }
    }
    return TwoPasses(m_plan, process, m_sampling, std::move(flows))
        .goDown(m_conditioning.root == Conditioning::Root::State ? m_conditioning.rootState : -1);
}

} // namespace ramify
