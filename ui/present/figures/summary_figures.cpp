#include "present/figures/summary_figures.h"

#include "base/wording.h"
#include "present/figures/axes.h"
#include "present/figures/palette.h"
#include "present/figures/tree_figures.h"
#include "present/figures/tree_layout.h"
#include "present/figures/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

std::string summaryTimeUnit(const SampleSummary& summary, const std::string& named) {
    return summary.relativeAges ? std::string(relativeTimeUnit) : named;
}

std::vector<double> tipsBelow(const std::vector<NodeId>& parents, std::size_t tips) {
    std::vector<double> sizes(parents.size());
    std::fill_n(sizes.begin(), tips, 1);
    for (std::size_t node = 0; node + 1 < parents.size(); ++node) {
        sizes[parents[node]] += sizes[node];
    }
    return sizes;
}

/// As in the figure of the summary tree.
std::vector<double> taxonRows(const Tree& tree) {
    const TreeDrawing drawing{.tree = tree};
    const TreeLayout layout(drawing, {});
    std::vector<double> rows(tree.tipCount());
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        rows[tip] = layout[tip].firstRow;
    }
    return rows;
}

enum class OverlayScale { Ages, Depths, Shape };

std::vector<double> overlayPositions(const OverlaidTree& tree, const std::vector<double>& sizes, OverlayScale scale) {
    if (scale == OverlayScale::Shape) {
        return sizes;
    }
    std::vector<double> positions(sizes.size());
    for (std::size_t node = sizes.size() - 1; node-- > 0;) {
        positions[node] = positions[tree.parents[node]] + tree.lengths[node];
    }
    if (scale == OverlayScale::Ages) {
        const double present = std::ranges::max(positions);
        std::ranges::transform(positions, positions.begin(), [&](double depth) { return present - depth; });
    }
    return positions;
}

/// Returns the two ends of every branch. A node is level with the mean row of its taxa.
std::vector<QPointF> overlayLine(const OverlaidTree& tree, std::vector<double> rows, OverlayScale scale) {
    const std::vector<double> sizes = tipsBelow(tree.parents, rows.size());
    const std::vector<double> positions = overlayPositions(tree, sizes, scale);
    rows.resize(sizes.size());
    std::vector<QPointF> line;
    for (std::size_t node = 0; node + 1 < sizes.size(); ++node) {
        rows[tree.parents[node]] += rows[node];
    }
    for (NodeId node = 0; node + 1 < std::ssize(sizes); ++node) {
        for (const NodeId end : {node, tree.parents[node]}) {
            line.emplace_back(positions[end], rows[end] / sizes[end]);
        }
    }
    return line;
}

Panel runPairPanel(const SampleSummary& summary, std::size_t first, std::size_t second) {
    const auto axis = [](std::size_t run) {
        return Axis{.label = fmt::format("Frequency in run {}", run + 1), .low = -0.03, .high = 1.03};
    };
    Series clades{{}, markerStyle(translucent(inkColour, 0.55F), Marker::Circle, 4)};
    for (const CladeSupport& clade : summary.clades) {
        clades.points.emplace_back(clade.runFrequencies[first], clade.runFrequencies[second]);
    }
    return {.x = axis(first), .y = axis(second), .series = {{{{0, 0}, {1, 1}}, guideStyle()}, clades}, .height = 240};
}

} // namespace

Figure summaryTreeFigure(const SampleSummary& summary, const std::string& timeUnit) {
    const SummaryTree& tree = summary.summary;
    TreeDrawing drawing{.tree = tree.tree,
                        .scale = tree.ages.empty() ? TreeDrawing::Scale::Lengths : TreeDrawing::Scale::Ages,
                        .unit = summaryTimeUnit(summary, timeUnit),
                        .supports = std::vector<double>(tree.tree.nodeCount(), NAN)};
    for (const auto& [mean, low, high] : tree.ages) {
        const bool tip = std::ssize(drawing.ages) < tree.tree.tipCount();
        drawing.ages.push_back(mean);
        drawing.ageBars.push_back(tip ? TreeDrawing::AgeBar{NAN, NAN} : TreeDrawing::AgeBar{low, high});
    }
    for (const CladeSupport& clade : summary.clades) {
        if (clade.node != noNode) {
            drawing.supports[clade.node] = clade.frequency;
        }
    }
    return treeFigure(
        {.name = "summary_tree",
         .title = std::string(summaryKindTitles[static_cast<std::size_t>(summary.kind)]) + " tree",
         .caption = fmt::format("Support is a clade's frequency in the sample.{}{}",
                                tree.ages.empty() ? "" : " Ages are means, and bars are their 95% HPD intervals.",
                                summary.rooted ? "" : " The tree is unrooted, and its base means nothing.")},
        std::move(drawing));
}

Figure overlayFigure(const SampleSummary& summary, const std::string& timeUnit) {
    constexpr std::size_t mostNamedTaxa = 60;
    const bool measured =
        std::ranges::none_of(summary.overlay, [](const OverlaidTree& tree) { return tree.lengths.empty(); });
    const OverlayScale scale = !measured                      ? OverlayScale::Shape
                               : summary.summary.ages.empty() ? OverlayScale::Depths
                                                              : OverlayScale::Ages;
    const std::vector<double> rows = taxonRows(summary.summary.tree);
    const bool named = rows.size() <= mostNamedTaxa;
    std::vector<std::string> names(rows.size());
    for (std::size_t taxon = 0; taxon < rows.size(); ++taxon) {
        names[static_cast<std::size_t>(rows[taxon])] = summary.taxa[taxon];
    }
    Panel panel{.y = named ? rowAxis(names)
                           : Axis{.low = -1, .high = static_cast<double>(rows.size()), .reversed = true},
                .height = named ? std::max(160, 15 * static_cast<int>(rows.size())) : 520};
    panel.y.scale = named ? Axis::Scale::RowsOnRight : Axis::Scale::Hidden;
    std::vector<double> extent;
    for (const OverlaidTree& tree : summary.overlay) {
        // A branch that all the trees share comes out nearly solid.
        const auto opacity = static_cast<float>(1 - std::exp(-8 * tree.weight));
        panel.series.push_back(
            {overlayLine(tree, rows, scale),
             {.colour = translucent(inkColour, opacity), .width = named ? 0.8 : 0.4, .pairs = true}});
        const auto [left, right] = std::ranges::minmax(panel.series.back().points, {}, &QPointF::x);
        extent.insert(extent.end(), {left.x(), right.x()});
    }
    // The tips are on the right, as in the summary tree.
    panel.x = axisAround(extent, scale == OverlayScale::Ages ? ageLabel(summaryTimeUnit(summary, timeUnit))
                                 : measured                  ? "Branch length from the base"
                                                             : "");
    panel.x.reversed = scale != OverlayScale::Depths;
    panel.x.scale = measured ? Axis::Scale::Linear : Axis::Scale::Hidden;
    return {.name = "tree_overlay",
            .title = "Sampled trees, overlaid",
            .caption = fmt::format("{}, spread evenly over the sample. They are sharp where the sample is certain, and "
                                   "blurred where it is not.",
                                   counted(summary.overlay.size(), "tree")),
            .panels = {panel}};
}

Figure splitFrequenciesFigure(const SampleSummary& summary) {
    constexpr std::size_t mostRunsForAllPairs = 4;
    Figure figure{.name = "split_frequencies",
                  .title = "Split frequencies, run against run",
                  .caption = "Each point is a clade. Runs that agree put them all near the diagonal.",
                  .columns = 2};
    for (std::size_t second = 1; second < summary.runs.size(); ++second) {
        for (std::size_t first = 0; first < (summary.runs.size() > mostRunsForAllPairs ? 1 : second); ++first) {
            figure.panels.push_back(runPairPanel(summary, first, second));
        }
    }
    return figure;
}

} // namespace ramify
