#pragma once

#include "base/files.h"
#include "base/random.h"
#include "io/newick_writer.h"

#include <fmt/core.h>

namespace ramify {

inline std::string benchName(NodeId tip) {
    return fmt::format("Zorvia_sp{}", tip + 1);
}

/// A dated tree in which about a fifth of the nodes have swapped a child with their sister, and all ages have moved.
/// No two are alike and most clades recur, as in a posterior of hundreds of tips.
inline DatedTree perturbed(const DatedTree& base, const std::vector<std::string>& labels, Random& random) {
    const NodeId tips = base.tipCount();
    std::vector<DatedTree::Split> splits = base.splits();
    const double scale = random.uniform(0.8, 1.2);
    for (DatedTree::Split& split : splits) {
        split.age *= scale;
        const std::size_t later = split.children[0] > split.children[1] ? 0 : 1;
        if (split.children[later] >= tips && random.uniform() < 0.2) {
            std::swap(splits[split.children[later] - tips].children[random.below(2)], split.children[1 - later]);
        }
    }
    return DatedTree(std::move(splits), labels);
}

/// Writes perturbed trees as BEAST writes its sample.
inline void writeSample(const std::filesystem::path& path, const DatedTree& base, std::size_t trees, Random& random) {
    const NodeId tips = base.tipCount();
    std::vector<std::string> numbers;
    std::string taxa;
    std::string translation;
    for (NodeId tip = 0; tip < tips; ++tip) {
        numbers.push_back(std::to_string(tip + 1));
        taxa += benchName(tip) + '\n';
        translation += fmt::format("{} {}{}\n", tip + 1, benchName(tip), tip + 1 < tips ? "," : "");
    }
    AtomicFile file(path);
    file.write(fmt::format("#NEXUS\nBegin taxa;\nDimensions ntax={};\nTaxlabels\n{};\nEnd;\n", tips, taxa));
    file.write(fmt::format("Begin trees;\nTranslate\n{};\n", translation));
    for (std::size_t index = 0; index < trees; ++index) {
        file.write(fmt::format("tree STATE_{} = {}\n", index, toNewick(perturbed(base, numbers, random))));
    }
    file.write("End;\n");
    file.commit();
}

} // namespace ramify
