#include "data/dataset.h"

#include "base/wording.h"
#include "data/preparation.h"
#include "io/remedies.h"
#include "tree/dating.h"

#include <algorithm>
#include <span>
#include <utility>

namespace ramify {
namespace {

/// Such splits take no time, so a likelihood grows without end as they come to outnumber the rest.
void refuseSplitsAtPresent(const Dataset& dataset) {
    const DatedTree& tree = dataset.tree;
    std::vector<std::string> tips;
    NodeId node = tree.tipCount();
    for (; tree.age(node) <= instantShare * tree.crownAge(); ++node) {
        for (const NodeId child : tree.children(node)) {
            if (tree.isTip(child)) {
                tips.push_back(tree.label(child));
            }
        }
    }
    if (const NodeId count = node - tree.tipCount(); count > 1 && 10 * count > tree.tipCount() - 1) {
        throw InputError(
            {dataset.settings.treeFile.string()},
            "{} of the tree's {} splits have age 0, among {}, and would make speciation look far faster than it is. "
            "Such tips are often samples of one species: drop all but one of each{}, or date the tree again.",
            count, tree.tipCount() - 1, listed(tips), remedy::drop);
    }
}

/// This is in splits per lineage per million years. Only the youngest radiations, such as the cichlids of a lake, go
/// faster, but nearly every tree in substitutions or in 100 Myr does.
constexpr double fastestUsualRate = 5;
/// In units of 100 Myr, a crown above this would be older than any clade whose species are studied.
constexpr double oldestMcmctreeCrown = 10;

/// Splits per unit of branch length: over the whole tree or, if that is more, since the middle one of at least twenty
/// splits. Where extinction is high, only the young splits show the rate of speciation.
double splitRateOf(const DatedTree& tree) {
    const auto tips = static_cast<double>(tree.tipCount());
    const std::size_t young = tree.splits().size() / 2;
    double length = (tips - static_cast<double>(young)) * tree.splits()[young].age;
    for (const DatedTree::Split& split : std::span(tree.splits()).first(young)) {
        length += split.age;
    }
    return std::max((tips - 2) / tree.totalLength(), young < 10 ? 0 : static_cast<double>(young) / length);
}

} // namespace

void readAsStates(DataSettings& settings) {
    settings.ranges.clear();
    settings.areas.clear();
    settings.continuous = settings.logarithm = false;
    settings.error.clear();
    settings.cuts.clear();
}

Dataset loadDataset(const DataSettings& settings, const Job& job) {
    const TreeFile trees = loadTreeFile(settings.treeFile, job.part(0, 0.5, "Reading the tree"));
    const auto index = chosenTree(trees, settings);
    if (!index) {
        throw InputError(
            unchosenTreeObstacle(trees, surveyTrees(trees, job.part(0.5, 1, "Reading the trees"))).message);
    }
    std::optional<TraitTable> table;
    if (!settings.traitFile.empty()) {
        table = loadTraitTable(settings, trees.tree(*index).tree.labels, job.part(0.5, 1, "Reading the traits"));
    }
    return datasetOf(prepareTree(trees, *index, table ? &*table : nullptr, settings));
}

Dataset readyForRates(Dataset dataset, std::uint64_t seed) {
    if (std::exchange(dataset.ready, true)) {
        return dataset;
    }
    refuseSplitsAtPresent(dataset);
    checkTimeUnit(dataset);
    if (SpreadTree spread = spreadStackedSplits(dataset.tree, seed); spread.moved > 0) {
        dataset.tree = std::move(spread.tree);
        dataset.notes.push_back(say(
            "Splits at one instant would look like a burst of speciation, so {} spread down to the next younger node, "
            "at random with seed {}. Another seed shows how much that matters.",
            counted(spread.moved, "split on a branch of length 0 was", "splits on branches of length 0 were"), seed));
        dataset.spreadSplits = spread.moved;
    }
    return dataset;
}

std::optional<double> megayearsIn(const std::string& unit) {
    static const std::vector<std::pair<double, std::vector<std::string_view>>> units{
        {1e3, splitAt("ga gy gya gyr byr billion", " ")},
        {1, splitAt("ma my mya myr mybp megayear million mill mio millionen millone", " ")},
        {1e-3, splitAt("ka ky kya kyr thousand", " ")},
        {1e-6, splitAt("y yr ybp year", " ")}};
    std::string key = nameKey(unit);
    std::erase(key, '.');
    // "M years" and "k yr" are not years.
    if (key.size() > 2 && key.substr(1, 2) == " y") {
        key = {key[0], 'y'};
    }
    // A unit such as "100 Myr" is the user's own account of the scale.
    if (key.find_first_of("0123456789") != std::string::npos || key.starts_with("hundred")) {
        return std::nullopt;
    }
    for (const auto& [megayears, names] : units) {
        for (std::string_view word : splitAt(key, " (),")) {
            word.remove_suffix(word.ends_with('s') ? 1 : 0);
            if (std::ranges::count(names, word) > 0) {
                return megayears;
            }
        }
    }
    return std::nullopt;
}

void checkTimeUnit(const Dataset& dataset) {
    const DatedTree& tree = dataset.tree;
    const std::string& unit = dataset.settings.timeUnit;
    const std::optional<double> megayears = megayearsIn(unit);
    if (!megayears) {
        return;
    }
    const std::string crown = fmt::format("{:.4g} {}", tree.crownAge(), unit);
    if (tree.crownAge() * *megayears > earthAge) {
        throw InputError(say("the tree's crown age is {}, which is older than the Earth. Its branch lengths are "
                             "probably in another unit, such as years. Name that one.",
                             crown));
    }
    if (dataset.settings.timeScale) {
        return;
    }
    const auto refusal = [&](const std::string& cause, std::string_view factor) {
        return InputError({dataset.settings.treeFile.string()},
                          "{} Give the time scale{}: {}, or 1 if the crown age really is {}.", cause, remedy::timeScale,
                          factor, crown);
    };
    if (dataset.lengthUnit == LengthUnit::Substitutions) {
        throw refusal(fmt::format("the file's branch lengths are in substitutions per site, not in {}.", unit),
                      "1 over the clock rate");
    }
    if (dataset.lengthUnit == LengthUnit::Mcmctree && *megayears == 1 && tree.crownAge() < oldestMcmctreeCrown) {
        throw refusal("the tree is from MCMCTree, whose ages are mostly in units of 100 Myr.", "100 if they are");
    }
    if (const double rate = splitRateOf(tree) / *megayears; rate > fastestUsualRate) {
        throw refusal(
            fmt::format("in {}, each lineage of this tree would split {:.3g} times in a million years, which is all "
                        "but unheard of. Its branch lengths are probably substitutions per site, or in a larger unit.",
                        unit, rate),
            "1 over the clock rate for substitutions, 100 for units of 100 Myr");
    }
}

} // namespace ramify
