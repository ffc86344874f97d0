#include "pipeline/checks.h"

#include "base/error.h"
#include "base/wording.h"
#include "data/dataset.h"
#include "data/inspection.h"
#include "data/preparation.h"
#include "io/nexus_writer.h"
#include "io/remedies.h"
#include "io/words.h"
#include "phylogeny/inference/given_trees.h"
#include "phylogeny/mcmc/starting_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace ramify {
namespace {

/// A dated ladder, which stands in for the trees that are yet to be inferred.
TreeFile standInTree(const std::vector<std::string>& taxa, const std::string& fileName, const Job& job) {
    std::string newick = std::string(taxa.size() - 1, '(') + nexusWord(taxa.front());
    for (std::size_t age = 1; age < taxa.size(); ++age) {
        newick += fmt::format(":1,{}:{})", nexusWord(taxa[age]), age);
    }
    return {{fileName, nexusHeading(taxa, false) + nexusTreeLine("ladder", true, newick + ';') + nexusEnding}, job};
}

/// Near misses, and rows that go on where a sequence's name ends, as one does whose line in FASTA was cut short.
std::vector<std::string> likelyMatches(const JoinPreview& join) {
    std::map<std::string, std::string> rowsByTip;
    for (const auto& [name, tip] : join.suggestions) {
        rowsByTip[tip] = name;
    }
    std::map<std::string, std::string> rowsByKey;
    for (const std::string& row : join.rowsWithoutTip) {
        rowsByKey[nameKey(row)] = row;
    }
    for (const std::string& tip : join.tipsWithoutRow) {
        const std::string beginning = nameKey(tip) + ' ';
        if (const auto row = rowsByKey.lower_bound(beginning);
            row != rowsByKey.end() && row->first.starts_with(beginning)) {
            rowsByTip.try_emplace(tip, row->second);
        }
    }
    std::vector<std::string> pairs;
    pairs.reserve(rowsByTip.size());
    for (const auto& [tip, row] : rowsByTip) {
        pairs.push_back(fmt::format("{} for {}", row, tip));
    }
    return pairs;
}

/// A few species without a row are merely of unknown state.
void refuseMismatch(const JoinPreview& join, const std::string& table) {
    if (const std::vector<std::string> pairs = likelyMatches(join); !pairs.empty()) {
        const bool allAtOnce = !findNearMisses(join.rowsWithoutTip, join.tipsWithoutRow).unambiguous.empty();
        throw InputError({table},
                         "may have {}. Confirm such names {}one by one{}, or if they are other species, give each of "
                         "those sequences a row with the state ?, for unknown.",
                         listed(pairs), allAtOnce ? say("all at once{} or ", Setting{"confirm-names"}) : Text(),
                         Setting{"rename"});
    }
    if (join.tipsWithoutRow.size() > join.matched) {
        throw InputError({table}, fmt::format("has no row for most of the sequences: {}. Make the names match the "
                                              "alignment's, or give those a row with the state ?, for unknown.",
                                              listed(join.tipsWithoutRow)));
    }
}

/// Each tip of known state stands for 1 / its state's fraction of species.
double overallFraction(const std::vector<double>& fractions, const Dataset& dataset, const TipStates& beforeDropping) {
    const std::vector<std::size_t> counts = beforeDropping.counts();
    double tips = 0;
    double species = 0;
    for (std::size_t state = 0; state < fractions.size(); ++state) {
        const auto label = std::ranges::find(beforeDropping.labels, dataset.states.labels[state]);
        const auto count = static_cast<double>(counts[label - beforeDropping.labels.begin()]);
        tips += count;
        species += count / fractions[state];
    }
    return tips / species;
}

constexpr const char* ratePerYearCause =
    "The clock rate is probably per year: multiply it by a million, to give it per million years.";
constexpr const char* agesInYearsCause = "Ages were probably given in years: divide them by a million.";

/// `claim` ends where the age follows.
void refuseBeyondEarth(const std::string& claim, double age, const std::string& unit, std::string_view cause) {
    if (age > earthAge && megayearsIn(unit) == 1) {
        throw InputError(fmt::format("{} {:.4g} {}, which is older than the Earth. {}", claim, age, unit, cause));
    }
}

/// The height is in substitutions per site: half the largest share of sites at which the first taxon differs from
/// another.
double leastRootHeight(const SequenceData& data, const std::vector<NodeId>& taxa) {
    double most = 0;
    for (const NodeId taxon : taxa) {
        double differences = 0;
        for (const auto& [name, patterns, model] : data.partitions) {
            for (std::size_t pattern = 0; pattern < patterns->count(); ++pattern) {
                if ((patterns->row(taxa.front())[pattern] & patterns->row(taxon)[pattern]) == 0) {
                    differences += patterns->weights()[pattern];
                }
            }
        }
        most = std::max(most, differences);
    }
    return most / static_cast<double>(2 * data.sites);
}

/// A larger tree would keep the user waiting, and be too large to pick from.
std::optional<Phylogeny> parsimonyTree(const SequenceData& data, const Job& job) {
    constexpr std::size_t mostTaxa = 600;
    if (data.taxa.size() > mostTaxa) {
        return std::nullopt;
    }
    const SequenceModel model = data.modelWith({});
    const ClockPrior prior({.relaxed = true}, data.taxa, model.parameterCount());
    const TreePosterior posterior{model, prior};
    Random random(1);
    return TreeBuilder(posterior).build(random, job);
}

} // namespace

SequenceSurvey surveyOf(const SequenceData& sequences, bool phylogram) {
    return {.taxa = sequences.taxa,
            .sites = sequences.sites,
            .inputs = sequences.inputs,
            .partitions = sequences.partitions.size(),
            .protein = std::ranges::any_of(sequences.partitions,
                                           [](const Partition& partition) { return partition.model.ofProtein(); }),
            .phylogram = phylogram,
            .patterns = phylogram ? 0 : sequences.modelWith({}).patternCount()};
}

SequenceSurvey surveySequences(const InferenceSettings& settings, const DataSettings& data, const Job& job) {
    const bool phylogram = recogniseFile(settings.alignment, job) == FileKind::Trees;
    SequenceData sequences = phylogram ? SequenceData() : loadSequences(settings, {}, job);
    std::optional<Phylogeny> sketch =
        phylogram ? phylogramOf(settings.alignment, sequences, job).tree : parsimonyTree(sequences, job);
    SequenceSurvey survey = surveyOf(sequences, phylogram);
    survey.sketch = std::move(sketch);
    if (const std::optional<TraitTable> table = loadTraitTable(data, survey.taxa, job)) {
        survey.inputs.push_back(table->input);
        for (const std::size_t column : table->traitColumns) {
            survey.traitColumns.push_back(table->columns[column]);
        }
    }
    return survey;
}

double checkedSampling(const PipelineRequest& request, const StudyInput& input, const Job& job) {
    const InferenceSettings& inference = request.inference;
    const std::vector<std::string>& taxa = input.data.taxa;
    ClockSettings clock = inference.clock.value_or(ClockSettings());
    clock.sampling = 1;
    const std::vector<NodeId> numbers = ClockTaxa(clock, taxa).ingroup;
    std::vector<std::string> ingroup(numbers.size());
    std::ranges::transform(numbers, ingroup.begin(), [&](NodeId taxon) { return taxa[taxon]; });

    const std::optional<TraitTable> table = loadTraitTable(request.rates.data, ingroup, job);
    const Inspection inspection = prepareTree(standInTree(ingroup, inference.alignment.string(), job), 0,
                                              table ? &*table : nullptr, request.rates.data);
    const Dataset dataset = datasetOf(inspection);
    if (table && inspection.join) {
        refuseMismatch(*inspection.join, table->file);
    }
    samplingFractions(dataset, request.rates.settings.sampling);
    if (request.ratesWanted) {
        checkSettings(dataset, request.rates.settings);
    }

    const std::vector<double>& fractions = request.rates.settings.sampling.fractions;
    const std::vector<double>& totals = request.rates.settings.sampling.totalSpecies;
    if (!fractions.empty()) {
        return fractions.size() == 1 ? fractions[0] : overallFraction(fractions, dataset, inspection.shownStates);
    }
    const double total = std::reduce(totals.begin(), totals.end());
    if (total < static_cast<double>(ingroup.size())) {
        throw InputError(fmt::format("a total of {} species is impossible: the ingroup alone has {}. Keep one "
                                     "sequence of each species in the alignment.",
                                     total, counted(ingroup.size(), "sequence")));
    }
    return static_cast<double>(ingroup.size()) / total;
}

void refuseImpossibleAges(const PipelineRequest& request, const StudyInput& input) {
    const InferenceSettings& inference = request.inference;
    const std::string unit = request.timeUnit();
    if (!inference.clock || megayearsIn(unit) != 1) {
        return;
    }
    ClockSettings clock = *inference.clock;
    clock.sampling = 1;
    const SequenceData& data = input.data;
    const ClockTaxa taxa(clock, data.taxa);
    for (const DatedClade& clade : taxa.dated) {
        refuseBeyondEarth(fmt::format("the prior puts the age of {} at", clade.name), clade.age.quantile(0.5), unit,
                          agesInYearsCause);
    }
    if (clock.rate || clock.ratePrior) {
        refuseBeyondEarth("the clock rate makes the root's age at least",
                          leastRootHeight(data, taxa.ingroup) /
                              (clock.rate ? *clock.rate : clock.ratePrior.value().quantile(0.5)),
                          unit, ratePerYearCause);
    }
}

void refuseImpossibleAge(const PipelineRequest& request, const InferenceResult& inference) {
    const std::optional<ClockSettings>& clock = request.inference.clock;
    for (const InferredParameter& parameter : inference.best().parameters) {
        if (clock && parameter.name == "root_age") {
            refuseBeyondEarth("the root's age came out as", parameter.exact.median, request.timeUnit(),
                              clock->rate || clock->ratePrior ? ratePerYearCause
                                                              : "Check the calibrations' tips and their unit.");
        }
    }
}

} // namespace ramify
