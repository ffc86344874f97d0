#pragma once

#include "inference/seed_fits.h"
#include "mcmc/clock_prior.h"

namespace ramify {

/// Fills in whether to trust a result whose fits are in order, with the warnings that follow from them.
void judgeInference(InferenceResult& result);

/// Warns of calibrations that the sample strains against, and notes those whose ancestor has further descendants.
/// One whose hard bounds no tree could meet is an InputError.
void judgeCalibrations(const SeedFits& fits, const ClockPrior& clock, InferenceResult& result);

} // namespace ramify
