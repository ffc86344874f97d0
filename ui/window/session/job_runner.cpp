#include "window/session/job_runner.h"

#include "base/error.h"
#include "base/parallel.h"

#include <algorithm>
#include <mutex>

namespace ramify {

/// Lives until its thread has ended, which for a cancelled job is later than its status.
struct JobRunner::Run {
    JobStatus status;
    mutable std::mutex statusLock;
    /// Held while working, and shared by the runs of one title: a cancelled one may still be writing its files.
    std::shared_ptr<std::mutex> turn = std::make_shared<std::mutex>();
    std::stop_source stop;
    /// On Windows, Qt frees a thread's fonts safely only if the thread is its own.
    std::unique_ptr<QThread> thread;

    ~Run() { thread->wait(); }

    bool wanted() const { return !stop.stop_requested(); }
};

JobRunner::JobRunner() = default;

JobRunner::~JobRunner() {
    for (Run& run : m_runs) {
        run.stop.request_stop();
    }
}

void JobRunner::launch(const QString& title, std::function<Delivery(const Job&)> work, const Failure& fail) {
    Run& run = m_runs.emplace_back();
    for (Run& earlier : m_runs) {
        if (earlier.status.title == title) {
            earlier.stop.request_stop();
            run.turn = earlier.turn;
        }
    }
    run.status.title = title;
    run.thread.reset(QThread::create([this, &run, work = std::move(work), fail, threads = m_threads] {
        const Job job(run.stop.get_token(), [&run](double done, const std::string& stage) {
            const std::scoped_lock lock(run.statusLock);
            run.status.done = done;
            run.status.stage = stage;
        });
        const auto failure = [&](const std::string& message) -> Delivery { return [fail, message] { fail(message); }; };
        Delivery delivery;
        try {
            const std::scoped_lock lock(*run.turn);
            job.throwIfCancelled();
            withThreads(threads, [&] { delivery = work(job); });
        } catch (const InputError& error) {
            delivery = failure(error.text().window);
        } catch (const std::bad_alloc&) {
            delivery = failure("The computer ran out of memory. Close other programs, or use fewer tips or trees.");
        } catch (const std::exception& error) {
            delivery = failure(std::string("Ramify could not finish: ") + error.what());
        }
        QMetaObject::invokeMethod(this, [this, &run, delivery] { finish(run, delivery); });
    }));
    run.thread->start();
    emit changed();
}

void JobRunner::finish(Run& run, const Delivery& delivery) {
    const bool wanted = run.wanted();
    m_runs.remove_if([&](const Run& other) { return &other == &run; });
    if (wanted) {
        delivery();
        emit changed();
    }
}

void JobRunner::cancel(const QString& title) {
    for (Run& run : m_runs) {
        if (run.status.title == title) {
            run.stop.request_stop();
        }
    }
    emit changed();
}

bool JobRunner::running(const QString& title) const {
    return std::any_of(m_runs.begin(), m_runs.end(),
                       [&](const Run& run) { return run.status.title == title && run.wanted(); });
}

std::vector<JobStatus> JobRunner::statuses() const {
    std::vector<JobStatus> statuses;
    for (const Run& run : m_runs) {
        if (run.wanted()) {
            const std::scoped_lock lock(run.statusLock);
            statuses.push_back(run.status);
        }
    }
    return statuses;
}

} // namespace ramify
