#pragma once

#include "window/session/examples.h"
#include "window/session/inference_runs.h"
#include "window/session/manuscript.h"
#include "window/session/sample_runs.h"
#include "window/session/study_data.h"
#include "window/session/workbench.h"

#include <tuple>

namespace ramify {

/// A project file holds this, and the bytes of the files that the settings name. It is cheap to copy.
struct ProjectState {
    ProjectSettings settings{};
    /// The pages show these. They go by the task's name in the file.
    std::map<std::string, Answer> results{};
    std::vector<Analysis> analyses{};
    Paper paper{};

    bool operator==(const ProjectState&) const = default;
};

/// All that the window works on: the data, the settings, and the tasks with their results. It has no widgets.
class Project : public QObject {
    Q_OBJECT

public:
    /// Something that would take the place of work.
    struct Replacement {
        /// For the user: "Opening another tree clears ...".
        QString consequence;
        /// Those whose results go.
        std::vector<const Task*> tasks;
        /// The user did not ask for it, so it needs consent even if all is saved.
        bool unbidden = false;
    };

    Project();

    ProjectSettings allSettings() const;
    ProjectState state();
    /// Takes the place of everything, and stops every task. Nothing is computed but the reading of the inputs.
    void restore(const ProjectState& state);
    /// Takes these settings as if the user had made them, and touches no part that has them already.
    void apply(const ProjectSettings& settings) { apply(settings, false); }
    /// Gives the pages the analysis with its data and settings, and with `again` runs it once its files are read. It
    /// must still have its question. A costly run is left to its page, which asks first.
    void recall(const Analysis& analysis, bool again);
    /// Files are being read, which may yet change some settings.
    bool reading() const { return m_data.busy() || m_inference.reading(); }
    /// By their names in a project file.
    std::map<std::string, Task*> tasks();

    JobRunner& jobs() { return m_jobs; }
    StudyData& data() { return m_data; }
    /// A sample that is opened as the data is opened here too.
    SampleRuns& sample() { return m_sample; }
    /// Its trees open in sample(), and as the data if they are dated, with consent where that replaces other work.
    InferenceRuns& inference() { return m_inference; }
    Workbench& workbench() { return m_workbench; }
    Manuscript& manuscript() { return m_manuscript; }
    /// The estimates with their checks.
    Task& rates() { return m_rates; }
    Task& comparison() { return m_comparison; }
    /// The run over all trait columns.
    Task& traits() { return m_traits; }

    /// Its sampling is left empty: the data have it.
    const EstimateSettings& settings() const { return m_settings; }
    void editSettings(const std::function<void(EstimateSettings&)>& change);
    /// Empty names stand for the defaults. Constraints go with the model that they were for, and options stay if this
    /// one takes them.
    void chooseModel(const std::string& model, const std::string& network);
    /// Empty for the default. A network of another model brings that model with it.
    void chooseNetwork(const std::string& reference);
    const std::vector<std::string>& comparedModels() const { return m_comparedModels; }
    void setComparedModels(const std::vector<std::string>& models);
    const std::vector<std::string>& traitColumns() const { return m_traitColumns; }
    void setTraitColumns(const std::vector<std::string>& columns);
    /// For results across a sample. The burn-in is that of sample().
    SampleChoice sampleChoice() const { return {m_sample.settings().burnIn, m_sampleTrees}; }
    void setSampleTrees(std::size_t count);

    /// The models that take the trait as it was read.
    std::vector<ModelInfo> suitableModels() const;
    /// With no model and no trait, each option adds its model to those that are compared.
    std::vector<std::string> optionsOfModel(const std::string& model) const;
    /// The chosen model, or the one that the trait calls for.
    std::string modelName() const;

    /// These need StudyData::need(), or comparisonNeed(), to be empty.
    void runRates() { runOnData(m_rates); }
    void runComparison() { runOnData(m_comparison); }
    /// What must be done before models can be compared, in words; empty if nothing.
    std::string comparisonNeed() const;
    /// What must be done before all traits can be run, in words; empty if nothing.
    std::string traitsNeed() const;
    /// Returns what a task on the data is expected to take.
    Cost costOf(const Task& task) const;

    /// With `analyse`, its rates are estimated once it is read.
    void openExample(const Example& example, bool analyse);

signals:
    void settingsChanged();
    /// Any part of state() may have changed.
    void changed();
    void restored();
    /// Whoever can ask the user calls `proceed`, or does not.
    void replacementWanted(const ramify::Project::Replacement& replacement, const std::function<void()>& proceed);

private:
    /// The table, its column and the merged states.
    using Trait = std::tuple<std::filesystem::path, std::string, std::map<std::string, std::string>, bool>;

    /// Tied and fixed rates and the root's state are claims about one tree and trait, and do not hold for another.
    void forgetAssumptions();
    void apply(const ProjectSettings& wanted, bool afresh);
    /// A page whose settings are those of a kept analysis shows it, and none shows one that is deleted.
    void showKeptAnalyses();
    void runWhatWaits();
    void guardData(const std::function<void()>& proceed);
    void offerInferredTrees();
    void outdateWhatReadsDifferently();
    void followData();
    void runOnData(Task& task);
    Question ask() const { return {allSettings()}; }
    Question askOfData() const;
    Question askOfAlignment() const;
    RatesRequest ratesRequest(const ProjectSettings& settings) const;
    RatesRequest comparisonRequest(const ProjectSettings& settings) const;
    RatesRequest traitsRequest(const ProjectSettings& settings) const;

    JobRunner m_jobs;
    Task m_rates{m_jobs, "Estimating rates", [this] { return askOfData(); },
                 std::bind_front(&Project::ratesRequest, this)};
    Task m_comparison{m_jobs, "Comparing models", [this] { return askOfData(); },
                      std::bind_front(&Project::comparisonRequest, this)};
    Task m_traits{m_jobs, "Testing all traits", [this] { return askOfData(); },
                  std::bind_front(&Project::traitsRequest, this)};
    Task m_summary{m_jobs, "Summarising the trees", [this] { return ask(); }, &ProjectSettings::summary};
    Task m_trees{m_jobs, "Inferring trees", [this] { return askOfAlignment(); },
                 [](const ProjectSettings& settings) { return requestOf(settings.inference); }};
    Task m_assessment{m_jobs, "Assessing methods", [this] { return ask(); }, &ProjectSettings::assessment};
    /// A training follows the recipe in its own folder, so no setting puts it out of date.
    Task m_training{m_jobs, "Training a network", [this] { return ask(); },
                    [](const ProjectSettings&) { return TrainingRequest(); }};

    StudyData m_data{m_jobs, [this](const auto& proceed) { guardData(proceed); }};
    SampleRuns m_sample{m_summary};
    InferenceRuns m_inference{
        m_jobs, m_trees, [this](const auto& proceed) {
            emit replacementWanted({"Opening another alignment clears this page.", {&m_trees}}, proceed);
        }};
    Workbench m_workbench{m_jobs, m_training, m_assessment};
    EstimateSettings m_settings;
    std::vector<std::string> m_comparedModels;
    std::vector<std::string> m_traitColumns;
    /// The settings were chosen for a trait of this kind.
    TipStates m_kindOfTrait;
    Trait m_trait;
    Manuscript m_manuscript;
    /// This task runs once its files are read.
    Task* m_waiting = nullptr;
    bool m_following = false;
    /// The tree file has not been read since it was opened.
    bool m_newTrees = false;
    std::size_t m_sampleTrees = SampleChoice().trees;
};

} // namespace ramify
