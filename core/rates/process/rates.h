#pragma once

#include <vector>

namespace ramify {

/// A lineage in the state `parent` splits at this rate into these two daughters.
struct SplitEvent {
    int parent = 0;
    int first = 0;
    int second = 0;
    double rate = 0;

    bool operator==(const SplitEvent&) const = default;
};

/// A state-dependent birth-death process has these rates per lineage per unit of time. Plain birth-death has one state.
struct Rates {
    /// Both daughters keep the state.
    std::vector<double> speciation;
    std::vector<double> extinction;
    /// This is row-major, from row to column, with zeros on the diagonal.
    std::vector<double> transitions;
    /// Each state of the process shows this state of the trait. Hidden classes make several share one.
    std::vector<int> observed;
    /// In these, one daughter or both change. Each pair of daughters is listed in one order only.
    std::vector<SplitEvent> splits{};

    int stateCount() const { return static_cast<int>(speciation.size()); }
    double transition(int from, int to) const { return transitions[from * stateCount() + to]; }
    double totalSpeciation(int state) const;
    /// Returns every way in which a state splits into a left and a right daughter. The rates add up to its total.
    std::vector<SplitEvent> orderedSplits(int state) const;
    /// Takes the shape of another process, with every rate 0.
    void clearLike(const Rates& other);
    bool operator==(const Rates&) const = default;
};

/// Returns the rate at which the expected number of lineages grows in the long run, which is the leading eigenvalue of
/// diag(lambda - mu) + Q, with the daughters that change added to Q.
double growthRate(const Rates& process);
/// Tells whether growthRate() is above 0, at a fraction of its cost.
bool grows(const Rates& process);

} // namespace ramify
