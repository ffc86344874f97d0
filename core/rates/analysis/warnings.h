#pragma once

#include "data/dataset.h"
#include "rates/fitting/adequacy.h"
#include "rates/fitting/fit.h"

namespace ramify {

/// These concern the tree and its sampling, whatever the model.
Warnings dataWarnings(const Dataset& dataset, const std::vector<double>& sampling);

/// These tell of few tips, a rare state or a state that arose once. `history` is null for a model without a trait.
Warnings powerWarnings(const Dataset& dataset, const NodeHistory* history);

/// These tell of a search that may have missed the maximum and, with `bounds`, of estimates at a bound.
Warnings fitWarnings(const Model& model, const Fit& fit, bool bounds = true);

/// Any of these takes the headline from the posterior.
Warnings posteriorWarnings(const Posterior& posterior);

/// `adequacy` is empty where the fit could not be simulated.
Warnings adequacyWarnings(const Model& model, const std::optional<Adequacy>& adequacy, bool bestOfMany = false);

/// A file of the model whose ages are headed by another unit than the tree's is an InputError.
void requireOneUnit(const Model& model, const Dataset& dataset);

/// A state that looks like a slip or a code is an InputError, since it would change the model.
void refuseStrayStates(const TipStates& states);

} // namespace ramify
