// Prints the CPU seconds on one core of a clads answer with all its branches and its check against the training, for
// trees of each size. Usage: clads_bench TIPS...

#include "../likelihood/cpu_time.h"
#include "rates/analysis/networks.h"
#include "rates/families/registry.h"
#include "rates/model/design.h"
#include "rates/neural/examples.h"

using namespace ramify;

int main(int argc, char** argv) {
    const Network network(readEstimator("clads", "clads"), Device::Cpu);
    for (int argument = 1; argument < argc; ++argument) {
        const double tips = std::strtod(argv[argument], nullptr);
        const auto entries =
            simulateDesign({.model = makeModel("clads", {}), .tips = {tips, tips}, .sampling = {0.3, 1}}, 20, 1, {});
        const double seconds = cpuSecondsOf([&] {
            for (const Observation& tree : observationsOf(entries)) {
                checkAgainstNetwork(network.bundle(), tree, network.predict({tree}, true, {})[0]);
            }
        });
        fmt::print("{}\n", seconds / static_cast<double>(entries.size()));
    }
}
