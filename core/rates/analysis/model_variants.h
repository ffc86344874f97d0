#pragma once

#include "data/dataset.h"
#include "rates/model/model.h"

namespace ramify {

/// Makes a model of a comparison from its name, which may have restrictions after it, each after a colon:
/// equal-speciation, equal-extinction, equal-change, irreversible=STATE, first-trait, second-trait, NAME=NAME or
/// NAME=NUMBER. One that makes no sense is an InputError.
Model modelVariant(const std::string& name, const Dataset& dataset);

/// Returns the name without its restrictions.
inline std::string baseModelOf(const std::string& name) {
    return name.substr(0, name.find(':'));
}

/// Where two traits are taken together and all their combinations are seen, both cannot change in one step. This adds
/// that to the constraints of a model with a rate for each change.
Constraints withSingleSteps(Constraints constraints, const std::string& model, const Dataset& dataset);

/// Names the restrictions in words, each after a comma.
std::string restrictionsInWords(const std::string& name);

} // namespace ramify
