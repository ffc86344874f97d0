#include "tree/tip_states.h"

#include "numeric/statistics.h"

#include <algorithm>
#include <cassert>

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
    return std::ranges::count_if(tips, [](StateSet set) { return knownState(set) < 0; }) +
           std::ranges::count(measurements, false, &Measurement::isKnown);
}

bool TipStates::isMostlyError() const {
    std::vector<double> squares;
    for (const Measurement& each : measurements) {
        squares.insert(squares.end(), each.isKnown() ? 1 : 0, each.error * each.error);
    }
    return 2 * meanOf(squares) > varianceOf(sortedValues());
}

std::vector<double> TipStates::sortedValues() const {
    std::vector<double> values;
    for (const Measurement& each : measurements) {
        values.insert(values.end(), each.isKnown() ? 1 : 0, each.value);
    }
    std::ranges::sort(values);
    return values;
}

TipStates byArea(const TipStates& trait) {
    const std::vector<int>& ranges = trait.ranges;
    if (ranges.empty()) {
        return trait;
    }
    TipStates areas{{trait.labels[ranges[0]], trait.labels[ranges[1]]}, trait.tips};
    for (StateSet& set : areas.tips) {
        set = ((set & ~onlyState(ranges[1])) != 0 ? 1 : 0) | ((set & ~onlyState(ranges[0])) != 0 ? 2 : 0);
    }
    return areas;
}

double pooledSampling(const TipStates& states, const std::vector<double>& sampling) {
    if (sampling.size() == 1) {
        return sampling[0];
    }
    assert(std::ssize(sampling) == states.stateCount());
    double species = 0;
    for (const StateSet tip : states.tips) {
        for (int state = 0; state < states.stateCount(); ++state) {
            species += (tip & onlyState(state)) != 0 ? 1 / (sampling[state] * std::popcount(tip)) : 0;
        }
    }
    return std::min(1.0, static_cast<double>(states.tips.size()) / species);
}

} // namespace ramify
