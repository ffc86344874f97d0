#pragma once

#include "project/job_runner.h"
#include "report/document.h"

namespace ramify {

/// Something that the user can run, with the document that it last gave and whether that still answers to the inputs.
class Task : public QObject {
    Q_OBJECT

public:
    /// `title` names its job: "Estimating rates".
    Task(JobRunner& jobs, QString title);

    void run(std::function<Document(const Job&)> work);
    /// For work to show what it has so far. Any thread may call the function.
    std::function<void(Document)> previewer();
    /// An input has changed: the result is out of date, and so is that of a run under way.
    void invalidate();
    /// Cancels a run and forgets the result.
    void clear();
    /// Takes the up-to-date result of a task that did this one's work too.
    void adopt(const Task& other);

    const QString& title() const { return m_title; }
    bool running() const { return m_jobs.running(m_title); }
    /// Null before the first result.
    const std::shared_ptr<const Document>& document() const { return m_document; }
    bool outOfDate() const { return m_document && m_answered != m_revision; }
    /// Why the last run failed; empty if it did not.
    const std::string& error() const { return m_error; }

signals:
    void changed();
    void finished();

private:
    JobRunner& m_jobs;
    QString m_title;
    std::shared_ptr<const Document> m_document;
    std::string m_error;
    /// Counts the changes of input; `m_answered` is the count that the document was made from.
    int m_revision = 0;
    int m_answered = 0;
};

} // namespace ramify
