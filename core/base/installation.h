#pragma once

#include <filesystem>
#include <string_view>

namespace ramify {

std::string_view version();

/// The folder with models/ and examples/: share/ramify beside the program's own folder.
std::filesystem::path dataFolder();

/// The folder with the modules that are loaded on first use: lib/ramify beside the program's own folder.
std::filesystem::path moduleFolder();

} // namespace ramify
