#pragma once

#include "figures/figure.h"

#include <QFont>
#include <QPolygonF>
#include <QString>

class QPainter;

namespace ramify {

constexpr int figureTextSize = 11;

/// Unhinted and sized in pixels, so that text takes the same room on every device.
QFont figureFont(int size = figureTextSize, bool bold = false);

/// One line that XML can hold, shortened in the middle to fit `width`.
QString fittedText(const std::string& text, const QFont& font, double width);
/// Draws from `left`, which is level with the middle of the line.
void paintText(QPainter& painter, const QPointF& left, const QString& text, const QFont& font);

/// `points` are in pixels.
void paintMarks(QPainter& painter, const QPolygonF& points, const Style& style, bool arrow = false);

} // namespace ramify
