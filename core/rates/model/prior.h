#pragma once

#include "base/random.h"
#include "base/range.h"

#include <span>
#include <string>
#include <vector>

namespace ramify {

struct Citation {
    /// A sentence names the work so: "Nee et al. 1994".
    std::string mention;
    std::string reference;

    bool operator==(const Citation&) const = default;
    bool operator<(const Citation& other) const { return mention < other.mention; }

    RAMIFY_FIELDS(mention, reference)
};

Citation lambertEtAl2023();

/// A prior has coordinates without bounds, in which it is close to a standard normal. Simulations and posteriors go
/// through the same map to the model's free parameters, so they share one prior.
class Prior {
public:
    virtual ~Prior() = default;

    virtual std::vector<double> valuesAt(std::span<const double> point) const = 0;
    /// Returns a point well inside the prior's ranges whose values are near the given ones.
    virtual std::vector<double> pointNear(std::span<const double> values) const = 0;
    /// Moves values that the prior rules out a little towards those that it allows.
    virtual void nudge(std::span<double> /*values*/) const {}
    /// The density lacks its constant, and may be minus infinity. `values` are those at the point.
    virtual double logDensity(std::span<const double> point, std::span<const double> values) const = 0;
    /// Takes the gradient of a log-likelihood by the values, and returns that of the log-posterior by the point, as if
    /// no values were ruled out. It is empty for a prior that has no gradient.
    virtual std::vector<double> gradientAt(std::span<const double> /*point*/, std::span<const double> /*values*/,
                                           std::span<const double> /*byValue*/) const {
        return {};
    }
    /// Where the prior leaves the time scale free, a draw takes a scale of the family's choosing.
    virtual std::vector<double> draw(Random& random) const = 0;
    virtual std::string description() const = 0;
    virtual std::vector<Citation> citations() const { return {}; }

    /// Describes each boundary of the prior that nature does not share.
    virtual std::vector<std::string> edges() const = 0;
    /// Returns how far inside each of edges() the values lie, free of the time unit.
    virtual std::vector<double> distancesToEdges(std::span<const double> values) const = 0;
};

/// Lambert et al. (2023) simulate from these uniform ranges, for `bd` (one state) and `bisse-simple` (two).
struct PaperPrior {
    int states = 1;
    /// The larger speciation rate only sets the time scale.
    Range speciation;
    Range extinctionFraction;
    /// With two states, the smaller speciation rate and the transition rate are these multiples of the larger.
    Range speciationRatio{};
    Range transitionRatio{};

    /// draw() takes this many uniform numbers.
    int dimension() const { return states == 1 ? 2 : 5; }
    /// Maps a point of the unit cube to the model's free parameters: (lambda, mu) or (lambda_A, lambda_B, epsilon, q).
    std::vector<double> draw(std::span<const double> unit) const;
};

} // namespace ramify
