#pragma once

#include "neural/card.h"

#include <vector>

namespace ramify {

/// The cards of the bundled networks, by name. A card has the `name`, the `model` and a one-line `summary()`.
std::vector<NetworkCard> bundledNetworks();

} // namespace ramify
