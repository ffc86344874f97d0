#include "phylogeny/subsplit/tree_distribution.h"

#include "base/error.h"
#include "base/parallel.h"
#include "phylogeny/subsplit/subsplit_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

constexpr double sbnAlpha = 1e-4;
/// EM rests on a plateau for some 20 iterations before it improves, so it may not stop early.
constexpr int fewestEmIterations = 52;
constexpr int mostEmIterations = 1000;
/// EM ends when the trees' mean log probability rises by less than this. Where that mean is far below -10, as when no
/// two trees are alike, its sampling error is large, and the tolerance is a share of it.
constexpr double emTolerance = 1e-5;
/// The pairs of clades that CCD0 may try, which is about a minute's work.
constexpr double mostCladePairs = 2e9;

class SampleFrequencies : public TreeDistribution {
public:
    explicit SampleFrequencies(WeightedTopologies sample) : m_sample(std::move(sample)), m_sums(m_sample.size()) {
        std::partial_sum(m_sample.weights.begin(), m_sample.weights.end(), m_sums.begin());
    }

    double logProbability(const Topology& topology) const override {
        const std::int32_t found = m_sample.set->find(topology);
        return found == KeyIndex::absent ? logOfZero : std::log(m_sample.weights[found]);
    }

    Topology draw(Random& random) const override {
        return m_sample[std::ranges::lower_bound(m_sums, random.uniform() * m_sums.back()) - m_sums.begin()];
    }

    Topology mode() const override {
        return m_sample[std::ranges::max_element(m_sample.weights) - m_sample.weights.begin()];
    }

    std::optional<double> entropy() const override {
        double sum = 0;
        for (const double weight : m_sample.weights) {
            sum -= weight > 0 ? weight * std::log(weight) : 0;
        }
        return sum;
    }

    std::vector<double> supports(std::span<const KeyedClade> clades) const override {
        const CladeCounts counts(*m_sample.set, {});
        const std::vector<double> frequencies = counts.frequencies(m_sample.weights);
        std::vector<double> result;
        for (const KeyedClade& clade : clades) {
            const std::int32_t found = counts.index.find(clade.key);
            result.push_back(found == KeyIndex::absent ? 0 : std::min(frequencies[found], 1.0));
        }
        return result;
    }

private:
    WeightedTopologies m_sample;
    std::vector<double> m_sums;
};

class SubsplitDistribution : public TreeDistribution {
public:
    SubsplitDistribution(const WeightedTopologies& sample, TreeEstimator estimator, const Job& job)
        : m_network(sample.taxonCount(), estimator >= TreeEstimator::SbnSa), m_rooted(sample.rooted),
          m_everyRooting(!sample.rooted && estimator >= TreeEstimator::SbnSa) {
        if (estimator == TreeEstimator::Ccd0) {
            fitClades(sample, job);
        } else {
            fitSubsplits(sample, estimator, job);
        }
    }

    double logProbability(const Topology& topology) const override {
        const auto choices = choicesOf(topology, [&](const auto&... clades) { return m_network.find(clades...); });
        return logProbabilityOf(m_network, topology, m_everyRooting, choices);
    }

    Topology draw(Random& random) const override { return topologyFrom(m_network.draw(random), m_rooted); }
    Topology mode() const override { return topologyFrom(m_network.mode(), m_rooted); }

    std::optional<double> entropy() const override {
        return m_everyRooting ? std::nullopt : std::optional(m_network.entropy());
    }

    std::vector<double> supports(std::span<const KeyedClade> clades) const override {
        return m_network.supports(clades, m_rooted);
    }

private:
    std::vector<std::int32_t> choicesOf(const Topology& topology, const ChoiceLookup& lookup) const {
        return m_everyRooting ? unrootedChoices(topology, lookup) : rootedChoices(topology, lookup);
    }

    /// One half of any subsplit has the clade's lowest taxon, so only the clades that share it are tried.
    void fitClades(const WeightedTopologies& sample, const Job& job) {
        const CladeCounts counts(*sample.set, job);
        const std::vector<double> frequencies = counts.frequencies(sample.weights);
        std::vector<NodeId> lowest(frequencies.size());
        std::vector<std::vector<KeyedClade>> groups(sample.taxonCount());
        double pairs = 0;
        for (std::size_t index = 0; index < lowest.size(); ++index) {
            const auto& [clade, topology, node] = counts.entries[index];
            lowest[index] =
                clade.size == 1 ? node : lowest[counts.ofNodes[topology][sample[topology].children(node)[0]]];
            if (frequencies[index] > 0) {
                pairs += static_cast<double>(groups[lowest[index]].size());
                groups[lowest[index]].push_back(clade);
            }
        }
        if (pairs > mostCladePairs) {
            throw InputError(
                "the sample has too many different clades for ccd0. Use the estimator ccd, or fewer trees.");
        }
        const auto frequencyOf = [&](CladeKey key) {
            const std::int32_t found = counts.index.find(key);
            return found == KeyIndex::absent ? 0 : frequencies[found];
        };
        for (const std::vector<KeyedClade>& group : groups) {
            for (const KeyedClade& clade : group) {
                job.throwIfCancelled();
                for (const KeyedClade& half : group) {
                    if (half.size < clade.size && frequencyOf((clade - half).key) > 0) {
                        m_network.add({}, half, clade - half);
                    }
                }
            }
        }
        m_network.setCladeWeights(frequencyOf);
    }

    void fitSubsplits(const WeightedTopologies& sample, TreeEstimator estimator, const Job& job) {
        const bool iterates = m_everyRooting && estimator != TreeEstimator::SbnSa;
        const double rootings = m_everyRooting ? 2 * sample.taxonCount() - 3 : 1;
        std::vector<std::vector<std::int32_t>> kept(sample.size());
        std::vector<double> counts;
        for (std::size_t index = 0; index < sample.size(); ++index) {
            job.throwIfCancelled();
            if (sample.weights[index] == 0) {
                continue;
            }
            auto choices = choicesOf(sample[index], [&](const auto&... clades) { return m_network.add(clades...); });
            counts.resize(m_network.choiceCount());
            for (const std::int32_t choice : choices) {
                if (choice != SubsplitNetwork::noChoice) {
                    counts[choice] += sample.weights[index] / rootings;
                }
            }
            if (iterates) {
                kept[index] = std::move(choices);
            }
        }
        std::vector<double> prior = m_network.evenedCounts(counts);
        for (std::size_t choice = 0; choice < counts.size(); ++choice) {
            prior[choice] *= estimator == TreeEstimator::SbnEmAlpha ? sbnAlpha : 0;
            counts[choice] += prior[choice];
        }
        m_network.setCounts(counts);
        if (iterates) {
            maximise(sample, kept, prior, job);
        }
    }

    void maximise(const WeightedTopologies& sample, const std::vector<std::vector<std::int32_t>>& choices,
                  const std::vector<double>& prior, const Job& job) {
        // The blocks do not depend on the number of threads, and so neither do the sums.
        const std::size_t blocks = std::clamp<std::size_t>(sample.size() / 250, 1, 16);
        std::vector<std::vector<double>> counts(blocks);
        std::vector<double> objectives(blocks);
        double before = logOfZero;
        for (int iteration = 1; iteration <= mostEmIterations; ++iteration) {
            job.report(iteration / static_cast<double>(iteration + fewestEmIterations));
            parallelFor(blocks, job.quiet(), [&](std::size_t block) {
                counts[block].assign(prior.size(), 0);
                double sum = 0;
                for (std::size_t index = block; index < sample.size(); index += blocks) {
                    job.throwIfCancelled();
                    if (const double weight = sample.weights[index]; weight > 0) {
                        sum +=
                            weight * sumOverRootings(m_network, sample[index], choices[index], counts[block], weight);
                    }
                }
                objectives[block] = sum;
            });
            double objective = std::accumulate(objectives.begin(), objectives.end(), 0.0);
            for (std::int32_t choice = 0; choice < std::ssize(prior); ++choice) {
                objective += prior[choice] > 0 ? prior[choice] * m_network.logProbability(choice) : 0;
            }
            std::vector<double> sums = prior;
            for (const std::vector<double>& block : counts) {
                std::ranges::transform(sums, block, sums.begin(), std::plus());
            }
            m_network.setCounts(sums);

            if (iteration >= fewestEmIterations &&
                std::abs(objective - before) < emTolerance * std::max(1.0, -objective - 10)) {
                return;
            }
            before = objective;
        }
    }

    SubsplitNetwork m_network;
    bool m_rooted;
    /// A tree's probability is the sum over its rootings. Otherwise an unrooted tree counts as rooted on taxon 0.
    bool m_everyRooting;
};

} // namespace

std::unique_ptr<TreeDistribution> fitTreeDistribution(const WeightedTopologies& sample, TreeEstimator estimator,
                                                      const Job& job) {
    if (estimator == TreeEstimator::Srf) {
        return std::make_unique<SampleFrequencies>(sample);
    }
    return std::make_unique<SubsplitDistribution>(sample, estimator, job);
}

std::vector<double> logProbabilities(const TreeDistribution& distribution, const TopologySet& set, const Job& job) {
    std::vector<double> logs(set.all().size());
    parallelFor(logs.size(), job,
                [&](std::size_t index) { logs[index] = distribution.logProbability(set.all()[index]); });
    return logs;
}

TreeDivergence treeDivergence(std::span<const double> weights, std::span<const double> logFitted) {
    const double least = std::log(std::numeric_limits<double>::epsilon());
    TreeDivergence divergence;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        if (weights[index] > 0) {
            divergence.kl += weights[index] * (std::log(weights[index]) - std::max(logFitted[index], least));
            divergence.missed += logFitted[index] < least ? weights[index] : 0;
        }
    }
    return divergence;
}

} // namespace ramify
