#include "rates/analysis/averaging.h"
#include "base/error.h"
#include "base/parallel.h"
#include "data/tip_names.h"
#include "numeric/statistics.h"

namespace ramify {
namespace {

constexpr std::array branchLists{&NodeHistory::speciation,       &NodeHistory::extinction,
                                 &NodeHistory::branchSpeciation, &NodeHistory::branchExtinction,
                                 &NodeHistory::shifts,           &NodeHistory::shiftChances,
                                 &NodeHistory::priorShiftChances};

std::vector<double> meansOf(const AgeGrid& grid, const RateCurves& curves) {
    const double birth = grid.meanOf(curves.speciation);
    const double death = grid.meanOf(curves.extinction);
    return {birth, death, birth - death};
}

void addEach(std::vector<double>& sums, const std::vector<double>& values) {
    sums.resize(values.size());
    std::ranges::transform(sums, values, sums.begin(), std::plus());
}

/// This sums the maps of equally weighted draws.
class Average {
public:
    explicit Average(const DatedTree& tree)
        : m_tree(tree), m_grid(tree),
          m_leastRate(1e-3 * tree.tipCount() / tree.totalLength()), m_shared{std::vector<double>(AgeGrid::size),
                                                                             std::vector<double>(AgeGrid::size)},
          m_tipLogs(tree.tipCount()) {}

    // The maps are made in waves, so that few are held at once and they are summed in one order.
    void add(const Likelihood& likelihood, const std::vector<std::vector<double>>& draws, std::uint64_t seed,
             const Job& job) {
        constexpr std::size_t block = 4;
        const std::size_t wave = block * std::clamp(200'000 / m_tree.tipCount(), 2, 64);
        for (std::size_t first = 0; first < draws.size(); first += wave) {
            job.report(static_cast<double>(first) / static_cast<double>(draws.size()));
            std::vector<std::vector<RateMap>> blocks((std::min(wave, draws.size() - first) + block - 1) / block);
            parallelFor(blocks.size(), job.quiet(), [&](std::size_t index) {
                const std::size_t begin = first + index * block;
                Random random(seed, begin);
                blocks[index] = likelihood.rateMaps({&draws[begin], std::min(block, draws.size() - begin)}, random);
            });
            for (std::vector<RateMap>& maps : blocks) {
                std::ranges::for_each(maps, [this](RateMap& map) { addMap(map); });
            }
        }
        if (m_drawn.empty()) {
            throw InputError(
                say("under the model {} the rates are too fast to follow along the tree; choose another model",
                    likelihood.model().name()));
        }
    }

    std::vector<Marginal> means() const {
        std::vector<std::vector<double>> rows(m_drawn.size());
        std::ranges::transform(m_drawn, rows.begin(),
                               [&](const RateCurves& curves) { return meansOf(m_grid, curves); });
        const auto count = static_cast<double>(rows.size());
        const std::vector weights(rows.size(), 1 / count);
        std::vector<Marginal> marginals;
        for (const Quantity& mean : meanRates()) {
            marginals.push_back(WeightedValues(rows, marginals.size(), weights).marginal(count / 2, mean.reachesZero));
        }
        return marginals;
    }

    AveragedRates result() && {
        const auto count = static_cast<double>(m_drawn.size());
        AveragedRates rates{
            .history = sharedHistory(m_tree, m_grid, m_shared), .means = means(), .draws = m_drawn.size()};
        for (const auto list : branchLists) {
            addEach(m_own.*list, rates.history.*list);
            std::ranges::transform(m_own.*list, (rates.history.*list).begin(), [&](double sum) { return sum / count; });
        }
        for (int point = 0; point < AgeGrid::size; point += 2) {
            const auto births = sortedOver(m_drawn, [&](const RateCurves& each) { return each.speciation[point]; });
            const auto deaths = sortedOver(m_drawn, [&](const RateCurves& each) { return each.extinction[point]; });
            rates.curves.push_back({m_grid.age(point),
                                    quantileOfSorted(births, 0.5),
                                    quantileOfSorted(deaths, 0.5),
                                    {quantileOfSorted(births, 0.025), quantileOfSorted(births, 0.975)},
                                    {quantileOfSorted(deaths, 0.025), quantileOfSorted(deaths, 0.975)}});
        }
        for (NodeId tip = 0; tip < m_tree.tipCount(); ++tip) {
            const double mean = (m_tipLogs[tip].sum + m_sharedLogs.sum) / count;
            const double reach =
                1.96 * std::sqrt(std::max(0.0, (m_tipLogs[tip].squares + m_sharedLogs.squares) / count - mean * mean));
            const double speciation = rates.history.speciation[tip];
            rates.tips.push_back(
                {m_tree.label(tip),
                 speciation,
                 rates.history.extinction[tip],
                 {std::min(speciation, std::exp(mean - reach)), std::max(speciation, std::exp(mean + reach))}});
        }
        return rates;
    }

private:
    struct Moments {
        double sum = 0;
        double squares = 0;
    };

    void addLog(Moments& moments, double rate) const {
        const double value = std::log(std::max(rate, m_leastRate));
        moments.sum += value;
        moments.squares += value * value;
    }

    void addMap(RateMap& map) {
        const RateCurves& drawn =
            m_drawn.emplace_back(map.drawn.speciation.empty() ? map.expected : std::move(map.drawn));
        if (map.drawnTips.empty()) {
            addEach(m_shared.speciation, map.expected.speciation);
            addEach(m_shared.extinction, map.expected.extinction);
            addLog(m_sharedLogs, drawn.speciation[0]);
            return;
        }
        for (const auto list : branchLists) {
            addEach(m_own.*list, map.nodes.*list);
        }
        for (NodeId tip = 0; tip < m_tree.tipCount(); ++tip) {
            addLog(m_tipLogs[tip], map.drawnTips[tip]);
        }
    }

    const DatedTree& m_tree;
    AgeGrid m_grid;
    /// A full clade has no speciation, which has no logarithm.
    double m_leastRate;
    std::vector<RateCurves> m_drawn;
    /// These are sums over the draws in which lineages share their rates, and over those in which each has its own.
    RateCurves m_shared;
    Moments m_sharedLogs;
    NodeHistory m_own;
    std::vector<Moments> m_tipLogs;
};

/// The place of a shift is seldom sure to one branch. So a branch is listed if it has strong evidence, is the likeliest
/// of those next to it, and has with them half a shift.
std::vector<RateShift> shiftsOf(const DatedTree& tree, const NodeHistory& history) {
    constexpr double strongEvidence = 10;
    const std::vector<double>& chances = history.shiftChances;
    const std::vector<NodeId> sizes = tree.cladeSizes();
    std::vector<double> sums(history.speciation.begin(), history.speciation.begin() + tree.tipCount());
    for (const DatedTree::Split& split : tree.splits()) {
        sums.push_back(sums[split.children[0]] + sums[split.children[1]]);
    }
    const CladeNames names(tree);
    std::vector<RateShift> shifts;
    for (NodeId node = 0; node < tree.root(); ++node) {
        std::vector<NodeId> neighbours{tree.parent(node)};
        if (!tree.isTip(node)) {
            append(neighbours, {tree.children(node)[0], tree.children(node)[1]});
        }
        double around = chances[node];
        bool likeliest = true;
        for (const NodeId other : neighbours) {
            around += chances[other];
            likeliest = likeliest && (chances[other] <= chances[node] || chances[node] >= 0.5 ||
                                      !(shiftBayesFactor(history, other) >= strongEvidence));
        }
        if (const double factor = shiftBayesFactor(history, node);
            factor >= strongEvidence && likeliest && around >= 0.5 && chances[node] >= 0.2) {
            shifts.push_back({names.spanning(node), sizes[node], node, chances[node], factor, sums[node] / sizes[node],
                              (sums.back() - sums[node]) / (tree.tipCount() - sizes[node])});
        }
    }
    std::ranges::stable_sort(shifts, std::greater(), &RateShift::probability);
    return shifts;
}

} // namespace

AveragedRates averageRates(const DatedTree& tree, const std::vector<WeightedFit>& models, std::size_t mostDraws,
                           std::uint64_t seed, const Job& job) {
    constexpr std::size_t fewestDraws = 200;
    constexpr double negligible = 0.01;
    const auto draws = static_cast<double>(
        std::clamp<std::size_t>(1'000'000 / tree.tipCount(), std::min(fewestDraws, mostDraws), mostDraws));
    Average average(tree);
    std::vector<Marginal> firstMeans;
    double done = 0;
    for (const auto& [likelihood, fit, weight] : models) {
        if (weight >= negligible) {
            const Job part = job.part(done, std::min(1.0, done + weight), "Averaging the rates");
            done += weight;
            seed = deriveSeed(seed, 1);
            average.add(likelihood, drawFromPosterior(likelihood, fit, std::lround(weight * draws), seed, part.quiet()),
                        seed, part);
            firstMeans = firstMeans.empty() ? average.means() : firstMeans;
        }
    }
    AveragedRates rates = std::move(average).result();
    rates.firstMeans = std::move(firstMeans);
    rates.shifts = shiftsOf(tree, rates.history);
    return rates;
}

std::vector<double> meanRatesAt(const DatedTree& tree, const Likelihood& likelihood,
                                const std::vector<double>& values) {
    Random unused(0);
    const std::vector<RateMap> maps = likelihood.rateMaps({&values, 1}, unused);
    return maps.empty() ? std::vector<double>(3, NAN) : meansOf(AgeGrid(tree), maps[0].expected);
}

double shiftBayesFactor(const NodeHistory& history, NodeId node) {
    const auto odds = [](double chance) { return chance / std::max(1e-12, 1 - chance); };
    const double prior = history.priorShiftChances[node];
    return prior > 1e-9 ? odds(history.shiftChances[node]) / odds(prior) : NAN;
}

} // namespace ramify
