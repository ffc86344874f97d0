// This folder is the module that holds LibTorch. It needs nothing else of Ramify, so it can be built alone.

#include "forward.h"

#include <dlfcn.h>

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/cuda.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <mutex>

namespace ramify {
namespace {

using at::Tensor;
using Tensors = std::map<std::string, Tensor>;

/// Ramify spreads work over threads itself. With LibTorch's and OpenBLAS's pools beside it, all three crawl.
void prepareThread() {
    static std::once_flag once;
    std::call_once(once, [] {
        at::set_num_threads(1);
        if (void* setBlasThreads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads")) {
            reinterpret_cast<void (*)(int)>(setBlasThreads)(1);
        }
    });
    at::init_num_threads();
}

/// Left to itself, CUDA adds in whatever order its threads arrive, in index_add and in the convolutions' gradients.
/// LibTorch's notes on reproducibility ask for these settings, and cuBLAS reads its own when it is first used.
void prepareCuda() {
    static std::once_flag once;
    std::call_once(once, [] {
        setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8", 0);
        at::globalContext().setDeterministicAlgorithms(true, false);
        at::globalContext().setDeterministicCuDNN(true);
        at::globalContext().setBenchmarkCuDNN(false);
        // TensorFloat-32 would keep a GPU from agreeing with the CPU to four digits.
        at::globalContext().setAllowTF32CuDNN(false);
    });
}

/// The tensor shares the caller's memory, and nothing here writes to it.
template <typename Number>
Tensor borrowed(const Number* values, at::IntArrayRef shape) {
    return at::from_blob(const_cast<Number*>(values), shape,
                         at::TensorOptions(c10::CppTypeToScalarType<Number>::value));
}

/// Each node waits for its neighbour, which suits no GPU, so messages are passed on the CPU for every device.
struct Messages : torch::autograd::Function<Messages> {
    static Tensor passed(const Tensor& features, const Tensor& parents, bool transposed) {
        const Tensor copy = at::empty(features.sizes()).copy_(features);
        passMessages(copy.data_ptr<float>(), parents.data_ptr<int64_t>(), parents.numel(), transposed);
        return copy.to(features.device());
    }

    static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& features, const Tensor& parents) {
        context->save_for_backward({parents});
        return passed(features, parents, false);
    }

    static std::vector<Tensor> backward(torch::autograd::AutogradContext* context, std::vector<Tensor> gradients) {
        return {passed(gradients[0], context->get_saved_variables()[0], true), Tensor()};
    }
};

/// These are the operations of forwardPass(), which the Eigen back end describes.
struct TorchOperations {
    using Matrix = Tensor;

    TorchOperations(const Tensors& allWeights, const Layout& layout, const RamifyBatch& trees, double rescaling)
        : weights(allWeights), batch(trees), device(weights.begin()->second.device()), rescale(rescaling) {
        if (layout.hasNodes()) {
            const Tensor lengths = borrowed(batch.segments, {batch.trees * layout.segments()});
            segmentOfNode = at::repeat_interleave(lengths).to(device);
            treeOfNode = segmentOfNode.div(layout.segments(), "floor");
            segmentSizes = lengths.to(device, at::kFloat);
        }
    }

    Tensor matrix(const float* values, int64_t rows, int64_t columns) const {
        return borrowed(values, {rows, columns}).to(device);
    }
    Tensor linear(const std::string& name, const Tensor& x) const {
        return at::linear(x, weights.at(name + ".weight"), weights.at(name + ".bias"));
    }
    Tensor convolve(const std::string& name, const Tensor& x) const {
        return at::conv1d(x.reshape({batch.trees, -1, x.size(1)}), weights.at(name + ".weight"),
                          weights.at(name + ".bias"))
            .flatten(0, 1);
    }
    Tensor standardise(const std::string& name, const Tensor& x) const {
        return at::batch_norm(x, {}, {}, weights.at(name + ".mean"), weights.at(name + ".variance"), rescale > 0,
                              rescale, varianceFloor, false);
    }
    static Tensor relu(const Tensor& x) { return x.relu_(); }
    static Tensor elu(const Tensor& x) { return at::elu(x); }
    static Tensor silu(const Tensor& x) { return at::silu(x); }
    static Tensor maxPool(const Tensor& x) { return x.unfold(1, poolingWidth, poolingWidth).amax(2); }
    Tensor rowMeans(const Tensor& x) const { return x.mean(1).view({batch.trees, -1}); }
    static Tensor join(const Tensor& left, const Tensor& right) { return at::cat({left, right}, 1); }
    Tensor messages(const Tensor& x) const { return Messages::apply(x, borrowed(batch.parents, {batch.rows})); }
    Tensor segmentMeans(const Tensor& x) const {
        const Tensor sums = at::zeros({segmentSizes.numel(), x.size(1)}, device).index_add(0, segmentOfNode, x);
        return (sums / segmentSizes.clamp_min(1).unsqueeze(1)).view({batch.trees, -1});
    }
    Tensor addToNodes(const Tensor& nodes, const Tensor& trees) const {
        return nodes.add_(trees.index_select(0, treeOfNode));
    }
    static Tensor quantiles(const Tensor& x) {
        const auto parts = x.view({-1, 3}).t().contiguous().unbind(0);
        return at::stack({parts[1] - at::softplus(parts[0]), parts[1], parts[1] + at::softplus(parts[2])}, 1)
            .view_as(x);
    }

    const Tensors& weights;
    const RamifyBatch& batch;
    at::Device device;
    /// The standardisation moves by this share towards that of the batch.
    double rescale;
    Tensor segmentOfNode;
    Tensor treeOfNode;
    Tensor segmentSizes;
};

/// Returns each row's pinball loss, as a mean over its targets.
Tensor pinballLoss(const Tensor& quantiles, const Tensor& targets) {
    const Tensor errors = targets.repeat_interleave(3, 1) - quantiles;
    const Tensor probabilities = at::tensor({0.025F, 0.5F, 0.975F}).repeat(targets.size(1)).to(targets.device());
    return (errors.mv(probabilities) + at::relu(-errors).sum(1)) / targets.size(1);
}

class TorchNetwork {
public:
    TorchNetwork(const Layout& layout, const RamifyArray* weights, int count, at::Device device) : m_layout(layout) {
        for (const RamifyArray& array : at::ArrayRef(weights, count)) {
            const std::string name = array.name;
            const Tensor weight = m_weights[name] = tensorOf(array).to(device).clone();
            if (name.rfind("features.", 0) == 0) {
                continue;
            }
            m_moments["adam1." + name] = at::zeros_like(weight);
            m_moments["adam2." + name] = at::zeros_like(weight);
            for (int side = 0; side < 2 && isRotated(weight); ++side) {
                m_moments[sideName("scatter", side, name)] = at::zeros({weight.size(side), weight.size(side)}, device);
                m_moments[sideName("axes", side, name)] = at::eye(weight.size(side), device);
            }
            weight.requires_grad_();
        }
    }

    void predict(const RamifyBatch& batch, float* trees, float* branches, float* representation) const {
        const at::NoGradGuard noGradients;
        const auto pass = forwardPass(TorchOperations(m_weights, m_layout, batch, 0), m_layout, batch);
        at::from_blob(trees, pass.trees.sizes()).copy_(pass.trees);
        at::from_blob(representation, pass.representation.sizes()).copy_(pass.representation);
        if (m_layout.branches) {
            at::from_blob(branches, pass.branches.sizes()).copy_(pass.branches);
        }
    }

    Tensor lossOf(const RamifyBatch& batch, double rescale) const {
        const TorchOperations ops(m_weights, m_layout, batch, rescale);
        const auto pass = forwardPass(ops, m_layout, batch);
        if (m_layout.head == Layout::Head::Classes) {
            const Tensor isClass =
                ops.matrix(batch.targets, batch.trees, 1) == at::arange(m_layout.targets, ops.device);
            return -(pass.trees.log_softmax(1) * isClass).sum(1).mean();
        }
        const Tensor targets = ops.matrix(batch.targets, batch.trees, m_layout.targets);
        if (m_layout.head == Layout::Head::Median) {
            return (targets - pass.trees).abs().mean();
        }
        // Errors shrink as trees grow, so without weights the large trees would count for little.
        const Tensor nodes = ops.segmentSizes.view({batch.trees, -1}).sum(1);
        const Tensor weights = (nodes / 200).pow(0.4);
        Tensor loss = (pinballLoss(pass.trees, targets) * weights).mean();
        if (m_layout.branches) {
            loss = loss + pinballLoss(pass.branches, ops.matrix(batch.branchTargets, batch.rows, 2))
                                  .dot((weights / nodes).index_select(0, ops.treeOfNode)) /
                              batch.trees;
        }
        if (batch.pulls != nullptr) {
            // This adds nothing to the loss, and the pulls to its gradient.
            const Tensor pulled =
                (pass.trees.slice(1, 1, {}, 3) * ops.matrix(batch.pulls, batch.trees, m_layout.targets)).sum();
            loss = loss + (pulled - pulled.detach()) / batch.trees;
        }
        return loss;
    }

    double train(const RamifyBatch& batch, int64_t step, double learningRate, bool rescale) {
        const Tensor loss = lossOf(batch, rescale ? std::max(0.02, 1.0 / static_cast<double>(step)) : 0);
        loss.backward();
        const at::NoGradGuard noGradients;
        // One odd tree must not undo what many have taught.
        Tensor squares = at::zeros_like(loss);
        for (const auto& [name, weight] : m_weights) {
            if (weight.requires_grad() && m_layout.trunk == Layout::Trunk::Graph) {
                squares += weight.grad().square().sum();
            }
        }
        const Tensor clipping = squares.sqrt().clamp_min(1);
        for (const auto& [name, weight] : m_weights) {
            if (weight.requires_grad()) {
                // With a truth for every branch, the nodes' layers have hundreds of times as much to learn from.
                const bool ofNodes = m_layout.branches && (name.rfind("node", 0) == 0 || name.rfind("branch", 0) == 0);
                weight.add_(directionOf(name, weight.grad() / clipping, step), -learningRate * (ofNodes ? 4 : 1));
                weight.grad().zero_();
            }
        }
        return loss.item<double>();
    }

    void save(bool optimiser, void (*take)(void*, const RamifyArray*), void* to) const {
        Tensors all = optimiser ? m_moments : Tensors();
        all.insert(m_weights.begin(), m_weights.end());
        for (const auto& [name, tensor] : all) {
            const Tensor plain = tensor.detach().cpu().contiguous();
            const RamifyArray array{name.c_str(), static_cast<int32_t>(plain.dim()), plain.sizes().data(),
                                    plain.data_ptr<float>()};
            take(to, &array);
        }
    }

    void restore(const RamifyArray* arrays, int count) {
        const at::NoGradGuard noGradients;
        for (const RamifyArray& array : at::ArrayRef(arrays, count)) {
            (m_weights.count(array.name) > 0 ? m_weights : m_moments).at(array.name).copy_(tensorOf(array));
        }
    }

private:
    static Tensor tensorOf(const RamifyArray& array) {
        return borrowed(array.values, {array.shape, array.shape + array.rank});
    }
    static std::string sideName(const std::string& kind, int side, const std::string& weight) {
        return kind + std::to_string(side) + "." + weight;
    }

    bool isRotated(const Tensor& weight) const { return m_layout.trunk == Layout::Trunk::Graph && weight.dim() == 2; }

    /// This is Adam (Kingma and Ba 2015). For a graph's matrices it works along the principal axes of their gradients,
    /// as SOAP does (Vyas et al. 2025), which takes far fewer trees.
    Tensor directionOf(const std::string& name, const Tensor& gradient, int64_t step) {
        const bool rotated = isRotated(gradient);
        const double beta1 = 0.9;
        const double beta2 = rotated ? 0.99 : 0.999;
        // A dead unit's moments would decay into subnormal numbers, which processors handle very slowly.
        const auto follow = [&](const std::string& moment, const Tensor& value, double kept) {
            return m_moments.at(moment).lerp_(value, 1 - kept).add_(1e-30);
        };
        std::array<Tensor, 2> axes;
        for (int side = 0; side < 2 && rotated; ++side) {
            const Tensor rows = side == 0 ? gradient : gradient.t();
            const Tensor scatter = follow(sideName("scatter", side, name), rows.mm(rows.t()), beta2);
            axes[side] = m_moments.at(sideName("axes", side, name));
            if (step % (step < 400 ? 10 : 40) == 0) {
                axes[side].copy_(std::get<1>(at::linalg_eigh(scatter.to(at::kCPU, at::kDouble))));
            }
        }
        const auto along = [&](const Tensor& x) { return rotated ? axes[0].t().mm(x).mm(axes[1]) : x; };
        const Tensor first = along(follow("adam1." + name, gradient, beta1));
        const Tensor second = follow("adam2." + name, along(gradient).square(), beta2);
        const Tensor direction =
            first / second.sqrt().add_(1e-8) * (std::sqrt(1 - std::pow(beta2, step)) / (1 - std::pow(beta1, step)));
        // Just after the axes have turned, a second moment may be far too small.
        return rotated ? axes[0].mm(direction.clamp(-1, 1)).mm(axes[1].t()) : direction;
    }

    Layout m_layout;
    Tensors m_weights;
    Tensors m_moments;
};

template <typename Work>
const char* reasonOfFailure(const Work& work) {
    thread_local std::string reason;
    try {
        prepareThread();
        work();
        return nullptr;
    } catch (const std::exception& error) {
        reason = error.what();
        // LibTorch's further lines are a trace of the stack.
        reason = reason.substr(0, reason.find('\n'));
        return reason.c_str();
    }
}

constexpr RamifyModule door{
    RAMIFY_DOOR_VERSION,
    []() -> int32_t {
        bool found = false;
        reasonOfFailure([&] { found = torch::cuda::is_available(); });
        return found ? 1 : 0;
    },
    [](const RamifyLayout* layout, const RamifyArray* weights, int32_t count, int32_t cuda, void** network) {
        return reasonOfFailure([&] {
            if (cuda != 0) {
                prepareCuda();
            }
            *network = new TorchNetwork(Layout::of(*layout), weights, count, cuda != 0 ? at::kCUDA : at::kCPU);
        });
    },
    [](void* network) { delete static_cast<TorchNetwork*>(network); },
    [](const void* network, const RamifyBatch* batch, float* trees, float* branches, float* representation) {
        return reasonOfFailure(
            [&] { static_cast<const TorchNetwork*>(network)->predict(*batch, trees, branches, representation); });
    },
    [](const void* network, const RamifyBatch* batch, double* loss) {
        return reasonOfFailure([&] {
            const at::NoGradGuard noGradients;
            *loss = static_cast<const TorchNetwork*>(network)->lossOf(*batch, 0).item<double>();
        });
    },
    [](void* network, const RamifyBatch* batch, int64_t step, double learningRate, int32_t rescale, double* loss) {
        return reasonOfFailure(
            [&] { *loss = static_cast<TorchNetwork*>(network)->train(*batch, step, learningRate, rescale != 0); });
    },
    [](const void* network, int32_t optimiser, void (*take)(void*, const RamifyArray*), void* to) {
        return reasonOfFailure([&] { static_cast<const TorchNetwork*>(network)->save(optimiser != 0, take, to); });
    },
    [](void* network, const RamifyArray* arrays, int32_t count) {
        return reasonOfFailure([&] { static_cast<TorchNetwork*>(network)->restore(arrays, count); });
    }};

} // namespace
} // namespace ramify

const RamifyModule* ramifyModule() {
    return &ramify::door;
}
