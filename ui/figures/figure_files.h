#pragma once

#include "base/job.h"
#include "figures/figure.h"

#include <QImage>

#include <array>
#include <string>

namespace ramify {

enum class FigureFormat { Pdf, Svg, Png };
inline constexpr std::array figureFormats{FigureFormat::Pdf, FigureFormat::Svg, FigureFormat::Png};

/// "pdf", "svg" or "png".
std::string extensionOf(FigureFormat format);

/// The figure with `scale` dots to each pixel. GUI thread only.
QImage figureImage(const Figure& figure, int width, double scale);

/// The bytes of a file of the figure at its print width: vector PDF or SVG, or PNG at 300 dots an inch.
/// Any thread may call it. A worker waits while the GUI thread paints, unless `job` is cancelled.
std::string figureBytes(const Figure& figure, FigureFormat format, const Job& job = {});

} // namespace ramify
