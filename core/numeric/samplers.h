#pragma once

#include "base/job.h"
#include "base/random.h"
#include "numeric/optimiser.h"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace ramify {

/// A multivariate Student-t distribution serves as a proposal, since its tails are heavier than a posterior's.
class StudentT {
public:
    /// This is Laplace's approximation at an optimum.
    explicit StudentT(const Optimum& optimum);

    /// Takes the mean and covariance of points whose weights add up to 1. The fewer they are worth, the more of this
    /// one's shape it keeps.
    StudentT refitted(const std::vector<Point>& points, std::span<const double> weights, double effectiveSize) const;

    Point draw(Random& random) const { return step(m_centre, 1, random); }
    /// A Crank-Nicolson move is reversible under this distribution. `length` runs from 0, which stays put,
    /// to 1, which forgets `from`.
    Point move(const Point& from, double length, Random& random) const;
    /// The density lacks a constant that depends on the dimension alone.
    double logDensity(const Point& point) const;
    /// The distance is from the centre, in units of the scale.
    double squaredDistance(const Point& point) const;

    /// The factor takes a standard vector to this scale, and its transpose takes a gradient back.
    Point factorTimes(const Point& vector) const;
    Point transposedFactorTimes(const Point& vector) const;

private:
    StudentT(Point centre, std::vector<double> scale);

    /// In many dimensions, few degrees of freedom would waste most draws.
    double degrees() const { return 4 + static_cast<double>(m_centre.size()) / 2; }
    /// Adds to `from` a Student-t vector of this scale times `length`, with `extraDegrees` more degrees of freedom.
    Point step(Point from, double length, Random& random, double extraDegrees = 0) const;

    Point m_centre;
    std::vector<double> m_scale;
    /// The Cholesky factor of the scale and its inverse are row-major and lower triangular.
    std::vector<double> m_factor;
    std::vector<double> m_inverseFactor;
    double m_logDeterminant = 0;
};

/// This gives the logarithm of a density up to a constant, at many points at once. It is thread-safe.
using LogDensity = decltype(Objective::valuesAt);

struct WeightedSample {
    std::vector<Point> points;
    /// They are above 0 and add up to 1.
    std::vector<double> weights;
    double effectiveSize = 0;
};

/// Adaptive multiple importance sampling (Cornuet et al. 2012) draws from each of `proposals`, then from a Student-t
/// that is refitted round by round, and weighs every draw against the mixture of them all. It stops short of
/// `wantedSize` where the weights are too uneven to get there.
WeightedSample sampleByImportance(const LogDensity& density, const std::vector<StudentT>& proposals, double wantedSize,
                                  std::uint64_t seed, const Job& job);

/// Each sampler runs this many Markov chains, and lists their draws in turn.
constexpr std::size_t chainCount = 64;

/// Returns the least effective size among the axes. It comes from the differences between chains, so it is low if they
/// are stuck in different places.
double effectiveSizeOfChains(const std::vector<Point>& draws);

/// Runs Markov chains from draws of `rough`, in stages of doubling length, each with a proposal fitted to the stage
/// before, and returns the last stage. The effective size is that of the numbers that `watched` gives for each point.
WeightedSample sampleByChains(const LogDensity& density, const WeightedSample& rough, const StudentT& proposal,
                              const std::function<Point(const Point&)>& watched, double wantedSize, std::uint64_t seed,
                              const Job& job);

/// Does the same by Hamiltonian Monte Carlo (Neal 2011), for a density with exact gradients. Its box plays no part.
WeightedSample sampleByTrajectories(const Objective& density, const WeightedSample& rough, const StudentT& proposal,
                                    const std::function<Point(const Point&)>& watched, double wantedSize,
                                    std::uint64_t seed, const Job& job);

} // namespace ramify
