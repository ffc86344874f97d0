#pragma once

#include "numeric/mixture.h"
#include "rates/analysis/averaging.h"
#include "rates/analysis/comparison.h"
#include "rates/analysis/congruence.h"
#include "rates/analysis/trait_curve.h"
#include "rates/fitting/adequacy.h"
#include "rates/neural/training_check.h"

namespace ramify {

/// This is one number with its 95% interval. An end that the data do not bound is infinite.
struct Estimate {
    Method method = Method::MaximumLikelihood;
    Quantity quantity{};
    double value = 0;
    double low = 0;
    double high = 0;
    /// A tree's estimate enters a pool with this distribution.
    QuantileCurve curve{};
    /// Of a pooled estimate's variance, this share lies between trees. It is NaN where there is none to give.
    double shareBetween = NAN;

    /// A search stops just short of a bound of 0, and then that is what a reader is told.
    double shownValue() const {
        return method == Method::MaximumLikelihood && low == 0 && value < 1e-4 * high && value < 1e-4 ? 0 : value;
    }

    RAMIFY_FIELDS(method, quantity, value, low, high, curve, shareBetween)
};

struct NetworkUse {
    std::string name{};
    /// It ran on the "CPU" or on "CUDA".
    std::string device{};
    /// This is the log-likelihood at its estimate, or NaN where its model has none.
    double loglik = NAN;
    /// This says in words what it learnt from.
    std::string prior{};
    TrainingCheck check{};
    bool withinTraining = false;
    /// See Prediction::taught. They go by quantity, and a pool has means.
    std::vector<double> taught{};
    std::vector<Importance> importance{};

    /// An interval that rules out less than this share of the prior's has learnt next to nothing from the tree.
    static constexpr double leastTaught = 0.2;

    RAMIFY_FIELDS(name, device, loglik, prior, check, withinTraining, taught, importance)
};

/// These are the maximum-likelihood values of the model's quantities, or else its network's, had the sampling been
/// another.
struct SweepPoint {
    /// This is the share of all living species that are in the tree.
    double sampling = 0;
    /// The user gave this sampling.
    bool given = false;
    std::vector<double> values{};

    RAMIFY_FIELDS(sampling, given, values)
};

/// This is the analysis of one tree, or the pool of several. A pool has the first tree's size, states and sampling,
/// means for the crown age and log-likelihoods, and nothing that belongs to the nodes of a tree.
struct EstimateResult {
    Dataset dataset{};
    NodeId tips = 0;
    double crownAge = 0;
    /// There is one fraction, or one for each state if the model has states.
    std::vector<double> sampling{};
    /// A comparison alone has no model, no quantities and no estimates.
    std::optional<ModelInfo> model{};
    std::vector<Quantity> quantities{};

    Method headline = Method::MaximumLikelihood;
    /// The answer is in plain sentences, and leads with the comparison's verdict where there is one.
    std::vector<std::string> answer{};
    /// These go by method, the headline first, and within a method in the order of `quantities`.
    std::vector<Estimate> estimates{};
    /// This is the maximum, or NaN without a likelihood.
    double loglik = NAN;
    /// A chosen model of a tree alone is this many AICc units ahead of constant rates. It is NaN for any other.
    double leadOverConstant = NAN;
    Warnings warnings{};
    /// These say what was left out and why, such as a network. The dataset has its own notes.
    Notes notes{};

    std::optional<NetworkUse> network{};
    std::optional<Posterior> posterior{};
    std::optional<Comparison> comparison{};
    /// This is of the model, or averaged over the models of a tree alone. A comparison for a trait has its own.
    std::optional<NodeHistory> history{};
    std::optional<Adequacy> adequacy{};
    /// The points go by rising sampling.
    std::vector<SweepPoint> sweep{};
    /// These clades have their own sampling, and `sampling` is that of the rest.
    std::vector<CladeFraction> clades{};
    /// A chosen model whose rates follow a cause is this far ahead of the best plain change with time.
    double leadOverTime = NAN;
    /// Only a tree alone has the rest, unless its rates were taken to be constant.
    std::vector<RatesAtAge> curves{};
    std::vector<TipRate> tipRates{};
    std::vector<RateShift> shifts{};
    std::optional<Congruence> congruence{};
    /// These are under a chosen model with a trait. A comparison has its own.
    TraitChanges changes{};
    /// Only a measurement has this. Where models were compared, it is averaged over them.
    std::vector<RateAtValue> traitCurve{};
    /// This is the history that a tree alone resembles. Asked for by itself, it has a model but no quantities.
    std::optional<Classification> scenario{};

    std::vector<Method> methods() const;
    /// Returns null if the method gave no such estimate.
    const Estimate* find(Method method, const Quantity& quantity) const;
    Comparison::Verdict verdict() const { return comparison ? comparison->verdict : Comparison::Verdict::Untested; }
    /// The model of a tree alone was left to Ramify, so the quantities are the means and the posterior is of all
    /// models.
    bool isAveraged() const { return comparison && comparison->variation; }
    /// A difference between states is only a description of the tree, unless the verdict supports an effect.
    bool isDescriptive(const Quantity& quantity) const {
        return quantity.kind == Quantity::Kind::NetDifference && verdict() != Comparison::Verdict::Supported;
    }
    /// A network ran beside other methods, and the tree is unlike its training or its estimate fits far worse.
    bool rejectsNetwork() const;
    const TraitChanges& traitChanges() const { return comparison ? comparison->changes : changes; }
    /// Returns whichever history there is, or null.
    const NodeHistory* nodeHistory() const;
    /// Returns `curves`, or the headline's steps where rates are constant between given ages.
    std::vector<RatesAtAge> ratesThroughTime() const;

    RAMIFY_FIELDS(dataset, tips, crownAge, sampling, model, quantities, headline, answer, estimates, loglik,
                  leadOverConstant, warnings, notes, network, posterior, comparison, history, adequacy, sweep, clades,
                  leadOverTime, curves, tipRates, shifts, congruence, changes, traitCurve, scenario)
};

EstimateResult estimate(const Dataset& dataset, const EstimateSettings& settings, const Job& job, Purpose purpose = {});

/// Settings that cannot hold for the data are an InputError. This takes no time.
void checkSettings(const Dataset& dataset, const EstimateSettings& settings);

} // namespace ramify
