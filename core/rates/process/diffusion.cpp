#include "rates/process/diffusion.h"

#include "rates/process/reconstructed.h"
#include "tree/brownian.h"

#include <Eigen/Eigenvalues>

#include <numbers>
#include <numeric>

namespace ramify {
namespace {

constexpr int mostModes = 32;
/// No function is followed above this multiple of its mean. Its polynomials run wild at the outermost scores, and
/// products of them would grow without end.
constexpr double mostRatio = 1e4;

using Modes = Eigen::Matrix<double, mostModes, 1>;
template <int Size>
using Values = Eigen::Array<double, Size, 1>;

/// This converts between the coefficients of the orthonormal Hermite polynomials and the values at Gauss's points.
template <int Size>
struct Hermite {
    using Matrix = Eigen::Matrix<double, Size, Size>;

    static const Hermite& basis() {
        static const Hermite own;
        return own;
    }

    // The points are the eigenvalues of the polynomials' recurrence (Golub and Welsch 1969).
    Hermite() {
        const Eigen::VectorXd roots = Eigen::VectorXd::LinSpaced(Size - 1, 1, Size - 1).cwiseSqrt();
        Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
        scores =
            solver.computeFromTridiagonal(Eigen::VectorXd::Zero(Size), roots, Eigen::EigenvaluesOnly).eigenvalues();
        toValues.col(0).setOnes();
        toValues.col(1) = scores;
        for (int mode = 2; mode < Size; ++mode) {
            toValues.col(mode) =
                (scores * toValues.col(mode - 1).array() - roots[mode - 2] * toValues.col(mode - 2).array()) /
                roots[mode - 1];
        }
        weights = toValues.rowwise().squaredNorm().cwiseInverse();
        toModes = toValues.transpose() * weights.matrix().asDiagonal();
    }

    Values<Size> around(const Normal& normal) const { return normal.mean + std::sqrt(normal.variance) * scores; }
    Values<Size> valuesOf(const Modes& modes) const {
        return toValues.lazyProduct(modes.head<Size>()).array().max(0).min(mostRatio);
    }
    double meanOf(const Values<Size>& values) const { return (weights * values).sum(); }

    Values<Size> scores;
    Values<Size> weights;
    Matrix toValues;
    Matrix toModes;
};

} // namespace

/// A function of a node's standard score is kept as its Hermite coefficients, over the first. Given the tips, the
/// scores of two points of a branch are jointly normal, so going from one to the other multiplies coefficient n by the
/// n-th power of their correlation (Mehler's formula).
class DiffusionLikelihood::Sweep {
public:
    Sweep(const DiffusionLikelihood& data, const DiffusionRates& rates, const Resolution& resolution, double tiltShare)
        : m_data(data), m_tree(data.m_tree), m_rates(rates), m_resolution(resolution),
          m_reference(data.referenceRate(rates)), m_grid(rates, data.m_sampling, m_reference, resolution.layout),
          m_plain(m_tree, data.m_tips, {rates.diffusion}), m_tilts(tilts(tiltShare)),
          m_trait(m_tree, data.m_tips, {rates.diffusion}, m_tilts), m_tops(m_tree.nodeCount(), Modes::Unit(0)) {
        for (NodeId node = 0; node < m_tree.root() && !m_lost; ++node) {
            atLevelOf(node, [&](const auto& basis) {
                if (!m_tree.isTip(node)) {
                    m_tops[node] = modesOf(basis, inside(basis, node));
                }
                travel(basis, node, m_tops[node], false);
            });
        }
    }

    /// Where all nodes move together, the whole tilt overshoots, so less is tried in turn. There is none if all fail.
    static std::unique_ptr<Sweep> of(const DiffusionLikelihood& data, const DiffusionRates& rates) {
        const std::optional<Resolution> resolution = data.resolutionFor(rates);
        for (const double tiltShare : {1.0, 0.3, 0.05}) {
            auto sweep = resolution ? std::make_unique<Sweep>(data, rates, *resolution, tiltShare) : nullptr;
            if (sweep && !sweep->m_lost) {
                return sweep;
            }
        }
        return nullptr;
    }

    const SurvivalGrid& grid() const { return m_grid; }

    double loglik() const {
        const auto& basis = Hermite<mostModes>::basis();
        const NodeId root = m_tree.root();
        const Normal place = m_trait.at(root);
        const auto weights = inside(basis, root).eval();
        const double sum = basis.meanOf(weights);
        double divisor = 1;
        if (m_data.m_conditionOnSurvival) {
            const auto survival = basis.around(place).unaryExpr(m_grid.survivalAt(m_tree.crownAge())).eval();
            divisor = basis.meanOf(weights * speciationAt(basis, root) * survival.square()) / sum;
        }
        const double overlap = basis.meanOf(weights.square() * (-basis.scores.square() / 2).exp()) / sum /
                               std::sqrt(2 * std::numbers::pi * place.variance);
        double total = m_logScale + std::log(m_scale * overlap / divisor) + m_plain.loglik() +
                       m_data.m_birthDeath(m_reference, m_rates.extinction);
        for (NodeId node = m_tree.tipCount(); node <= root; ++node) {
            total -= m_tilts[node] * (m_trait.at(node).mean - m_plain.at(node).mean) / 2;
        }
        return total;
    }

    NodeHistory history() {
        const std::vector<double> zeros(m_tree.nodeCount());
        NodeHistory history{.speciation = zeros,
                            .extinction = std::vector(zeros.size(), m_rates.extinction),
                            .values = zeros,
                            .valueErrors = zeros};
        std::vector<Modes> outsides(zeros.size(), Modes::Unit(0));
        for (NodeId node = m_tree.root(); node >= 0; --node) {
            atLevelOf(node, [&](const auto& basis) {
                if (node != m_tree.root()) {
                    travel(basis, node, outsides[node], true);
                }
                const auto outside = basis.valuesOf(outsides[node]);
                auto weights = outside;
                if (!m_tree.isTip(node)) {
                    weights *= inside(basis, node);
                    for (const int side : {0, 1}) {
                        const auto sister = basis.valuesOf(m_tops[m_tree.children(node)[1 - side]]);
                        outsides[m_tree.children(node)[side]] =
                            modesOf(basis, (outside * sister).min(mostRatio) * splitFactor(basis, node));
                    }
                }
                weights /= basis.meanOf(weights);
                const auto values = (basis.around(m_trait.at(node)) - m_rates.drift * m_tree.age(node)).eval();
                history.speciation[node] = basis.meanOf(weights * speciationAt(basis, node));
                history.values[node] = basis.meanOf(weights * values);
                history.valueErrors[node] = std::sqrt(basis.meanOf(weights * (values - history.values[node]).square()));
            });
        }
        return history;
    }

private:
    /// Beyond this many standard deviations from the Brownian mean, the polynomials no longer hold a function.
    static constexpr double furthestShift = 2.5;

    /// Speciation that rises with the trait moves the likely histories far from the Brownian ones. Tilting those by the
    /// slope of what each node adds brings them back, and changes nothing but the error.
    std::vector<double> tilts(double part) const {
        std::vector<double> tilts(m_tree.nodeCount());
        for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
            if (!m_tree.isTip(node)) {
                const auto [mean, variance] = m_plain.at(node);
                const double reach = 1.3 * std::sqrt(variance);
                const double high = m_rates.speciation(mean - m_rates.drift * m_tree.age(node) + reach);
                const double low = m_rates.speciation(mean - m_rates.drift * m_tree.age(node) - reach);
                tilts[node] += part * (high - low) / (high + low + 1e-300) / reach;
            }
            if (const double half = m_tree.branchLength(node) / 2; half > 0) {
                const auto [mean, variance] = m_plain.at(node, half);
                const double reach = 1.3 * std::sqrt(variance);
                const SurvivalGrid::Slice growth = m_grid.growthAt(m_tree.age(node) + half);
                const double share = part * half * (growth(mean + reach) - growth(mean - reach)) / (2 * reach);
                tilts[node] += share;
                tilts[m_tree.parent(node)] += share;
            }
        }
        return tilts;
    }

    template <typename Use>
    void atLevelOf(NodeId node, const Use& use) const {
        if (const double sharpness = m_resolution.sharpness * m_data.m_spreads[node]; sharpness < 2.5) {
            use(Hermite<8>::basis());
        } else if (sharpness < 4.5) {
            use(Hermite<16>::basis());
        } else {
            use(Hermite<mostModes>::basis());
        }
    }

    template <int Size>
    Values<Size> speciationAt(const Hermite<Size>& basis, NodeId node) const {
        return (basis.around(m_trait.at(node)) - m_rates.drift * m_tree.age(node)).unaryExpr([&](double value) {
            return m_rates.speciation(value);
        });
    }

    template <int Size>
    Values<Size> splitFactor(const Hermite<Size>& basis, NodeId node) const {
        return speciationAt(basis, node) / m_reference *
               (-m_tilts[node] * std::sqrt(m_trait.at(node).variance) * basis.scores).exp();
    }

    template <int Size>
    Values<Size> inside(const Hermite<Size>& basis, NodeId node) const {
        const auto [left, right] = m_tree.children(node);
        return (basis.valuesOf(m_tops[left]) * basis.valuesOf(m_tops[right])).min(mostRatio) * splitFactor(basis, node);
    }

    template <int Size, typename Function>
    Modes modesOf(const Hermite<Size>& basis, const Function& values) {
        Modes modes = Modes::Zero();
        const Eigen::Matrix<double, Size, 1> own = basis.toModes.lazyProduct(Values<Size>(values).matrix());
        modes.head<Size>() = own * (1 / own[0]);
        m_lost = m_lost || !(std::abs(modes[1]) < furthestShift);
        if (m_scale *= own[0]; m_scale > 1e50 || m_scale < 1e-50) {
            m_logScale += std::log(std::exchange(m_scale, 1));
        }
        return modes;
    }

    /// Takes a function from one end of a branch to the other, by Gauss's rule of two points in each piece.
    template <int Size>
    void travel(const Hermite<Size>& basis, NodeId node, Modes& modes, bool downwards) {
        const double length = m_tree.branchLength(node);
        const int pieces = static_cast<int>(std::ceil(length * m_resolution.piecesPerTime));
        const auto oddsAt = [&](double height) {
            return m_trait.below(node, height).variance / m_trait.above(node, height).variance;
        };
        double odds = oddsAt(downwards ? length : 0);
        const auto moveTo = [&](double height) {
            const double before = std::exchange(odds, oddsAt(height));
            const double correlation = std::sqrt(downwards ? odds / before : before / odds);
            double power = 1;
            for (int mode = 1; mode < Size; ++mode) {
                modes[mode] *= power *= correlation;
            }
        };
        for (int point = 0; point < 2 * pieces; ++point) {
            const double share =
                (point + (point % 2 == 0 ? 1 - std::numbers::inv_sqrt3 : std::numbers::inv_sqrt3)) / (2 * pieces);
            const double height = length * (downwards ? 1 - share : share);
            moveTo(height);
            const Values<Size> growth =
                basis.around(m_trait.at(node, height)).unaryExpr(m_grid.growthAt(m_tree.age(node) + height));
            modes = modesOf(basis, basis.valuesOf(modes) * (growth * (length / (2 * pieces))).exp());
        }
        moveTo(downwards ? 0 : length);
    }

    const DiffusionLikelihood& m_data;
    const DatedTree& m_tree;
    const DiffusionRates& m_rates;
    Resolution m_resolution;
    double m_reference;
    SurvivalGrid m_grid;
    BrownianTrait m_plain;
    /// Those of the tips are not used.
    std::vector<double> m_tilts;
    BrownianTrait m_trait;
    /// Each branch has at its top the mean of all that lies below it.
    std::vector<Modes> m_tops;
    double m_scale = 1;
    double m_logScale = 0;
    bool m_lost = false;
};

DiffusionLikelihood::DiffusionLikelihood(DatedTree tree, const TipStates& trait, double usualDiffusion, double sampling,
                                         bool conditionOnSurvival)
    : m_tree(std::move(tree)), m_tips(trait.measurements), m_usualDiffusion(usualDiffusion), m_sampling(sampling),
      m_conditionOnSurvival(conditionOnSurvival), m_birthDeath(m_tree, sampling, false),
      m_constant(m_tree, sampling, conditionOnSurvival), m_splitRate((m_tree.tipCount() - 1) / m_tree.totalLength()),
      m_spreads(m_tree.nodeCount()) {
    const std::vector<double> values = trait.sortedValues();
    m_range = {values.front(), values.back()};
    m_median = values[values.size() / 2];
    const BrownianTrait usual(m_tree, m_tips, {usualDiffusion});
    for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
        for (const double share : {0.0, 0.5, 1.0}) {
            m_spreads[node] =
                std::max(m_spreads[node], std::sqrt(usual.at(node, share * m_tree.branchLength(node)).variance));
        }
    }
}

double DiffusionLikelihood::referenceRate(const DiffusionRates& rates) const {
    return 0.999 * rates.speciation(m_median) + 0.001 * std::midpoint(rates.base, rates.top);
}

std::optional<DiffusionLikelihood::Resolution> DiffusionLikelihood::resolutionFor(const DiffusionRates& rates) const {
    constexpr double mostCells = 2e5;
    constexpr double mostPiecesPerSplit = 24;
    const auto rungAbove = [](double number, double step) {
        return std::pow(step, std::ceil(std::log(std::max(1.0, number)) / std::log(step)));
    };
    const double crownAge = m_tree.crownAge();
    const double width = m_range.high - m_range.low;
    const double faster = 1.3 * rungAbove(std::sqrt(rates.diffusion / m_usualDiffusion) / 1.3, 2);
    const double sharpness = 5 / width * rungAbove(rates.sharpness() * width / 5, 1.5);
    const double pace = m_splitRate * rungAbove(std::abs(rates.top - rates.base) / (4 * m_splitRate), 3);
    const double margin = width / 10 + 2 * faster * std::sqrt(m_usualDiffusion * crownAge);
    const double columns = std::max(64.0, 2.5 * sharpness * (width + 2 * margin));
    // Gauss's rule overstates the variance of a Brownian integral by a share that goes with the cube of its step.
    const double piecesPerTime =
        std::max(pace, 2.1 * std::cbrt(m_usualDiffusion * std::pow(pace * faster * sharpness, 2)));
    const double rows = std::max(80.0, 2.5 * crownAge * piecesPerTime);
    if (!(columns * rows < mostCells && piecesPerTime < mostPiecesPerSplit * m_splitRate && rates.diffusion > 0 &&
          std::max(rates.base, rates.top) > 0)) {
        return std::nullopt;
    }
    return Resolution{
        {{m_range.low - margin, m_range.high + margin}, static_cast<int>(columns), crownAge, static_cast<int>(rows)},
        faster * sharpness,
        piecesPerTime};
}

double DiffusionLikelihood::operator()(const DiffusionRates& rates) const {
    if (rates.base == rates.top && rates.base > 0) {
        const BrownianTrait trait(m_tree, m_tips, {rates.diffusion});
        return trait.loglik() - std::log(4 * std::numbers::pi * trait.at(m_tree.root()).variance) / 2 +
               m_constant(rates.base, rates.extinction);
    }
    const std::unique_ptr<Sweep> sweep = Sweep::of(*this, rates);
    return sweep ? sweep->loglik() : -HUGE_VAL;
}

NodeHistory DiffusionLikelihood::history(const DiffusionRates& rates) const {
    const std::unique_ptr<Sweep> sweep = Sweep::of(*this, rates);
    return sweep ? sweep->history() : NodeHistory();
}

Simulator DiffusionLikelihood::simulator(const DiffusionRates& rates) const {
    const std::unique_ptr<Sweep> sweep = Sweep::of(*this, rates);
    if (!sweep) {
        return {};
    }
    const NodeHistory nodes = sweep->history();
    return [this, grid = sweep->grid(), mean = nodes.values.back() + rates.drift * m_tree.crownAge(),
            error = nodes.valueErrors.back()](Random& random) {
        auto simulated = untilAboutSize(m_tree.tipCount(), [&](Range sizes) {
            return grid.simulate(mean + error * random.normal(), sizes, random);
        });
        for (Measurement& tip : simulated ? std::span(simulated->measurements) : std::span<Measurement>()) {
            const Measurement& real = m_tips[random.below(m_tips.size())];
            tip = real.isKnown() ? Measurement{tip.value + real.error * random.normal(), real.error} : real;
        }
        return simulated;
    };
}

} // namespace ramify
