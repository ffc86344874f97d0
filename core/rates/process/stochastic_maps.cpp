#include "rates/process/reconstructed.h"

#include <algorithm>
#include <numeric>

namespace ramify {

/// A branch is cut at the borders of the slices, and a lineage changes at most once in each piece. The partial
/// likelihoods go up the tree, and then all the histories come down each branch together.
class ReconstructedProcess::Mapper {
public:
    Mapper(const ReconstructedProcess& process, const DatedTree& tree, const std::vector<StateSet>& tips)
        : m_process(process), m_tree(tree), m_size(process.m_rates.stateCount()),
          m_observed(process.m_rates.observed.back() + 1), m_partials(tree.nodeCount() * m_size), m_tops(m_partials) {
        for (std::size_t slice = 0; slice + 1 < process.m_ages.size(); ++slice) {
            m_wholePieces.push_back(pieceOf(slice, 1));
        }
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            double* partials = &m_partials[node * m_size];
            const std::size_t slice = sliceOf(tree.age(node));
            for (std::size_t state = 0; state < m_size; ++state) {
                if (tree.isTip(node)) {
                    partials[state] = (tips[node] & onlyState(process.m_rates.observed[state])) != 0 ? 1 : 0;
                    continue;
                }
                for (const SplitEvent& split : process.m_splits[state]) {
                    partials[state] +=
                        process.seenRate(split, slice) * belowSplit(node, split) / process.m_survival[state][slice];
                }
            }
            const double sum = std::accumulate(partials, partials + m_size, 1e-300);
            std::transform(partials, partials + m_size, partials, [&](double value) { return value / sum; });
            if (node != tree.root()) {
                climb(node);
                std::copy_n(&m_path[m_path.size() - m_size], m_size, &m_tops[node * m_size]);
            }
        }
    }

    std::vector<ChangeMap> draw(std::span<const double> root, std::size_t count, Random& random) {
        std::vector maps(count, ChangeMap{std::vector<int>(m_observed * m_observed * ChangeMap::periods),
                                          std::vector<double>(m_observed)});
        std::vector<std::uint8_t> states(m_tree.nodeCount() * count);
        std::generate(states.end() - static_cast<std::ptrdiff_t>(count), states.end(),
                      [&] { return random.weighted(root); });
        // A history changes once the product of its chances of staying falls below a uniform number.
        std::vector<double> clocks(count);
        std::ranges::generate(clocks, [&] { return random.uniform(); });
        std::vector<double> leaving(m_size);
        std::vector<double> weights(m_size);
        divide(m_tree.root(), states, maps, random);
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            std::uint8_t* state = &states[node * count];
            climb(node);
            for (std::size_t step = m_steps.size(); step-- > 0;) {
                const Piece& piece = *m_steps[step].piece;
                const double* below = &m_path[step * m_size];
                for (std::size_t from = 0; from < m_size; ++from) {
                    leaving[from] = below[m_size + from] / (piece[from * (m_size + 1)] * below[from] + 1e-300);
                }
                for (std::size_t map = 0; map < count; ++map) {
                    if (const std::size_t from = state[map]; (clocks[map] *= leaving[from]) > 1) {
                        std::transform(below, below + m_size, &piece[from * m_size], weights.begin(),
                                       std::multiplies());
                        weights[from] = 0;
                        state[map] = static_cast<std::uint8_t>(random.weighted(weights));
                        record(maps[map], from, state[map], m_steps[step].ages.at(random.uniform()));
                        clocks[map] = random.uniform();
                    }
                }
            }
            if (!m_tree.isTip(node)) {
                divide(node, states, maps, random);
            }
        }
        return maps;
    }

private:
    /// This is row-major, from the state at the older end to that at the younger, with no split between.
    using Piece = std::vector<double>;

    struct Step {
        const Piece* piece;
        Range ages;
    };

    std::size_t sliceOf(double age) const {
        return std::upper_bound(m_process.m_ages.begin() + 1, m_process.m_ages.end() - 1, age) -
               m_process.m_ages.begin() - 1;
    }

    /// Returns the likelihood of all that lies below a node, given its daughters' states.
    double belowSplit(NodeId node, const SplitEvent& split) const {
        const auto [left, right] = m_tree.children(node);
        return m_tops[left * m_size + split.first] * m_tops[right * m_size + split.second];
    }

    /// Gives a node's two daughters their states in each history.
    void divide(NodeId node, std::vector<std::uint8_t>& states, std::vector<ChangeMap>& maps, Random& random) const {
        const std::size_t slice = sliceOf(m_tree.age(node));
        const std::function below = [&](const SplitEvent& split) { return belowSplit(node, split); };
        for (std::size_t map = 0; map < maps.size(); ++map) {
            const SplitEvent& split = m_process.drawSplit(states[node * maps.size() + map], slice, below, random);
            for (const int side : {0, 1}) {
                const int daughter = side == 0 ? split.first : split.second;
                states[m_tree.children(node)[side] * maps.size() + map] = static_cast<std::uint8_t>(daughter);
                record(maps[map], split.parent, daughter, m_tree.age(node));
            }
        }
    }

    // Even a branch of length 0 must be able to change, since its ends may be known to differ.
    Piece pieceOf(std::size_t slice, double share) const {
        const double length = std::max(1e-9, share) * (m_process.m_ages[slice + 1] - m_process.m_ages[slice]);
        std::vector<double> halves(m_size);
        std::ranges::transform(m_process.m_hazards, halves.begin(), [&](const std::vector<double>& hazard) {
            return std::exp(share / 2 * (hazard[slice] - hazard[slice + 1]));
        });
        Piece piece(m_size * m_size);
        for (int from = 0; from < static_cast<int>(m_size); ++from) {
            const std::span row(&piece[from * m_size], m_size);
            m_process.changeRates(from, slice, row);
            for (int to = 0; to < static_cast<int>(m_size); ++to) {
                row[to] = halves[from] * halves[to] * (from == to ? 1 : length * row[to]);
            }
        }
        return piece;
    }

    /// Lists the steps of a node's branch from its younger end, and the partial likelihoods at all their ends.
    void climb(NodeId node) {
        const std::vector<double>& borders = m_process.m_ages;
        const Range branch{m_tree.age(node), m_tree.age(m_tree.parent(node))};
        const std::size_t first = sliceOf(branch.low);
        const std::size_t last = sliceOf(branch.high);
        m_steps.clear();
        m_path.assign(&m_partials[node * m_size], &m_partials[node * m_size] + m_size);
        for (std::size_t slice = first; slice <= last; ++slice) {
            const Range ages{std::max(branch.low, borders[slice]), std::min(branch.high, borders[slice + 1])};
            const Piece* piece = &m_wholePieces[slice];
            if (slice == first || slice == last) {
                piece = &(m_ends[slice == first ? 0 : 1] =
                              pieceOf(slice, (ages.high - ages.low) / (borders[slice + 1] - borders[slice])));
            }
            m_steps.push_back({piece, ages});
            m_path.resize(m_path.size() + m_size);
            double* below = &m_path[m_path.size() - 2 * m_size];
            for (std::size_t from = 0; from < m_size; ++from) {
                below[m_size + from] = std::inner_product(below, below + m_size, &(*piece)[from * m_size], 0.0);
            }
        }
    }

    void record(ChangeMap& map, std::size_t from, std::size_t to, double age) const {
        const std::size_t left = m_process.m_rates.observed[from];
        const std::size_t entered = m_process.m_rates.observed[to];
        if (left != entered) {
            const int period =
                std::min(ChangeMap::periods - 1, static_cast<int>(age / m_tree.crownAge() * ChangeMap::periods));
            ++map.counts[(left * m_observed + entered) * ChangeMap::periods + period];
            map.firstAges[entered] = std::max(map.firstAges[entered], age);
        }
    }

    const ReconstructedProcess& m_process;
    const DatedTree& m_tree;
    std::size_t m_size;
    std::size_t m_observed;
    /// These are the partial likelihoods at each node, and at the top of its branch.
    std::vector<double> m_partials;
    std::vector<double> m_tops;
    std::vector<Piece> m_wholePieces;
    std::array<Piece, 2> m_ends;
    std::vector<Step> m_steps;
    std::vector<double> m_path;
};

std::vector<ChangeMap> ReconstructedProcess::mapChanges(const DatedTree& tree, const std::vector<StateSet>& tips,
                                                        std::span<const double> root, std::size_t count,
                                                        Random& random) const {
    constexpr std::size_t mostSlices = 10'000;
    return m_ages.empty() || m_ages.size() > mostSlices ? std::vector<ChangeMap>()
                                                        : Mapper(*this, tree, tips).draw(root, count, random);
}

} // namespace ramify
