#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace ramify {

/// A file that appears under its name only once it is whole. Without commit(), an older file stays as it was.
/// An older file keeps its mode, and a link to it stays a link. A device or a pipe is written in place.
/// Missing folders are created. Failures are InputErrors that name the file and the system's reason.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    /// Puts the bytes on the disk, so that commit() has only to name them. Nothing more can be written.
    void finish();
    void commit();

private:
    void check() const;

    std::filesystem::path m_path;
    /// This is where the links of `m_path` lead.
    std::filesystem::path m_target;
    /// This is empty for a file that is written in place.
    std::filesystem::path m_partial;
    std::ofstream m_stream;
};

/// Holds a folder against other processes for as long as it lives. A missing folder is created, and removed again if
/// it stays empty. One that is read-only or held by another run is an InputError.
class FolderLock {
public:
    enum class Sharing { Exclusive, Shared };

    explicit FolderLock(const std::filesystem::path& folder, Sharing sharing = Sharing::Exclusive);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    std::shared_ptr<void> m_lock;
    /// The folders that it created, the innermost first.
    std::vector<std::filesystem::path> m_created;
};

/// On no system does such a name lead out of its folder.
bool isPlainFileName(std::string_view name);
/// The name, with an underscore wherever some system would refuse it or take it for a path or a device.
std::string portableFileName(const std::string& name);

/// The two paths lead to one file, or would if it were there.
bool sameFile(const std::filesystem::path& first, const std::filesystem::path& second);

void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// The bytes of one of Ramify's own files. Users' files go through the readers in io/.
std::string readBytes(const std::filesystem::path& path);

} // namespace ramify
