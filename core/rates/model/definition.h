#pragma once

#include "base/checksum.h"
#include "rates/model/likelihood.h"

#include <functional>

/// A family of models implements what is declared here. The rest of the program sees only Model and Likelihood.
namespace ramify {

/// A search plan tells the optimiser and the profiles where to look. All its values are free parameters.
class SearchPlan {
public:
    virtual ~SearchPlan() = default;

    /// A plan may search one function of the parameters in the place of each. These two convert.
    virtual std::vector<double> searchedAt(std::vector<double> values) const { return values; }
    virtual std::vector<double> valuesAt(std::vector<double> searched) const { return searched; }
    /// Below this size, what is searched for a quantity hardly differs from 0.
    virtual double unitOf(const Quantity& quantity) const = 0;
    /// This is the same for the quantity itself, near these values.
    virtual double unitNear(const Quantity& quantity, std::span<const double> /*values*/) const {
        return unitOf(quantity);
    }
    /// The limits are those of what is searched.
    virtual Range limitsOf(const Quantity& parameter) const = 0;
    /// A point may lie within the limits and yet be absurd and slow to compute.
    virtual bool worthTrying(std::span<const double> /*values*/) const { return true; }

    virtual std::vector<double> drawStart(Random& random) const = 0;
    virtual std::vector<double> drawNear(std::vector<double> values, Random& random) const = 0;
    /// Keeps most of a good point, and draws one part of it anew.
    virtual std::vector<double> redrawPart(std::vector<double> values, Random& random) const = 0;

    /// The axes of the search take the free parameters in this order, which the states' names play no part in.
    std::vector<int> order;
    std::vector<double> firstStart;
    /// Searches run in rounds until enough of them agree.
    struct Effort {
        int startsPerRound = 6;
        int leastRounds = 2;
        int mostRounds = 4;
    } effort;
    /// At the end of a profile, this many new searches look for a higher ridge.
    int profileRestarts = 5;
    /// The likelihood has a kink wherever what is searched for this free parameter, if any, is a whole number.
    int kinked = -1;
};

/// A family computes this for one model and one tree. Likelihood says what each function does.
class TreeLikelihood {
public:
    virtual ~TreeLikelihood() = default;

    /// Adds each point's log-likelihood to its place in `logliks`, and skips those that are minus infinity already.
    virtual void addTo(std::span<double> logliks, std::span<const std::vector<double>> points) const = 0;
    /// A family that has exact gradients must search its parameters as they are.
    virtual int slopeWidth() const { return 0; }
    virtual void addSlopesTo(std::span<Slope> /*slopes*/, std::span<const std::vector<double>> /*points*/,
                             Precision /*precision*/) const {}
    virtual NodeHistory history(std::span<const double> /*values*/) const { return {}; }
    virtual std::vector<RateMap> rateMaps(std::span<const std::vector<double>> /*points*/, Random& /*random*/) const {
        return {};
    }
    virtual std::vector<double> pulledSpeciation(std::span<const double> /*values*/) const { return {}; }
    virtual std::vector<ChangeMap> changeMaps(std::span<const double> /*values*/, std::size_t /*count*/,
                                              Random& /*random*/) const {
        return {};
    }
    virtual Simulator simulator(std::span<const double> /*values*/) const { return {}; }
    virtual Warnings warnings() const { return {}; }
    virtual std::unique_ptr<SearchPlan> searchPlan(const Likelihood& likelihood) const = 0;
};

/// A likelihood is of these data. The sampling has one fraction, or one for each observed state.
struct Observed {
    const DatedTree& tree;
    const TipStates& states;
    const std::vector<double>& sampling;
    const std::vector<SampledClade>& clades;
    const Conditioning& conditioning;
    const DataScale& scale;

    /// Returns the one fraction of all that lies outside the clades, for a model without a trait.
    double restSampling() const { return clades.empty() ? scale.pooledSampling : sampling[0]; }
};

/// A definition is one model of a family, spelt out for a trait and the family's options. It reads its parameters
/// through Model::valueOf(), and so knows nothing of ties and fixed values. Model says what each function does. As it
/// stands, this class is a model of which only the parameters are known.
class Definition {
public:
    virtual ~Definition() = default;

    /// Returns null where the tree changes nothing.
    virtual std::shared_ptr<const Definition> on(const DatedTree& /*tree*/) const { return nullptr; }
    virtual ModelInfo infoUnder(const Model& /*model*/) const { return info; }
    /// Appends the value of each of `derived`.
    virtual void derive(const Model& /*model*/, std::span<const double> /*values*/, std::vector<double>& /*to*/) const {
    }
    virtual void makeCanonical(const Model& /*model*/, std::vector<double>& /*values*/) const {}
    virtual std::vector<double> speciationAt(const Model& /*model*/, std::span<const double> /*values*/,
                                             std::span<const double> /*trait*/) const {
        return {};
    }
    virtual std::optional<std::vector<double>> startFrom(const Model& /*model*/, const Model& /*simpler*/,
                                                         std::span<const double> /*values*/) const {
        return std::nullopt;
    }
    virtual std::unique_ptr<Prior> prior(const Model& /*model*/, const std::vector<int>& /*stateOrder*/) const {
        return nullptr;
    }
    virtual std::vector<double> drawParameters(const Model& model, Random& random) const {
        return model.prior()->draw(random);
    }
    virtual std::string describePrior(const Model& model) const { return model.prior()->description(); }
    virtual std::optional<SimulatedTree> simulate(const Model& /*model*/, std::span<const double> /*values*/,
                                                  const std::vector<double>& /*sampling*/, NodeId /*tips*/,
                                                  Random& /*random*/, const Job& /*job*/) const {
        return std::nullopt;
    }
    virtual std::unique_ptr<TreeLikelihood> likelihood(const Model& /*model*/, const Observed& /*observed*/) const {
        return nullptr;
    }

    ModelInfo info;
    std::vector<std::string> stateLabels;
    std::vector<Quantity> parameters;
    std::vector<Quantity> derived;
    /// This maps other names that a user may give a parameter to its own.
    std::map<std::string, std::string> aliases;
    std::optional<PaperPrior> paperPrior;
    /// The options named these files.
    std::vector<InputFile> inputs;
    /// The ages in those files have this heading, which may name their unit.
    std::string ageHeading;
};

/// Only a family knows such a setting. The command line and the window build their controls from it.
struct ModelOption {
    /// The command line calls it "--intervals AGES", and the window by its label.
    std::string name;
    std::string valueName;
    std::string help;
    std::string label;
    bool namesFile = false;

    Setting setting() const { return {name, label}; }
};

/// This maps an option's name to the text that the user typed. Empty text counts as not given.
using ModelOptions = std::map<std::string, std::string>;

struct Family {
    struct Entry {
        ModelInfo info;
        /// The registry has checked the kind of trait, and that the model takes each option that is given. A trait
        /// with states may have no tips.
        std::function<std::shared_ptr<const Definition>(const TipStates& trait, const ModelOptions&)> define;
    };

    std::vector<Entry> models{};
    std::vector<ModelOption> options{};
};

} // namespace ramify
