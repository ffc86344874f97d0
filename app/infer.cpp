#include "analysis/study_json.h"
#include "analysis/study_words.h"
#include "base/error.h"
#include "data_options.h"
#include "inference_options.h"
#include "network_options.h"
#include "out_folder.h"
#include "pooled_output.h"
#include "rate_options.h"
#include "report/inference_sections.h"
#include "report/study_document.h"
#include "result_output.h"
#include "sample_run.h"
#include "summary/summary_files.h"

#include <QTemporaryDir>
#include <nlohmann/json.hpp>

namespace ramify {
namespace {

void addInferOptions(po::options_description& options) {
    addInferenceOptions(options);
    addSamplingOptions(options);
    options.add_options()("rates", "with a clock: go on to rates across the sample, as --traits does");
    addTraitOptions(options);
    addRateOptions(options);
    addTreeCountOption(options);
    addDeviceOption(options);
    addOutOption(options);
}

SequenceStudySettings studySettingsOf(const Arguments& arguments) {
    SequenceStudySettings settings;
    settings.inference = inferenceSettings(arguments);
    settings.data = dataSettings(arguments);
    settings.folder = arguments.get<std::string>("out");
    if (settings.inference.clock) {
        settings.sampling = samplingSettings(arguments);
    } else {
        arguments.refuse({"sampling", "total-species", "time-unit", "traits", "rates"}, datedTreesOnly);
    }
    if (arguments.has("traits") || arguments.has("rates")) {
        settings.rates = rateSettings(arguments);
        settings.trees = treeCountOf(arguments);
    } else {
        arguments.refuse({"trait", "merge", "drop", "drop-unknown", "model", "method", "network", "no-checks", "tie",
                          "fix", "trees"},
                         "is for rates, and needs --traits or --rates");
    }
    return settings;
}

void printStudy(const SequenceStudy& study) {
    printLine(study.inference.verdict);
    for (const TextRows& rows :
         {evidenceTable(study.inference).shown, inferredParametersTable(study).shown, inferenceDiagnostics(study)}) {
        printLine();
        printTable(rows);
    }
    if (study.summary) {
        printLine("\nSummary tree, with each clade's support:\n" + summaryNewick(*study.summary));
    }
    if (study.rates) {
        printLine();
        printPooledResult(*study.rates);
    }
}

void runInfer(const Arguments& arguments, const Job& job) {
    SequenceStudySettings settings = studySettingsOf(arguments);
    std::optional<QTemporaryDir> scratch;
    if (settings.folder.empty()) {
        if (!scratch.emplace().isValid()) {
            throw InputError("no temporary folder could be made for the trees. Name a folder with --out.");
        }
        settings.folder = scratch->path().toStdString();
        printNotes({"Only the summary tree will be printed. To keep the sample of trees, give --out DIR."});
    }
    // An earlier report would pass for that of the new trees if the run stopped before writing its own.
    const StudyListener listener{.replacing = [&] { discardReport(settings.folder); }};
    const SequenceStudy study = studySequences(settings, job.part(0, 0.9, "Inferring trees"), listener);
    if (arguments.json()) {
        printJson(toJson(study));
    } else {
        printStudy(study);
    }
    printNotes(study.inference.notes);
    printWarnings(study.inference.warnings);
    if (study.rates) {
        printNotes({traitFreePriorNote});
        printPooledAsides(*study.rates);
    }
    if (arguments.has("out")) {
        printAside("Trees", study.settings.data.treeFile.string());
    }
    // The sample and the fit are not among the report's files, which a later report in this folder would remove.
    writeOut(
        arguments, job, [&] { return studyDocument(study); },
        [&](const std::filesystem::path& folder) {
            return study.summary ? writeSummaryTrees(*study.summary, folder) : std::vector<std::string>();
        });
    discardUnfinishedWork(study);
    if (!study.failure.empty()) {
        throw InputError(failureSentence(study));
    }
}

[[maybe_unused]] const bool inferRegistered = registerCommand(
    {"infer", "ALIGNMENT", "Infers unrooted or dated trees from aligned DNA sequences, and rates across them",
     "ramify infer genes.fasta --clock relaxed --total-species 80 --traits traits.csv --out results", addInferOptions,
     runInfer});

} // namespace
} // namespace ramify
