#pragma once

#include "figures/figure.h"

#include <QSize>

class QPaintDevice;

namespace ramify {

/// The size of the figure at a width, in pixels of 1/96 inch.
QSize figureSize(const Figure& figure, int width);

/// The one way in which a figure is drawn, on the screen and in files. Only the GUI thread may call it, because
/// QCustomPlot is a widget.
void paintFigure(const Figure& figure, int width, QPaintDevice& device);

} // namespace ramify
