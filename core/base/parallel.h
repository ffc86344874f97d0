#pragma once

#include "base/job.h"

#include <cstddef>

namespace ramify {

/// Calls body(0) ... body(count - 1) on the worker threads, in no set order, and reports the progress to `job`.
/// The first exception, Cancelled included, stops the loop and is thrown here. Loops may be nested.
void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& body);

/// Runs `work` with at most `threads` threads for its parallel loops; 0 stands for every core.
void withThreads(int threads, const std::function<void()>& work);

/// Returns how many threads a parallel loop would use here.
int threadCount();

} // namespace ramify
