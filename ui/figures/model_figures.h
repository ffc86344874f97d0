#pragma once

#include "analysis/pooled_result.h"
#include "figures/figure.h"

namespace ramify {

Figure weightsFigure(const Comparison& comparison);
Figure winsFigure(const PooledComparison& comparison);

} // namespace ramify
