#pragma once

#include "rates/model/likelihood.h"

namespace ramify {

/// Each lineage is in one hidden class, and moves to each other class at one rate. All rates of speciation and
/// extinction are multiplied by exp(trend t) at age t, and speciation also by 1 - dip exp(-t / dipLength).
struct ClassRates {
    std::vector<double> speciation{};
    std::vector<double> extinction{};
    double shift = 0;
    double trend = 0;
    double dip = 0;
    double dipLength = HUGE_VAL;
};

/// Each class has these values at the root.
struct ClassRoot {
    /// The partial likelihoods are these times exp(logScale). They are empty if the rates are too fast to follow.
    std::vector<double> partials{};
    double logScale = 0;
    std::vector<double> speciation{};
    std::vector<double> survival{};
};

namespace kernel {

constexpr int maxClasses = 36;

/// Sweeps the tree under processes that have one number of classes. The time taken is linear in that number.
std::vector<ClassRoot> pruneClasses(const DatedTree& tree, const SamplingRegions& regions,
                                    std::span<const ClassRates> processes);

/// Every class is equally likely at the root beforehand. Processes that are too fast to follow get no map.
std::vector<RateMap> mapClasses(const DatedTree& tree, const SamplingRegions& regions,
                                std::span<const ClassRates> processes, Random& random);

} // namespace kernel
} // namespace ramify
