#pragma once

#include <algorithm>
#include <cmath>

namespace ramify {

/// A trait diffuses along the branches, and speciation depends on its value (FitzJohn 2010).
struct DiffusionRates {
    /// With u = slope (x - centre), a line rises from u = -1/2 to 1/2 and is level beyond, a sigmoid is the logistic
    /// function of u, and a hump is exp(-u^2 / 2).
    enum class Shape { Line, Sigmoid, Hump };

    Shape shape = Shape::Line;
    /// Speciation runs from `base` to `top` as the shape runs from 0 to 1. Either may be the larger.
    double base = 0;
    double top = 0;
    double centre = 0;
    double slope = 0;
    double extinction = 0;
    /// The trait's mean and variance grow by these per unit of time.
    double drift = 0;
    double diffusion = 0;

    double speciation(double value) const {
        const double place = slope * (value - centre);
        const double share = shape == Shape::Line      ? std::clamp(place + 0.5, 0.0, 1.0)
                             : shape == Shape::Sigmoid ? 1 / (1 + std::exp(-place))
                                                       : std::exp(-place * place / 2);
        return base + (top - base) * share;
    }
    /// A sigmoid of this slope would be about as hard to follow.
    double sharpness() const { return slope * (shape == Shape::Line ? 4 : shape == Shape::Hump ? 2 : 1); }
};

} // namespace ramify
