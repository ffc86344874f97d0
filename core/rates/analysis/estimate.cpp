#include "rates/analysis/estimate.h"

#include "base/error.h"
#include "base/parallel.h"
#include "data/ranges.h"
#include "rates/analysis/answer.h"
#include "rates/analysis/model_variants.h"
#include "rates/analysis/network_rates.h"
#include "rates/analysis/networks.h"
#include "rates/analysis/variation.h"
#include "rates/analysis/warnings.h"
#include "rates/neural/module.h"

#include <algorithm>
#include <deque>

namespace ramify {
namespace {

constexpr WarningKind oddMaximum{"odd-maximum", Gravity::Bound, "Report the posterior."};

std::size_t placeAmong(const std::vector<Quantity>& quantities, const Quantity& wanted) {
    return std::ranges::find(quantities, wanted.name, &Quantity::name) - quantities.begin();
}

/// Describes each boundary of the prior that the maximum lies beyond.
std::vector<std::string> edgesPassed(const Model& model, const Fit& fit) {
    const std::unique_ptr<Prior> prior = model.prior();
    const std::vector<double> distances = prior->distancesToEdges(fit.values);
    std::vector<std::string> passed;
    for (std::size_t edge = 0; edge < distances.size(); ++edge) {
        passed.insert(passed.end(), distances[edge] < 0 ? 1 : 0, prior->edges()[edge]);
    }
    return passed;
}

/// This fills in a result step by step. Making one checks the settings against the data.
class Estimation {
public:
    Estimation(const Dataset& dataset, const EstimateSettings& settings, const Job& job, Purpose purpose)
        : m_settings(settings), m_job(job), m_purpose(purpose), m_result{readyForRates(dataset, settings.seed)},
          m_data(m_result.dataset), m_conditioning(settings.conditioning(dataset.states.labels)) {
        m_result.tips = m_data.tree.tipCount();
        m_result.crownAge = m_data.tree.crownAge();
        m_sampling = samplingOf(m_data, settings.sampling);
        m_result.sampling = m_sampling.fractions;
        m_result.notes = m_sampling.notes;
        considerRanges();
        append(m_result.dataset.inputs, m_sampling.inputs);
        if (!m_sampling.clades.empty()) {
            m_result.clades = namedClades(m_data.tree, m_sampling.clades);
        }
        requireDevice(deviceNamed(settings.device));
        if (!settings.comparisonOnly) {
            chooseModel();
        }
    }

    EstimateResult run() && {
        warn(dataWarnings(m_data, m_result.sampling));
        if (m_model) {
            // Whether the model suits the ages is a matter of this tree alone, and so not one for checkSettings().
            m_result.quantities = (*m_model = m_model->on(m_data.tree)).quantities();
        }
        if (!m_model && !m_settings.comparisonOnly) {
            runTreeModels();
            addScenario();
        } else if (!m_model) {
            runComparison(m_job);
        } else if (m_model->info().hasLikelihood) {
            runWithLikelihood(*m_model);
        } else {
            runNetworkAlone(*m_model);
        }
        std::stable_partition(m_result.estimates.begin(), m_result.estimates.end(),
                              [&](const Estimate& each) { return each.method == m_result.headline; });
        sortByGravity(m_result.warnings);
        giveAnswer(m_result, m_settings);
        return std::move(m_result);
    }

private:
    /// The user chose no model, and so gets the comparison too.
    bool isAutomatic() const { return m_settings.model.empty() && m_settings.constraints.empty(); }
    bool wanted(Method method) const { return isAmong(method, m_settings.methods); }
    bool asked(Method method) const { return !m_settings.methods.empty() && wanted(method); }
    void warn(const Warnings& warnings) { append(m_result.warnings, warnings); }

    void addEstimates(Method method, const std::vector<double>& values, const std::vector<Range>& intervals) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            m_result.estimates.push_back({method, m_result.quantities[index], values[index], intervals[index].low,
                                          intervals[index].high, curveOf(values[index], intervals[index])});
        }
    }

    /// Asking for GeoSSE confirms that the labels A, B and AB mean what they do there.
    void considerRanges() {
        Dataset& data = m_result.dataset;
        std::vector<std::string> models = m_settings.comparedModels;
        append(models, m_settings.addedModels);
        models.insert(models.end(), m_settings.model.empty() ? 0 : 1, m_settings.model);
        const auto isGeographic = [](const std::string& name) { return modelInfo(baseModelOf(name)).geographic; };
        if (!data.states.ranges.empty()) {
            return;
        }
        if (data.states.labels == std::vector<std::string>{"A", "AB", "B"} &&
            std::ranges::any_of(models, isGeographic)) {
            data.settings.ranges = {"A", "B", "AB"};
            data.states.ranges = {0, 2, 1};
        } else if (data.states.labels == std::vector<std::string>{"0", "1", "2"} &&
                   !looksLikeRanges(data.traitName, data.states)) {
            m_result.notes.push_back(say("0, 1 and 2 were taken as unordered states. >> If they are ranges, with 0 for "
                                         "both areas as in diversitree, say so{}.",
                                         Setting{"ranges 1,2,0", "Kind"}));
        }
    }

    void takeInputsOf(const Model& model) {
        requireOneUnit(model, m_data);
        append(m_result.dataset.inputs, model.definition().inputs);
    }

    /// A tree alone is left without a model if several are to be compared.
    void chooseModel() {
        const TipStates& states = m_data.states;
        if (!m_settings.addedModels.empty() && (!isAutomatic() || !states.hasTrait())) {
            throw InputError(say("further models{} join the comparison for a trait, which is not run without one or "
                                 "with a chosen model.",
                                 Setting{"also"}));
        }
        if (m_result.tips < 3) {
            throw InputError("a tree of two tips has no split below its crown, so it says nothing of rates.");
        }
        if (!m_settings.network.empty()) {
            m_bundle = readEstimator(m_settings.network, m_settings.model);
        } else if (!m_settings.model.empty() && !modelInfo(m_settings.model).hasLikelihood) {
            m_bundle = readEstimator(m_settings.model, m_settings.model);
        } else if (isAutomatic() && !states.hasTrait() && !asked(Method::Network) &&
                   m_result.tips >= fewestTipsToCompare) {
            std::ranges::for_each(treeModels(m_settings.modelOptions),
                                  std::bind_front(&Estimation::takeInputsOf, this));
            return;
        } else if (isAutomatic()) {
            refuseStrayStates(states);
            if (!states.hasTrait() && !asked(Method::Network)) {
                m_result.notes.push_back(
                    say("With under {} tips, only constant rates were fitted.", fewestTipsToCompare));
            }
        }
        const std::string name = m_bundle                   ? m_bundle->card.model
                                 : m_settings.model.empty() ? defaultModelName(states)
                                                            : m_settings.model;
        const Model& model = m_model.emplace(
            m_bundle && name.empty() ? modelOfNetwork(m_bundle->card, states.labels)
                                     : modelFor(name, states, withSingleSteps(m_settings.constraints, name, m_data),
                                                m_settings.modelOptions));
        m_result.model = model.info();
        takeInputsOf(model);
        if (!model.info().hasLikelihood &&
            (!wanted(Method::Network) || asked(Method::MaximumLikelihood) || asked(Method::Posterior) ||
             !m_settings.constraints.empty() || !m_sampling.clades.empty())) {
            throw InputError(say("The model of the network {} has no likelihood, so the network is its only method. "
                                 "It takes no tied or fixed parameters, and no sampling by clade.",
                                 m_bundle.value().card.name));
        }
        if (states.hasTrait() && !model.info().usesTrait()) {
            m_result.notes.push_back(say("The model {} takes no account of the trait.", model.name()));
            m_result.sampling = {pooledSampling(states, m_result.sampling)};
        }
    }

    void runNetworkAlone(const Model& model) {
        m_result.headline = Method::Network;
        const std::optional<Network> network = suitedNetwork();
        if (!network) {
            throw InputError(m_result.warnings.back().message);
        }
        const NetworkCard& card = network->card();
        if (card.isClassifier()) {
            m_result.quantities.clear();
            const TrainingCheck check = askScenario(*network);
            const bool declined = m_result.scenario.value().isDeclined();
            m_result.network = {card.name, network->device(), NAN, card.prior, check, !declined};
            if (declined) {
                warn(trainingWarnings(card, check, true));
            }
            return;
        }
        const Prediction prediction = runNetwork(*network);
        addBranchRates(m_result, prediction);
        if (!model.info().claim.empty()) {
            addScenario();
        }
        allowForConstantRates(m_result);
        warn(edgeWarnings(*network, m_data.tree, prediction));
        if (card.range.branchLength) {
            m_result.notes.emplace_back(
                "This network holds only for trees in the time unit of those that it learnt from.");
        }
        if (m_conditioning != Conditioning()) {
            m_result.notes.emplace_back(
                "The choices of root and survival apply to likelihoods, and this model has none.");
        }
        if (m_settings.checks && !card.model.empty()) {
            checkNetworkFit(m_result, model, prediction.values, deriveSeed(m_settings.seed, 1),
                            m_job.part(0.1, 1, "Simulating from the fit"));
        }
        if (m_settings.checks && !m_purpose.forPool) {
            sweepNetwork(*network);
        }
    }

    TrainingCheck askScenario(const Network& network) {
        TrainingCheck check;
        m_result.scenario = classify(network, {m_data.tree, m_data.states, m_result.sampling}, check, m_job.quiet());
        return check;
    }

    void addScenario() {
        if (!wanted(Method::Network) || !m_sampling.clades.empty()) {
            return;
        }
        if (Bundle bundle = readEstimator("scenario", {});
            reasonsUnsuited(bundle.card, {m_data.tree, m_data.states, m_result.sampling}).empty()) {
            askScenario(Network(std::move(bundle), deviceNamed(m_settings.device)));
        }
    }

    void sweepNetwork(const Network& network) {
        for (const double factor : sweepFactors()) {
            std::vector<double> sampling = samplingFor(network.card(), m_data.states, m_result.sampling);
            std::ranges::transform(sampling, sampling.begin(),
                                   [&](double fraction) { return std::min(1.0, fraction * factor); });
            if (const Observation observation{m_data.tree, m_data.states, sampling};
                reasonsUnsuited(network.card(), observation).empty()) {
                m_result.sweep.push_back(
                    {pooledSampling(m_data.states, sampling), factor == 1,
                     inModelOrder(network, network.predict({observation}, false, m_job.quiet())[0]).values});
            }
        }
    }

    /// Takes the model's default network, unless another was chosen or the analysis has none.
    void chooseNetwork(const Model& model) {
        const bool demanded = m_bundle || asked(Method::Network);
        Text obstacle;
        if (!model.constraints().empty()) {
            obstacle = "No network was used: networks do not know of tied or fixed parameters.";
        } else if (!m_sampling.clades.empty()) {
            obstacle = "No network was used: networks do not know of sampling by clade.";
        } else if (!m_bundle && !isBundled(model.name())) {
            obstacle = say("No network was used: none is bundled for the model {}.", model.name());
        }
        if (!wanted(Method::Network) || !obstacle.empty()) {
            m_bundle.reset();
        } else if (!m_bundle) {
            m_bundle = readEstimator(model.name(), model.name());
        }
        if (demanded && !obstacle.empty()) {
            m_result.notes.push_back(obstacle);
        }
    }

    /// There is none without a bundle, or where it does not suit the data, which a warning then says.
    std::optional<Network> suitedNetwork() {
        if (!m_bundle) {
            return std::nullopt;
        }
        const std::vector<double> sampling = samplingFor(m_bundle->card, m_data.states, m_result.sampling);
        if (const auto reasons = reasonsUnsuited(m_bundle->card, {m_data.tree, m_data.states, sampling});
            !reasons.empty()) {
            warn({unsuitedWarning(m_bundle->card, reasons)});
            return std::nullopt;
        }
        m_job.part(0, 0.1, "Running the network").report(0);
        return Network(std::move(*m_bundle), deviceNamed(m_settings.device));
    }

    /// The prediction is in the order of the quantities.
    Prediction runNetwork(const Network& network) {
        const NetworkCard& card = network.card();
        const std::vector<double> sampling = samplingFor(card, m_data.states, m_result.sampling);
        const Observation observation{m_data.tree, m_data.states, sampling};
        Prediction prediction = inModelOrder(network, network.predict({observation}, true, m_job.quiet())[0]);
        addEstimates(Method::Network, prediction.values, prediction.intervals);
        const TrainingCheck check = checkAgainstNetwork(network.bundle(), observation, prediction);
        m_result.network = {card.name,         network.device(), NAN, card.prior, check, check.passed(),
                            prediction.taught, card.importance};
        warn(trainingWarnings(card, check, !m_result.model.value().hasLikelihood));
        return prediction;
    }

    /// Every sampling fraction is multiplied by `factor`, up to 1.
    Likelihood likelihoodAt(const Model& model, double factor = 1) const {
        Sampling scaled{m_result.sampling, m_sampling.clades};
        for (double& fraction : scaled.fractions) {
            fraction = std::min(1.0, fraction * factor);
        }
        for (SampledClade& clade : scaled.clades) {
            clade.fraction = std::min(1.0, clade.fraction * factor);
        }
        return {m_data.tree, m_data.states, model, scaled.fractions, m_conditioning, scaled.clades};
    }

    /// Returns a value for each quantity of the result: the model's own if it has that quantity, or else the mean rate.
    template <typename Value>
    std::vector<Value> forEachQuantity(const Model& model, const std::vector<Value>& own,
                                       const std::vector<Value>& means) const {
        std::vector<Value> values;
        for (const Quantity& quantity : m_result.quantities) {
            const std::size_t place = placeAmong(model.quantities(), quantity);
            values.push_back(place < own.size() ? own[place] : means.at(placeAmong(meanRates(), quantity)));
        }
        return values;
    }

    std::vector<double> reportAt(const Likelihood& likelihood, const std::vector<double>& values) const {
        const Model& model = likelihood.model();
        return forEachQuantity(model, model.report(values),
                               model.info().hidesItsRates() ? meanRatesAt(m_data.tree, likelihood, values)
                                                            : std::vector<double>());
    }

    /// A mean that depends on what is hidden has no profile, and takes its credible interval.
    void addMaximum(const Likelihood& likelihood, const Fit& fit, const std::vector<Range>& profiles) {
        const std::vector<double> values = reportAt(likelihood, fit.values);
        std::vector<Range> means(m_ownMeans.size());
        std::ranges::transform(m_ownMeans, means.begin(), &Marginal::interval);
        std::vector<Range> intervals = forEachQuantity(likelihood.model(), profiles, means);
        if (const std::size_t mean = placeAmong(m_result.quantities, meanRates()[0]);
            likelihood.model().info().hidesItsRates() && !intervals[mean].contains(values[mean])) {
            warn({{oddMaximum, say("At the maximum of {}, the mean speciation rate is {:.3g}, which lies outside its "
                                   "credible interval. "
                                   "That maximum is a narrow peak. >> Do not quote it.",
                                   likelihood.model().title(), values[mean])}});
        }
        std::ranges::transform(intervals, values, intervals.begin(), [](Range interval, double value) {
            return Range{std::min(interval.low, value), std::max(interval.high, value)};
        });
        addEstimates(Method::MaximumLikelihood, values, intervals);
    }

    void addPosterior(Posterior posterior) {
        auto quantity = m_result.quantities.begin();
        for (const Marginal& marginal : m_result.posterior.emplace(std::move(posterior)).marginals) {
            m_result.estimates.push_back({Method::Posterior, *quantity++, marginal.median, marginal.interval.low,
                                          marginal.interval.high, curveOf(marginal)});
        }
        const Warnings doubts = posteriorWarnings(*m_result.posterior);
        warn(doubts);
        m_result.headline = doubts.empty() ? Method::Posterior : Method::MaximumLikelihood;
    }

    /// Returns the posterior of the mean rates over all the models.
    Posterior average(const std::vector<WeightedFit>& models, const Job& job) {
        AveragedRates rates = averageRates(m_data.tree, models, m_purpose.forPool ? 200 : 800, posteriorSeed(), job);
        m_result.curves = std::move(rates.curves);
        m_result.tipRates = std::move(rates.tips);
        m_result.shifts = std::move(rates.shifts);
        m_result.history = std::move(rates.history);
        m_ownMeans = std::move(rates.firstMeans);
        m_result.congruence =
            congruentHistories(m_data.tree, models[0].likelihood, models[0].fit.values, m_result.curves);
        return {std::move(rates.means),
                static_cast<double>(rates.draws),
                models[0].likelihood.model().prior()->description(),
                {},
                {}};
    }

    void runTreeModels() {
        const TreeComparison compared =
            compareTreeModels(m_data.tree, m_sampling, m_settings, m_job.part(0, 0.5, "Comparing models"));
        const Likelihood& best = compared.likelihoods[0];
        const Fit& fit = compared.comparison.models[0].fit;
        m_result.comparison = compared.comparison;
        m_result.model = best.model().info();
        m_result.quantities = meanRates();
        m_result.loglik = fit.loglik;
        append(m_result.notes, compared.notes);
        warn(best.warnings());
        warn(powerWarnings(m_data, nullptr));

        std::vector<WeightedFit> models;
        for (const ComparedModel& each : compared.comparison.models) {
            models.push_back({compared.likelihoods[models.size()], each.fit, compared.weights[models.size()]});
        }
        Posterior posterior = average(models, m_job.part(0.5, 0.75, "Averaging the rates"));
        const WeightedFit& heaviest = *std::ranges::max_element(models, {}, &WeightedFit::weight);
        posterior.pressedEdges = edgesPassed(heaviest.likelihood.model(), heaviest.fit);
        if (wanted(Method::Posterior)) {
            addPosterior(std::move(posterior));
        }
        if (wanted(Method::MaximumLikelihood) || m_result.headline != Method::Posterior || m_purpose.forPool) {
            std::vector<Range> profiles;
            if (!best.model().info().hidesItsRates()) {
                profiles.resize(placeAmong(best.model().quantities(), m_result.quantities[0]));
                append(profiles, profileIntervals(best, fit, m_job.part(0.75, 0.82, "Profiling the likelihood"),
                                                  profiles.size()));
            }
            addMaximum(best, fit, profiles);
        }
        check(best, fit);
    }

    /// A chosen model of a tree alone also reports the mean rates, and where and when it puts its rates.
    void describeVariation(const Likelihood& likelihood, const Fit& fit) {
        const Model& model = likelihood.model();
        for (const Quantity& mean : meanRates()) {
            if (placeAmong(model.quantities(), mean) == model.quantities().size()) {
                m_result.quantities.push_back(mean);
            }
        }
        try {
            average({{likelihood, fit}}, m_job.part(0.6, 0.62, "Averaging the rates"));
        } catch (const InputError& error) {
            if (model.info().hidesItsRates()) {
                throw;
            }
            m_result.notes.push_back(say("There are no rates for single tips: {}", error.text()));
        }
        compareWithSimplerModels(model, fit);
    }

    void check(const Likelihood& likelihood, const Fit& fit) {
        if (!m_settings.checks) {
            return;
        }
        m_result.adequacy =
            checkAdequacy(m_data.tree, m_data.states, likelihood, fit.values, deriveSeed(m_settings.seed, 1),
                          m_job.part(0.82, 0.9, "Simulating from the fit"), m_purpose.forPool);
        warn(adequacyWarnings(likelihood.model(), m_result.adequacy, m_result.isAveraged()));
        if (!m_sampling.clades.empty() && m_result.adequacy && m_result.adequacy->poor()) {
            m_result.notes.emplace_back("The trees that check the fit are sampled evenly, so sampling by clade may "
                                        "itself be what sets this tree apart.");
        }
        if (!m_purpose.forPool) {
            sweepSampling(likelihood, fit, m_job.part(0.9, 0.94, "Varying the sampling"));
        }
        if (std::optional<Comparison>& comparison = m_result.comparison; !m_purpose.forPool && comparison) {
            comparison->sweep =
                sweepVerdict(m_data, m_settings, *comparison, m_job.part(0.94, 1, "Varying the sampling"));
        }
    }

    /// The comparison may have searched this model already, from all but `starts`.
    Fit maximum(const Likelihood& likelihood, const std::vector<std::vector<double>>& starts, const Job& job) const {
        const ComparedModel* compared =
            m_result.comparison ? modelNamed(*m_result.comparison, likelihood.model().name()) : nullptr;
        if (compared != nullptr &&
            (starts.empty() || climbFrom(likelihood, starts, job).loglik < compared->loglik + 1e-3)) {
            return compared->fit;
        }
        return maximiseLikelihood(likelihood, starts, m_settings.seed, job);
    }

    void runWithLikelihood(const Model& model) {
        const Likelihood likelihood = likelihoodAt(model);
        const bool hasTrait = model.info().usesTrait();
        warn(likelihood.warnings());
        chooseNetwork(model);
        std::vector<std::vector<double>> starts;
        if (const std::optional<Network> network = suitedNetwork()) {
            starts.emplace_back(runNetwork(*network).values).resize(model.parameterCount());
        }
        if (isAutomatic() && hasTrait && m_result.tips >= model.parameterCount() + 2) {
            runComparison(m_job.part(0.1, 0.55, "Comparing models"));
        }
        const Fit fit = maximum(likelihood, starts, m_job.part(0.55, 0.6, "Maximising the likelihood"));
        m_result.loglik = fit.loglik;
        if (m_result.network) {
            m_result.network->loglik = likelihood(starts[0]);
            if (m_conditioning != Conditioning()) {
                m_result.notes.emplace_back(
                    "The choices of root and survival apply to the likelihood, not to the network.");
            }
            warn(disagreementWarnings(model, fit.loglik, m_result.network->loglik));
        }
        if (model.info().hasVariation()) {
            describeVariation(likelihood, fit);
        }
        if (wanted(Method::Posterior)) {
            runPosterior(likelihood, fit, starts);
        }
        const bool shown = wanted(Method::MaximumLikelihood) || m_result.headline == Method::MaximumLikelihood;
        const bool kept = shown || m_purpose.forPool;
        if (kept || std::ranges::any_of(m_result.quantities, &Quantity::reachesOne)) {
            const std::vector<Range> profiles = profileIntervals(
                likelihood, fit, m_job.part(0.72, 0.82, "Profiling the likelihood"), 0, m_purpose.oneRidge);
            openPosteriorToOne(profiles);
            if (kept) {
                addMaximum(likelihood, fit, profiles);
                warn(fitWarnings(model, fit, shown));
            }
        }
        if (!m_result.comparison) {
            warn(powerWarnings(m_data, hasTrait ? &m_result.history.emplace(likelihood.history(fit.values)) : nullptr));
        }
        if (hasTrait && !m_result.comparison && !m_purpose.forPool) {
            m_result.changes = mapTraitChanges({{likelihood, fit}}, deriveSeed(m_settings.seed, 3), m_job);
        }
        if (model.info().continuous) {
            addTraitCurve(likelihood, fit);
        }
        check(likelihood, fit);
    }

    void addTraitCurve(const Likelihood& likelihood, const Fit& fit) {
        std::deque<Likelihood> others;
        std::vector<WeightedFit> models;
        if (m_result.comparison) {
            for (const ComparedModel& each : m_result.comparison->models) {
                models.push_back(
                    {others.emplace_back(likelihoodAt(modelVariant(each.info.name, m_data))), each.fit, each.weight});
            }
        } else {
            models.push_back({likelihood, fit});
        }
        m_result.traitCurve = traitCurve(m_data.states, models, m_settings.seed, m_job);
    }

    /// A survival of 1 is no mass extinction. The prior gives that no weight, so only the likelihood may rule it out.
    void openPosteriorToOne(const std::vector<Range>& profiles) {
        for (std::size_t index = 0; index < m_result.estimates.size(); ++index) {
            Estimate& each = m_result.estimates[index];
            if (const std::size_t quantity = index % m_result.quantities.size();
                each.method == Method::Posterior && each.quantity.reachesOne() && profiles[quantity].high >= 1) {
                each.high = m_result.posterior.value().marginals[quantity].interval.high = 1;
            }
        }
    }

    void compareWithSimplerModels(const Model& model, const Fit& fit) {
        const Model constant = makeModel(defaultModelName({}), {});
        if (m_result.tips > std::max(model.parameterCount(), constant.parameterCount()) + 1) {
            const Fit simple = maximiseLikelihood(likelihoodAt(constant), {}, m_settings.seed, m_job.quiet());
            const double aicc = aiccOf(fit.loglik, model.parameterCount(), m_result.tips);
            m_result.leadOverConstant = aiccOf(simple.loglik, constant.parameterCount(), m_result.tips) - aicc;
            if (!model.info().driver.empty()) {
                m_result.leadOverTime =
                    aiccOfPlainTime(m_data.tree, {m_result.sampling, m_sampling.clades}, m_settings, m_job.quiet()) -
                    aicc;
            }
        }
    }

    /// The errors of a pool's trees must be independent, so each has a stream that follows from its relative ages. Its
    /// place in the file and the time unit do not matter.
    std::uint64_t posteriorSeed() const {
        const DatedTree& tree = m_data.tree;
        std::uint64_t seed = m_settings.seed;
        for (NodeId node = tree.tipCount(); m_purpose.forPool && node < tree.root(); ++node) {
            seed = deriveSeed(seed, std::lround(1e4 * tree.age(node) / tree.crownAge()));
        }
        return seed;
    }

    void runComparison(const Job& job) {
        warn(m_result.comparison.emplace(compare(m_data, m_settings, job, m_purpose)).warnings);
    }

    void runPosterior(const Likelihood& likelihood, const Fit& fit, const std::vector<std::vector<double>>& starts) {
        try {
            Posterior posterior =
                samplePosterior(likelihood, fit, posteriorSeed(), m_job.part(0.62, 0.72, "Sampling the posterior"),
                                starts, m_purpose.forPool ? 250 : 1000);
            posterior.marginals = forEachQuantity(likelihood.model(), posterior.marginals, m_ownMeans);
            addPosterior(std::move(posterior));
        } catch (const InputError& error) {
            if (asked(Method::Posterior)) {
                throw;
            }
            m_result.notes.push_back(say("There is no posterior: {}", error.text()));
        }
    }

    /// The sampling is scaled from a half to twofold, as far as every fraction stays at or below 1.
    std::vector<double> sweepFactors() const {
        std::vector<double> factors{0.5, 0.65, 0.8, 1};
        const double toComplete = 1 / std::ranges::max(m_result.sampling);
        for (const double factor : {1.25, 1.6, 2.0}) {
            if (toComplete > 1.02 * factors.back()) {
                factors.push_back(std::min(factor, toComplete));
            }
        }
        return factors;
    }

    void sweepSampling(const Likelihood& likelihood, const Fit& fit, const Job& job) {
        const std::vector<double> factors = sweepFactors();
        m_result.sweep.resize(factors.size());
        parallelFor(factors.size(), job, [&](std::size_t index) {
            const bool given = factors[index] == 1;
            const Likelihood other = given ? likelihood : likelihoodAt(likelihood.model(), factors[index]);
            const Fit refit = given ? fit
                                    : climbFrom(other,
                                                likelihood.model().info().hidesItsRates()
                                                    ? std::vector<std::vector<double>>{fit.values}
                                                    : fit.maxima(),
                                                job.quiet());
            m_result.sweep[index] = {other.scale().pooledSampling, given, reportAt(other, refit.values)};
        });
    }

    const EstimateSettings& m_settings;
    const Job& m_job;
    Purpose m_purpose;
    EstimateResult m_result;
    const Dataset& m_data;
    Conditioning m_conditioning;
    Sampling m_sampling;
    /// These are of meanRates(), under the model of the result alone.
    std::vector<Marginal> m_ownMeans;
    std::optional<Model> m_model;
    std::optional<Bundle> m_bundle;
};

} // namespace

std::vector<Method> EstimateResult::methods() const {
    std::vector<Method> found;
    for (std::size_t first = 0; first < estimates.size(); first += quantities.size()) {
        found.push_back(estimates[first].method);
    }
    return found;
}

const Estimate* EstimateResult::find(Method method, const Quantity& quantity) const {
    const auto found = std::ranges::find_if(
        estimates, [&](const Estimate& each) { return each.method == method && each.quantity.name == quantity.name; });
    return found == estimates.end() ? nullptr : &*found;
}

std::vector<RatesAtAge> EstimateResult::ratesThroughTime() const {
    std::vector<double> values;
    std::vector<Range> intervals;
    for (const Estimate& each : std::span(estimates).first(quantities.size())) {
        values.push_back(each.value);
        intervals.push_back({each.low, each.high});
    }
    const std::vector<RatesAtAge> steps = ramify::ratesThroughTime(quantities, values, intervals, crownAge);
    return steps.empty() ? curves : steps;
}

bool EstimateResult::rejectsNetwork() const {
    return headline != Method::Network && network &&
           (!network->withinTraining || std::ranges::count(warnings, "network-disagrees", &Warning::code) > 0);
}

const NodeHistory* EstimateResult::nodeHistory() const {
    return history ? &*history : comparison && !comparison->history.speciation.empty() ? &comparison->history : nullptr;
}

EstimateResult estimate(const Dataset& dataset, const EstimateSettings& settings, const Job& job, Purpose purpose) {
    return Estimation(dataset, settings, job, purpose).run();
}

void checkSettings(const Dataset& dataset, const EstimateSettings& settings) {
    const Job job;
    const Estimation checked(dataset, settings, job, {});
}

} // namespace ramify
