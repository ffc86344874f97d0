#include "base/cost.h"
#include "base/platform.h"
#include "base/wording.h"

#include <fmt/core.h>

#include <cmath>

namespace ramify {
namespace {
std::string durationInWords(double minutes) {
    if (minutes > 90) {
        return "about " + counted(std::lround(minutes / 60), "hour");
    }
    return minutes < 1.5
               ? "about a minute"
               : "about " + counted(minutes < 15 ? std::lround(minutes) : 10 * std::lround(minutes / 10), "minute");
}

} // namespace
bool Cost::isHigh(int cores) const {
    return seconds / cores >= 600 || bytes + cores * bytesPerThread > installedMemory();
}

std::string Cost::inWords(int cores) const {
    std::string words = fmt::format("This will take {} on {}, at a rough guess.", durationInWords(seconds / 60 / cores),
                                    counted(cores, "core"));
    if (const double needed = bytes + cores * bytesPerThread; needed > installedMemory()) {
        words += fmt::format(" It may need {:.0f} GB of memory, and this computer has {:.0f} GB{}.",
                             std::ceil(needed / 1e9), std::floor(installedMemory() / 1e9),
                             bytes + bytesPerThread < installedMemory() ? "; fewer cores need less" : "");
    }
    return words;
}

} // namespace ramify
