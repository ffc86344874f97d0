#include "rates/process/diversity.h"
#include "rates/process/reconstructed.h"

#include <boost/range/adaptor/reversed.hpp>

namespace ramify {
namespace {

/// All species are alike, so a clade's history needs only their number.
struct GrowingClade {
    struct Birth {
        double time;
        double speciesAfter;
    };

    /// Moves on to the next event, and returns its time.
    double wait(const DiversityRates& rates, Random& random) {
        return time += random.exponential() / (species * (rates.speciationAt(species) + rates.extinction));
    }

    void happen(const DiversityRates& rates, Random& random) {
        if (random.uniform() * (rates.speciationAt(species) + rates.extinction) < rates.extinction) {
            --species;
        } else {
            births.push_back({time, static_cast<double>(++species)});
        }
    }

    /// Going back, a birth joins two of the k followed lineages among n with chance k (k - 1) / n (n - 1).
    std::vector<double> splitAges(double followed, double present, Random& random) const {
        std::vector<double> ages;
        for (const auto& birth : boost::adaptors::reverse(births)) {
            if (random.uniform() * birth.speciesAfter * (birth.speciesAfter - 1) < followed * (followed - 1)) {
                ages.push_back(present - birth.time);
                --followed;
            }
        }
        return ages;
    }

    NodeId species = 0;
    double time = 0;
    std::vector<Birth> births{};
};

} // namespace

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
