#include "data/trait_pairs.h"
#include "base/wording.h"
#include "io/remedies.h"

#include <algorithm>
#include <set>

namespace ramify {

void combineTraits(Dataset& first, const Dataset& second) {
    if (first.traitName == second.traitName) {
        throw InputError(say("the second trait{} is the same column as the first.", remedy::secondTrait));
    }
    std::set<std::array<int, 2>> seen;
    for (std::size_t tip = 0; tip < first.states.tips.size(); ++tip) {
        if (const std::array pair{knownState(first.states.tips[tip]), knownState(second.states.tips[tip])};
            std::ranges::min(pair) >= 0) {
            seen.insert(pair);
        }
    }
    if (seen.size() < 2 || seen.size() > TipStates::maxStates) {
        throw InputError(say("the tips show {} of {} and {}, so the two cannot be taken together{}.",
                             counted(seen.size(), "combination"), excerpt(first.traitName), excerpt(second.traitName),
                             remedy::secondTrait));
    }
    first.statePairs.assign(seen.begin(), seen.end());
    TipStates states;
    for (const auto [one, other] : seen) {
        states.labels.push_back(first.states.labels[one] + '+' + second.states.labels[other]);
    }
    const auto combined = [&](StateSet one, StateSet other) {
        StateSet set = 0;
        for (int state = 0; state < states.stateCount(); ++state) {
            const std::array<int, 2>& pair = first.statePairs[state];
            set |= (one & onlyState(pair[0])) != 0 && (other & onlyState(pair[1])) != 0 ? onlyState(state) : 0;
        }
        return set;
    };
    std::ranges::transform(first.states.tips, second.states.tips, std::back_inserter(states.tips), combined);
    std::ranges::replace(states.tips, 0U, states.anyState());
    std::ranges::transform(first.leftOut, second.leftOut, first.leftOut.begin(), combined);
    first.states = std::move(states);
    first.traitName += " and " + second.traitName;
    std::ranges::copy_if(second.notes, std::back_inserter(first.notes),
                         [known = first.notes](const Text& note) { return std::ranges::count(known, note) == 0; });
}

std::vector<StateSet> traitOfPair(const Dataset& dataset, int part) {
    std::vector<StateSet> tips(dataset.states.tips.size());
    for (std::size_t tip = 0; tip < tips.size(); ++tip) {
        for (int state = 0; state < dataset.states.stateCount(); ++state) {
            tips[tip] |=
                (dataset.states.tips[tip] & onlyState(state)) != 0 ? onlyState(dataset.statePairs[state][part]) : 0;
        }
    }
    return tips;
}

} // namespace ramify
