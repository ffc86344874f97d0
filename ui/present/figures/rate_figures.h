#pragma once

#include "present/figures/figure.h"
#include "rates/analysis/estimate.h"

namespace ramify {

/// This shows every estimate with its interval, the methods side by side.
Figure intervalFigure(const EstimateResult& result);
/// These need a posterior, a sweep, and rates that depend on age.
Figure densityFigure(const EstimateResult& result);
Figure sweepFigure(const EstimateResult& result);
Figure throughTimeFigure(const EstimateResult& result);

/// This needs the curve of a measurement.
Figure traitCurveFigure(const EstimateResult& result);

/// This needs the changes of a trait.
Figure originsFigure(const EstimateResult& result);

Figure congruenceFigure(const Congruence& congruence, const std::string& timeUnit);

Figure modelsFigure(const Comparison& comparison, bool pooled);

} // namespace ramify
