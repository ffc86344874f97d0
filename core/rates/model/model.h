#pragma once

#include "base/job.h"
#include "rates/model/prior.h"
#include "rates/model/quantity.h"
#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <map>
#include <memory>

namespace ramify {

class Definition;

struct ModelInfo {
    /// The command line calls it "bisse", and people "BiSSE".
    std::string name;
    std::string title;
    /// This is one line for menus and help.
    std::string summary{};
    /// It takes a trait with this many states. Both are 0 for a model without a trait.
    int minStates = 0;
    int maxStates = 0;
    /// Speciation or extinction can differ between observed states.
    bool traitDependent = false;
    int hiddenClasses = 1;
    bool hasLikelihood = true;
    /// It takes these of modelOptions(), by name.
    std::vector<std::string> options{};
    std::vector<Citation> citations{};
    /// A methods section adds these sentences, if any.
    std::string methods{};
    /// Rates change through time. A recent dip alone does not count.
    bool timeDependent = false;
    bool recentDip = false;
    /// If the change has a cause, this completes "rates follow".
    std::string driver{};
    /// Its parameters mean the same on every tree and need no setting, so sets of its trees can be learnt and assessed.
    bool standsAlone = true;
    /// A daughter's state can differ from its parent's.
    bool changesAtSplits = false;
    /// Its states are two areas and both together.
    bool geographic = false;
    /// Its trait is a measurement, so it has no states.
    bool continuous = false;
    /// It is a mixture of these processes, and its one parameter is the place of the one that made the tree.
    std::vector<std::string> classes{};
    /// Its simulations give each branch a speciation rate of its own.
    bool branchRates = false;
    /// A model without a likelihood assumes this, which constant rates deny. It completes "that".
    std::string claim{};
    /// Where the model becomes one of constant rates, these quantities have values beyond its prior.
    std::map<std::string, double> constantLimits{};

    bool usesTrait() const { return maxStates > 0 || continuous; }
    /// Rates vary between lineages, but not with the trait.
    bool isHiddenNull() const { return hiddenClasses > 1 && !traitDependent; }
    /// The model is of a tree alone, and is more than constant rates.
    bool hasVariation() const { return !usesTrait() && (timeDependent || recentDip || hiddenClasses > 1); }
    /// Its rates depend on classes or species that are not seen, so their means are no function of its parameters
    /// alone.
    bool hidesItsRates() const { return !usesTrait() && (hiddenClasses > 1 || driver == "diversity"); }

    RAMIFY_FIELDS(name, title, summary, minStates, maxStates, traitDependent, hiddenClasses, hasLikelihood, options,
                  citations, methods, timeDependent, recentDip, driver, standsAlone, changesAtSplits, geographic,
                  continuous, classes, branchRates, claim, constantLimits)
};

/// The user restricts a model's parameters with these, by their names in the output.
struct Constraints {
    /// The parameters of each group share one value.
    std::vector<std::vector<std::string>> ties;
    std::map<std::string, double> fixed;

    bool empty() const { return ties.empty() && fixed.empty(); }
    bool operator==(const Constraints&) const = default;

    RAMIFY_FIELDS(ties, fixed)
};

/// The text reads "mu_0 = mu_1; q_1_0 = 0".
std::string constraintsText(const Constraints& constraints);

struct SimulatedTree {
    DatedTree tree;
    /// Each tip shows this state.
    std::vector<StateSet> states;
    std::vector<Measurement> measurements{};
    /// Under ModelInfo::branchRates, each node has the speciation rate at the young end of its branch.
    std::vector<double> speciation{};
};

/// A model is a family's definition under the user's ties and fixed values. It is cheap to copy and thread-safe.
/// Wherever a function takes `values`, they are the free parameters, in the order of quantities().
class Model {
public:
    /// Constraints that name no parameter, or contradict each other, are an InputError. See also makeModel().
    explicit Model(std::shared_ptr<const Definition> definition, Constraints constraints = {});

    /// The information allows for the constraints: ties can take away the trait's effect.
    const ModelInfo& info() const { return m_data->info; }
    const std::string& name() const { return info().name; }
    const std::string& title() const { return info().title; }
    bool traitDependent() const { return info().traitDependent; }
    const Constraints& constraints() const { return m_data->constraints; }
    /// A model without a trait has no labels.
    const std::vector<std::string>& stateLabels() const;

    /// Returns the model as it applies to one tree. It may report more, such as means over the branches, and may
    /// simulate at that tree's crown age. Settings that do not suit the tree are an InputError.
    Model on(const DatedTree& tree) const;

    int parameterCount() const { return m_data->parameterCount; }
    /// The free parameters come first, then those that are tied or fixed, then what follows from them.
    const std::vector<Quantity>& quantities() const { return m_data->quantities; }
    /// Returns the value of each of quantities().
    std::vector<double> report(std::span<const double> values) const;
    /// Returns the name under which a parameter is reported, given any that it goes by.
    std::string usualName(const std::string& name) const;
    /// The wrong number of values, or one outside its domain, is an InputError.
    void requireValid(std::span<const double> values) const;
    /// A model of a measurement returns its speciation rate where the trait has each of these values.
    std::vector<double> speciationAt(std::span<const double> values, std::span<const double> trait) const;
    /// Returns the one form of several that give the same process: hidden classes go by rising speciation.
    std::vector<double> canonical(std::vector<double> values) const;
    /// Returns the values that come nearest to a fit of a simpler model, or none if this one does not extend it.
    std::optional<std::vector<double>> startFrom(const Model& simpler, std::span<const double> values) const;

    /// Its coordinates follow the observed states in `stateOrder`, or in their own order if that is empty.
    std::unique_ptr<Prior> prior(const std::vector<int>& stateOrder = {}) const;
    /// These two serve also for a model without a likelihood, which has no prior().
    std::vector<double> drawParameters(Random& random) const;
    std::string describePrior() const;
    /// Only the two models of Lambert et al. (2023) have one, and only without constraints.
    std::optional<PaperPrior> paperPrior() const;
    /// Simulates a tree of exactly `tips` species, sampled with one fraction or one for each state. There is none
    /// where a clade hardly ever grows so large.
    std::optional<SimulatedTree> simulate(std::span<const double> values, const std::vector<double>& sampling,
                                          NodeId tips, Random& random, const Job& job = {}) const;

    /// The rest is for families, which number the parameters as their definition lists them.
    const Definition& definition() const { return *m_data->definition; }
    /// Returns the place of a parameter among the free ones, or -1 if it is fixed.
    int freeIndex(int parameter) const { return m_data->sources[parameter].free; }
    bool alwaysEqual(int first, int second) const { return m_data->sources[first] == m_data->sources[second]; }
    double valueOf(int parameter, std::span<const double> values) const {
        const Source& source = m_data->sources[parameter];
        return source.free < 0 ? source.fixed : values[source.free];
    }

private:
    struct Source {
        int free = -1;
        double fixed = 0;

        bool operator==(const Source&) const = default;
    };

    struct Data {
        std::shared_ptr<const Definition> definition;
        Constraints constraints;
        ModelInfo info;
        std::vector<Source> sources;
        /// These are the definition's parameters in the order of the quantities.
        std::vector<int> reported;
        std::vector<Quantity> quantities;
        int parameterCount = 0;
    };

    std::shared_ptr<const Data> m_data;
};

} // namespace ramify
