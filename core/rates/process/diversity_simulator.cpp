#include "rates/process/growing_clade.h"
#include "rates/process/reconstructed.h"

namespace ramify {

std::optional<SimulatedTree> simulateDiversityLike(const DiversityRates& rates, double sampling, double crownAge,
                                                   NodeId tips, Random& random) {
    return untilAboutSize(tips, [&](Range sizes) -> std::optional<SimulatedTree> {
        GrowingClade clade{2};
        while (clade.species > 1 && clade.species * sampling < 4 * sizes.high && clade.wait(rates, random) < crownAge) {
            clade.happen(rates, random);
        }
        const NodeId sampled = random.binomial(clade.species, sampling);
        if (clade.time < crownAge || !sizes.contains(sampled)) {
            return std::nullopt;
        }
        std::vector<double> ages = clade.splitAges(sampled, crownAge, random);
        ages.push_back(crownAge);
        return std::ssize(ages) == sampled - 1 ? std::optional(treeWithAges(ages, random)) : std::nullopt;
    });
}

std::optional<SimulatedTree> simulateDiversity(const DiversityRates& rates, double sampling, NodeId tips,
                                               Random& random) {
    const double wanted = std::round(tips / sampling);
    for (int attempt = 0; attempt < 100 && wanted <= rates.ceiling(); ++attempt) {
        GrowingClade clade{1};
        while (clade.species > 0 && std::isfinite(clade.wait(rates, random))) {
            if (clade.species == wanted) {
                return treeWithAges(clade.splitAges(tips, clade.time, random), random);
            }
            if (static_cast<double>(clade.births.size()) > 200 * wanted) {
                return std::nullopt;
            }
            clade.happen(rates, random);
        }
    }
    return std::nullopt;
}

} // namespace ramify
