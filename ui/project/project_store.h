#pragma once

#include "project/project.h"
#include "project/recovery_slot.h"

#include <QTimer>

namespace ramify {

/// Ties the project to its file: opens and saves it as jobs, knows what is unsaved, and keeps a copy of that for
/// recovery. It asks nothing.
class ProjectStore : public QObject {
    Q_OBJECT

public:
    explicit ProjectStore(Project& project);
    /// Leaves the copy of any unsaved work, unless that was given up.
    ~ProjectStore() override;

    /// Empty until it is saved or opened.
    const std::filesystem::path& file() const { return m_file; }
    bool modified() const { return m_project.state() != m_saved; }
    /// The task is running, or has a result that the file lacks.
    bool unsaved(const Task& task) const;

    void startAfresh();
    /// A file that is refused leaves the project as it was.
    void open(const std::filesystem::path& file);
    /// The work stays unsaved, and the slot becomes this store's own.
    void recover(const std::shared_ptr<RecoverySlot>& slot);
    /// Calls `then`, which may be empty, only if it succeeds.
    void save(const std::filesystem::path& file, const std::function<void()>& then = {});
    /// The user is closing the window without saving.
    void giveUp() { m_givenUp = true; }

signals:
    /// The file or modified() may have changed.
    void changed();
    void opened();
    /// `missing` are the inputs that no longer exist.
    void saved(const std::vector<std::string>& missing);
    void failed(const QString& title, const std::string& message);
    void copyFailed(const std::string& message);

private:
    void take(const ProjectState& state, const std::filesystem::path& file);
    void read(const std::filesystem::path& file, const std::function<void(const ProjectState&)>& then);
    void keepCopy();

    Project& m_project;
    std::filesystem::path m_file;
    ProjectState m_saved;
    /// What the slot holds or is being given; nothing while it is empty.
    std::optional<ProjectState> m_copied;
    std::shared_ptr<RecoverySlot> m_slot = std::make_shared<RecoverySlot>();
    bool m_givenUp = false;
    QTimer m_copyTimer;
    /// For work that the user did not ask for, and is not shown.
    std::unique_ptr<JobRunner> m_background = std::make_unique<JobRunner>();
};

} // namespace ramify
