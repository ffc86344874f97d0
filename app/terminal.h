#pragma once

#include "base/job.h"

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

namespace ramify {

/// A job that shows a progress bar on standard error if that is a terminal.
Job terminalJob(std::stop_token stop);

/// These write to standard output. The first row of a table is its header.
void printLine(const std::string& text = {});
void printTable(const std::vector<std::vector<std::string>>& rows);
void printJson(const nlohmann::ordered_json& json);

/// Writes "KIND: TEXT" to standard error.
void printAside(const std::string& kind, const std::string& text);
void printNotes(const std::vector<std::string>& notes);

/// Takes the progress line off the terminal.
void clearProgress();

} // namespace ramify
