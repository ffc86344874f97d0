#pragma once

#include "rates/model/definition.h"

namespace ramify {

/// Priors and searches measure by these. The defaults serve for simulating without a tree.
struct TreeScale {
    TreeScale() = default;
    explicit TreeScale(const DatedTree& tree);

    double splitRate = 1;
    double crownAge = 5;
    /// This is the mean age of the tree's branches.
    double meanAge = 1;
    int tips = 300;
};

/// A coordinate stands for one parameter in searches and in the prior: value = (coordinate + offset) factor.
struct Coordinate {
    /// Models with the same role can start from each other's fits. A factor reads only parameters of earlier roles.
    enum class Role {
        Trend,
        ExtinctionTrend,
        Speciation,
        OtherSpeciation,
        Extinction,
        Dip,
        DipLength,
        Spread,
        Shifting,
        Room,
        Midpoint,
        Slope,
        Width,
        Drift,
        Diffusion
    };
    /// A scale is flat in its logarithm. A uniform coordinate runs from 0 to `width`. The others are centred on
    /// `start`, and `width` is their standard deviation or that of their logarithm.
    enum class Law { Scale, Uniform, Normal, Lognormal };

    Role role = Role::Speciation;
    Law law = Law::Scale;
    double start = 0;
    double width = 0;
    /// Below `unit` it hardly differs from 0. At `neutral` the model is one that lacks the role.
    double unit = 1;
    Range limits{};
    double neutral = start;
    /// This sentence describes its prior.
    std::string prior{};
    std::function<double(const Model&, std::span<const double> values)> factor{};
    double offset = 0;
};

/// A family may build on this if it has a few parameters with a prior each. It lists them with their coordinates, and
/// gets a prior, a search plan and starts from other fits.
class ParametricModel : public Definition {
public:
    std::unique_ptr<Prior> prior(const Model& model, const std::vector<int>& stateOrder) const override;
    std::optional<std::vector<double>> startFrom(const Model& model, const Model& other,
                                                 std::span<const double> values) const override;
    /// The search does not try values that fail `worthTrying`, if that is given.
    std::unique_ptr<SearchPlan> searchPlan(const Likelihood& likelihood,
                                           std::function<bool(std::span<const double>)> worthTrying = {}) const;

    /// The logarithm of the prior has this beside the laws of the single coordinates.
    virtual double logOfLink(const Model& /*model*/, std::span<const double> /*values*/) const { return 0; }

    /// Returns the value of the parameter in a role, or `absent` if the model has none.
    double valueIn(Coordinate::Role role, const Model& model, std::span<const double> values, double absent = 0) const;

    /// Each parameter has one.
    std::vector<Coordinate> coordinates;

protected:
    void add(Quantity parameter, Coordinate coordinate);
    /// The rate is searched where the covariate has the value `centre`, so that it does not swing with the trend.
    void addSpeciation(Quantity parameter, const TreeScale& scale, double centre);
    /// The parameter multiplies a covariate that has this range over the tree.
    void addTrend(Quantity parameter, Coordinate::Role role, double range);
    /// The coordinate is extinction over speciation, and its prior reaches `most`.
    void addExtinction(Quantity parameter, double most, decltype(Coordinate::factor) factor);
    void addDip(const TreeScale& scale);
};

/// Returns a parameter of a kind that only its own family knows.
Quantity ownParameter(std::string name, std::string symbol, std::string description, Quantity::Domain domain,
                      int timePower, std::string panel);
/// Narrows the plain quantity of a kind: "lambda0", "λ0", "at the present".
Quantity narrowed(Quantity::Kind kind, const std::string& name, const std::string& symbol,
                  const std::string& qualifier);

Citation morlonEtAl2011();
/// This tells a methods section what the dip is.
constexpr const char* dipMethods =
    "A recent dip multiplied speciation at age t by 1 − dip·exp(−t/tau). It stands for young species that the tree "
    "lacks, and is left out of the rates that are reported.";

} // namespace ramify
