#include "data/dataset.h"

#include "data/preparation.h"
#include "data/survey.h"

namespace ramify {

Dataset loadDataset(const DataSettings& settings, const Job& job) {
    const TreeFile trees = loadTreeFile(settings.treeFile, job.part(0, 0.5, "Reading the tree"));
    const auto index = chosenTree(trees, settings);
    if (!index) {
        throw InputError(
            unchosenTreeObstacle(trees, surveyTrees(trees, job.part(0.5, 1, "Reading the trees"))).message);
    }
    std::optional<TraitTable> table;
    if (!settings.traitFile.empty()) {
        table = loadTraitTable(settings, trees.tree(*index).tree.labels, job.part(0.5, 1, "Reading the traits"));
    }
    return datasetOf(prepareTree(trees, *index, table ? &*table : nullptr, settings));
}

} // namespace ramify
