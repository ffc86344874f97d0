#pragma once

#include "base/range.h"

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ramify {

/// A quantity is something that a model reports: a parameter, or a function of the parameters. It describes itself,
/// so no code reads a meaning from its name.
struct Quantity {
    /// This is its role. Figures order their panels by it.
    enum class Kind { Speciation, Extinction, Net, NetDifference, Transition, ExtinctionFraction, Survival, Other };
    /// A fraction lies above 0 and is at most 1.
    enum class Domain { Positive, NonNegative, Fraction, Real };

    /// The output calls it "lambda_woody", a figure "λ woody", and a table "speciation rate in woody".
    std::string name;
    std::string symbol;
    std::string description;
    /// This follows its value in a sentence: "in state woody". It is empty where the kind says all.
    std::string qualifier{};
    Kind kind = Kind::Other;
    Domain domain = Domain::Real;
    /// The power of time in its unit is -1 for a rate, 1 for an age and 0 for a pure number.
    int timePower = 0;
    /// Quantities with the same panel share an axis, and this is its title. Only they can be tied.
    std::string panel{};
    /// This labels its axis, unless it is a rate per lineage.
    std::string unit{};
    /// Its prior reaches 0, so a credible interval may start there.
    bool reachesZero = false;
    /// It belongs to this observed state (a transition leaves it) and hidden class; -1 stands for none.
    int state = -1;
    int hiddenClass = -1;
    /// It holds only between these ages. The oldest stretch has no end, and an event has no length.
    std::optional<Range> ages{};

    bool isRate() const { return timePower == -1; }
    bool reachesOne() const { return domain == Domain::Fraction; }
    /// Returns the ends of its domain.
    Range bounds() const { return {domain == Domain::Real ? -HUGE_VAL : 0, domain == Domain::Fraction ? 1 : HUGE_VAL}; }

    RAMIFY_FIELDS(name, symbol, description, qualifier, kind, domain, timePower, panel, unit, reachesZero, state,
                  hiddenClass, ages)
};

/// Returns the plain quantity of a kind, such as `lambda`, which a family then narrows to a state or to some ages.
Quantity quantityOf(Quantity::Kind kind);

/// Returns `lambda`, `mu` and `net` as means over the branches of a tree.
std::vector<Quantity> meanRates();

struct RatesAtAge {
    double age = 0;
    double speciation = 0;
    double extinction = 0;
    Range speciationInterval;
    Range extinctionInterval;

    RAMIFY_FIELDS(age, speciation, extinction, speciationInterval, extinctionInterval)
};

/// Returns the corners of the rates' curves from the present to the crown, given a value and an interval for each
/// quantity. An age at which rates jump comes twice. The curves are empty where rates do not depend on age.
std::vector<RatesAtAge> ratesThroughTime(const std::vector<Quantity>& quantities, std::span<const double> values,
                                         std::span<const Range> intervals, double crownAge);

} // namespace ramify
