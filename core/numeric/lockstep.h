#pragma once

#include "base/job.h"
#include "numeric/objective.h"

#include <coroutine>
#include <deque>
#include <optional>
#include <utility>

/// A vectorised likelihood gives the gradients at several points in the time of one, but a search or a Markov chain
/// needs one at a time. So each is a coroutine, and many take their steps together.
namespace ramify {

/// A task is a coroutine that begins when it is awaited.
template <typename Result>
class [[nodiscard]] Task {
public:
    // NOLINTBEGIN(readability-identifier-naming): The language sets these names.
    struct promise_type {
        struct Return : std::suspend_always {
            std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
                return ended.promise().caller;
            }
        };

        Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
        std::suspend_always initial_suspend() { return {}; }
        Return final_suspend() noexcept { return {}; }
        void return_value(Result value) { result = std::move(value); }
        void unhandled_exception() { throw; }

        Result result{};
        std::coroutine_handle<> caller = std::noop_coroutine();
    };

    bool await_ready() const { return false; }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
        m_handle.promise().caller = caller;
        return m_handle;
    }
    Result await_resume() { return std::move(m_handle.promise().result); }
    // NOLINTEND(readability-identifier-naming)

    Task(Task&& other) noexcept : m_handle(std::exchange(other.m_handle, {})) {}
    ~Task() {
        if (m_handle) {
            m_handle.destroy();
        }
    }

    std::coroutine_handle<> handle() const { return m_handle; }

private:
    explicit Task(std::coroutine_handle<promise_type> handle) : m_handle(handle) {}

    std::coroutine_handle<promise_type> m_handle;
};

/// One task sees the objective through this: `co_await probe.at(point)` is the slope there.
class Probe {
public:
    explicit Probe(const Objective& objective) : m_objective(objective) {}

    const Objective& objective() const { return m_objective; }

    struct Question {
        // NOLINTBEGIN(readability-identifier-naming): The language sets these names.
        bool await_ready() const { return false; }
        void await_suspend(std::coroutine_handle<> asker) const { probe->m_next = asker; }
        Slope await_resume() const { return std::move(probe->m_slope); }
        // NOLINTEND(readability-identifier-naming)

        Probe* probe;
    };
    Question at(const Point& point) {
        m_point = point;
        return {this};
    }

    /// Runs the task that uses this probe to its end, when runTogether() is called.
    void serve(std::coroutine_handle<> task) { m_next = task; }
    /// Which tasks share a step depends on nothing but the tasks, so any number of threads gives the same results.
    static void runTogether(std::deque<Probe>& probes, const Job& job);

private:
    /// Answers the questions of up to `width` tasks, and lets each go on to its next.
    static void answer(std::span<Probe* const> probes);
    void resume() { std::exchange(m_next, {}).resume(); }

    const Objective& m_objective;
    Point m_point;
    Slope m_slope;
    double m_effort = 0;
    /// This is empty once the task has ended.
    std::coroutine_handle<> m_next;
};

/// Runs the tasks begin(0, probe) ... begin(count - 1, probe), each with a probe of its own, and returns their results.
template <typename Begin>
auto inLockstep(const Objective& objective, std::size_t count, const Job& job, const Begin& begin) {
    std::deque<Probe> probes;
    std::vector<decltype(begin(count, probes[0]))> tasks;
    tasks.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        Probe& probe = probes.emplace_back(objective);
        probe.serve(tasks.emplace_back(begin(index, probe)).handle());
    }
    Probe::runTogether(probes, job);
    std::vector<decltype(tasks[0].await_resume())> results;
    results.reserve(count);
    for (auto& task : tasks) {
        results.push_back(task.await_resume());
    }
    return results;
}

/// Returns the exact slopes where the objective has them, and otherwise finite differences that stay inside its box.
std::vector<Slope> slopesAt(const Objective& objective, const std::vector<Point>& points);

/// Returns `step`, or minus it where that would leave the box.
double stepInside(const Objective& objective, const Point& point, std::size_t axis, double step);

} // namespace ramify
