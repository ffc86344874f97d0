// How often the default verdict credits a trait, by kind of trait.
//
// verdict_bench effects COUNT SEED         true effects, on simulated trees of 90 to 600 tips
// verdict_bench range-effects COUNT SEED   the same for ranges, and likewise measurement-effects
// verdict_bench KIND COUNT SEED TREES      neutral traits on the file's trees, at a sampling of 0.7
// verdict_bench set SET                    a set whose table has the columns scenario and sampling
// verdict_bench cost                       the time of the verdict over that of the comparison alone
//
// KIND is two-states, three-states, unknown (a third of the tips), sampled (one state half as well), ranges or
// measurements.
// Models are compared only where the neutral traits leave support possible. Each case's numbers go to standard error.

#include "cpu_time.h"
#include "data/dataset_series.h"
#include "data/measurements.h"
#include "io/table.h"
#include "neutral_kinds.h"
#include "rates/analysis/comparison.h"
#include "rates/analysis/trait_test.h"
#include "rates/analysis/verdict.h"
#include "rates/model/design.h"
#include "rates/process/survival_grid.h"

#include <fmt/core.h>

namespace {

using namespace ramify;

struct Case {
    std::string kind;
    Dataset data;
    std::vector<double> sampling;
};

bool hasEveryState(const TipStates& states) {
    return std::ranges::min(states.counts()) * 10 >= states.tips.size() - states.uncertainCount();
}

/// Speciation is two or three times as fast in one area.
Case rangeEffect(double factor, int tips, Random& random) {
    const double dispersal = 0.01 * std::pow(10, random.uniform());
    const Model model = makeModel("geosse", {"A", "AB", "B"});
    const std::vector sampling{std::array{1.0, 0.7, 0.5}[random.below(3)]};
    auto grown =
        model.simulate(std::array{0.1, 0.1 * factor, 0.1, 0.03, 0.03, dispersal, dispersal}, sampling, tips, random);
    const TipStates trait{model.stateLabels(), grown ? grown->states : std::vector<StateSet>(), {0, 2, 1}};
    return grown && hasEveryState(byArea(trait))
               ? Case{fmt::format("area-x{}", factor), {{}, grown->tree, trait, "trait", {}}, sampling}
               : Case();
}

/// Speciation steps up two or three times, and at least a tenth of the tips lie on each side of the step.
Case measurementEffect(double factor, int tips, Random& random) {
    const DiffusionRates rates{DiffusionRates::Shape::Sigmoid, 0.1, 0.1 * factor, 0, 4, 0.03, 0, 0.02};
    const std::vector sampling{std::array{1.0, 0.7, 0.5}[random.below(3)]};
    auto grown = SurvivalGrid(rates, sampling[0], 0.1, {{-8, 8}, 160, random.uniform(20, 70), 40})
                     .simulate(0.3 * random.normal() - 0.3, {tips / 1.2, tips * 1.2}, random);
    if (!grown) {
        return {};
    }
    const TipStates trait{.measurements = grown->measurements};
    const std::vector<double> values = trait.sortedValues();
    return values[values.size() / 10] < 0 && values[values.size() * 9 / 10] > 0
               ? Case{fmt::format("step-x{}", factor), {{}, grown->tree, trait, "trait", {}}, sampling}
               : Case();
}

Case effectOf(const std::string& kind, int tips, Random& random) {
    if (kind.starts_with("area") || kind.starts_with("step")) {
        return (kind.starts_with("area") ? rangeEffect : measurementEffect)(kind.back() - '0', tips, random);
    }
    const double change = 0.004 * std::pow(10, random.uniform());
    const std::map<std::string, std::vector<double>> effects{
        {"speciation-x1.5", {0.1, 0.15, 0.03, 0.03, change, change}},
        {"speciation-x2", {0.1, 0.2, 0.03, 0.03, change, change}},
        {"speciation-x3", {0.1, 0.3, 0.03, 0.03, change, change}},
        {"extinction", {0.1, 0.1, 0.075, 0.01, change / 2, change / 2}},
        {"x2-dead-end", {0.2, 0.1, 0.03, 0.03, 2 * change, 0.2 * change}},
        {"x2-with-hidden", {0.05, 0.1, 0.15, 0.3, 0.02, 0.02, 0.02, 0.02, change, change, 0.005}}};
    const std::vector<double>& values = effects.at(kind);
    const Model model = makeModel(values.size() > 6 ? "hisse" : "bisse", {"0", "1"});
    const std::vector sampling{std::array{1.0, 0.7, 0.5}[random.below(3)]};
    for (int attempt = 0; attempt < 20; ++attempt) {
        if (auto grown = model.simulate(values, sampling, tips, random);
            grown && hasEveryState(statesOf(model, grown->states))) {
            return {kind, {{}, grown->tree, statesOf(model, grown->states), "trait", {}}, sampling};
        }
    }
    return {};
}

Case someEffect(const std::string& kind, Random& random, int tips = 0) {
    for (;;) {
        if (Case each =
                effectOf(kind, tips > 0 ? tips : static_cast<int>(90 * std::pow(600 / 90.0, random.uniform())), random);
            !each.kind.empty()) {
            return each;
        }
    }
}

/// Leaves out half of the tips in state 0.
Case thinned(const Case& whole, Random& random) {
    const DatedTree& tree = whole.data.tree;
    Case part{whole.kind, {{}, {}, {whole.data.states.labels, {}}, "trait", {}}, {0.35, 0.7}};
    std::vector<NodeId> places;
    for (const StateSet tip : whole.data.states.tips) {
        const bool kept = tip != onlyState(0) || random.uniform() < 0.5;
        places.push_back(kept ? static_cast<NodeId>(part.data.states.tips.size()) : noNode);
        part.data.states.tips.insert(part.data.states.tips.end(), kept ? 1 : 0, tip);
    }
    std::vector<DatedTree::Split> splits;
    for (const auto& [children, age] : tree.splits()) {
        const std::array below{places[children[0]], places[children[1]]};
        places.push_back(std::ranges::max(below));
        if (std::ranges::min(below) != noNode) {
            places.back() = static_cast<NodeId>(part.data.states.tips.size() + splits.size());
            splits.push_back({below, age});
        }
    }
    part.data.tree = DatedTree(splits);
    return part;
}

Case neutralCase(const std::string& family, const std::string& kind, const std::vector<TreeOutcome>& trees,
                 Random& random) {
    const int states = family == "three-states" ? 3 : 2;
    for (;;) {
        const std::optional<Dataset>& source = trees[random.below(trees.size())].dataset;
        if (!source) {
            continue;
        }
        Case each{kind, {{}, source->tree, {{"0", "1", "2"}, {}}, "trait", {}}, {0.7}};
        TipStates& trait = each.data.states;
        NeutralKinds neutral(each.data.tree, states, random);
        if (family == "measurements") {
            trait = {};
            std::ranges::transform(neutral.drawMeasurements(kind), std::back_inserter(trait.measurements),
                                   [](double value) { return Measurement{value}; });
            return each;
        }
        if (family == "ranges") {
            trait.ranges = {0, 1, 2};
            std::ranges::transform(neutral.drawRanges(kind), std::back_inserter(trait.tips),
                                   [](int range) { return onlyState(range - 1); });
            if (4 * trait.counts()[2] < 3 * trait.tips.size() && hasEveryState(byArea(trait))) {
                return each;
            }
            continue;
        }
        trait.labels.resize(states);
        std::ranges::transform(neutral.draw(kind), std::back_inserter(trait.tips), onlyState);
        if (hasEveryState(trait)) {
            hideStates(trait, family == "unknown" ? trait.tips.size() / 3 : 0, random);
            return family == "sampled" ? thinned(each, random) : each;
        }
    }
}

std::vector<TreeOutcome> treesIn(const std::string& file) {
    DataSettings settings;
    settings.treeFile = file;
    settings.repair = true;
    return loadDatasets(settings, OneState::Allow, {});
}

std::vector<Case> casesOf(const std::vector<std::string>& arguments) {
    std::vector<Case> cases;
    if (arguments[0] == "set") {
        const Table table = parseDelimited(loadText(arguments.at(1) + ".tsv", {}), '\t', {});
        const auto cell = [&](std::size_t tree, const char* name) {
            const std::vector<std::string>& names = table.rows[0].cells;
            return table.rows.at(tree + 1).cells.at(std::ranges::find(names, name) - names.begin());
        };
        for (const TreeOutcome& tree : treesIn(arguments[1] + ".nwk.gz")) {
            cases.push_back(
                {cell(tree.index, "scenario"), tree.dataset.value(), {std::stod(cell(tree.index, "sampling"))}});
        }
        return cases;
    }
    const bool effects = arguments[0].ends_with("effects");
    std::vector<std::string> kinds(NeutralKinds::names.begin(), NeutralKinds::names.end());
    if (arguments[0] == "range-effects") {
        kinds = {"area-x2", "area-x3"};
    } else if (arguments[0] == "measurement-effects") {
        kinds = {"step-x2", "step-x3"};
    } else if (arguments[0] == "ranges") {
        kinds.assign(NeutralKinds::rangeNames.begin(), NeutralKinds::rangeNames.end());
    } else if (arguments[0] == "measurements") {
        kinds.assign(NeutralKinds::measurementNames.begin(), NeutralKinds::measurementNames.end());
    } else if (effects) {
        kinds = {"speciation-x1.5", "speciation-x2", "speciation-x3", "extinction", "x2-dead-end", "x2-with-hidden"};
    } else if (arguments[0] == "three-states") {
        kinds = {"mk-medium", "threshold", "at-splits", "misscored"};
    }
    const std::vector<TreeOutcome> trees = effects ? std::vector<TreeOutcome>() : treesIn(arguments.at(3));
    Random random(std::stoul(arguments.at(2)));
    for (const std::string& kind : kinds) {
        for (int index = 0; index < std::stoi(arguments[1]); ++index) {
            cases.push_back(effects ? someEffect(kind, random) : neutralCase(arguments[0], kind, trees, random));
        }
    }
    return cases;
}

EstimateSettings settingsOf(const Case& each) {
    return {.methods = {Method::MaximumLikelihood}, .sampling = {each.sampling}};
}

bool isSupported(const Case& each) {
    Dataset data = each.data;
    const bool measured = data.states.isMeasured();
    if (measured) {
        settleMeasurements(data, data.notes);
    }
    data = readyForRates(data, 1);
    const std::uint64_t seed = settingsOf(each).seed;
    const TraitTest test = measured ? testMeasurement(data.tree, data.states, seed, {})
                                    : testTrait(data.tree, byArea(data.states), each.sampling, seed, {});
    const bool possible = test.p <= (measured ? mostMeasurementP : mostTraitP);
    const Comparison comparison = possible ? compare(data, settingsOf(each), {}) : Comparison();
    fmt::print(
        stderr,
        "{} tips {} changes {} p {} ratio {:.3f} {:.3f} {:.3f} detectable {:.3f} second {} lead {:.2f} limit {}\n",
        each.kind, data.tree.tipCount(), test.changes, test.p, test.ratio, test.interval.low, test.interval.high,
        test.detectable, measured ? test.esSimP : test.fisseP, possible ? traitLead(comparison) : NAN,
        possible ? std::ranges::count(comparison.models[0].fit.atUpperLimit, true) : 0);
    return comparison.verdict == Comparison::Verdict::Supported;
}

void reportCost() {
    for (const int tips : {300, 5000}) {
        Random random(1);
        const Case each = someEffect("speciation-x2", random, tips);
        const double test = cpuSecondsOf([&] { testTrait(each.data.tree, each.data.states, each.sampling, 1, {}); });
        const double whole = cpuSecondsOf([&] { compare(each.data, settingsOf(each), {}); });
        fmt::print("{} tips: {:.2f} s, which is {:.2f} times the comparison without its neutral traits (target 1.5)\n",
                   tips, whole, whole / (whole - test));
    }
}

} // namespace

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.at(0) == "cost") {
        reportCost();
        return 0;
    }
    const std::vector<Case> cases = casesOf(arguments);
    std::vector<int> supported(cases.size());
    parallelFor(cases.size(), {}, [&](std::size_t index) { supported[index] = isSupported(cases[index]) ? 1 : 0; });
    std::map<std::string, std::array<int, 2>> tallies;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        for (const std::string& kind : {cases[index].kind, std::string("~ all")}) {
            tallies[kind][0] += supported[index];
            ++tallies[kind][1];
        }
    }
    for (const auto& [kind, tally] : tallies) {
        fmt::print("{:20} supported for {:3} of {:4}, {:.1f}%\n", kind, tally[0], tally[1],
                   100.0 * tally[0] / tally[1]);
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
