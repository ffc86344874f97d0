#include "base/files.h"

#include "base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>
#include <utility>

namespace ramify {
namespace {

constexpr std::string_view partialEnding = ".partial";

/// Without this, a power cut after the rename could leave an empty file in the place of the older one.
std::error_code flushToDisk(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
    const std::error_code error(descriptor < 0 || fsync(descriptor) != 0 ? errno : 0, std::generic_category());
    if (descriptor >= 0) {
        close(descriptor);
    }
    return error;
}

/// Removes what killed processes had written for this file. Other files' are left, since on a shared disk they may be
/// those of another machine's processes.
void removeAbandonedPartials(const std::filesystem::path& file) {
    const std::string start = file.filename().string() + '.';
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(file.parent_path() / ".", ignored)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with(start)) {
            continue;
        }
        pid_t writer = 0;
        const char* rest = std::from_chars(name.data() + start.size(), name.data() + name.size(), writer).ptr;
        if (writer > 0 && rest == partialEnding && kill(writer, 0) != 0 && errno == ESRCH) {
            std::filesystem::remove(entry.path(), ignored);
        }
    }
}

} // namespace

AtomicFile::AtomicFile(std::filesystem::path path)
    : m_path(std::move(path)), m_partial(fmt::format("{}.{}{}", m_path.string(), getpid(), partialEnding)) {
    std::error_code error;
    if (m_path.has_parent_path()) {
        std::filesystem::create_directories(m_path.parent_path(), error);
    }
    if (error) {
        throw InputError({m_path.parent_path().string()}, "this folder cannot be created: " + error.message());
    }
    removeAbandonedPartials(m_path);
    m_stream.open(m_partial, std::ios::binary);
    check();
}

AtomicFile::~AtomicFile() {
    std::error_code alreadyRenamed;
    std::filesystem::remove(m_partial, alreadyRenamed);
}

void AtomicFile::write(std::string_view bytes) {
    m_stream.write(bytes.data(), std::ssize(bytes));
    check();
}

void AtomicFile::commit() {
    m_stream.close();
    check();
    std::error_code error = flushToDisk(m_partial);
    if (!error) {
        std::filesystem::rename(m_partial, m_path, error);
    }
    if (error) {
        throw InputError({m_path.string()}, "cannot be written: " + error.message());
    }
}

void AtomicFile::check() const {
    if (!m_stream) {
        throw InputError({m_path.string()}, "cannot be written: " + std::generic_category().message(errno));
    }
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

std::string readBytes(const std::filesystem::path& path) {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error) {
        throw InputError({path.string()}, "cannot be read: " + error.message());
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw InputError({path.string()}, "cannot be read: " + std::generic_category().message(errno));
    }
    return bytes;
}

} // namespace ramify
