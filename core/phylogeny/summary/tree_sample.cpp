#include "phylogeny/summary/tree_sample.h"

#include "base/wording.h"
#include "io/remedies.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

/// A tree without a mark is unrooted if its first branching has more than two branches.
bool hasRoot(const TreeRecord& record, const Tree& tree) {
    if (record.rooting != Rooting::Unstated) {
        return record.rooting == Rooting::Rooted;
    }
    std::vector<NodeId> childCounts(tree.nodeCount());
    for (NodeId node = 0; node < tree.root(); ++node) {
        ++childCounts[tree.parents[node]];
    }
    return *std::find_if(childCounts.rbegin(), childCounts.rend(), [](NodeId count) { return count > 1; }) == 2;
}

/// MrBayes rounds each tree's share of the run to millionths, which is far off for a long run's rare trees, and KL
/// depends on those. This is the run's length, if whole counts that begin at 1 give exactly these weights.
std::optional<double> countBehindWeights(std::span<const TreeSample::Member> trees) {
    constexpr double million = 1e6;
    std::map<double, double, std::greater<>> treesByMillionths;
    for (const TreeSample::Member& tree : trees) {
        const double millionths = std::round(tree.weight * million);
        if (millionths < 1 || millionths > million || std::abs(tree.weight * million - millionths) > 1e-6) {
            return std::nullopt;
        }
        ++treesByMillionths[millionths];
    }
    const double least = treesByMillionths.rbegin()->first;
    const auto longest = static_cast<int>(std::min(million, million / (least - 0.5)));
    for (auto length = static_cast<int>(std::ceil(million / (least + 0.5))); length <= longest; ++length) {
        double total = 0;
        const bool fits = std::ranges::all_of(treesByMillionths, [&](const auto& entry) {
            const double count = std::round(entry.first * length / million);
            total += count * entry.second;
            return std::abs(count * million / length - entry.first) <= 0.5;
        });
        if (fits && total == length) {
            return total;
        }
    }
    return std::nullopt;
}

class SampleReader {
public:
    explicit SampleReader(const SampleReading& reading) : m_reading(reading) {
        if (reading.like != nullptr) {
            setTaxa(reading.like->taxa, reading.like->rooted);
            m_reading.unrooted = !reading.like->rooted;
        }
    }

    /// The file is one of `files`, which are taken to be alike in size.
    void read(const TreeFile& file, std::size_t files, const Job& job) {
        const std::size_t firstRun = m_sample.runs.size();
        if (firstRun > 0 && file.hasRelativeAges() != m_sample.relativeAges && m_reading.like == nullptr) {
            throw InputError({file.name()},
                             "cannot be pooled with the first file, as only one of them has relative ages.");
        }
        m_sample.relativeAges = file.hasRelativeAges();
        m_sample.inputs.push_back(file.input());
        const bool weighted = file.isWeighted();
        m_weighted = m_weighted || weighted;
        const TreeSelection kept = afterBurnIn(file, m_reading.burnIn);
        m_sample.runs.insert(m_sample.runs.end(), kept.runs.begin(), kept.runs.end());
        const std::size_t firstTree = m_sample.trees.size();
        for (const std::size_t index : kept.indices) {
            job.report(static_cast<double>(index) / static_cast<double>(file.size()));
            add(file, index, firstRun + file.record(index).run);
            if (m_sample.trees.size() == 1) {
                const auto tips = static_cast<double>(files * kept.indices.size() * m_sample.taxa.size());
                job.foresee(m_sample.rooted ? Cost{1e-6 * tips, 80 * tips} : Cost{5e-6 * tips, 130 * tips});
            }
        }
        const auto added = std::span(m_sample.trees).subspan(firstTree);
        if (const auto count = weighted ? countBehindWeights(added) : std::nullopt) {
            for (TreeSample::Member& tree : added) {
                tree.weight = std::round(tree.weight * *count);
            }
        }
        for (const Text& note : file.notes()) {
            m_sample.notes.emplace_back(say("{}: {}", file.input().name, note)).pattern = note.pattern;
        }
        append(m_sample.notes, kept.notes);
    }

    TreeSample finish() && {
        std::vector<double> totals(m_sample.runs.size());
        for (const TreeSample::Member& tree : m_sample.trees) {
            totals[tree.run] += tree.weight;
        }
        for (std::size_t run = 0; run < totals.size(); ++run) {
            if (totals[run] == 0 || !std::isfinite(totals[run])) {
                throw InputError({m_sample.runs[run].name}, "has no tree left with a usable weight above 0.");
            }
        }
        if (m_weighted) {
            for (TreeSample::Member& tree : m_sample.trees) {
                tree.weight /= totals[tree.run];
            }
        }
        if (m_weighted && totals.size() > 1) {
            m_sample.notes.emplace_back("Weights do not tell how long a run was, so each run counts equally.");
        }
        return std::move(m_sample);
    }

private:
    [[noreturn]] static void refuse(const TreeFile& file, std::size_t index, const Text& cause) {
        throw InputError({file.name(), file.record(index).span.line}, "tree {} {}", index + 1, cause);
    }

    void setTaxa(std::vector<std::string> taxa, bool rooted) {
        std::ranges::sort(taxa);
        for (NodeId taxon = 0; taxon < std::ssize(taxa); ++taxon) {
            const NodeId number = m_numbers.emplace(taxonKey(taxa[taxon]), taxon).first->second;
            m_numbers.emplace(taxa[taxon], number);
        }
        m_sample.taxa = std::move(taxa);
        m_sample.rooted = rooted;
    }

    std::vector<NodeId> taxaOfTips(const TreeFile& file, std::size_t index, const Tree& tree) const {
        std::vector<NodeId> taxa;
        std::vector<bool> met(m_sample.taxa.size());
        std::vector<std::string> extra;
        for (const std::string& label : tree.labels) {
            auto found = m_numbers.find(label);
            found = found == m_numbers.end() ? m_numbers.find(taxonKey(label)) : found;
            if (found == m_numbers.end()) {
                extra.push_back(label);
            } else if (met[found->second]) {
                refuse(file, index, fmt::format("has two tips named {}. Give each its own name.", excerpt(label)));
            } else {
                met[found->second] = true;
                taxa.push_back(found->second);
            }
        }
        if (extra.empty() && taxa.size() == met.size()) {
            return taxa;
        }
        std::vector<std::string> missing;
        for (std::size_t taxon = 0; taxon < met.size(); ++taxon) {
            if (!met[taxon]) {
                missing.push_back(m_sample.taxa[taxon]);
            }
        }
        refuse(file, index,
               fmt::format("has other taxa than the sample's first tree: it {}{}{}. All trees must have the same taxa.",
                           extra.empty() ? "" : "adds " + listed(extra),
                           extra.empty() || missing.empty() ? "" : ", and ",
                           missing.empty() ? "" : "lacks " + listed(missing)));
    }

    void add(const TreeFile& file, std::size_t index, std::size_t run) {
        const Tree tree = file.tree(index).tree;
        if (tree.tipCount() < 3) {
            refuse(file, index, "has fewer than 3 tips, so there is nothing to summarise.");
        }
        const bool rooted = !m_reading.unrooted && hasRoot(file.record(index), tree);
        if (m_sample.taxa.empty()) {
            setTaxa(tree.labels, rooted);
        }
        auto measured = topologyOf(tree, taxaOfTips(file, index, tree), rooted);
        if (!measured) {
            refuse(file, index,
                   "has a polytomy, a node with more than two branches below it. A sample needs fully resolved trees: "
                   "give the sampled trees, not their consensus.");
        }
        if (rooted != m_sample.rooted) {
            refuse(file, index,
                   say("is {}, and the sample's first tree is not. Take no notice of roots{} to pool them.",
                       rooted ? "rooted" : "unrooted", remedy::unrooted));
        }
        const auto isNumber = [](double length) { return std::isfinite(length); };
        if (!std::ranges::all_of(measured->lengths, isNumber)) {
            measured->lengths = std::vector<double>();
        }
        m_sample.trees.push_back({m_sample.topologies.add(std::move(measured->topology)), run,
                                  file.record(index).weight.value_or(1), std::move(measured->lengths)});
    }

    SampleReading m_reading;
    TreeSample m_sample;
    /// Each taxon is here under its taxonKey, and as it was first typed, which spares most tips the making of a key.
    std::unordered_map<std::string, NodeId> m_numbers;
    bool m_weighted = false;
};

} // namespace

WeightedTopologies TreeSample::weighted(std::optional<std::size_t> run) const {
    WeightedTopologies result{&topologies, std::vector<double>(topologies.all().size()), rooted};
    double total = 0;
    for (const Member& tree : trees) {
        if (!run || tree.run == *run) {
            result.weights[tree.topology] += tree.weight;
            total += tree.weight;
        }
    }
    for (double& weight : result.weights) {
        weight /= total;
    }
    return result;
}

TreeSample readTreeSample(const std::vector<std::filesystem::path>& files, const SampleReading& reading,
                          const Job& job) {
    assert(!files.empty());
    SampleReader reader(reading);
    const auto count = static_cast<double>(files.size());
    double done = 0;
    for (const std::filesystem::path& file : files) {
        reader.read(loadTreeFile(file, job.quiet()), files.size(),
                    job.part(done / count, (done + 1) / count, "Reading trees"));
        ++done;
    }
    return std::move(reader).finish();
}

} // namespace ramify
