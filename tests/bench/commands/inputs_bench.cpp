// Usage: inputs_bench FOLDER SEED. Simulates the files on which `run` times the commands and the window.

#include "../summary/made_sample.h"
#include "rates/families/registry.h"
#include "support/simulated_alignment.h"

#include <cmath>

using namespace ramify;

namespace {

/// A tree has this share of its clade.
constexpr double sampling = 0.8;

class Inputs {
public:
    Inputs(std::filesystem::path folder, std::uint64_t seed) : m_folder(std::move(folder)), m_random(seed) {}

    /// The states double the rate of speciation from first to last, and the tree has them all.
    DatedTree writeStates(int count, NodeId tips) {
        TipStates trait;
        std::vector<double> rates;
        for (int state = 0; state < count; ++state) {
            trait.labels.emplace_back(1, static_cast<char>('a' + state));
            rates.push_back(0.15 * (1 + state / (count - 1.0)));
        }
        rates.insert(rates.end(), count, 0.05);
        const Model model = makeModel("musse", trait.labels);
        rates.resize(model.parameterCount(), 0.05 / (count - 1));
        for (;;) {
            const SimulatedTree study = model.simulate(rates, {sampling}, tips, m_random).value();
            bool common = true;
            for (int state = 0; state < count; ++state) {
                common = common && std::ranges::count(study.states, onlyState(state)) >= 3;
            }
            if (common) {
                writeStudy(fmt::format("states{}-{}", count, tips), study.tree,
                           [&](NodeId tip) { return trait.labels[knownState(study.states[tip])]; });
                return study.tree;
            }
        }
    }

    void writeRanges(NodeId tips) {
        const TipStates ranges{{"both", "island", "mainland"}, {}, {1, 2, 0}};
        const SimulatedTree study =
            modelFor("geosse", ranges)
                .simulate(std::vector{0.25, 0.15, 0.1, 0.05, 0.05, 0.08, 0.08}, {sampling}, tips, m_random)
                .value();
        writeStudy(fmt::format("ranges-{}", tips), study.tree,
                   [&](NodeId tip) { return ranges.labels[knownState(study.states[tip])]; });
    }

    /// The size moves by Brownian motion, and has no effect on the rates.
    void writeSizes(NodeId tips) {
        const DatedTree tree = plainTree(tips);
        std::vector<double> sizes(tree.nodeCount());
        for (NodeId node = tree.root() - 1; node >= 0; --node) {
            sizes[node] = sizes[tree.parent(node)] + std::sqrt(tree.branchLength(node)) * m_random.normal();
        }
        writeStudy(fmt::format("sizes-{}", tips), tree, [&](NodeId tip) { return sizes[tip]; });
    }

    /// The table has five traits of two states that are scattered at random.
    void writeManyTraits(NodeId tips) {
        writeStudy(
            fmt::format("traits-{}", tips), plainTree(tips),
            [&](NodeId) {
                std::string cells;
                for (int trait = 0; trait < 5; ++trait) {
                    cells += m_random.uniform() < 0.5 ? ",a" : ",b";
                }
                return cells.substr(1);
            },
            "one,two,three,four,five");
    }

    void writeTrees(const DatedTree& base, std::size_t trees) {
        writeSample(m_folder / fmt::format("sample-{}x{}.trees", trees, base.tipCount()), base, trees, m_random);
    }

    /// The phylogram has the alignment's tree, with the noise of a relaxed clock.
    void writeSequences(NodeId taxa, std::size_t sites) {
        const DatedTree tree = plainTree(taxa);
        Phylogeny phylogram = test::phylogenyOf(tree, 0.01);
        std::vector<std::string> clades(tree.nodeCount());
        for (NodeId node = 0; node < tree.nodeCount(); ++node) {
            phylogram.lengths[node] *= std::exp(0.2 * m_random.normal());
            clades[node] = node < taxa ? benchName(node)
                                       : fmt::format("({},{})", clades[tree.splits()[node - taxa].children[0]],
                                                     clades[tree.splits()[node - taxa].children[1]]);
            clades[node] += fmt::format(":{:.6f}", phylogram.lengths[node]);
        }
        writeFile(m_folder / fmt::format("phylogram-{}.nwk", taxa), clades.back() + ";\n");
        Alignment alignment =
            test::simulateAlignment(phylogram, {{0.3, 0.2, 0.2, 0.3}, {1, 4, 1, 1, 4, 1}}, sites, m_random);
        alignment.labels = namesOf(tree);
        writeFile(m_folder / fmt::format("genes-{}.fasta", taxa), test::fastaOf(alignment));
    }

    void writeSparseTree(NodeId tips) {
        writeFile(m_folder / fmt::format("sparse-{}.nwk", tips), toNewick(plainTree(tips, 0.001)) + '\n');
    }

    DatedTree plainTree(NodeId tips, double share = sampling) {
        return makeModel("bd", {}).simulate(std::vector{0.2, 0.05}, {share}, tips, m_random).value().tree;
    }

private:
    static std::vector<std::string> namesOf(const DatedTree& tree) {
        std::vector<std::string> names(tree.tipCount());
        std::ranges::generate(names, [tip = NodeId(0)]() mutable { return benchName(tip++); });
        return names;
    }

    void writeStudy(const std::string& stem, const DatedTree& tree, const auto& cellsOf,
                    const char* columns = "trait") {
        std::string table = fmt::format("species,{}\n", columns);
        for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
            table += fmt::format("{},{}\n", benchName(tip), cellsOf(tip));
        }
        writeFile(m_folder / (stem + ".nwk"), toNewick(DatedTree(tree.splits(), namesOf(tree))) + '\n');
        writeFile(m_folder / (stem + ".csv"), table);
    }

    std::filesystem::path m_folder;
    Random m_random;
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        fmt::print(stderr, "Usage: inputs_bench FOLDER SEED\n");
        return 2;
    }
    Inputs inputs(argv[1], std::stoull(argv[2]));
    for (const NodeId tips : {300, 3000}) {
        inputs.writeTrees(inputs.writeStates(2, tips), 200);
        inputs.writeStates(5, tips);
        inputs.writeStates(8, tips);
        inputs.writeRanges(tips);
        inputs.writeSizes(tips);
        inputs.writeManyTraits(tips);
    }
    inputs.writeStates(5, 30);
    inputs.writeStates(2, 30'000);
    inputs.writeTrees(inputs.plainTree(30), 100);
    for (const std::size_t trees : {1000, 10'000}) {
        inputs.writeTrees(inputs.plainTree(500), trees);
    }
    for (const NodeId taxa : {10, 100}) {
        inputs.writeSequences(taxa, 1000);
    }
    inputs.writeSparseTree(300);
    return 0;
}
