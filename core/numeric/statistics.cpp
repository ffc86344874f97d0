#include "numeric/statistics.h"

#include <boost/math/special_functions/erf.hpp>

namespace ramify {

double normalQuantile(double share) {
    return std::numbers::sqrt2 * boost::math::erf_inv(2 * share - 1);
}

} // namespace ramify
