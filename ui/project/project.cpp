#include "project/project.h"

#include "analysis/batch.h"
#include "model/catalogue.h"
#include "project/cache_folder.h"
#include "report/batch_document.h"
#include "report/estimate_document.h"
#include "report/pooled_document.h"
#include "report/provenance.h"

#include <algorithm>
#include <utility>

namespace ramify {

Project::Project() {
    connect(&m_data, &StudyData::replaced, this, [this] {
        m_runWhenRead = false;
        m_newTrees = true;
        m_rates.clear();
        m_comparison.clear();
        forgetAssumptions();
    });
    connect(&m_data, &StudyData::edited, &m_rates, &Task::invalidate);
    connect(&m_data, &StudyData::edited, &m_comparison, &Task::invalidate);
    connect(&m_data, &StudyData::changed, this, &Project::followData);
    connect(&m_sample, &SampleRuns::burnInChanged, this, &Project::sampleChoiceChanged);
    connect(&m_data, &StudyData::alignmentFound, &m_inference, &InferenceRuns::open);
    connect(&m_inference, &InferenceRuns::inferred, this, [this](const SequenceStudySettings& study) {
        m_sample.open({study.data.treeFile});
        m_sample.run();
        if (study.inference.clock) {
            m_data.openStudy(study.data, study.sampling);
        }
    });
    connect(&m_rates, &Task::finished, this, [this] {
        if (!m_rates.outOfDate() && m_rates.document()->covers(Section::Topic::Comparison) &&
            std::ranges::is_permutation(m_comparedModels, defaultComparison(static_cast<int>(m_stateLabels.size())))) {
            m_comparison.adopt(m_rates);
        }
    });
}

void Project::forgetAssumptions() {
    editSettings([](EstimateSettings& settings) {
        settings.constraints = {};
        settings.conditioning = {.survival = settings.conditioning.survival};
    });
}

void Project::followData() {
    if (!m_data.current()) {
        return;
    }
    if (m_data.stateLabels() != m_stateLabels) {
        m_stateLabels = m_data.stateLabels();
        m_comparedModels = defaultComparison(static_cast<int>(m_stateLabels.size()));
        const bool modelSuits = std::ranges::count(suitableModels(), m_settings.model, &ModelEntry::name) > 0;
        editSettings([&](EstimateSettings& settings) {
            if (!modelSuits) {
                settings.model.clear();
                settings.network.clear();
            }
        });
        forgetAssumptions();
    }
    const DataSettings& data = m_data.settings();
    if (const Trait trait{data.traitFile, data.traitColumn, data.mergedStates}; trait != m_trait) {
        m_trait = trait;
        forgetAssumptions();
    }
    if (std::exchange(m_newTrees, false) && m_data.isSample() &&
        std::ranges::count(m_sample.settings().files, data.treeFile) == 0) {
        m_sample.open({data.treeFile});
    }
    if (std::exchange(m_runWhenRead, false) && m_data.need().empty()) {
        runRates();
    }
}

void Project::editSettings(const std::function<void(EstimateSettings&)>& change) {
    const auto shared = [](const EstimateSettings& s) { return std::tie(s.conditioning, s.seed); };
    const auto own = [](const EstimateSettings& s) {
        return std::tie(s.model, s.constraints, s.methods, s.network, s.device, s.checks);
    };
    const EstimateSettings before = m_settings;
    change(m_settings);
    if (shared(before) != shared(m_settings)) {
        m_comparison.invalidate();
    }
    if (shared(before) != shared(m_settings) || own(before) != own(m_settings)) {
        m_rates.invalidate();
    }
    emit settingsChanged();
}

void Project::chooseModel(const std::string& model, const std::string& network) {
    editSettings([&](EstimateSettings& settings) {
        if (settings.model != model) {
            settings.constraints = {};
        }
        settings.model = model;
        settings.network = network;
    });
}

void Project::setComparedModels(const std::vector<std::string>& models) {
    m_comparedModels = models;
    m_comparison.invalidate();
    emit settingsChanged();
}

void Project::setSampleTrees(std::size_t count) {
    if (std::exchange(m_sampleTrees, count) != count) {
        sampleChoiceChanged();
    }
}

void Project::sampleChoiceChanged() {
    if (m_data.acrossSample()) {
        m_rates.invalidate();
        m_comparison.invalidate();
    }
    emit settingsChanged();
}

void Project::runAcrossSample(Task& task, const SampleQuestion& question) {
    task.run([data = m_data.settings(), choice = sampleChoice(), question, cache = cacheFolder()](const Job& job) {
        PooledResult result = analyseSample(data, choice, question, cache, job);
        result.origin = sampleOrigin(result.overall.dataset, choice, question);
        return pooledDocument(result);
    });
}

std::vector<ModelEntry> Project::suitableModels() const {
    std::vector<ModelEntry> models = modelCatalogue();
    const auto states = std::ssize(m_stateLabels);
    std::erase_if(models, [&](const ModelEntry& model) {
        return model.maxStates > 0 && (states < model.minStates || states > model.maxStates);
    });
    return models;
}

std::string Project::modelName() const {
    return m_settings.model.empty() ? defaultModelName(static_cast<int>(m_stateLabels.size())) : m_settings.model;
}

void Project::runRates() {
    EstimateSettings settings = m_settings;
    settings.sampling = m_data.sampling();
    if (m_data.acrossSample()) {
        runAcrossSample(m_rates, {settings});
    } else if (m_data.allTrees()) {
        m_rates.run([data = m_data.settings(), settings](const Job& job) {
            return batchDocument(estimateEachTree(data, settings, job));
        });
    } else {
        m_rates.run([dataset = m_data.dataset(), settings](const Job& job) {
            return estimateDocument(estimate(*dataset, settings, job));
        });
    }
}

std::string Project::comparisonNeed() const {
    if (m_data.allTrees()) {
        return "Choose one tree to compare models on. For all trees, the Rates page gives the verdict of each.";
    }
    if ((m_data.dataset() || (m_data.acrossSample() && m_data.obstacle() == nullptr)) && m_stateLabels.empty()) {
        return "Comparing models needs a trait. Open a table with the state of each species.";
    }
    if (m_data.need().empty() && m_comparedModels.size() < 2) {
        return "Tick at least two models.";
    }
    return m_data.need();
}

void Project::runComparison() {
    const CompareSettings settings{m_comparedModels, m_data.sampling(), m_settings.conditioning, m_settings.seed};
    if (m_data.acrossSample()) {
        runAcrossSample(m_comparison, comparisonQuestion(settings, m_settings.device));
        return;
    }
    m_comparison.run([dataset = m_data.dataset(), settings, device = m_settings.device](const Job& job) {
        const Comparison comparison = compare(*dataset, settings, job.part(0, 0.95, {}));
        return comparisonDocument(
            *dataset, comparison, settings,
            classify(*dataset, comparison.sampling, device, job.part(0.95, 1, "Asking the classifier")));
    });
}

void Project::analyseExample() {
    m_data.openExample();
    m_runWhenRead = true;
}

} // namespace ramify
