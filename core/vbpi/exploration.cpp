#include "vbpi/exploration.h"

#include "base/parallel.h"
#include "mcmc/chain.h"
#include "mcmc/starting_tree.h"
#include "model/paper_prior.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

constexpr int pilotSweeps = 60;
constexpr int hotSweeps = 20;
constexpr int coolingSweeps = 5;
constexpr int settlingSweeps = 5;
constexpr int coldSweeps = 30;
/// Powers of the likelihood. A run from an earlier fit's tree should not forget it.
constexpr Range searchingHeat{0.2, 0.55};
constexpr Range refreshingHeat{0.5, 0.9};
/// With its branch parameters, a choice takes about 200 bytes.
constexpr std::size_t mostChoices = 1'500'000;

double sizeOf(const Phylogeny& tree) {
    return std::accumulate(tree.lengths.begin(), tree.lengths.end(), 0.0);
}

/// Parsimony lengths are too short, and those of an earlier fit may be of another model.
void takeScaleAndParameters(Phylogeny& tree, const Phylogeny& settled, const TreePrior& prior) {
    const double factor = sizeOf(settled) / sizeOf(tree);
    for (std::vector<double>* numbers : {&tree.lengths, &tree.heights}) {
        std::ranges::transform(*numbers, numbers->begin(), [&](double number) { return number * factor; });
    }
    tree.parameters = settled.parameters;
    prior.complete(tree);
}

} // namespace

std::vector<const Excursion*> worthwhileExcursions(const std::vector<Excursion>& excursions) {
    // The log-density of a posterior with d dimensions varies by about the square root of d / 2.
    const double margin = 8 + std::sqrt(static_cast<double>(excursions.front().cold.front().lengths.size()));
    const double best = std::ranges::max_element(excursions, {}, &Excursion::level)->level;
    std::vector<const Excursion*> kept;
    for (const Excursion& excursion : excursions) {
        if (excursion.level >= best - margin) {
            kept.push_back(&excursion);
        }
    }
    return kept;
}

Explorer::Explorer(const TreePosterior& posterior, std::span<const Phylogeny> earlier,
                   std::vector<Excursion>& excursions)
    : m_posterior(posterior), m_earlier(earlier), m_excursions(excursions),
      m_support(posterior.patterns.taxonCount(), posterior.prior.layout().rooted()) {
    for (Excursion& excursion : excursions) {
        absorb(excursion);
    }
}

bool Explorer::full() const {
    return m_support.network().choiceCount() > mostChoices;
}

void Explorer::absorb(Excursion& excursion) {
    for (const Phylogeny& tree : excursion.cold) {
        m_support.add({tree.joins});
    }
    std::erase_if(excursion.hot, [&](const Phylogeny& tree) { return !m_support.add({tree.joins}); });
}

Phylogeny Explorer::start(Random& random, const Job& job) const {
    if (!m_earlier.empty()) {
        if (auto tree = withFurtherTaxa(m_earlier[random.below(m_earlier.size())], m_posterior, random, job)) {
            tree->parameters.assign(m_posterior.model.parameterCount(), 0);
            m_posterior.prior.complete(*tree);
            if (std::isfinite(m_posterior.logPrior(*tree, softBounds))) {
                return std::move(*tree);
            }
        }
    }
    return parsimonyStart(m_posterior, random, job);
}

Excursion Explorer::excursionFrom(Phylogeny start, double heat, Random& random, const Job& job) const {
    Chain chain(m_posterior, std::move(start), random);
    Excursion excursion;
    for (int sweep = 0; sweep < hotSweeps + coolingSweeps + settlingSweeps + coldSweeps; ++sweep) {
        job.throwIfCancelled();
        const double cooled = std::clamp(static_cast<double>(sweep - hotSweeps) / coolingSweeps, 0.0, 1.0);
        chain.temper({std::lerp(heat, 1.0, cooled), sweep < hotSweeps ? softBounds : hardBounds});
        chain.sweep();
        if (sweep >= hotSweeps + coolingSweeps + settlingSweeps) {
            excursion.cold.push_back(chain.tree().canonical());
            excursion.level += (chain.loglik() + chain.logPrior()) / coldSweeps;
        } else if (sweep >= hotSweeps / 2) {
            excursion.hot.push_back(chain.tree().canonical());
        }
    }
    return excursion;
}

double Explorer::explore(std::size_t runs, std::uint64_t seed, const Job& job) {
    Phylogeny settled;
    if (m_excursions.empty()) {
        Random random(seed, runs);
        Chain pilot(m_posterior, start(random, job), random);
        pilot.temper({1, softBounds});
        for (int sweep = 0; sweep < pilotSweeps; ++sweep) {
            job.throwIfCancelled();
            pilot.sweep();
        }
        settled = pilot.tree();
    } else {
        settled = worthwhileExcursions(m_excursions).back()->cold.back();
    }
    std::vector<Excursion> fresh(runs);
    parallelFor(runs, job, [&](std::size_t run) {
        Random random(seed, run);
        // Half the runs go on from where a good one ended, so that the search deepens as well as widens.
        const bool goesOn = !m_excursions.empty() && random.uniform() < 0.5;
        Phylogeny tree;
        if (goesOn) {
            const std::vector<const Excursion*> good = worthwhileExcursions(m_excursions);
            tree = good[random.below(good.size())]->cold.back();
        } else {
            takeScaleAndParameters(tree = start(random, job), settled, m_posterior.prior);
        }
        const Range heats = goesOn || m_earlier.empty() ? searchingHeat : refreshingHeat;
        fresh[run] = excursionFrom(std::move(tree), heats.at(random.uniform()), random, job);
    });
    const std::size_t before = m_excursions.size();
    std::ranges::move(fresh, std::back_inserter(m_excursions));
    m_support.network().setCounts(std::vector<double>(m_support.network().choiceCount(), 1));
    double tried = 0;
    double missed = 0;
    for (const Excursion* excursion : worthwhileExcursions(m_excursions)) {
        for (std::size_t place = 0; excursion >= &m_excursions[before] && place < excursion->cold.size(); ++place) {
            missed += m_support.logProbability({excursion->cold[place].joins}) == logOfZero ? 1 : 0;
            ++tried;
        }
    }
    for (Excursion& excursion : std::span(m_excursions).subspan(before)) {
        absorb(excursion);
    }
    return tried > 0 ? missed / tried : 1;
}

} // namespace ramify
