#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>

/// All that depends on the operating system is declared here. Each system has one file in platform/.
namespace ramify {

/// Call it first. A limit on the size of files becomes an error in writing, like a full disk, instead of the end of the
/// program, and the standard streams take bytes as they are.
void prepareProcess();

std::filesystem::path programPath();
int processId();
bool processHasEnded(int id);
/// This is in bytes.
double installedMemory();

/// Gives the reason why a file cannot be changed, or a folder cannot take new files.
std::error_code writingFault(const std::filesystem::path& path);
/// Without this, a power cut after a rename could leave an empty file in the place of the older one.
std::error_code flushToDisk(const std::filesystem::path& file);
/// The lock lasts as long as the result, which is null if another process has a lock that excludes this one.
std::shared_ptr<void> lockFolder(const std::filesystem::path& folder, bool shared);
/// The name of a file that is always empty.
const char* nullDevice();

/// Finds a function of a module that is never unloaded. A failure is a std::runtime_error with the system's reason.
void* loadFunction(const std::filesystem::path& module, const char* name);
std::string moduleFileName(std::string_view stem);
/// Keeps large blocks in the process once they are freed, so that using them again faults no pages in.
void keepFreedMemory();

/// From now on the first Ctrl-C sets this token, and a second kills the program. Call it once.
std::stop_token stopOnInterrupt();
/// A shell expects this exit status of a program that Ctrl-C stopped.
constexpr int interruptedStatus = 130;

bool hasDisplay();
/// The plug-in with which Qt draws figures for a command, with or without a display.
const char* windowlessQtPlatform();
bool stderrIsTerminal();
/// The width is that of standard error in columns, or 0 if it is unknown.
int terminalWidth();
/// Quotes a word, where it needs it, so that the shell passes it on as it is.
std::string shellWord(std::string_view word);

} // namespace ramify
