#pragma once

#include "rates/neural/bundle.h"

namespace ramify {

/// This sets the LibTorch module, on one device, beside the Eigen back end. Gaps are the largest differences.
struct DeviceCheck {
    static constexpr double tolerance = 1e-4;

    double outputGap = 0;
    /// The gradients are compared with the module's own on the CPU.
    double gradientGap = 0;
    /// Two runs gave the same outputs, and after some steps of training the same weights, to the last bit.
    bool repeats = false;

    bool passed() const { return outputGap <= tolerance && gradientGap <= tolerance && repeats; }
};

/// Simulates a batch, with its targets, from the model of a bundled network.
Batch batchForCheck(const NetworkCard& card, std::size_t trees);

DeviceCheck checkDevice(const Bundle& bundle, const Batch& batch, bool cuda);

} // namespace ramify
