#pragma once

#include "rates/neural/card.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ramify {

/// A recipe decides which network a training makes. What is left unset takes its default.
struct Recipe {
    /// The default is the model's name, followed by the architecture's for the paper's networks.
    std::string name;
    std::string architecture = "gnn";
    /// The network learns one model's parameters, or tells several apart. There are none where trees come from `set`.
    std::vector<std::string> models;

    /// An outside simulator wrote a set at this path, which has no endings.
    std::filesystem::path set;
    /// These columns of it are per unit of time, or are times; the others are pure numbers. Given these, the
    /// network serves any time unit. Without `rates`, if only as an empty list, it is tied to the set's unit.
    std::optional<std::vector<std::string>> rates;
    std::vector<std::string> ages;

    std::optional<Range> tips;
    std::optional<Range> sampling;
    /// These replace the ranges of a PaperPrior.
    std::optional<Range> extinctionFraction;
    std::optional<Range> speciationRatio;
    std::optional<Range> transitionRatio;

    /// It learns from this many trees. A set is gone through as often as it takes.
    std::size_t trees = 200'000;
    /// This many further simulations calibrate the intervals; as many again measure the errors.
    std::size_t heldOut = 10'000;
    std::uint64_t seed = 1;
    /// Each tree is learnt this many times, which pays where simulating costs more than learning.
    std::size_t repeats = 1;

    bool operator==(const Recipe&) const = default;
    RAMIFY_FIELDS(name, architecture, models, set, rates, ages, tips, sampling, extinctionFraction, speciationRatio,
                  transitionRatio, trees, heldOut, seed, repeats)
};

/// Returns the `ramify train` command line that follows the recipe, without --to.
std::string trainingCommand(const Recipe& recipe);

} // namespace ramify
