#include "io/input_limits.h"

#include "base/error.h"

#include <fmt/core.h>

namespace ramify {

void checkFileSize(const std::string& file, std::size_t unpacked) {
    if (unpacked > maxFileBytes) {
        throw InputError({file}, fmt::format("holds more than {} GB, which is the most that Ramify reads. Thin or "
                                             "split it.",
                                             maxFileBytes >> 30U));
    }
}

void checkExpansion(const std::string& file, std::size_t packed, std::size_t unpacked) {
    if (unpacked > freeExpansionBytes && unpacked > maxExpansion * packed) {
        throw InputError({file}, fmt::format("expands more than {}-fold, to over {} MB, which trees and tables do not. "
                                             "If you trust it, unpack it first.",
                                             maxExpansion, freeExpansionBytes >> 20U));
    }
}

} // namespace ramify
