#include "report/batch_document.h"

#include "figures/batch_figure.h"
#include "figures/wording.h"
#include "report/data_section.h"
#include "report/estimate_document.h"
#include "report/method_section.h"
#include "report/provenance.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ramify {
namespace {

std::string verdictWord(const EstimateResult& result) {
    if (result.comparison) {
        return verdictName(result.comparison->verdict);
    }
    return result.dataset.states.empty() ? "no trait" : "untested";
}

ResultTable treesTable(const std::vector<TreeEstimate>& batch) {
    ResultTable table{.name = "trees",
                      .title = "Trees",
                      .shown = {{"Tree", "Tips", "Sampling", "Model", "Headline", "Trait effect", "Warnings"}}};
    for (const TreeEstimate& tree : batch) {
        if (const auto& result = tree.result) {
            table.shown.push_back({treeTitle(tree), std::to_string(result->dataset.tree.tipCount()),
                                   describeSampling(result->dataset.states, result->sampling), result->modelTitle,
                                   methodTitle(result->headline), verdictWord(*result),
                                   std::to_string(result->warnings.size())});
        } else {
            table.marked.insert(table.shown.size());
            table.shown.push_back({treeTitle(tree), "", "", "not analysed", "", "", ""});
        }
    }
    return table;
}

ResultTable batchEstimatesTable(const std::vector<TreeEstimate>& batch) {
    ResultTable table{.name = "estimates",
                      .title = "Headline estimates",
                      .caption = "With 95% intervals. The CSV file has every method.",
                      .shown = {{"Tree", "Parameter", "Meaning", "Estimate"}},
                      .exact = {{"tree", "name", "method", "parameter", "value", "low", "high", "unit"}}};
    for (const TreeEstimate& tree : batch) {
        if (!tree.result) {
            continue;
        }
        for (const Estimate& row : tree.result->estimates) {
            table.exact.push_back(exactEstimate(row, tree.result->dataset));
            table.exact.back().insert(table.exact.back().begin(), {std::to_string(tree.index + 1), tree.name});
            if (row.method == tree.result->headline) {
                table.shown.push_back({treeTitle(tree), symbolOf(row.quantity, tree.result->dataset.states.labels),
                                       row.quantity.description, shownInterval(row.value, row.low, row.high)});
            }
        }
    }
    return table;
}

ResultTable remarksTable(const std::vector<TreeEstimate>& batch) {
    ResultTable table{.name = "remarks", .title = "Faults, warnings and notes", .shown = {{"Tree", "Kind", "Text"}}};
    for (const TreeEstimate& tree : batch) {
        if (!tree.result) {
            table.marked.insert(table.shown.size());
            table.shown.push_back({treeTitle(tree), "fault", tree.error});
        }
    }
    for (const TreeEstimate& tree : batch) {
        if (!tree.result) {
            continue;
        }
        for (const Warning& warning : tree.result->warnings) {
            table.shown.push_back({treeTitle(tree), warning.code, warning.message});
        }
        for (const auto* notes : {&tree.result->dataset.notes, &tree.result->notes}) {
            for (const std::string& note : *notes) {
                table.shown.push_back({treeTitle(tree), "note", note});
            }
        }
    }
    return table;
}

} // namespace

Document batchDocument(const std::vector<TreeEstimate>& batch) {
    const auto succeeded = [](const TreeEstimate& tree) { return tree.result.has_value(); };
    const auto first = std::ranges::find_if(batch, succeeded);
    Section section{Section::Topic::Result,
                    "Answer",
                    {Paragraph{fmt::format("Rates were estimated for {} of {}.",
                                           std::ranges::count_if(batch, succeeded), counted(batch.size(), "tree")),
                               Paragraph::Tone::Lead},
                     Paragraph{"Each tree was analysed on its own. The estimates are not pooled."}, treesTable(batch)}};
    if (ResultTable remarks = remarksTable(batch); remarks.shown.size() > 1) {
        section.blocks.emplace_back(std::move(remarks));
    }
    if (first == batch.end()) {
        return {"Diversification rates", {section}};
    }
    Section method = methodSection(*first->result);
    method.title += " for tree " + treeTitle(*first);
    return {"Diversification rates of the trees in " + sourceName(first->result->dataset.settings),
            {section, {Section::Topic::Result, "Rates", {batchFigure(batch), batchEstimatesTable(batch)}}, method},
            batchProvenance(*first->result)};
}

} // namespace ramify
