#include "analysis/sequence_study.h"

#include "analysis/impossible_ages.h"
#include "analysis/study_checks.h"
#include "analysis/study_words.h"
#include "base/error.h"
#include "base/files.h"
#include "io/tree_index.h"
#include "io/untrusted_trees.h"

#include <algorithm>
#include <cassert>

namespace ramify {
namespace {

bool sameFile(const std::filesystem::path& first, const std::filesystem::path& second) {
    std::error_code absent;
    return std::filesystem::equivalent(first, second, absent);
}

/// Makes sure that the results can be written, and that they overwrite nothing that the run reads.
void prepareStudyFolder(SequenceStudySettings& settings) {
    InferenceSettings& inference = settings.inference;
    std::vector<std::filesystem::path> inputs{inference.alignment, settings.data.traitFile};
    inputs.insert(inputs.end(), inference.support.begin(), inference.support.end());
    inputs.insert(inputs.end(), inference.against.begin(), inference.against.end());
    for (const char* name : {sampleFileName, fitFileName}) {
        const std::filesystem::path file = settings.folder / name;
        const AtomicFile trial(file);
        if (std::error_code absent; std::filesystem::is_directory(file, absent)) {
            throw InputError({file.string()}, "is a folder, where a result is to be written.");
        }
        if (std::ranges::any_of(inputs, [&](const std::filesystem::path& input) { return sameFile(input, file); })) {
            throw InputError({file.string()}, "is an input, and the result would overwrite it. Choose another folder "
                                              "for the result, or copy the file first.");
        }
    }
    if (sameFile(inference.start, settings.folder / fitFileName)) {
        const std::string earlier = readBytes(inference.start);
        inference.start = settings.folder / "start.fit";
        writeFile(inference.start, earlier);
    }
    inference.checkpoints = settings.folder / "checkpoints";
}

void writeInferredFiles(InferenceResult& result, const std::filesystem::path& folder) {
    if (!result.trusted || result.settings.priorOnly) {
        result.trees.insert(result.trees.find('\n') + 1, untrustedTreesComment);
    }
    writeFile(folder / sampleFileName, result.trees);
    writeFile(folder / fitFileName, result.savedFit);
}

/// What was noted on reading the sample back says nothing new, and its path would make equal results differ.
void dropNotesOnFile(std::vector<std::string>& notes, const std::filesystem::path& file) {
    std::erase_if(notes, [&](const std::string& note) { return note.starts_with(file.string()); });
}

} // namespace

SequenceStudy studySequences(const SequenceStudySettings& settings, const Job& job, const StudyListener& listener) {
    assert(!settings.folder.empty() && (settings.inference.clock || !settings.rates));
    SequenceStudy study{settings, {}};
    SequenceStudySettings& used = study.settings;
    used.data.treeFile = used.folder / sampleFileName;
    if (used.rates) {
        used.rates->sampling = used.sampling;
        used.rates->seed = used.inference.seed;
    }
    if (used.inference.clock) {
        used.inference.clock->sampling = checkedSampling(used, job.part(0, 0.01, "Checking the data"));
    }
    refuseImpossibleAges(used, job.quiet());
    prepareStudyFolder(used);

    const double treesEnd = used.rates ? 0.5 : 0.97;
    study.inference = inferTrees(used.inference, job.part(0.01, treesEnd, "Inferring trees"), listener.bounds);
    refuseImpossibleAge(study);
    nameSlowestParameter(study);
    if (listener.replacing) {
        listener.replacing();
    }
    writeInferredFiles(study.inference, used.folder);
    try {
        SummarySettings summary;
        summary.files = {used.data.treeFile};
        summary.seed = used.inference.seed;
        SampleSummary& summarised =
            study.summary.emplace(summariseSample(summary, job.part(treesEnd, treesEnd + 0.03, "Summarising")));
        summarised.runs.front().name = sampleFileName;
        dropNotesOnFile(summarised.notes, used.data.treeFile);
        if (used.rates) {
            if (listener.trees) {
                listener.trees(study);
            }
            PooledResult& rates =
                study.rates.emplace(analyseSample(used.data, {.trees = used.trees}, {*used.rates}, used.folder,
                                                  job.part(treesEnd + 0.03, 1, "Estimating rates")));
            dropNotesOnFile(rates.overall.dataset.notes, used.data.treeFile);
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        study.failure = error.what();
    }
    return study;
}

void discardUnfinishedWork(const SequenceStudy& study) {
    if (study.failure.empty()) {
        discardCheckpoints(study.settings.inference);
    }
    if (study.rates) {
        discardProgress(study.rates->progress);
    }
}

std::string timeUnitOf(const SequenceStudySettings& settings) {
    const std::optional<ClockSettings>& clock = settings.inference.clock;
    return clock && clock->relative() ? std::string(relativeTimeUnit) : settings.data.timeUnit;
}

} // namespace ramify
