// Runs every bundled network through a network module, checks it against the Eigen back end, and prints its speed.
// Usage: ramify-gpu-check MODULE
// Exit status: 0 all agree on CUDA, 1 some do not, 2 all agree but there is no CUDA device, 3 it could not run.

#include "rates/analysis/networks.h"
#include "rates/neural/device_check.h"

#include <fmt/core.h>

#include <chrono>

using namespace ramify;

namespace {

double treesPerSecond(const Batch& batch, const std::function<void()>& run) {
    using Clock = std::chrono::steady_clock;
    run();
    const auto start = Clock::now();
    double trees = 0;
    do {
        run();
        trees += static_cast<double>(batch.trees);
    } while (Clock::now() - start < std::chrono::milliseconds(300));
    return trees / std::chrono::duration<double>(Clock::now() - start).count();
}

bool checkNetwork(const Bundle& bundle, bool cuda) {
    const Layout layout = layoutOf(bundle.card);
    const Batch batch = batchForCheck(bundle.card, 64);
    const DeviceCheck check = checkDevice(bundle, batch, cuda);
    ModuleNetwork network(layout, bundle.weights, cuda);
    std::int64_t step = 0;
    const double eigen = treesPerSecond(batch, [&] { predictOnCpu(layout, bundle.weights, batch); });
    const double estimating = treesPerSecond(batch, [&] { network.predict(batch); });
    const double training = treesPerSecond(batch, [&] { network.train(batch, ++step, 0, false); });
    fmt::print("{:<26} {:8.1e} {:9.1e} {:>7} {:8.0f} {:10.0f} {:8.0f}  {}\n", bundle.card.name, check.outputGap,
               check.gradientGap, check.repeats ? "yes" : "NO", eigen, estimating, training,
               check.passed() ? "agreed" : "FAILED");
    std::fflush(stdout);
    return check.passed();
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<NetworkEntry> networks = bundledNetworks();
    if (argc != 2 || networks.empty()) {
        throw InputError(argc != 2 ? "Usage: ramify-gpu-check MODULE" : "The bundled networks are missing.");
    }
    selectModule(argv[1]);
    const bool cuda = usesCuda(Device::Auto);
    fmt::print("The module runs on: {}. The last three numbers are trees a second.\n", deviceTitle(cuda));
    fmt::print("{:<26} {:>8} {:>9} {:>7} {:>8} {:>10} {:>8}\n", "Network", "Outputs", "Gradients", "Repeats", "Eigen",
               "Estimating", "Training");
    bool agreed = true;
    for (const NetworkEntry& network : networks) {
        agreed = checkNetwork(readBundle(network.folder), cuda) && agreed;
    }
    return !agreed ? 1 : cuda ? 0 : 2;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
}
