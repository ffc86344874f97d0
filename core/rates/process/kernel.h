#pragma once

#include "rates/process/pruning.h"
#include "rates/process/rates.h"

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

/// The vectorised inner loops are compiled for several instruction sets and chosen at run time.
namespace ramify::kernel {

constexpr int maxStates = 16;
constexpr int maxSplits = 48;
constexpr int maxLanes = 8;
/// The last term of a series may be this large at the end of a slice. The error is about a tenth of it.
constexpr double fineTolerance = 2e-8;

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

/// This asks for one sweep of a tree, under up to laneCount() processes of one shape.
struct SweepOrder {
    const PruningPlan& plan;
    /// Their rates are in the tree's own time unit.
    std::span<const Rates* const> processes;
    /// This is by observed state.
    std::span<const double> sampling;
    /// These are what the sweeps of the plan's clades gave, by clade and then by process.
    std::span<RootValues> stems;
    RootValues* roots;
    double tolerance = fineTolerance;
    /// If there are any, the derivatives of each process's log-likelihood by its rates are added to these, and those by
    /// the stems take their place. `atRoot` must then put those by the roots in their place, once they are known.
    std::span<Rates* const> slopes{};
    std::function<void()> atRoot{};
};

/// Fills in the roots, or returns false if the rates together need too many steps.
bool prune(const SweepOrder& order);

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

    std::size_t bytes() const { return m_blocks.size() * sizeof(Block); }

private:
    struct alignas(maxLanes * sizeof(double)) Block {
        std::array<double, maxLanes> values;
    };

    std::vector<Block> m_blocks;
};

/// A slice's series are in time from its beginning, in a unit that is about its length.
struct SliceSpan {
    double begin = 0;
    double length = 0;
    double unit = 0;
    double perUnit = 0;
};

/// A lineage that follows no link to its parent has one of these ways.
constexpr int keptAtParent = -1;
constexpr int withinSlice = -2;

/// One thread reuses this from sweep to sweep.
struct Workspace {
    /// The link leads from this border to a later one.
    struct Border {
        int link;
        int end;
    };
    /// A link is the product of these two, or else the flow across one slice.
    struct Product {
        int later = -1;
        int earlier = -1;
    };

    VectorMemory slots;
    std::vector<int> slotBorders;
    VectorMemory links;
    std::vector<Product> products;
    std::vector<Border> borders;
    std::vector<int> path;

    /// The rest serves for going back over a sweep. Each step has a record and two ways.
    VectorMemory records;
    std::vector<int> ways;
    /// Each slice but the last began with these chances of survival.
    std::vector<SliceSpan> slices;
    VectorMemory survivals;
    VectorMemory linkSlopes;
};

} // namespace ramify::kernel
