#include "window/storage/recovery_slot.h"

#include "base/files.h"

#include <QFile>
#include <QFileInfo>
#include <QStandardPaths>
#include <QUuid>

#include <algorithm>
#include <map>

namespace ramify {
namespace {

std::filesystem::path recoveryFolder() {
    return std::filesystem::path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) /
           "ramify" / "recovery";
}

std::filesystem::path originFile(const std::filesystem::path& copy) {
    return copy.string() + ".origin";
}

} // namespace

RecoverySlot::RecoverySlot()
    : RecoverySlot(recoveryFolder() / (QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".ramify")) {}

RecoverySlot::RecoverySlot(std::filesystem::path file)
    : m_file(std::move(file)), m_lock(QString::fromStdString(m_file.string() + ".lock")) {
    // Writing the copy reports a folder that cannot be made.
    std::error_code reportedLater;
    std::filesystem::create_directories(m_file.parent_path(), reportedLater);
    // A lock is then stale only when its process is gone, however old it is.
    m_lock.setStaleLockTime(0);
    m_lock.tryLock();
}

std::vector<std::shared_ptr<RecoverySlot>> RecoverySlot::abandoned() {
    std::error_code absent;
    const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(recoveryFolder(), absent), {});
    std::map<std::string, std::vector<std::filesystem::path>> filesByWindow;
    for (const std::filesystem::path& file : files) {
        const std::string name = file.filename().string();
        filesByWindow[name.substr(0, name.find('.'))].push_back(file);
    }
    std::vector<std::shared_ptr<RecoverySlot>> found;
    for (const auto& [window, own] : filesByWindow) {
        // Taking and dropping the lock of a window that left no copy removes it.
        std::shared_ptr<RecoverySlot> slot(new RecoverySlot(recoveryFolder() / (window + ".ramify")));
        if (!slot->m_lock.isLocked()) {
            continue;
        }
        for (const std::filesystem::path& file : own) {
            if (file.extension() == ".partial") {
                std::filesystem::remove(file, absent);
            }
        }
        if (std::filesystem::exists(slot->m_file, absent)) {
            found.push_back(std::move(slot));
        }
    }
    std::ranges::sort(found,
                      [](const auto& first, const auto& second) { return first->written() > second->written(); });
    return found;
}

QDateTime RecoverySlot::written() const {
    return QFileInfo(m_file).lastModified();
}

ProjectOrigin RecoverySlot::origin() const {
    QFile file(originFile(m_file));
    if (!file.open(QIODevice::ReadOnly)) {
        return {};
    }
    const std::string checksum = file.readLine().trimmed().toStdString();
    return {file.readAll().toStdString(), checksum};
}

void RecoverySlot::setOrigin(const ProjectOrigin& project) const {
    writeFile(originFile(m_file), project.checksum + '\n' + project.file.string());
}

void RecoverySlot::clear() const {
    std::error_code absent;
    std::filesystem::remove(m_file, absent);
    std::filesystem::remove(originFile(m_file), absent);
}

} // namespace ramify
