#include "base/error.h"

#include <fmt/core.h>

namespace ramify {

InputError::InputError(const std::string& message) : std::runtime_error(message) {}

InputError::InputError(const Location& location, const std::string& message)
    : std::runtime_error(location.line == 0 ? fmt::format("{}: {}", location.file, message)
                                            : fmt::format("{}, line {}: {}", location.file, location.line, message)) {}

} // namespace ramify
