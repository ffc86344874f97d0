#include "base/wording.h"
#include "present/figures/rate_figures.h"
#include "present/figures/wording.h"
#include "present/report/data_section.h"
#include "present/report/documents.h"
#include "rates/analysis/verdict.h"

#include <algorithm>

namespace ramify {
namespace {

std::string fixedOrDash(double value, int decimals) {
    return std::isnan(value) ? "–" : fmt::format("{:.{}f}", value, decimals);
}

std::vector<std::string> modelColumns(bool wins, bool classifier) {
    std::vector<std::string> columns{"model", "trait_dependent", "loglik", "k", "aicc", "weight"};
    columns.insert(columns.end(), wins ? 1 : 0, "wins");
    columns.insert(columns.end(), classifier ? 1 : 0, "classifier_probability");
    return columns;
}

std::vector<std::string> exactModel(const ComparedModel& model, bool wins, bool classifier) {
    std::vector<std::string> row{model.info.name,           model.info.traitDependent ? "yes" : "no",
                                 exactNumber(model.loglik), std::to_string(model.parameterCount),
                                 exactNumber(model.aicc),   exactNumber(model.weight)};
    row.insert(row.end(), wins ? 1 : 0, exactNumber(model.wins));
    row.insert(row.end(), classifier ? 1 : 0, exactNumber(model.classifier));
    return row;
}

/// This says what a model lets the rates depend on.
std::string claimOf(const ModelInfo& model) {
    if (model.usesTrait()) {
        return model.traitDependent ? "yes" : "no";
    }
    std::vector<std::string> claims(model.hiddenClasses > 1 ? 1 : 0, "lineage");
    claims.insert(claims.end(), model.timeDependent ? 1 : 0, model.driver.empty() ? "time" : model.driver);
    return claims.empty() ? "nothing" : joined(claims);
}

ResultTable fittedRatesTable(const Dataset& dataset, const Comparison& comparison) {
    ResultTable table{
        .name = "model_rates",
        .title = "Rates of each model",
        .caption = fmt::format("By maximum likelihood, {}. {}", rateUnit(dataset.settings.timeUnit),
                               comparison.variation          ? "Choose a model to get intervals for its parameters."
                               : dataset.states.isMeasured() ? "The midpoint, slope and width are in the trait's units."
                                                             : "h1, h2 and so on are hidden classes."),
        .shown = {{"Model", "Parameter", "Meaning", "Estimate"}},
        .exact = {{"model", "parameter", "value", "at_bound", "unit"}}};
    for (const ComparedModel& model : comparison.models) {
        for (std::size_t i = 0; i < model.parameters.size(); ++i) {
            const Quantity& quantity = model.parameters[i];
            const double value = model.fit.values[i];
            const bool atBound = model.fit.atBound[i];
            table.shown.push_back({model.info.title, quantity.symbol, quantity.description,
                                   shownNumber(value) + (atBound ? " (at a bound)" : "")});
            table.exact.push_back({model.info.name, quantity.name, exactNumber(value), atBound ? "yes" : "no",
                                   exactUnit(quantity, dataset)});
        }
    }
    return table;
}

ResultTable treeModelsTable(const std::vector<RatesPart>& trees) {
    ResultTable table{.name = "tree_models",
                      .title = "The best model on each tree",
                      .caption = "The CSV file has every model.",
                      .shown = {{"Tree", "Model", "Weight", "Trait effect"}},
                      .exact = {{"tree", "name", "tree_weight"}}};
    append(table.exact[0], modelColumns(true, true));
    for (const RatesPart& tree : trees) {
        if (!tree.result || !tree.result->comparison) {
            continue;
        }
        const std::vector<ComparedModel>& models = tree.result->comparison->models;
        table.shown.push_back({std::to_string(tree.index + 1), models[0].info.title, fixedOrDash(models[0].weight, 3),
                               verdictName(tree.result->verdict())});
        if (const auto& variation = tree.result->comparison->variation) {
            table.shown[0] = {"Tree", "Model", "Weight", "Through time", "Among lineages"};
            table.shown.back().back() = verdictName(variation->time.verdict);
            table.shown.back().push_back(verdictName(variation->lineages.verdict));
        }
        for (const ComparedModel& model : models) {
            table.exact.push_back(exactTreeRow(tree, exactModel(model, true, true)));
        }
    }
    return table;
}

} // namespace

ResultTable modelsTable(const Comparison& comparison, bool pooled) {
    const std::optional<Classification>& classification = comparison.classification;
    ResultTable table{.name = "models",
                      .title = pooled ? "Models, by how often they win" : "Models, the best first",
                      .caption = fmt::format("A lower AICc is better. k is the number of free parameters.{}",
                                             pooled ? " All but the wins are means over the trees." : ""),
                      .shown = {{"Model", comparison.variation ? "Rates vary with" : "Trait effect", "ln L", "k",
                                 "AICc", pooled ? "Wins" : "ΔAICc", "Weight"}},
                      .exact = {modelColumns(pooled, pooled || classification)},
                      .marked = {1}};
    if (classification) {
        table.caption += fmt::format(" Classifier is a second opinion: the probability that the neural network {} "
                                     "gives each of the {} models that it knows.",
                                     classification->network, classification->models.size());
        table.caption +=
            classification->isDeclined() && !pooled ? " These data are unlike its simulations, so ignore it." : "";
        table.shown[0].emplace_back("Classifier");
    }
    for (const ComparedModel& model : comparison.models) {
        table.shown.push_back(
            {model.info.title, claimOf(model.info), fixedOrDash(model.loglik, 2), std::to_string(model.parameterCount),
             fixedOrDash(model.aicc, 1),
             pooled ? shownPercent(model.wins) : fixedOrDash(model.aicc - comparison.models.front().aicc, 1),
             fixedOrDash(model.weight, 3), fixedOrDash(model.classifier, 3)});
        table.shown.back().resize(table.shown[0].size());
        table.exact.push_back(exactModel(model, pooled, pooled || classification));
    }
    if (std::ranges::any_of(comparison.models,
                            [](const ComparedModel& model) { return !std::isnan(model.ratioTestP); })) {
        table.caption +=
            " A small p rejects a restriction, by a likelihood-ratio test against the same model without it. That test "
            "trusts the model, so it can take other variation for a difference between states.";
        table.shown[0].emplace_back("p of restriction");
        table.exact[0].emplace_back("lrt_p");
        for (std::size_t row = 1; row < table.shown.size(); ++row) {
            const double p = comparison.models[row - 1].ratioTestP;
            table.shown[row].push_back(std::isnan(p) ? "–" : fmt::format("{:.2g}", p));
            table.exact[row].push_back(exactNumber(p));
        }
    }
    return table;
}

Section comparisonSection(const RatesResult& rates, const Comparison& comparison, const Presentation& view) {
    const EstimateResult& result = rates.leading();
    const bool pooled = rates.scope == RatesResult::Scope::Sample;
    Section section{Section::Topic::Comparison,
                    "Does the trait affect diversification?",
                    {Paragraph{comparison.sentence, Paragraph::Tone::Lead}}};
    if (comparison.variation) {
        section = {Section::Topic::Result, "The models that were compared"};
    }
    if (const auto details = verdictDetails(comparison, result.dataset.states, pooled); !details.empty()) {
        section.blocks.emplace_back(Paragraph{fmt::to_string(fmt::join(details, " "))});
    }
    if (pooled && !result.model) {
        section.blocks.emplace_back(Paragraph{result.answer.back()});
    }
    // Any answer has these too, but the window shows this section on a page of its own.
    section.add(comparison.warnings, view.interface);
    append(section.blocks, {modelsTable(comparison, pooled), modelsFigure(comparison, pooled)});
    if (pooled) {
        section.blocks.emplace_back(treeModelsTable(rates.parts));
        return section;
    }
    if (!comparison.history.speciation.empty()) {
        if (!result.dataset.states.empty()) {
            section.blocks.emplace_back(stateRatesTable(result, comparison.history));
        }
        if (!comparison.sweep.empty()) {
            section.blocks.emplace_back(verdictSweepTable(comparison, result.dataset.states.labels));
        }
        append(section.blocks, traitHistoryBlocks(result));
    }
    section.blocks.emplace_back(fittedRatesTable(result.dataset, comparison));
    return section;
}

} // namespace ramify
