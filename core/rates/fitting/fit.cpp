#include "rates/fitting/fit.h"

#include "base/error.h"
#include "numeric/lockstep.h"
#include "rates/fitting/search_space.h"

#include <span>

namespace ramify {
namespace {

/// Two searches that end this close in log-likelihood have found the same maximum, for every purpose.
constexpr double sameLoglik = 0.02;

/// With exact gradients, at least this many searches take no longer than one on most processors.
constexpr int atOnce = 4;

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
        for (int round = 0;
             round < effort.mostRounds && !(round >= effort.leastRounds ? settled() : round >= 2 && obvious());
             ++round) {
            for (int start = 0;
                 start < effort.startsPerRound || (m_space.rough().slopesAt && starts.size() % atOnce != 0); ++start) {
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

    /// One round of searches goes from these starts, and from random ones until there are `count`.
    Fit runFrom(std::vector<std::vector<double>> starts, std::size_t count, const Job& job) {
        while (starts.size() < count) {
            const SearchPlan& plan = m_space.plan();
            starts.push_back(starts.size() % 2 == 0 ? plan.drawStart(m_random) : plan.redrawPart(starts[0], m_random));
        }
        m_polished = 1;
        searchFrom(starts, job);
        Fit fit = result();
        fit.startsDisagree = false;
        return fit;
    }

private:
    void searchFrom(const std::vector<std::vector<double>>& starts, const Job& job) {
        append(m_optima, inLockstep(m_space.rough(), starts.size(), job, [&](std::size_t start, Probe& probe) {
                   return climb(probe, {m_space.pointOf(starts[start]), 0, {}}, 1e-4);
               }));
        polish(job.quiet());
        Optimum& best = m_optima[0];
        // A search stalls on a kink, but can follow one that is a side of its box.
        for (const Objective& part : m_space.smoothPartsNear(best.point)) {
            Point start = best.point;
            std::ranges::transform(start, part.box, start.begin(),
                                   [](double place, Range box) { return std::clamp(place, box.low, box.high); });
            best = std::ranges::max(best, maximise(part, start, {}, 1e-6, job), {}, &Optimum::value);
        }
    }

    /// The exact Hessian finds what is left along ridges that the quasi-Newton estimate takes for steep. Several of the
    /// best optima are polished in the time of one. A polished one has no Hessian.
    void polish(const Job& job) {
        const Objective& objective = m_space.objective();
        std::ranges::stable_sort(m_optima, std::greater(), &Optimum::value);
        std::vector<Optimum*> rising;
        const std::size_t polished = std::min<std::size_t>(m_optima.size(), objective.slopesAt ? m_polished : 1);
        for (Optimum& optimum : std::span(m_optima).first(polished)) {
            if (!optimum.hessian.empty() && std::isfinite(optimum.value) &&
                (rising.empty() || optimum.value < rising.back()->value - roughError)) {
                rising.push_back(&optimum);
            }
        }
        for (int pass = 0; pass < 5 && !rising.empty(); ++pass) {
            std::vector<Optimum> climbed =
                inLockstep(objective, rising.size(), job, [&](std::size_t index, Probe& probe) {
                    const Point& point = rising[index]->point;
                    return climb(probe, {point, 0, hessianAt(objective, point, 1e-3, job)}, index == 0 ? 1e-8 : 1e-4);
                });
            for (std::size_t index = 0; index < rising.size(); ++index) {
                const bool rose = climbed[index].value >= rising[index]->value + 1e-3;
                *rising[index] = {std::move(climbed[index].point), climbed[index].value, {}};
                rising[index] = rose ? rising[index] : nullptr;
            }
            std::erase(rising, nullptr);
        }
        std::ranges::stable_sort(m_optima, std::greater(), &Optimum::value);
    }

    std::ptrdiff_t agreeing() const {
        return std::ranges::count_if(
            m_optima, [&](const Optimum& optimum) { return optimum.value > m_optima[0].value - sameLoglik; });
    }

    /// The more maxima there are, the more searches must find the best before it is believed.
    bool settled() const { return agreeing() >= std::min<std::ptrdiff_t>(5, std::ssize(m_optima) / 2 + 1); }

    /// Without a trait, a maximum that half of the searches find has no rival that more of them would.
    bool obvious() const { return !m_model.info().usesTrait() && 2 * agreeing() >= std::ssize(m_optima); }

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
    /// Searches that begin near their maxima end in the right order, so only their best needs polish.
    int m_polished = atOnce;
    /// The best comes first.
    std::vector<Optimum> m_optima;
};

} // namespace

Fit maximiseLikelihood(const Likelihood& likelihood, const std::vector<std::vector<double>>& extraStarts,
                       std::uint64_t seed, const Job& job) {
    return MultiStart(likelihood, seed).run(extraStarts, job);
}

Fit climbFrom(const Likelihood& likelihood, const std::vector<std::vector<double>>& starts, const Job& job) {
    return MultiStart(likelihood, 0).runFrom(starts, 0, job);
}

Fit maximiseNear(const Likelihood& likelihood, const Fit& like, const std::vector<std::vector<double>>& extraStarts,
                 std::uint64_t seed, const Job& job) {
    const std::size_t searches = likelihood.model().info().hiddenClasses > 1 ? 2 * atOnce : atOnce;
    std::vector<std::vector<double>> starts = like.maxima();
    starts.resize(std::min(starts.size(), searches - std::min(searches - 1, extraStarts.size())));
    append(starts, extraStarts);
    Fit fit = MultiStart(likelihood, seed).runFrom(starts, searches, job);
    fit.startsDisagree = like.startsDisagree;
    return std::isfinite(fit.loglik) ? fit : maximiseLikelihood(likelihood, extraStarts, seed, job);
}

} // namespace ramify
