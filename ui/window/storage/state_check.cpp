#include "window/storage/state_check.h"

#include "base/files.h"
#include "base/serial.h"
#include "present/figures/tree_drawing.h"

#include <algorithm>

namespace ramify {
namespace {

template <typename Choice>
bool isUpTo(Choice choice, Choice last) {
    return choice >= Choice() && choice <= last;
}

void checkRows(const TextRows& rows, std::size_t width) {
    requireWellFormed(std::ranges::all_of(rows, [&](const auto& row) { return row.size() == width; }),
                      "a ragged table");
}

void checkDrawing(const TreeDrawing& drawing, const TreeStyle& style) {
    constexpr const char* fault = "a broken tree";
    const Tree& tree = drawing.tree;
    const std::size_t nodes = tree.parents.size();
    requireWellFormed(tree.tipCount() > 0 && tree.tipCount() <= tree.nodeCount() && tree.parents.back() == noNode &&
                          tree.lengths.size() == nodes,
                      fault);
    std::vector<bool> hasChild(nodes);
    for (NodeId node = 0; node < tree.nodeCount(); ++node) {
        requireWellFormed(hasChild[node] == (node >= tree.tipCount()), fault);
        if (node != tree.root()) {
            requireWellFormed(tree.parents[node] > node && tree.parents[node] < tree.nodeCount(), fault);
            hasChild[tree.parents[node]] = true;
        }
    }
    for (const std::size_t size : {drawing.ages.size(), drawing.ageBars.size(), drawing.supports.size(),
                                   drawing.branchColours.size(), drawing.values.size()}) {
        requireWellFormed(size == 0 || size == nodes, fault);
    }
    std::vector<TraitColumn> columns = drawing.traits;
    append(columns, drawing.otherTraits);
    for (const TraitColumn& trait : columns) {
        const auto known = [&](int state) { return state >= 0 && state < std::ssize(trait.states); };
        requireWellFormed(trait.tips.size() == tree.labels.size() && std::ranges::all_of(trait.tips, known), fault);
    }
    for (const NodeValues& layer : drawing.layers) {
        requireWellFormed(layer.values.size() == nodes && layer.range.low < layer.range.high, fault);
    }
    for (const std::vector<double>& chances : drawing.stateProbabilities) {
        requireWellFormed(chances.size() == nodes && !drawing.traits.empty() &&
                              drawing.traits[0].states.size() >= drawing.stateProbabilities.size(),
                          fault);
    }
    for (const NodeId node : style.collapsed) {
        requireWellFormed(node >= tree.tipCount() && node < tree.nodeCount(), fault);
    }
}

void checkStyle(const TreeStyle& style) {
    const auto isWithin = [](double value, double least, double most) { return value >= least && value <= most; };
    const TreeCamera& camera = style.camera;
    requireWellFormed(isUpTo(style.palette, Palette::Greys) && isWithin(style.lineWidth, 0.1, 10) &&
                          isWithin(camera.zoomX, 1, 1e7) && isWithin(camera.zoomY, 1, 1e7) &&
                          isWithin(camera.centre.x(), -1e3, 1e3) && isWithin(camera.centre.y(), -1e3, 1e3),
                      "an impossible style");
}

void checkBlock(const Block& block) {
    constexpr int mostColumns = 100;
    constexpr int tallestPanel = 100'000;
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
        requireWellFormed(isUpTo(paragraph->tone, Paragraph::Tone::Heading), "an unknown choice");
    } else if (const auto* facts = std::get_if<Facts>(&block)) {
        checkRows(facts->rows, 2);
    } else if (const auto* table = std::get_if<ResultTable>(&block)) {
        requireWellFormed(isPlainFileName(table->name) && !table->shown.empty(), "a broken table");
        checkRows(table->shown, table->shown.front().size());
    } else if (const auto* figure = std::get_if<Figure>(&block)) {
        const auto fits = [](const Panel& panel) { return panel.height >= 0 && panel.height <= tallestPanel; };
        requireWellFormed(isPlainFileName(figure->name) && figure->columns > 0 && figure->columns <= mostColumns &&
                              std::ranges::all_of(figure->panels, fits),
                          "a broken figure");
        if (figure->tree) {
            checkDrawing(*figure->tree, figure->treeStyle);
            checkStyle(figure->treeStyle);
        }
    }
}

void checkAnswer(const Answer& answer) {
    requireWellFormed(answer.document != nullptr, "an empty result");
    checkRows(answer.document->provenance.versions, 2);
    for (const Section& section : answer.document->sections) {
        std::ranges::for_each(section.blocks, checkBlock);
    }
}

} // namespace

void checkSettings(const ProjectSettings& settings) {
    const auto areKnown = [](const std::vector<Method>& methods) {
        return std::ranges::all_of(methods, [](Method method) { return isUpTo(method, Method::Posterior); });
    };
    const auto isKnown = [](const SubstitutionModel& model) {
        return isUpTo(model.matrix, SubstitutionModel::Matrix::Jtt);
    };
    requireWellFormed(areKnown(settings.rates.methods) && areKnown(settings.assessment.methods) &&
                          std::ranges::all_of(settings.inference.models, isKnown) &&
                          isUpTo(settings.inference.effort, Effort::Thorough) &&
                          isUpTo(settings.inference.partitioning, Partitioning::Codon) &&
                          isUpTo(settings.inference.branchPrior, BranchPrior::Exponential) &&
                          isUpTo(settings.inference.fit, FitUse::Never) &&
                          isUpTo(settings.summary.kind, SummaryKind::Majority) &&
                          isUpTo(settings.summary.estimator.value_or(TreeEstimator()), TreeEstimator::SbnEmAlpha),
                      "an unknown choice");
    const auto isGroup = [](const std::vector<std::string>& tie) { return tie.size() > 1; };
    requireWellFormed(std::ranges::all_of(settings.rates.constraints.ties, isGroup) && settings.sampleTrees > 0 &&
                          settings.summary.burnIn.value_or(0) >= 0 && settings.summary.burnIn.value_or(0) < 1 &&
                          settings.summary.topCount > 0 && settings.inference.trees > 0,
                      "impossible settings");
    requireWellFormed(std::ranges::none_of(settings.data.sampling.typed.clades,
                                           [](const CladeFraction& clade) { return clade.tips.empty(); }),
                      "a clade without tips");
    const std::vector<int>& ranges = settings.data.ranges;
    requireWellFormed(ranges.empty() || (settings.data.stateLabels.size() == 3 &&
                                         std::ranges::is_permutation(ranges, std::array{0, 1, 2})),
                      "impossible ranges");
    if (const std::optional<AgePrior>& age = settings.inference.clock.rootAge) {
        age->check();
    }
    for (const Calibration& calibration : settings.inference.clock.calibrations) {
        calibration.age.check();
    }
}

void checkState(const ProjectState& state) {
    checkSettings(state.settings);
    for (const auto& entry : state.results) {
        checkAnswer(entry.second);
    }
    int last = 0;
    for (const Analysis& analysis : state.analyses) {
        constexpr std::array<std::string_view, 6> tasks{"rates",   "comparison", "traits",
                                                        "summary", "inference",  "assessment"};
        requireWellFormed(std::exchange(last, analysis.id) < analysis.id && analysis.id < 1'000'000'000 &&
                              std::ranges::count(tasks, analysis.task) > 0,
                          "a broken list of analyses");
    }
    for (const auto& entry : state.paper.figures.trees) {
        checkStyle(entry.second);
    }
}

} // namespace ramify
