#include "rates/process/class_kernel.h"

#include <deque>

#define HWY_TARGET_INCLUDE "rates/process/class_kernel.cpp"
#include <hwy/foreach_target.h>

#include "rates/process/class_flow_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

/// This is Felsenstein's pruning, with each branch carried through the slices of its own region's flow.
class ClassSweep {
public:
    ClassSweep(const DatedTree& tree, const SamplingRegions& regions, std::span<const ClassRates> processes)
        : m_tree(tree), m_regions(regions), m_rates(processes), m_count(processes.size()), m_slices(tree.nodeCount()) {
        thread_local VectorMemory nodes;
        m_nodes = static_cast<Lanes*>(nodes.atLeast(sizeof(Lanes) * m_rates.size * tree.splits().size()));
    }

    /// Returns false if the rates together need too many slices.
    bool run() {
        if (!solveFlows()) {
            return false;
        }
        std::vector<int> reached(m_flows.size());
        for (NodeId node = m_tree.tipCount(); node < m_tree.nodeCount(); ++node) {
            const Lanes factor = m_rates.speciationFactorAt(m_tree.age(node));
            Lanes* partials = partialsOf(node);
            for (int each = 0; each < m_rates.size; ++each) {
                partials[each] = m_rates.speciation[each] * factor;
            }
            Lanes lastPiece[2 * maxClasses + 3];
            int lastRegion = -1;
            for (const NodeId child : m_tree.children(node)) {
                const int region = m_regions.ofNode[child];
                reached[region] = m_flows[region].sliceOf(m_tree.age(node), reached[region]);
                arrive(child, reached[region], lastPiece, lastRegion, partials);
            }
            const int region = m_regions.ofNode[node];
            m_slices[node] = reached[region] = m_flows[region].sliceOf(m_tree.age(node), reached[region]);
            m_power = m_power + normalise(partials, m_rates.size);
        }
        return true;
    }

    void report(std::vector<ClassRoot>& roots) const {
        const Lanes factor = m_rates.speciationFactorAt(m_tree.crownAge());
        for (std::size_t lane = 0; lane < m_count; ++lane) {
            ClassRoot& root = roots.emplace_back(ClassRoot{.logScale = logsOf(m_power)[lane]});
            for (int each = 0; each < m_rates.size; ++each) {
                root.partials.push_back(eachLane(partialsOf(m_tree.root())[each])[lane]);
                root.speciation.push_back(eachLane(m_rates.speciation[each] * factor)[lane]);
                root.survival.push_back(eachLane(m_flows[0].survival()[each])[lane]);
            }
        }
    }

protected:
    HWY_INLINE Lanes* partialsOf(NodeId inner) const {
        return m_nodes + static_cast<std::ptrdiff_t>(inner - m_tree.tipCount()) * m_rates.size;
    }

    const DatedTree& m_tree;
    const SamplingRegions& m_regions;
    ClassLanes m_rates;
    std::size_t m_count;
    std::deque<ClassFlow> m_flows;
    /// Each node lies in this slice of its region's flow.
    std::vector<int> m_slices;

private:
    bool solveFlows() {
        thread_local std::deque<VectorMemory> memory;
        memory.resize(std::max(memory.size(), m_regions.fractions.size()));
        std::vector<double> oldest(m_regions.fractions.size(), 0);
        oldest[0] = m_tree.crownAge();
        for (NodeId node = 0; oldest.size() > 1 && node < m_tree.root(); ++node) {
            double& age = oldest[m_regions.ofNode[node]];
            age = std::max(age, m_tree.age(m_tree.parent(node)));
        }
        // The errors of all branches add up.
        const double tolerance = std::min(1e-5, 0.001 / m_tree.tipCount());
        for (std::size_t region = 0; region < oldest.size(); ++region) {
            if (!m_flows.emplace_back(m_rates, tolerance, memory[region])
                     .solve(m_regions.fractions[region], oldest[region])) {
                return false;
            }
        }
        return true;
    }

    /// Multiplies `partials` by the child's, at the top of its branch in the slice `last`. Sisters of one region share
    /// the piece from that slice's border.
    HWY_INLINE void arrive(NodeId child, int last, Lanes* lastPiece, int& lastRegion, Lanes* partials) const {
        const int region = m_regions.ofNode[child];
        const ClassFlow& flow = m_flows[region];
        const double top = m_tree.age(m_tree.parent(child));
        Lanes carried[maxClasses];
        const Lanes* from = flow.tipAt(last);
        if (!m_tree.isTip(child)) {
            Lanes piece[2 * maxClasses + 3];
            const int first = m_slices[child];
            flow.makePiece(first, m_tree.age(child), std::min(top, flow.border(first + 1)), piece);
            flow.carryUp(piece, partialsOf(child), carried);
            for (int slice = first + 1; slice < last; ++slice) {
                flow.carryUp(flow.wholePiece(slice), carried, carried);
            }
            from = carried;
        }
        if (m_tree.isTip(child) || m_slices[child] < last) {
            if (std::exchange(lastRegion, region) != region) {
                flow.makePiece(last, flow.border(last), top, lastPiece);
            }
            flow.carryUp(lastPiece, from, carried);
        }
        for (int each = 0; each < m_rates.size; ++each) {
            partials[each] = partials[each] * carried[each];
        }
    }

    Lanes* m_nodes;
    Powers m_power = hn::Zero(PowerTag());
};

/// After the sweep, this goes down from the root. With F the chance of all that lies outside a lineage, its class has
/// the probabilities F D. Beside these it follows one drawn history. Sums along a branch are by the trapezoid rule.
class ClassMapper : public ClassSweep {
public:
    ClassMapper(const DatedTree& tree, const SamplingRegions& regions, std::span<const ClassRates> processes,
                Random& random)
        : ClassSweep(tree, regions, processes), m_random(random), m_drawnClasses(tree.nodeCount()) {}

    void map(std::span<RateMap> maps) {
        m_maps = maps;
        for (RateMap& map : maps) {
            const std::vector<double> zeros(m_tree.nodeCount());
            map.nodes = {{}, zeros, zeros, zeros, zeros, zeros, zeros, zeros};
            map.tipLogs.resize(m_tree.tipCount());
        }
        for (auto& sums : m_curves) {
            std::fill_n(sums, AgeGrid::size, all(0));
        }
        const Lanes least = all(leastRateOn(m_tree));
        for (int each = 0; each < m_rates.size; ++each) {
            m_logRates[each] = hn::Log(Tag(), hn::Max(m_rates.speciation[each], least));
        }
        Lanes outside[maxClasses];
        Lanes drawn[maxClasses];
        std::fill_n(outside, m_rates.size, all(1));
        std::fill_n(drawn, m_rates.size, all(1));
        const NodeId root = m_tree.root();
        const Point top = pointAt(m_tree.crownAge(), partialsOf(root), outside, drawn);
        keepNode(root, top, partialsOf(root), outside);
        keep(&NodeHistory::branchSpeciation, root, top.rates[0]);
        keep(&NodeHistory::branchExtinction, root, top.rates[1]);
        for (NodeId node = root; node >= m_tree.tipCount(); --node) {
            for (const NodeId child : m_tree.children(node)) {
                descend(node, child);
            }
        }
        for (std::size_t lane = 0; lane < maps.size(); ++lane) {
            RateMap& map = maps[lane];
            const std::array curves{&map.expected.speciation, &map.expected.extinction, &map.drawn.speciation,
                                    &map.drawn.extinction};
            for (std::size_t curve = 0; curve < curves.size(); ++curve) {
                for (int point = 0; point < AgeGrid::size; ++point) {
                    curves[curve]->push_back(eachLane(m_curves[curve][point])[lane] / m_lineages[point]);
                }
            }
        }
    }

private:
    /// This is one age of one branch.
    struct Point {
        double age;
        /// Speciation and extinction are expected, and then drawn.
        Lanes rates[4];
        Lanes shifting;
        Lanes drawnClass;
    };

    void keep(std::vector<double> NodeHistory::*list, NodeId node, Lanes values) const {
        const auto each = eachLane(values);
        for (std::size_t lane = 0; lane < m_count; ++lane) {
            (m_maps[lane].nodes.*list)[node] = each[lane];
        }
    }

    /// An inner node's partial likelihoods make way for its probabilities.
    void keepNode(NodeId node, const Point& point, const Lanes* partials, const Lanes* outside) {
        keep(&NodeHistory::speciation, node, point.rates[0]);
        keep(&NodeHistory::extinction, node, point.rates[1]);
        if (!m_tree.isTip(node)) {
            m_drawnClasses[node] = eachLane(point.drawnClass);
            for (int each = 0; each < m_rates.size; ++each) {
                partialsOf(node)[each] = partials[each] * outside[each];
            }
            return;
        }
        Lanes logs = all(0);
        Lanes squares = all(0);
        for (int each = 0; each < m_rates.size; ++each) {
            const Lanes term = partials[each] * outside[each] * m_logRates[each];
            logs = logs + term;
            squares = hn::MulAdd(term, m_logRates[each], squares);
        }
        for (std::size_t lane = 0; lane < m_count; ++lane) {
            m_maps[lane].tipLogs[node] = {eachLane(logs)[lane], eachLane(squares)[lane]};
        }
    }

    /// Scales `outside` so that the probabilities add up to 1, and leaves in `drawn` the one class that is drawn.
    HWY_INLINE Point pointAt(double age, const Lanes* partials, Lanes* outside, Lanes* drawn) const {
        Point point{age, {all(0), all(0), all(0), all(0)}, all(0), all(0)};
        Lanes total = all(tiny);
        Lanes drawnTotal = all(0);
        Lanes partialSum = all(0);
        for (int each = 0; each < m_rates.size; ++each) {
            total = hn::MulAdd(outside[each], partials[each], total);
            drawnTotal = hn::MulAdd(drawn[each], partials[each], drawnTotal);
            partialSum = partialSum + partials[each];
        }
        std::array<double, lanes> picks{};
        std::generate_n(picks.begin(), m_count, [&] { return m_random.uniform(); });
        Lanes left = drawnTotal * hn::LoadU(Tag(), picks.data());
        const Lanes scale = all(1) / total;
        for (int each = 0; each < m_rates.size; ++each) {
            outside[each] = outside[each] * scale;
            const Lanes chance = outside[each] * partials[each];
            point.rates[0] = hn::MulAdd(chance, m_rates.speciation[each], point.rates[0]);
            point.rates[1] = hn::MulAdd(chance, m_rates.extinction[each], point.rates[1]);
            point.shifting = hn::MulAdd(outside[each], partialSum - partials[each], point.shifting);
            point.drawnClass = hn::IfThenElse(left > all(0), all(each), point.drawnClass);
            left = hn::NegMulAdd(drawn[each], partials[each], left);
        }
        for (int each = 0; each < m_rates.size; ++each) {
            drawn[each] = hn::IfThenElseZero(point.drawnClass == all(each), all(1));
            point.rates[2] = hn::MulAdd(drawn[each], m_rates.speciation[each], point.rates[2]);
            point.rates[3] = hn::MulAdd(drawn[each], m_rates.extinction[each], point.rates[3]);
        }
        const Lanes trend = m_rates.trendAt(age);
        for (Lanes& rate : point.rates) {
            rate = rate * trend;
        }
        return point;
    }

    /// A stretch holds its younger end and not its older, unless that is the crown.
    HWY_INLINE void addToCurves(const Point& old, const Point& young) {
        const double steps = (AgeGrid::size - 1) / m_tree.crownAge();
        const auto firstFrom = [&](double age) {
            return age == m_tree.crownAge() ? AgeGrid::size : static_cast<int>(std::ceil(age * steps));
        };
        for (int point = firstFrom(young.age); point < firstFrom(old.age); ++point) {
            const Lanes share = all(std::clamp((point / steps - young.age) / (old.age - young.age), 0.0, 1.0));
            ++m_lineages[point];
            for (int curve = 0; curve < 4; ++curve) {
                m_curves[curve][point] = m_curves[curve][point] +
                                         hn::MulAdd(share, old.rates[curve] - young.rates[curve], young.rates[curve]);
            }
        }
    }

    void descend(NodeId parent, NodeId child) {
        thread_local VectorMemory memory;
        const int size = m_rates.size;
        const ClassFlow& flow = m_flows[m_regions.ofNode[child]];
        const double young = m_tree.age(child);
        const double old = m_tree.age(parent);
        const int first = m_slices[child];
        const int count = flow.sliceOf(old, first) - first + 1;
        Lanes ends[2][2 * maxClasses + 3];
        const auto ageAt = [&](int step) {
            return step == 0 ? young : step == count ? old : flow.border(first + step);
        };
        const auto pieceAt = [&](int step) {
            return step == 0 ? ends[0] : step + 1 == count ? ends[1] : flow.wholePiece(first + step);
        };
        flow.makePiece(first, young, ageAt(1), ends[0]);
        if (count > 1) {
            flow.makePiece(first + count - 1, ageAt(count - 1), old, ends[1]);
        }

        auto* path = static_cast<Lanes*>(memory.atLeast(sizeof(Lanes) * size * (count + 1)));
        const auto partialsAt = [&](std::ptrdiff_t step) { return path + step * size; };
        Lanes staying[maxClasses];
        copyLanes(m_tree.isTip(child) ? flow.tipAt(0) : partialsOf(child), size, path);
        copyLanes(path, size, staying);
        for (int step = 0; step < count; ++step) {
            const Lanes* piece = pieceAt(step);
            flow.carryUp(piece, partialsAt(step), partialsAt(step + 1));
            for (int each = 0; each < size; ++each) {
                staying[each] = staying[each] * flow.youngerHalf(piece)[each + 1] * flow.olderHalf(piece)[each + 1];
            }
        }

        Lanes outside[maxClasses];
        Lanes drawn[maxClasses];
        Lanes noShift = all(0);
        const Lanes drawnClass = hn::LoadU(Tag(), m_drawnClasses[parent].data());
        for (int each = 0; each < size; ++each) {
            outside[each] = partialsOf(parent)[each] / (partialsAt(count)[each] + all(tiny));
            drawn[each] = hn::IfThenElseZero(drawnClass == all(each), all(1));
            noShift = hn::MulAdd(outside[each], staying[each], noShift);
        }
        Point upper = pointAt(old, partialsAt(count), outside, drawn);
        Lanes speciation = all(0);
        Lanes extinction = all(0);
        Lanes shifting = all(0);
        for (int step = count - 1; step >= 0; --step) {
            flow.carryDown(pieceAt(step), outside, outside);
            flow.carryDown(pieceAt(step), drawn, drawn);
            const Point lower = pointAt(ageAt(step), partialsAt(step), outside, drawn);
            const Lanes weight = all(old > young ? (upper.age - lower.age) / (old - young) / 2 : 0.5);
            speciation = hn::MulAdd(weight, upper.rates[0] + lower.rates[0], speciation);
            extinction = hn::MulAdd(weight, upper.rates[1] + lower.rates[1], extinction);
            shifting = hn::MulAdd(weight, upper.shifting + lower.shifting, shifting);
            addToCurves(upper, lower);
            upper = lower;
        }
        keepNode(child, upper, path, outside);

        // The diagonal factors count a draw of the same class as a shift.
        const Lanes draws = m_rates.shift * all(old - young);
        keep(&NodeHistory::branchSpeciation, child, speciation);
        keep(&NodeHistory::branchExtinction, child, extinction);
        keep(&NodeHistory::shifts, child, shifting * draws);
        keep(&NodeHistory::shiftChances, child, hn::Max(all(0), hn::NegMulAdd(noShift, expOf(draws), all(1))));
        keep(&NodeHistory::priorShiftChances, child, all(1) - expOf(draws * all(1 - size)));
    }

    static constexpr double tiny = 1e-300;

    Random& m_random;
    std::span<RateMap> m_maps;
    std::vector<std::array<double, lanes>> m_drawnClasses;
    /// These are sums over the lineages at each age of the grid, in the order of a point's rates.
    Lanes m_curves[4][AgeGrid::size];
    Lanes m_logRates[maxClasses];
    std::array<int, AgeGrid::size> m_lineages{};
};

// In both of these, one process that needs too many slices must not take its neighbours with it.
void pruneClassLanes(const DatedTree& tree, const SamplingRegions& regions, std::span<const ClassRates> processes,
                     std::vector<ClassRoot>& roots) {
    for (std::size_t first = 0, width = lanes; first < processes.size();) {
        const auto batch = processes.subspan(first, std::min(width, processes.size() - first));
        if (ClassSweep sweep(tree, regions, batch); sweep.run()) {
            sweep.report(roots);
        } else if (batch.size() == 1) {
            roots.emplace_back();
        } else {
            width = 1;
        }
        first = roots.size();
    }
}

void mapClassLanes(const DatedTree& tree, const SamplingRegions& regions, std::span<const ClassRates> processes,
                   Random& random, std::vector<RateMap>& maps) {
    for (std::size_t first = 0, width = lanes; first < processes.size();) {
        const auto batch = processes.subspan(first, std::min(width, processes.size() - first));
        if (ClassMapper mapper(tree, regions, batch, random); mapper.run()) {
            maps.resize(maps.size() + batch.size());
            mapper.map(std::span(maps).last(batch.size()));
        } else if (batch.size() > 1) {
            width = 1;
            continue;
        }
        first += batch.size();
    }
}

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ramify::kernel {

HWY_EXPORT(pruneClassLanes);
HWY_EXPORT(mapClassLanes);

std::vector<ClassRoot> pruneClasses(const DatedTree& tree, const SamplingRegions& regions,
                                    std::span<const ClassRates> processes) {
    std::vector<ClassRoot> roots;
    HWY_DYNAMIC_DISPATCH(pruneClassLanes)(tree, regions, processes, roots);
    return roots;
}

std::vector<RateMap> mapClasses(const DatedTree& tree, const SamplingRegions& regions,
                                std::span<const ClassRates> processes, Random& random) {
    std::vector<RateMap> maps;
    HWY_DYNAMIC_DISPATCH(mapClassLanes)(tree, regions, processes, random, maps);
    return maps;
}

} // namespace ramify::kernel
#endif
