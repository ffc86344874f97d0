#include "io/deflate.h"

#include <libdeflate.h>

#include <memory>

namespace ramify {
std::string deflated(std::string_view bytes, Wrapper wrapper) {
    constexpr int fastest = 1;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    // Gzip's wrapper is the longer.
    std::string packed(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), '\0');
    const auto compress = wrapper == Wrapper::Gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress;
    packed.resize(compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    packed.shrink_to_fit();
    return packed;
}

std::uint32_t crc32Of(std::string_view bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

} // namespace ramify
