#pragma once

#include <QPaintDevice>
#include <QSizeF>

#include <functional>
#include <string>

namespace ramify {

/// The SVG of what `paint` draws on a device of `pixels`, which prints at `millimetres`. Text stays text, and pens and
/// brushes must be of one colour.
std::string svgOf(const QString& title, QSize pixels, QSizeF millimetres,
                  const std::function<void(QPaintDevice&)>& paint);

} // namespace ramify
