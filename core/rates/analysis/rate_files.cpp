#include "rates/analysis/rate_files.h"
#include "data/tip_names.h"
#include "io/nexus_writer.h"
#include "io/table_writer.h"

#include <algorithm>

namespace ramify {
namespace {

/// This is a column of numbers, under the name that files give it.
struct NodeColumn {
    std::string name;
    std::vector<double> values;
};

std::vector<NodeColumn> nodeColumns(const NodeHistory& history, const std::vector<std::string>& stateLabels) {
    std::vector<NodeColumn> columns{
        {"lambda", history.speciation}, {"mu", history.extinction}, {"net", history.speciation}};
    std::ranges::transform(history.speciation, history.extinction, columns.back().values.begin(), std::minus());
    for (std::size_t state = 0; state < history.stateProbabilities.size(); ++state) {
        columns.push_back({"p_" + stateLabels[state], history.stateProbabilities[state]});
    }
    if (!history.speciationLows.empty()) {
        append(columns, {{"lambda_low", history.speciationLows}, {"lambda_high", history.speciationHighs}});
    }
    if (!history.values.empty()) {
        append(columns, {{"trait", history.values}, {"trait_sd", history.valueErrors}});
    }
    if (!history.branchSpeciation.empty()) {
        append(columns, {{"branch_lambda", history.branchSpeciation}, {"branch_mu", history.branchExtinction}});
    }
    if (std::ranges::any_of(history.priorShiftChances, [](double chance) { return chance > 0; })) {
        append(columns,
               {{"shifts", history.shifts}, {"shift_probability", history.shiftChances}, {"bayes_factor", {}}});
        for (NodeId node = 0; node < std::ssize(history.shifts); ++node) {
            columns.back().values.push_back(shiftBayesFactor(history, node));
        }
    }
    return columns;
}

std::string annotatedNexus(const Dataset& dataset, const NodeHistory& history) {
    const DatedTree& tree = dataset.tree;
    std::vector<std::string> taxa(tree.tipCount());
    std::vector<NodeId> parents(tree.nodeCount());
    std::ranges::generate(taxa, [&, tip = 0]() mutable { return tree.label(tip++); });
    std::ranges::generate(parents, [&, node = 0]() mutable { return tree.parent(node++); });
    // A label that could end the comment or the name gives way to the states' numbers.
    std::vector<std::string> labels = dataset.states.labels;
    if (!std::ranges::all_of(labels, [](const std::string& label) { return nexusWord(label) == label; })) {
        std::ranges::generate(labels, [state = 0]() mutable { return fmt::format("state{}", ++state); });
    }
    const std::vector<NodeColumn> columns = nodeColumns(history, labels);
    const std::string newick = bracketed(parents, [&](NodeId node) {
        std::string comment;
        for (const auto& [name, values] : columns) {
            comment += std::isfinite(values[node])
                           ? fmt::format("{}{}={:.6g}", comment.empty() ? "" : ",", name, values[node])
                           : "";
        }
        return fmt::format("{}[&{}]{}", tree.isTip(node) ? std::to_string(node + 1) : "", comment,
                           node == tree.root() ? "" : fmt::format(":{}", tree.branchLength(node)));
    });
    return translatedNexusHeading(taxa, dataset.settings.timeUnit == relativeTimeUnit) +
           nexusTreeLine("rates", true, newick) + nexusEnding;
}

std::string nodesTable(const Dataset& dataset, const NodeHistory& history) {
    const DatedTree& tree = dataset.tree;
    const CladeNames names(tree);
    const std::vector<NodeId> sizes = tree.cladeSizes();
    const std::vector<NodeColumn> columns = nodeColumns(history, dataset.states.labels);
    std::vector<std::vector<std::string>> rows{{"tip_1", "tip_2", "size", "age", "branch_length"}};
    std::ranges::transform(columns, std::back_inserter(rows[0]), &NodeColumn::name);
    for (NodeId node = 0; node < tree.nodeCount(); ++node) {
        std::vector<std::string>& row = rows.emplace_back(names.spanning(node));
        append(row, {std::to_string(sizes[node]), exactNumber(tree.age(node)), exactNumber(tree.branchLength(node))});
        std::ranges::transform(columns, std::back_inserter(row),
                               [&](const NodeColumn& column) { return exactNumber(column.values[node]); });
    }
    return csvOf(rows);
}

std::string curvesTable(const std::vector<RatesAtAge>& curves) {
    std::vector<std::vector<std::string>> rows{
        {"age", "lambda", "lambda_low", "lambda_high", "mu", "mu_low", "mu_high"}};
    for (const auto& [age, birth, death, births, deaths] : curves) {
        std::ranges::transform(std::array{age, birth, births.low, births.high, death, deaths.low, deaths.high},
                               std::back_inserter(rows.emplace_back()), exactNumber);
    }
    return csvOf(rows);
}

std::string traitCurveTable(const std::vector<RateAtValue>& curve) {
    std::vector<std::vector<std::string>> rows{{"trait", "lambda", "lambda_low", "lambda_high"}};
    for (const auto& [value, birth, births] : curve) {
        std::ranges::transform(std::array{value, birth, births.low, births.high},
                               std::back_inserter(rows.emplace_back()), exactNumber);
    }
    return csvOf(rows);
}

std::string congruenceTable(const Congruence& congruence) {
    std::vector<std::vector<std::string>> rows{{"history", "age", "pulled_lambda", "lambda", "mu"}};
    for (const auto& [title, speciation, extinction] : congruence.histories) {
        for (std::size_t point = 0; point < congruence.ages.size(); ++point) {
            rows.push_back({title, exactNumber(congruence.ages[point]), exactNumber(congruence.pulled[point]),
                            exactNumber(speciation[point]), exactNumber(extinction[point])});
        }
    }
    return csvOf(rows);
}

/// Means that depend on what is hidden come last among the quantities, and have no draws.
std::string drawsTable(const std::vector<Quantity>& quantities, const std::vector<std::vector<double>>& draws) {
    std::vector<std::vector<std::string>> rows(1);
    std::ranges::transform(std::span(quantities).first(draws[0].size()), std::back_inserter(rows[0]), &Quantity::name);
    for (const std::vector<double>& draw : draws) {
        std::ranges::transform(draw, std::back_inserter(rows.emplace_back()), exactNumber);
    }
    return csvOf(rows);
}

} // namespace

std::map<std::string, std::string> rateFiles(const RatesResult& rates) {
    const auto [byTrait, tree, nodes, curves, congruence, draws] = rateFileNames;
    std::map<std::string, std::string> files;
    if (const EstimateResult* painted = rates.painted()) {
        files = {{tree, annotatedNexus(painted->dataset, *painted->nodeHistory())},
                 {nodes, nodesTable(painted->dataset, *painted->nodeHistory())}};
    }
    if (rates.pool && !rates.pool->ratesThroughTime().empty()) {
        files[curves] = curvesTable(rates.pool->ratesThroughTime());
    }
    if (rates.pool && !rates.pool->traitCurve.empty()) {
        files[byTrait] = traitCurveTable(rates.pool->traitCurve);
    }
    if (rates.pool && rates.pool->congruence) {
        files[congruence] = congruenceTable(*rates.pool->congruence);
    }
    if (rates.pool && rates.pool->posterior && !rates.pool->posterior->draws.empty()) {
        files[draws] = drawsTable(rates.pool->quantities, rates.pool->posterior->draws);
    }
    return files;
}

} // namespace ramify
