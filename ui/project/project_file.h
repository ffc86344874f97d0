#pragma once

#include "project/project_state.h"

namespace ramify {

constexpr const char* projectExtension = "ramify";

/// Writes the state with the bytes of its inputs, whole or not at all. A result that was made from other bytes than
/// its inputs now have is stored as out of date.
/// Returns the inputs that no longer exist and were left out. Unless `mayLoseInputs`, these are an InputError if the
/// file exists already, since it may hold their last copy.
std::vector<std::string> writeProject(ProjectState state, const std::filesystem::path& file, bool mayLoseInputs,
                                      const Job& job);

/// The inputs are unpacked into folders below `unpacked`, and the settings name them there.
/// A file that is something else, damaged or of a newer format is an InputError.
ProjectState readProject(const std::filesystem::path& file, const std::filesystem::path& unpacked, const Job& job);

} // namespace ramify
