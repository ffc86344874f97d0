// How often the default networks' warnings fire, on trees from their own model and from others.
// Usage: alarms_bench [TREES [SEED [NETWORK...]]]

#include "base/parallel.h"
#include "base/random.h"
#include "rates/analysis/networks.h"
#include "rates/families/registry.h"
#include "rates/fitting/fit.h"
#include "rates/model/design.h"
#include "rates/neural/encode/cdv.h"
#include "rates/neural/examples.h"

#include <fmt/core.h>

#include <atomic>
#include <cmath>

using namespace ramify;

namespace {

/// A birth-death tree after a mass extinction that one lineage in ten survived, halfway through its history.
///
/// The depths between neighbouring tips of a birth-death tree are independent, with P(depth > t) = 1 / W(t), and a
/// mass extinction makes W grow more slowly beyond its age (Lambert and Stadler 2013). Time is in units of 1 / net.
DatedTree treeAfterMassExtinction(NodeId tips, double sampling, Random& random) {
    const double scale = sampling / (1 - random.uniform(0.01, 0.9));
    const double survival = 0.1;
    const double atExtinction = std::sqrt(1 + tips / (scale * survival));
    const double widthAtExtinction = 1 + scale * (atExtinction - 1);
    const double widthAtOrigin = widthAtExtinction + survival * scale * atExtinction * (atExtinction - 1);
    Cdv cdv{{2 * std::log(atExtinction)}, {}};
    while (std::ssize(cdv.depths) < tips) {
        const double width = 1 / random.uniform(1 / widthAtOrigin, 1);
        const double growth = width < widthAtExtinction
                                  ? 1 + (width - 1) / scale
                                  : atExtinction + (width - widthAtExtinction) / (survival * scale);
        cdv.depths.push_back(cdv.depths[0] - std::log(growth));
    }
    return decodeCdv(cdv);
}

void countAlarms(const Network& network, const std::string& source, const std::vector<SetEntry>& entries) {
    const Model model = makeModel(network.card().model, {"1", "2"});
    std::atomic<int> outside = 0;
    std::atomic<int> disagreeing = 0;
    std::atomic<int> unusual = 0;
    parallelFor(entries.size(), {}, [&](std::size_t index) {
        const SetEntry& entry = entries[index];
        const Prediction prediction = inModelOrder(network, network.predict({observationOf(entry)}, false, {})[0]);
        std::vector<double> values = prediction.values;
        values.resize(model.parameterCount());
        const Likelihood likelihood(entry.tree, entry.states, model, entry.sampling);
        const TrainingCheck check = checkAgainstNetwork(network.bundle(), observationOf(entry), prediction);
        const bool rejected =
            !disagreementWarnings(model, maximiseLikelihood(likelihood, {values}, index, {}).loglik, likelihood(values))
                 .empty();
        outside += check.passed() ? 0 : 1;
        disagreeing += rejected ? 1 : 0;
        unusual += isUnusual(check.likeness) ? 1 : 0;
    });
    const auto percent = [&](int count) { return 100.0 * count / static_cast<double>(entries.size()); };
    fmt::print("{:<13} {:<32} outside-training {:5.1f}%  network-disagrees {:5.1f}%  unusual {:5.1f}%\n",
               network.card().name, source, percent(outside), percent(disagreeing), percent(unusual));
    std::fflush(stdout);
}

} // namespace

int main(int argc, char** argv) {
    const std::size_t count = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 500;
    const std::uint64_t seed = argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 2023;
    const std::vector<std::string> usual{"bd", "bisse-simple", "bisse"};
    for (const std::string& name : argc > 3 ? std::vector<std::string>(argv + 3, argv + argc) : usual) {
        const Network network(readEstimator(name, name), Device::Cpu);
        const TrainingRange& range = network.card().range;
        for (const Range tips : {Range{20, 200}, Range{200, 2000}, Range{2000, 10000}}) {
            const Design own{.model = makeModel(name, {"1", "2"}),
                             .tips = tips,
                             .sizes = Design::Sizes::LogUniform,
                             .samplingPerState = range.samplingPerState,
                             .unknownShare = range.unknownShare};
            countAlarms(network, fmt::format("its model, {} to {} tips", tips.low, tips.high),
                        simulateDesign(own, count, seed, {}));
        }
        countAlarms(network, "cid2, 200 to 500 tips", simulateDesign({makeModel("cid2", {"1", "2"})}, count, seed, {}));

        std::vector<SetEntry> survivors;
        for (std::size_t index = 0; index < count; ++index) {
            Random random(seed, index);
            const double sampling = random.uniform(0.01, 1);
            const DatedTree tree =
                treeAfterMassExtinction(200 + static_cast<NodeId>(random.below(301)), sampling, random);
            // A trait without effect, which changes at 0.01 to 0.1 of the tree's rate of splitting.
            const double change = random.uniform(0.01, 0.1) * tree.tipCount() / tree.totalLength();
            std::vector<StateSet> states(tree.nodeCount(), onlyState(0));
            for (NodeId node = tree.root() - 1; node >= 0; --node) {
                const bool flips = 2 * random.uniform() < -std::expm1(-2 * change * tree.branchLength(node));
                states[node] = states[tree.parent(node)] ^ (flips ? 3U : 0U);
            }
            states.resize(tree.tipCount());
            survivors.push_back({tree, {{"1", "2"}, states}, {sampling}, {}});
        }
        countAlarms(network, "mass extinction, 200 to 500 tips", survivors);
    }
}
