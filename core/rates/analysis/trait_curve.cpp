#include "rates/analysis/trait_curve.h"

#include "numeric/statistics.h"

namespace ramify {

std::vector<RateAtValue> traitCurve(const TipStates& trait, const std::vector<WeightedFit>& models, std::uint64_t seed,
                                    const Job& job) {
    constexpr int points = 61;
    constexpr double wanted = 600;
    const std::vector<double> known = trait.sortedValues();
    std::vector<double> values(points);
    std::ranges::generate(
        values, [&, point = 0.0]() mutable { return std::lerp(known.front(), known.back(), point++ / (points - 1)); });
    std::vector<std::vector<double>> curves;
    for (const auto& [likelihood, fit, weight] : models) {
        if (weight >= 0.01) {
            for (const std::vector<double>& draw :
                 drawFromPosterior(likelihood, fit, std::lround(weight * wanted), seed, job.quiet())) {
                curves.push_back(likelihood.model().speciationAt(draw, values));
            }
        }
    }
    std::vector<RateAtValue> curve;
    for (std::size_t point = 0; point < values.size(); ++point) {
        const std::vector<double> rates =
            sortedOver(curves, [&](const std::vector<double>& each) { return each[point]; });
        curve.push_back({values[point],
                         quantileOfSorted(rates, 0.5),
                         {quantileOfSorted(rates, 0.025), quantileOfSorted(rates, 0.975)}});
    }
    return curve;
}

} // namespace ramify
