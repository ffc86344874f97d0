#include "project/task.h"

namespace ramify {

Task::Task(JobRunner& jobs, QString title) : m_jobs(jobs), m_title(std::move(title)) {
    connect(&jobs, &JobRunner::changed, this, &Task::changed);
}

void Task::run(std::function<Document(const Job&)> work) {
    m_error.clear();
    m_jobs.start(
        m_title, std::move(work),
        [this, revision = m_revision](const std::shared_ptr<const Document>& document) {
            m_document = document;
            m_answered = revision;
            emit finished();
        },
        [this, revision = m_revision](const std::string& message) {
            if (revision == m_revision) {
                m_error = message;
            }
        });
}

std::function<void(Document)> Task::previewer() {
    // The runner outlives every worker, and the task may not.
    return [this, &jobs = m_jobs](Document sofar) {
        QMetaObject::invokeMethod(&jobs, [this, document = std::make_shared<const Document>(std::move(sofar))] {
            if (running()) {
                m_document = document;
                emit changed();
            }
        });
    };
}

void Task::invalidate() {
    ++m_revision;
    m_error.clear();
    emit changed();
}

void Task::clear() {
    m_document.reset();
    m_error.clear();
    m_jobs.cancel(m_title);
}

void Task::adopt(const Task& other) {
    m_document = other.m_document;
    m_answered = m_revision;
    m_error.clear();
    emit changed();
}

} // namespace ramify
