#pragma once

#include "base/job.h"
#include "numeric/objective.h"

namespace ramify {

class Probe;
template <typename Result>
class Task;

struct Optimum {
    Point point;
    double value = 0;
    /// This estimates the Hessian of minus the objective. It is symmetric and positive definite.
    std::vector<double> hessian;
};

/// Takes quasi-Newton steps (damped BFGS) until less than about `tolerance` is left to gain, and never ends below its
/// start by more than the error of the values. It takes a guess of the Hessian, or none, so that a series of like
/// problems needs few steps for each.
Optimum maximise(const Objective& objective, Point start, std::vector<double> hessian, double tolerance,
                 const Job& job);

/// Returns what to take away from an objective at a point, and takes its gradient from the one given, if any.
using Penalty = std::function<double(const Point& point, std::span<double> gradient)>;

/// This is maximise() as a task, from the point and the Hessian of `start`. The penalty may be null.
Task<Optimum> climb(Probe& probe, Optimum start, double tolerance, const Penalty* penalty = nullptr);

/// Returns the Hessian of minus the objective from the gradients around the point, with every eigenvalue made at least
/// `least`.
std::vector<double> hessianAt(const Objective& objective, const Point& point, double least, const Job& job);

/// Returns the inverse of `hessian` times `vector`.
Point solveHessian(const std::vector<double>& hessian, const Point& vector);

} // namespace ramify
