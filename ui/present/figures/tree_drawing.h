#pragma once

#include "base/fields.h"
#include "present/figures/figure.h"
#include "tree/tip_states.h"
#include "tree/tree.h"

#include <QColor>

#include <string>
#include <vector>

namespace ramify {

/// A trait, drawn as a column beside the tips.
struct TraitColumn {
    struct State {
        std::string label{};
        QColor colour{};

        RAMIFY_FIELDS(label, colour)
    };

    std::string name{};
    std::vector<State> states{};
    /// For each tip, an index into `states`.
    std::vector<int> tips{};

    RAMIFY_FIELDS(name, states, tips)
};

/// What a figure shows of a tree. Each list has an entry for every node of `tree`, or is empty; NaN stands for none.
struct TreeDrawing {
    /// Ages have a time axis and lengths a scale bar. A tree that lacks a length is drawn by its shape alone.
    enum class Scale { Ages, Lengths };
    struct AgeBar {
        double low = 0;
        double high = 0;

        RAMIFY_FIELDS(low, high)
    };

    Tree tree{};
    Scale scale = Scale::Lengths;
    /// Of ages or lengths, such as "Myr" or "substitutions per site". Empty where it is not known.
    std::string unit{};
    /// Without them, ages are measured back along the branches from the furthest tip.
    std::vector<double> ages{};
    /// The 95% interval of each age.
    std::vector<AgeBar> ageBars{};
    /// From 0 to 1.
    std::vector<double> supports{};
    /// Of the branch above each node.
    std::vector<QRgb> branchColours{};
    /// What the colours stand for, which the window gives for the branch under the pointer.
    std::string valueName{};
    std::vector<double> values{};
    std::vector<TraitColumn> traits{};
    /// The branches above these nodes, which are in ascending order, carry the mark of a shift.
    std::vector<NodeId> shifts{};

    RAMIFY_FIELDS(tree, scale, unit, ages, ageBars, supports, branchColours, valueName, values, traits, shifts)
};

TreeDrawing drawingOf(const DatedTree& tree, const std::string& timeUnit);

/// A measurement is shown by its quintiles. Tips that are unknown or ambiguous share a last, grey state. The
/// colours start at stateColour(`firstColour`), so that several columns can be told apart.
TraitColumn traitColumn(const std::string& name, const TipStates& states, int firstColour = 0);

Style shiftStyle();

/// The colour of a node's dot.
QColor supportColour(double support);

} // namespace ramify
