#include "rates/fitting/fit.h"

#include "base/error.h"
#include "base/parallel.h"
#include "rates/fitting/search_space.h"

namespace ramify {
namespace {

/// Two searches that end this close in log-likelihood have found the same maximum, for every purpose.
constexpr double sameLoglik = 0.02;

class MultiStart {
public:
    MultiStart(const Likelihood& likelihood, std::uint64_t seed)
        : m_model(likelihood.model()), m_space(likelihood), m_random(seed) {}

    Fit run(const std::vector<std::vector<double>>& extraStarts, const Job& job) {
        const SearchPlan& plan = m_space.plan();
        const SearchPlan::Effort& effort = plan.effort;
        std::vector<std::vector<double>> starts = extraStarts;
        starts.push_back(plan.firstStart);
        for (const std::vector<double>& extra : extraStarts) {
            starts.push_back(plan.drawNear(extra, m_random));
        }
        for (int round = 0; round < effort.leastRounds || (round < effort.mostRounds && !settled()); ++round) {
            for (int start = 0; start < effort.startsPerRound; ++start) {
                const bool fromBest = round > 0 && start % 3 == 0;
                starts.push_back(fromBest ? plan.redrawPart(m_space.valuesOf(m_optima[0].point), m_random)
                                          : plan.drawStart(m_random));
            }
            searchFrom(starts, job.part(static_cast<double>(round) / effort.mostRounds,
                                        (round + 1.0) / effort.mostRounds, "Fitting " + m_model.title()));
            starts.clear();
        }
        if (!std::isfinite(m_optima[0].value)) {
            throw InputError(fmt::format("the model {} cannot produce these data at any rates within reach; free a "
                                         "parameter that is fixed, or allow another state at the root",
                                         m_model.name()));
        }
        return result();
    }

    Fit runFrom(const std::vector<double>& start, const Job& job) {
        searchFrom({start}, job);
        Fit fit = result();
        fit.startsDisagree = false;
        return fit;
    }

private:
    void searchFrom(const std::vector<std::vector<double>>& starts, const Job& job) {
        const Objective& objective = m_space.objective();
        const std::size_t first = m_optima.size();
        m_optima.resize(first + starts.size());
        parallelFor(starts.size(), job, [&](std::size_t start) {
            m_optima[first + start] = maximise(objective, m_space.pointOf(starts[start]), {}, 1e-4, job);
        });
        std::ranges::stable_sort(m_optima, std::greater(), &Optimum::value);
        // The exact Hessian finds what is left along ridges that the quasi-Newton estimate takes for steep.
        Optimum& best = m_optima[0];
        for (int pass = 0; pass < 5 && std::isfinite(best.value); ++pass) {
            const double before = best.value;
            best = maximise(objective, best.point, hessianAt(objective, best.point, 1e-3), 1e-8, job);
            if (best.value < before + 1e-3) {
                break;
            }
        }
        // A search stalls on a kink, but can follow one that is a side of its box.
        for (const Objective& part : m_space.smoothPartsNear(best.point)) {
            Point start = best.point;
            std::ranges::transform(start, part.box, start.begin(),
                                   [](double place, Range box) { return std::clamp(place, box.low, box.high); });
            best = std::ranges::max(best, maximise(part, start, {}, 1e-6, job), {}, &Optimum::value);
        }
    }

    std::ptrdiff_t agreeing() const {
        return std::ranges::count_if(
            m_optima, [&](const Optimum& optimum) { return optimum.value > m_optima[0].value - sameLoglik; });
    }

    /// The more maxima there are, the more searches must find the best before it is believed.
    bool settled() const { return agreeing() >= std::min<std::ptrdiff_t>(5, std::ssize(m_optima) / 2 + 1); }

    std::vector<double> canonicalValues(const Optimum& optimum) const {
        return m_model.canonical(m_space.valuesOf(optimum.point));
    }

    Fit result() const {
        constexpr std::size_t mostOthers = 5;
        constexpr double farBelow = 8;
        Fit fit{canonicalValues(m_optima[0]), m_optima[0].value, std::vector<bool>(m_model.parameterCount()),
                agreeing() < 2};
        fit.atUpperLimit = fit.atBound;
        const Point point = m_space.pointOf(fit.values);
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            const auto [low, high] = m_space.objective().box[axis];
            const int parameter = m_space.plan().order[axis];
            fit.atUpperLimit[parameter] = point[axis] > high - 1e-9;
            fit.atBound[parameter] = point[axis] < low + 1e-9 || fit.atUpperLimit[parameter];
        }
        double last = fit.loglik;
        for (const Optimum& optimum : m_optima) {
            if (optimum.value < last - sameLoglik && optimum.value > fit.loglik - farBelow &&
                fit.otherMaxima.size() < mostOthers) {
                fit.otherMaxima.push_back(canonicalValues(optimum));
                last = optimum.value;
            }
        }
        return fit;
    }

    const Model& m_model;
    SearchSpace m_space;
    Random m_random;
    /// The best comes first.
    std::vector<Optimum> m_optima;
};

} // namespace

Fit maximiseLikelihood(const Likelihood& likelihood, const std::vector<std::vector<double>>& extraStarts,
                       std::uint64_t seed, const Job& job) {
    return MultiStart(likelihood, seed).run(extraStarts, job);
}

Fit climbFrom(const Likelihood& likelihood, const std::vector<double>& start, const Job& job) {
    return MultiStart(likelihood, 0).runFrom(start, job);
}

} // namespace ramify
