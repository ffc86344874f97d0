#include "rates/analysis/network_rates.h"

#include "base/wording.h"
#include "numeric/quantile.h"
#include "numeric/statistics.h"
#include "rates/analysis/answer.h"
#include "rates/analysis/warnings.h"
#include "rates/neural/encode/cdv.h"
#include "rates/process/histories.h"

namespace ramify {
namespace {

/// Constant rates are ruled out by odds of 19 to 1, which at most one of their trees in 19 reaches.
bool mayBeConstant(const EstimateResult& result) {
    if (!result.scenario || result.model.value().claim.empty()) {
        return false;
    }
    const std::vector<std::string>& models = result.scenario->models;
    const auto probabilityOf = [&](const std::string& name) {
        return result.scenario->probabilities.at(std::ranges::find(models, name) - models.begin());
    };
    return probabilityOf(result.model.value().name) < 19 * probabilityOf("constant");
}

} // namespace

void addBranchRates(EstimateResult& result, const Prediction& prediction) {
    if (prediction.speciation.empty()) {
        return;
    }
    const DatedTree& tree = result.dataset.tree;
    const double turnover = result.find(Method::Network, quantityOf(Quantity::Kind::ExtinctionFraction))->value;
    NodeHistory& history = result.history.emplace();
    for (NodeId node = 0; node < tree.nodeCount(); ++node) {
        // The root has no branch, and lies midway between its children.
        const auto [first, second] = tree.children(tree.root());
        const bool root = node == tree.root();
        const double rate =
            root ? std::sqrt(history.speciation[first] * history.speciation[second]) : prediction.speciation[node];
        const Range interval = root ? Range{NAN, NAN} : prediction.speciationIntervals[node];
        history.speciation.push_back(rate);
        history.extinction.push_back(rate * turnover);
        history.speciationLows.push_back(interval.low);
        history.speciationHighs.push_back(interval.high);
        if (tree.isTip(node)) {
            result.tipRates.push_back({tree.label(node), rate, rate * turnover, interval});
        }
    }
}

void checkNetworkFit(EstimateResult& result, const Model& model, std::span<const double> values, std::uint64_t seed,
                     const Job& job) {
    // Every species is simulated, sampled or not.
    constexpr double mostSpecies = 100'000;
    const DatedTree& tree = result.dataset.tree;
    if (tree.tipCount() / result.sampling[0] > mostSpecies) {
        result.notes.push_back(
            say("The fit was not checked by simulation, since the clade has over {:.0f} species.", mostSpecies));
        return;
    }
    const auto simulator = [&](Random& random) {
        std::optional<SimulatedTree> simulated =
            model.simulate(values.first(model.parameterCount()), result.sampling, tree.tipCount(), random, job);
        if (simulated) {
            const double scale = tree.crownAge() / simulated->tree.crownAge();
            simulated->tree = withAges(simulated->tree, [&](double age) { return age * scale; });
        }
        return simulated;
    };
    result.adequacy = checkAdequacy(tree, {}, model, simulator, seed, job);
    append(result.warnings, adequacyWarnings(model, result.adequacy, false));
}

Warnings edgeWarnings(const Network& network, const DatedTree& tree, const Prediction& prediction) {
    static constexpr WarningKind edge{"prior-edge", Gravity::Search, "Report that end of the interval as open."};
    constexpr double outerShare = 0.1;
    const double unit = meanBranchLength(tree);
    const std::size_t band = network.card().bandOf(tree.tipCount());
    std::vector<std::string> pressed;
    for (std::size_t index = 0; index < network.card().outputs.size(); ++index) {
        const NetworkOutput& output = network.card().outputs[index];
        if (output.prior.empty()) {
            continue;
        }
        const auto [low, high] = output.prior[band];
        const double value = prediction.values[network.rules().quantityOf(index)] / std::pow(unit, output.timePower);
        const double place = (output.toScale(value) - low) / (high - low);
        // Nothing lies below 0.
        const bool fromZero =
            output.scale == NetworkOutput::Scale::Linear && low >= 0 && low < outerShare * (high - low);
        if (place > 1 - outerShare || (place < outerShare && !fromZero)) {
            pressed.push_back(fmt::format("the {} end for {}", place < outerShare ? "lower" : "upper", output.name));
        }
    }
    if (pressed.empty()) {
        return {};
    }
    return {{edge, say("The tree lies near an end of what the network learnt from: {}. The truth may lie beyond it, "
                       "and so beyond the interval.",
                       joined(pressed))}};
}

void allowForConstantRates(EstimateResult& result) {
    static constexpr WarningKind unshown{"not-shown", Gravity::Power, "Do not report this model as a finding."};
    static constexpr WarningKind guessed{"guessed-ages", Gravity::Data, "Use a sample of resolved trees."};
    const ModelInfo& model = result.model.value();
    if (const double share = static_cast<double>(result.dataset.spreadSplits) / (result.tips - 1); share > 0.1) {
        result.warnings.emplace_back(
            guessed,
            say("Of the splits, {:.0f}% were given random ages, and the network's answer rests on them.", 100 * share));
    }
    if (!mayBeConstant(result)) {
        return;
    }
    result.warnings.emplace_back(
        unshown, say("Against constant rates, the odds of {} are under 19 to 1 on this tree.", model.title));
    for (Estimate& estimate : result.estimates) {
        if (const auto limit = model.constantLimits.find(estimate.quantity.name); limit != model.constantLimits.end()) {
            estimate.low = std::min(estimate.low, limit->second);
            estimate.high = std::max(estimate.high, limit->second);
            estimate.curve = curveOf(estimate.value, {estimate.low, estimate.high});
        }
    }
}

std::vector<std::string> networkSentences(const EstimateResult& result) {
    const ModelInfo& model = result.model.value();
    const NetworkUse& network = result.network.value();
    const std::string unit = timeUnitInWords(result.dataset.settings.timeUnit);
    std::vector<std::string> values;
    // These are the pure numbers, and the rates and times.
    std::array<std::vector<std::string>, 2> untaught;
    std::vector<std::string> sentences;
    for (const Estimate& estimate : result.estimates) {
        const std::string& name = estimate.quantity.name;
        const bool taught = network.taught.empty() || network.taught[values.size()] >= NetworkUse::leastTaught;
        std::vector<std::string>& kind = untaught[std::abs(estimate.quantity.timePower)];
        kind.insert(kind.end(), taught ? 0 : 1, name);
        values.push_back(fmt::format("{} at {}", name, valueWithInterval(estimate)));
        if (taught && !model.citations.empty() && estimate.quantity.timePower == 1) {
            sentences.push_back(fmt::format(
                "Under {}, the {} is {}{}.", model.title, estimate.quantity.description, valueWithInterval(estimate),
                result.dataset.settings.timeUnit.empty() ? ", in the tree's unit of time" : ' ' + unit));
        }
    }
    if (!result.tipRates.empty()) {
        const std::vector<double> rates = sortedOver(result.tipRates, std::mem_fn(&TipRate::speciation));
        sentences.push_back(
            fmt::format("Under {}, the median species speciates at {:.3g} per lineage per {}. The estimates for single "
                        "species run from {:.3g} to {:.3g}, each with an interval of its own.",
                        model.title, quantileOfSorted(rates, 0.5), unit, rates.front(), rates.back()));
    }
    if (mayBeConstant(result)) {
        sentences.insert(
            sentences.begin(),
            fmt::format("The tree does not show that {}: it does not clearly favour this model over constant rates.",
                        model.claim));
    } else if (!model.claim.empty()) {
        sentences.push_back(
            fmt::format("The model assumes that {}, and other causes can give such a tree.", model.claim));
    }
    sentences.push_back(fmt::format(
        "The network {} puts {}, with 95% intervals in brackets. Its model has no likelihood to check this against.",
        network.name, listed(values, 8)));
    for (const std::size_t kind : {0, 1}) {
        if (!untaught[kind].empty()) {
            sentences.push_back(fmt::format("The tree taught next to nothing about {} beyond the prior{}.",
                                            joined(untaught[kind]), kind == 1 ? " and its own time scale" : ""));
        }
    }
    if (!network.withinTraining) {
        sentences.front() =
            "Do not rely on this, since the data are unlike those that the network learnt from. " + sentences.front();
    }
    return sentences;
}

} // namespace ramify
