#pragma once

#include <stop_token>

namespace ramify {

/// From now on the first Ctrl-C sets this token, and a second kills the program. Call it once.
std::stop_token stopOnInterrupt();

} // namespace ramify
