#pragma once

#include "rates/model/model.h"
#include "rates/neural/card.h"

#include <optional>
#include <vector>

namespace ramify {

constexpr std::size_t maxOutputs = 200;

/// The networks give these names to the two states of Ramify's own models.
inline const std::vector<std::string> trainingLabels{"1", "2"};

/// Each quantity gets an output. Unless `learnAll`, only those that the paper's networks learn are learnt.
std::vector<NetworkOutput> outputsOfModel(const Model& model, bool learnAll);

/// Returns NetworkCard::branches before calibration.
std::vector<NetworkOutput> branchOutputs();

/// Returns the model that a network estimates, for a trait with these states. That of an outside simulator has only
/// its parameters, and no likelihood.
Model modelOfNetwork(const NetworkCard& card, const std::vector<std::string>& stateLabels);

/// A card's outputs hang together through its model. Without a model they are independent.
class OutputRules {
public:
    /// When the two states swap labels, an output becomes `sign` times the output `index`.
    struct Mirror {
        std::size_t index = 0;
        double sign = 1;
    };

    explicit OutputRules(const NetworkCard& card);

    /// The outputs are the quantities of the model, and the learnt ones determine all.
    bool complete() const { return m_complete; }
    const Mirror& mirror(std::size_t output) const { return m_mirrors[output]; }
    /// Returns the place of an output among the model's quantities.
    std::size_t quantityOf(std::size_t output) const { return m_quantities[output]; }
    /// Returns the model's free parameters, which it reads off these outputs.
    std::vector<double> parametersFrom(const std::vector<double>& values) const;
    std::vector<std::size_t> sourceOutputs() const;
    /// Finds one point of the model from the learnt values, and fills in every output from it.
    std::vector<double> consistent(const std::vector<double>& values) const;

private:
    /// A source says how a free parameter is read off the outputs.
    ///
    /// Speciation and extinction are each far less certain than their difference, so two separate estimates can make a
    /// pair that the likelihood rejects. An extinction rate is therefore taken from its ratio to, or its difference
    /// from, the speciation rate.
    struct Source {
        enum class Rule { Direct, Product, Difference };

        Rule rule = Rule::Direct;
        std::size_t first = 0;
        std::size_t second = 0;
    };

    std::optional<std::size_t> learntOutput(const NetworkCard& card, Quantity::Kind kind, int state) const;
    std::optional<Source> sourceOf(const NetworkCard& card, std::size_t parameter) const;

    std::optional<Model> m_model;
    std::vector<Mirror> m_mirrors;
    std::vector<std::size_t> m_quantities;
    std::vector<Source> m_sources;
    bool m_complete = true;
};

} // namespace ramify
