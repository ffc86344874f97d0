#pragma once

#include "rates/families/regimes.h"

namespace ramify {

/// Equal has one rate for all changes of the trait, and Symmetric one for each pair of states.
enum class Changes { Equal, Symmetric, Free };

/// A family may build on this if its rates are constant in each state of a trait and in each hidden class. State s of
/// the process shows observed state s % observedStates, in hidden class s / observedStates.
class StateModel : public RegimeModel {
public:
    ModelInfo infoUnder(const Model& model) const override;
    void derive(const Model& model, std::span<const double> values, std::vector<double>& to) const override;
    void makeCanonical(const Model& model, std::vector<double>& values) const override;
    std::optional<SimulatedTree> simulate(const Model& model, std::span<const double> values,
                                          const std::vector<double>& sampling, NodeId tips, Random& random,
                                          const Job& job) const override;
    std::unique_ptr<TreeLikelihood> likelihood(const Model& model, const Observed& observed) const override;

protected:
    using Kind = Quantity::Kind;

    StateModel(ModelInfo own, std::vector<std::string> labels);

    /// These narrow a quantity to the hidden class of a state of the process, and to its observed state too.
    Quantity inClass(Quantity quantity, int state) const;
    Quantity inRegime(Kind kind, int state) const;
    /// A derived quantity follows from the rates in one state; a difference takes away those in `base`.
    void addDerived(Quantity quantity, int state, int base = -1);
    /// Adds the net rate of each of comparedStates in each class, and their differences if they can differ.
    void addNetRates();
    /// Gives the trait's changes along branches their parameters, which all classes share.
    void addTraitChanges(Changes changes);
    /// State and class never change in one step.
    void addClassChanges();

    /// The trait matters if these observed states differ in their rates.
    std::vector<int> comparedStates;

private:
    struct Derivation {
        Kind kind;
        int state;
        int base;
    };

    int traitChange(Changes changes, int from, int to);

    std::vector<Derivation> m_derivations;
};

Citation beaulieuAndOMeara2016();

} // namespace ramify
