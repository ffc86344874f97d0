#include "rates/process/histories.h"

#include "rates/process/growing_clade.h"
#include "rates/process/reconstructed.h"

namespace ramify {
namespace {

constexpr int historyAttempts = 100;

/// Lets a clade grow until an event within the period finds so many species alive, and tells whether one did.
bool growTo(double species, const Range& period, GrowingClade& clade, const DiversityRates& rates, Random& random,
            const Job& job) {
    for (std::size_t events = 0; clade.species > 0; ++events) {
        const double time = clade.wait(rates, random);
        if (time >= period.low && (clade.species == species || time >= period.high)) {
            clade.time = std::min(time, period.high);
            return clade.species == species;
        }
        clade.happen(rates, random);
        if (events % (1U << 20U) == 0) {
            job.throwIfCancelled();
        }
    }
    return false;
}

std::optional<SimulatedTree> firstGrown(NodeId tips, Random& random, const std::function<bool(GrowingClade&)>& grow) {
    for (int attempt = 0; attempt < historyAttempts; ++attempt) {
        if (GrowingClade clade{1}; grow(clade)) {
            return treeWithAges(clade.splitAges(tips, clade.time, random), random);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<SimulatedTree> simulateFilling(double epsilon, double fullness, double sampling, NodeId tips,
                                             Random& random, const Job& job) {
    const double species = std::round(tips / sampling);
    const DiversityRates rates{1, epsilon, species * (1 + std::exp(-fullness))};
    const double start = (std::log(rates.capacity) + fullness) / (1 - epsilon);
    return firstGrown(tips, random, [&](GrowingClade& clade) {
        return growTo(species, {start, start + 1 / (1 - epsilon)}, clade, rates, random, job);
    });
}

std::optional<SimulatedTree> simulateMassExtinction(double epsilon, double size, double survival, double sampling,
                                                    NodeId tips, Random& random, const Job& job) {
    const double species = std::round(tips / sampling);
    const DiversityRates rates{1, epsilon, HUGE_VAL};
    return firstGrown(tips, random, [&](GrowingClade& clade) {
        const bool reached = growTo(std::ceil(size * species), {0, HUGE_VAL}, clade, rates, random, job);
        clade.species = static_cast<NodeId>(std::ceil(survival * clade.species));
        return reached && growTo(species, {0, HUGE_VAL}, clade, rates, random, job);
    });
}

DatedTree withAges(const DatedTree& tree, const std::function<double(double)>& age) {
    std::vector<DatedTree::Split> splits = tree.splits();
    for (DatedTree::Split& split : splits) {
        split.age = tree.crownAge() * age(split.age / tree.crownAge());
    }
    return DatedTree(std::move(splits));
}

DatedTree slowedDown(const DatedTree& tree, double factor) {
    return withAges(tree, [&](double age) { return std::log1p(age * (factor - 1)) / std::log(factor); });
}

} // namespace ramify
