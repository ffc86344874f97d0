#include "base/parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace ramify {

void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& body) {
    const std::size_t reportEvery = std::max<std::size_t>(1, count / 100);
    std::atomic<std::size_t> done = 0;
    // With a context of its own, an inner loop is not cut short without an exception when an outer one fails.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    const auto step = [&](std::size_t index) {
        if (context.is_group_execution_cancelled()) {
            return;
        }
        job.throwIfCancelled();
        body(index);
        if (const std::size_t finished = ++done; finished % reportEvery == 0) {
            job.report(static_cast<double>(finished) / static_cast<double>(count));
        }
    };
    // Isolated, so that a thread waiting here takes up no outer iteration, which might reuse its workspace.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, step, context); });
}

void withThreads(int threads, const std::function<void()>& work) {
    const int cores = tbb::info::default_concurrency();
    tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(work);
}

int threadCount() {
    return tbb::this_task_arena::max_concurrency();
}

} // namespace ramify
