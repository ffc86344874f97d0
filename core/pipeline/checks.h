#pragma once

#include "phylogeny/inference/given_trees.h"
#include "pipeline/pipeline.h"

namespace ramify {

/// This is what the window needs to know of the files before a run.
struct SequenceSurvey {
    /// The taxa are sorted.
    std::vector<std::string> taxa{};
    std::size_t sites = 0;
    /// These columns of the table could be the trait.
    std::vector<std::string> traitColumns{};
    std::vector<InputFile> inputs{};
    std::size_t partitions = 0;
    bool protein = false;
    /// The file is a tree to date, and has no sites.
    bool phylogram = false;
    /// This is that tree, or a rough one of the sequences, on which clades can be picked.
    std::optional<Phylogeny> sketch{};
    /// This many columns differ, over all the partitions.
    std::size_t patterns = 0;
};

/// The survey has no sketch, and nothing of a table.
SequenceSurvey surveyOf(const SequenceData& sequences, bool phylogram);
/// Only the settings' files of sequences and their partitions count.
SequenceSurvey surveySequences(const InferenceSettings& settings, const DataSettings& data, const Job& job);

/// Returns the share of the ingroup's species that the alignment holds. A table, sampling or model that would fail
/// once the trees are there is an InputError now.
double checkedSampling(const PipelineRequest& request, const StudyInput& input, const Job& job);

/// An age beyond the Earth's, where the unit is millions of years, is an InputError that gives the likely cause. The
/// first checks the priors, and the least age that the clock rate and the sequences imply. The second checks the trees.
void refuseImpossibleAges(const PipelineRequest& request, const StudyInput& input);
void refuseImpossibleAge(const PipelineRequest& request, const InferenceResult& inference);

} // namespace ramify
