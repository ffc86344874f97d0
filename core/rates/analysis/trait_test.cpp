#include "rates/analysis/trait_test.h"
#include "base/parallel.h"
#include "rates/families/registry.h"
#include "rates/fitting/fit.h"
#include "rates/process/neutral_trait.h"
#include "rates/process/reconstructed.h"
#include "tree/measures.h"
#include <numeric>

namespace ramify {
namespace {

using Tips = std::vector<StateSet>;

/// Each state has its splits, and those that it would have had at the pace of all the lineages of its time.
struct Tally {
    std::vector<double> splits;
    std::vector<double> exposure;

    double excessOf(int state) const { return splits[state] - exposure[state]; }

    /// This is the log-rank statistic.
    double scoreOf(const std::vector<int>& states) const {
        return std::accumulate(states.begin(), states.end(), 0.0, [&](double sum, int state) {
            return sum + std::pow(excessOf(state), 2) / (exposure[state] + 1);
        });
    }
};

/// This tallies the splitting of the states of a trait.
struct Splitting : NodeSplitting {
    Splitting(const DatedTree& tree, int stateCount)
        : NodeSplitting(tree), states(stateCount), paces(tree.nodeCount() * states, 1) {}

    Tally tally(const std::vector<double>& chances) const {
        Tally sums{std::vector<double>(states), std::vector<double>(states)};
        for (std::size_t node = 0; node < splits.size(); ++node) {
            for (std::size_t state = 0; state < states; ++state) {
                sums.splits[state] += chances[node * states + state] * splits[node];
                sums.exposure[state] += chances[node * states + state] * exposure[node] * paces[node * states + state];
            }
        }
        return sums;
    }

    /// Returns the likelihood of a node's part of the tree, for a lineage that splits at this multiple of the pace.
    double weightOf(std::size_t node, double multiple) const {
        return (splits[node] > 0 ? multiple : 1) * std::exp((1 - multiple) * exposure[node]);
    }

    std::size_t states;
    /// By node and then by state, sampling alone makes a lineage split at this multiple of the pace.
    std::vector<double> paces;
};

/// A state that is sampled less has fewer young splits in the tree, even if it does nothing. These weights give neutral
/// traits the same, and are empty where all states are sampled alike. It sets the paces of `splitting` to match.
std::vector<double> samplingWeights(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling,
                                    Splitting& splitting, const Job& job) {
    if (std::ranges::min(sampling) == std::ranges::max(sampling)) {
        return {};
    }
    const std::size_t states = sampling.size();
    const std::vector<double> constant =
        maximiseLikelihood({tree, trait, makeModel("bd", {}), sampling}, {}, 1, job.quiet()).values;
    const double change = fewestChanges(tree, trait.tips) / tree.totalLength() / static_cast<double>(states - 1);
    Rates rates{
        std::vector(states, constant[0]), std::vector(states, constant[1]), std::vector(states * states, change), {}};
    for (std::size_t state = 0; state < states; ++state) {
        rates.transitions[state * (states + 1)] = 0;
        rates.observed.push_back(static_cast<int>(state));
    }
    const ReconstructedProcess process(rates, {}, sampling, tree.crownAge());
    const AgeGrid grid(tree);
    const std::vector<double> shares = sharesOf(trait.tips, trait.stateCount());
    std::vector<std::vector<double>> paces;
    for (const int state : rates.observed) {
        if (paces.emplace_back(process.splitRates(grid, state)).empty()) {
            return {};
        }
    }
    std::vector<double> weights;
    std::vector<double> here(states);
    for (NodeId node = 0; node < tree.nodeCount(); ++node) {
        const double age = tree.age(node) + (tree.isTip(node) ? tree.branchLength(node) / 4 : 0);
        std::ranges::transform(paces, here.begin(),
                               [&](const std::vector<double>& pace) { return grid.valueAt(pace, age); });
        const double mean = std::inner_product(here.begin(), here.end(), shares.begin(), 0.0);
        for (const double pace : here) {
            splitting.paces[weights.size()] = pace / mean;
            weights.push_back(splitting.weightOf(node, pace / mean));
        }
    }
    return weights;
}

std::vector<int> replicatedStates(const DatedTree& tree, const TipStates& trait) {
    std::vector<int> states;
    for (int state = 0; state < trait.stateCount(); ++state) {
        Tips against(trait.tips.size());
        std::ranges::transform(trait.tips, against.begin(), [&](StateSet set) {
            return ((set & onlyState(state)) != 0 ? 1 : 0) | ((set & ~onlyState(state)) != 0 ? 2 : 0);
        });
        states.insert(states.end(), fewestChanges(tree, against) >= fewestReplicates ? 1 : 0, state);
    }
    return states;
}

/// Simulates from each draw in turn, and returns the traits that are nearest to the real one in their fewest changes
/// and, with `matchShares`, in their shares. They are uncertain at the same tips as it is.
std::vector<Tips> traitsLike(const DatedTree& tree, const TipStates& trait, const std::vector<NeutralRates>& draws,
                             std::span<const double> weights, bool matchShares, std::uint64_t seed, const Job& job) {
    // A large tree settles for a looser match, as each simulation costs more.
    const std::size_t most = std::clamp(64'000'000 / tree.tipCount(), 2000, 32'000);
    const std::vector<double> shares = sharesOf(trait.tips, trait.stateCount());
    const double changes = fewestChanges(tree, trait.tips);
    std::vector<std::size_t> uncertain;
    for (std::size_t tip = 0; tip < trait.tips.size(); ++tip) {
        uncertain.insert(uncertain.end(), knownState(trait.tips[tip]) < 0 ? 1 : 0, tip);
    }
    const double total = static_cast<double>(trait.tips.size() - uncertain.size()) + 0.5 * trait.stateCount();
    const auto distancesOf = [&](const TraitBundle& bundle) {
        std::array<double, TraitBundle::size> distances{};
        std::ranges::transform(bundle.fewestChanges(tree), distances.begin(),
                               [&](int own) { return std::max(1.0, std::abs(own - changes) / (1 + 0.1 * changes)); });
        for (std::size_t state = 0; state < shares.size() && matchShares; ++state) {
            std::ranges::transform(bundle.tipsIn(state), distances, distances.begin(), [&](int own, double distance) {
                return std::max(distance,
                                std::abs((own + 0.5) / total - shares[state]) / std::min(0.05, 0.4 * shares[state]));
            });
        }
        return distances;
    };
    // Each round has a bundle from each draw. A trait's place counts the rounds, then the bits, and the draws last.
    const std::size_t perRound = TraitBundle::size * draws.size();
    std::vector<TraitBundle> bundles;
    std::vector<std::pair<double, std::size_t>> found;
    for (std::size_t matches = 0; found.size() < most && matches < neutralTraits;) {
        const std::size_t needed =
            found.empty() ? 2 * neutralTraits : found.size() * (neutralTraits + 50) / (matches + 1);
        const std::size_t firstRound = found.size() / perRound;
        const std::size_t rounds = std::min(most, needed) / perRound + 1;
        found.resize(rounds * perRound);
        bundles.resize(rounds * draws.size());
        parallelFor(draws.size(), job.quiet(), [&](std::size_t draw) {
            NeutralTrait process(tree, shares);
            process.setRates(draws[draw]);
            std::vector root(2 * shares.size(), 1.0);
            if (matchShares) {
                process.prune(trait.tips, weights);
                root = process.rootWeights();
            }
            process.condition(weights);
            for (std::size_t round = firstRound; round < rounds; ++round) {
                job.throwIfCancelled();
                Random random(seed, round * draws.size() + draw);
                TraitBundle& bundle = bundles[round * draws.size() + draw] = process.simulate(root, random);
                for (const std::size_t tip : uncertain) {
                    bundle.allow(tip, trait.tips[tip]);
                }
                std::size_t place = round * perRound + draw;
                for (const double distance : distancesOf(bundle)) {
                    found[place] = {distance, place};
                    place += draws.size();
                }
            }
        });
        matches = std::ranges::count(found, 1.0, [](const auto& each) { return each.first; });
    }
    std::ranges::partial_sort(found, found.begin() + neutralTraits);
    std::vector<Tips> traits(neutralTraits);
    parallelFor(neutralTraits, job.quiet(), [&](std::size_t rank) {
        const std::size_t place = found[rank].second;
        traits[rank] =
            bundles[place / perRound * draws.size() + place % draws.size()].tipsOf(place % perRound / draws.size());
    });
    return traits;
}

/// The ratio is the maximum of the likelihood, by expectation and maximisation. Its error is the spread of the excess
/// of splits among neutral traits, over the rate at which that excess falls as the ratio rises.
void estimateRatio(TraitTest& test, NeutralTrait& process, const Tips& tips, const Splitting& splitting,
                   double spread) {
    constexpr double mostLogRatio = 3;
    std::vector<double> tilted(splitting.splits.size() * splitting.states);
    const double total = std::reduce(splitting.splits.begin(), splitting.splits.end());
    double exposure = total / 2;
    double splits = total / 2;
    const auto excessAt = [&](double logRatio, int passes) {
        double others = 1;
        for (int pass = 0; pass <= passes; ++pass) {
            others = total / (total + exposure * std::expm1(logRatio));
            if (pass == passes) {
                break;
            }
            for (std::size_t place = 0; place < tilted.size(); ++place) {
                const double multiple =
                    others * (static_cast<int>(place % splitting.states) == test.state ? std::exp(logRatio) : 1);
                tilted[place] = splitting.weightOf(place / splitting.states, multiple * splitting.paces[place]);
            }
            process.prune(tips, tilted);
            const Tally tally = splitting.tally(process.marginals());
            exposure = tally.exposure[test.state];
            splits = tally.splits[test.state];
        }
        return splits - exposure * others * std::exp(logRatio);
    };
    const double slope = (excessAt(-0.2, 4) - excessAt(0.2, 4)) / 0.4;
    double logRatio = 0;
    for (int step = 0; step < 30; ++step) {
        excessAt(logRatio, 1);
        logRatio = std::clamp(
            std::log((splits + 0.01) / (exposure + 0.01) * (total - exposure + 0.01) / (total - splits + 0.01)),
            -mostLogRatio, mostLogRatio);
    }
    const double error = slope > 0 ? std::max(spread / slope, 1 / std::sqrt(slope)) : HUGE_VAL;
    test.setRatio(logRatio, error);
}

/// FiSSE (Rabosky and Goldberg 2017) compares the states' mean DR statistics with those of traits that change at one
/// rate, and about as often.
void addFisse(TraitTest& test, const DatedTree& tree, const TipStates& trait, std::uint64_t seed, const Job& job) {
    const std::vector<double> lengths = equalSplits(tree);
    const auto ratesOf = [&](const Tips& tips) {
        std::vector<double> sums(2);
        std::array<double, 2> counts{};
        for (std::size_t tip = 0; tip < tips.size(); ++tip) {
            if (const int state = knownState(tips[tip]); state >= 0) {
                sums[state] += (1 / std::max(lengths[tip], 1e-9 * tree.crownAge()) - sums[state]) / ++counts[state];
            }
        }
        return sums;
    };
    test.fisseRates = ratesOf(trait.tips);
    std::vector<NeutralRates> rates;
    for (const double factor : {2, 3, 5, 8}) {
        rates.push_back({{0.5, 0.5}, factor * test.changes / tree.totalLength()});
    }
    std::size_t above = 0;
    for (const Tips& tips : traitsLike(tree, trait, rates, {}, false, seed, job)) {
        const std::vector<double> own = ratesOf(tips);
        above += own[1] - own[0] > test.fisseRates[1] - test.fisseRates[0] ? 1 : 0;
    }
    test.fisseP = twoSidedP(above);
}

} // namespace

NodeSplitting::NodeSplitting(const DatedTree& tree) : splits(tree.nodeCount()), exposure(tree.nodeCount()) {
    std::vector<double> hazard(tree.nodeCount());
    for (NodeId node = tree.root() - 1; node >= tree.tipCount(); --node) {
        splits[node] = 1;
        hazard[node] = hazard[node + 1] + 1.0 / (tree.root() + 1 - node);
    }
    for (NodeId node = 0; node < tree.root(); ++node) {
        const double half = (hazard[std::max(node, tree.tipCount())] - hazard[tree.parent(node)]) / 2;
        exposure[node] += half;
        exposure[tree.parent(node)] += half;
    }
}

TraitTest testTrait(const DatedTree& tree, const TipStates& trait, const std::vector<double>& sampling,
                    std::uint64_t seed, const Job& job) {
    TraitTest test{.changes = fewestChanges(tree, trait.tips)};
    Splitting splitting(tree, trait.stateCount());
    const std::vector<double> weights = samplingWeights(tree, trait, sampling, splitting, job);
    Random random(seed);
    const std::vector<NeutralRates> draws = fitNeutralRates(tree, trait, weights, random, job);
    const std::vector<Tips> neutrals = traitsLike(tree, trait, draws, weights, true, deriveSeed(seed, 1), job);

    NeutralTrait process(tree, sharesOf(trait.tips, trait.stateCount()));
    process.setRates(draws[0]);
    const auto tallyOf = [&](NeutralTrait& own, const Tips& tips) {
        own.prune(tips, weights);
        return splitting.tally(own.marginals());
    };
    const std::vector<int> tested = replicatedStates(tree, trait);
    const Tally observed = tallyOf(process, trait.tips);
    test.state = std::ranges::max(tested.empty() ? std::vector{trait.stateCount() - 1} : tested, {},
                                  [&](int state) { return observed.scoreOf({state}); });
    double squares = 0;
    double asStrong = 1;
    constexpr std::size_t shares = 21;
    std::vector<Tally> tallies(neutrals.size());
    parallelFor(shares, job.quiet(), [&](std::size_t share) {
        NeutralTrait own = process;
        for (std::size_t index = share; index < tallies.size(); index += shares) {
            job.throwIfCancelled();
            tallies[index] = tallyOf(own, neutrals[index]);
        }
    });
    for (const Tally& tally : tallies) {
        squares += std::pow(tally.excessOf(test.state), 2);
        asStrong += tally.scoreOf(tested) >= observed.scoreOf(tested) * (1 - 1e-9) ? 1 : 0;
    }
    test.p = asStrong / (static_cast<double>(neutrals.size()) + 1);
    estimateRatio(test, process, trait.tips, splitting, std::sqrt(squares / neutralTraits));
    if (trait.stateCount() == 2) {
        addFisse(test, tree, trait, deriveSeed(seed, 2), job);
    }
    return test;
}

} // namespace ramify
