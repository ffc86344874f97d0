#include "figures/marks.h"

#include "figures/palette.h"

#include <QFontMetricsF>
#include <QPainter>

namespace ramify {
namespace {

void paintMarker(QPainter& painter, const QPointF& centre, const Style& style) {
    const double radius = style.markerSize / 2;
    const auto square = [&](double half) {
        painter.drawRect(QRectF(-half, -half, 2 * half, 2 * half).translated(centre));
    };
    const double corner = 1.25 * radius;
    switch (style.marker) {
    case Marker::None:
        break;
    case Marker::Circle:
        painter.drawEllipse(centre, radius, radius);
        break;
    case Marker::Square:
        square(0.9 * radius);
        break;
    case Marker::Diamond:
        painter.drawPolygon(QPolygonF({{-corner, 0}, {0, corner}, {corner, 0}, {0, -corner}}).translated(centre));
        break;
    case Marker::Swatch:
        square(5.5);
        break;
    }
}

void paintArrowhead(QPainter& painter, const QPointF& from, const QPointF& tip) {
    QLineF barb(tip, from);
    const double angle = barb.angle();
    barb.setLength(7);
    barb.setAngle(angle + 30);
    const QPointF first = barb.p2();
    barb.setAngle(angle - 30);
    painter.drawPolyline(QPolygonF({first, tip, barb.p2()}));
}

} // namespace

QFont figureFont(int size, bool bold) {
    QFont font("DejaVu Sans");
    font.setPixelSize(size);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

QString fittedText(const std::string& text, const QFont& font, double width) {
    QString line = QString::fromStdString(text);
    for (QChar& character : line) {
        if (character.category() == QChar::Other_Control || character.isNonCharacter()) {
            character = u' ';
        }
    }
    return QFontMetricsF(font).elidedText(line, Qt::ElideMiddle, width);
}

void paintText(QPainter& painter, const QPointF& left, const QString& text, const QFont& font) {
    painter.setPen(inkColour);
    painter.setFont(font);
    painter.drawText(left + QPointF(0, 0.35 * font.pixelSize()), text);
}

void paintMarks(QPainter& painter, const QPolygonF& points, const Style& style, bool arrow) {
    painter.setPen(Qt::NoPen);
    if (style.fill.isValid()) {
        painter.setBrush(style.fill);
        painter.drawPolygon(points);
    }
    if (style.line != Qt::NoPen && points.size() > 1) {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(style.colour, style.width, style.line, Qt::FlatCap, Qt::RoundJoin));
        painter.drawPolyline(points);
        if (arrow) {
            paintArrowhead(painter, points[points.size() - 2], points.back());
        }
    }
    if (style.marker != Marker::None) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(style.colour);
        for (const QPointF& point : points) {
            paintMarker(painter, point, style);
        }
    }
}

} // namespace ramify
