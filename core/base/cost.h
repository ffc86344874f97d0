#pragma once

#include <string>

namespace ramify {

/// A run is expected to take this much processor time and memory, to within a factor of about three.
struct Cost {
    double seconds = 0;
    double bytes = 0;
    /// Each thread needs this much more.
    double bytesPerThread = 0;

    /// It would keep the user waiting for ten minutes or more, or need more memory than the computer has.
    bool isHigh(int cores) const;
    /// Returns a sentence or two for the user.
    std::string inWords(int cores) const;
};

} // namespace ramify
