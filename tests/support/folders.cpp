#include "support/test.h"

namespace ramify::test {

std::filesystem::path referenceData(const std::filesystem::path& file) {
    return std::filesystem::path(RAMIFY_TEST_DATA) / file;
}

std::filesystem::path sourceFile(const std::filesystem::path& file) {
    return std::filesystem::path(RAMIFY_SOURCE) / file;
}

} // namespace ramify::test
