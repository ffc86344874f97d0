#pragma once

#include "rates/analysis/classification.h"
#include "rates/analysis/request.h"
#include "rates/analysis/trait_changes.h"
#include "rates/analysis/trait_test.h"
#include "rates/fitting/fit.h"

#include <array>
#include <cmath>

namespace ramify {

/// This is a model's standing on one tree, or the weighted means of that over a sample.
struct ComparedModel {
    ModelInfo info{};
    int parameterCount = 0;
    double loglik = 0;
    double aicc = 0;
    double weight = 0;
    /// This is the share of the trees on which its AICc is the lowest.
    double wins = 0;
    /// The classifier gives it this probability, or NaN if it does not know the model.
    double classifier = NAN;
    /// Only one tree has the free parameters and their fit.
    std::vector<Quantity> parameters{};
    Fit fit{};
    /// A restricted model has a likelihood-ratio test against the model that it restricts.
    double ratioTestP = NAN;

    bool isRestricted() const { return info.name.find(':') != std::string::npos; }

    RAMIFY_FIELDS(info, parameterCount, loglik, aicc, weight, wins, classifier, parameters, fit, ratioTestP)
};

struct Comparison {
    /// The trait is untested unless the models include both a trait-dependent one and a hidden-state null.
    enum class Verdict { Supported, Inconclusive, NoSupport, Untested };

    /// This answers one question about a tree alone.
    struct Finding {
        Verdict verdict = Verdict::Untested;
        /// The best model that says yes is this many AICc units ahead of the best that says no.
        double lead = NAN;
        /// These are the shares of the trees that have each verdict.
        std::array<double, 4> shares{};
        std::string sentence{};

        RAMIFY_FIELDS(verdict, lead, shares, sentence)
    };

    /// Did rates change through time, do they differ among lineages, does the tree lack young species, and do rates
    /// follow the user's curve?
    struct Variation {
        Finding time{};
        Finding lineages{};
        Finding dip{};
        Finding curve{};

        RAMIFY_FIELDS(time, lineages, dip, curve)
    };

    /// This is the verdict, had the sampling of one state been half of what was given.
    struct OtherSampling {
        int state = 0;
        Verdict verdict = Verdict::Untested;
        double lead = 0;
        double p = 1;

        RAMIFY_FIELDS(state, verdict, lead, p)
    };

    /// The best comes first.
    std::vector<ComparedModel> models{};
    Verdict verdict = Verdict::Untested;
    /// These are the shares of the trees that have each verdict.
    std::array<double, 4> verdictShares{};
    /// This gives the verdict in plain words.
    std::string sentence{};
    std::optional<Classification> classification{};
    /// The models' histories are averaged by their weights. Only one tree has this.
    NodeHistory history{};
    Warnings warnings{};
    /// Only the models of a tree alone have this, and their own verdict is Untested.
    std::optional<Variation> variation{};
    /// Only a trait has the rest. A pool has the test of its median tree, and no changes or sweep.
    std::optional<TraitTest> test{};
    TraitChanges changes{};
    std::vector<OtherSampling> sweep{};

    RAMIFY_FIELDS(models, verdict, verdictShares, sentence, classification, history, warnings, variation, test, changes,
                  sweep)
};

/// There must be at least two more tips than parameters.
inline double aiccOf(double loglik, int parameters, int tips) {
    return -2 * loglik + 2.0 * parameters * tips / (tips - parameters - 1);
}

/// A tree has this standing before the weights are set.
ComparedModel comparedModel(const Model& model, const Fit& fit, int tips);

/// Sets each model's weight, and marks the best as the winner.
void setWeights(std::vector<ComparedModel>& models);

/// Returns "supported", "inconclusive", "no support" or "untested".
std::string verdictName(Comparison::Verdict verdict);

/// A tree of a pool needs no sweep and no maps of changes, and fewer draws and simulations, as the pool evens out their
/// errors. It needs maximum likelihood in case the posterior is in doubt on other trees.
struct Purpose {
    bool forPool = false;
    /// The searches begin at the maxima of this comparison, on another tree of the sample.
    const Comparison* precedent = nullptr;
    /// On that tree, looking for other ridges widened no profile interval.
    bool oneRidge = false;
};

/// Compares the settings' models, and asks the classifier if the network is among their methods. Models with too many
/// parameters for the tree are left out, with a warning; if all are, as on fewer than six tips, it is an InputError.
/// So is a dataset or a model without a trait.
Comparison compare(const Dataset& dataset, const EstimateSettings& settings, const Job& job, Purpose purpose = {});

/// Returns null if no model of that name was compared.
const ComparedModel* modelNamed(const Comparison& comparison, const std::string& name);

/// A model is clearly better than another from this lead in AICc.
constexpr double decisiveLead = 4;

/// Returns null if there is none. Restricted models do not count, as a restriction on one side alone would tilt the
/// verdict.
const ComparedModel* bestModel(const Comparison& comparison, bool traitDependent);

/// Returns by how many AICc units the best model in which the trait matters is ahead of the best in which it does not.
/// It is NaN unless the comparison has both.
double traitLead(const Comparison& comparison);

/// Halves each state's sampling in turn, fits the leading models again from their maxima, and repeats the test.
std::vector<Comparison::OtherSampling> sweepVerdict(const Dataset& dataset, const EstimateSettings& settings,
                                                    const Comparison& comparison, const Job& job);

} // namespace ramify
