#pragma once

#include "base/random.h"
#include "tree/dated_tree.h"

#include <numeric>

namespace ramify::test {

enum class Shape { Random, Ladder };

/// Joins two lineages at a time, after exponential waits.
inline DatedTree randomTree(NodeId tips, Shape shape, Random& random, std::vector<std::string> labels = {}) {
    std::vector<NodeId> lineages(tips);
    std::iota(lineages.begin(), lineages.end(), 0);
    const auto take = [&] {
        if (shape == Shape::Random) {
            std::swap(lineages[random.below(lineages.size())], lineages.back());
        }
        const NodeId node = lineages.back();
        lineages.pop_back();
        return node;
    };
    std::vector<DatedTree::Split> splits;
    for (double age = 0; lineages.size() > 1;) {
        age += random.exponential() / static_cast<double>(lineages.size());
        splits.push_back({{take(), take()}, age});
        lineages.push_back(tips + static_cast<NodeId>(splits.size()) - 1);
    }
    return DatedTree(std::move(splits), std::move(labels));
}

} // namespace ramify::test
