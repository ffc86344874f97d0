#include "mcmc/clock_settings.h"

#include "base/error.h"
#include "io/words.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

/// Two priors contradict each other if they do not meet once this much is cut from each end.
constexpr double unlikelyTail = 0.001;

std::vector<NodeId> numbersOfTaxa(const std::vector<std::string>& names, const std::vector<std::string>& taxa,
                                  std::string_view use) {
    std::vector<NodeId> numbers;
    for (const std::string& name : names) {
        auto found = std::ranges::find(taxa, name);
        if (const std::string key = nameKey(name); found == taxa.end() && std::ranges::count(taxa, key, nameKey) == 1) {
            found = std::ranges::find(taxa, key, nameKey);
        }
        if (found == taxa.end()) {
            throw InputError(fmt::format("{} names {}, which is not in the alignment.", use, excerpt(name)));
        }
        numbers.push_back(static_cast<NodeId>(found - taxa.begin()));
    }
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    return numbers;
}

struct DatedClade {
    std::string name;
    std::vector<NodeId> taxa;
    AgePrior age;
    bool isCrown = false;
};

/// Whether the ancestor of `inner` is that of `outer` or descends from it, in every tree that the settings allow.
bool liesWithin(const DatedClade& inner, const DatedClade& outer, const std::vector<NodeId>& outgroup) {
    const auto isOutside = [&](NodeId taxon) { return std::ranges::binary_search(outgroup, taxon); };
    const bool spansIngroup = std::ranges::any_of(outer.taxa, isOutside) && !std::ranges::all_of(outer.taxa, isOutside);
    return std::ranges::all_of(inner.taxa, [&](NodeId taxon) {
        return std::ranges::binary_search(outer.taxa, taxon) || ((outer.isCrown || spansIngroup) && !isOutside(taxon));
    });
}

void refuseContradictions(const std::vector<DatedClade>& clades, const std::vector<NodeId>& outgroup) {
    for (const DatedClade& inner : clades) {
        for (const DatedClade& outer : clades) {
            if (inner.age.quantile(unlikelyTail) >= outer.age.quantile(1 - unlikelyTail) &&
                liesWithin(inner, outer, outgroup)) {
                throw InputError(fmt::format("two calibrations contradict each other: {} ({}) cannot be older than {} "
                                             "({}). Change or remove one of them.",
                                             inner.name, inner.age.description(), outer.name, outer.age.description()));
            }
        }
    }
}

} // namespace

std::string Calibration::name() const {
    return "the ancestor of " + listed(tips, 4);
}

ClockTaxa::ClockTaxa(const ClockSettings& settings, const std::vector<std::string>& taxa)
    : outgroup(numbersOfTaxa(settings.outgroup, taxa, "the outgroup")) {
    if (!(settings.sampling > 0 && settings.sampling <= 1)) {
        throw InputError(
            fmt::format("the sampling fraction must be above 0 and at most 1, not {}.", settings.sampling));
    }
    if (settings.rate && !(*settings.rate > 0 && std::isfinite(*settings.rate))) {
        throw InputError("the clock rate must be above 0.");
    }
    if (taxa.size() < outgroup.size() + 3) {
        throw InputError("the outgroup must leave at least 3 sequences in the ingroup.");
    }
    std::vector<DatedClade> clades;
    for (const Calibration& calibration : settings.calibrations) {
        calibration.age.check();
        calibrated.push_back(numbersOfTaxa(calibration.tips, taxa, "a calibration"));
        if (calibrated.back().size() < 2) {
            throw InputError(fmt::format("a calibration dates the ancestor of two or more tips, but one names only {}. "
                                         "Tips themselves are of the present.",
                                         calibration.tips.empty() ? "an age" : listed(calibration.tips)));
        }
        clades.push_back({calibration.name(), calibrated.back(), calibration.age});
    }
    if (settings.rootAge) {
        settings.rootAge->check();
        DatedClade crown{outgroup.empty() ? "the root" : "the root of the ingroup", {}, *settings.rootAge, true};
        for (NodeId taxon = 0; taxon < std::ssize(taxa); ++taxon) {
            if (!std::ranges::binary_search(outgroup, taxon)) {
                crown.taxa.push_back(taxon);
            }
        }
        clades.push_back(std::move(crown));
    }
    refuseContradictions(clades, outgroup);
}

} // namespace ramify
