#include "rates/neural/module.h"

#include "base/installation.h"
#include "base/platform.h"

#include <mutex>
#include <numeric>

namespace ramify {
namespace {

std::mutex moduleMutex;
std::filesystem::path selectedModule;
const RamifyModule* openModule = nullptr;

std::filesystem::path bundledModule() {
    return moduleFolder() / moduleFileName("ramify_torch");
}

const RamifyModule& loadedModule() {
    requireModule();
    const std::scoped_lock lock(moduleMutex);
    if (openModule == nullptr) {
        const std::filesystem::path path = selectedModule.empty() ? bundledModule() : selectedModule;
        const RamifyModule* module = nullptr;
        try {
            module = reinterpret_cast<decltype(&ramifyModule)>(loadFunction(path, "ramifyModule"))();
        } catch (const std::runtime_error& error) {
            throw InputError(say("The network module, which trains networks and reaches the GPU, cannot be loaded: {}. "
                                 "If you built it, build it again for this version of Ramify.",
                                 error.what()));
        }
        if (module->version != RAMIFY_DOOR_VERSION) {
            throw InputError({path.string()},
                             "this network module is of version {}, and this Ramify needs {}. Build it again.",
                             module->version, RAMIFY_DOOR_VERSION);
        }
        openModule = module;
        // Each step of training frees its tensors, and the next needs as many again.
        keepFreedMemory();
    }
    return *openModule;
}

std::vector<RamifyArray> plainArrays(const Arrays& arrays) {
    std::vector<RamifyArray> plain;
    plain.reserve(arrays.size());
    for (const auto& [name, array] : arrays) {
        plain.push_back(
            {name.c_str(), static_cast<std::int32_t>(array.shape.size()), array.shape.data(), array.values.data()});
    }
    return plain;
}

} // namespace

Device deviceNamed(std::string_view name) {
    if (name == "auto") {
        return Device::Auto;
    }
    if (name != "cpu" && name != "cuda") {
        throw InputError(say("There is no device '{}'. Choose auto, cpu or cuda.", name));
    }
    return name == "cpu" ? Device::Cpu : Device::Cuda;
}

bool selectModule(const std::filesystem::path& module) {
    // Without a folder, the system would search its own libraries for the name.
    const std::filesystem::path path = module.empty() ? module : std::filesystem::absolute(module);
    const std::scoped_lock lock(moduleMutex);
    if (openModule == nullptr) {
        selectedModule = path;
    }
    return selectedModule == path;
}

bool hasModule() {
    const std::scoped_lock lock(moduleMutex);
    return !selectedModule.empty() || exists(bundledModule());
}

void requireModule() {
    if (!hasModule()) {
        throw InputError(std::string(noModuleNote));
    }
}

bool usesCuda(Device device) {
    if (const std::scoped_lock lock(moduleMutex);
        device == Device::Cpu || (device == Device::Auto && selectedModule.empty())) {
        return false;
    }
    const bool found = loadedModule().hasCuda() != 0;
    if (!found && device == Device::Cuda) {
        throw InputError("The device cuda was asked for, but this machine has no CUDA device, or the network module's "
                         "LibTorch has no CUDA. Choose the device auto or cpu.");
    }
    return found;
}

std::string automaticDevice() {
    loadedModule();
    return deviceTitle(usesCuda(Device::Auto));
}

ModuleNetwork::ModuleNetwork(const Layout& layout, const Arrays& weights, bool cuda)
    : m_layout(layout), m_cuda(cuda), m_module(loadedModule()), m_network(nullptr, m_module.destroy) {
    const RamifyLayout plain = layout.plain();
    void* network = nullptr;
    require(
        m_module.create(&plain, plainArrays(weights).data(), static_cast<int>(weights.size()), cuda ? 1 : 0, &network));
    m_network.reset(network);
}

BatchOutputs ModuleNetwork::predict(const Batch& batch) const {
    const RamifyBatch plain = batch.plain();
    BatchOutputs outputs{std::vector<float>(batch.trees * m_layout.outputs()),
                         std::vector<float>(m_layout.branches ? plain.rows * Layout::branchOutputs : 0),
                         std::vector<float>(batch.trees * m_layout.dense()[0])};
    require(m_module.predict(m_network.get(), &plain, outputs.trees.data(), outputs.branches.data(),
                             outputs.representation.data()));
    return outputs;
}

double ModuleNetwork::loss(const Batch& batch) const {
    const RamifyBatch plain = batch.plain();
    double loss = 0;
    require(m_module.loss(m_network.get(), &plain, &loss));
    return loss;
}

double ModuleNetwork::train(const Batch& batch, std::int64_t step, double learningRate, bool rescale) {
    const RamifyBatch plain = batch.plain();
    double loss = 0;
    require(m_module.train(m_network.get(), &plain, step, learningRate, rescale ? 1 : 0, &loss));
    return loss;
}

void ModuleNetwork::restore(const Arrays& arrays) {
    require(m_module.restore(m_network.get(), plainArrays(arrays).data(), static_cast<int>(arrays.size())));
}

Arrays ModuleNetwork::saved(bool optimiser) const {
    const auto take = [](void* to, const RamifyArray* array) noexcept {
        const std::vector shape(array->shape, array->shape + array->rank);
        const std::int64_t size = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
        (*static_cast<Arrays*>(to))[array->name] = {shape, {array->values, array->values + size}};
    };
    Arrays arrays;
    require(m_module.save(m_network.get(), optimiser ? 1 : 0, take, &arrays));
    return arrays;
}

void ModuleNetwork::require(const char* failure) const {
    if (failure != nullptr) {
        throw DeviceFault(say("The network module failed on the {}: {}", m_cuda ? "GPU" : "CPU", failure));
    }
}

} // namespace ramify
