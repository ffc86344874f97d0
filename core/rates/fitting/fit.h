#pragma once

#include "numeric/quantile.h"
#include "rates/model/likelihood.h"

namespace ramify {

struct Fit {
    /// These are the model's free parameters at the maximum.
    std::vector<double> values;
    double loglik = 0;
    /// This says for each free parameter whether it ended at a bound of the search.
    std::vector<bool> atBound;
    /// The best maximum was found from one start only, so a better one may exist.
    bool startsDisagree = false;
    /// These are the free parameters at a few other maxima that are not far below, best first.
    std::vector<std::vector<double>> otherMaxima{};
    /// This says for each free parameter whether the bound that it ended at is the upper one.
    std::vector<bool> atUpperLimit{};

    /// Returns the values at this maximum and at the others.
    std::vector<std::vector<double>> maxima() const {
        std::vector<std::vector<double>> all{values};
        append(all, otherMaxima);
        return all;
    }

    RAMIFY_FIELDS(values, loglik, atBound, startsDisagree, otherMaxima, atUpperLimit)
};

/// Searches from several starts of its own, and from each of `extraStarts`. The values are in canonical form. Data
/// that the model cannot produce at any rates are an InputError.
Fit maximiseLikelihood(const Likelihood& likelihood, const std::vector<std::vector<double>>& extraStarts,
                       std::uint64_t seed, const Job& job);

/// Searches from these starts only. The log-likelihood is minus infinity if the data are impossible there.
Fit climbFrom(const Likelihood& likelihood, const std::vector<std::vector<double>>& starts, const Job& job);

/// Searches from the maxima of a fit to much the same data, from `extraStarts`, and from a few starts of its own.
Fit maximiseNear(const Likelihood& likelihood, const Fit& like, const std::vector<std::vector<double>>& extraStarts,
                 std::uint64_t seed, const Job& job);

/// Returns the 95% profile interval of each quantity of the likelihood's model. An end that the data do not bound is
/// the end of the quantity's domain, which may be infinite. Those before the quantity `first` are left out. With
/// `oneRidge`, no search looks for a higher ridge at the ends.
std::vector<Range> profileIntervals(const Likelihood& likelihood, const Fit& fit, const Job& job, std::size_t first = 0,
                                    bool oneRidge = false);

struct Posterior {
    /// Each quantity of the likelihood's model has one.
    std::vector<Marginal> marginals;
    double effectiveSampleSize = 0;
    /// This describes the prior, for the report.
    std::string prior;
    std::vector<Citation> priorCitations;
    /// These describe each boundary of the prior that is not a natural one and at which the posterior piles up.
    std::vector<std::string> pressedEdges;
    /// These equally weighted draws have a value for each quantity of the model, and some may repeat.
    std::vector<std::vector<double>> draws{};

    RAMIFY_FIELDS(marginals, effectiveSampleSize, prior, priorCitations, pressedEdges, draws)
};

/// Samples under the model's prior, by importance sampling or, where that fails, by Markov chains. It looks for modes
/// from the fit's maxima and from each of `extraStarts`, such as a network's estimate. Fewer than three tips, or fixed
/// rates at which no clade grows, are an InputError.
Posterior samplePosterior(const Likelihood& likelihood, const Fit& fit, std::uint64_t seed, const Job& job,
                          const std::vector<std::vector<double>>& extraStarts = {}, double wantedSize = 1000);

/// Returns `count` equally weighted draws of the free parameters from the same posterior, some of which may repeat.
std::vector<std::vector<double>> drawFromPosterior(const Likelihood& likelihood, const Fit& fit, std::size_t count,
                                                   std::uint64_t seed, const Job& job);

} // namespace ramify
