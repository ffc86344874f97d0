#pragma once

#include "base/checksum.h"
#include "base/remark.h"
#include "phylogeny/mcmc/clock_settings.h"
#include "phylogeny/mcmc/unrooted_prior.h"
#include "phylogeny/subsplit/tree_distribution.h"
#include "phylogeny/vbpi/evidence.h"
#include "phylogeny/vbpi/trainer.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

namespace ramify {

enum class Effort { Quick, Thorough };
/// The sites are partitioned as the alignment's file says, not at all, or by their places in the codon.
enum class Partitioning { AsInFile, None, Codon };
/// A variational fit is made where a pilot finds that it will pay, or always, or never.
enum class FitUse { Auto, Always, Never };
/// Each list is in the order of its enumeration.
constexpr std::array<std::string_view, 2> effortNames{"quick", "thorough"};
constexpr std::array<std::string_view, 2> topologyGradientNames{"vimco", "rws"};
constexpr std::array<std::string_view, 2> branchFormNames{"split", "psp"};
constexpr std::array<std::string_view, 2> branchPriorNames{"gamma-dirichlet", "exponential"};
constexpr std::array<std::string_view, 3> partitioningNames{"auto", "none", "codon"};
constexpr std::array<std::string_view, 3> fitUseNames{"auto", "always", "never"};

constexpr std::size_t mostSeeds = 8;

struct InferenceSettings {
    std::vector<std::filesystem::path> alignments() const;
    std::vector<std::filesystem::path> starts() const;

    /// With `phylogram`, this is the file of that tree.
    std::filesystem::path alignment;
    /// Several are compared by Bayes factors, and the trees are those of the best. With none, each partition has the
    /// model that its file names, or else GTR+G or LG+G.
    std::vector<SubstitutionModel> models;
    Effort effort = Effort::Quick;
    /// Without one, the trees are unrooted.
    std::optional<ClockSettings> clock;
    TopologyGradient gradient = TopologyGradient::Vimco;
    BranchForm form = BranchForm::Psp;
    /// The share of the iterations over which the likelihood's power rises to 1; below 1.
    double annealing = 0;
    /// Independent fits, which are compared and pooled.
    std::size_t seeds = 2;
    /// Takes no notice of the sequences, to show what the priors alone say.
    bool priorOnly = false;
    /// The user's bootstrap or MCMC trees, which the support will hold.
    std::vector<std::filesystem::path> support;
    /// Reference runs, which are pooled.
    std::vector<std::filesystem::path> against;
    /// A saved fit to begin from, if not empty. The alignment may have other sites and further taxa.
    std::filesystem::path start;
    /// Checkpoints go into this folder, unless it is empty. A later run with the same data and settings goes on from
    /// them.
    std::filesystem::path checkpoints;
    std::uint64_t seed = 1;
    /// These are further genes, each with partitions of its own.
    std::vector<std::filesystem::path> moreAlignments;
    Partitioning partitioning = Partitioning::AsInFile;
    /// Unless this is empty, it has the partitions of the one alignment.
    std::filesystem::path partitionFile;
    /// These two count only without a clock. The outgroup roots the trees, and stays in them.
    BranchPrior branchPrior = BranchPrior::GammaDirichlet;
    std::vector<std::string> outgroup;
    /// Each list of tips is to be a clade.
    std::vector<std::vector<std::string>> clades;
    /// Unless they are empty, these have a tree of some of the taxa and one of all, whose groups every tree must have.
    std::filesystem::path backbone;
    std::filesystem::path topology;
    FitUse fit = FitUse::Auto;
    /// These saved fits, of other taxa, are merged with `start`.
    std::vector<std::filesystem::path> moreStarts;
    /// Unless this is empty, the chains of this saved fit go on sampling. The data, model and priors are as they were.
    std::filesystem::path resume;
    /// The data are the branch lengths of a tree, which came from this many sites. It needs a clock, and takes no
    /// model.
    bool phylogram = false;
    std::uint64_t phylogramSites = 0;

    bool operator==(const InferenceSettings&) const = default;

    RAMIFY_FIELDS(alignment, models, effort, clock, gradient, form, annealing, seeds, priorOnly, support, against,
                  start, checkpoints, seed, moreAlignments, partitioning, partitionFile, branchPrior, outgroup, clades,
                  backbone, topology, fit, moreStarts, resume, phylogram, phylogramSites)
};

struct CredibleValue {
    double median = 0;
    /// These hold 95%, as credibleInterval() places it.
    double low = 0;
    double high = 0;

    RAMIFY_FIELDS(median, low, high)
};

struct InferredParameter {
    /// These four are as in ReportedValue.
    std::string name;
    std::string title;
    std::string unit;
    int timePower = 0;
    CredibleValue exact;
    /// The central 50%.
    double lowerQuartile = 0;
    double upperQuartile = 0;
    double effectiveSize = 0;
    /// This is the estimate of the variational fit alone, before the sampler corrects it.
    CredibleValue variational;
    bool ofPartition = false;
    /// A few parameters have evenly spaced values along each seed's chain, for a plot.
    std::vector<std::vector<double>> traces;

    RAMIFY_FIELDS(name, title, unit, timePower, exact, lowerQuartile, upperQuartile, effectiveSize, variational,
                  ofPartition, traces)
};

/// Do the seeds tell the same story, and is the sample large enough?
struct SampleChecks {
    /// This is the largest difference in a clade's frequency between the seeds, or between the halves of one seed's
    /// sample.
    double largestSplitGap = 0;
    /// The least effective sample size of the log-likelihood, the parameters and the ages of the sure clades, and the
    /// title of the one that has it.
    double leastEffectiveSize = 0;
    std::string slowest;
    bool seedsAgree = false;
    bool largeEnough = false;

    bool passed() const { return seedsAgree && largeEnough; }

    RAMIFY_FIELDS(largestSplitGap, leastEffectiveSize, slowest, seedsAgree, largeEnough)
};

struct PartitionSummary {
    std::string name;
    std::size_t sites = 0;
    SubstitutionModel model;

    RAMIFY_FIELDS(name, sites, model)
};

struct ModelFit {
    /// This reads like "gtr+g", or "mixed" where the partitions have several.
    std::string modelName() const;

    /// This is that of the first partition.
    SubstitutionModel model;
    Evidence evidence;
    /// If not, its error is no guide either.
    bool evidenceReliable = false;
    std::vector<double> evidenceBySeed;
    /// Against the best model; NaN unless both evidences are reliable.
    double logBayesFactor = 0;
    SampleChecks checks;
    /// The share of the exact sample that is outside its own seed's support, and the support's number of choices.
    double outsideSupport = 0;
    std::size_t supportSize = 0;
    /// The independence sampler accepted this share of its proposals.
    double acceptance = 0;
    /// For each seed, the mean bound of every `iterationsPerBound` iterations.
    std::vector<std::vector<double>> bounds;
    /// The first is the log-likelihood.
    std::vector<InferredParameter> parameters;
    /// KL(reference || variational fit).
    std::optional<TreeDivergence> divergence;
    /// The seeds disagreed at first, and were fitted again from all their trees.
    bool refitted = false;
    /// There was a variational fit. Without one, the numbers that come from it are NaN.
    bool fitted = true;
    /// The chains made this many sweeps in all, after their burn-in.
    std::size_t sweeps = 0;
    /// There are none unless there are several.
    std::vector<PartitionSummary> partitions;

    RAMIFY_FIELDS(model, evidence, evidenceReliable, evidenceBySeed, logBayesFactor, checks, outsideSupport,
                  supportSize, acceptance, bounds, parameters, divergence, refitted, fitted, sweeps, partitions)
};

struct InferenceResult {
    const ModelFit& best() const { return fits.front(); }
    /// The seeds began from one earlier fit, and so are not wholly independent.
    bool sharedStarts() const { return best().refitted || !settings.start.empty(); }

    InferenceSettings settings;
    /// The alignment comes first.
    std::vector<InputFile> inputs;
    std::size_t taxa = 0;
    std::size_t sites = 0;
    std::size_t patterns = 0;
    /// The highest evidence first; or the most parameters, if any evidence is unreliable.
    std::vector<ModelFit> fits;
    /// The rest is of the best model.
    std::string priors;
    /// The verdict says in plain words whether the trees can be trusted.
    bool trusted = false;
    Text verdict;
    /// This is the one of the warnings that the verdict already states, if any.
    std::optional<Warning> verdictRepeats;
    Warnings warnings;
    Notes notes;
    /// The contents of two files: the exact sample as NEXUS, without the outgroup, and the fit for
    /// InferenceSettings::start. The fit is binary.
    std::string trees;
    std::size_t treeCount = 0;
    std::string savedFit;
    /// This is the contents of a log for Tracer.
    std::string trace;
    /// `trusted` is both of these. Without a clock the first is of the lengths and the parameters.
    bool agesTrusted = false;
    bool topologyTrusted = false;
    /// These read like "the clade of Homo and Pan".
    std::vector<std::string> constraints;

    RAMIFY_FIELDS(settings, inputs, taxa, sites, patterns, fits, priors, trusted, verdict, verdictRepeats, warnings,
                  notes, trees, treeCount, savedFit, trace, agesTrusted, topologyTrusted, constraints)
};

/// Gets a seed's bounds so far whenever they have grown, on any thread. A new fit begins them again.
using BoundListener = std::function<void(std::size_t seed, const std::vector<double>& bounds)>;

InferenceResult inferTrees(const InferenceSettings& settings, const Job& job, const BoundListener& listener = {});

/// For when the result is safe.
void discardCheckpoints(const InferenceSettings& settings);

/// The JSON has all but the files and the substitution models.
nlohmann::ordered_json toJson(const InferenceSettings& settings);
/// The keys are those of docs/reference/tree-output.md. A number that is infinite or missing is null.
nlohmann::ordered_json toJson(const InferenceResult& result);

} // namespace ramify
