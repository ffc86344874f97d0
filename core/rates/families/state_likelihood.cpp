#include "rates/families/state_model.h"
#include "rates/process/class_kernel.h"
#include "rates/process/kernel.h"
#include "rates/process/pruning.h"
#include "rates/process/reconstructed.h"

#include <algorithm>
#include <numeric>

namespace ramify {
namespace {
/// Fills `part` with the process on `count` of the states, `stride` apart.
void restrictTo(const Rates& process, int count, int stride, Rates& part) {
    part.speciation.resize(count);
    part.extinction.resize(count);
    part.observed.resize(count);
    part.transitions.clear();
    for (int state = 0; state < count; ++state) {
        part.speciation[state] = process.speciation[state * stride];
        part.extinction[state] = process.extinction[state * stride];
        part.observed[state] = process.observed[state * stride];
        for (int next = 0; next < count; ++next) {
            part.transitions.push_back(process.transition(state * stride, next * stride));
        }
    }
}

/// The number of slices in a sweep rises about in step with this rate.
double paceOf(const Rates& process, double sampling) {
    double pace = 0;
    for (int state = 0; state < process.stateCount(); ++state) {
        const auto row = process.transitions.begin() + state * process.stateCount();
        const double speciation = process.speciation[state];
        pace = std::max(
            pace, std::accumulate(row, row + process.stateCount(),
                                  std::abs(speciation - process.extinction[state]) + 0.2 * sampling * speciation));
    }
    return pace;
}

class StateLikelihood final : public TreeLikelihood {
public:
    StateLikelihood(const RegimeModel& regimes, const Model& model, const Observed& data)
        : m_regimes(regimes), m_model(model), m_scale(data.scale), m_tree(data.tree), m_tips(data.states.tips),
          m_birthDeath(data.tree, m_scale.pooledSampling, data.conditioning.survival) {
        const auto& [tree, states, sampling, clades, conditioning, scale] = data;
        const std::size_t observed = model.stateLabels().size();
        if (observed > 0) {
            m_sampling = sampling.size() == 1 ? std::vector(observed, sampling[0]) : sampling;
            m_pruning.emplace(tree, states.tips, m_sampling, conditioning, clades);
        } else if (model.info().hiddenClasses > 1 || !clades.empty()) {
            m_pruning.emplace(tree, std::vector<StateSet>(), std::vector{data.restSampling()},
                              Conditioning{conditioning.root, 0, conditioning.survival}, clades);
        }
        if (observed == 0 || !clades.empty()) {
            m_sampling = {scale.pooledSampling};
        }
        if (observed == 0) {
            m_regions.emplace(tree, data.restSampling(), clades);
        } else if (model.info().isHiddenNull() && regimes.splits.empty() &&
                   std::ranges::min(sampling) == std::ranges::max(sampling)) {
            m_factors = {Pruning(tree, {}, {sampling[0]}, {conditioning.root, 0, conditioning.survival}, clades),
                         Pruning(tree, states.tips, std::vector(observed, 1.0),
                                 {conditioning.root, conditioning.rootState, false}),
                         BirthDeathLikelihood(tree, 1, false)(1 / tree.crownAge(), 0)};
        }
    }

    void addTo(std::span<double> logliks, std::span<const std::vector<double>> points) const override {
        evaluate(logliks, points, {}, Precision::Fine);
    }

    int slopeWidth() const override { return m_pruning ? kernel::laneCount() : 0; }

    void addSlopesTo(std::span<Slope> slopes, std::span<const std::vector<double>> points,
                     Precision precision) const override {
        std::vector<double> logliks(slopes.size());
        std::ranges::transform(slopes, logliks.begin(), &Slope::value);
        evaluate(logliks, points, slopes, precision);
        for (std::size_t point = 0; point < slopes.size(); ++point) {
            slopes[point].value = logliks[point];
        }
    }

    NodeHistory history(std::span<const double> values) const override {
        const Rates process = m_regimes.ratesAt(m_model, values);
        const std::vector<double> zeros(2 * m_scale.tips - 1);
        const std::vector<double> chances =
            m_pruning ? m_pruning->marginalStates(process) : std::vector(zeros.size(), 1.0);
        NodeHistory history{std::vector(m_model.stateLabels().size(), zeros), zeros, zeros};
        for (std::size_t place = 0; place < chances.size(); ++place) {
            const std::size_t node = place / process.stateCount();
            const std::size_t state = place % process.stateCount();
            history.speciation[node] += chances[place] * process.totalSpeciation(static_cast<int>(state));
            history.extinction[node] += chances[place] * process.extinction[state];
            if (!m_regions) {
                history.stateProbabilities[process.observed[state]][node] += chances[place];
            }
        }
        return history;
    }

    std::vector<RateMap> rateMaps(std::span<const std::vector<double>> points, Random& random) const override {
        std::vector<ClassRates> processes;
        std::vector<RateMap> maps;
        for (const std::vector<double>& values : points) {
            if (const Rates& rates = m_regimes.ratesAt(m_model, values); rates.stateCount() > 1) {
                processes.push_back({rates.speciation, rates.extinction, rates.transition(0, 1)});
            } else {
                maps.push_back({{std::vector(AgeGrid::size, rates.speciation[0]),
                                 std::vector(AgeGrid::size, rates.extinction[0])}});
            }
        }
        return processes.empty() ? maps : kernel::mapClasses(m_tree, m_regions.value(), processes, random);
    }

    std::vector<double> pulledSpeciation(std::span<const double> values) const override {
        return m_regions && m_regimes.regimeCount() == 1 ? processAt(values).splitRates(AgeGrid(m_tree))
                                                         : std::vector<double>();
    }

    std::vector<ChangeMap> changeMaps(std::span<const double> values, std::size_t count,
                                      Random& random) const override {
        const Rates rates = m_regimes.ratesAt(m_model, values);
        return processAt(values).mapChanges(m_tree, m_tips, rootChances(rates), count, random);
    }

    Simulator simulator(std::span<const double> values) const override {
        const Rates rates = m_regimes.ratesAt(m_model, values);
        return [process = processAt(values), tips = m_scale.tips, root = rootChances(rates)](Random& random) {
            return process.simulateLike(tips, root, random);
        };
    }

    // With hidden classes, the maximum that most searches find is often not the best, so early agreement proves little.
    std::unique_ptr<SearchPlan> searchPlan(const Likelihood& likelihood) const override {
        std::unique_ptr<SearchPlan> plan = m_regimes.searchPlan(likelihood, m_birthDeath);
        const int classes = m_model.info().hiddenClasses;
        if (classes == 1 && m_model.traitDependent() && m_model.parameterCount() > 12) {
            // Lower maxima widen the intervals, and the profiles of so many parameters do not look for them.
            plan->effort = {40, 1, 2};
        } else if (classes == 1) {
            plan->effort = {m_model.info().usesTrait() ? 6 : 2, 1, 4};
        } else if (m_regimes.observedStates > 2 && (classes > 2 || m_model.traitDependent())) {
            plan->effort = {6, 1, 2};
        } else {
            plan->effort =
                classes > 2 || m_model.traitDependent() ? SearchPlan::Effort{12, 4, 7} : SearchPlan::Effort{12, 2, 4};
        }
        return plan;
    }

private:
    /// Where neither the rates nor the sampling depend on the trait, the likelihood is that of the tree under the
    /// hidden classes times that of the trait on the tree, and two small processes are much faster than one large.
    struct Factors {
        Pruning classes;
        /// The trait is followed under pure birth at one split per crown age, whose own log-likelihood is `pureBirth`.
        Pruning trait;
        double pureBirth = 0;
    };

    std::vector<double> rootChances(const Rates& rates) const {
        const std::vector<double> chances = m_pruning ? m_pruning->marginalStates(rates) : std::vector{1.0};
        return {chances.end() - rates.stateCount(), chances.end()};
    }

    ReconstructedProcess processAt(std::span<const double> values) const {
        return {m_regimes.ratesAt(m_model, values), {}, m_sampling, m_scale.crownAge};
    }

    /// `slopes` may be empty.
    void evaluate(std::span<double> logliks, std::span<const std::vector<double>> points, std::span<Slope> slopes,
                  Precision precision) const {
        const std::size_t count = points.size();
        thread_local std::vector<Rates> reused;
        reused.resize(std::max(reused.size(), 3 * count));
        const std::span processes(reused.data(), count);
        const std::span parts(reused.data() + count, count);
        const std::span byRate(reused.data() + 2 * count, slopes.size());
        for (std::size_t point = 0; point < count; ++point) {
            Rates& process = processes[point];
            m_regimes.fillRates(m_model, points[point], process);
            if (logliks[point] == -HUGE_VAL || std::ranges::max(process.speciation) == 0) {
                logliks[point] = -HUGE_VAL;
            } else if (!m_pruning) {
                logliks[point] += m_birthDeath(process.speciation[0], process.extinction[0]);
            } else if (!slopes.empty()) {
                slopes[point].effort = paceOf(process, m_scale.pooledSampling);
            }
        }
        const auto addSlopes = [&](std::span<const Rates> rates, int stride) {
            for (std::size_t point = 0; point < slopes.size(); ++point) {
                m_regimes.addSlopes(m_model, rates[point], byRate[point], stride, slopes[point].gradient);
            }
        };
        if (!m_factors) {
            if (m_pruning) {
                m_pruning->addTo(logliks, processes, byRate, precision);
                addSlopes(processes, 1);
            }
            return;
        }
        for (std::size_t point = 0; point < count; ++point) {
            restrictTo(processes[point], m_model.info().hiddenClasses, m_regimes.observedStates, parts[point]);
        }
        m_factors->classes.addTo(logliks, parts, byRate, precision);
        addSlopes(parts, m_regimes.observedStates);
        for (std::size_t point = 0; point < count; ++point) {
            restrictTo(processes[point], m_regimes.observedStates, 1, parts[point]);
            std::ranges::fill(parts[point].speciation, 1 / m_scale.crownAge);
            std::ranges::fill(parts[point].extinction, 0);
            logliks[point] -= m_factors->pureBirth;
        }
        m_factors->trait.addTo(logliks, parts, byRate, precision);
        for (Rates& each : byRate) {
            std::ranges::fill(each.speciation, 0);
            std::ranges::fill(each.extinction, 0);
        }
        addSlopes(parts, 1);
    }

    const RegimeModel& m_regimes;
    Model m_model;
    DataScale m_scale;
    DatedTree m_tree;
    std::vector<StateSet> m_tips;
    BirthDeathLikelihood m_birthDeath;
    std::optional<Pruning> m_pruning;
    std::optional<Factors> m_factors;
    /// Only a model without a trait has this.
    std::optional<SamplingRegions> m_regions;
    /// Trees are simulated with these fractions.
    std::vector<double> m_sampling;
};

} // namespace

std::unique_ptr<TreeLikelihood> StateModel::likelihood(const Model& model, const Observed& observed) const {
    return std::make_unique<StateLikelihood>(*this, model, observed);
}

} // namespace ramify
