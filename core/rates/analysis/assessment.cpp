#include "rates/analysis/assessment.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/wording.h"
#include "io/tree_set.h"
#include "numeric/statistics.h"
#include "rates/analysis/networks.h"
#include "rates/families/registry.h"
#include "rates/fitting/fit.h"
#include "rates/neural/module.h"
#include "rates/neural/scores.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>

namespace ramify {
namespace {

constexpr std::size_t assessedBlockSize = 256;

/// One for each tree of a block, in the order of the parameters; without values where there is no answer.
using Answers = std::vector<Prediction>;

/// This adds up what only a network answers, which is no parameter.
class NetworkTally {
public:
    explicit NetworkTally(const Bundle& bundle) : m_bundle(bundle) {}

    void add(const Prediction& answer, const SetEntry& entry, const std::vector<std::string>& scenarios) {
        const std::vector<std::string>& classes = m_bundle.card.classes;
        if (!answer.values.empty() && !classes.empty() && !scenarios.empty() && entry.truth.size() == 1) {
            const std::string& truth = scenarios[static_cast<std::size_t>(entry.truth[0])];
            m_classes.add(answer.values, std::ranges::find(classes, truth) - classes.begin());
            m_declined.push_back(isUnusual(likenessOf(m_bundle.representation, answer.represented)) ? 1 : 0);
        }
        const auto positive = [](double rate) { return rate > 0; };
        if (!answer.speciation.empty() && !entry.speciation.empty() &&
            std::ranges::all_of(entry.speciation, positive)) {
            const BranchScore tips = scoreBranches(answer.speciation, answer.speciationIntervals, entry.speciation, 0,
                                                   entry.tree.tipCount());
            m_tipErrors.push_back(tips.rootMeanSquareError);
            m_tipCoverages.push_back(tips.coverage);
        }
    }

    std::vector<AssessedScore> scores() const {
        if (!m_declined.empty()) {
            return {{"accuracy", "Share of trees whose likeliest scenario is right", m_classes.accuracy()},
                    {"calibration_error", "Mean gap between confidence and being right", m_classes.calibrationError()},
                    {"declined", "Share of trees declined", meanOf(m_declined)}};
        }
        if (!m_tipErrors.empty()) {
            return {{"tip_rmse", "Root-mean-square error of the tips' ln speciation rate", meanOf(m_tipErrors)},
                    {"tip_coverage", "Coverage of the tips' 95% intervals", meanOf(m_tipCoverages)}};
        }
        return {};
    }

private:
    const Bundle& m_bundle;
    ClassScore m_classes;
    std::vector<double> m_declined;
    std::vector<double> m_tipErrors;
    std::vector<double> m_tipCoverages;
};

/// Runs each method on the set, a block at a time.
class Assessor {
public:
    Assessor(const AssessSettings& settings, const Job& job)
        : m_settings(settings), m_job(job), m_set(setStem(settings.set), job.part(0, 0.02, "Reading the set")),
          m_trees(settings.trees > 0 ? std::min(settings.trees, m_set.size()) : m_set.size()), m_result{
                                                                                                   settings,
                                                                                                   settings.model} {}

    Assessment run() {
        loadNetworks();
        chooseParameters();
        chooseMethods();
        while (m_set.position() < m_trees) {
            const std::size_t first = m_set.position();
            const std::vector<SetEntry> entries =
                m_set.next(std::min(assessedBlockSize, m_trees - first), m_job.quiet());
            for (const SetEntry& entry : entries) {
                m_result.tips.push_back(entry.tree.tipCount());
            }
            for (std::size_t method = 0; method < m_estimators.size(); ++method) {
                const auto done = [&](std::size_t methods) {
                    return static_cast<double>(first * m_estimators.size() + entries.size() * methods) /
                           static_cast<double>(m_trees * m_estimators.size());
                };
                const auto start = std::chrono::steady_clock::now();
                const Answers answers =
                    m_estimators[method](entries, m_job.part(done(method), done(method + 1), "Estimating"));
                m_result.methods[method].secondsPerTree +=
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
                record(m_result.methods[method], answers);
                for (std::size_t tree = 0; tree < answers.size() && method < m_tallies.size(); ++tree) {
                    m_tallies[method].add(answers[tree], entries[tree], m_set.scenarios());
                }
            }
        }
        score();
        m_result.device = m_networks.empty() ? "" : m_networks.back().device();
        return std::move(m_result);
    }

private:
    bool wanted(Method method) const { return isAmong(method, m_settings.methods); }

    void loadNetworks() {
        const Device device = deviceNamed(m_settings.device);
        requireDevice(device);
        std::vector<std::string> references = m_settings.networks;
        if (references.empty() && m_settings.model.empty()) {
            throw InputError("Choose the model to assess, or a network.");
        }
        if (references.empty() && wanted(Method::Network) && isBundled(m_settings.model)) {
            references.push_back(m_settings.model);
        }
        for (const std::string& reference : references) {
            Bundle bundle = readEstimator(reference, m_result.model);
            m_result.model = bundle.card.subject();
            m_networks.emplace_back(std::move(bundle), device);
        }
    }

    void chooseParameters() {
        const auto needsTrait = [&](const ModelInfo& entry) {
            return entry.name == m_result.model && entry.minStates > 0;
        };
        if (m_set.stateLabels().empty() && std::ranges::any_of(modelCatalogue(), needsTrait)) {
            throw InputError(
                fmt::format("The model {} needs a trait, and the trees of this set have none.", m_result.model));
        }
        const Model& model =
            m_model.emplace(m_networks.empty() ? makeModel(m_result.model, m_set.stateLabels())
                                               : modelOfNetwork(m_networks[0].card(), m_set.stateLabels()));
        const std::vector<std::string>& columns = m_set.parameters();
        if (!model.info().classes.empty() && (m_set.scenarios().empty() || columns.size() > 1)) {
            m_result.notes.emplace_back("Nothing is scored: that takes a set whose one column beside sampling is "
                                        "called scenario, and holds names.");
        }
        if (const std::vector<std::string>& classes = model.info().classes; !classes.empty()) {
            for (const std::string& name : m_set.scenarios()) {
                if (std::ranges::count(classes, name) == 0) {
                    throw InputError(fmt::format("The set has the scenario '{}', and the network knows only {}.",
                                                 excerpt(name), joined(classes)));
                }
            }
            m_result.truth.resize((m_result.parameters = classes).size());
            return;
        }
        for (const Quantity& quantity : model.quantities()) {
            m_result.parameters.push_back(quantity.name);
            std::vector<double>& truth = m_result.truth.emplace_back();
            const std::size_t column = std::find(columns.begin(), columns.end(), quantity.name) - columns.begin();
            for (std::size_t tree = 0; tree < m_trees && column < columns.size(); ++tree) {
                truth.push_back(m_set.truth(tree)[column]);
            }
        }
        if (std::all_of(m_result.truth.begin(), m_result.truth.end(),
                        [](const auto& truth) { return truth.empty(); })) {
            m_result.notes.push_back(say("Nothing is scored: the set has {}, and {} estimates {}.", listed(columns),
                                         m_result.model, listed(m_result.parameters)));
        }
    }

    void chooseMethods() {
        for (std::size_t index = 0; index < m_networks.size() && wanted(Method::Network); ++index) {
            const Network& network = m_networks[index];
            const std::string& name = network.card().name;
            if (!m_model->info().hasLikelihood &&
                network.card().outputs.size() + network.card().classes.size() != m_result.parameters.size()) {
                throw InputError(fmt::format("The networks called {} estimate different parameters.", name));
            }
            m_result.methods.push_back({Method::Network, m_networks.size() > 1 ? name : "network", "Network " + name});
            m_tallies.emplace_back(network.bundle());
            m_estimators.emplace_back(
                [&](const auto& entries, const Job& job) { return byNetwork(network, entries, job); });
        }
        for (const Method method : {Method::MaximumLikelihood, Method::Posterior}) {
            if (m_model->info().hasLikelihood && wanted(method)) {
                m_result.methods.push_back({method, methodName(method), methodTitle(method)});
                m_estimators.emplace_back(
                    [this, method](const auto& entries, const Job& job) { return byLikelihood(method, entries, job); });
            }
        }
        for (const Method method : m_settings.methods) {
            if (std::none_of(m_result.methods.begin(), m_result.methods.end(),
                             [&](const auto& each) { return each.method == method; })) {
                throw InputError(fmt::format("The method {} does not apply: the model {} has no {}.",
                                             methodName(method), m_result.model,
                                             method == Method::Network ? "bundled network" : "likelihood"));
            }
        }
    }

    Answers byNetwork(const Network& network, const std::vector<SetEntry>& entries, const Job& job) const {
        std::vector<std::vector<double>> samplings(entries.size());
        std::vector<Observation> observations;
        std::vector<std::size_t> places;
        for (std::size_t place = 0; place < entries.size(); ++place) {
            const SetEntry& entry = entries[place];
            samplings[place] = samplingFor(network.card(), entry.states, entry.sampling);
            if (const Observation observation{entry.tree, entry.states, samplings[place]};
                reasonsUnsuited(network.card(), observation).empty()) {
                observations.push_back(observation);
                places.push_back(place);
            }
        }
        const Answers predictions = network.predict(observations, m_settings.intervals, job);
        Answers answers(entries.size());
        for (std::size_t index = 0; index < places.size(); ++index) {
            answers[places[index]] = inModelOrder(network, predictions[index]);
        }
        return answers;
    }

    Prediction fitTree(Method method, const SetEntry& entry, std::uint64_t seed) const {
        const Likelihood likelihood(entry.tree, entry.states, *m_model, entry.sampling);
        const Fit fit = maximiseLikelihood(likelihood, {}, seed, m_job.quiet());
        if (method == Method::MaximumLikelihood) {
            return {m_model->report(fit.values),
                    m_settings.intervals ? profileIntervals(likelihood, fit, m_job.quiet()) : std::vector<Range>()};
        }
        Prediction answer;
        for (const Marginal& marginal : samplePosterior(likelihood, fit, seed, m_job.quiet()).marginals) {
            answer.values.push_back(marginal.median);
            answer.intervals.push_back(marginal.interval);
        }
        return answer;
    }

    Answers byLikelihood(Method method, const std::vector<SetEntry>& entries, const Job& job) const {
        const std::size_t first = m_set.position() - entries.size();
        if (first == 0) {
            job.foresee({2e-6 * std::pow(m_model->parameterCount(), 2) * entries[0].tree.tipCount() *
                         static_cast<double>(m_trees) *
                         (m_settings.intervals || method == Method::Posterior ? 1 : 0.15)});
        }
        Answers answers(entries.size());
        parallelFor(entries.size(), job, [&](std::size_t place) {
            try {
                answers[place] = fitTree(method, entries[place], deriveSeed(m_settings.seed, first + place));
            } catch (const InputError&) {
                answers[place] = {};
            }
        });
        return answers;
    }

    void record(AssessedMethod& method, const Answers& answers) const {
        method.values.resize(m_result.parameters.size());
        for (const Prediction& answer : answers) {
            const std::vector<double>& values = answer.values;
            method.answered += values.empty() ? 0 : 1;
            for (std::size_t parameter = 0; parameter < method.values.size(); ++parameter) {
                const Range interval =
                    answer.intervals.empty() || !m_settings.intervals ? Range{NAN, NAN} : answer.intervals[parameter];
                method.values[parameter].push_back(
                    {values.empty() ? NAN : values[parameter], interval.low, interval.high});
            }
        }
    }

    void score() {
        for (std::size_t method = 0; method < m_tallies.size(); ++method) {
            m_result.methods[method].scores = m_tallies[method].scores();
        }
        for (AssessedMethod& method : m_result.methods) {
            method.secondsPerTree /= static_cast<double>(std::max<std::size_t>(1, method.answered));
            if (method.answered < m_trees) {
                m_result.notes.push_back(
                    say("{} is scored on {} of the {} trees; the others {}.", method.title, method.answered, m_trees,
                        method.method == Method::Network ? "lie outside what it learnt from"
                                                         : "are too small, or impossible under the model"));
            }
            for (std::size_t parameter = 0; parameter < m_result.truth.size() && method.answered > 0; ++parameter) {
                if (!m_result.truth[parameter].empty()) {
                    method.measures.push_back(measureErrors(method.values[parameter], m_result.truth[parameter]));
                    method.measures.back().parameter = parameter;
                }
            }
        }
    }

    const AssessSettings& m_settings;
    const Job& m_job;
    TreeSetReader m_set;
    std::size_t m_trees;
    Assessment m_result;
    std::optional<Model> m_model;
    std::vector<Network> m_networks;
    /// The networks are the first of the result's methods, and each has one.
    std::vector<NetworkTally> m_tallies;
    /// One for each of the result's methods.
    std::vector<std::function<Answers(const std::vector<SetEntry>&, const Job&)>> m_estimators;
};

} // namespace

Options optionsOf(AssessSettings& settings) {
    Options options;
    options.add({"operand"}, settings.set);
    options.add({"model", "M", "the model to estimate; by default the network's"}, settings.model);
    addMethodOption(options, settings.methods);
    options.add({"network", "LIST", "bundled networks, or folders of your own"}, settings.networks);
    options.add({"no-intervals", "", "estimate values only"}, settings.intervals, false);
    options.add({"trees", "N", "use only the first N trees; 0 for all"}, settings.trees, 0);
    addDeviceOption(options, settings.device);
    addSeedOption(options, settings.seed);
    return options;
}

Assessment assess(const AssessSettings& settings, const Job& job) {
    if (settings.networks.empty() && !modelInfo(settings.model).standsAlone) {
        throw InputError(
            say("the model {} cannot be assessed, since what it reports depends on the ages and branches of each tree.",
                settings.model));
    }
    return Assessor(settings, job).run();
}

} // namespace ramify
