#include "present/figures/tree_drawing.h"

#include "present/figures/palette.h"

namespace ramify {

TreeDrawing drawingOf(const DatedTree& tree, const std::string& timeUnit) {
    TreeDrawing drawing{.scale = TreeDrawing::Scale::Ages, .unit = timeUnit};
    for (NodeId node = 0; node < tree.nodeCount(); ++node) {
        drawing.tree.parents.push_back(tree.parent(node));
        drawing.tree.lengths.push_back(tree.branchLength(node));
        drawing.ages.push_back(tree.age(node));
        if (tree.isTip(node)) {
            drawing.tree.labels.push_back(tree.label(node));
        }
    }
    return drawing;
}

TraitColumn traitColumn(const std::string& name, const TipStates& states, int firstColour) {
    TraitColumn column{name};
    for (int state = 0; state < states.stateCount(); ++state) {
        column.states.push_back({states.labels[state], stateColour(firstColour + state)});
    }
    if (states.uncertainCount() > 0) {
        column.states.push_back({"unknown or ambiguous", uncertainColour});
    }
    for (const StateSet tip : states.tips) {
        column.tips.push_back(knownState(tip) < 0 ? states.stateCount() : knownState(tip));
    }
    return column;
}

Style shiftStyle() {
    return {.colour = alertColour, .line = Qt::NoPen, .marker = Marker::Diamond, .markerSize = 11};
}

QColor supportColour(double support) {
    if (support >= 0.95) {
        return inkColour;
    }
    return support >= 0.5 ? blend(mutedColour, uncertainColour, 0.5) : alertColour;
}

} // namespace ramify
