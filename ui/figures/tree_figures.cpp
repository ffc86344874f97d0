#include "figures/tree_figures.h"

#include "figures/axes.h"
#include "figures/palette.h"
#include "figures/tree_drawing.h"
#include "figures/wording.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

Tree withLengths(const DatedTree& dated) {
    Tree tree;
    for (NodeId node = 0; node < dated.nodeCount(); ++node) {
        tree.parents.push_back(dated.parent(node));
        tree.lengths.push_back(dated.branchLength(node));
        if (dated.isTip(node)) {
            tree.labels.push_back(dated.label(node));
        }
    }
    return tree;
}

Panel treePanel(TreeDrawing drawing, const std::string& timeUnit) {
    constexpr int namedRow = 12;
    constexpr int mostNamed = 1000;
    const auto rows = static_cast<int>(drawing.tips.size());
    double oldest = 0;
    for (const TreeDrawing::Branch& branch : drawing.branches) {
        oldest = std::max({oldest, branch.parent.x(), branch.child.x()});
    }
    const int height = std::clamp(16 * rows, 120, 400);
    const double room = 0.5 + 0.01 * rows;
    return {.x = ageAxis(oldest > 0 ? oldest : 1, timeUnit),
            .y = {.low = -room, .high = rows - 1 + room, .scale = Axis::Scale::Hidden, .reversed = true},
            .tree = std::make_shared<const TreeDrawing>(std::move(drawing)),
            .height = height,
            .heightWithNames = rows <= mostNamed && namedRow * rows > height ? namedRow * rows : 0};
}

std::string thinningNote(NodeId tips) {
    return tips <= TreeDrawing::mostTips ? ""
                                         : fmt::format(" Of its {}, an evenly spaced {} are drawn.",
                                                       counted(tips, "tip"), counted(TreeDrawing::mostTips, "tip"));
}

std::vector<LegendEntry> stateLegend(const TipStates& states, const std::string& traitName) {
    std::vector<LegendEntry> legend;
    if (states.empty()) {
        return legend;
    }
    if (!traitName.empty()) {
        legend.push_back({traitName + ':', {.line = Qt::NoPen}});
    }
    const auto add = [&](const std::string& label, std::size_t tips, const QColor& colour) {
        legend.push_back({fmt::format("{} ({})", label, counted(tips, "tip")), markerStyle(colour, Marker::Swatch)});
    };
    const std::vector<std::size_t> counts = states.counts();
    for (int state = 0; state < states.stateCount(); ++state) {
        add(states.labels[state], counts[state], stateColour(state));
    }
    if (states.uncertainCount() > 0) {
        add("unknown or ambiguous", states.uncertainCount(), uncertainColour);
    }
    return legend;
}

NodeColours tipColours(const TipStates& states) {
    return [&states](NodeId tip) {
        if (states.empty()) {
            return QColor();
        }
        const int state = knownState(states.tips[tip]);
        return state < 0 ? uncertainColour : stateColour(state);
    };
}

QColor inkBranch(NodeId /*node*/) {
    return inkColour;
}

Figure paintedTree(const Dataset& dataset, Figure figure, const NodeColours& branchColour) {
    figure.caption += thinningNote(dataset.tree.tipCount());
    figure.panels = {treePanel(layOutTree(withLengths(dataset.tree), branchColour, tipColours(dataset.states)),
                               dataset.settings.timeUnit)};
    figure.legend = stateLegend(dataset.states, dataset.traitName);
    return figure;
}

/// Few distinct colours keep the vector files small, since each is one path.
double inSteps(double share, int steps) {
    return std::round(std::clamp(share, 0.0, 1.0) * steps) / steps;
}

Figure ancestralStatesFigure(const Dataset& dataset, const std::vector<std::vector<double>>& probabilities) {
    const auto colour = [&](NodeId node) {
        const auto likeliest = std::max_element(probabilities.begin(), probabilities.end(),
                                                [node](const auto& a, const auto& b) { return a[node] < b[node]; });
        return blend(uncertainColour, stateColour(static_cast<int>(likeliest - probabilities.begin())),
                     inSteps(2 * (*likeliest)[node] - 1, 8));
    };
    return paintedTree(dataset,
                       {.name = "ancestral_states",
                        .title = "Ancestral states",
                        .caption = "Each branch has the colour of the likeliest state at its younger end, and fades "
                                   "to grey as the probability of that state falls to one half."},
                       colour);
}

void addRateFigure(std::vector<Figure>& figures, const Dataset& dataset, const std::string& name,
                   const std::string& rate, const std::vector<double>& values) {
    const double low = *std::min_element(values.begin(), values.end());
    const double high = *std::max_element(values.begin(), values.end());
    // The full ramp over a negligible range would show differences that are not there.
    if (high - low <= 0.02 * std::max(std::abs(low), std::abs(high))) {
        return;
    }
    figures.push_back(paintedTree(
        dataset,
        {.name = name,
         .title = rate + " across the tree",
         .caption = "Each branch has the colour of the rate at its younger end. The bar at the tips shows their "
                    "states.",
         .colourBar = ColourBar{fmt::format("{} {}", rate, rateUnit(dataset.settings.timeUnit)), low, high}},
        [&](NodeId node) { return rampColour(inSteps((values[node] - low) / (high - low), 32)); }));
}

} // namespace

Figure treeFigure(const Dataset& dataset) {
    return paintedTree(dataset,
                       {.name = "tree",
                        .title = "Tree",
                        .caption = dataset.states.empty() ? "The tree as it is analysed."
                                                          : "The tree as it is analysed, with the state of each tip."},
                       inkBranch);
}

Figure treeFigure(const Tree& tree, const TipStates& states, bool dated, const std::string& timeUnit) {
    Panel panel = treePanel(layOutTree(tree, inkBranch, tipColours(states)), timeUnit);
    std::string caption = "The tree as the file has it.";
    if (!dated) {
        panel.x.scale = Axis::Scale::Hidden;
        caption += " It is not dated, so it has no time axis.";
    }
    return {.name = "tree",
            .title = "Tree",
            .caption = caption + thinningNote(tree.tipCount()),
            .panels = {panel},
            .legend = stateLegend(states, "")};
}

Figure lineagesFigure(const Dataset& dataset) {
    const DatedTree& tree = dataset.tree;
    Series steps{{{tree.crownAge(), 2}}, {.colour = inkColour}};
    // Steps of less than 0.5% are too small to see.
    for (NodeId lineages = 3; lineages <= tree.tipCount(); lineages += 1 + lineages / 200) {
        const double age = tree.age(tree.root() + 2 - lineages);
        steps.points.emplace_back(age, steps.points.back().y());
        steps.points.emplace_back(age, lineages);
    }
    steps.points.emplace_back(0, tree.tipCount());
    return {.name = "lineages",
            .title = "Lineages through time",
            .caption = "The number of lineages that have descendants in the tree, on a logarithmic scale.",
            .panels = {{.x = ageAxis(tree.crownAge(), dataset.settings.timeUnit),
                        .y = countAxis("Lineages", 2, tree.tipCount()),
                        .series = {steps},
                        .height = 220}}};
}

std::vector<Figure> historyFigures(const Dataset& dataset, const NodeHistory& history) {
    std::vector<Figure> figures;
    if (history.stateProbabilities.size() > 1) {
        figures.push_back(ancestralStatesFigure(dataset, history.stateProbabilities));
    }
    if (!history.speciation.empty()) {
        std::vector<double> net(history.speciation.size());
        std::transform(history.speciation.begin(), history.speciation.end(), history.extinction.begin(), net.begin(),
                       std::minus<>());
        addRateFigure(figures, dataset, "speciation_tree", "Speciation", history.speciation);
        addRateFigure(figures, dataset, "net_diversification_tree", "Net diversification", net);
    }
    return figures;
}

} // namespace ramify
