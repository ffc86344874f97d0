#include "tree/measures.h"

namespace ramify {

int fewestChanges(const DatedTree& tree, std::vector<StateSet> sets) {
    int changes = 0;
    std::size_t node = tree.tipCount();
    sets.resize(tree.nodeCount());
    for (const DatedTree::Split& split : tree.splits()) {
        const StateSet a = sets[split.children[0]];
        const StateSet b = sets[split.children[1]];
        changes += (a & b) == 0 ? 1 : 0;
        sets[node++] = (a & b) == 0 ? a | b : a & b;
    }
    return changes;
}

std::vector<double> equalSplits(const DatedTree& tree) {
    std::vector<double> lengths(tree.nodeCount());
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        lengths[node] = tree.branchLength(node) + lengths[tree.parent(node)] / 2;
    }
    lengths.resize(tree.tipCount());
    return lengths;
}

} // namespace ramify
