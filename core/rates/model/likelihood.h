#pragma once

#include "base/remark.h"
#include "numeric/objective.h"
#include "rates/model/model.h"
#include "rates/model/rate_map.h"
#include "tree/sampled_clade.h"

namespace ramify {

class TreeLikelihood;
class SearchPlan;

/// The likelihood assumes this at the root. The defaults are diversitree's.
struct Conditioning {
    enum class Root { Likelihood, Flat, State };

    Root root = Root::Likelihood;
    /// Root::State takes this observed state, whose hidden classes are equally likely.
    int rootState = 0;
    /// The likelihood is conditioned on the survival of both crown lineages.
    bool survival = true;

    bool operator==(const Conditioning&) const = default;

    RAMIFY_FIELDS(root, rootState, survival)
};

/// A rough log-likelihood is faster, and within about roughError of a fine one.
enum class Precision { Fine, Rough };
constexpr double roughError = 1e-3;

/// This is one history of a trait along the tree, drawn given the tips.
struct ChangeMap {
    static constexpr int periods = 10;

    /// The counts go by the state that is left, then the state that is entered, then equal periods from the present.
    std::vector<int> counts;
    /// Each state was first entered at this age, or else at 0.
    std::vector<double> firstAges;
};

/// Each call draws a tree like the observed one, or none if it fails. It may be called from several threads.
using Simulator = std::function<std::optional<SimulatedTree>(Random&)>;

/// A search takes its units from these, so that neither the time unit nor the states' names change it.
struct DataScale {
    int tips = 0;
    double crownAge = 0;
    double totalLength = 0;
    double leastSampling = 1;
    double pooledSampling = 1;
    /// The observed states come in an order that their names play no part in.
    std::vector<int> stateOrder;
    /// The rarest state is known for this many tips.
    int rarestState = 0;

    /// Returns the splits per unit of branch length.
    double splitRate() const { return (tips - 1) / totalLength; }
};

/// This is the log-likelihood of one model on one tree, as a function of the free parameters. It is thread-safe.
class Likelihood {
public:
    /// `sampling` is one fraction, or one for each observed state. A model without a trait ignores `states`, except
    /// to pool fractions that are given by state. A model without a likelihood, or whose settings do not suit the
    /// tree, is an InputError. No reference to an argument is kept. With `clades`, there is one
    /// fraction, which is that of the rest of the tree.
    Likelihood(const DatedTree& tree, const TipStates& states, const Model& model, const std::vector<double>& sampling,
               const Conditioning& conditioning = {}, const std::vector<SampledClade>& clades = {});

    /// This is the model on the tree (Model::on), whose quantities every interval and posterior follows.
    const Model& model() const { return m_model; }
    const DataScale& scale() const { return m_scale; }

    /// Returns minus infinity for a point that is impossible or that the solver cannot handle, and never NaN.
    double operator()(std::span<const double> values) const;
    /// Does the same for many points, up to eight of which may take no longer than one.
    std::vector<double> atEach(std::span<const std::vector<double>> points) const;
    /// A family with exact gradients gives them for this many points in the time of one. For any other it is 0.
    int slopeWidth() const;
    /// Returns what atEach() does, with the exact gradients.
    std::vector<Slope> slopesAt(std::span<const std::vector<double>> points,
                                Precision precision = Precision::Fine) const;
    /// The result is finite: values that are invalid or rejected are an InputError.
    double atUsersValues(std::span<const double> values) const;

    /// The values of the next five must have a finite log-likelihood. The history is for a model with a trait.
    NodeHistory history(std::span<const double> values) const;
    /// A model without a trait has a map for each point, up to four of which may take no longer than one.
    std::vector<RateMap> rateMaps(std::span<const std::vector<double>> points, Random& random) const;
    /// Returns on the AgeGrid the rate at which lineages of the tree split, if that is all that the likelihood depends
    /// on. It is empty for any other model.
    std::vector<double> pulledSpeciation(std::span<const double> values) const;
    /// A model with a trait draws `count` histories of it, or none if its changes are too fast to follow.
    std::vector<ChangeMap> changeMaps(std::span<const double> values, std::size_t count, Random& random) const;
    /// Its trees have the crown age of the data, about as many tips, and one sampling fraction for all clades. Their
    /// root's state is drawn given the data. It refers to this likelihood.
    Simulator simulator(std::span<const double> values) const;
    /// The family gives these reasons to doubt any fit of this model to this tree.
    Warnings warnings() const;
    /// The plan refers to this likelihood, which must outlive it.
    std::unique_ptr<SearchPlan> searchPlan() const;

private:
    /// Returns 0 for values within their domains, and minus infinity for others.
    double logAllowed(std::span<const double> values) const;

    Model m_model;
    DataScale m_scale;
    std::shared_ptr<const TreeLikelihood> m_function;
};

} // namespace ramify
