#include "terminal.h"

#include "base/parallel.h"
#include "base/platform.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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
    if (const int width = terminalWidth(); width > 0) {
        line = fmt::format("{:.{}}", line, width - 1);
    }
    const std::scoped_lock lock(progressMutex);
    if (line != shownProgress) {
        fmt::print(stderr, "\r{}\033[K", line);
        shownProgress = line;
    }
}

} // namespace

Job terminalJob(std::stop_token stop) {
    const auto forewarn = [](const Cost& cost) {
        if (cost.isHigh(threadCount())) {
            printAside("Note", cost.inWords(threadCount()) + " Ctrl-C stops it.");
        }
    };
    return {std::move(stop), stderrIsTerminal() ? showProgress : Job::Listener(), forewarn};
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

void printTable(const TextRows& rows) {
    TerminalText text;
    text.addTable(rows);
    print(text);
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

void printNotes(const Notes& notes) {
    TerminalText text;
    text.addRemarks(notes);
    print(text);
}

void print(const TerminalText& text) {
    clearProgress();
    fmt::print("{}", text.output);
    for (const auto& [kind, remark] : text.remarks) {
        printAside(kind, remark);
    }
}

} // namespace ramify
