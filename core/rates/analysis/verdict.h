#pragma once

#include "rates/analysis/comparison.h"

namespace ramify {

/// An effect of a trait is supported from this traitLead(), if its test has at most this p-value.
constexpr double leastTraitLead = 2;
constexpr double mostTraitP = 0.05;
/// QuaSSE has no hidden-state null, so its lead weeds out few neutral traits, and the test must be stricter.
constexpr double mostMeasurementP = 0.025;

/// This begins the sentence of a verdict.
std::string verdictOpening(Comparison::Verdict verdict, const std::string& traitName);

/// Sets the verdict, its share and its sentence from the ranked models and the test of one tree.
void passVerdict(Comparison& comparison, const std::string& traitName);

/// These sentences follow the verdict. They give the size of the effect, the trait's origins, the effect that the tree
/// could have shown, FiSSE's or ES-sim's opinion, and whether the verdict survives other sampling.
std::vector<std::string> verdictDetails(const Comparison& comparison, const TipStates& trait, bool pooled);

/// Gives each test its false discovery rate among them all, by the rule of Benjamini and Hochberg (1995).
void setDiscoveryRates(const std::vector<TraitTest*>& tests);

} // namespace ramify
