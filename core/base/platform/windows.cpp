#include "base/platform.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <csignal>
#include <regex>

// Windows' shells leave wildcards to the program. This has the C runtime expand those that are not quoted.
extern "C" {
int _dowildcard = 1;
}

// MinGW frees a thread's thread_local objects before it destroys them. This replaces its list of destructors with one
// that Windows runs first. It is early enough on the threads of Qt and TBB, but not on a std::thread.
extern "C" int __cxa_thread_atexit(void (*destroy)(void*), void* object, void* /*library*/) noexcept {
    struct Entry {
        void (*destroy)(void*);
        void* object;
        Entry* earlier;
    };
    static const DWORD slot = FlsAlloc([](void* latest) {
        for (std::unique_ptr<Entry> entry(static_cast<Entry*>(latest)); entry; entry.reset(entry->earlier)) {
            entry->destroy(entry->object);
        }
    });
    return FlsSetValue(slot, new Entry{destroy, object, static_cast<Entry*>(FlsGetValue(slot))}) != 0 ? 0 : -1;
}

namespace ramify {
namespace {

using Handle = std::shared_ptr<void>;

std::stop_source interruption;

Handle owned(HANDLE handle) {
    return handle == nullptr || handle == INVALID_HANDLE_VALUE ? nullptr : Handle(handle, CloseHandle);
}

/// It opens a folder as well as a file, and keeps no other program from using it.
Handle opened(const std::filesystem::path& path, DWORD access) {
    return owned(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                             OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::error_code systemErrorIf(bool failed) {
    return {failed ? static_cast<int>(GetLastError()) : 0, std::system_category()};
}

} // namespace

// The manifest makes UTF-8 the code page of the process, and so of its arguments and of every narrow name.
void prepareProcess() {
    for (std::FILE* stream : {stdout, stderr}) {
        // The window's program has no console.
        if (_fileno(stream) < 0 || _get_osfhandle(_fileno(stream)) < 0) {
            std::freopen(nullDevice(), "w", stream);
        }
        _setmode(_fileno(stream), _O_BINARY);
    }
}

std::filesystem::path programPath() {
    std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), path.size()));
    return path;
}

double installedMemory() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof(status);
    GlobalMemoryStatusEx(&status);
    return static_cast<double>(status.ullTotalPhys);
}

int processId() {
    return static_cast<int>(GetCurrentProcessId());
}

bool processHasEnded(int id) {
    const Handle process = owned(OpenProcess(SYNCHRONIZE, FALSE, id));
    return process ? WaitForSingleObject(process.get(), 0) == WAIT_OBJECT_0 : GetLastError() == ERROR_INVALID_PARAMETER;
}

// This also finds a table that a spreadsheet holds open.
std::error_code writingFault(const std::filesystem::path& path) {
    static_assert(FILE_WRITE_DATA == FILE_ADD_FILE);
    return systemErrorIf(!opened(path, FILE_WRITE_DATA));
}

std::error_code flushToDisk(const std::filesystem::path& file) {
    const Handle handle = opened(file, GENERIC_WRITE);
    return systemErrorIf(!handle || FlushFileBuffers(handle.get()) == 0);
}

// Windows cannot lock a folder, so the lock is a named event, which lasts while any process has it open. Each side
// makes its own event before it looks for the other's, so two that exclude each other cannot both succeed.
std::shared_ptr<void> lockFolder(const std::filesystem::path& folder, bool shared) {
    BY_HANDLE_FILE_INFORMATION identity{};
    GetFileInformationByHandle(opened(folder, 0).get(), &identity);
    const auto nameOf = [&](bool isShared) {
        return fmt::format("Global\\ramify-{}-{:x}-{:x}-{:x}", isShared ? "shared" : "exclusive",
                           identity.dwVolumeSerialNumber, identity.nFileIndexHigh, identity.nFileIndexLow);
    };
    const std::string name = nameOf(shared);
    const Handle lock = owned(CreateEventA(nullptr, TRUE, FALSE, name.c_str()));
    const bool taken = !shared && GetLastError() == ERROR_ALREADY_EXISTS;
    return taken || owned(OpenEventA(SYNCHRONIZE, FALSE, nameOf(!shared).c_str())) ? nullptr : lock;
}

const char* nullDevice() {
    return "NUL";
}

void* loadFunction(const std::filesystem::path& module, const char* name) {
    // The libraries that the module needs are sought beside it.
    HMODULE library =
        LoadLibraryExW(std::filesystem::path(module).make_preferred().c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    const FARPROC function = library != nullptr ? GetProcAddress(library, name) : nullptr;
    if (const std::error_code error = systemErrorIf(function == nullptr)) {
        throw std::runtime_error(module.string() + ": " + error.message());
    }
    return reinterpret_cast<void*>(function);
}

std::string moduleFileName(std::string_view stem) {
    return std::string(stem).append(".dll");
}

void keepFreedMemory() {}

// The C runtime calls the handler on a thread of its own, having restored the default for the next Ctrl-C.
std::stop_token stopOnInterrupt() {
    std::signal(SIGINT, [](int /*signal*/) { interruption.request_stop(); });
    return interruption.get_token();
}

bool hasDisplay() {
    return true;
}

// Qt's offscreen plug-in would find none of the system's fonts.
const char* windowlessQtPlatform() {
    return "windows";
}

bool stderrIsTerminal() {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

int terminalWidth() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) != 0
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

// The C runtime halves the backslashes before a quotation mark. The shell is the Command Prompt, which between
// quotation marks still expands %NAME% and has no escape. So a word with either sign has all its marks hidden behind
// carets.
std::string shellWord(std::string_view word) {
    static const std::regex plain(R"([-\w.,/\\=:+]+)");
    static const std::regex mark(R"re((\\*)")re");
    static const std::regex percent(R"((\\*)%)");
    static const std::regex lastBackslashes(R"(\\+$)");
    static const std::regex special(R"re([()%!^"<>&|])re");
    std::string text(word);
    if (std::regex_match(text, plain)) {
        return text;
    }
    text = std::regex_replace(text, mark, R"($1$1\")");
    // Marks around a percent sign spoil the name of any variable, also when the line is read twice, as under `call`.
    text = std::regex_replace(text, percent, R"($1$1"%")");
    text = '"' + std::regex_replace(text, lastBackslashes, "$&$&") + '"';
    return word.find_first_of("\"%") == std::string_view::npos ? text : std::regex_replace(text, special, "^$&");
}

} // namespace ramify
