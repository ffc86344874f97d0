#include "rates/neural/device_check.h"

#include "rates/model/design.h"
#include "rates/neural/lessons.h"

namespace ramify {
namespace {

std::vector<float> flattened(BatchOutputs outputs) {
    append(outputs.trees, outputs.branches);
    append(outputs.trees, outputs.representation);
    return outputs.trees;
}

std::vector<float> flattened(const Arrays& arrays, std::string_view prefix) {
    std::vector<float> all;
    for (const auto& [name, array] : arrays) {
        if (name.starts_with(prefix)) {
            append(all, array.values);
        }
    }
    return all;
}

/// A gap is relative where the values exceed 1, and infinite for a NaN.
double largestGap(const std::vector<float>& a, const std::vector<float>& b, double scale = 1) {
    double largest = 0;
    for (std::size_t index = 0; index < a.size(); ++index) {
        const double gap = scale * std::abs(a[index] - b[index]) / std::max(1.0, scale * std::abs(a[index]));
        largest = std::isnan(gap) ? HUGE_VAL : std::max(largest, gap);
    }
    return largest;
}

} // namespace

Batch batchForCheck(const NetworkCard& card, std::size_t trees) {
    const Design design{modelOfNetwork(card, trainingLabels)};
    return Teacher(card)
        .lessonsFrom(simulateDesign(design, std::min(trees, Teacher::lessonSize), 1, {}), {})
        .front()
        .batch;
}

DeviceCheck checkDevice(const Bundle& bundle, const Batch& batch, bool cuda) {
    const Layout layout = layoutOf(bundle.card);
    const auto predicted = [&] { return flattened(ModuleNetwork(layout, bundle.weights, cuda).predict(batch)); };
    const auto trained = [&](bool onCuda, int steps, std::string_view prefix) {
        ModuleNetwork network(layout, bundle.weights, onCuda);
        for (int step = 1; step <= steps; ++step) {
            network.train(batch, step, 1e-4, step > 1);
        }
        return flattened(network.state(), prefix);
    };
    const std::vector<float> outputs = predicted();
    const std::vector<float> state = trained(cuda, 2, "");
    // After one step, the first moments are a tenth of the gradients.
    return {largestGap(flattened(predictOnCpu(layout, bundle.weights, batch)), outputs),
            largestGap(trained(false, 1, "adam1."), trained(cuda, 1, "adam1."), 10),
            outputs == predicted() && state == trained(cuda, 2, "")};
}

} // namespace ramify
