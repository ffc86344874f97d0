#pragma once

#include "tree/tree.h"

#include <QColor>
#include <QPointF>

#include <functional>
#include <string>
#include <vector>

namespace ramify {

/// A rectangular tree, laid out with the smaller clade above. x is a node's distance back from the furthest tip,
/// which in a dated tree is its age, and y is the row, from 0 at the top.
struct TreeDrawing {
    /// More than any page resolves. A larger tree is drawn as the tree of evenly spaced tips.
    static constexpr NodeId mostTips = 10'000;

    struct Branch {
        QPointF parent;
        QPointF child;
        QColor colour;
    };
    struct Tip {
        double x = 0;
        std::string name;
        /// Invalid without a trait.
        QColor colour;
    };

    std::vector<Branch> branches;
    /// By row.
    std::vector<Tip> tips;
};

using NodeColours = std::function<QColor(NodeId)>;

/// A branch takes the colour of the node below it. Where any length is missing, only the shape is drawn.
TreeDrawing layOutTree(const Tree& tree, const NodeColours& branchColour, const NodeColours& tipColour);

} // namespace ramify
