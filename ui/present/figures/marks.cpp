#include "present/figures/marks.h"

#include <QFontMetricsF>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QRegularExpression>
#include <QSemaphore>
#include <QTextLayout>
#include <QThreadPool>
#include <QtMath>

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
    case Marker::Ringed: {
        const QBrush brush = painter.brush();
        painter.setBrush(Qt::white);
        painter.drawEllipse(centre, radius + 1.5, radius + 1.5);
        painter.setBrush(brush);
        painter.setPen(QPen(inkColour, 1));
        painter.drawEllipse(centre, radius - 0.5, radius - 0.5);
        painter.setPen(Qt::NoPen);
        break;
    }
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

/// Single lines are much the fastest on an image, and one path is the smallest in a file.
void paintPairs(QPainter& painter, const QPolygonF& points) {
    if (painter.paintEngine()->type() == QPaintEngine::Raster) {
        // Qt 6.4 deals out the rows of each line to its pool, at more cost than they have, unless it runs in the pool.
        QSemaphore drawn;
        QThreadPool::globalInstance()->start([&] {
            painter.drawLines(points);
            drawn.release();
        });
        drawn.acquire();
        return;
    }
    QPainterPath path;
    for (qsizetype first = 0; first + 1 < points.size(); first += 2) {
        path.moveTo(points[first]);
        path.lineTo(points[first + 1]);
    }
    painter.drawPath(path);
}

QString printableLine(const std::string& text) {
    QString line = QString::fromStdString(text);
    for (QChar& character : line) {
        if (character.category() == QChar::Other_Control || character.isNonCharacter()) {
            character = u' ';
        }
    }
    return line;
}

} // namespace

QString fittedText(const std::string& text, const QFont& font, double width) {
    return QFontMetricsF(font).elidedText(printableLine(text), Qt::ElideMiddle, width);
}

QStringList brokenLines(const std::string& text, const QFont& font, double width) {
    // Names are often written with underscores for spaces, so a line may end after one.
    constexpr QChar breakHint(0x200b);
    QTextLayout layout(printableLine(text).replace('_', QString("_") + breakHint), font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        lines << layout.text().mid(line.textStart(), line.textLength()).remove(breakHint).trimmed();
    }
    layout.endLayout();
    return lines;
}

QStringList wrappedText(const std::string& text, const QFont& font, double width) {
    constexpr int mostLines = 4;
    const QString whole = printableLine(text);
    if (QFontMetricsF(font).horizontalAdvance(whole) <= width) {
        return {whole};
    }
    static const QRegularExpression arrowSign(" [→↔−] ");
    const qsizetype arrow = whole.indexOf(arrowSign);
    QStringList lines;
    for (const QString& side : arrow < 0 ? QStringList{whole} : QStringList{whole.left(arrow), whole.mid(arrow + 1)}) {
        QStringList broken = brokenLines(side.toStdString(), font, width);
        if (broken.size() > mostLines) {
            broken = broken.first(mostLines - 1)
                     << fittedText(broken.mid(mostLines - 1).join(' ').toStdString(), font, width);
        }
        lines << broken;
    }
    return lines;
}

void paintText(QPainter& painter, const Look& look, const QPointF& left, const QString& text, const QFont& font,
               const QColor& colour) {
    painter.setPen(look.shade(colour));
    painter.setFont(font);
    painter.drawText(left + QPointF(0, 0.35 * font.pixelSize()), text);
}

void paintTurnedText(QPainter& painter, const Look& look, const QPointF& point, double heading, double anchor,
                     const QString& text, const QFont& font) {
    const bool upsideDown = std::cos(qDegreesToRadians(heading)) < -1e-9;
    painter.save();
    painter.translate(point);
    painter.rotate(upsideDown ? heading - 180 : heading);
    paintText(painter, look, {-(upsideDown ? 1 - anchor : anchor) * QFontMetricsF(font).horizontalAdvance(text), 0},
              text, font);
    painter.restore();
}

void paintMarks(QPainter& painter, const Look& look, const QPolygonF& points, const Style& style, bool arrow) {
    painter.setPen(Qt::NoPen);
    if (style.fill.isValid()) {
        painter.setBrush(look.shade(style.fill));
        painter.drawPolygon(points);
    }
    if (style.line != Qt::NoPen && points.size() > 1) {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(look.shade(style.colour), style.width, style.line, Qt::FlatCap, Qt::RoundJoin));
        style.pairs ? paintPairs(painter, points) : painter.drawPolyline(points);
        if (arrow) {
            paintArrowhead(painter, points[points.size() - 2], points.back());
        }
    }
    if (style.marker != Marker::None) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.shade(style.colour));
        for (const QPointF& point : points) {
            paintMarker(painter, point, style);
        }
    }
}

} // namespace ramify
