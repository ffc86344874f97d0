#include "rates/fitting/fit.h"

#include "base/error.h"
#include "numeric/lockstep.h"
#include "numeric/samplers.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

/// The density is about as high at the edge as anywhere, and falls away from it. For a normal cut off at the edge,
/// that is so when its centre lies beyond the edge or within half a standard deviation of it. A flat one does not
/// press.
bool pressesOnEdge(const WeightedValues& distances) {
    return distances.quantile(0.2) < 0.36 * distances.quantile(0.6) &&
           distances.quantile(0.5) < 0.47 * distances.quantile(0.9);
}

class PosteriorSampler {
public:
    explicit PosteriorSampler(const Likelihood& likelihood)
        : m_likelihood(likelihood), m_model(likelihood.model()),
          m_prior(m_model.prior(likelihood.scale().stateOrder)), m_density{std::bind_front(
                                                                               &PosteriorSampler::logDensitiesAt, this),
                                                                           {}} {
        const Point ones(m_model.parameterCount(), 1);
        if (likelihood.slopeWidth() > 0 && !m_prior->gradientAt(ones, ones, ones).empty()) {
            m_density.slopesAt = std::bind_front(&PosteriorSampler::slopesAt, this, Precision::Rough);
            m_density.width = likelihood.slopeWidth();
            m_density.noise = roughError;
        }
    }

    Posterior run(const std::vector<std::vector<double>>& starts, double wantedSize, std::uint64_t seed,
                  const Job& job) const {
        return summarise(sample(starts, 1.5 * wantedSize, wantedSize, seed, job));
    }

    std::vector<std::vector<double>> draw(const Fit& fit, std::size_t count, std::uint64_t seed, const Job& job) const {
        const auto wanted = static_cast<double>(count);
        return evenDraws(sample({fit.values}, wanted / 2, std::min(30.0, wanted / 8), seed, job), count);
    }

private:
    /// Markov chains take over where importance sampling does not reach `enough`.
    WeightedSample sample(const std::vector<std::vector<double>>& starts, double wantedSize, double enough,
                          std::uint64_t seed, const Job& job) const {
        const std::vector<StudentT> proposals = proposalsFrom(starts, job);
        // With more parameters than this, the weights would be too uneven, and only give the chains their starts.
        constexpr int mostWeighable = 12;
        const bool weighable = !m_density.slopesAt || m_model.parameterCount() <= mostWeighable;
        WeightedSample sample =
            sampleByImportance(m_density.valuesAt, proposals, weighable ? wantedSize : std::min(wantedSize, 10.0),
                               deriveSeed(seed, 1), job.part(0, 0.2, "Sampling the posterior"));
        if (sample.effectiveSize == 0) {
            throw InputError("the data are impossible at nearly all rates that the prior allows; free a parameter "
                             "that is fixed, or use maximum likelihood alone");
        }
        if (sample.effectiveSize < enough) {
            const auto logValues = [&](const Point& point) {
                Point values = valuesAt(point);
                std::ranges::transform(values, m_model.quantities(), values.begin(),
                                       [](double value, const Quantity& each) {
                                           return each.domain == Quantity::Domain::Real ? value : std::log(value);
                                       });
                return values;
            };
            const Job chains = job.part(0.2, 1, "Sampling the posterior");
            sample = m_density.slopesAt ? sampleByTrajectories(m_density, sample, proposals.front(), logValues, enough,
                                                               deriveSeed(seed, 2), chains)
                                        : sampleByChains(m_density.valuesAt, sample, proposals.front(), logValues,
                                                         enough, deriveSeed(seed, 2), chains);
        }
        return sample;
    }

    /// The draws are taken at even steps through the weights.
    std::vector<std::vector<double>> evenDraws(const WeightedSample& weighted, std::size_t count) const {
        std::vector<std::vector<double>> draws;
        double reached = 0.5;
        for (std::size_t index = 0; index < weighted.points.size(); ++index) {
            reached += static_cast<double>(count) * weighted.weights[index];
            if (const std::size_t size = std::min(count, static_cast<std::size_t>(reached)); size > draws.size()) {
                draws.resize(size, valuesAt(weighted.points[index]));
            }
        }
        return draws;
    }

    std::vector<double> valuesAt(const Point& point) const { return m_model.canonical(m_prior->valuesAt(point)); }

    std::vector<double> logDensitiesAt(const std::vector<Point>& points) const {
        std::vector<double> logs(points.size());
        std::vector<std::vector<double>> allowed;
        allowed.reserve(points.size());
        for (std::size_t index = 0; index < points.size(); ++index) {
            std::vector<double> values = m_prior->valuesAt(points[index]);
            logs[index] = m_prior->logDensity(points[index], values);
            if (std::isfinite(logs[index])) {
                allowed.push_back(std::move(values));
            }
        }
        const std::vector<double> logliks = m_likelihood.atEach(allowed);
        auto loglik = logliks.begin();
        for (double& sum : logs) {
            sum = std::isfinite(sum) ? sum + *loglik++ : -HUGE_VAL;
        }
        return logs;
    }

    std::vector<Slope> slopesAt(Precision precision, const std::vector<Point>& points) const {
        std::vector<std::vector<double>> values(points.size());
        std::ranges::transform(points, values.begin(), [&](const Point& point) { return m_prior->valuesAt(point); });
        std::vector<Slope> slopes = m_likelihood.slopesAt(values, precision);
        for (std::size_t index = 0; index < points.size(); ++index) {
            Slope& slope = slopes[index];
            const double prior = m_prior->logDensity(points[index], values[index]);
            slope.value = std::isfinite(prior) ? slope.value + prior : -HUGE_VAL;
            slope.gradient = m_prior->gradientAt(points[index], values[index], slope.gradient);
        }
        return slopes;
    }

    /// Nudges the values until the prior allows them. The point is empty if it never does.
    Point allowedPointNear(std::vector<double> values) const {
        for (int attempt = 0; attempt < 100; ++attempt) {
            if (Point point = m_prior->pointNear(values); std::isfinite(logDensitiesAt({point})[0])) {
                return point;
            }
            m_prior->nudge(values);
        }
        return {};
    }

    /// Returns one for each mode that the starts lead to and that is not far below the best, which comes first.
    std::vector<StudentT> proposalsFrom(const std::vector<std::vector<double>>& starts, const Job& job) const {
        constexpr double reach = 10;
        constexpr double farBelow = 10;
        Objective objective = m_density;
        std::vector<Optimum> optima;
        for (const std::vector<double>& start : starts) {
            if (Point point = allowedPointNear(start); !point.empty()) {
                objective.box.resize(point.size(), {HUGE_VAL, -HUGE_VAL});
                std::ranges::transform(objective.box, point, objective.box.begin(), [&](Range box, double place) {
                    return Range{std::min(box.low, place - reach), std::max(box.high, place + reach)};
                });
                optima.push_back({std::move(point), 0, {}});
            }
        }
        optima = inLockstep(objective, optima.size(), job.quiet(),
                            [&](std::size_t start, Probe& probe) { return climb(probe, optima[start], 1e-3); });
        if (optima.empty()) {
            throw InputError("the prior is for clades that grow, and with these fixed rates none does; fix extinction "
                             "at a lower rate, or use maximum likelihood alone");
        }
        std::ranges::stable_sort(optima, std::greater(), &Optimum::value);
        if (objective.slopesAt) {
            objective.slopesAt = std::bind_front(&PosteriorSampler::slopesAt, this, Precision::Fine);
        }
        std::vector<StudentT> proposals;
        for (Optimum& optimum : optima) {
            const auto covers = [&](const StudentT& proposal) { return proposal.squaredDistance(optimum.point) < 1; };
            if (optimum.value > optima[0].value - farBelow && std::ranges::none_of(proposals, covers)) {
                optimum.hessian = hessianAt(objective, optimum.point, 0.7, job);
                proposals.emplace_back(optimum);
            }
        }
        return proposals;
    }

    Posterior summarise(const WeightedSample& sample) const {
        std::vector<std::vector<double>> quantities;
        std::vector<std::vector<double>> distances;
        const std::vector<double>& weights = sample.weights;
        for (const Point& point : sample.points) {
            const std::vector<double> values = valuesAt(point);
            quantities.push_back(m_model.report(values));
            distances.push_back(m_prior->distancesToEdges(values));
        }
        Posterior posterior{{}, sample.effectiveSize, m_prior->description(), m_prior->citations(), {}};
        for (std::size_t quantity = 0; quantity < m_model.quantities().size(); ++quantity) {
            const Quantity& each = m_model.quantities()[quantity];
            posterior.marginals.push_back(WeightedValues(quantities, quantity, weights)
                                              .marginal(sample.effectiveSize, each.reachesZero, each.reachesOne()));
        }
        for (const std::vector<double>& values : evenDraws(sample, 1000)) {
            posterior.draws.push_back(m_model.report(values));
        }
        const std::vector<std::string> edges = m_prior->edges();
        for (std::size_t edge = 0; edge < edges.size(); ++edge) {
            if (pressesOnEdge({distances, edge, weights})) {
                posterior.pressedEdges.push_back(edges[edge]);
            }
        }
        return posterior;
    }

    const Likelihood& m_likelihood;
    const Model& m_model;
    std::unique_ptr<Prior> m_prior;
    /// This is the log-posterior, in the coordinates of the prior.
    Objective m_density;
};

} // namespace

Posterior samplePosterior(const Likelihood& likelihood, const Fit& fit, std::uint64_t seed, const Job& job,
                          const std::vector<std::vector<double>>& extraStarts, double wantedSize) {
    if (likelihood.scale().tips < 3) {
        throw InputError("a tree of two tips says nothing about the scale of the rates; use a larger tree");
    }
    std::vector<std::vector<double>> starts = fit.maxima();
    append(starts, extraStarts);
    return PosteriorSampler(likelihood).run(starts, wantedSize, seed, job);
}

std::vector<std::vector<double>> drawFromPosterior(const Likelihood& likelihood, const Fit& fit, std::size_t count,
                                                   std::uint64_t seed, const Job& job) {
    return PosteriorSampler(likelihood).draw(fit, count, seed, job);
}

} // namespace ramify
