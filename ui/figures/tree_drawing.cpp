#include "figures/tree_drawing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

std::vector<double> distancesBack(const Tree& tree) {
    std::vector<double> back(tree.nodeCount(), 0);
    if (!std::all_of(tree.lengths.begin(), tree.lengths.end() - 1, [](double x) { return std::isfinite(x); })) {
        for (NodeId node = 0; node < tree.root(); ++node) {
            back[tree.parents[node]] = std::max(back[tree.parents[node]], back[node] + 1);
        }
        return back;
    }
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        back[node] = back[tree.parents[node]] - tree.lengths[node];
    }
    const double furthest = *std::min_element(back.begin(), back.end());
    for (double& distance : back) {
        distance -= furthest;
    }
    return back;
}

std::vector<NodeId> tipsFromTheTop(const Tree& tree) {
    std::vector<NodeId> sizes(tree.nodeCount(), 0);
    std::fill_n(sizes.begin(), tree.tipCount(), 1);
    for (NodeId node = 0; node < tree.root(); ++node) {
        sizes[tree.parents[node]] += sizes[node];
    }
    std::vector<NodeId> bySize(tree.root());
    std::iota(bySize.begin(), bySize.end(), 0);
    std::stable_sort(bySize.begin(), bySize.end(), [&](NodeId a, NodeId b) { return sizes[a] < sizes[b]; });

    std::vector<NodeId> firstRows(tree.nodeCount(), 0);
    std::vector<NodeId> filled(tree.nodeCount(), 0);
    for (const NodeId node : bySize) {
        firstRows[node] = filled[tree.parents[node]];
        filled[tree.parents[node]] += sizes[node];
    }
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        firstRows[node] += firstRows[tree.parents[node]];
    }
    std::vector<NodeId> tips(tree.tipCount());
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        tips[firstRows[tip]] = tip;
    }
    return tips;
}

/// The rows of a node's drawn children; for a drawn tip, its own.
struct RowSpan {
    int children = 0;
    double top = 0;
    double bottom = 0;

    double middle() const { return (top + bottom) / 2; }
    void add(double row) {
        top = children == 0 ? row : std::min(top, row);
        bottom = children == 0 ? row : std::max(bottom, row);
        ++children;
    }
};

} // namespace

TreeDrawing layOutTree(const Tree& tree, const NodeColours& branchColour, const NodeColours& tipColour) {
    const std::vector<double> xs = distancesBack(tree);
    const std::vector<NodeId> order = tipsFromTheTop(tree);
    TreeDrawing drawing;
    std::vector<RowSpan> spans(tree.nodeCount());
    // The first and the last tip are always among those drawn, so the crown is too.
    const std::int64_t rows = std::min(tree.tipCount(), TreeDrawing::mostTips);
    for (std::int64_t row = 0; row < rows; ++row) {
        const NodeId tip = order[row * (tree.tipCount() - 1) / std::max<std::int64_t>(rows - 1, 1)];
        spans[tip].add(static_cast<double>(row));
        drawing.tips.push_back({xs[tip], tree.labels[tip], tipColour(tip)});
    }
    for (NodeId node = 0; node < tree.root(); ++node) {
        if (spans[node].children > 0) {
            spans[tree.parents[node]].add(spans[node].middle());
        }
    }
    std::vector<NodeId> forkAbove(tree.nodeCount(), tree.root());
    const auto place = [&](NodeId node) { return QPointF(xs[node], spans[node].middle()); };
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        const NodeId parent = tree.parents[node];
        forkAbove[node] = spans[parent].children > 1 ? parent : forkAbove[parent];
        if (spans[node].children > (node < tree.tipCount() ? 0 : 1)) {
            drawing.branches.push_back({place(forkAbove[node]), place(node), branchColour(node)});
        }
    }
    return drawing;
}

} // namespace ramify
