#include "base/files.h"

#include "base/error.h"
#include "base/platform.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <regex>
#include <utility>

namespace ramify {
namespace {

constexpr std::string_view partialEnding = ".partial";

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
        int writer = 0;
        const char* rest = std::from_chars(name.data() + start.size(), name.data() + name.size(), writer).ptr;
        if (writer > 0 && rest == partialEnding && processHasEnded(writer)) {
            std::filesystem::remove(entry.path(), ignored);
        }
    }
}

std::filesystem::path endOfLinks(std::filesystem::path path) {
    constexpr int mostLinks = 40;
    std::error_code absent;
    for (int link = 0; link < mostLinks && std::filesystem::is_symlink(path, absent); ++link) {
        path = path.parent_path() / std::filesystem::read_symlink(path);
    }
    return path;
}

void createFolder(const std::filesystem::path& folder) {
    if (std::error_code error; !folder.empty() && !std::filesystem::create_directories(folder, error) && error) {
        throw InputError({folder.string()}, "this folder cannot be created: " + error.message());
    }
}

void refuseIf(std::error_code error, const std::filesystem::path& path) {
    if (error) {
        throw InputError({path.string()}, "cannot be written: " + error.message());
    }
}

} // namespace

AtomicFile::AtomicFile(std::filesystem::path path) : m_path(std::move(path)), m_target(endOfLinks(m_path)) {
    std::error_code absent;
    const std::filesystem::file_status older = std::filesystem::status(m_path, absent);
    if (exists(older) && !is_regular_file(older)) {
        m_stream.open(m_path, std::ios::binary | std::ios::app);
        check();
        return;
    }
    if (exists(older)) {
        refuseIf(writingFault(m_target), m_path);
    }
    createFolder(m_target.parent_path());
    removeAbandonedPartials(m_target);
    m_partial = fmt::format("{}.{}{}", m_target.string(), processId(), partialEnding);
    m_stream.open(m_partial, std::ios::binary);
    check();
    if (std::error_code noModes; exists(older)) {
        std::filesystem::permissions(m_partial, older.permissions(), noModes);
    }
}

AtomicFile::~AtomicFile() {
    // Windows removes no file that is open.
    m_stream.close();
    std::error_code alreadyRenamed;
    std::filesystem::remove(m_partial, alreadyRenamed);
}

void AtomicFile::write(std::string_view bytes) {
    m_stream.write(bytes.data(), std::ssize(bytes));
    check();
}

void AtomicFile::finish() {
    if (!m_stream.is_open()) {
        return;
    }
    m_stream.close();
    check();
    if (!m_partial.empty()) {
        refuseIf(flushToDisk(m_partial), m_path);
    }
}

void AtomicFile::commit() {
    finish();
    std::error_code error;
    if (!m_partial.empty()) {
        std::filesystem::rename(m_partial, m_target, error);
    }
    refuseIf(error, m_path);
}

void AtomicFile::check() const {
    if (!m_stream) {
        refuseIf({errno != 0 ? errno : EIO, std::generic_category()}, m_path);
    }
}

FolderLock::FolderLock(const std::filesystem::path& folder, Sharing sharing) {
    std::error_code unreadable;
    // A folder that others share may be empty only for now.
    for (std::filesystem::path missing = folder;
         sharing == Sharing::Exclusive && missing.has_relative_path() && !exists(symlink_status(missing, unreadable));
         missing = missing.parent_path()) {
        m_created.push_back(missing);
    }
    createFolder(folder);
    refuseIf(writingFault(folder), folder);
    m_lock = lockFolder(folder, sharing == Sharing::Shared);
    if (!m_lock) {
        throw InputError({folder.string()},
                         "is in use by another run of Ramify. Wait for it, or choose another folder.");
    }
}

FolderLock::~FolderLock() {
    for (const std::filesystem::path& folder : m_created) {
        if (std::error_code notEmpty; is_directory(symlink_status(folder, notEmpty))) {
            std::filesystem::remove(folder, notEmpty);
        }
    }
}

bool isPlainFileName(std::string_view name) {
    // Windows drops the points and spaces at the end of a name.
    return name.find_first_not_of(". ") != std::string_view::npos &&
           std::ranges::none_of(name, [](char c) { return c == '/' || c == '\\' || c == ':' || c == '\0'; });
}

std::string portableFileName(const std::string& name) {
    static const std::regex forbidden(R"([/\\:<>"|?*\x00-\x1f]|[. ]$|^$)");
    static const std::regex device(R"(^(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", std::regex::icase);
    return std::regex_replace(std::regex_replace(name, forbidden, "_"), device, "_$&");
}

bool sameFile(const std::filesystem::path& first, const std::filesystem::path& second) {
    std::error_code absent;
    const auto placeOf = [&](const std::filesystem::path& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, absent), absent);
    };
    return std::filesystem::equivalent(first, second, absent) ||
           (!placeOf(first).empty() && placeOf(first) == placeOf(second));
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
