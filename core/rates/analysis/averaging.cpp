#include "rates/analysis/averaging.h"
#include "base/error.h"
#include "base/parallel.h"
#include "data/tip_names.h"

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

/// This is a weighted sum of the maps of draws.
class Average {
public:
    explicit Average(const DatedTree& tree)
        : m_tree(tree), m_grid(tree), m_leastRate(leastRateOn(tree)), m_shared{std::vector<double>(AgeGrid::size),
                                                                               std::vector<double>(AgeGrid::size)},
          m_tipLogs(tree.tipCount()) {}

    /// The draws share the weight. Their maps are made in waves, so that few are held at once and they are summed in
    /// one order.
    void add(const Likelihood& likelihood, const std::vector<std::vector<double>>& draws, double weight,
             std::uint64_t seed, const Job& job) {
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
                std::ranges::for_each(maps,
                                      [&](RateMap& map) { addMap(map, weight / static_cast<double>(draws.size())); });
            }
        }
        if (m_drawn.empty()) {
            throw InputError(
                say("under the model {} the rates are too fast to follow along the tree; choose another model",
                    likelihood.model().name()));
        }
    }

    std::vector<Marginal> means() const {
        std::vector<Marginal> marginals;
        for (const Quantity& mean : meanRates()) {
            const WeightedValues values =
                over([&](const RateCurves& each) { return meansOf(m_grid, each)[marginals.size()]; });
            marginals.push_back(values.marginal(static_cast<double>(m_drawn.size()) / 2, mean.reachesZero));
        }
        return marginals;
    }

    AveragedRates result() && {
        AveragedRates rates{
            .history = sharedHistory(m_tree, m_grid, m_shared), .means = means(), .draws = m_drawn.size()};
        for (const auto list : branchLists) {
            addEach(m_own.*list, rates.history.*list, 1);
            std::ranges::transform(m_own.*list, (rates.history.*list).begin(),
                                   [&](double sum) { return sum / m_weight; });
        }
        for (int point = 0; point < AgeGrid::size; point += 2) {
            const WeightedValues births = over([&](const RateCurves& each) { return each.speciation[point]; });
            const WeightedValues deaths = over([&](const RateCurves& each) { return each.extinction[point]; });
            rates.curves.push_back({m_grid.age(point),
                                    births.quantile(0.5),
                                    deaths.quantile(0.5),
                                    {births.quantile(0.025), births.quantile(0.975)},
                                    {deaths.quantile(0.025), deaths.quantile(0.975)}});
        }
        for (NodeId tip = 0; tip < m_tree.tipCount(); ++tip) {
            const double mean = (m_tipLogs[tip][0] + m_sharedLogs[0]) / m_weight;
            const double reach =
                1.96 * std::sqrt(std::max(0.0, (m_tipLogs[tip][1] + m_sharedLogs[1]) / m_weight - mean * mean));
            // Extinction keeps its ratio to speciation, so that their difference keeps its sign.
            rates.history.extinction[tip] *= std::exp(mean) / std::max(m_leastRate, rates.history.speciation[tip]);
            rates.history.speciation[tip] = std::exp(mean);
            rates.tips.push_back({m_tree.label(tip),
                                  std::exp(mean),
                                  rates.history.extinction[tip],
                                  {std::exp(mean - reach), std::exp(mean + reach)}});
        }
        return rates;
    }

private:
    using Moments = std::array<double, 2>;

    static void addEach(std::vector<double>& sums, const std::vector<double>& values, double weight) {
        sums.resize(values.size());
        std::ranges::transform(sums, values, sums.begin(),
                               [&](double sum, double value) { return sum + weight * value; });
    }

    WeightedValues over(const std::function<double(const RateCurves&)>& number) const {
        std::vector<std::vector<double>> rows(m_drawn.size());
        std::vector<double> shares(m_drawn.size());
        std::ranges::transform(m_drawn, rows.begin(),
                               [&](const RateCurves& each) { return std::vector{number(each)}; });
        std::ranges::transform(m_weights, shares.begin(), [&](double weight) { return weight / m_weight; });
        return {rows, 0, shares};
    }

    void addMap(RateMap& map, double weight) {
        const RateCurves& drawn =
            m_drawn.emplace_back(map.drawn.speciation.empty() ? map.expected : std::move(map.drawn));
        const auto addMoments = [&](Moments& sums, const Moments& more) {
            sums = {sums[0] + weight * more[0], sums[1] + weight * more[1]};
        };
        m_weight += m_weights.emplace_back(weight);
        if (map.tipLogs.empty()) {
            addEach(m_shared.speciation, map.expected.speciation, weight);
            addEach(m_shared.extinction, map.expected.extinction, weight);
            const double logRate = std::log(std::max(drawn.speciation[0], m_leastRate));
            addMoments(m_sharedLogs, {logRate, logRate * logRate});
            return;
        }
        for (const auto list : branchLists) {
            addEach(m_own.*list, map.nodes.*list, weight);
        }
        for (NodeId tip = 0; tip < m_tree.tipCount(); ++tip) {
            addMoments(m_tipLogs[tip], map.tipLogs[tip]);
        }
    }

    const DatedTree& m_tree;
    AgeGrid m_grid;
    double m_leastRate;
    std::vector<RateCurves> m_drawn;
    std::vector<double> m_weights;
    double m_weight = 0;
    /// These are sums over the draws in which lineages share their rates, and over those in which each has its own.
    RateCurves m_shared;
    Moments m_sharedLogs{};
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
        if (weight >= negligible || firstMeans.empty()) {
            const Job part = job.part(done, std::min(1.0, done + weight), "Averaging the rates");
            done += weight;
            seed = deriveSeed(seed, 1);
            const std::size_t count =
                std::max<std::size_t>(std::lround(weight * draws), firstMeans.empty() ? fewestDraws : 0);
            average.add(likelihood, drawFromPosterior(likelihood, fit, count, seed, part.quiet()), weight, seed, part);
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
