#pragma once

#include "rates/model/model.h"
#include "rates/process/diffusion_rates.h"

namespace ramify {

/// This holds, for a lineage of any value and age, the chance S of leaving a sampled descendant. Its coordinate is the
/// value plus drift × age, which does not drift. Beyond the grid it is as at the edge.
class SurvivalGrid {
public:
    /// The rows are evenly spaced in the root of the age, since S changes fastest near the present.
    struct Layout {
        Range values;
        int columns = 0;
        double crownAge = 0;
        int rows = 0;
    };

    /// A slice is the grid at one age.
    struct Slice {
        const double* row;
        double share;
        int columns;
        double first;
        double perValue;

        double operator()(double value) const {
            const double place = std::clamp((value - first) * perValue, 0.0, columns - 1.000001);
            const int column = static_cast<int>(place);
            const double left = row[column] + share * (row[columns + column] - row[column]);
            const double right = row[column + 1] + share * (row[columns + column + 1] - row[column + 1]);
            return left + (place - column) * (right - left);
        }
    };

    /// `reference` is a speciation rate that growthAt() is measured against.
    SurvivalGrid(const DiffusionRates& rates, double sampling, double reference, const Layout& layout);

    Slice survivalAt(double age) const { return sliceOf(m_survival, age); }
    /// A partial likelihood grows along a branch at the rate lambda - mu - 2 lambda S. This is that rate less what it
    /// would be if all lineages speciated at the reference rate.
    Slice growthAt(double age) const { return sliceOf(m_growth, age); }

    /// Draws a tree of sampled species with the grid's crown age and the true values of its tips, or none if its size
    /// lies outside `sizes`.
    std::optional<SimulatedTree> simulate(double rootValue, Range sizes, Random& random) const;

private:
    double ageOf(int row) const { return m_layout.crownAge * std::pow(row / (m_layout.rows - 1.0), 2); }
    Slice sliceOf(const std::vector<double>& table, double age) const;

    DiffusionRates m_rates;
    Layout m_layout;
    double m_spacing;
    std::vector<double> m_survival;
    std::vector<double> m_growth;
    /// Each row has the integral up to its age of a rate that lambda S never passes.
    std::vector<double> m_mostSplits{0};
};

} // namespace ramify
