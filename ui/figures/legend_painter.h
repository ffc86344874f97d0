#pragma once

#include "figures/figure.h"

#include <QRectF>

class QPainter;

namespace ramify {

constexpr int legendLineHeight = 18;

/// The entries run in lines, as words do.
int legendHeight(const std::vector<LegendEntry>& entries, double width);
void paintLegend(QPainter& painter, const std::vector<LegendEntry>& entries, const QPointF& topLeft, double width);

/// Takes one line.
void paintColourBar(QPainter& painter, const ColourBar& bar, const QPointF& topLeft, double width);

} // namespace ramify
