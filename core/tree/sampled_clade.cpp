#include "tree/sampled_clade.h"

#include <map>

namespace ramify {

std::vector<int> cladeOfEachNode(const DatedTree& tree, std::span<const SampledClade> clades) {
    std::vector<int> places(tree.nodeCount(), -1);
    for (int place = 0; place < std::ssize(clades); ++place) {
        places[clades[place].crown] = place;
    }
    for (NodeId node = tree.root() - 1; node >= 0; --node) {
        places[node] = std::max(places[node], places[tree.parent(node)]);
    }
    return places;
}

SamplingRegions::SamplingRegions(const DatedTree& tree, double rest, std::span<const SampledClade> clades)
    : fractions{rest}, ofNode(cladeOfEachNode(tree, clades)) {
    std::map<double, int> regions{{rest, 0}};
    for (int& place : ofNode) {
        const auto [region, isNew] = regions.try_emplace(place < 0 ? rest : clades[place].fraction, regions.size());
        if (isNew) {
            fractions.push_back(region->first);
        }
        place = region->second;
    }
}

double SamplingRegions::pooled() const {
    const std::size_t tips = (ofNode.size() + 1) / 2;
    double species = 0;
    for (const int region : std::span(ofNode).first(tips)) {
        species += 1 / fractions[region];
    }
    return fractions.size() == 1 ? fractions[0] : static_cast<double>(tips) / species;
}

} // namespace ramify
