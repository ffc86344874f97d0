#pragma once

#include "model/paper_prior.h"
#include "model/quantity.h"
#include "model/rates.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ramify {

/// A diversification model, defined once: the simulator, the likelihood, the networks and the result table all read it.
class Model {
public:
    const std::string& name() const;
    /// The observed states; empty for a model without a trait.
    const std::vector<std::string>& stateLabels() const;

    int parameterCount() const;
    /// All that is reported: the free parameters first, in the order that `values` takes below, then what follows
    /// from them.
    const std::vector<Quantity>& quantities() const;
    /// The value of each of quantities(), given the free parameters.
    std::vector<double> report(std::span<const double> values) const;
    Rates rates(std::span<const double> values) const;

    /// For the two models of Lambert et al. (2023).
    const std::optional<PaperPrior>& paperPrior() const;
};

} // namespace ramify
