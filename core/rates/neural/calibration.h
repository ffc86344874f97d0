#pragma once

#include "rates/neural/architecture.h"
#include "rates/neural/bundle.h"
#include "rates/neural/examples.h"
#include "rates/neural/module.h"
#include "rates/neural/outputs.h"

#include <vector>

namespace ramify {

/// Completes a bundle that has its weights, from trees that training never saw: the simulations for its checks and its
/// bootstrap, the calibration of its intervals or probabilities, and then, on yet other trees, its measured errors.
void calibrateAndMeasure(Bundle& bundle, const Examples& examples, Device device, const Job& job);

/// Returns the tips, the geometric mean of the sampling fractions, and then the statistics that the range and PCA
/// checks compare. Where the labels are arbitrary, the commoner state is first.
std::vector<double> checkedStatistics(const NetworkCard& card, const Observation& observation);
/// Names those statistics.
std::vector<std::string> checkedNames(const NetworkCard& card);

/// This places a tree among the simulations, and begins each row of Bundle::errors: its tips, its sampling and, for a
/// network with a trait, the logarithm of the ratio of the two states' numbers of tips.
std::vector<double> bootstrapPlace(const NetworkCard& card, const Observation& observation);

/// The approximate parametric bootstrap of Lambert et al. (2023) takes the errors that a network made on the
/// simulations closest in size, then in sampling, then in the parameter.
///
/// The paper picks simulations by their true value and adds their errors to the estimate, which mirrors a skewed error
/// the wrong way and misses the pull towards the prior. Here they are picked by their estimate, and the interval is
/// where their truths lay. They are also picked by the states' frequencies, as a rare state's rates are less certain.
///
/// `errors` is Bundle::errors. The estimates, and the central 95% returned for each, are on the outputs' scales.
std::vector<Range> bootstrapIntervals(const NetworkCard& card, const Array& errors, const OutputRules& rules,
                                      const Observation& observation, const std::vector<double>& estimates);

} // namespace ramify
