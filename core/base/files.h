#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace ramify {

/// A file that appears under its name only once it is whole. Without commit(), an older file stays as it was.
/// Missing folders are created. Failures are InputErrors that name the file and the system's reason.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    void commit();

private:
    void check() const;

    std::filesystem::path m_path;
    std::filesystem::path m_partial;
    std::ofstream m_stream;
};

void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// The bytes of one of Ramify's own files. Users' files go through the readers in io/.
std::string readBytes(const std::filesystem::path& path);

} // namespace ramify
