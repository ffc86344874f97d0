#pragma once

#include "rates/model/definition.h"

namespace ramify {

/// Such a model can only be simulated, so a network estimates it. The parameters are all of the definition's, whether
/// the user has fixed them or not.
class SimulatedModel final : public Definition {
public:
    using Draw = std::function<std::vector<double>(Random&)>;
    using Grow = std::function<std::optional<SimulatedTree>(
        std::span<const double> parameters, const std::vector<double>& sampling, NodeId tips, Random&, const Job&)>;

    /// Returns the model's entry in its family. With `derive`, the last of the quantities follows from the others.
    static Family::Entry entry(ModelInfo info, const std::vector<Quantity>& quantities, const std::string& prior,
                               const Draw& draw, const Grow& grow,
                               double (*derive)(std::span<const double> parameters) = nullptr);

    void derive(const Model& model, std::span<const double> values, std::vector<double>& to) const override;
    std::vector<double> drawParameters(const Model& model, Random& random) const override;
    std::string describePrior(const Model& /*model*/) const override { return m_prior; }
    std::optional<SimulatedTree> simulate(const Model& model, std::span<const double> values,
                                          const std::vector<double>& sampling, NodeId tips, Random& random,
                                          const Job& job) const override;

private:
    std::vector<double> allOf(const Model& model, std::span<const double> values) const;

    double (*m_derive)(std::span<const double>) = nullptr;
    std::string m_prior;
    Draw m_draw;
    Grow m_grow;
};

/// No model without a likelihood has more extinction over speciation than this.
constexpr double mostTurnover = 0.9;

} // namespace ramify
