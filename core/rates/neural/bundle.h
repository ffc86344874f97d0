#pragma once

#include "rates/neural/backend.h"
#include "rates/neural/card.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ramify {

/// A safetensors file has a JSON header and raw 32-bit floats, so reading one runs no code from it.
struct Safetensors {
    Arrays arrays;
    std::map<std::string, std::string> metadata;
};

std::string encodeSafetensors(const Safetensors& contents);

/// Anything but well-formed arrays of finite floats is an InputError that names `file`.
Safetensors decodeSafetensors(std::string_view bytes, const std::string& file);

constexpr const char* weightsFile = "weights.safetensors";
constexpr const char* simulationsFile = "simulations.safetensors";

/// A bundle is a trained network, as its folder holds it. It is all data: loading one runs no code from it.
struct Bundle {
    NetworkCard card;
    Arrays weights;
    /// The range and PCA checks have a row of checkedStatistics() for each simulation.
    Array statistics;
    /// The approximate bootstrap has a row for each simulation: bootstrapPlace(), then the estimate and the truth of
    /// each output on its scale. A network that learnt its quantiles has none.
    Array errors;
    /// Messages name the folder that it was read from.
    std::filesystem::path folder;
    /// These are the arrays of representation.h. Format 1 has none.
    Arrays representation{};
};

/// A folder that is damaged, foreign or of a newer format is an InputError that names the file and the cause.
NetworkCard readCard(const std::filesystem::path& folder);
Bundle readBundle(const std::filesystem::path& folder);

void writeBundle(const Bundle& bundle, const std::filesystem::path& folder);

bool holdsBundle(const std::filesystem::path& folder);

} // namespace ramify
