#include "present/figures/tree_drawing.h"

#include "base/range.h"
#include "present/figures/palette.h"

#include <fmt/core.h>

#include <algorithm>

namespace ramify {
namespace {

TraitColumn measuredColumn(const std::string& name, const TipStates& trait, const QColor& colour) {
    const std::vector<double> values = trait.sortedValues();
    const int steps = values.empty() ? 0 : 5;
    const Range range = values.empty() ? Range() : Range{values.front(), values.back()};
    TraitColumn column{name};
    for (int step = 0; step < steps; ++step) {
        const QColor shade =
            step < 3 ? blend(Qt::white, colour, (step + 1.0) / 3) : blend(colour, inkColour, (step - 2) * 0.42);
        column.states.push_back(
            {fmt::format("{:.3g} to {:.3g}", range.at(1.0 * step / steps), range.at((step + 1.0) / steps)), shade});
    }
    if (trait.uncertainCount() > 0) {
        column.states.push_back({"unknown", uncertainColour});
    }
    for (const Measurement& tip : trait.measurements) {
        const double share = (tip.value - range.low) / (range.high - range.low + 1e-300);
        column.tips.push_back(tip.isKnown() ? std::min(steps - 1, static_cast<int>(share * steps)) : steps);
    }
    return column;
}

} // namespace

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
    if (states.isMeasured()) {
        return measuredColumn(name, states, stateColour(firstColour));
    }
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
