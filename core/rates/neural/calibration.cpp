#include "rates/neural/calibration.h"

#include "base/parallel.h"
#include "numeric/quantile.h"
#include "numeric/statistics.h"
#include "rates/neural/encode/cdv.h"
#include "rates/neural/encode/statistics.h"
#include "rates/neural/importance.h"
#include "rates/neural/network.h"
#include "rates/neural/scores.h"

#include <boost/math/tools/minima.hpp>

namespace ramify {
namespace {

/// With fewer trees than this in a size band, its 95% quantile would be too uncertain.
constexpr std::size_t treesPerBand = 1000;
/// So many branches of each kind stand for a tree, so that every tree counts alike.
constexpr int branchesPerTree = 16;
/// Permutation importance is measured on up to this many trees, of up to this many tips.
constexpr std::size_t importanceTrees = 1024;
constexpr double importanceTips = 1000;

using Use = Examples::Use;

/// There is about one band for each threefold in size.
std::vector<double> sizeBandsOf(const Range& tips, std::size_t trees) {
    const auto wanted = static_cast<std::size_t>(std::log(tips.high / tips.low) / std::log(3.0));
    const std::size_t count = std::max<std::size_t>(1, std::min(wanted, trees / treesPerBand));
    std::vector<double> bands;
    for (std::size_t band = 1; band <= count; ++band) {
        bands.push_back(std::round(
            tips.low * std::pow(tips.high / tips.low, static_cast<double>(band) / static_cast<double>(count))));
    }
    return bands;
}

void appendRow(Array& table, const std::vector<double>& row) {
    table.values.insert(table.values.end(), row.begin(), row.end());
    table.shape = {std::ssize(table.values) / std::ssize(row), std::ssize(row)};
}

/// Only trees whose states are all known count, because hiding some changes the states' statistics.
void keepStatistics(Bundle& bundle, const std::vector<SetEntry>& entries, const Job& job) {
    const std::size_t wanted = bundle.card.sizeBands.size() > 1 ? 3000 : 2000;
    const std::size_t kept = bundle.statistics.shape.empty() ? 0 : bundle.statistics.shape[0];
    std::vector<const SetEntry*> chosen;
    for (const SetEntry& entry : entries) {
        const bool allKnown = entry.states.uncertainCount() == 0 || !bundle.card.isSymmetric();
        if (allKnown && kept + chosen.size() < wanted) {
            chosen.push_back(&entry);
        }
    }
    std::vector<std::vector<double>> rows(chosen.size());
    parallelFor(rows.size(), job,
                [&](std::size_t row) { rows[row] = checkedStatistics(bundle.card, observationOf(*chosen[row])); });
    for (const std::vector<double>& row : rows) {
        appendRow(bundle.statistics, row);
    }
}

void keepErrors(Bundle& bundle, const Network& network, const Examples& examples, const Job& job) {
    examples.forEachBlock(Use::Bootstrap, job, [&](const std::vector<SetEntry>& entries) {
        const auto answers = network.rawAnswers(observationsOf(entries), false, job.quiet());
        for (std::size_t tree = 0; tree < entries.size(); ++tree) {
            std::vector<double> row = bootstrapPlace(bundle.card, observationOf(entries[tree]));
            for (std::size_t output = 0; output < answers[tree].outputs.size(); ++output) {
                row.insert(row.end(),
                           {answers[tree].outputs[output].value, scaledTruth(bundle.card, entries[tree], output)});
            }
            appendRow(bundle.errors, row);
        }
    });
}

/// One output said this on one tree. The truth is on the output's scale.
struct CalibrationCase {
    std::size_t band = 0;
    RawEstimate estimate;
    double truth = 0;
};

struct CalibrationCases {
    /// These go by output, the branches' last.
    std::vector<std::vector<CalibrationCase>> outputs;
    /// These go by tree. Only a classifier has logits.
    std::vector<std::vector<RawEstimate>> logits{};
    std::vector<Represented> represented{};
};

Represented inItsClass(Represented tree, const NetworkCard& card, const SetEntry& entry) {
    tree.group = card.isClassifier() ? static_cast<std::size_t>(entry.truth[0]) : 0;
    return tree;
}

/// The tips come first, and then the inner branches, of which a tree of two tips has none.
std::array<NodeId, 2> branchesOfKind(const DatedTree& tree, std::size_t kind) {
    return kind == 0 ? std::array{0, tree.tipCount()} : std::array{tree.tipCount(), tree.root()};
}

CalibrationCases calibrationCases(Bundle& bundle, const Network& network, const Examples& examples, const Job& job) {
    const NetworkCard& card = bundle.card;
    CalibrationCases cases{std::vector<std::vector<CalibrationCase>>(card.outputs.size() + card.branches.size())};
    Random random(card.seed);
    examples.forEachBlock(Use::Calibration, job, [&](const std::vector<SetEntry>& entries) {
        keepStatistics(bundle, entries, job.quiet());
        auto entry = entries.begin();
        for (const RawAnswer& answer : network.rawAnswers(observationsOf(entries), true, job.quiet())) {
            const std::size_t band = card.bandOf(entry->tree.tipCount());
            for (std::size_t output = 0; output < card.outputs.size(); ++output) {
                cases.outputs[output].push_back({band, answer.outputs[output], scaledTruth(card, *entry, output)});
            }
            const double unit = meanBranchLength(entry->tree);
            for (std::size_t kind = 0; kind < card.branches.size(); ++kind) {
                const auto [first, end] = branchesOfKind(entry->tree, kind);
                for (int drawn = 0; drawn < branchesPerTree && first < end; ++drawn) {
                    const std::size_t node = first + random.below(end - first);
                    cases.outputs[card.outputs.size() + kind].push_back(
                        {band, answer.branches[node], std::log(entry->speciation[node] * unit)});
                }
            }
            cases.logits.insert(cases.logits.end(), card.isClassifier() ? 1 : 0, answer.outputs);
            cases.represented.push_back(inItsClass(answer.represented, card, *entry++));
        }
    });
    return cases;
}

/// In split conformal prediction, an output's factor is the 95% quantile of how far each interval had to be stretched
/// to reach its truth. Mirrored outputs share theirs. A band with few trees goes by all the trees.
void calibrateOutput(NetworkOutput& output, std::size_t bands, const std::vector<CalibrationCase>& own,
                     const std::vector<CalibrationCase>& mirrored) {
    for (std::size_t band = 0; band < bands; ++band) {
        const bool few = std::ranges::count(own, band, &CalibrationCase::band) < 200;
        std::vector<double> stretches;
        std::vector<double> truths;
        for (std::size_t index = 0; index < own.size(); ++index) {
            if (few || own[index].band == band) {
                for (const auto& [caseBand, estimate, truth] : {own[index], mirrored[index]}) {
                    const double miss = truth - estimate.middle;
                    stretches.push_back(
                        std::abs(miss) /
                        std::max(miss > 0 ? estimate.high - estimate.middle : estimate.middle - estimate.low, 1e-12));
                    truths.push_back(truth);
                }
            }
        }
        std::ranges::sort(stretches);
        std::ranges::sort(truths);
        const double trees = static_cast<double>(stretches.size()) / 2;
        output.widening.push_back(
            own.empty() ? 1 : std::max(1e-6, quantileOfSorted(stretches, std::min(1.0, 0.95 * (trees + 1) / trees))));
        output.prior.push_back(own.empty() ? Range()
                                           : Range{quantileOfSorted(truths, 0.025), quantileOfSorted(truths, 0.975)});
        output.coverage.push_back(0);
    }
}

double bestTemperature(const CalibrationCases& cases) {
    const auto crossEntropy = [&](double temperature) {
        double sum = 0;
        for (std::size_t tree = 0; tree < cases.logits.size(); ++tree) {
            sum -= std::log(classProbabilities(cases.logits[tree], temperature)[cases.represented[tree].group]);
        }
        return sum;
    };
    return boost::math::tools::brent_find_minima(crossEntropy, 0.2, 5.0, 20).first;
}

/// Fills in the card's errors and importance, and returns the test trees' representations.
std::vector<Represented> measure(NetworkCard& card, const Network& network, const Examples& examples, const Job& job) {
    std::vector<Represented> represented;
    std::vector<SetEntry> small;
    std::vector<double> treesInBand(card.sizeBands.size());
    ClassScore classes;
    examples.forEachBlock(Use::Test, job, [&](const std::vector<SetEntry>& entries) {
        auto entry = entries.begin();
        for (const Prediction& prediction : network.predict(observationsOf(entries), true, job.quiet())) {
            const std::size_t band = card.bandOf(entry->tree.tipCount());
            ++card.testTrees;
            ++treesInBand[band];
            const auto add = [&](NetworkOutput& output, double error, double covered) {
                output.meanAbsoluteError += (error - output.meanAbsoluteError) / static_cast<double>(card.testTrees);
                output.coverage[band] += (covered - output.coverage[band]) / treesInBand[band];
            };
            for (std::size_t index = 0; index < card.outputs.size(); ++index) {
                add(card.outputs[index], std::abs(prediction.values[index] - entry->truth[index]),
                    prediction.intervals[index].contains(entry->truth[index]) ? 1 : 0);
            }
            for (std::size_t kind = 0; kind < card.branches.size(); ++kind) {
                const auto [first, end] = branchesOfKind(entry->tree, kind);
                const BranchScore score =
                    scoreBranches(prediction.speciation, prediction.speciationIntervals, entry->speciation, first, end);
                add(card.branches[kind], score.absoluteError, score.coverage);
            }
            if (card.isClassifier()) {
                classes.add(prediction.values, static_cast<std::size_t>(entry->truth[0]));
            }
            if (small.size() < importanceTrees &&
                entry->tree.tipCount() <= std::max(importanceTips, 2 * card.range.tips.low)) {
                small.push_back(*entry);
            }
            represented.push_back(inItsClass(prediction.represented, card, *entry++));
        }
    });
    if (card.isClassifier()) {
        card.accuracy = classes.accuracy();
        card.calibrationError = classes.calibrationError();
    }
    card.importance = permutationImportance(network.bundle(), small, job);
    return represented;
}

/// Keeps the `share` of the items with the least distance, but no fewer than a 95% interval needs.
template <typename Item>
void keepClosest(std::vector<std::pair<double, Item>>& items, double share) {
    const auto wanted = static_cast<std::size_t>(share * static_cast<double>(items.size()));
    const std::size_t kept = std::min(items.size(), std::max<std::size_t>(200, wanted));
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(kept) - 1, items.end());
    items.resize(kept);
}

} // namespace

std::vector<std::string> checkedNames(const NetworkCard& card) {
    std::vector<std::string> names =
        statisticNames(card.isSymmetric() ? std::vector<std::string>{"commoner", "rarer"} : card.stateLabels);
    if (card.measured) {
        append(names, {"trait_mean", "trait_sd"});
    }
    return names;
}

std::vector<double> checkedStatistics(const NetworkCard& card, const Observation& observation) {
    const TipStates noTrait;
    std::vector<double> values =
        summaryStatistics(observation.tree, card.stateLabels.empty() ? noTrait : observation.states);
    if (card.isSymmetric()) {
        const auto states = std::span(values).last<4>();
        if (std::pair(states[0], states[2]) < std::pair(states[1], states[3])) {
            std::swap(states[0], states[1]);
            std::swap(states[2], states[3]);
        }
    }
    if (card.measured) {
        const std::vector<double> known = observation.states.sortedValues();
        append(values, {meanOf(known), std::sqrt(varianceOf(known))});
    }
    const std::vector<double>& sampling = observation.sampling;
    values.insert(values.begin(),
                  {static_cast<double>(observation.tree.tipCount()), std::sqrt(sampling.front() * sampling.back())});
    return values;
}

void calibrateAndMeasure(Bundle& bundle, const Examples& examples, Device device, const Job& job) {
    NetworkCard& card = bundle.card;
    card.sizeBands = sizeBandsOf(card.range.tips, examples.blockCount(Use::Calibration) * Examples::blockSize);
    if (layoutOf(card).head == Layout::Head::Median) {
        keepErrors(bundle, Network(bundle, device), examples, job.part(0, 0.4, "Recording the network's errors"));
    }
    const Network uncalibrated(bundle, device);
    const CalibrationCases cases = calibrationCases(bundle, uncalibrated, examples, job.part(0.4, 0.7, "Calibrating"));
    for (std::size_t output = 0; output < card.outputs.size(); ++output) {
        calibrateOutput(card.outputs[output], card.sizeBands.size(), cases.outputs[output],
                        cases.outputs[uncalibrated.rules().mirror(output).index]);
    }
    for (std::size_t kind = 0; kind < card.branches.size(); ++kind) {
        const std::vector<CalibrationCase>& own = cases.outputs[card.outputs.size() + kind];
        calibrateOutput(card.branches[kind], card.sizeBands.size(), own, own);
    }
    if (card.isClassifier()) {
        card.temperature = bestTemperature(cases);
    }
    const auto tested = measure(card, Network(bundle, device), examples, job.part(0.7, 1, "Measuring the errors"));
    bundle.representation = fitRepresentation(card, cases.represented, tested);
}

std::vector<double> bootstrapPlace(const NetworkCard& card, const Observation& observation) {
    std::vector<double> place{static_cast<double>(observation.tree.tipCount()), observation.sampling[0]};
    if (!card.stateLabels.empty()) {
        const std::vector<std::size_t> counts = observation.states.counts();
        place.push_back(std::log1p(counts[0]) - std::log1p(counts[1]));
    }
    return place;
}

std::vector<Range> bootstrapIntervals(const NetworkCard& card, const Array& errors, const OutputRules& rules,
                                      const Observation& observation, const std::vector<double>& estimates) {
    const std::vector<double> place = bootstrapPlace(card, observation);
    std::vector<std::pair<double, const float*>> rows;
    for (std::size_t start = 0; start < errors.values.size(); start += errors.shape[1]) {
        rows.emplace_back(std::abs(errors.values[start] - place[0]), &errors.values[start]);
    }
    keepClosest(rows, 0.5);
    for (auto& [distance, row] : rows) {
        distance = std::abs(row[1] - place[1]);
    }
    keepClosest(rows, 0.25);

    // Each simulation also stands for itself with the labels swapped (true), so that the intervals swap exactly.
    const bool hasTrait = !card.stateLabels.empty();
    std::vector<std::pair<double, std::pair<const float*, bool>>> labelled;
    for (const auto& [distance, row] : rows) {
        labelled.push_back({hasTrait ? std::abs(row[2] - place[2]) : 0, {row, false}});
        if (card.isSymmetric()) {
            labelled.push_back({std::abs(row[2] + place[2]), {row, true}});
        }
    }
    keepClosest(labelled, hasTrait ? 0.25 : 1);

    std::vector<Range> intervals;
    for (std::size_t output = 0; output < estimates.size(); ++output) {
        std::vector<std::pair<double, double>> misses;
        for (const auto& [distance, simulation] : labelled) {
            const auto [column, sign] = simulation.second ? rules.mirror(output) : OutputRules::Mirror{output, 1};
            const float* estimateAndTruth = simulation.first + place.size() + 2 * column;
            const double estimate = sign * estimateAndTruth[0];
            misses.emplace_back(std::abs(estimate - estimates[output]), sign * estimateAndTruth[1] - estimate);
        }
        keepClosest(misses, hasTrait ? 0.3 : 0.12);
        const std::vector<double> sorted = sortedOver(misses, [](const auto& miss) { return miss.second; });
        intervals.push_back(
            {estimates[output] + quantileOfSorted(sorted, 0.025), estimates[output] + quantileOfSorted(sorted, 0.975)});
    }
    return intervals;
}

} // namespace ramify
