#pragma once

#include "base/cost.h"

#include <exception>
#include <functional>
#include <stop_token>
#include <string>

namespace ramify {

/// Thrown out of a job that was asked to stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Cancelled"; }
};

/// A job gives long work a place to report progress, and a way to learn that it should stop. The default job reports to
/// nobody and never stops. Every member may be called from any thread.
class Job {
public:
    /// Takes the share of the whole job that is done, from 0 to 1, and what it is doing. Must be thread-safe.
    using Listener = std::function<void(double done, const std::string& stage)>;

    Job() = default;
    Job(std::stop_token stop, Listener listener, std::function<void(const Cost&)> forewarned = {});

    /// A part of this job: its progress from 0 to 1 is this job's from `begin` to `end`, under the name `stage`.
    Job part(double begin, double end, std::string stage) const;
    /// The same job for nested work that should stop with it, but not move its progress.
    Job quiet() const;

    /// Reports progress. Throws Cancelled if the job should stop.
    void report(double done) const;
    /// Says what the work will cost, once its input has been read and before it begins.
    void foresee(const Cost& cost) const;
    void throwIfCancelled() const;
    bool cancelled() const { return m_stop.stop_requested(); }

private:
    std::stop_token m_stop;
    Listener m_listener;
    std::function<void(const Cost&)> m_forewarned;
    std::string m_stage;
    double m_begin = 0;
    double m_end = 1;
};

} // namespace ramify
