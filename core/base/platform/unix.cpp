#include "base/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

namespace ramify {
namespace {

std::array<int, 2> interruptPipe;

std::error_code systemErrorIf(bool failed) {
    return {failed ? errno : 0, std::generic_category()};
}

} // namespace

void prepareProcess() {
    std::signal(SIGXFSZ, SIG_IGN);
}

std::filesystem::path programPath() {
#ifdef __APPLE__
    std::uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::string path(size, '\0');
    _NSGetExecutablePath(path.data(), &size);
    return std::filesystem::canonical(path.c_str());
#else
    return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

double installedMemory() {
    return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

int processId() {
    return getpid();
}

bool processHasEnded(int id) {
    return kill(id, 0) != 0 && errno == ESRCH;
}

std::error_code writingFault(const std::filesystem::path& path) {
    std::error_code absent;
    return systemErrorIf(access(path.c_str(), is_directory(path, absent) ? W_OK | X_OK : W_OK) != 0);
}

std::error_code flushToDisk(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
    const std::error_code error = systemErrorIf(descriptor < 0 || fsync(descriptor) != 0);
    close(descriptor);
    return error;
}

std::shared_ptr<void> lockFolder(const std::filesystem::path& folder, bool shared) {
    const auto release = [](const int* descriptor) {
        close(*descriptor);
        delete descriptor;
    };
    const std::shared_ptr<int> lock(new int(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)), release);
    // Some clusters' disks have no locks, and fail with another error. Runs there go unguarded.
    return flock(*lock, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 && errno == EWOULDBLOCK ? nullptr : lock;
}

const char* nullDevice() {
    return "/dev/null";
}

void* loadFunction(const std::filesystem::path& module, const char* name) {
    void* library = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr ? function : throw std::runtime_error(dlerror());
}

std::string moduleFileName(std::string_view stem) {
    return std::string("lib").append(stem).append(".so");
}

void keepFreedMemory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

std::stop_token stopOnInterrupt() {
    struct sigaction action {};
    sigaction(SIGINT, nullptr, &action);
    // A shell starts its background jobs with Ctrl-C ignored, and they are meant to outlast it.
    if (action.sa_handler == SIG_IGN || pipe(interruptPipe.data()) != 0) {
        return {};
    }
    // A signal handler may write to a pipe, but not touch a stop source.
    const std::stop_source source;
    std::thread([source] {
        for (char byte = 0; read(interruptPipe[0], &byte, 1) < 0 && errno == EINTR;) {
        }
        source.request_stop();
    }).detach();
    action.sa_handler = [](int /*signal*/) { std::ignore = write(interruptPipe[1], "!", 1); };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    return source.get_token();
}

bool hasDisplay() {
#ifdef __APPLE__
    return true;
#else
    const auto isSet = [](const char* name) { return std::getenv(name) != nullptr && *std::getenv(name) != 0; };
    return isSet("DISPLAY") || isSet("WAYLAND_DISPLAY") || isSet("QT_QPA_PLATFORM");
#endif
}

const char* windowlessQtPlatform() {
    return "offscreen";
}

bool stderrIsTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

int terminalWidth() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::string shellWord(std::string_view word) {
    const auto isPlain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("-_.,/=:+").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char c : word) {
        quoted.append(c == '\'' ? R"('\')" : "").push_back(c);
    }
    return quoted + '\'';
}

} // namespace ramify
