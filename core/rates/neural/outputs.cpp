#include "rates/neural/outputs.h"

#include "rates/families/registry.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ramify {
namespace {

using Kind = Quantity::Kind;

template <typename Named>
std::size_t placeOfName(const std::vector<Named>& items, const std::string& name) {
    return std::ranges::find(items, name, &Named::name) - items.begin();
}

} // namespace

std::vector<NetworkOutput> outputsOfModel(const Model& model, bool learnAll) {
    std::vector<NetworkOutput> outputs;
    for (const Quantity& quantity : model.quantities()) {
        NetworkOutput& output = outputs.emplace_back();
        output.name = quantity.name;
        output.timePower = quantity.timePower;
        output.limits = quantity.bounds();
        const bool positive = output.limits.low == 0 && !quantity.reachesZero;
        if (quantity.timePower != 0) {
            output.scale = positive ? NetworkOutput::Scale::Log : NetworkOutput::Scale::Asinh;
        } else if (model.paperPrior()) {
            output.limits.high = 1;
        }
        output.learnt =
            learnAll || positive || !quantity.isRate() || (!model.paperPrior() && quantity.kind == Kind::Net);
    }
    return outputs;
}

std::vector<NetworkOutput> branchOutputs() {
    std::vector<NetworkOutput> outputs(2);
    for (NetworkOutput& output : outputs) {
        output.name = &output == outputs.data() ? "tip_lambda" : "branch_lambda";
        output.timePower = -1;
        output.scale = NetworkOutput::Scale::Log;
        output.limits = {0, HUGE_VAL};
    }
    return outputs;
}

Model modelOfNetwork(const NetworkCard& card, const std::vector<std::string>& stateLabels) {
    if (!card.ownModel().empty()) {
        return makeModel(card.ownModel(), stateLabels);
    }
    const auto outside = std::make_shared<Definition>();
    const auto states = static_cast<int>(card.stateLabels.size());
    outside->info = {card.name, card.name, "An outside simulator's model", states, states, false, 1, false};
    outside->info.continuous = card.measured;
    outside->stateLabels = states > 0 ? stateLabels : card.stateLabels;
    for (const NetworkOutput& output : card.outputs) {
        // Nothing says that the parameters are of one size, so each has its own panel.
        outside->parameters.push_back({.name = output.name,
                                       .symbol = output.name,
                                       .description = output.name,
                                       .timePower = output.timePower,
                                       .panel = output.name});
    }
    return Model(outside);
}

OutputRules::OutputRules(const NetworkCard& card) {
    for (std::size_t output = 0; output < card.outputs.size(); ++output) {
        m_mirrors.push_back({output, 1});
        m_quantities.push_back(output);
    }
    if (card.model.empty()) {
        m_complete = std::ranges::all_of(card.outputs, &NetworkOutput::learnt);
        return;
    }
    m_model = makeModel(card.model, card.stateLabels);
    const Model swapped = makeModel(card.model, {card.stateLabels.rbegin(), card.stateLabels.rend()});
    const std::vector<Quantity>& quantities = m_model->quantities();
    for (std::size_t output = 0; output < card.outputs.size() && m_complete; ++output) {
        const std::size_t quantity = m_quantities[output] = placeOfName(quantities, card.outputs[output].name);
        m_complete = quantity < quantities.size() && card.outputs.size() == quantities.size() &&
                     placeOfName(card.outputs, card.outputs[output].name) == output;
        if (m_complete && quantities[quantity].kind == Kind::NetDifference) {
            m_mirrors[output].sign = -1;
        } else if (m_complete) {
            const std::size_t mirror = m_mirrors[output].index =
                placeOfName(card.outputs, swapped.quantities()[quantity].name);
            m_complete = mirror < card.outputs.size() && card.outputs[mirror].learnt == card.outputs[output].learnt;
        }
    }
    for (int parameter = 0; parameter < m_model->parameterCount() && m_complete; ++parameter) {
        const std::optional<Source> source = sourceOf(card, parameter);
        m_complete = source.has_value();
        m_sources.push_back(source.value_or(Source{}));
    }
}

std::optional<std::size_t> OutputRules::learntOutput(const NetworkCard& card, Kind kind, int state) const {
    std::vector<std::size_t> found;
    for (std::size_t output = 0; output < card.outputs.size(); ++output) {
        const Quantity& quantity = m_model->quantities()[m_quantities[output]];
        if (card.outputs[output].learnt && quantity.kind == kind && quantity.state == state) {
            found.push_back(output);
        }
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::optional<OutputRules::Source> OutputRules::sourceOf(const NetworkCard& card, std::size_t parameter) const {
    const Quantity& quantity = m_model->quantities()[parameter];
    const auto speciation = learntOutput(card, Kind::Speciation, quantity.state);
    if (quantity.kind == Kind::Extinction && speciation) {
        if (const auto fraction = learntOutput(card, Kind::ExtinctionFraction, quantity.state)) {
            return Source{Source::Rule::Product, *speciation, *fraction};
        }
        if (const auto net = learntOutput(card, Kind::Net, quantity.state)) {
            return Source{Source::Rule::Difference, *speciation, *net};
        }
    }
    const std::size_t output = placeOfName(card.outputs, quantity.name);
    if (output == card.outputs.size() || !card.outputs[output].learnt) {
        return std::nullopt;
    }
    return Source{Source::Rule::Direct, output, output};
}

std::vector<std::size_t> OutputRules::sourceOutputs() const {
    std::set<std::size_t> outputs;
    for (const Source& source : m_sources) {
        outputs.insert({source.first, source.second});
    }
    return {outputs.begin(), outputs.end()};
}

std::vector<double> OutputRules::parametersFrom(const std::vector<double>& values) const {
    std::vector<double> parameters;
    for (const auto& [rule, first, second] : m_sources) {
        if (rule == Source::Rule::Direct) {
            parameters.push_back(values[first]);
        } else {
            parameters.push_back(rule == Source::Rule::Product ? values[first] * values[second]
                                                               : std::max(0.0, values[first] - values[second]));
        }
    }
    return parameters;
}

std::vector<double> OutputRules::consistent(const std::vector<double>& values) const {
    if (!m_model) {
        return values;
    }
    const std::vector<double> quantities = m_model->report(parametersFrom(values));
    std::vector<double> outputs(m_quantities.size());
    std::ranges::transform(m_quantities, outputs.begin(), [&](std::size_t quantity) { return quantities[quantity]; });
    return outputs;
}

} // namespace ramify
