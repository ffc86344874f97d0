#include "figures/figure_painter.h"

#include "figures/legend_painter.h"
#include "figures/marks.h"
#include "figures/palette.h"
#include "figures/tree_painter.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

constexpr int pageMargin = 6;
constexpr int titleHeight = 20;
constexpr int gutter = 8;

/// A panel's cell in the figure, and the heights above and below its axes, which are the same along a row.
struct Cell {
    QRect outer;
    int above = 0;
    int below = 0;
};

int keyHeight(const Figure& figure, int width) {
    const int height = legendHeight(figure.legend, width - 2 * pageMargin) + (figure.colourBar ? legendLineHeight : 0);
    return height > 0 ? height + 4 : 0;
}

std::vector<Cell> layOutCells(const Figure& figure, int width) {
    const int cellWidth = (width - 2 * pageMargin - (figure.columns - 1) * gutter) / figure.columns;
    std::vector<Cell> cells;
    int top = pageMargin + keyHeight(figure, width);
    for (std::size_t first = 0; first < figure.panels.size(); first += figure.columns) {
        const int count = std::min(figure.columns, static_cast<int>(figure.panels.size() - first));
        int above = 0;
        int inner = 0;
        int below = 0;
        for (int column = 0; column < count; ++column) {
            const Panel& panel = figure.panels[first + column];
            above =
                std::max(above, 6 + (panel.title.empty() ? 0 : titleHeight) + legendHeight(panel.legend, cellWidth));
            inner = std::max(inner, panel.height);
            below = std::max(below, panel.x.scale == Axis::Scale::Hidden ? 4 : 44);
        }
        for (int column = 0; column < count; ++column) {
            const QRect outer(pageMargin + column * (cellWidth + gutter), top, cellWidth, above + inner + below);
            cells.push_back({outer, above, below});
        }
        top += above + inner + below;
    }
    return cells;
}

/// `length` is the room along the axis, and `depth` the room for the label of a named tick.
void setUpAxis(QCPAxis& target, const Axis& axis, int length, int depth) {
    const QFont font = figureFont();
    if (axis.scale == Axis::Scale::Logarithmic) {
        target.setScaleType(QCPAxis::stLogarithmic);
    }
    target.setRange(axis.low, axis.high);
    target.setRangeReversed(axis.reversed);
    target.setVisible(axis.scale != Axis::Scale::Hidden);
    target.setLabel(fittedText(axis.label, font, length));
    target.setLabelFont(font);
    target.setLabelColor(inkColour);
    target.setLabelPadding(3);
    target.setPadding(0);
    target.setTickLabelFont(font);
    target.setTickLabelColor(inkColour);
    target.setTickLabelPadding(3);
    // Without the "b" of the default format, a state called 1e5 is not typeset as a power.
    target.setNumberFormat("g");
    target.setSubTicks(false);

    const bool rows = axis.scale == Axis::Scale::Rows;
    const QPen line = rows ? QPen(Qt::NoPen) : QPen(mutedColour, 1);
    target.setBasePen(line);
    target.setTickPen(line);
    target.setTickLength(0, 4);
    target.grid()->setVisible(!rows && target.visible());
    target.grid()->setPen(QPen(faintColour, 1));
    target.grid()->setZeroLinePen(Qt::NoPen);

    if (axis.ticks.empty()) {
        target.setNumberPrecision(7);
        // Room for the widest label that the range can call for, even where rounding makes the steps smaller.
        const double digits = std::abs(std::log10(axis.high - axis.low)) + 3;
        const double spacing = target.orientation() == Qt::Horizontal ? 30 + 9 * std::min(digits, 8.0) : 35;
        target.ticker()->setTickCount(std::clamp(static_cast<int>(length / spacing), 2, 8));
        return;
    }
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const Tick& tick : axis.ticks) {
        ticker->addTick(tick.position, fittedText(tick.label, font, depth));
    }
    target.setTicker(ticker);
}

QCPAxisRect* addAxes(QCustomPlot& plot, const Panel& panel, const Cell& cell) {
    auto* axes = new QCPAxisRect(&plot);
    const int width = cell.outer.width();
    // The last label of the x axis may hang over its end.
    const int right = std::max(18, panel.tree ? tipMargin(panel, width) : 0);
    axes->setAutoMargins(QCP::msLeft);
    axes->setMinimumMargins({18, 0, 0, 0});
    axes->setMargins({0, cell.above, right, cell.below});
    axes->setMinimumSize(1, 1);
    const int rowNames = 2 * width / 5;
    const int left = panel.y.scale == Axis::Scale::Rows ? width / 4 : 40;
    setUpAxis(*axes->axis(QCPAxis::atBottom), panel.x, width - right - left, width / 4);
    setUpAxis(*axes->axis(QCPAxis::atLeft), panel.y, panel.height, rowNames);
    return axes;
}

void paintPanel(QPainter& painter, const Panel& panel, const Cell& cell, const QCPAxisRect& axes) {
    QPointF heading = cell.outer.topLeft();
    if (!panel.title.empty()) {
        const QFont font = figureFont(figureTextSize, true);
        paintText(painter, heading + QPointF(0, titleHeight / 2.0), fittedText(panel.title, font, cell.outer.width()),
                  font);
        heading.ry() += titleHeight;
    }
    paintLegend(painter, panel.legend, heading, cell.outer.width());

    const QCPAxis* x = axes.axis(QCPAxis::atBottom);
    const QCPAxis* y = axes.axis(QCPAxis::atLeft);
    const ToPixels toPixels = [&](const QPointF& point) {
        return QPointF(x->coordToPixel(point.x()), y->coordToPixel(point.y()));
    };
    for (const Series& series : panel.series) {
        QPolygonF pixels;
        std::transform(series.points.begin(), series.points.end(), std::back_inserter(pixels), toPixels);
        paintMarks(painter, pixels, series.style, series.arrow);
    }
    if (panel.tree) {
        paintTree(painter, panel, cell.outer.width(), toPixels);
    }
}

} // namespace

QSize figureSize(const Figure& figure, int width) {
    const std::vector<Cell> cells = layOutCells(figure, width);
    return {width, (cells.empty() ? keyHeight(figure, width) : cells.back().outer.bottom()) + pageMargin};
}

void paintFigure(const Figure& figure, int width, QPaintDevice& device) {
    const QSize size = figureSize(figure, width);
    const std::vector<Cell> cells = layOutCells(figure, width);
    QCustomPlot plot;
    plot.setLocale(QLocale::c());
    plot.setViewport({{}, size});
    plot.plotLayout()->clear();
    auto* sheet = new QCPLayoutInset;
    plot.plotLayout()->addElement(0, 0, sheet);

    std::vector<QCPMarginGroup*> columns(figure.columns);
    std::generate(columns.begin(), columns.end(), [&] { return new QCPMarginGroup(&plot); });
    std::vector<QCPAxisRect*> axes;
    const QTransform toShares = QTransform::fromScale(1.0 / size.width(), 1.0 / size.height());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        axes.push_back(addAxes(plot, figure.panels[i], cells[i]));
        axes.back()->setMarginGroup(QCP::msLeft, columns[i % columns.size()]);
        sheet->addElement(axes.back(), toShares.mapRect(QRectF(cells[i].outer)));
    }

    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.setMode(QCPPainter::pmVectorized, device.devType() != QInternal::Image);
    plot.toPainter(&painter, size.width(), size.height());

    painter.setAntialiasing(true);
    const int keyWidth = width - 2 * pageMargin;
    paintLegend(painter, figure.legend, {pageMargin, pageMargin}, keyWidth);
    if (figure.colourBar) {
        paintColourBar(painter, *figure.colourBar,
                       QPointF(pageMargin, pageMargin + legendHeight(figure.legend, keyWidth)), keyWidth);
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
        paintPanel(painter, figure.panels[i], cells[i], *axes[i]);
    }
}

} // namespace ramify
