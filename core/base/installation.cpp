#include "base/installation.h"

namespace ramify {
namespace {

std::filesystem::path installPrefix() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

} // namespace

std::string_view version() {
    return RAMIFY_VERSION;
}

std::filesystem::path dataFolder() {
    return installPrefix() / "share" / "ramify";
}

std::filesystem::path moduleFolder() {
    return installPrefix() / "lib" / "ramify";
}

} // namespace ramify
