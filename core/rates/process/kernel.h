#pragma once

#include "rates/process/pruning.h"
#include "rates/process/rates.h"

#include <array>
#include <cstddef>
#include <span>
#include <vector>

/// The vectorised inner loops are compiled for several instruction sets and chosen at run time.
namespace ramify::kernel {

constexpr int maxStates = 16;
constexpr int maxSplits = 48;
constexpr int maxLanes = 8;

/// A sweep ends with these, in the plan's time unit.
struct RootValues {
    /// The partial likelihoods are these times exp(logScale).
    std::array<double, maxStates> partials;
    double logScale;
    /// A lineage at the root leaves a sampled descendant with this chance.
    std::array<double, maxStates> survival;
};

/// This processor sweeps so many processes at once.
int laneCount();

/// Sweeps the tree under up to laneCount() processes of one shape, whose rates are in the tree's own time unit.
/// `sampling` is by observed state. It returns false if the rates together need too many steps. `stems` has
/// what the sweeps of the plan's clades gave, by clade and then by process.
bool prune(const PruningPlan& plan, std::span<const Rates* const> processes, std::span<const double> sampling,
           std::span<const RootValues> stems, RootValues* roots);

/// Each node but the root gets a row-major matrix that takes partial likelihoods from the node to the top of its
/// branch, up to a factor. There are none if the rates need too many steps.
std::vector<double> branchFlows(const PruningPlan& plan, const Rates& process, std::span<const double> sampling);

/// Sums over `ages` ln(1 + slope (1 - exp(-rate age))). Their number is a multiple of maxLanes.
double sumOfLogs(std::span<const double> ages, double rate, double slope);

/// This memory is aligned for any vector.
class VectorMemory {
public:
    /// Keeps what it holds, but may move it.
    void* atLeast(std::size_t bytes) {
        if (m_blocks.size() * sizeof(Block) < bytes) {
            m_blocks.resize(bytes / sizeof(Block) + 1);
        }
        return m_blocks.data();
    }

private:
    struct alignas(maxLanes * sizeof(double)) Block {
        std::array<double, maxLanes> values;
    };

    std::vector<Block> m_blocks;
};

/// One thread reuses this from sweep to sweep.
struct Workspace {
    VectorMemory slots;
    std::vector<int> slotBorders;
    VectorMemory links;
    std::vector<int> linkEnds;
    std::vector<int> path;
};

} // namespace ramify::kernel
