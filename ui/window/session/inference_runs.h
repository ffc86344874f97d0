#pragma once

#include "pipeline/checks.h"
#include "pipeline/cost.h"
#include "window/session/task.h"

namespace ramify {

PipelineRequest requestOf(const InferenceChoices& choices);

/// An alignment, the choices for inferring its trees and their rates, and the result.
class InferenceRuns : public QObject {
    Q_OBJECT

public:
    /// `guard` is asked before another alignment is opened.
    InferenceRuns(JobRunner& jobs, Task& task, Guard guard) : m_jobs(jobs), m_guard(std::move(guard)), m_task(task) {}

    void restore(const InferenceChoices& choices);

    /// The alignments are genes of one clade, or one phylogram. Either argument may be empty. Another alignment clears
    /// all that was said of the last one's clade, unless it holds all of that one's names.
    void open(const std::vector<std::filesystem::path>& alignments, const std::filesystem::path& traitFile);
    void openExample();

    const InferenceChoices& choices() const { return m_choices; }
    void edit(const std::function<void(InferenceChoices&)>& change);
    /// Null until the files are read.
    const std::shared_ptr<const SequenceSurvey>& survey() const { return m_survey; }

    bool reading() const;
    /// This is known once the alignment is read. Each seed keeps one core busy.
    Cost cost() const { return expectedCost(requestOf(m_choices), *m_survey); }
    int cores() const { return std::min(m_jobs.cores(), 2); }
    /// What must be done before it can run, in words; empty if nothing.
    std::string need() const;
    void run();
    /// The result is current and finished, so its chains can go on.
    bool canSampleMore() const;
    void sampleMore();
    Task& task() { return m_task; }

signals:
    void opened();
    /// The choices or the survey have changed.
    void changed();

private:
    /// Of the alignment before this one, until this one's names are known.
    struct Earlier {
        InferenceChoices choices;
        std::shared_ptr<const SequenceSurvey> survey;
    };

    void take(const std::vector<std::filesystem::path>& alignments, const std::filesystem::path& traitFile);
    void read();
    void takeSurvey(const std::shared_ptr<const SequenceSurvey>& survey);

    JobRunner& m_jobs;
    Guard m_guard;
    Task& m_task;
    InferenceChoices m_choices;
    std::shared_ptr<const SequenceSurvey> m_survey;
    Earlier m_earlier;
    std::string m_error;
};

} // namespace ramify
