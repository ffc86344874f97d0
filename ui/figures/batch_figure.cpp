#include "figures/batch_figure.h"

#include "figures/axes.h"
#include "figures/palette.h"
#include "figures/rate_figures.h"
#include "figures/wording.h"

#include <algorithm>

namespace ramify {
namespace {

Panel quantityPanel(const std::vector<TreeEstimate>& batch, const Quantity& quantity, const Dataset& dataset) {
    constexpr std::size_t mostNamedTrees = 80;
    const bool named = batch.size() <= mostNamedTrees;
    std::vector<std::string> names;
    std::vector<std::pair<const Estimate*, double>> placed;
    std::vector<double> extent{0};
    for (const TreeEstimate& tree : batch) {
        if (const Estimate* found =
                tree.result ? findEstimate(*tree.result, tree.result->headline, quantity) : nullptr) {
            placed.emplace_back(found, named ? names.size() : tree.index + 1);
            extent.insert(extent.end(), {found->value, found->low, found->high});
        }
        names.push_back(treeTitle(tree));
    }
    Panel panel{.title = symbolOf(quantity, dataset.states.labels),
                .x = axisAround(extent, quantity.isRate() ? rateUnit(dataset.settings.timeUnit) : ""),
                .y = named ? rowAxis(names)
                           : Axis{.label = "Tree",
                                  .low = 0,
                                  .high = static_cast<double>(batch.back().index + 2),
                                  .reversed = true},
                .height = named ? 14 * static_cast<int>(batch.size()) : 240};
    const Style style{.colour = stateColour(quantity.state),
                      .width = named ? 1.5 : 0.4,
                      .marker = Marker::Circle,
                      .markerSize = named ? 6 : 2.5};
    for (const auto& [found, y] : placed) {
        addInterval(panel, found->value, found->low, found->high, y, style);
    }
    return panel;
}

} // namespace

std::string treeTitle(const TreeEstimate& tree) {
    return std::to_string(tree.index + 1) + (tree.name.empty() ? "" : ' ' + tree.name);
}

Figure batchFigure(const std::vector<TreeEstimate>& batch) {
    constexpr std::size_t mostPanels = 12;
    Figure figure{.name = "intervals",
                  .title = "Rates of each tree",
                  .caption = "The headline estimate with its 95% interval.",
                  .columns = 2};
    std::vector<std::string> drawn;
    for (const TreeEstimate& tree : batch) {
        if (!tree.result) {
            continue;
        }
        for (const Quantity& quantity : tree.result->quantities) {
            if (std::ranges::count(drawn, quantity.name) == 0) {
                drawn.push_back(quantity.name);
                if (drawn.size() <= mostPanels) {
                    figure.panels.push_back(quantityPanel(batch, quantity, tree.result->dataset));
                }
            }
        }
    }
    if (drawn.size() > mostPanels) {
        figure.caption += " The table has the remaining parameters.";
    }
    return figure;
}

} // namespace ramify
