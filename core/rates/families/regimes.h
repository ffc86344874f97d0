#pragma once

#include "rates/model/definition.h"
#include "rates/process/birth_death.h"
#include "rates/process/rates.h"

namespace ramify {

/// A family may build on this if its lineages live in regimes, each with one speciation and one extinction rate. A
/// regime may be a state, a hidden class or a stretch of time. The family fills in the table of regimes, and gets a
/// prior, a search plan and starts from simpler fits.
class RegimeModel : public Definition {
public:
    std::unique_ptr<Prior> prior(const Model& model, const std::vector<int>& stateOrder) const override;
    std::optional<std::vector<double>> startFrom(const Model& model, const Model& simpler,
                                                 std::span<const double> values) const override;
    std::unique_ptr<SearchPlan> searchPlan(const Likelihood& likelihood, const BirthDeathLikelihood& plain) const;

    int regimeCount() const { return static_cast<int>(speciation.size()); }
    void fillRates(const Model& model, std::span<const double> values, Rates& rates) const;
    /// Adds the derivatives by a process's rates to those by the free parameters that set them. With a `stride`, the
    /// process has only the regimes that are so far apart.
    void addSlopes(const Model& model, const Rates& rates, const Rates& slopes, int stride,
                   std::span<double> gradient) const;
    /// The result is valid until this thread's next call.
    const Rates& ratesAt(const Model& model, std::span<const double> values) const;
    /// Rates without any speciation are an InputError.
    void requireSpeciation(const Model& model, std::span<const double> values) const;
    /// Returns the free parameters that come nearest to another process of the same trait, or of none. With more
    /// hidden classes here, its classes repeat.
    std::vector<double> nearestValues(const Model& model, const Rates& other) const;
    /// Returns the regimes whose speciation or extinction a free parameter sets.
    std::vector<int> regimesOf(const Model& model, int free) const;
    /// Returns the free parameters in the order that they would have if the observed states came in `stateOrder`.
    std::vector<int> parameterOrder(const Model& model, const std::vector<int>& stateOrder) const;
    bool leadsBetweenClasses(const Quantity& parameter) const {
        return classChange >= 0 && parameter.name == parameters[classChange].name;
    }

    /// The prior holds that a rate of change, over the mean speciation rate, has this median.
    struct UsualChange {
        /// This begins a sentence.
        std::string_view subject;
        double median = 0;
    };
    virtual UsualChange usualChange(const Quantity& parameter) const;

    /// This parameter sets the rate of a split in which a daughter changes.
    struct SplitRule {
        int parent;
        int first;
        int second;
        int parameter;
    };

    /// Regime r shows observed state r % observedStates.
    int observedStates = 1;
    /// Each regime has its parameter here, or -1 for a rate of 0. That of extinction is a rate or a fraction, by its
    /// kind.
    std::vector<int> speciation;
    std::vector<int> extinction;
    /// This is row-major, from row to column, with -1 where there is no such step.
    std::vector<int> transitions;
    std::vector<SplitRule> splits;
    /// This parameter, if any, leads from each hidden class to each other.
    int classChange = -1;
    /// The prior holds that "the clade" does this, and its draws have this geometric mean speciation rate.
    std::string growth = "as a whole grows";
    double drawnSpeciation = 1;

protected:
    int addParameter(Quantity parameter) {
        parameters.push_back(std::move(parameter));
        return static_cast<int>(parameters.size()) - 1;
    }
};

} // namespace ramify
