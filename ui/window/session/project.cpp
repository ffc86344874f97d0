#include "window/session/project.h"

#include "present/report/data_section.h"
#include "rates/analysis/rates_cost.h"
#include "rates/families/registry.h"
#include "window/session/cache_folder.h"
#include "window/session/project_inputs.h"

#include <algorithm>
#include <utility>

namespace ramify {
namespace {

bool comparesByDefault(const ProjectSettings& settings) {
    return std::ranges::is_permutation(settings.comparedModels, defaultComparison(settings.data.kindOfTrait()));
}

bool holdsComparison(const Answer& rates) {
    return rates.asked && rates.document->covers(Section::Topic::Comparison) &&
           comparesByDefault(rates.asked->settings);
}

} // namespace

Project::Project() {
    for (const auto& [name, task] : tasks()) {
        if (task != &m_training) {
            connect(task, &Task::finished, this, [this, name = name, task = task] { m_manuscript.keep(name, *task); });
            connect(task, &Task::outdated, this, [this, task = task] { m_manuscript.outdate(task->kept()); });
        }
    }
    connect(&m_data, &StudyData::replaced, this, [this] {
        m_waiting = nullptr;
        m_newTrees = true;
        m_rates.clear();
        m_comparison.clear();
        m_traits.clear();
        forgetAssumptions();
    });
    connect(&m_data, &StudyData::changed, this, &Project::followData);
    connect(&m_data, &StudyData::inferenceWanted, &m_inference, &InferenceRuns::open);
    connect(&m_trees, &Task::finished, this, &Project::offerInferredTrees);
    for (const Task* task : {&m_rates, &m_comparison, &m_traits}) {
        connect(&m_data, &StudyData::changed, task, &Task::changed);
        connect(this, &Project::settingsChanged, task, &Task::changed);
    }
    // Rates across a sample take the burn-in of its summary.
    connect(&m_sample, &SampleRuns::edited, this, &Project::settingsChanged);
    connect(&m_sample, &SampleRuns::edited, &m_summary, &Task::changed);
    connect(&m_inference, &InferenceRuns::changed, &m_trees, &Task::changed);
    connect(&m_workbench, &Workbench::trainingEdited, this, &Project::changed);
    for (const auto& entry : tasks()) {
        connect(entry.second, &Task::changed, this, &Project::changed);
    }
    connect(&m_manuscript, &Manuscript::changed, this, &Project::changed);
    // These wait until whatever is changing the settings has changed them all.
    connect(this, &Project::changed, this, [this] {
        if (!std::exchange(m_following, true)) {
            QMetaObject::invokeMethod(
                this,
                [this] {
                    m_following = false;
                    showKeptAnalyses();
                    runWhatWaits();
                },
                Qt::QueuedConnection);
        }
    });
}

std::map<std::string, Task*> Project::tasks() {
    return {{"rates", &m_rates},          {"comparison", &m_comparison}, {"traits", &m_traits},
            {"summary", &m_summary},      {"inference", &m_trees},       {"training", &m_training},
            {"assessment", &m_assessment}};
}

ProjectSettings Project::allSettings() const {
    return {m_data.choices(),
            m_settings,
            m_comparedModels,
            m_sampleTrees,
            m_sample.settings(),
            m_inference.choices(),
            m_workbench.assessSettings(),
            m_workbench.trainingChoices(),
            m_traitColumns};
}

ProjectState Project::state() {
    ProjectState state{allSettings(), {}, m_manuscript.analyses(), m_manuscript.paper()};
    for (const auto& [name, task] : tasks()) {
        if (task->kept().document) {
            state.results[name] = task->kept();
        }
    }
    return state;
}

Question Project::askOfData() const {
    return {allSettings(), m_data.reading() ? m_data.reading()->inspection.inputs : std::vector<InputFile>()};
}

Question Project::askOfAlignment() const {
    return {allSettings(), m_inference.survey() ? m_inference.survey()->inputs : std::vector<InputFile>()};
}

RatesRequest Project::ratesRequest(const ProjectSettings& settings) const {
    RatesRequest request{settings.data.settings, settings.rates, {}, settings.data.allTrees};
    request.settings.sampling = m_data.samplingOf(settings.data.sampling);
    if (m_data.isSample() && !request.allTrees && !request.data.treeIndex) {
        request.sample = {settings.summary.burnIn, settings.sampleTrees};
    }
    return request;
}

RatesRequest Project::comparisonRequest(const ProjectSettings& settings) const {
    RatesRequest request = ratesRequest(settings);
    const EstimateSettings all = request.settings;
    request.settings = {.comparisonOnly = true,
                        .comparedModels =
                            comparesByDefault(settings) ? std::vector<std::string>() : settings.comparedModels,
                        .device = all.device,
                        .sampling = all.sampling,
                        .root = all.root,
                        .survival = all.survival,
                        .seed = all.seed};
    return request;
}

RatesRequest Project::traitsRequest(const ProjectSettings& settings) const {
    const EstimateSettings all = ratesRequest(settings).settings;
    return {.data = forAnyTrait(settings.data.settings),
            .settings = {.device = all.device,
                         .sampling = all.sampling,
                         .root = all.namesRootState() ? EstimateSettings().root : all.root,
                         .survival = all.survival,
                         .checks = all.checks,
                         .seed = all.seed},
            .allTraits = true,
            .columns = settings.traitColumns};
}

void Project::apply(const ProjectSettings& wanted, bool afresh) {
    ProjectSettings settings = wanted;
    std::set<std::filesystem::path> networks;
    forEachInput(settings, [&](const std::filesystem::path& path, InputKind kind) {
        if (kind == InputKind::Network) {
            networks.insert(path);
        }
    });
    const ProjectSettings before = allSettings();
    // This is what followData() compares with, so that reading the data changes no setting.
    const DataSettings& data = settings.data.settings;
    m_kindOfTrait = settings.data.kindOfTrait();
    m_trait = {data.traitFile, data.traitColumn, data.mergedStates, data.logarithm};
    if (afresh || settings.data != before.data) {
        m_data.restore(settings.data, afresh);
    }
    m_newTrees = false;
    m_waiting = nullptr;
    m_settings = settings.rates;
    m_comparedModels = settings.comparedModels;
    m_sampleTrees = settings.sampleTrees;
    m_traitColumns = settings.traitColumns;
    m_sample.edit([&](SummarySettings& summary) { summary = settings.summary; });
    if (afresh || settings.inference != before.inference) {
        m_inference.restore(settings.inference);
    }
    if (afresh || settings.assessment != before.assessment || settings.training != before.training ||
        settings.rates.network != before.rates.network) {
        m_workbench.restore(settings.assessment, settings.training, networks);
    }
    emit settingsChanged();
}

void Project::restore(const ProjectState& state) {
    m_manuscript.restore(state.analyses, state.paper);
    apply(state.settings, true);
    for (const auto& [name, task] : tasks()) {
        task->clear();
        if (const auto found = state.results.find(name); found != state.results.end()) {
            task->adopt(found->second);
        }
    }
    emit restored();
}

void Project::recall(const Analysis& analysis, bool again) {
    ProjectSettings settings = allSettings();
    copySettingsOf(analysis.task, analysis.answer.asked->settings, settings);
    apply(settings);
    Task* task = tasks().at(analysis.task);
    m_waiting = again ? task : nullptr;
    task->adopt(analysis.answer);
}

void Project::showKeptAnalyses() {
    for (const auto& [name, task] : tasks()) {
        if (task->document() && !task->running() && m_manuscript.isDeleted(task->kept())) {
            task->clear();
        }
        // Only these tasks know whether their files still read as they did.
        const bool known = task == &m_trees
                               ? m_inference.survey() != nullptr
                               : m_data.current() && (task == &m_rates || task == &m_comparison || task == &m_traits);
        if (!known || task->running() || (task->document() && !task->outOfDate())) {
            continue;
        }
        for (const Analysis& analysis : m_manuscript.analyses()) {
            // The usual estimate has the usual comparison in it.
            const bool serves = analysis.task == name ||
                                (task == &m_comparison && analysis.task == "rates" && holdsComparison(analysis.answer));
            if (serves && task->stands(analysis.answer.asked.get())) {
                task->adopt(analysis.answer);
            }
        }
    }
}

void Project::runWhatWaits() {
    if (m_waiting == nullptr || reading()) {
        return;
    }
    Task* task = std::exchange(m_waiting, nullptr);
    if (task == &m_trees) {
        if (m_inference.need().empty() && !m_inference.cost().isHigh(m_inference.cores())) {
            m_inference.run();
        }
    } else if (task == &m_summary || task == &m_assessment) {
        task->run();
    } else if (!costOf(*task).isHigh(m_jobs.cores()) && (task == &m_traits ? traitsNeed() : m_data.need()).empty()) {
        task == &m_traits ? task->run() : runOnData(*task);
    }
}

Cost Project::costOf(const Task& task) const {
    if (!m_data.current()) {
        return {};
    }
    const Inspection& inspection = m_data.reading()->inspection;
    const ProjectSettings settings = allSettings();
    std::size_t parts = m_data.allTrees()       ? inspection.trees.size()
                        : m_data.acrossSample() ? std::min(m_sampleTrees, inspection.trees.size())
                                                : 1;
    TipStates trait = m_kindOfTrait;
    if (&task == &m_traits && m_data.join() != nullptr) {
        parts = (m_traitColumns.empty() ? m_data.join()->traitColumns : m_traitColumns).size();
        trait = trait.hasTrait() ? trait : TipStates{{"0", "1"}};
    }
    RatesRequest request = &task == &m_rates ? ratesRequest(settings) : RatesRequest();
    request.settings.comparisonOnly = &task == &m_comparison;
    request.allTraits = &task == &m_traits;
    return expectedCost(request, std::ranges::count(inspection.kept, true), trait, parts);
}

void Project::guardData(const std::function<void()>& proceed) {
    emit replacementWanted({"Opening another tree clears the pages of rates.", {&m_rates, &m_comparison, &m_traits}},
                           proceed);
}

void Project::offerInferredTrees() {
    const auto& found = std::get<PipelineResult>(m_trees.kept().result->findings);
    const bool dated = found.inference.settings.clock.has_value();
    // A phylogram gives way to its own dated trees unasked.
    const auto isUsersOwn = [&](const std::filesystem::path& file) {
        return !file.empty() && file != found.inference.settings.alignment &&
               !file.parent_path().filename().string().starts_with(inferredPrefix);
    };
    Replacement replacement{dated ? "Opening them on the pages Data and Tree sample replaces the files that are there. "
                                    "Finished analyses stay in the list."
                                  : "Opening them on the page Tree sample replaces the files that are there. Finished "
                                    "analyses stay in the list.",
                            {},
                            std::ranges::any_of(m_sample.settings().files, isUsersOwn)};
    if (dated) {
        replacement.tasks = {&m_rates, &m_comparison, &m_traits};
        replacement.unbidden = replacement.unbidden || isUsersOwn(m_data.settings().treeFile) ||
                               std::ranges::any_of(replacement.tasks, [](const Task* task) {
                                   return task->running() || task->document();
                               });
    }
    emit replacementWanted(replacement, [this, study = found.ratesRequest, dated] {
        m_sample.open({study.data.treeFile}, study.data.timeUnit);
        m_summary.run();
        if (dated) {
            m_data.openStudy(study.data, study.settings.sampling);
        }
    });
}

void Project::forgetAssumptions() {
    editSettings([](EstimateSettings& settings) {
        settings.constraints = {};
        settings.root = EstimateSettings().root;
    });
}

void Project::outdateWhatReadsDifferently() {
    // Another version may have read other states from the same bytes.
    for (Task* task : {&m_rates, &m_comparison}) {
        if (const auto& asked = task->kept().asked; asked && asked->settings.data.settings == m_data.settings() &&
                                                    asked->settings.data.stateLabels != m_data.stateLabels()) {
            task->outdate();
        }
    }
    if (const Answer& summary = m_summary.kept();
        m_newTrees && summary.asked && std::ranges::count(m_sample.settings().files, m_data.settings().treeFile) > 0 &&
        inputsDiffer(summary.document->provenance.inputs, m_data.reading()->inspection.inputs)) {
        m_summary.outdate();
    }
}

void Project::followData() {
    if (!m_data.current()) {
        return;
    }
    outdateWhatReadsDifferently();
    if (m_data.kindOfTrait() != m_kindOfTrait) {
        m_kindOfTrait = m_data.kindOfTrait();
        m_comparedModels = defaultComparison(m_kindOfTrait);
        const bool modelSuits = std::ranges::count(suitableModels(), m_settings.model, &ModelInfo::name) > 0;
        editSettings([&](EstimateSettings& settings) {
            if (!modelSuits) {
                settings.model.clear();
                settings.modelOptions.clear();
                settings.network.clear();
            }
        });
        forgetAssumptions();
    }
    const DataSettings& data = m_data.settings();
    if (const Trait trait{data.traitFile, data.traitColumn, data.mergedStates, data.logarithm}; trait != m_trait) {
        m_traitColumns.resize(data.traitFile == std::get<0>(m_trait) ? m_traitColumns.size() : 0);
        m_trait = trait;
        forgetAssumptions();
    }
    if (std::exchange(m_newTrees, false) && m_data.isSample() &&
        std::ranges::count(m_sample.settings().files, data.treeFile) == 0) {
        emit replacementWanted({"Opening these trees on the page Tree sample too clears that page.", {&m_summary}},
                               [this, data] { m_sample.open({data.treeFile}, data.timeUnit); });
    }
}

void Project::editSettings(const std::function<void(EstimateSettings&)>& change) {
    change(m_settings);
    emit settingsChanged();
}

void Project::chooseModel(const std::string& model, const std::string& network) {
    editSettings([&](EstimateSettings& settings) {
        if (settings.model != model) {
            const std::vector<std::string> taken = optionsOfModel(model);
            std::erase_if(settings.modelOptions,
                          [&](const auto& option) { return std::ranges::count(taken, option.first) == 0; });
            settings.constraints = {};
        }
        settings.model = model;
        settings.network = network;
    });
}

void Project::chooseNetwork(const std::string& reference) {
    const NetworkEntry* network = m_workbench.find(reference);
    const bool otherModel = network != nullptr && network->card.ownModel() != modelName();
    chooseModel(otherModel ? network->card.ownModel() : m_settings.model, network != nullptr ? reference : "");
}

void Project::setComparedModels(const std::vector<std::string>& models) {
    m_comparedModels = models;
    emit settingsChanged();
}

void Project::setTraitColumns(const std::vector<std::string>& columns) {
    m_traitColumns = columns;
    emit settingsChanged();
}

void Project::setSampleTrees(std::size_t count) {
    m_sampleTrees = count;
    emit settingsChanged();
}

std::vector<ModelInfo> Project::suitableModels() const {
    std::vector<ModelInfo> models = modelCatalogue();
    std::erase_if(models, [&](const ModelInfo& model) { return !suits(model, m_kindOfTrait); });
    return models;
}

std::vector<std::string> Project::optionsOfModel(const std::string& model) const {
    std::vector<std::string> options;
    for (const ModelInfo& info : modelCatalogue()) {
        if (info.name == model || (model.empty() && !m_kindOfTrait.hasTrait())) {
            append(options, info.options);
        }
    }
    return options;
}

std::string Project::modelName() const {
    return m_settings.model.empty() ? defaultModelName(m_kindOfTrait) : m_settings.model;
}

void Project::runOnData(Task& task) {
    if (m_data.acrossSample() || m_data.allTrees()) {
        task.run();
        return;
    }
    // One tree is analysed as the Data page shows it, whatever has become of its files.
    task.run([dataset = m_data.dataset()](const Request& request, Workspace&, const Job& job) {
        return resultOf(request, poolOfOne(estimate(*dataset, std::get<RatesRequest>(request).settings, job)));
    });
}

std::string Project::comparisonNeed() const {
    if (m_data.allTrees()) {
        return "Choose one tree to compare models on. For all trees, the Rates page gives the verdict of each.";
    }
    if ((m_data.dataset() || (m_data.acrossSample() && m_data.obstacle() == nullptr)) && !m_kindOfTrait.hasTrait()) {
        return "This page needs a trait. Open a table with the state of each species. The Rates page compares the "
               "models of a tree alone.";
    }
    if (m_data.need().empty() && m_comparedModels.size() < 2) {
        return "Tick at least two models.";
    }
    return m_data.need();
}

std::string Project::traitsNeed() const {
    if (!m_data.current() || m_data.busy()) {
        return m_data.need();
    }
    if (m_data.reading()->inspection.trees.size() > 1 && !m_data.settings().treeIndex) {
        return "Choose one tree to test the traits on.";
    }
    if (m_data.settings().traitFile.empty() || m_data.join() == nullptr || m_data.join()->traitColumns.size() < 2) {
        return m_data.settings().readsMeasurements()
                   ? "The table has under two measurements. To test its columns of states, first analyse one of those "
                     "on the Data page."
                   : "Open a table with two or more columns of states, or of measurements.";
    }
    const SamplingSettings sampling = m_data.sampling();
    if (sampling.fractions.size() + sampling.totalSpecies.size() > 1) {
        return "Sampling by state holds for one trait only. Give one number for the whole clade.";
    }
    return m_data.samplingNeed();
}

void Project::openExample(const Example& example, bool analyse) {
    if (example.kind == Example::Kind::Alignment) {
        m_inference.openExample();
        return;
    }
    guardData([this, example, analyse] {
        m_data.openStudy(example.data, {{example.sampling}, {}});
        m_waiting = analyse ? &m_rates : nullptr;
    });
}

} // namespace ramify
