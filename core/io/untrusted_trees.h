#pragma once

#include <string_view>

namespace ramify {

/// Before the first tree of a file whose inference failed its checks, so that the doubt goes wherever the file goes.
constexpr std::string_view untrustedTreesComment = "[&trusted=no]";
/// What the reader notes of such a file.
constexpr std::string_view untrustedTreesNote = "The file marks its trees as not to be relied on.";

} // namespace ramify
