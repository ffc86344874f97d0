#include "data/inspection.h"

#include "base/parallel.h"
#include "data/preparation.h"
#include "io/file_format.h"
#include "tree/tree_shape.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ramify {
namespace {

/// Also sets `taxa` to a hash of the tips' names that does not depend on their order.
TreeEntry describeTree(const TreeFile& trees, std::size_t index, std::size_t& taxa) {
    TreeEntry entry{trees.record(index).name, 0, false, std::numeric_limits<double>::quiet_NaN()};
    try {
        const Tree tree = trees.tree(index).tree;
        const KeptTree whole(tree);
        entry.tips = tree.tipCount();
        entry.dated = tipLevel(whole).dated;
        entry.crownAge = whole.height;
        for (const std::string& label : tree.labels) {
            taxa += std::hash<std::string>()(label);
        }
    } catch (const InputError& error) {
        entry.error = error.what();
    }
    return entry;
}

std::string taxonDifference(const TreeFile& trees, std::size_t first, std::size_t other) {
    auto before = trees.tree(first).tree.labels;
    auto after = trees.tree(other).tree.labels;
    std::sort(before.begin(), before.end());
    std::sort(after.begin(), after.end());
    const auto onlyIn = [](const auto& these, const auto& those) {
        std::vector<std::string> names;
        std::set_difference(these.begin(), these.end(), those.begin(), those.end(), std::back_inserter(names));
        return names.empty() ? "none" : listed(names, 3);
    };
    return fmt::format("The trees are not one sample, since their tips differ: compared with tree {}, tree {} adds {} "
                       "and lacks {}.",
                       first + 1, other + 1, onlyIn(after, before), onlyIn(before, after));
}

struct Survey {
    std::vector<TreeEntry> entries;
    std::size_t firstReadable = 0;
    /// Empty if all trees have the same taxa.
    std::string taxonDifference;
};

Survey surveyTrees(const TreeFile& trees, const Job& job) {
    Survey survey{std::vector<TreeEntry>(trees.size()), 0, {}};
    std::vector<std::size_t> taxa(trees.size());
    parallelFor(trees.size(), job, [&](std::size_t i) { survey.entries[i] = describeTree(trees, i, taxa[i]); });
    while (!survey.entries[survey.firstReadable].error.empty()) {
        if (++survey.firstReadable == trees.size()) {
            throw InputError(survey.entries.front().error);
        }
    }
    for (std::size_t i = survey.firstReadable; i < trees.size() && survey.taxonDifference.empty(); ++i) {
        if (survey.entries[i].error.empty() && taxa[i] != taxa[survey.firstReadable]) {
            survey.taxonDifference = taxonDifference(trees, survey.firstReadable, i);
        }
    }
    return survey;
}

Inspection prepareShownTree(const TreeFile& trees, std::size_t index, const DataSettings& settings, const Job& job) {
    std::optional<TraitTable> table;
    try {
        if (!settings.traitFile.empty()) {
            table = loadTraitTable(settings, trees.tree(index).tree.labels, job);
        }
    } catch (const InputError& error) {
        Inspection inspection;
        inspection.shown = trees.tree(index).tree;
        inspection.notes = trees.notes();
        inspection.obstacle = Obstacle{error.what(), {}};
        return inspection;
    }
    return prepareTree(trees, index, table ? &*table : nullptr, settings);
}

} // namespace

std::string Obstacle::withRemedy() const {
    return repair.empty() ? message : fmt::format("{} The repair on offer (--repair): {}", message, repair);
}

FileKind recogniseFile(const std::filesystem::path& file, const Job& job) {
    const TextFile text = loadText(file, job);
    return recogniseFormat(text) == TextFormat::Table ? FileKind::Traits : FileKind::Trees;
}

Inspection inspect(const DataSettings& settings, const Job& job) {
    const TreeFile trees = loadTreeFile(settings.treeFile, job.part(0, 0.3, "Reading the trees"));
    const auto chosen = chosenTree(trees, settings);
    Survey survey = surveyTrees(trees, job.part(0.3, 0.8, "Reading the trees"));
    const bool sameTaxa = survey.taxonDifference.empty();
    const std::string error = chosen ? survey.entries[*chosen].error : "";

    // The choices are about one tree's tips, so they wait while it is open which of unrelated trees that is.
    DataSettings applied = settings;
    if ((!chosen && !sameTaxa) || !error.empty()) {
        applied = {};
        applied.treeFile = settings.treeFile;
    }
    Inspection inspection = prepareShownTree(trees, chosen && error.empty() ? *chosen : survey.firstReadable, applied,
                                             job.part(0.8, 1, "Reading the traits"));
    if (!error.empty()) {
        inspection.obstacle = Obstacle{error, {}};
    } else if (!chosen && (!inspection.obstacle || !sameTaxa)) {
        inspection.obstacle = unchosenTreeObstacle(trees);
    }
    if (inspection.obstacle) {
        inspection.dataset.reset();
    }
    if (!sameTaxa && !chosen) {
        inspection.notes.push_back(survey.taxonDifference);
    }
    inspection.trees = std::move(survey.entries);
    inspection.sameTaxa = sameTaxa;
    inspection.runs = trees.isTrace() ? trees.runCount() : 0;
    return inspection;
}

} // namespace ramify
