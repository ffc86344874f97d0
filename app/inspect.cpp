#include "base/error.h"
#include "base/wording.h"
#include "command.h"
#include "data/inspection.h"
#include "data/ranges.h"
#include "rates/analysis/request.h"
#include "terminal.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

void printTreeList(const Inspection& inspection) {
    TextRows rows{{"Tree", "Name", "Tips", "Crown age"}};
    for (const TreeEntry& tree : inspection.trees) {
        rows.push_back({std::to_string(rows.size()), excerpt(tree.name), std::to_string(tree.tips),
                        tree.dated ? fmt::format("{:.6g}", tree.crownAge) : "not dated"});
    }
    printTable(rows);
}

std::string crownAgeText(const Inspection& inspection, const DataSettings& settings) {
    const auto ages = crownAges(inspection);
    const std::string unit =
        settings.timeUnit.empty() ? "in the tree's own unit (name it with --time-unit)" : settings.timeUnit;
    if (inspection.dataset) {
        return fmt::format("{:.6g} {}", inspection.dataset->tree.crownAge(), unit);
    }
    if (const std::size_t dated = datedTreeCount(inspection); dated < ages.size()) {
        return dated == 0 ? "not dated"
                          : fmt::format("{} not dated", counted(ages.size() - dated, "tree is", "trees are"));
    }
    const auto [low, high] = std::minmax_element(ages.begin(), ages.end());
    return low == high || *low == *high ? fmt::format("{:.6g} {}", *low, unit)
                                        : fmt::format("{:.6g} to {:.6g} {}", *low, *high, unit);
}

void printInspection(const Inspection& inspection, const DataSettings& settings) {
    if (!inspection.sameTaxa && !settings.treeIndex) {
        printTreeList(inspection);
        return;
    }
    const InspectedTips tips(inspection);
    const std::string trace = inspection.runs > 0 ? ", from " + counted(inspection.runs, "MCMC run") : "";
    TextRows rows{{"Trees", std::to_string(inspection.trees.size()) + trace},
                  {"Tips", std::to_string(tips.labels.size())},
                  {"Crown age", crownAgeText(inspection, settings)}};
    if (const auto& interval = inspection.crownInterval) {
        rows.push_back({"95% interval", fmt::format("{:.6g} to {:.6g}, for the whole of the file's tree", interval->low,
                                                    interval->high)});
    }
    if (const auto& join = inspection.join; join && !join->traitColumn.empty()) {
        rows.push_back({"Trait", excerpt(join->traitColumn)});
        if (looksLikeRanges(join->traitColumn, tips.states)) {
            printNotes({rangesAdvice(tips.states)});
        }
        rows.push_back({"Matched", counted(join->matched, "tip")});
        const auto counts = tips.states.counts();
        for (std::size_t state = 0; state < counts.size(); ++state) {
            rows.push_back({"State " + excerpt(tips.states.labels[state]), counted(counts[state], "tip")});
        }
        if (const std::vector<double> values = tips.states.sortedValues(); !values.empty()) {
            rows.push_back({"Values", roughValue(values.front()) + " to " + roughValue(values.back())});
        }
        rows.push_back({"Uncertain", counted(tips.states.uncertainCount(), "tip")});
        if (!join->impliedSampling.empty()) {
            rows.push_back(
                {"Sampling", fmt::format("{:.3f} if the table lists the whole clade (--total-species {})",
                                         fmt::join(join->impliedSampling, ", "), fmt::join(join->tableSpecies, ","))});
        }
    }
    printTable(rows);
}

void printAlignment(const AlignmentFile& file, bool asJson) {
    const Alignment& alignment = file.alignment;
    if (asJson) {
        printJson({{"taxa", alignment.taxonCount()},
                   {"sites", alignment.siteCount()},
                   {"labels", alignment.labels},
                   {"gaps", alignment.gapCount()},
                   {"ambiguous", alignment.ambiguousCount()},
                   {"format", file.format},
                   {"notes", file.notes}});
    } else {
        printTable({{"Alignment", file.format},
                    {"Taxa", std::to_string(alignment.taxonCount())},
                    {"Sites", std::to_string(alignment.siteCount())},
                    {"Gaps", std::to_string(alignment.gapCount())},
                    {"Ambiguous", std::to_string(alignment.ambiguousCount())}});
    }
    printNotes(file.notes);
}

struct InspectCommand : Command {
    DataSettings settings;

    Options options() override {
        Options options;
        addDataOptions(options, settings);
        return options;
    }

    void run(const Call& call) override;
};

void InspectCommand::run(const Call& call) {
    auto contents = inspectAnyFile(settings, call.job);
    if (const auto* alignment = std::get_if<AlignmentFile>(&contents)) {
        printAlignment(*alignment, call.json());
        return;
    }
    auto& inspection = std::get<Inspection>(contents);
    const auto& obstacle = inspection.obstacle;
    if (obstacle && obstacle->kind == Obstacle::Undated) {
        inspection.notes.push_back(obstacle->message);
    }
    if (call.json()) {
        printJson(toJson(inspection));
    } else {
        printInspection(inspection, settings);
    }
    printNotes(inspection.notes);
    if (obstacle && obstacle->kind == Obstacle::Fault) {
        throw InputError(obstacle->withRemedy());
    }
    for (const TreeEntry& tree : inspection.trees) {
        if (!tree.error.empty() && !settings.treeIndex) {
            throw InputError(tree.error);
        }
    }
}

[[maybe_unused]] const bool inspectRegistered = registerCommand<InspectCommand>(
    {"inspect", "FILE", "Shows what Ramify understands of a tree, its trait table or an alignment",
     "ramify inspect tree.nex --traits traits.csv"});

} // namespace
} // namespace ramify
