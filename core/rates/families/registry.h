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

/// Makes the named model for a trait with these states, which a model without a trait ignores. An unknown name, or a
/// number of states or an option that the model does not take, is an InputError.
Model makeModel(std::string_view name, const std::vector<std::string>& stateLabels, const Constraints& constraints = {},
                const ModelOptions& options = {});

std::string defaultModelName(int stateCount);
/// Names the models that are compared on a tree alone.
const std::vector<std::string>& defaultTreeModels();

/// Names the models that are compared for a trait with this many states, the simplest first.
std::vector<std::string> defaultComparison(int stateCount);

} // namespace ramify
