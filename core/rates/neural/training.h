#pragma once

#include "base/fields.h"
#include "base/job.h"
#include "rates/neural/module.h"
#include "rates/neural/recipe.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ramify {

/// One round of training ends with these losses.
struct LossPoint {
    std::size_t trees = 0;
    double training = 0;
    double validation = 0;

    bool operator==(const LossPoint&) const = default;

    RAMIFY_FIELDS(trees, training, validation)
};

std::filesystem::path checkpointFile(const std::filesystem::path& folder);

/// The training's thread calls this with the whole loss curve so far, whenever a checkpoint is written or read.
using LossListener = std::function<void(const std::vector<LossPoint>& history)>;

/// Trains, calibrates and measures a network, and writes its bundle into `folder`.
///
/// A checkpoint there from the same recipe is gone on from, and gives the network that an unbroken run would have.
/// A finished network or another recipe's checkpoint is never overwritten: that is an InputError.
NetworkCard trainNetwork(const Recipe& recipe, const std::filesystem::path& folder, Device device,
                         const LossListener& listener, const Job& job);

/// The validation loss has not reached a new low for so long that training should end.
bool shouldStopEarly(const std::vector<LossPoint>& history);

} // namespace ramify
