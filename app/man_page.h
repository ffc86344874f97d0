#pragma once

#include <string>

namespace ramify {

/// ramify(1) in roff, made from the registered commands.
std::string manPage();

} // namespace ramify
