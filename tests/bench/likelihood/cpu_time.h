#pragma once

#include "base/parallel.h"

#include <ctime>
#include <functional>

namespace ramify {

/// The mean CPU seconds of `work` on one core. Quick work is repeated.
inline double cpuSecondsOf(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    int runs = 0;
    withThreads(1, [&] {
        for (; std::clock() - start < CLOCKS_PER_SEC / 10; ++runs) {
            work();
        }
    });
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / runs;
}

} // namespace ramify
