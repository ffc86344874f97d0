#include "rates/process/survival_grid.h"

#include <Eigen/Core>
#include <boost/range/iterator_range_core.hpp>

#include <numbers>

namespace ramify {
namespace {

/// Takes a backward Euler step, as one recursive filter in each direction. The variance is in squared columns.
void smooth(std::span<double> values, double variance) {
    const double kept = variance / (variance + 1 + std::sqrt(2 * variance + 1));
    double carried = values.front();
    for (double& value : values) {
        value = carried = (1 - kept) * value + kept * carried;
    }
    for (double& value : boost::make_iterator_range(values.rbegin(), values.rend())) {
        value = carried = (1 - kept) * value + kept * carried;
    }
}

/// Two such steps are combined so that the error is of second order, and sharp features still die out.
void diffuse(std::span<double> values, double variance) {
    constexpr double share = 1 - std::numbers::sqrt2 / 2;
    smooth(values, share * variance);
    std::vector twice(values.begin(), values.end());
    smooth(twice, share * variance);
    std::ranges::transform(values, twice, values.begin(), [](double once, double again) {
        return std::max(0.0, again + std::numbers::sqrt2 * (again - once));
    });
}

} // namespace

// Birth and death have their closed form, between two half steps of diffusion.
SurvivalGrid::SurvivalGrid(const DiffusionRates& rates, double sampling, double reference, const Layout& layout)
    : m_rates(rates), m_layout(layout), m_spacing((layout.values.high - layout.values.low) / (layout.columns - 1)),
      m_survival(static_cast<std::size_t>(layout.rows) * layout.columns), m_growth(m_survival.size()) {
    const Eigen::Index columns = layout.columns;
    // The reference comes last, and takes no part in the diffusion.
    Eigen::ArrayXd speciation = Eigen::ArrayXd::Constant(columns + 1, reference);
    Eigen::ArrayXd survival = Eigen::ArrayXd::Constant(columns + 1, sampling);
    const auto moveTo = [&](double age) {
        for (Eigen::Index column = 0; column < columns && (age == 0 || rates.drift != 0); ++column) {
            speciation[column] =
                rates.speciation(layout.values.low + m_spacing * static_cast<double>(column) - rates.drift * age);
        }
    };
    double fastestBefore = 0;
    for (int row = 0; row < layout.rows; ++row) {
        const double length = row == 0 ? 0 : ageOf(row) - ageOf(row - 1);
        const double variance = rates.diffusion * length / 2 / (m_spacing * m_spacing);
        moveTo(ageOf(row) - length / 2);
        diffuse({survival.data(), static_cast<std::size_t>(columns)}, variance);
        const Eigen::ArrayXd net = ((speciation - rates.extinction) * length).min(500);
        const Eigen::ArrayXd factor = net.exp();
        survival *=
            factor / (1 + survival * speciation * length * (net.abs() < 1e-5).select(1 + net / 2, (factor - 1) / net));
        diffuse({survival.data(), static_cast<std::size_t>(columns)}, variance);
        moveTo(ageOf(row));

        std::copy_n(survival.data(), columns, &m_survival[row * columns]);
        const Eigen::ArrayXd growth = speciation * (1 - 2 * survival);
        Eigen::Map<Eigen::ArrayXd> stored(&m_growth[row * columns], columns);
        stored = growth.head(columns) - growth[columns];
        // On average a chord lies a twelfth of the second difference above the curve.
        stored.segment(1, columns - 2) -=
            (growth.head(columns - 2) - 2 * growth.segment(1, columns - 2) + growth.segment(2, columns - 2)) / 12;
        const double fastest = (speciation * survival).maxCoeff();
        if (row > 0) {
            m_mostSplits.push_back(m_mostSplits.back() + 1.05 * length * std::max(fastest, fastestBefore) + 1e-9);
        }
        fastestBefore = fastest;
    }
}

SurvivalGrid::Slice SurvivalGrid::sliceOf(const std::vector<double>& table, double age) const {
    const double place = (m_layout.rows - 1) * std::sqrt(std::max(0.0, age) / m_layout.crownAge);
    const std::ptrdiff_t row = std::min(static_cast<int>(place), m_layout.rows - 2);
    // The table is read as straight in the age, in which it starts off smoothly.
    const double share = (place * place - static_cast<double>(row * row)) / static_cast<double>(2 * row + 1);
    return {&table[row * m_layout.columns], share, m_layout.columns, m_layout.values.low, 1 / m_spacing};
}

// A lineage that leaves descendants splits at the rate lambda S, and is drawn up the slope of ln S. Splits are proposed
// at a faster rate, and then thinned.
std::optional<SimulatedTree> SurvivalGrid::simulate(double rootValue, Range sizes, Random& random) const {
    struct Lineage {
        double value;
        double age;
        double hazard;
        /// This is its place among the children of all the splits, two for each.
        std::size_t place;
    };
    std::vector<DatedTree::Split> splits{{{}, m_layout.crownAge}};
    std::vector<Lineage> waiting(2, {rootValue, m_layout.crownAge, m_mostSplits.back(), 0});
    waiting[1].place = 1;
    std::vector<Measurement> tips;
    for (auto stepsLeft = static_cast<std::int64_t>(300 * sizes.high); !waiting.empty(); --stepsLeft) {
        if (stepsLeft == 0 || static_cast<double>(splits.size()) + 1 > sizes.high) {
            return std::nullopt;
        }
        Lineage& lineage = waiting.back();
        lineage.hazard = std::max(0.0, lineage.hazard - random.exponential());
        const auto older = std::upper_bound(m_mostSplits.begin(), m_mostSplits.end() - 1, lineage.hazard);
        const auto row = static_cast<int>(older - m_mostSplits.begin());
        const double bound = (older[0] - older[-1]) / (ageOf(row) - ageOf(row - 1));
        const double age = std::min(lineage.age, ageOf(row - 1) + (lineage.hazard - older[-1]) / bound);
        const double variance = m_rates.diffusion * (lineage.age - age);
        const double reach = std::max(m_spacing, std::sqrt(variance));
        const Slice between = survivalAt((lineage.age + age) / 2);
        const double pull =
            std::log((between(lineage.value + reach) + 1e-300) / (between(lineage.value - reach) + 1e-300)) /
            (2 * reach);
        lineage.value += variance * pull + std::sqrt(variance) * random.normal();
        lineage.age = age;
        NodeId& child = splits[lineage.place / 2].children[lineage.place % 2];
        if (lineage.hazard == 0) {
            child = static_cast<NodeId>(tips.size());
            tips.push_back({lineage.value});
            waiting.pop_back();
        } else if (random.uniform() * bound <
                   m_rates.speciation(lineage.value - m_rates.drift * age) * survivalAt(age)(lineage.value)) {
            child = -static_cast<NodeId>(splits.size());
            lineage.place = 2 * splits.size();
            splits.push_back({{}, age});
            ++waiting.emplace_back(Lineage(lineage)).place;
        }
    }
    if (static_cast<double>(tips.size()) < sizes.low) {
        return std::nullopt;
    }
    // A tree lists children before parents, so split k becomes the k-th node before the root.
    std::ranges::reverse(splits);
    for (DatedTree::Split& split : splits) {
        for (NodeId& child : split.children) {
            child += child < 0 ? 2 * static_cast<NodeId>(splits.size()) : 0;
        }
    }
    return SimulatedTree{DatedTree(std::move(splits)), {}, std::move(tips)};
}

} // namespace ramify
