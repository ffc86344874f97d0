#include "rates/fitting/adequacy.h"

#include "base/parallel.h"
#include "numeric/quantile.h"
#include "numeric/statistics.h"
#include "rates/model/design.h"
#include "tree/brownian.h"
#include "tree/measures.h"

namespace ramify {
namespace {

constexpr std::size_t adequacySimulations = 500;
/// With fewer, no p-value could be small enough to reject.
constexpr std::size_t fewestSimulations = 400;
constexpr std::size_t pilotSimulations = 8;
constexpr int lineageLevels = 40;
constexpr double familyError = 0.05;

double collessIndex(const DatedTree& tree) {
    const std::vector<NodeId> sizes = tree.cladeSizes();
    double index = 0;
    for (const DatedTree::Split& split : tree.splits()) {
        index += std::abs(sizes[split.children[0]] - sizes[split.children[1]]);
    }
    return index;
}

/// The gamma of Pybus and Harvey (2000) is negative where the splits lie nearer the root than under pure birth.
double gammaStatistic(const DatedTree& tree) {
    double lengthSoFar = 0;
    double sum = 0;
    double lineages = 2;
    for (NodeId node = tree.root(); node > tree.tipCount(); --node) {
        lengthSoFar += lineages++ * (tree.age(node) - tree.age(node - 1));
        sum += lengthSoFar;
    }
    const double splits = std::max(1, tree.tipCount() - 2);
    return (sum / splits / tree.totalLength() - 0.5) * std::sqrt(12 * splits);
}

/// Returns the coefficient of variation of the branches above the first `count` nodes.
double lengthVariation(const DatedTree& tree, NodeId count) {
    std::vector<double> lengths(count);
    std::ranges::generate(lengths, [&, node = 0]() mutable { return tree.branchLength(node++); });
    return std::sqrt(varianceOf(lengths)) / meanOf(lengths);
}

/// The DR statistic (Jetz et al. 2012) is a rate that each tip has from its own path to the root. The standard
/// deviation of its logarithm is high where clades diversify at different rates.
double tipRateVariation(const DatedTree& tree) {
    std::vector<double> logs = equalSplits(tree);
    std::ranges::transform(logs, logs.begin(),
                           [&](double length) { return std::log(length / tree.crownAge() + 1e-12); });
    return std::sqrt(varianceOf(logs));
}

/// The share is of the tips with a known state.
double commonestShare(const TipStates& states) {
    const std::vector<std::size_t> counts = states.counts();
    return static_cast<double>(*std::max_element(counts.begin(), counts.end())) /
           std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
}

/// A symptom says what a value shows that is too low, or too high.
struct Measure {
    const char* name;
    double value;
    std::array<const char*, 2> symptoms{"", ""};
};

/// Under Brownian motion the standardised contrasts are independent and of one size (Pennell et al. 2015).
std::vector<Measure> measureContrasts(const DatedTree& tree, const TipStates& trait, double diffusion) {
    const BrownianTrait brownian(tree, trait.measurements, {diffusion});
    std::vector<double> sizes;
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node) {
        const double contrast = brownian.contrast(node);
        sizes.insert(sizes.end(), std::isnan(contrast) ? 0 : 1, std::abs(contrast));
    }
    const std::span all(sizes);
    const double mean = meanOf(sizes) + 1e-300;
    return {{"Variation of the trait's contrasts",
             std::sqrt(varianceOf(sizes)) / mean,
             {"", "jumps or uneven rates in the trait"}},
            {"Size of the trait's older contrasts",
             meanOf(all.subspan(all.size() / 2)) / mean,
             {"a trait that is held within bounds", "a trait that changed fastest early on"}}};
}

struct TreeMeasures {
    std::vector<Measure> statistics;
    /// The tree reaches each of the levels of lineages at these ages.
    std::vector<double> ages;
};

/// What grows with the size of a tree is brought to that of the last level, by how it grows under constant rates.
TreeMeasures measureTree(const DatedTree& tree, const TipStates& states, double diffusion,
                         const std::vector<int>& levels) {
    constexpr const char* cladesDiffer = "clades that differ in their rates";
    const double tips = levels.back();
    const double scale = tips / tree.tipCount();
    const double splitScale = std::max(1.0, tips - 2) / std::max(1, tree.tipCount() - 2);
    TreeMeasures measures{
        {{"Imbalance (Colless)", collessIndex(tree) * scale + tips * std::log(scale), {"", cladesDiffer}},
         {"Timing of splits (gamma)",
          gammaStatistic(tree) * std::sqrt(splitScale),
          {"a slowdown towards the present", "a surplus of young splits"}},
         {"Variation of branch lengths", lengthVariation(tree, tree.root())},
         {"Variation of tip branch lengths",
          lengthVariation(tree, tree.tipCount()),
          {"a lack of very young species", ""}},
         {"Variation of tip rates (DR)", tipRateVariation(tree), {"", cladesDiffer}}},
        {}};
    if (!states.empty()) {
        measures.statistics.push_back({"Share of the commonest state", commonestShare(states)});
        measures.statistics.push_back({"Fewest changes of state", fewestChanges(tree, states.tips) * scale});
    }
    if (states.isMeasured()) {
        append(measures.statistics, measureContrasts(tree, states, diffusion));
    }
    for (const int lineages : levels) {
        const auto later = static_cast<NodeId>(std::lround((lineages - 2) / splitScale));
        measures.ages.push_back(tree.age(std::max(tree.tipCount(), tree.root() - later)));
    }
    return measures;
}

std::vector<int> levelsOf(NodeId tips) {
    std::vector<int> levels;
    for (int level = 0; level <= lineageLevels; ++level) {
        levels.push_back(
            static_cast<int>(std::lround(2 * std::pow(tips / 2.0, static_cast<double>(level) / lineageLevels))));
    }
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    return levels;
}

Adequacy compareMeasures(const TreeMeasures& observed, const std::vector<TreeMeasures>& simulations,
                         const std::vector<int>& levels) {
    Adequacy adequacy;
    adequacy.simulations = static_cast<int>(simulations.size());
    for (const auto& [name, value, symptoms] : observed.statistics) {
        const std::size_t index = adequacy.statistics.size();
        auto values = sortedOver(simulations, [&](const TreeMeasures& tree) { return tree.statistics[index].value; });
        const auto [first, last] = std::equal_range(values.begin(), values.end(), value);
        const auto asExtreme = static_cast<double>(std::min(last - values.begin(), values.end() - first));
        const double pValue = std::min(1.0, 2 * (asExtreme + 1) / (adequacy.simulations + 1));
        const bool high = value > values[values.size() / 2];
        adequacy.statistics.push_back({name, value, std::move(values), pValue, false, symptoms[high ? 1 : 0]});
    }
    for (AdequacyStatistic& statistic : adequacy.statistics) {
        statistic.rejects = statistic.pValue <= familyError / static_cast<double>(adequacy.statistics.size());
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto ages = sortedOver(simulations, [&](const TreeMeasures& tree) { return tree.ages[level]; });
        adequacy.lineages.push_back({levels[level], observed.ages[level], quantileOfSorted(ages, 0.025),
                                     quantileOfSorted(ages, 0.5), quantileOfSorted(ages, 0.975)});
    }
    return adequacy;
}

} // namespace

bool Adequacy::poor() const {
    return std::any_of(statistics.begin(), statistics.end(), [](const auto& statistic) { return statistic.rejects; });
}

std::optional<Adequacy> checkAdequacy(const DatedTree& tree, const TipStates& states, const Likelihood& likelihood,
                                      std::span<const double> values, std::uint64_t seed, const Job& job,
                                      bool untilPassed) {
    return checkAdequacy(tree, states, likelihood.model(), likelihood.simulator(values), seed, job, untilPassed);
}

std::optional<Adequacy> checkAdequacy(const DatedTree& tree, const TipStates& states, const Model& model,
                                      const Simulator& simulator, std::uint64_t seed, const Job& job,
                                      bool untilPassed) {
    const TipStates trait = model.info().usesTrait() ? states : TipStates();
    const double diffusion = trait.isMeasured() ? fitBrownian(tree, trait).perLength : 0;
    const std::vector<int> levels = levelsOf(tree.tipCount());
    std::vector<TreeMeasures> simulations(adequacySimulations);
    const auto simulate = [&](std::size_t index) {
        Random random(seed, index);
        if (auto simulated = simulator ? simulator(random) : std::nullopt) {
            TipStates shown = statesOf(model, std::move(simulated->states));
            shown.measurements = std::move(simulated->measurements);
            hideStates(shown, trait.uncertainCount() * simulated->tree.tipCount() / tree.tipCount(), random);
            simulations[index] = measureTree(simulated->tree, shown, diffusion, levels);
        }
    };
    const auto failed = [](const TreeMeasures& measures) { return measures.statistics.empty(); };
    parallelFor(pilotSimulations, job.quiet(), simulate);
    if (std::count_if(simulations.begin(), simulations.begin() + pilotSimulations, failed) >
        std::ptrdiff_t{pilotSimulations / 2}) {
        return std::nullopt;
    }
    const TreeMeasures observed = measureTree(tree, trait, diffusion, levels);
    for (std::size_t done = pilotSimulations;;) {
        const std::size_t next =
            untilPassed ? std::min(adequacySimulations, done + done / 2 + 12) : adequacySimulations;
        parallelFor(next - done, job, [&](std::size_t index) { simulate(done + index); });
        done = next;
        std::vector<TreeMeasures> made;
        std::remove_copy_if(simulations.begin(), simulations.end(), std::back_inserter(made), failed);
        const bool enough = made.size() * adequacySimulations >= fewestSimulations * done;
        if (done == adequacySimulations) {
            return enough ? std::optional(compareMeasures(observed, made, levels)) : std::nullopt;
        }
        // More simulations cannot lower a p-value below that which counts them all as less extreme.
        const Adequacy adequacy = compareMeasures(observed, made, levels);
        const double least = familyError / static_cast<double>(adequacy.statistics.size()) * (adequacySimulations + 1) /
                             (adequacy.simulations + 1);
        if (enough && std::ranges::all_of(adequacy.statistics,
                                          [&](const AdequacyStatistic& each) { return each.pValue > least; })) {
            return adequacy;
        }
    }
}

} // namespace ramify
