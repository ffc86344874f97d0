#include "rates/families/likelihood_free.h"
#include "rates/families/parametric.h"
#include "rates/families/registry.h"
#include "rates/process/histories.h"
#include "rates/process/simulator.h"
#include "rates/process/varied_data.h"

namespace ramify {
namespace {

/// Parameters that give no tree are drawn again within their class, so that the classes stay equally likely.
constexpr int drawsInClass = 200;

using GrowClass = std::optional<SimulatedTree> (*)(const std::string& name, const std::vector<double>& sampling,
                                                   NodeId tips, Random&, const Job&);

Family::Entry mixtureEntry(const ModelInfo& info, const std::string& prior, GrowClass grow) {
    const std::vector<std::string> classes = info.classes;
    return SimulatedModel::entry(
        info,
        {ownParameter("scenario", "scenario", "process that made the tree", Quantity::Domain::NonNegative, 0,
                      "Scenario")},
        prior, [=](Random& random) { return std::vector{static_cast<double>(random.below(classes.size()))}; },
        [=](auto values, const auto& sampling, NodeId tips, Random& random, const Job& job) {
            std::optional<SimulatedTree> tree;
            for (int draw = 0; draw < drawsInClass && !tree; ++draw) {
                tree = grow(classes.at(static_cast<std::size_t>(values[0])), sampling, tips, random, job);
            }
            return tree;
        });
}

std::optional<SimulatedTree> fromPrior(const std::string& name, const std::vector<double>& sampling, NodeId tips,
                                       Random& random, const Job& job) {
    const Model model = makeModel(name, {"1", "2"});
    std::optional<SimulatedTree> tree = model.simulate(model.drawParameters(random), sampling, tips, random, job);
    if (tree) {
        tree->speciation.clear();
    }
    return tree;
}

std::optional<SimulatedTree> growHistory(const std::string& name, const std::vector<double>& sampling, NodeId tips,
                                         Random& random, const Job& job) {
    if (name == "clads" || name == "protracted") {
        return fromPrior(name, sampling, tips, random, job);
    }
    const double epsilon = random.uniform(0, mostTurnover);
    if (name == "diversity") {
        return simulateFilling(epsilon, random.uniform(0, 8), sampling[0], tips, random, job);
    }
    if (name == "mass-extinction") {
        const double size = random.logUniform(0.25, 2);
        return simulateMassExtinction(epsilon, size, random.uniform(0.05, 0.4), sampling[0], tips, random, job);
    }
    std::optional<SimulatedTree> constant = simulateTree({{1}, {epsilon}, {0}, {0}}, sampling, tips, random, job);
    if (constant && name == "slowdown") {
        constant->tree = slowedDown(constant->tree, random.logUniform(2, 50));
    }
    return constant;
}

/// Every class is blurred alike, so that being unlike the plain models is no evidence for any of them.
std::optional<SimulatedTree> growWithTrait(const std::string& name, const std::vector<double>& sampling, NodeId tips,
                                           Random& random, const Job& job) {
    std::optional<SimulatedTree> grown;
    if (name == "bisse" || random.uniform() < 0.3) {
        grown = fromPrior(name, sampling, tips, random, job);
    } else {
        const double fullest = std::max(sampling.front(), sampling.back());
        const double larger = tips * 2 * fullest / (sampling.front() + sampling.back());
        grown = fromPrior(name == "cid2" && random.uniform() < 0.6 ? "clads" : name, {fullest},
                          static_cast<NodeId>(std::lround(larger)), random, job);
        if (grown) {
            grown->states = drawNeutralTrait(grown->tree, random);
            grown = sampledByState(*grown, sampling, tips, random);
        }
    }
    // Nobody asks about a trait that hardly varies.
    if (const double first = grown ? static_cast<double>(std::ranges::count(grown->states, onlyState(0))) : 0;
        std::min(first, tips - first) < std::max(1.0, 0.03 * tips)) {
        return std::nullopt;
    }
    return blurred(std::move(*grown), random);
}

} // namespace

Family scenariosFamily() {
    return {{mixtureEntry(
                 {.name = "scenario",
                  .title = "Six histories",
                  .summary = "Which of six histories the tree resembles; no trait",
                  .classes = {"constant", "slowdown", "diversity", "mass-extinction", "clads", "protracted"}},
                 "The six histories are equally likely, and extinction over speciation is uniform from 0 to 0.9. In a "
                 "slowdown both rates fall 2- to 50-fold. Under diversity the clade has filled from half to all of its "
                 "capacity. A mass extinction leaves 5% to 40% of the species. The models clads and protracted have "
                 "their own priors.",
                 growHistory),
             mixtureEntry(
                 {.name = "classifier",
                  .title = "Three kinds of trait",
                  .summary = "Whether rates are even, follow a trait, or vary apart from it; 2 states",
                  .minStates = 2,
                  .maxStates = 2,
                  .classes = {"bisse-null", "bisse", "cid2"}},
                 "The three classes are equally likely. They begin as the priors of their models, with trees of clads "
                 "among those of cid2. Most traits without an effect are drawn anew, as changing at splits, at uneven "
                 "rates or at a threshold. In all classes, rates may slow down, young or old splits may be missing, "
                 "ages may be imprecise and tips misscored. The rarer state has at least 3% of the tips.",
                 growWithTrait)},
            {}};
}

} // namespace ramify
