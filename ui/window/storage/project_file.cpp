#include "window/storage/project_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/serial.h"
#include "io/input_limits.h"
#include "io/zip_archive.h"
#include "present/figures/tree_drawing.h"
#include "present/report/result_document.h"
#include "window/session/cache_folder.h"
#include "window/storage/state_check.h"

#include <fmt/core.h>

#include <algorithm>

namespace ramify {

template <>
struct StoredForm<QColor> {
    static std::optional<std::int64_t> stored(const QColor& colour) {
        return colour.isValid() ? std::optional(static_cast<std::int64_t>(colour.rgba64())) : std::nullopt;
    }
    static QColor restored(std::optional<std::int64_t> bits) {
        return bits ? QColor(QRgba64::fromRgba64(*bits)) : QColor();
    }
};

template <>
struct StoredForm<QPointF> {
    static std::pair<double, double> stored(const QPointF& point) { return {point.x(), point.y()}; }
    static QPointF restored(std::pair<double, double> point) { return {point.first, point.second}; }
};

namespace {

constexpr const char* projectFormat = "ramify-project";
constexpr int projectFormatVersion = 3;
constexpr const char* manifestMember = "project.json";
constexpr const char* studyMember = "study.cbor";
constexpr const char* absentInput = "inputs/none";

using Members = std::map<std::string, std::string>;

/// Its files are the members KEY/FILE, where KEY is what the stored settings have in the place of its path.
struct StoredInput {
    std::string name{};
    std::vector<std::string> files{};

    RAMIFY_FIELDS(name, files)
};

struct StoredAnswer {
    std::shared_ptr<const Result> result{};
    /// Without a result there is a document, and its files are the members results/TASK/FILE.
    std::shared_ptr<const Document> document{};
    std::vector<std::string> files{};
    std::optional<ProjectSettings> asked{};

    RAMIFY_FIELDS(result, document, files, asked)
};

/// Its answer is among the results, under resultKey().
struct StoredAnalysis {
    int id = 0;
    std::string task{};
    std::string title{};
    /// The pages of these tasks show it.
    std::vector<std::string> shownBy{};

    std::string resultKey() const { return "analysis-" + std::to_string(id); }

    RAMIFY_FIELDS(id, task, title, shownBy)
};

struct StoredStudy {
    ProjectSettings settings{};
    std::map<std::string, StoredInput> inputs{};
    std::map<std::string, StoredAnswer> results{};
    std::vector<StoredAnalysis> analyses{};
    Paper paper{};

    RAMIFY_FIELDS(settings, inputs, results, analyses, paper)
};

using Places = std::map<std::filesystem::path, std::filesystem::path>;

/// An input that has no place gets a name that no settings have, so an answer to it stays out of date.
ProjectSettings relocated(ProjectSettings settings, const Places& places) {
    forEachInput(settings, [&](std::filesystem::path& path, InputKind) {
        path = places.contains(path) ? places.at(path) : absentInput;
    });
    return settings;
}

/// Format 1 gave the root's state by its number and the default burn-in as a share, and marked what was out of date.
void migrateFormat1(Stored& study) {
    Stored& settings = study.at("settings");
    Stored& rates = settings.at("rates");
    const auto conditioning = restore<Conditioning>(rates.at("conditioning"));
    rates["survival"] = conditioning.survival;
    if (conditioning.root == Conditioning::Root::State) {
        rates["root"] = EstimateSettings::rootIn(
            restore<std::string>(settings.at("data").at("state_labels").at(conditioning.rootState)));
    } else if (conditioning.root == Conditioning::Root::Flat) {
        rates["root"] = "flat";
    }
    if (Stored& share = settings.at("summary").at("burn_in"); share == defaultBurnIn) {
        share = nullptr;
    }
    for (Stored& entry : study.at("results")) {
        if (Stored& answer = entry.at(1); answer.at("out_of_date") == false) {
            answer["asked"] = settings;
        }
    }
}

/// Before format 3 there was no list, so each page's result becomes an analysis. A comparison that came with the rates
/// has their command.
void listResults(ProjectState& state) {
    const auto rates = state.results.find("rates");
    for (const auto& [task, answer] : state.results) {
        if (task != "training" && (task != "comparison" || rates == state.results.end() ||
                                   rates->second.document->provenance.command != answer.document->provenance.command)) {
            state.analyses.push_back({static_cast<int>(state.analyses.size()) + 1, task,
                                      answer.result ? nameOf(*answer.result) : answer.document->title, answer});
        }
    }
}

/// Moves the answers of the analyses out of the state's results, but for those that a page shows.
void takeAnalyses(const std::vector<StoredAnalysis>& listed, ProjectState& state) {
    for (const StoredAnalysis& stored : listed) {
        const auto answer = state.results.extract(stored.resultKey());
        requireWellFormed(!answer.empty(), "an analysis without a result");
        state.analyses.push_back({stored.id, stored.task, stored.title, answer.mapped()});
        for (const std::string& task : stored.shownBy) {
            state.results[task] = answer.mapped();
        }
    }
}

/// The parts of a result index one another unchecked, so one is drawn only if it is just as Ramify wrote it.
std::string sealOf(const Stored& answer) {
    return answer.contains("result") && !answer["result"].is_null() ? checksumOf(cborOf(answer["result"])) : "";
}

class ProjectReader {
public:
    ProjectReader(const std::filesystem::path& file, std::string_view bytes, const Job& job)
        : m_name(file.string()), m_archive(m_name, bytes), m_job(job) {}

    void checkFormat() {
        const Stored manifest = Stored::parse(m_archive.read(manifestMember, m_job).value_or(""), nullptr, false);
        if (!manifest.contains("format") || manifest["format"] != projectFormat) {
            throw InputError({m_name}, "is not a Ramify project.");
        }
        m_version = manifest.value("format_version", 0);
        requireWellFormed(m_version > 0, "no format version");
        if (m_version > projectFormatVersion) {
            throw InputError({m_name}, fmt::format("has format version {}, and this Ramify reads version {}. Open it "
                                                   "with a newer Ramify.",
                                                   m_version, projectFormatVersion));
        }
    }

    ProjectState state(const std::filesystem::path& unpacked) {
        Stored stored = parseCbor(member(studyMember));
        if (m_version == 1) {
            migrateFormat1(stored);
        }
        for (const Stored& entry : stored.at("results")) {
            requireWellFormed(entry.at(1).value("seal", "") == sealOf(entry.at(1)), "a result that was changed");
        }
        auto study = restore<StoredStudy>(stored);
        ProjectState state{.settings = study.settings, .paper = study.paper};
        for (const auto& [task, answer] : study.results) {
            requireWellFormed(isPlainFileName(task) &&
                                  (!answer.result || answer.result->request.index() == answer.result->findings.index()),
                              "a broken result");
            state.results[task] = answer.result
                                      ? Answer::of(answer.result)
                                      : Answer{{},
                                               answer.document,
                                               std::make_shared<const Members>(files("results/" + task, answer.files))};
        }
        checkState(state);
        Places places;
        const auto place = [&](const std::filesystem::path& key, InputKind kind) {
            const auto input = study.inputs.find(key.string());
            requireWellFormed(input != study.inputs.end(), "an input that it does not hold");
            if (!places.contains(key) && !unpacked.empty()) {
                places[key] = unpack(input->first, input->second, kind, unpacked);
            }
        };
        forEachInput(study.settings, place);
        for (const StoredAnalysis& analysis : study.analyses) {
            if (const std::optional<ProjectSettings>& asked = study.results[analysis.resultKey()].asked) {
                checkSettings(*asked);
                ProjectSettings own = settingsOf(analysis.task, *asked);
                forEachInput(own, [&](const std::filesystem::path& key, InputKind kind) {
                    if (key != absentInput) {
                        place(key, kind);
                    }
                });
            }
        }
        state.settings = relocated(study.settings, places);
        for (auto& [task, answer] : state.results) {
            if (const std::optional<ProjectSettings>& asked = study.results[task].asked) {
                answer.asked = std::make_shared<const Question>(
                    Question{relocated(*asked, places), answer.document->provenance.inputs});
            }
        }
        takeAnalyses(study.analyses, state);
        if (m_version < 3) {
            listResults(state);
        }
        checkState(state);
        return state;
    }

private:
    std::string member(const std::string& name) {
        std::optional<std::string> bytes = m_archive.read(name, m_job);
        if (!bytes) {
            throw MalformedValue("a part missing");
        }
        return std::move(*bytes);
    }

    Members files(const std::string& key, const std::vector<std::string>& names,
                  bool (*isName)(std::string_view) = isPlainFileName) {
        Members found;
        for (const std::string& name : names) {
            requireWellFormed(isName(name), "a path in the place of a file's name");
            found[name] = member(fmt::format("{}/{}", key, name));
        }
        return found;
    }

    /// The folder is named by its content, so that a run on these files finds its checkpoints on every opening.
    std::filesystem::path unpack(const std::string& key, const StoredInput& input, InputKind kind,
                                 const std::filesystem::path& unpacked) {
        // An input has the name that its own system allowed, such as one with a colon.
        const auto isName = [](std::string_view name) { return name.find('/') == std::string::npos && name != ".."; };
        requireWellFormed(isName(input.name), "a path in the place of a file's name");
        const Members contents = files(key, input.files, isName);
        std::string identity = key;
        for (const auto& [name, bytes] : contents) {
            identity += name + checksumOf(bytes);
        }
        const std::filesystem::path folder = unpacked / (unpackedPrefix + checksumOf(identity).substr(0, 24));
        std::filesystem::path place = folder / portableFileName(input.name);
        for (const auto& [name, bytes] : contents) {
            writeFile((kind == InputKind::Network ? place : folder) / portableFileName(name), bytes);
        }
        return place;
    }

    std::string m_name;
    ZipArchive m_archive;
    const Job& m_job;
    int m_version = 0;
};

} // namespace

WrittenProject writeProject(ProjectState state, const KeptInputs& kept, const std::filesystem::path& file,
                            bool mayLoseInputs, const Job& job) {
    StoredStudy study{.settings = std::move(state.settings), .paper = std::move(state.paper)};
    Members members;
    Places keys;
    std::vector<InputFile> held;
    std::vector<std::string> missing;
    const auto pack = [&](std::filesystem::path& path, InputKind kind) {
        const auto [key, added] = keys.try_emplace(path, fmt::format("inputs/{}", keys.size() + 1));
        if (added) {
            StoredInput& input = study.inputs[key->second.string()] = {path.filename().string()};
            job.throwIfCancelled();
            const auto found = kept.find(path);
            InputBytes files = found != kept.end() ? *found->second : readInput(path, kind);
            for (auto& [name, bytes] : files) {
                input.files.push_back(name);
                held.push_back({name, checksumOf(bytes)});
                members[fmt::format("{}/{}", key->second.string(), name)] = std::move(bytes);
            }
            if (input.files.empty()) {
                missing.push_back(path.string());
            }
        }
        path = key->second;
    };
    forEachInput(study.settings, pack);
    for (const Analysis& analysis : state.analyses) {
        if (analysis.answer.asked) {
            ProjectSettings own = settingsOf(analysis.task, analysis.answer.asked->settings);
            forEachInput(own, [&](std::filesystem::path& path, InputKind kind) {
                // The result itself is whole without its input.
                if (kept.contains(path) || !filesOfInput(path, kind).empty()) {
                    pack(path, kind);
                }
            });
        }
        StoredAnalysis& stored =
            study.analyses.emplace_back(StoredAnalysis{analysis.id, analysis.task, analysis.title});
        for (const auto& [task, answer] : state.results) {
            stored.shownBy.insert(stored.shownBy.end(), answer == analysis.answer ? 1 : 0, task);
        }
        std::erase_if(state.results, [&](const auto& entry) { return entry.second == analysis.answer; });
        state.results[stored.resultKey()] = analysis.answer;
    }
    if (std::error_code absent; !missing.empty() && !mayLoseInputs && std::filesystem::exists(file, absent)) {
        throw InputError({missing.front()}, "no longer exists, and the earlier project may hold its last copy. Put it "
                                            "back, or save the project under a new name.");
    }
    for (const auto& [task, answer] : state.results) {
        StoredAnswer& stored = study.results[task] = {answer.result};
        if (answer.asked && !inputsDiffer(answer.document->provenance.inputs, held)) {
            stored.asked = relocated(answer.asked->settings, keys);
        }
        if (!answer.result) {
            stored.document = answer.document;
            for (const auto& [name, bytes] : *answer.files) {
                stored.files.push_back(name);
                members[fmt::format("results/{}/{}", task, name)] = bytes;
            }
        }
    }
    job.report(0.3);
    Stored stored = store(study);
    for (Stored& entry : stored["results"]) {
        entry[1]["seal"] = sealOf(entry[1]);
    }
    members[studyMember] = cborOf(stored);
    members[manifestMember] =
        Stored{{"format", projectFormat}, {"format_version", projectFormatVersion}, {"ramify", version()}}.dump(4);
    job.report(0.5);
    const std::string bytes = zipBytes(file.string(), members, job);
    job.report(0.9);
    writeFile(file, bytes);
    return {checksumOf(bytes), missing};
}

OpenedProject readProject(const std::filesystem::path& file, const std::filesystem::path& unpacked, const Job& job) {
    if (std::error_code absent; std::filesystem::is_regular_file(file, absent)) {
        checkFileSize(file.string(), std::filesystem::file_size(file));
    }
    const std::string bytes = readBytes(file);
    if (!isZipArchive(bytes)) {
        throw InputError({file.string()}, bytes.empty() ? "is empty." : "is not a Ramify project.");
    }
    try {
        ProjectReader reader(file, bytes, job);
        reader.checkFormat();
        return {reader.state(unpacked), checksumOf(bytes)};
    } catch (const MalformedValue& fault) {
        throw InputError({file.string()}, fmt::format("this project is damaged: it has {}.", fault.what()));
    } catch (const Stored::exception&) {
        throw InputError({file.string()}, "this project is damaged: it has a part missing.");
    }
}

} // namespace ramify
