#include "rates/analysis/rates_cost.h"
#include "rates/families/registry.h"

#include <cmath>

namespace ramify {
// The constants are the times of whole runs with 300 tips, on one core with AVX2.
Cost expectedCost(const RatesRequest& request, std::size_t tips, const TipStates& trait, std::size_t parts) {
    const std::string& name = request.settings.model;
    const ModelInfo model = name.empty() ? ModelInfo() : modelInfo(name);
    const bool usesTrait = name.empty() || model.usesTrait();
    const bool pooled = parts > 1 && !request.allTrees && !request.allTraits;
    const double size = static_cast<double>(tips) / 300;
    double seconds = 6;
    double states = 0;
    if (!model.hasLikelihood || name == "bd") {
        seconds = 0.05;
    } else if (trait.isMeasured() && usesTrait) {
        seconds = name.empty() ? 12 : 5;
    } else if (!trait.empty() && usesTrait) {
        states = trait.stateCount() * (name.empty() ? (trait.stateCount() > 4 ? 1 : 2) : model.hiddenClasses);
        seconds = (request.settings.comparisonOnly ? 0.01 : 0.03) * std::pow(states, 3) * (pooled ? 0.15 : 1);
    }
    // A gradient keeps about states (states + 5) vectors of each node.
    return {seconds * std::pow(size, 0.9) * static_cast<double>(parts), 3e6 * size,
            300 * size * 64 * states * (states + 5)};
}

} // namespace ramify
