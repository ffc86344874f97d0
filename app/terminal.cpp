#include "terminal.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace ramify {
namespace {

bool showsProgress() {
    static const bool terminal = isatty(STDERR_FILENO) != 0;
    return terminal;
}

} // namespace

Job terminalJob() {
    if (!showsProgress()) {
        return {};
    }
    return {{}, [](double done, const std::string& stage) {
                fmt::print(stderr, "\r\033[K{:3.0f}% {}", 100 * done, stage);
            }};
}

void clearProgress() {
    if (showsProgress()) {
        fmt::print(stderr, "\r\033[K");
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
