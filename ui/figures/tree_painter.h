#pragma once

#include "figures/figure.h"

#include <functional>

class QPainter;

namespace ramify {

/// From the axes' units to pixels.
using ToPixels = std::function<QPointF(const QPointF&)>;

/// The room that the states and names of a panel's tips take to the right of its axes. Names are left out where
/// the rows are too close for them.
int tipMargin(const Panel& panel, int panelWidth);

void paintTree(QPainter& painter, const Panel& panel, int panelWidth, const ToPixels& toPixels);

} // namespace ramify
