#pragma once

#include "neural/outputs.h"
#include "neural/torch/backend.h"

#include <vector>

namespace ramify {

/// The approximate parametric bootstrap of Lambert et al. (2023): the errors that a network made on the simulations
/// closest in size, then in sampling, then in the parameter.
///
/// The paper picks simulations by their true value and adds their errors to the estimate, which mirrors a skewed error
/// the wrong way and misses the pull towards the prior. Here they are picked by their estimate, and the interval is
/// where their truths lay.
///
/// `errors` is Bundle::errors. The estimates, and the central 95% returned for each, are on the outputs' scales.
std::vector<Range> bootstrapIntervals(const Array& errors, const OutputRules& rules, double tips, double sampling,
                                      const std::vector<double>& estimates);

} // namespace ramify
