#include "base/job.h"

#include <cmath>
#include <utility>

namespace ramify {

Job::Job(std::stop_token stop, Listener listener, std::function<void(const Cost&)> forewarned)
    : m_stop(std::move(stop)), m_listener(std::move(listener)), m_forewarned(std::move(forewarned)) {}

Job Job::part(double begin, double end, std::string stage) const {
    Job part = *this;
    part.m_begin = std::lerp(m_begin, m_end, begin);
    part.m_end = std::lerp(m_begin, m_end, end);
    part.m_stage = std::move(stage);
    part.report(0);
    return part;
}

Job Job::quiet() const {
    return {m_stop, {}};
}

void Job::report(double done) const {
    throwIfCancelled();
    if (m_listener) {
        m_listener(std::lerp(m_begin, m_end, done), m_stage);
    }
}

void Job::foresee(const Cost& cost) const {
    if (m_forewarned) {
        m_forewarned(cost);
    }
}

void Job::throwIfCancelled() const {
    if (cancelled()) {
        throw Cancelled();
    }
}

} // namespace ramify
