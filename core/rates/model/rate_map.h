#pragma once

#include "tree/dated_tree.h"

#include <span>

namespace ramify {

/// A model infers these values at each node of the tree, tips included.
struct NodeHistory {
    /// The marginal probabilities go by observed state and then by node. A model without a trait has none.
    std::vector<std::vector<double>> stateProbabilities{};
    std::vector<double> speciation{};
    std::vector<double> extinction{};
    /// Only a model without a trait has the rest, which are of the branch above the node. The rates are means along it.
    std::vector<double> branchSpeciation{};
    std::vector<double> branchExtinction{};
    /// These are the expected number of shifts between classes, and the chance of any, given the tree and beforehand.
    std::vector<double> shifts{};
    std::vector<double> shiftChances{};
    std::vector<double> priorShiftChances{};
    /// Only a model of a measurement has these, which are the trait's mean and standard deviation.
    std::vector<double> values{};
    std::vector<double> valueErrors{};
    /// Only a network has these, which are the ends of the 95% interval of `speciation`.
    std::vector<double> speciationLows{};
    std::vector<double> speciationHighs{};

    RAMIFY_FIELDS(stateProbabilities, speciation, extinction, branchSpeciation, branchExtinction, shifts, shiftChances,
                  priorShiftChances, values, valueErrors, speciationLows, speciationHighs)
};

/// A curve has a value at each of these evenly spaced ages, from the present to the crown, and is straight between.
class AgeGrid {
public:
    static constexpr int size = 201;

    explicit AgeGrid(const DatedTree& tree);

    double age(int point) const { return m_crownAge * point / (size - 1); }
    /// Returns the mean over the tree's branches.
    double meanOf(std::span<const double> curve) const;
    double valueAt(std::span<const double> curve, double age) const;
    /// Each point has this share of the branches' length.
    const std::vector<double>& weights() const { return m_weights; }

    std::vector<double> curveOf(const auto& function) const {
        std::vector<double> curve(size);
        for (int point = 0; point < size; ++point) {
            curve[point] = function(age(point));
        }
        return curve;
    }

private:
    /// Returns the point at or below the age, and the share of the way to the next.
    std::pair<int, double> placeOf(double age) const;

    double m_crownAge;
    std::vector<double> m_weights;
};

/// These are means over the lineages of the tree, on its AgeGrid.
struct RateCurves {
    std::vector<double> speciation{};
    std::vector<double> extinction{};
};

/// This is where and when a model without a trait puts its rates, at one value of its parameters. A recent dip is no
/// part of these rates, since it stands for species that the tree lacks.
struct RateMap {
    RateCurves expected{};
    /// These are the rates of one history of what is hidden, drawn given the tree. They are empty if nothing is hidden.
    RateCurves drawn{};
    /// The next two are empty where all lineages share their rates. The second has for each tip the expected logarithm
    /// of its speciation rate, and the expected square of that.
    NodeHistory nodes{};
    std::vector<std::array<double, 2>> tipLogs{};
};

/// A slower rate counts as this in a logarithm, since the tree cannot tell it from 0.
inline double leastRateOn(const DatedTree& tree) {
    return 0.02 * tree.tipCount() / tree.totalLength();
}

/// Gives each node and branch the rates that all lineages share.
NodeHistory sharedHistory(const DatedTree& tree, const AgeGrid& grid, const RateCurves& curves);

} // namespace ramify
