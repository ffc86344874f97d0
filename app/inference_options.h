#pragma once

#include "command.h"
#include "inference/inference.h"

namespace ramify {

/// The options that say how to infer trees. The alignment is the command's operand.
void addInferenceOptions(po::options_description& options);
InferenceSettings inferenceSettings(const Arguments& arguments);

} // namespace ramify
