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

    /// They are congruent with the fit of this model.
    std::string model{};
    std::vector<double> ages{};
    std::vector<double> pulled{};
    std::vector<History> histories{};

    /// Says whether speciation has one trend in all of them.
    std::string inWords() const;

    RAMIFY_FIELDS(model, ages, pulled, histories)
};

/// There is none for a model whose likelihood depends on more than the pulled rate.
std::optional<Congruence> congruentHistories(const DatedTree& tree, const Likelihood& likelihood,
                                             std::span<const double> values);

Citation loucaAndPennell2020();

} // namespace ramify
