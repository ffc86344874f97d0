#pragma once

#include <QDateTime>
#include <QLockFile>

#include <filesystem>
#include <memory>
#include <vector>

namespace ramify {

/// The place where one window keeps a copy of its unsaved work. The window holds its lock for as long as it lives, so
/// a copy that can be locked was left by a window that was killed.
class RecoverySlot {
public:
    /// A new, empty one.
    RecoverySlot();

    /// The newest first. Each is locked, so that no other window is offered it meanwhile.
    static std::vector<std::shared_ptr<RecoverySlot>> abandoned();

    const std::filesystem::path& file() const { return m_file; }
    QDateTime written() const;
    /// The project that the work belongs to; empty if it was never saved.
    std::filesystem::path origin() const;
    void setOrigin(const std::filesystem::path& project) const;
    void clear() const;

private:
    explicit RecoverySlot(std::filesystem::path file);

    std::filesystem::path m_file;
    QLockFile m_lock;
};

} // namespace ramify
