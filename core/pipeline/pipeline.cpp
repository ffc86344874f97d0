#include "pipeline/pipeline.h"

#include "base/error.h"
#include "base/files.h"
#include "pipeline/cost.h"

#include <cassert>

namespace ramify {

namespace {

/// A dated run's sampling fraction is set from the data.
void checkBeforehand(PipelineRequest& request, const Job& job) {
    const StudyInput input(request.inference, {}, job);
    if (request.inference.clock) {
        request.inference.clock->sampling = checkedSampling(request, input, job);
        refuseImpossibleAges(request, input);
    }
    job.foresee(expectedCost(request, surveyOf(input.data, input.phylogram.has_value())));
}

} // namespace

std::string PipelineRequest::timeUnit() const {
    return inference.clock && inference.clock->relative() ? std::string(relativeTimeUnit) : rates.data.timeUnit;
}

PipelineResult runPipeline(PipelineRequest request, const std::filesystem::path& folder, Progress& progress,
                           const Job& job, const std::function<void(const PipelineResult&)>& preview,
                           const BoundListener& bounds) {
    static constexpr WarningKind unfinished{"unfinished", Gravity::Trees,
                                            "Mend any fault and run it again, which goes on from the checkpoints."};
    assert(!folder.empty() && (request.inference.clock || !request.ratesWanted));
    InferenceSettings& inference = request.inference;
    request.rates.data.treeFile = folder / sampleFileName;
    // The ages are in the unit of the calibrations, which the user chose.
    request.rates.data.timeScale = 1;
    request.rates.settings.seed = inference.seed;
    checkBeforehand(request, job.part(0, 0.01, "Checking the data"));
    inference.checkpoints = progress.folder.empty() ? "" : progress.folder / "checkpoints";

    const double treesEnd = request.ratesWanted ? 0.5 : 0.97;
    PipelineResult result{request.rates, inferTrees(inference, job.part(0.01, treesEnd, "Inferring trees"), bounds)};
    refuseImpossibleAge(request, result.inference);
    result.unfinished.emplace(unfinished, "The summary of these trees is not finished.");
    preview(result);
    writeFile(request.rates.data.treeFile, result.inference.trees);
    try {
        SummarySettings summary;
        summary.files = {request.rates.data.treeFile};
        summary.burnIn = request.rates.sample.burnIn = 0;
        summary.seed = inference.seed;
        result.summary.emplace(summariseSample(summary, job.part(treesEnd, treesEnd + 0.03, "Summarising")))
            .runs.front()
            .name = sampleFileName;
        if (request.ratesWanted) {
            result.unfinished.emplace(unfinished, "The rates across these trees are not finished.");
            preview(result);
            result.rates = mergeShards(
                {analyseShard(request.rates, {}, progress, job.part(treesEnd + 0.03, 1, "Estimating rates"))});
        }
        result.unfinished.reset();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        result.unfinished.emplace(
            unfinished, say("The trees were inferred and kept, but {}: {}",
                            result.summary ? "no rates could be estimated" : "could not be summarised", textOf(error)));
    }
    return result;
}

} // namespace ramify
