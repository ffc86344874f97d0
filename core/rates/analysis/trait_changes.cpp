#include "rates/analysis/trait_changes.h"
#include "numeric/statistics.h"

namespace ramify {
namespace {

/// Each of the three is one of the values, so counts stay whole.
MappedNumber numberOf(const std::vector<double>& sorted) {
    const auto at = [&](double share) {
        return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size()))];
    };
    return {at(0.5), {at(0.025), at(0.975)}};
}

/// A rate at the limit of the search sets the number of changes, which the data then do not.
bool changesAtLimit(const Model& model, const Fit& fit) {
    for (std::size_t index = 0; index < fit.atUpperLimit.size(); ++index) {
        if (fit.atUpperLimit[index] && model.quantities()[index].kind == Quantity::Kind::Transition) {
            return true;
        }
    }
    return false;
}

} // namespace

TraitChanges mapTraitChanges(const std::vector<WeightedFit>& models, std::uint64_t seed, const Job& job) {
    constexpr double wanted = 200;
    std::vector<ChangeMap> maps;
    Random random(seed);
    for (const auto& [likelihood, fit, weight] : models) {
        job.throwIfCancelled();
        if (weight >= 0.02 && !changesAtLimit(likelihood.model(), fit)) {
            // With more changes than branches the tips have lost their trace, and any faster rate fits as well.
            const std::vector<ChangeMap> own = likelihood.changeMaps(fit.values, std::lround(weight * wanted), random);
            if (!own.empty() && std::reduce(own[0].counts.begin(), own[0].counts.end()) < 2 * likelihood.scale().tips) {
                append(maps, own);
            }
        }
    }
    TraitChanges changes;
    const int states = static_cast<double>(maps.size()) < wanted / 2 ? 0 : static_cast<int>(maps[0].firstAges.size());
    // A state or a period of -1 stands for all.
    const auto countOf = [&](int from, int to, int period) {
        return numberOf(sortedOver(maps, [&](const ChangeMap& map) {
            double sum = 0;
            for (int place = 0; place < std::ssize(map.counts); ++place) {
                const int step = place / ChangeMap::periods;
                const bool counts = step % states == to && (from < 0 || step / states == from) &&
                                    (period < 0 || place % ChangeMap::periods == period);
                sum += counts ? map.counts[place] : 0;
            }
            return sum;
        }));
    };
    for (int state = 0; state < states; ++state) {
        std::vector<double> ages = sortedOver(maps, [&](const ChangeMap& map) { return map.firstAges[state]; });
        std::erase(ages, 0);
        TraitChanges::State& each =
            changes.states.emplace_back(TraitChanges::State{countOf(-1, state, -1), {NAN, {NAN, NAN}}});
        each.firstAge = 2 * ages.size() < maps.size() ? each.firstAge : numberOf(ages);
        for (int period = 0; period < ChangeMap::periods; ++period) {
            each.byPeriod.push_back(countOf(-1, state, period));
        }
        for (int to = 0; to < states; ++to) {
            if (to != state) {
                changes.steps.push_back({state, to, countOf(state, to, -1)});
            }
        }
    }
    return changes;
}

std::vector<StateRates> ratesByState(const NodeHistory& history) {
    std::vector<StateRates> rates;
    for (const std::vector<double>& chances : history.stateProbabilities) {
        const auto tips = std::span(chances).first((chances.size() + 1) / 2);
        const double count = std::accumulate(tips.begin(), tips.end(), 0.0);
        rates.push_back({count, std::inner_product(tips.begin(), tips.end(), history.speciation.begin(), 0.0) / count,
                         std::inner_product(tips.begin(), tips.end(), history.extinction.begin(), 0.0) / count});
    }
    return rates;
}

} // namespace ramify
