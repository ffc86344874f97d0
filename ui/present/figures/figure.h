#pragma once

#include "base/fields.h"
#include "data/marks.h"
#include "present/figures/tree_style.h"
#include "tree/dated_tree.h"

#include <QColor>
#include <QPointF>

#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ramify {

enum class Marker { None, Circle, Square, Diamond, Swatch, Ringed };

/// Sizes are in pixels of 1/96 inch, on the screen and on paper alike.
struct Style {
    QColor colour{};
    Qt::PenStyle line = Qt::SolidLine;
    double width = 1.5;
    Marker marker = Marker::None;
    double markerSize = 7;
    /// Fills the polygon that the points span. Invalid for none.
    QColor fill{};

    /// Each two points are a line of their own.
    bool pairs = false;

    RAMIFY_FIELDS(colour, line, width, marker, markerSize, fill, pairs)
};

/// Points in the axes' own units. They must lie within the axes, because Qt's SVG writer does not clip.
struct Series {
    std::vector<QPointF> points{};
    Style style{};
    /// The line ends in an arrowhead.
    bool arrow = false;
    /// This is the label of its entry in a legend, by which the user can hide it. It is empty if it has none.
    std::string key{};

    RAMIFY_FIELDS(points, style, arrow, key)
};

struct Tick {
    double position = 0;
    std::string label{};

    RAMIFY_FIELDS(position, label)
};

struct Axis {
    /// Rows: one named row for each tick, and no line. The names are on the left, or on the right.
    enum class Scale { Linear, Logarithmic, Rows, Hidden, RowsOnRight };

    bool hasRows() const { return scale == Scale::Rows || scale == Scale::RowsOnRight; }

    std::string label{};
    double low = 0;
    double high = 1;
    Scale scale = Scale::Linear;
    bool reversed = false;
    /// Empty for round numbers.
    std::vector<Tick> ticks{};

    RAMIFY_FIELDS(label, low, high, scale, reversed, ticks)
};

struct LegendEntry {
    std::string label{};
    Style style{};

    RAMIFY_FIELDS(label, style)
};

/// This is the key to rampColour().
struct ColourBar {
    std::string label{};
    double low = 0;
    double high = 1;
    bool logarithmic = false;
    Palette palette = Palette::Magma;

    /// Returns where a value lies, from 0 at the low end to 1 at the high end.
    double shareOf(double value) const {
        return logarithmic ? std::log(std::max(value, low) / low) / std::log(high / low) : (value - low) / (high - low);
    }

    RAMIFY_FIELDS(label, low, high, logarithmic, palette)
};

struct TreeDrawing;

struct Panel {
    std::string title{};
    Axis x{};
    Axis y{};
    std::vector<Series> series{};
    std::vector<LegendEntry> legend{};
    /// Of the area between the axes.
    int height = 150;

    RAMIFY_FIELDS(title, x, y, series, legend, height)
};

/// What a figure shows, as a plain value that any thread may make. figure_painter.h draws it on every device.
struct Figure {
    /// Two columns of a journal: 180 mm.
    static constexpr int printWidth = 680;

    /// The stem of its files.
    std::string name{};
    std::string title{};
    std::string caption{};
    /// The panels fill rows of this many.
    int columns = 1;
    std::vector<Panel> panels{};
    std::vector<LegendEntry> legend{};
    std::optional<ColourBar> colourBar{};
    /// Takes the place of the panels. Shared only because it is large: see tree_drawing.h.
    std::shared_ptr<const TreeDrawing> tree{};
    TreeStyle treeStyle{};
    /// stateColour() gives its series and legends the colours of these states, in their order.
    std::vector<std::string> states{};
    /// A tree is drawn with these.
    Marks marks{};

    RAMIFY_FIELDS(name, title, caption, columns, panels, legend, colourBar, tree, treeStyle, states, marks)
};

} // namespace ramify
