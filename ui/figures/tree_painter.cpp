#include "figures/tree_painter.h"

#include "figures/marks.h"
#include "figures/tree_drawing.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <map>

namespace ramify {
namespace {

constexpr double tipGap = 4;
constexpr double stateBarWidth = 11;

double rowHeight(const Panel& panel) {
    return panel.height / (panel.y.high - panel.y.low);
}

double nameIndent(const TreeDrawing& tree) {
    return tree.tips.front().colour.isValid() ? 2 * tipGap + stateBarWidth : tipGap;
}

struct TipNames {
    QFont font;
    /// Empty where they do not fit.
    std::vector<QString> texts{};
};

TipNames tipNames(const Panel& panel, int panelWidth) {
    constexpr int smallestLegible = 7;
    const int size = std::min(figureTextSize, static_cast<int>(rowHeight(panel) / 1.12));
    TipNames names{figureFont(std::max(size, smallestLegible))};
    if (size >= smallestLegible) {
        for (const TreeDrawing::Tip& tip : panel.tree->tips) {
            names.texts.push_back(fittedText(tip.name, names.font, 0.4 * panelWidth));
        }
    }
    return names;
}

void paintBranches(QPainter& painter, const Panel& panel, const ToPixels& toPixels) {
    // Paths of one colour in runs of a bounded length: small files, yet no path too long for a viewer.
    constexpr int longestPath = 3000;
    const double width = std::clamp(0.7 * rowHeight(panel), 0.5, 1.6);
    std::map<QRgb, QPainterPath> paths;
    const auto stroke = [&](QRgb colour, QPainterPath& path) {
        painter.strokePath(path, QPen(QColor(colour), width, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
        path.clear();
    };
    for (const TreeDrawing::Branch& branch : panel.tree->branches) {
        const QPointF parent = toPixels(branch.parent);
        const QPointF child = toPixels(branch.child);
        QPainterPath& path = paths[branch.colour.rgb()];
        if (path.elementCount() >= longestPath) {
            stroke(branch.colour.rgb(), path);
        }
        path.moveTo(parent);
        path.lineTo(parent.x(), child.y());
        path.lineTo(child);
    }
    for (auto& [colour, path] : paths) {
        stroke(colour, path);
    }
}

/// Neighbours of one state make one block, unless the rows are far enough apart to be told from each other.
void paintStates(QPainter& painter, const Panel& panel, const ToPixels& toPixels) {
    const std::vector<TreeDrawing::Tip>& tips = panel.tree->tips;
    const bool apart = rowHeight(panel) >= 7;
    const double reach = apart ? std::min(0.42, stateBarWidth / 2 / rowHeight(panel)) : 0.5;
    std::map<QRgb, QPainterPath> blocks;
    std::size_t first = 0;
    for (std::size_t row = 0; row < tips.size(); ++row) {
        if (apart || row + 1 == tips.size() || tips[row + 1].colour != tips[row].colour) {
            const QPointF top = toPixels({apart ? tips[row].x : 0, static_cast<double>(first) - reach});
            const QPointF bottom = toPixels({0, static_cast<double>(row) + reach});
            blocks[tips[row].colour.rgb()].addRect(top.x() + tipGap, top.y(), stateBarWidth, bottom.y() - top.y());
            first = row + 1;
        }
    }
    for (const auto& [colour, path] : blocks) {
        painter.fillPath(path, QColor(colour));
    }
}

} // namespace

int tipMargin(const Panel& panel, int panelWidth) {
    const TipNames names = tipNames(panel, panelWidth);
    const QFontMetricsF metrics(names.font);
    double widest = 0;
    for (const QString& text : names.texts) {
        widest = std::max(widest, metrics.horizontalAdvance(text));
    }
    return static_cast<int>(std::ceil(nameIndent(*panel.tree) + widest + tipGap));
}

void paintTree(QPainter& painter, const Panel& panel, int panelWidth, const ToPixels& toPixels) {
    const TreeDrawing& tree = *panel.tree;
    paintBranches(painter, panel, toPixels);
    if (tree.tips.front().colour.isValid()) {
        paintStates(painter, panel, toPixels);
    }
    const TipNames names = tipNames(panel, panelWidth);
    for (std::size_t row = 0; row < names.texts.size(); ++row) {
        const QPointF tip = toPixels({tree.tips[row].x, static_cast<double>(row)});
        paintText(painter, tip + QPointF(nameIndent(tree), 0), names.texts[row], names.font);
    }
}

} // namespace ramify
