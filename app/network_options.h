#pragma once

#include "command.h"
#include "neural/card.h"
#include "neural/torch/backend.h"

namespace ramify {

void addDeviceOption(po::options_description& options);
Device deviceOf(const Arguments& arguments);

void printCard(const NetworkCard& card, bool json);

} // namespace ramify
