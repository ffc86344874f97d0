#include "tree/tip_states.h"

#include <algorithm>

namespace ramify {

std::vector<std::size_t> TipStates::counts() const {
    std::vector<std::size_t> counts(labels.size());
    for (const StateSet set : tips) {
        if (const int state = knownState(set); state >= 0) {
            ++counts[state];
        }
    }
    return counts;
}

std::size_t TipStates::uncertainCount() const {
    return std::count_if(tips.begin(), tips.end(), [](StateSet set) { return knownState(set) < 0; });
}

} // namespace ramify
