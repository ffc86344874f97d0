#include "rates/neural/examples.h"

#include "base/error.h"
#include "base/random.h"
#include "io/tree_set.h"
#include "rates/families/registry.h"
#include "rates/model/design.h"
#include "rates/neural/encode/cdv.h"
#include "rates/neural/outputs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace ramify {
namespace {

Design designFor(const std::string& model, const Recipe& recipe, const TrainingRange& range) {
    if (!modelInfo(model).standsAlone) {
        throw InputError(fmt::format("No network can be trained for the model {}. "
                                     "Use the likelihood for this model.",
                                     model));
    }
    Design design{makeModel(model, trainingLabels)};
    design.tips = range.tips;
    design.sampling = range.sampling;
    const bool hasTrait = !design.model.stateLabels().empty();
    // The paper's model has one sampling fraction.
    design.samplingPerState = hasTrait && range.samplingPerState && !design.paperPrior;
    design.unknownShare = hasTrait ? range.unknownShare : 0;
    if ((recipe.extinctionFraction && !design.paperPrior) ||
        ((recipe.speciationRatio || recipe.transitionRatio) && !(design.paperPrior && hasTrait))) {
        throw InputError(fmt::format("The model {} has no such range to choose. The extinction fraction can be set for "
                                     "bd and bisse-simple, and the two ratios for bisse-simple.",
                                     model));
    }
    if (auto& prior = design.paperPrior) {
        prior->extinctionFraction = recipe.extinctionFraction.value_or(prior->extinctionFraction);
        prior->speciationRatio = recipe.speciationRatio.value_or(prior->speciationRatio);
        prior->transitionRatio = recipe.transitionRatio.value_or(prior->transitionRatio);
    }
    validateDesign(design);
    return design;
}

class SimulatedExamples final : public Examples {
public:
    explicit SimulatedExamples(const Recipe& recipe) : m_seed(recipe.seed), m_heldOut(recipe.heldOut) {
        const Architecture& architecture = architectureNamed(recipe.architecture);
        TrainingRange& range = m_card.range = architecture.range;
        range.tips = recipe.tips.value_or(range.tips);
        range.sampling = recipe.sampling.value_or(range.sampling);
        for (const std::string& model : recipe.models) {
            m_designs.push_back(designFor(model, recipe, range));
        }
        const Design& first = m_designs.front();
        m_card.stateLabels = first.model.stateLabels();
        range.samplingPerState = first.samplingPerState;
        range.unknownShare = first.unknownShare;
        if (m_designs.size() > 1) {
            describeClasses(recipe.models);
        } else if (!first.model.info().classes.empty()) {
            m_card.mixture = first.model.name();
            m_card.classes = first.model.info().classes;
            m_card.prior = describeParameters(first);
        } else if (first.model.info().hiddenClasses > 1) {
            throw InputError(
                fmt::format("The hidden classes of {} have no fixed order, so a network cannot learn their "
                            "rates. Use the likelihood for this model.",
                            first.model.name()));
        } else {
            m_card.model = first.model.name();
            m_card.outputs = outputsOfModel(first.model, architecture.learnsQuantiles);
            m_card.prior = describeParameters(first);
            if (first.model.info().branchRates && architecture.isGraph) {
                m_card.branches = branchOutputs();
            }
        }
    }

    std::vector<SetEntry> block(Use use, std::size_t index, const Job& job) const override {
        const std::uint64_t seed = deriveSeed(deriveSeed(m_seed, static_cast<std::uint64_t>(use)), index);
        std::vector<SetEntry> entries;
        for (std::size_t model = 0; model < m_designs.size(); ++model) {
            Design design = m_designs[model];
            if (design.tips.high > 4 * design.tips.low) {
                const bool learning = use == Use::Training || use == Use::Validation;
                design.sizes = learning ? Design::Sizes::MostlySmall : Design::Sizes::LogUniform;
            }
            const std::size_t count = (model + 1) * blockSize / m_designs.size() - entries.size();
            for (SetEntry& entry : simulateDesign(design, count, deriveSeed(seed, model), job)) {
                if (m_designs.size() > 1) {
                    entry.truth = {static_cast<double>(model)};
                }
                entries.push_back(std::move(entry));
            }
        }
        Random random(seed, m_designs.size());
        random.shuffle(entries);
        return entries;
    }

    std::size_t blockCount(Use use) const override {
        const std::size_t blocks = (m_heldOut + blockSize - 1) / blockSize;
        if (use == Use::Validation) {
            return std::min<std::size_t>(blocks, 4);
        }
        return use == Use::Bootstrap ? 2 * blocks : blocks;
    }

private:
    void describeClasses(const std::vector<std::string>& models) {
        if (std::set(models.begin(), models.end()).size() < models.size()) {
            throw InputError("A classifier's models must all differ.");
        }
        for (const Design& design : m_designs) {
            if (design.model.stateLabels().empty() || !design.model.info().classes.empty() ||
                design.samplingPerState != m_card.range.samplingPerState) {
                throw InputError(
                    "A classifier's models must all describe the same data: a trait, sampled the same way.");
            }
            m_card.prior += fmt::format("{}: {} ", design.model.name(), describeParameters(design));
        }
        m_card.prior += "The models are equally likely.";
        m_card.classes = models;
    }

    std::vector<Design> m_designs;
    std::uint64_t m_seed;
    std::size_t m_heldOut;
};

constexpr std::size_t fewestSetTrees = 500;

/// A tree is kept as its CDV, which takes 5 bytes a tip.
struct StoredTree {
    std::vector<float> depths;
    std::vector<std::int8_t> states;
    /// The unit is the tree's mean branch length.
    double unit = 1;
    std::vector<double> sampling;
    std::vector<double> truth;
    std::vector<float> measurements;
};

StoredTree storeTree(const SetEntry& entry) {
    Cdv cdv = encodeCdv(entry.tree, entry.states);
    return {{cdv.depths.begin(), cdv.depths.end()},
            {cdv.states.begin(), cdv.states.end()},
            meanBranchLength(entry.tree),
            entry.sampling,
            entry.truth,
            {cdv.measurements.begin(), cdv.measurements.end()}};
}

SetEntry restoreTree(const StoredTree& stored, const std::vector<std::string>& labels) {
    Cdv cdv;
    for (const float depth : stored.depths) {
        cdv.depths.push_back(depth * stored.unit);
    }
    TipStates states{labels, {}};
    for (const std::int8_t state : stored.states) {
        states.tips.push_back(state == Cdv::uncertainState ? states.anyState() : onlyState(state - 1));
    }
    for (const float value : stored.measurements) {
        states.measurements.push_back({value});
    }
    return {decodeCdv(cdv), std::move(states), stored.sampling, stored.truth};
}

void widen(Range& range, double value) {
    range = {std::min(range.low, value), std::max(range.high, value)};
}

/// No column's power of time is guessed from its name, since a wrong guess would give wrong numbers silently.
std::vector<int> timePowers(const std::vector<std::string>& columns, const Recipe& recipe) {
    if (!recipe.rates && !recipe.ages.empty()) {
        throw InputError(
            "Name the set's columns that are rates as well as those that are ages, or say that there are none.");
    }
    std::vector<int> powers(columns.size());
    for (const auto& [names, power] :
         {std::pair(recipe.rates.value_or(std::vector<std::string>()), -1), std::pair(recipe.ages, 1)}) {
        for (const std::string& name : names) {
            const std::size_t column = std::find(columns.begin(), columns.end(), name) - columns.begin();
            if (column == columns.size() || powers[column] != 0) {
                throw InputError(fmt::format("'{}' is named twice, or is not one of the set's columns, which are: {}.",
                                             name, fmt::join(columns, ", ")));
            }
            powers[column] = power;
        }
    }
    return powers;
}

class SetExamples final : public Examples {
public:
    SetExamples(const Recipe& recipe, const Job& job) : m_seed(recipe.seed) {
        if (recipe.tips || recipe.sampling || recipe.extinctionFraction || recipe.speciationRatio ||
            recipe.transitionRatio) {
            throw InputError("A set brings its own ranges of tips, sampling and parameters, so none can be chosen.");
        }
        TreeSetReader set(setStem(recipe.set), job);
        const std::vector<std::string>& columns = set.parameters();
        if (columns.empty() || columns.size() > maxOutputs) {
            throw InputError({setStem(recipe.set).string() + ".tsv"},
                             fmt::format("needs 1 to {} columns of parameters beside sampling.", maxOutputs));
        }
        if (!set.scenarios().empty()) {
            throw InputError({setStem(recipe.set).string() + ".tsv"},
                             "names scenarios, and a network learns only numbers from a set.");
        }
        const std::vector<int> powers = timePowers(columns, recipe);
        m_card.range = {{HUGE_VAL, 0}, {HUGE_VAL, 0}};
        if (!recipe.rates) {
            m_card.range.branchLength = {HUGE_VAL, 0};
        }
        m_trees.reserve(set.size());
        while (set.position() < set.size()) {
            job.report(static_cast<double>(set.position()) / static_cast<double>(set.size()));
            for (const SetEntry& entry : set.next(blockSize, job.quiet())) {
                add(entry);
            }
        }
        checkFit(recipe);
        m_card.prior = fmt::format("As in the set {}, of {} trees.", recipe.set.filename().string(), m_trees.size());
        for (std::size_t column = 0; column < columns.size(); ++column) {
            addOutput(columns[column], powers[column]);
        }
        Random random(m_seed);
        random.shuffle(m_trees);
        m_heldOut = std::min(m_trees.size() / 10, std::max<std::size_t>(recipe.heldOut, 50));
    }

    std::vector<SetEntry> block(Use use, std::size_t index, const Job& /*job*/) const override {
        std::vector<SetEntry> entries;
        if (use == Use::Training) {
            Random random(m_seed, index + 1);
            const std::size_t first = 4 * m_heldOut;
            while (entries.size() < blockSize) {
                entries.push_back(
                    restoreTree(m_trees[first + random.below(m_trees.size() - first)], m_card.stateLabels));
            }
            return entries;
        }
        const std::size_t first = (static_cast<std::size_t>(use) - 1) * m_heldOut;
        for (std::size_t tree = index * blockSize; tree < std::min(m_heldOut, (index + 1) * blockSize); ++tree) {
            entries.push_back(restoreTree(m_trees[first + tree], m_card.stateLabels));
        }
        return entries;
    }

    std::size_t blockCount(Use use) const override {
        const std::size_t blocks = (m_heldOut + blockSize - 1) / blockSize;
        return use == Use::Validation ? std::min<std::size_t>(blocks, 4) : blocks;
    }

private:
    void add(const SetEntry& entry) {
        TrainingRange& range = m_card.range;
        m_card.stateLabels = entry.states.labels;
        m_card.measured = entry.states.isMeasured();
        widen(range.tips, entry.tree.tipCount());
        for (const double fraction : entry.sampling) {
            widen(range.sampling, fraction);
        }
        range.samplingPerState = range.samplingPerState || entry.sampling.front() != entry.sampling.back();
        range.unknownShare =
            std::max(range.unknownShare, static_cast<double>(unknownTips(entry.states)) / entry.tree.tipCount());
        m_trees.push_back(storeTree(entry));
        if (range.branchLength) {
            widen(*range.branchLength, m_trees.back().unit);
        }
    }

    void checkFit(const Recipe& recipe) const {
        const Location set{recipe.set.string()};
        if (m_trees.size() < fewestSetTrees) {
            throw InputError(set, fmt::format("this set has {} trees, and a network needs at least {}.", m_trees.size(),
                                              fewestSetTrees));
        }
        if (m_card.stateLabels.size() == 1) {
            throw InputError(
                set, "every tip of this set has the same state, so a network could learn nothing from its trait.");
        }
        if (!architectureNamed(recipe.architecture).isGraph && (m_card.measured || m_card.stateLabels.size() > 2)) {
            throw InputError(set, "this set's trait is a measurement or has over two states, which only gnn takes.");
        }
        if (!architectureNamed(recipe.architecture).learnsQuantiles &&
            (m_card.range.samplingPerState || m_card.range.unknownShare > 0)) {
            throw InputError(set,
                             "this set has unknown states or sampling per state, which only gnn and cnn-nodes take.");
        }
    }

    void addOutput(const std::string& name, int timePower) {
        Range seen{HUGE_VAL, -HUGE_VAL};
        for (const StoredTree& tree : m_trees) {
            widen(seen, tree.truth[m_card.outputs.size()]);
        }
        NetworkOutput& output = m_card.outputs.emplace_back();
        output.name = name;
        output.timePower = timePower;
        output.limits = seen;
        if (m_card.range.branchLength && seen.low > 0 && seen.high > 10 * seen.low) {
            // It may well be a rate or an age, whose logarithm follows that of the branch lengths.
            output.scale = NetworkOutput::Scale::Log;
        } else if (timePower != 0) {
            output.scale = seen.low > 0 ? NetworkOutput::Scale::Log : NetworkOutput::Scale::Asinh;
            output.limits = {seen.low >= 0 ? 0 : -HUGE_VAL, HUGE_VAL};
        }
    }

    /// After shuffling, each use but training takes m_heldOut trees, in the order of Use, and training the rest.
    std::vector<StoredTree> m_trees;
    std::size_t m_heldOut = 0;
    std::uint64_t m_seed;
};

} // namespace

std::unique_ptr<Examples> simulatedExamples(const Recipe& recipe) {
    return std::make_unique<SimulatedExamples>(recipe);
}

std::unique_ptr<Examples> setExamples(const Recipe& recipe, const Job& job) {
    return std::make_unique<SetExamples>(recipe, job);
}

void Examples::forEachBlock(Use use, const Job& job,
                            const std::function<void(const std::vector<SetEntry>&)>& visit) const {
    const std::size_t count = blockCount(use);
    for (std::size_t index = 0; index < count; ++index) {
        visit(block(use, index, job.quiet()));
        job.report(static_cast<double>(index + 1) / static_cast<double>(count));
    }
}

Observation observationOf(const SetEntry& entry) {
    return {entry.tree, entry.states, entry.sampling};
}

std::vector<Observation> observationsOf(const std::vector<SetEntry>& entries) {
    std::vector<Observation> observations;
    std::ranges::transform(entries, std::back_inserter(observations), observationOf);
    return observations;
}

double scaledTruth(const NetworkCard& card, const SetEntry& entry, std::size_t output) {
    const NetworkOutput& description = card.outputs[output];
    return description.toScale(entry.truth[output] * std::pow(meanBranchLength(entry.tree), -description.timePower));
}

} // namespace ramify
