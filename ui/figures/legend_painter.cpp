#include "figures/legend_painter.h"

#include "figures/marks.h"
#include "figures/palette.h"
#include "figures/wording.h"

#include <QFontMetricsF>
#include <QPainter>

namespace ramify {
namespace {

constexpr double sampleGap = 5;

struct PlacedEntry {
    int line = 0;
    double left = 0;
    double sampleWidth = 0;
    QString text;
};

std::vector<PlacedEntry> placeEntries(const std::vector<LegendEntry>& entries, double width) {
    const QFont font = figureFont();
    std::vector<PlacedEntry> placed;
    int line = 0;
    double left = 0;
    for (const LegendEntry& entry : entries) {
        const double markerWidth = entry.style.marker == Marker::None ? -sampleGap : 12;
        const double sampleWidth = entry.style.line == Qt::NoPen ? markerWidth : 22;
        const QString text = fittedText(entry.label, font, width - sampleWidth - sampleGap);
        const double entryWidth = sampleWidth + sampleGap + QFontMetricsF(font).horizontalAdvance(text);
        if (left > 0 && left + entryWidth > width) {
            ++line;
            left = 0;
        }
        placed.push_back({line, left, sampleWidth, text});
        left += entryWidth + 14;
    }
    return placed;
}

} // namespace

int legendHeight(const std::vector<LegendEntry>& entries, double width) {
    return entries.empty() ? 0 : legendLineHeight * (placeEntries(entries, width).back().line + 1);
}

void paintLegend(QPainter& painter, const std::vector<LegendEntry>& entries, const QPointF& topLeft, double width) {
    const std::vector<PlacedEntry> placed = placeEntries(entries, width);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const QPointF start = topLeft + QPointF(placed[i].left, legendLineHeight * (placed[i].line + 0.5));
        const QPointF end = start + QPointF(placed[i].sampleWidth, 0);
        Style line = entries[i].style;
        line.marker = Marker::None;
        paintMarks(painter, QPolygonF({start, end}), line);
        paintMarks(painter, QPolygonF(QList<QPointF>{(start + end) / 2}), entries[i].style);
        paintText(painter, end + QPointF(sampleGap, 0), placed[i].text, figureFont());
    }
}

void paintColourBar(QPainter& painter, const ColourBar& bar, const QPointF& topLeft, double width) {
    constexpr int steps = 32;
    constexpr double stepWidth = 4;
    const QFont font = figureFont();
    QPointF pen = topLeft + QPointF(0, legendLineHeight / 2.0);
    const auto write = [&](const std::string& words, double room) {
        const QString text = fittedText(words, font, room);
        paintText(painter, pen, text, font);
        pen.rx() += QFontMetricsF(font).horizontalAdvance(text) + 6;
    };
    write(bar.label + ": ", width - 2 * steps * stepWidth);
    write(shownNumber(bar.low), width);
    for (int step = 0; step < steps; ++step) {
        // Each step runs under the next, so that no seam shows.
        painter.fillRect(QRectF(pen.x(), pen.y() - 5, stepWidth + 1, 10), rampColour(step / (steps - 1.0)));
        pen.rx() += stepWidth;
    }
    pen.rx() += 7;
    write(shownNumber(bar.high), width);
}

} // namespace ramify
