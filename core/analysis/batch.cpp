#include "analysis/batch.h"

#include "base/error.h"
#include "base/parallel.h"
#include "data/dataset_series.h"
#include "data/survey.h"

namespace ramify {

std::vector<TreeEstimate> estimateEachTree(const DataSettings& data, const EstimateSettings& settings, const Job& job) {
    const DatasetSeries series(data, OneState::Refuse, job.part(0, 0.02, "Reading the trees"));
    const std::vector<std::size_t> indices = series.indices();
    if (!settings.sampling.totalSpecies.empty() && indices.size() > 1 &&
        !surveyTrees(series.trees(), job.quiet()).taxonDifference.empty()) {
        throw InputError({series.trees().name()}, "the trees have different tips, so one total of species cannot hold "
                                                  "for all. Give a sampling fraction, or analyse them one by one.");
    }
    std::vector<TreeEstimate> estimates(indices.size());
    parallelFor(indices.size(), job.part(0.02, 1, "Analysing the trees"), [&](std::size_t place) {
        const TreeOutcome outcome = series.outcome(indices[place]);
        TreeEstimate& tree = estimates[place] = {outcome.index, outcome.name, std::nullopt, outcome.error};
        try {
            if (series.trees().isBurnIn(outcome.index)) {
                tree.error = "left out as burn-in";
            } else if (outcome.dataset) {
                tree.result = estimate(*outcome.dataset, settings, job.quiet());
            }
        } catch (const InputError& error) {
            tree.error = error.what();
        }
    });
    return estimates;
}

} // namespace ramify
