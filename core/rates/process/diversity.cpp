#include "rates/process/diversity.h"
#include "rates/process/diversity_kernel.h"

#include <boost/range/adaptor/reversed.hpp>

#include <algorithm>
#include <numeric>

namespace ramify {
namespace {

/// Multiplies entry m by ratio^m.
void tiltBy(std::vector<double>& values, double ratio) {
    double factor = 1;
    for (double& value : values) {
        value *= factor;
        factor *= ratio;
    }
}

/// Scales the values to a sum of 1, and returns the sum that they had.
double normaliseSum(std::vector<double>& values) {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    for (double& value : values) {
        value /= sum;
    }
    return sum;
}

/// This runs from the crown to the present, with Q(m) the chance of the tree so far and of m other species.
///
/// Those others must all stay unseen, and each does so with at most the chance z that it has in a clade larger than
/// any that matters. So the entries are kept as Q(m) z^m, and those that are negligible in that form are dropped.
class UnseenSpecies {
public:
    UnseenSpecies(const DatedTree& tree, double sampling, const DiversityRates& rates)
        : m_tree(tree), m_sampling(sampling), m_rates(rates) {}

    /// Returns the log-likelihood given the crown's split. With `keepsSteps`, the curves can be had afterwards.
    double run(bool keepsSteps) {
        constexpr double mostWork = 1e9;
        double loglik = m_tree.tipCount() * std::log(m_sampling);
        Step step{.young = m_tree.crownAge()};
        std::vector<double> values{1};
        for (NodeId node = m_tree.root(); node >= m_tree.tipCount(); --node) {
            ++step.lineages;
            do {
                advance(step, m_tree.age(node - 1), values);
                if (keepsSteps) {
                    m_steps.push_back(step);
                    m_steps.back().end = values;
                }
                loglik += std::log(normaliseSum(values));
                if (m_work > mostWork || !std::isfinite(loglik)) {
                    return -HUGE_VAL;
                }
                while (values.back() < negligible) {
                    values.pop_back();
                }
            } while (step.young > m_tree.age(node - 1));
            if (node > m_tree.tipCount()) {
                split(step.lineages, values);
            }
        }
        tiltBy(values, (1 - m_sampling) / step.tilt);
        return loglik + std::log(normaliseSum(values));
    }

    /// Goes back from the present, and returns the expected speciation rate or, with `random`, that of one history.
    std::vector<double> speciationCurve(Random* random) {
        const AgeGrid grid(m_tree);
        std::vector<double> curve(AgeGrid::size);
        int point = 0;
        std::vector<double> future(m_steps.back().end.size(), 1);
        double tilt = 1 - m_sampling;
        for (auto step = m_steps.rbegin(); step != m_steps.rend(); ++step) {
            future.resize(step->end.size());
            tiltBy(future, std::exchange(tilt, step->tilt) / step->tilt);
            if (step != m_steps.rbegin() && step->lineages < (step - 1)->lineages) {
                split(step->lineages, future);
            }
            const double young = speciationGiven(step->lineages, step->end, future, random);
            fillMatrix(*step, future.size());
            std::swap(m_matrix.below, m_matrix.above);
            std::shift_right(m_matrix.below.begin(), m_matrix.below.end(), 1);
            std::shift_left(m_matrix.above.begin(), m_matrix.above.end(), 1);
            kernel::flow(m_matrix, step->old - step->young, future);
            const double old = speciationGiven(step->lineages, step->start, future, random);
            for (; point < AgeGrid::size && (grid.age(point) < step->old || step + 1 == m_steps.rend()); ++point) {
                const double length = step->old - step->young;
                curve[point] = std::lerp(young, old, length > 0 ? (grid.age(point) - step->young) / length : 0);
            }
        }
        return curve;
    }

private:
    static constexpr double negligible = 1e-13;

    struct Step {
        int lineages = 1;
        double old = 0;
        double young = 0;
        double tilt = 1;
        std::vector<double> start{};
        std::vector<double> end{};
    };

    void split(double lineages, std::vector<double>& values) const {
        for (double& value : values) {
            value *= m_rates.speciationAt(lineages++);
        }
    }

    void fillMatrix(const Step& step, std::size_t size) {
        m_matrix.below.resize(size);
        m_matrix.diagonal.resize(size);
        m_matrix.above.resize(size);
        double speciation = 0;
        for (int others = 0; others < static_cast<int>(size); ++others) {
            const double species = step.lineages + others;
            m_matrix.below[others] = speciation * (species + step.lineages - 1) * step.tilt;
            speciation = m_rates.speciationAt(species);
            m_matrix.diagonal[others] = -(speciation + m_rates.extinction) * species;
            m_matrix.above[others] = m_rates.extinction * (others + 1) / step.tilt;
        }
    }

    /// Takes one step towards the age, with more entries until the last stays negligible.
    void advance(Step& step, double age, std::vector<double>& values) {
        step.old = step.young;
        const double slowest = std::min(m_rates.initial, m_rates.speciationAt(m_tree.tipCount() / m_sampling +
                                                                              static_cast<double>(values.size()) / 2));
        const double net = (slowest - m_rates.extinction) * step.old;
        const double seen =
            1 / (std::exp(-net) / m_sampling + slowest * step.old * (net == 0 ? 1 : -std::expm1(-net) / net));
        const double tilt = std::max(1e-3, 1 - seen);
        tiltBy(values, tilt / std::exchange(step.tilt, tilt));
        step.start = values;
        const auto held = static_cast<double>(values.size());
        const double room = std::max(held, m_rates.ceiling() - step.lineages + 1);
        const double longest = std::min(m_tree.crownAge() / 16, 1 / (m_rates.initial + m_rates.extinction));
        double young = std::max(age, step.old - longest);
        const double births =
            m_rates.speciationAt(step.lineages) * (held + 2 * step.lineages) * (step.old - young) * tilt;
        for (double margin = 6 + births + 6 * std::sqrt(births);; margin *= 2) {
            const double size = std::min(room, std::ceil(held + margin));
            fillMatrix(step, static_cast<std::size_t>(size));
            const double leaving = std::abs(std::ranges::min(m_matrix.diagonal));
            step.young = young = std::max(young, step.old - 100 / leaving);
            values = step.start;
            values.resize(m_matrix.diagonal.size());
            kernel::flow(m_matrix, step.old - young, values);
            m_work += size * (20 + 2 * leaving * (step.old - young));
            if (size == room || !(values.back() > 10 * negligible * std::ranges::max(values))) {
                return;
            }
        }
    }

    /// With `random`, it draws the number of unseen species, and `future` then allows only that.
    double speciationGiven(int lineages, const std::vector<double>& past, std::vector<double>& future,
                           Random* random) const {
        std::vector<double> chances(past.size());
        normaliseSum(future);
        std::ranges::transform(past, future, chances.begin(), std::multiplies());
        normaliseSum(chances);
        if (random != nullptr) {
            const std::size_t others = random->weighted(chances);
            std::ranges::fill(future, 0);
            future[others] = 1;
            return m_rates.speciationAt(lineages + static_cast<double>(others));
        }
        split(lineages, chances);
        return std::accumulate(chances.begin(), chances.end(), 0.0);
    }

    const DatedTree& m_tree;
    double m_sampling;
    DiversityRates m_rates;
    kernel::Tridiagonal m_matrix;
    std::vector<Step> m_steps;
    double m_work = 0;
};

/// While both sides of the crown live, all divisions of N species between them are equally likely. This goes back from
/// the present by the rule of Crank and Nicolson, with the chance for each N that a side leaves no sampled species.
/// Far above the size of the clade, that chance falls as 1 / (N - 1).
double chanceOfLosingASide(const DatedTree& tree, double sampling, const DiversityRates& rates, int steps) {
    struct Row {
        double loss;
        double source;
        double below;
        double above;
        double pivot;
        double solved;
    };
    const double most = std::clamp(rates.ceiling(), 2.0, std::ceil(4 * tree.tipCount() / sampling) + 60);
    const double half = tree.crownAge() / steps / 2;
    const double missed = 1 - sampling;
    std::vector<Row> rows;
    double lastAbove = 0;
    double power = 1;
    for (int count = 2; count <= most; ++count) {
        const double species = count;
        power *= missed;
        const double births = half * rates.speciationAt(species) * species;
        const double source = half * 2 * rates.extinction / (species - 1);
        const double deaths = half * rates.extinction * species;
        const double pivot = 1 / (1 + deaths + births / (species < most ? 1 : species) - (deaths - source) * lastAbove);
        lastAbove = species < most ? births * pivot : 0;
        rows.push_back({2 * missed * (1 - power) / (sampling * (species - 1)) - power * missed, source,
                        (deaths - source) * pivot, lastAbove, pivot, 0});
    }
    for (int step = 0; step < steps; ++step) {
        double neighbour = 0;
        for (Row& row : rows) {
            neighbour = row.solved = (row.loss + row.source) * row.pivot + row.below * neighbour;
        }
        for (Row& row : boost::adaptors::reverse(rows)) {
            neighbour = row.solved + row.above * neighbour;
            row.loss = 2 * neighbour - row.loss;
        }
    }
    return rows[0].loss;
}

} // namespace

double diversityLoglik(const DatedTree& tree, double sampling, bool conditioned, const DiversityRates& rates) {
    constexpr double mostEvents = 1000;
    if ((rates.initial + rates.extinction) * tree.crownAge() > mostEvents || !(rates.capacity > 0)) {
        return -HUGE_VAL;
    }

    const double loglik = UnseenSpecies(tree, sampling, rates).run(false);
    if (!conditioned || !std::isfinite(loglik)) {
        return loglik + std::log(rates.speciationAt(1));
    }
    // The error of the rule falls with the square of the step, so two runs take most of it away.
    const int steps = 8 + static_cast<int>(4 * (rates.initial + rates.extinction) * tree.crownAge());
    const double coarse = chanceOfLosingASide(tree, sampling, rates, steps);
    const double fine = chanceOfLosingASide(tree, sampling, rates, 2 * steps);
    const double survival = 1 - (4 * fine - coarse) / 3;
    return survival > 1e-6 ? loglik - std::log(survival) : -HUGE_VAL;
}

RateMap diversityMap(const DatedTree& tree, double sampling, const DiversityRates& rates, Random& random) {
    UnseenSpecies unseen(tree, sampling, rates);
    unseen.run(true);
    const std::vector<double> extinction(AgeGrid::size, rates.extinction);
    return {{unseen.speciationCurve(nullptr), extinction}, {unseen.speciationCurve(&random), extinction}};
}

} // namespace ramify
