#pragma once

#include "model/model.h"
#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <span>
#include <vector>

namespace ramify {

/// What the likelihood assumes at the root. The defaults are diversitree's.
struct Conditioning {
    enum class Root { Likelihood, Flat, State };

    Root root = Root::Likelihood;
    /// The observed state, for Root::State.
    int rootState = 0;
    /// Condition on the survival of both crown lineages.
    bool survival = true;

    bool operator==(const Conditioning&) const = default;
};

/// The log-likelihood of one model on one tree, as a function of the model's free parameters. Thread-safe.
class Likelihood {
public:
    /// `sampling` is one fraction, or one for each observed state. A model without a trait ignores `states`.
    Likelihood(const DatedTree& tree, const TipStates& states, Model model, const std::vector<double>& sampling,
               const Conditioning& conditioning = {});

    const Model& model() const;
    /// Minus infinity for a point that is impossible or that the solver cannot handle; never NaN.
    double operator()(std::span<const double> values) const;
};

} // namespace ramify
