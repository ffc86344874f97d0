#include "rates/process/time_kernel.h"

#include <algorithm>

namespace ramify {

TimePlan::TimePlan(const DatedTree& tree, const SamplingRegions& regions, std::vector<double> knots,
                   const std::function<double(double)>& covariate)
    : cells{{0, 0, covariate(0), covariate(0)}}, rootSpecies(1 / regions.fractions[0]) {
    // The cells shrink towards the present, where a dip is steep.
    constexpr int cellsAcross = 80;
    for (double age = tree.crownAge(); age > 1e-3 * tree.totalLength() / tree.tipCount();) {
        knots.push_back(age -= std::min(tree.crownAge() / cellsAcross, age / 4));
    }
    std::ranges::sort(knots);
    const auto extendTo = [&](double age) {
        if (const double width = age - cells.back().age; width > 0) {
            cells.push_back({width, age, covariate(age - width / 2), covariate(age)});
        }
    };
    auto knot = knots.begin();
    for (NodeId node = tree.tipCount(); node < tree.nodeCount(); ++node) {
        for (; knot != knots.end() && *knot < tree.age(node); ++knot) {
            extendTo(*knot);
        }
        extendTo(tree.age(node));
        const int cell = static_cast<int>(cells.size()) - 1;
        const double species = 1 / regions.fractions[regions.ofNode[node]];
        if (node != tree.root()) {
            terms.push_back({cell, species});
        }
        for (const NodeId child : tree.children(node)) {
            if (regions.ofNode[child] != regions.ofNode[node]) {
                terms.push_back({cell, 1 / regions.fractions[regions.ofNode[child]], species});
            }
        }
    }
}

} // namespace ramify
