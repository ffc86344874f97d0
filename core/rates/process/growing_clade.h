#pragma once

#include "rates/process/diversity.h"

#include <boost/range/adaptor/reversed.hpp>

namespace ramify {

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

} // namespace ramify
