#pragma once

#include "rates/model/definition.h"

namespace ramify {

const std::vector<ModelInfo>& modelCatalogue();
/// Lists the options of all families. ModelInfo::options says which of them a model takes.
const std::vector<ModelOption>& modelOptions();
/// Joins the names with commas.
std::string modelNames();
/// An unknown name is an InputError.
const ModelInfo& modelInfo(std::string_view name);

/// Makes the named model for a trait, which a model without one ignores. An unknown name, or a trait or an option that
/// the model does not take, is an InputError.
Model modelFor(std::string_view name, const TipStates& trait, const Constraints& constraints = {},
               const ModelOptions& options = {});
/// Does the same for a trait of which only the states are known.
Model makeModel(std::string_view name, const std::vector<std::string>& stateLabels, const Constraints& constraints = {},
                const ModelOptions& options = {});

/// Tells whether a model is one to offer for a trait. Those of a tree alone suit any.
bool suits(const ModelInfo& model, const TipStates& trait);

std::string defaultModelName(const TipStates& trait);
/// Names the models that are compared on a tree alone.
const std::vector<std::string>& defaultTreeModels();

/// Names the models that are compared for a trait, the simplest first.
std::vector<std::string> defaultComparison(const TipStates& trait);

} // namespace ramify
