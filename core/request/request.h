#pragma once

#include "pipeline/pipeline.h"
#include "rates/analysis/assessment.h"
#include "rates/neural/training.h"

#include <nlohmann/json_fwd.hpp>

#include <variant>

namespace ramify {

struct TrainingRequest {
    Recipe recipe{};
    std::filesystem::path folder{};
    std::string device = "auto";

    bool operator==(const TrainingRequest&) const = default;

    RAMIFY_FIELDS(recipe, folder, device)
};

struct Training {
    std::vector<LossPoint> history{};
    /// There is no card until the network is finished.
    std::optional<NetworkCard> card{};

    RAMIFY_FIELDS(history, card)
};

/// A request is all that an analysis depends on, but for the bytes of its files. The order is part of the format of
/// projects, and each kind of request has its findings at the same place.
using Request = std::variant<RatesRequest, SummarySettings, PipelineRequest, AssessSettings, TrainingRequest>;
using Findings = std::variant<RatesResult, SampleSummary, PipelineResult, Assessment, Training>;

/// The window, the terminal, JSON and the reports are all views of a result, and a project stores it.
struct Result {
    Request request{};
    Findings findings{};
    /// This version of Ramify made it.
    std::string version{};

    /// Returns the rates that were asked for, or those that followed an inference, or null.
    const RatesResult* rates() const;
    std::vector<InputFile> inputs() const;
    /// Returns the files that belong beside its report, such as trees, by their names.
    std::map<std::string, std::string> files() const;

    RAMIFY_FIELDS(request, findings, version)
};

Result resultOf(Request request, Findings findings);

/// Returns null for a kind of request that takes no marks.
Marks* marksOf(Request& request);

/// This holds what a run keeps and shows on its way. Any thread may call the listeners.
struct Workspace {
    Progress progress{};
    /// An inference writes its sample into this folder, and needs one.
    std::filesystem::path sampleFolder{};
    std::function<void(const Result&)> preview = [](const Result&) {};
    BoundListener bounds{};

    /// Removes the checkpoints once the result is safe. Those of an unfinished one stay, for the run that mends it.
    void tidy(const Result& result) const;
};

Result run(const Request& request, Workspace& workspace, const Job& job);

/// Scripts rely on these keys, which docs/reference/output.md lists.
nlohmann::ordered_json toJson(const Result& result);

Options optionsOf(SummarySettings& settings);
Options optionsOf(PipelineRequest& request);
Options optionsOf(TrainingRequest& request);

/// Returns the command that repeats the request, as this system's shell reads it. It has the seed, and every other
/// setting that is not at its default.
std::string commandOf(Request request);

/// Calls each file that has a whole path by its name, or by as little more as tells it from the others, so that a
/// report shows nothing of the author's folders.
Request withoutFolders(const Request& request);

/// Returns the settings in which two requests of one kind differ, in words such as "total species".
std::vector<std::string> changedSettings(Request before, Request after);

} // namespace ramify
