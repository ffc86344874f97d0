#include "rates/analysis/simulated_set.h"

#include "base/random.h"
#include "io/tree_set.h"

#include <algorithm>

namespace ramify {

void writeSimulatedSet(const Design& design, std::size_t count, std::uint64_t seed, const std::filesystem::path& set,
                       const Job& job) {
    validateDesign(design);
    // The time goes with the number of living species, which is on average this.
    const auto [least, most] = design.sampling;
    const double species = design.tips.at(0.5) * (most > least ? std::log(most / least) / (most - least) : 1 / most);
    job.foresee({3e-7 * species * static_cast<double>(count)});
    std::vector<std::string> columns;
    for (const Quantity& quantity : design.model.quantities()) {
        columns.push_back(quantity.name);
    }
    TreeSetWriter writer(setStem(set), columns, design.model.info().classes);
    // Each block is a Latin hypercube of its own, and takes up to about 100 MB.
    const auto blockSize = static_cast<std::size_t>(std::clamp(2e6 / design.tips.high, 2.0, 4000.0));
    for (std::size_t first = 0; first < count; first += blockSize) {
        const std::size_t end = std::min(count, first + blockSize);
        const auto done = [&](std::size_t trees) { return static_cast<double>(trees) / static_cast<double>(count); };
        writer.add(simulateDesign(design, end - first, deriveSeed(seed, first),
                                  job.part(done(first), done(end), "Simulating")),
                   job.quiet());
    }
    writer.commit();
}

} // namespace ramify
