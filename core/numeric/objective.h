#pragma once

#include "base/range.h"

#include <functional>
#include <span>
#include <vector>

namespace ramify {

using Point = std::vector<double>;

/// This is a function at one point. Where the value is minus infinity, the gradient means nothing.
struct Slope {
    double value = 0;
    Point gradient{};
    /// Points that are worked on together all take as long as the one with most effort, whose unit is of no account.
    double effort = 0;
};

/// An objective is maximised within a box. It is in units of log-likelihood, and a step of 1 is a large one.
struct Objective {
    /// This takes many points at once, and gives minus infinity for those that it rejects.
    std::function<std::vector<double>(const std::vector<Point>&)> valuesAt;
    std::vector<Range> box;
    /// Its ridges may be so narrow that one-sided differences would point along them the wrong way.
    bool narrow = false;
    /// If it has exact gradients, this gives them for up to `width` points in the time of one.
    std::function<std::vector<Slope>(const std::vector<Point>&)> slopesAt{};
    int width = 1;
    /// The value that it gives for a point may depend by this much on the other points.
    double noise = 0;
};

} // namespace ramify
