#pragma once

#include "project/job_runner.h"
#include "report/document.h"

#include <map>

namespace ramify {

/// Calls `proceed` unless that would lose work which the user, when asked, wants to keep.
using Guard = std::function<void(const std::function<void()>& proceed)>;

/// Something that the user can run, with the document that it last gave and whether that still answers to the inputs.
class Task : public QObject {
    Q_OBJECT

public:
    /// Contents by name.
    using Files = std::map<std::string, std::string>;
    /// A document with the files that belong beside its report, such as trees.
    struct Outcome {
        Outcome(Document made, Files companions = {});

        Document document;
        Files files;
    };
    /// What a project keeps of a task. Documents never change, so equal pointers are equal results.
    struct Result {
        std::shared_ptr<const Document> document{};
        std::shared_ptr<const Files> files = std::make_shared<const Files>();
        bool outOfDate = false;

        bool operator==(const Result&) const = default;
    };
    using Previewer = std::function<void(Outcome)>;

    /// `title` names its job: "Estimating rates".
    Task(JobRunner& jobs, QString title);

    void run(std::function<Outcome(const Job&)> work);
    /// For work to show what it has so far. Any thread may call the function.
    Previewer previewer();
    /// An input has changed: the result is out of date, and so is that of a run under way.
    void invalidate();
    /// Cancels a run and forgets the result.
    void clear();
    Result result() const { return {m_document, m_files, outOfDate()}; }
    /// Takes a result that was saved, or that of a task which did this one's work too.
    void adopt(const Result& result);

    const QString& title() const { return m_title; }
    bool running() const { return m_jobs.running(m_title); }
    /// Null before the first result.
    const std::shared_ptr<const Document>& document() const { return m_document; }
    /// Those of the document. Never null.
    const std::shared_ptr<const Files>& files() const { return m_files; }
    bool outOfDate() const { return m_document && m_answered != m_revision; }
    bool cancelled() const { return m_unanswered && !running(); }
    /// Why the last run failed; empty if it did not.
    const std::string& error() const { return m_error; }

signals:
    void changed();
    void finished();

private:
    void take(const std::shared_ptr<const Outcome>& outcome, int revision);

    JobRunner& m_jobs;
    QString m_title;
    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Files> m_files = std::make_shared<const Files>();
    std::string m_error;
    /// The last run has given neither a result nor an error.
    bool m_unanswered = false;
    /// Counts the changes of input; `m_answered` is the count that the document was made from.
    int m_revision = 0;
    int m_answered = 0;
};

} // namespace ramify
