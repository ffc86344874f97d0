#include "present/figures/tree_figures.h"

#include "present/figures/axes.h"
#include "present/figures/palette.h"
#include "present/figures/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

TreeDrawing drawingWithStates(const Dataset& dataset) {
    TreeDrawing drawing = drawingOf(dataset.tree, dataset.settings.timeUnit);
    if (dataset.states.hasTrait()) {
        drawing.traits = {traitColumn(dataset.traitName, dataset.states)};
    }
    return drawing;
}

/// Few distinct colours keep the vector files small, since each is one path.
double inSteps(double share, int steps) {
    return std::round(std::clamp(share, 0.0, 1.0) * steps) / steps;
}

Figure ancestralStatesFigure(const Dataset& dataset, const std::vector<std::vector<double>>& probabilities) {
    TreeDrawing drawing = drawingWithStates(dataset);
    drawing.valueName = "Probability of the likeliest state";
    for (NodeId node = 0; node < dataset.tree.nodeCount(); ++node) {
        const auto likeliest = std::ranges::max_element(probabilities, {}, [node](const auto& of) { return of[node]; });
        const QColor colour = stateColour(static_cast<int>(likeliest - probabilities.begin()));
        drawing.values.push_back((*likeliest)[node]);
        drawing.branchColours.push_back(
            blend(uncertainColour, colour, inSteps(2 * drawing.values.back() - 1, 8)).rgb());
    }
    return treeFigure({.name = "ancestral_states",
                       .title = "Ancestral states",
                       .caption = "Each branch has the colour of the likeliest state at its younger end, and fades "
                                  "to grey as the probability of that state falls to one half."},
                      std::move(drawing));
}

TreeDrawing paintedDrawing(const Dataset& dataset, const std::string& name, const std::vector<double>& values,
                           Range range) {
    TreeDrawing drawing = drawingWithStates(dataset);
    drawing.valueName = name;
    drawing.values = values;
    for (const double value : values) {
        drawing.branchColours.push_back(rampColour(inSteps((value - range.low) / (range.high - range.low), 32)).rgb());
    }
    return drawing;
}

Figure ancestralValuesFigure(const Dataset& dataset, const std::vector<double>& values) {
    const std::vector<double> known = dataset.states.sortedValues();
    TreeDrawing drawing = paintedDrawing(dataset, dataset.traitName, values, {known.front(), known.back()});
    drawing.traits.clear();
    return treeFigure({.name = "ancestral_values",
                       .title = "The trait across the tree",
                       .caption = "Each branch has the colour of the expected value at its younger end.",
                       .colourBar = ColourBar{dataset.traitName, known.front(), known.back()}},
                      std::move(drawing));
}

void addRateFigure(std::vector<Figure>& figures, const Dataset& dataset, const std::string& name,
                   const std::string& rate, const std::vector<double>& values, const std::vector<NodeId>& shifts,
                   const char* caption) {
    const double low = *std::min_element(values.begin(), values.end());
    const double high = *std::max_element(values.begin(), values.end());
    // The full ramp over a negligible range would show differences that are not there.
    if (high - low <= (dataset.states.hasTrait() ? 0.02 : 0.1) * std::max(std::abs(low), std::abs(high))) {
        return;
    }
    TreeDrawing drawing = paintedDrawing(dataset, rate, values, {low, high});
    drawing.shifts = shifts;
    figures.push_back(
        treeFigure({.name = name,
                    .title = rate + " across the tree",
                    .caption = caption,
                    .colourBar = ColourBar{fmt::format("{} {}", rate, rateUnit(dataset.settings.timeUnit)), low, high}},
                   std::move(drawing)));
}

/// Such rates change by factors, so their colours are on a logarithmic scale.
Figure branchRatesFigure(const Dataset& dataset, const NodeHistory& history) {
    // The full ramp over a narrow range would show differences that the intervals do not bear out.
    constexpr double leastRatio = 3;
    const auto [slowest, fastest] = std::ranges::minmax(history.speciation);
    const double padding = std::sqrt(std::max(1.0, leastRatio * slowest / fastest));
    const Range range{slowest / padding, fastest * padding};
    std::vector<double> logs(history.speciation.size());
    std::ranges::transform(history.speciation, logs.begin(), [](double rate) { return std::log(rate); });
    TreeDrawing drawing = paintedDrawing(dataset, "Speciation", logs, {std::log(range.low), std::log(range.high)});
    drawing.values = history.speciation;
    drawing.traits.clear();
    return treeFigure({.name = "speciation_tree",
                       .title = "Speciation across the tree",
                       .caption = "Each branch has the colour of its estimated rate at its younger end, on a "
                                  "logarithmic scale. The file nodes.csv has a 95% interval for each.",
                       .colourBar = ColourBar{fmt::format("Speciation {}", rateUnit(dataset.settings.timeUnit)),
                                              range.low, range.high}},
                      std::move(drawing));
}

} // namespace

Figure treeFigure(Figure heading, TreeDrawing drawing) {
    heading.tree = std::make_shared<const TreeDrawing>(std::move(drawing));
    return heading;
}

Figure treeFigure(const Dataset& dataset) {
    return treeFigure({.name = "tree",
                       .title = "Tree",
                       .caption = !dataset.states.hasTrait()
                                      ? "The tree as it is analysed."
                                      : "The tree as it is analysed, with the trait at each tip."},
                      drawingWithStates(dataset));
}

Figure treeFigure(const Tree& tree, const TipStates& states, bool dated, const std::string& timeUnit) {
    TreeDrawing drawing{.tree = tree,
                        .scale = dated ? TreeDrawing::Scale::Ages : TreeDrawing::Scale::Lengths,
                        .unit = dated ? timeUnit : ""};
    if (states.hasTrait()) {
        drawing.traits = {traitColumn("", states)};
    }
    return treeFigure({.name = "tree",
                       .title = "Tree",
                       .caption = std::string("The tree as the file has it.") +
                                  (dated ? "" : " It is not dated, so it has no time axis.")},
                      std::move(drawing));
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

std::vector<Figure> historyFigures(const Dataset& dataset, const NodeHistory& history,
                                   const std::vector<RateShift>& shifts) {
    if (!history.speciationLows.empty()) {
        return {branchRatesFigure(dataset, history)};
    }
    std::vector<Figure> figures;
    if (history.stateProbabilities.size() > 1) {
        figures.push_back(ancestralStatesFigure(dataset, history.stateProbabilities));
    }
    if (!history.values.empty()) {
        figures.push_back(ancestralValuesFigure(dataset, history.values));
    }
    if (!history.speciation.empty()) {
        const bool along = !history.branchSpeciation.empty();
        const std::vector<double>& speciation = along ? history.branchSpeciation : history.speciation;
        std::vector<double> net = along ? history.branchExtinction : history.extinction;
        std::ranges::transform(speciation, net, net.begin(), std::minus());
        std::vector<NodeId> nodes(shifts.size());
        std::ranges::transform(shifts, nodes.begin(), &RateShift::node);
        std::ranges::sort(nodes);
        const char* caption =
            along ? "Each branch has the colour of the posterior mean rate along it."
                  : "Each branch has the colour of the rate at its younger end. The bar at the tips shows their trait.";
        addRateFigure(figures, dataset, "speciation_tree", "Speciation", speciation, nodes, caption);
        addRateFigure(figures, dataset, "net_diversification_tree", "Net diversification", net, nodes, caption);
    }
    return figures;
}

} // namespace ramify
