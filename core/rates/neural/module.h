#pragma once

#include "base/error.h"
#include "rates/neural/backend.h"

#include <filesystem>
#include <memory>
#include <string_view>

namespace ramify {

enum class Device { Auto, Cpu, Cuda };

/// The names are auto, cpu and cuda; any other is an InputError.
Device deviceNamed(std::string_view name);
inline std::string deviceTitle(bool cuda) {
    return cuda ? "CUDA" : "CPU";
}

/// Chooses the module that trains networks and reaches CUDA; an empty path stands for the bundled one. A process holds
/// only one LibTorch, so once another module has been loaded this changes nothing and returns false.
bool selectModule(const std::filesystem::path& module);

/// A module was selected or came with this copy of Ramify.
bool hasModule();
/// Without one this is an InputError, with the note below.
void requireModule();
inline constexpr std::string_view noModuleNote =
    "This copy of Ramify cannot train networks or use a GPU, because it comes without the LibTorch module. Ramify's "
    "Debian package has that. The bundled networks, and any that were trained elsewhere, work here.";

/// Tells whether a network is to be tried on CUDA. Left to choose, it looks for a device only in a module that the user
/// has selected, since loading one takes most of a second. CUDA that is demanded and absent is an InputError.
bool usesCuda(Device device);

/// CUDA that is demanded and absent is an InputError. Only then does this load the module.
inline void requireDevice(Device device) {
    usesCuda(device == Device::Cuda ? device : Device::Cpu);
}

/// Returns "CUDA" if the module has such a device, and otherwise "CPU". It loads the module.
std::string automaticDevice();

/// The module failed, as when the GPU's memory is full.
class DeviceFault : public InputError {
public:
    using InputError::InputError;
};

/// This is one network in the module, on one device. The const members may be called from several threads at once.
/// A module that cannot be loaded is an InputError.
class ModuleNetwork {
public:
    ModuleNetwork(const Layout& layout, const Arrays& weights, bool cuda);

    BatchOutputs predict(const Batch& batch) const;
    double loss(const Batch& batch) const;
    /// Takes the optimiser's step number `step`, from 1, and returns the loss before it. While `rescale` is set the
    /// standardisation follows the batches, as in batch normalisation; otherwise it stays as it is.
    double train(const Batch& batch, std::int64_t step, double learningRate, bool rescale);

    Arrays weights() const { return saved(false); }
    /// Returns the weights and the optimiser's moments.
    Arrays state() const { return saved(true); }
    /// Takes any part of state(), with the same shapes.
    void restore(const Arrays& arrays);

private:
    Arrays saved(bool optimiser) const;
    void require(const char* failure) const;

    Layout m_layout;
    bool m_cuda;
    const RamifyModule& m_module;
    std::unique_ptr<void, void (*)(void*)> m_network;
};

} // namespace ramify
