#include "rates/model/quantity.h"

#include <algorithm>

namespace ramify {

Quantity quantityOf(Quantity::Kind kind) {
    using enum Quantity::Kind;
    using enum Quantity::Domain;
    static const std::vector<Quantity> plain{
        {"lambda", "λ", "speciation rate", "", Speciation, Positive, -1, "Speciation"},
        {"mu", "μ", "extinction rate", "", Extinction, NonNegative, -1, "Extinction", "", true},
        {"net", "net", "net diversification rate", "", Net, Real, -1, "Net diversification"},
        {"net_difference", "net", "net diversification", "", NetDifference, Real, -1, "Net diversification"},
        {"q", "q", "rate of change", "", Transition, NonNegative, -1, "Transitions"},
        {"epsilon", "ε", "extinction fraction", "", ExtinctionFraction, NonNegative, 0, "Extinction fraction",
         "extinction / speciation", true},
        {"survival", "survival", "chance of surviving the mass extinction", "", Survival, Fraction, 0,
         "Mass extinctions", "chance of surviving"},
        {}};
    return *std::ranges::find(plain, kind, &Quantity::kind);
}

std::vector<Quantity> meanRates() {
    std::vector<Quantity> means;
    for (const Quantity::Kind kind : {Quantity::Kind::Speciation, Quantity::Kind::Extinction, Quantity::Kind::Net}) {
        Quantity& mean = means.emplace_back(quantityOf(kind));
        mean.symbol = "mean " + mean.symbol;
        mean.qualifier = "on average over the branches";
        mean.description += " " + mean.qualifier;
    }
    return means;
}

std::vector<RatesAtAge> ratesThroughTime(const std::vector<Quantity>& quantities, std::span<const double> values,
                                         std::span<const Range> intervals, double crownAge) {
    std::vector<RatesAtAge> corners;
    for (std::size_t birth = 0; birth < quantities.size(); ++birth) {
        const std::optional<Range>& ages = quantities[birth].ages;
        if (quantities[birth].kind != Quantity::Kind::Speciation || !ages || ages->low >= crownAge) {
            continue;
        }
        const auto goesWithIt = [&](const Quantity& other) {
            return other.kind == Quantity::Kind::Extinction && other.ages && other.ages->low == ages->low;
        };
        const std::size_t death = std::ranges::find_if(quantities, goesWithIt) - quantities.begin();
        // A tied or fixed parameter comes after the free ones, whatever its age.
        const auto place = std::ranges::upper_bound(corners, ages->low, {}, &RatesAtAge::age);
        const RatesAtAge young{ages->low, values[birth], values[death], intervals[birth], intervals[death]};
        corners.insert(place, 2, young)[1].age = std::min(ages->high, crownAge);
    }
    return corners;
}

} // namespace ramify
