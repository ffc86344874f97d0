#pragma once

#include <cstdint>
#include <string>

namespace ramify {

enum class Wrapper { Gzip, Zlib };

/// Compresses for speed. A gzip file may be a series of such results.
std::string deflated(std::string_view bytes, Wrapper wrapper);
std::uint32_t crc32Of(std::string_view bytes);

} // namespace ramify
