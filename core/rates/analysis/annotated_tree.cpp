#include "rates/analysis/annotated_tree.h"
#include "io/nexus_writer.h"

#include <algorithm>

namespace ramify {

std::vector<NodeColumn> nodeColumns(const NodeHistory& history, const std::vector<std::string>& stateLabels) {
    std::vector<NodeColumn> columns{
        {"lambda", history.speciation}, {"mu", history.extinction}, {"net", history.speciation}};
    std::ranges::transform(history.speciation, history.extinction, columns.back().values.begin(), std::minus());
    for (std::size_t state = 0; state < history.stateProbabilities.size(); ++state) {
        columns.push_back({"p_" + stateLabels[state], history.stateProbabilities[state]});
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

} // namespace ramify
