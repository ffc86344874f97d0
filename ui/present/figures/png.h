#pragma once

#include <QImage>

#include <string>

namespace ramify {

/// Returns an opaque image as a PNG file, with its resolution. Qt's own writer takes ten times as long.
std::string pngBytes(const QImage& image);

} // namespace ramify
