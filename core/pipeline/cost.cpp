#include "pipeline/cost.h"

#include <algorithm>

namespace ramify {

Cost expectedCost(const PipelineRequest& request, const SequenceSurvey& survey) {
    const InferenceSettings& settings = request.inference;
    const auto taxa = static_cast<double>(survey.taxa.size());
    const double sequences =
        taxa * static_cast<double>(survey.patterns) * (survey.protein ? 10 : 1) * (settings.clock ? 1.5e-3 : 1e-3);
    const double trees = (survey.phylogram ? 0.025 * taxa : sequences) * (settings.effort == Effort::Thorough ? 5 : 1) *
                         static_cast<double>(std::max<std::size_t>(1, settings.models.size()));
    const TipStates trait = request.rates.data.traitFile.empty() ? TipStates() : TipStates{{"0", "1"}};
    Cost cost = request.ratesWanted ? expectedCost(request.rates, survey.taxa.size(), trait, request.rates.sample.trees)
                                    : Cost();
    cost.seconds += trees;
    cost.bytesPerThread += 600 * taxa * static_cast<double>(survey.patterns) * (survey.protein ? 5 : 1);
    return cost;
}

} // namespace ramify
