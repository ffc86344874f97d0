#pragma once

#include "rates/model/likelihood.h"

namespace ramify {

/// These histories have one pulled speciation rate, so they are equally likely on every tree (Louca and Pennell 2020).
struct Congruence {
    struct History {
        std::string title{};
        std::vector<double> speciation{};
        std::vector<double> extinction{};

        RAMIFY_FIELDS(title, speciation, extinction)
    };

    /// They are congruent with the fit of this model or, if it is empty, with the averaged rates.
    std::string model{};
    std::vector<double> ages{};
    std::vector<double> pulled{};
    std::vector<History> histories{};

    /// Says whether speciation has one trend in all of them.
    std::string inWords() const;

    RAMIFY_FIELDS(model, ages, pulled, histories)
};

/// The histories are congruent with the model's fit, if that is of shared rates without a dip, and otherwise with the
/// curves, as if all lineages shared those.
Congruence congruentHistories(const DatedTree& tree, const Likelihood& likelihood, std::span<const double> values,
                              const std::vector<RatesAtAge>& curves);

Citation loucaAndPennell2020();

} // namespace ramify
