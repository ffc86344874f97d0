#include "terminal.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace ramify {
namespace {

std::mutex progressMutex;
std::string shownProgress;

/// Never as wide as the terminal, because a line that wraps cannot be overwritten.
void showProgress(double done, const std::string& stage) {
    constexpr std::size_t barWidth = 24;
    const auto percent = static_cast<std::size_t>(100 * std::clamp(done, 0.0, 1.0));
    std::string line =
        fmt::format("[{:<{}}] {:3}% {}", std::string(percent * barWidth / 100, '#'), barWidth, percent, stage);
    if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        line = fmt::format("{:.{}}", line, size.ws_col - 1);
    }
    const std::scoped_lock lock(progressMutex);
    if (line != shownProgress) {
        fmt::print(stderr, "\r{}\033[K", line);
        shownProgress = line;
    }
}

} // namespace

Job terminalJob(std::stop_token stop) {
    return {std::move(stop), isatty(STDERR_FILENO) != 0 ? showProgress : Job::Listener()};
}

void clearProgress() {
    const std::scoped_lock lock(progressMutex);
    if (!shownProgress.empty()) {
        fmt::print(stderr, "\r\033[K");
        shownProgress.clear();
    }
}

void printLine(const std::string& text) {
    clearProgress();
    fmt::print("{}\n", text);
}

void printTable(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += column + 1 < row.size() ? fmt::format("{:<{}}  ", row[column], widths[column]) : row[column];
        }
        printLine(line);
    }
}

void printJson(const nlohmann::ordered_json& json) {
    // File names need not be UTF-8.
    printLine(json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

void printAside(const std::string& kind, const std::string& text) {
    clearProgress();
    std::fflush(stdout);
    fmt::print(stderr, "{}: {}\n", kind, text);
}

void printNotes(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
        printAside("Note", note);
    }
}

} // namespace ramify
