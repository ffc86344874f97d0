#pragma once

#include <QStandardPaths>

#include <filesystem>

namespace ramify {

/// Holds what lets a stopped run go on, and the trees that were inferred in the window.
inline std::filesystem::path cacheFolder() {
    return std::filesystem::path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdString()) /
           "ramify";
}

} // namespace ramify
