#include "project/project_store.h"

#include "project/cache_folder.h"
#include "project/project_file.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ramify {
namespace {

constexpr const char* savingProjectTitle = "Saving the project";
constexpr const char* copyingTitle = "Keeping a copy";
constexpr std::chrono::milliseconds leastCopyPause(2000);

} // namespace

ProjectStore::ProjectStore(Project& project) : m_project(project), m_saved(project.state()) {
    m_copyTimer.setSingleShot(true);
    m_copyTimer.setInterval(leastCopyPause);
    connect(&m_copyTimer, &QTimer::timeout, this, &ProjectStore::keepCopy);
    connect(&project, &Project::changed, this, &ProjectStore::changed);
    connect(this, &ProjectStore::changed, this, [this] {
        if (!m_copyTimer.isActive()) {
            m_copyTimer.start();
        }
    });
    m_background->start(
        "Pruning the cache", [](const Job&) { return pruneCache(); }, [](const auto&) {}, [](const std::string&) {});
}

ProjectStore::~ProjectStore() {
    // First, because it may be writing the copy.
    m_background.reset();
    if (m_givenUp || !modified()) {
        m_slot->clear();
    }
}

bool ProjectStore::unsaved(const Task& task) const {
    const auto isItsResult = [&](const auto& saved) { return saved.second.document == task.document(); };
    return task.running() || (task.document() && std::ranges::none_of(m_saved.results, isItsResult));
}

void ProjectStore::take(const ProjectState& state, const std::filesystem::path& file) {
    m_project.jobs().cancel(savingProjectTitle);
    m_project.restore(state);
    m_file = file;
    m_saved = m_project.state();
    emit changed();
}

void ProjectStore::startAfresh() {
    take({}, {});
}

void ProjectStore::read(const std::filesystem::path& file, const std::function<void(const ProjectState&)>& then) {
    m_project.jobs().start(
        "Opening the project", [file, cache = cacheFolder()](const Job& job) { return readProject(file, cache, job); },
        [this, then](const auto& state) {
            then(*state);
            emit opened();
        },
        [this](const std::string& message) { emit failed("Not opened", message); });
}

void ProjectStore::open(const std::filesystem::path& file) {
    read(file, [this, whole = std::filesystem::absolute(file)](const ProjectState& state) { take(state, whole); });
}

void ProjectStore::recover(const std::shared_ptr<RecoverySlot>& slot) {
    read(slot->file(), [this, slot](const ProjectState& state) {
        take(state, slot->origin());
        m_copied = std::exchange(m_saved, {});
        m_background = std::make_unique<JobRunner>();
        std::exchange(m_slot, slot)->clear();
        emit changed();
    });
}

void ProjectStore::save(const std::filesystem::path& file, const std::function<void()>& then) {
    const ProjectState state = m_project.state();
    m_project.jobs().start(
        savingProjectTitle, [state, file](const Job& job) { return writeProject(state, file, false, job); },
        [this, state, file, then](const auto& missing) {
            m_file = file;
            m_saved = state;
            keepCopy();
            emit changed();
            emit saved(*missing);
            // Whatever follows might close the window before the user has read what is missing.
            if (then && missing->empty()) {
                then();
            }
        },
        [this](const std::string& message) { emit failed("Not saved", message); });
}

void ProjectStore::keepCopy() {
    const std::optional<ProjectState> wanted = modified() ? std::optional(m_project.state()) : std::nullopt;
    if (wanted == m_copied) {
        return;
    }
    // Starting anew would cancel it, and steady editing would then never leave a copy.
    if (wanted && m_background->running(copyingTitle)) {
        m_copyTimer.start();
        return;
    }
    m_copied = wanted;
    m_background->start(
        copyingTitle,
        [wanted, slot = m_slot, origin = m_file](const Job& job) {
            const auto start = std::chrono::steady_clock::now();
            if (wanted) {
                writeProject(*wanted, slot->file(), true, job);
                slot->setOrigin(origin);
            } else {
                slot->clear();
            }
            return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
        },
        // So that copying large inputs takes at most a tenth of one core from the analyses.
        [this](const auto& taken) { m_copyTimer.setInterval(std::max(leastCopyPause, 10 * *taken)); },
        [this](const std::string& message) { emit copyFailed(message); });
}

} // namespace ramify
