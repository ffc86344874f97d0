#include "slow_twin.h"

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_cash_karp54.hpp>

#include <cmath>
#include <numeric>
#include <span>

namespace ramify::test {
namespace {

/// E for each state, then D for each state.
using Lineage = std::vector<double>;

/// Divides D by its sum, and returns the logarithm of that.
double rescale(Lineage& lineage) {
    const std::span partials = std::span(lineage).subspan(lineage.size() / 2);
    const double sum = std::accumulate(partials.begin(), partials.end(), 0.0);
    for (double& partial : partials) {
        partial /= sum > 0 ? sum : 1;
    }
    return std::log(sum);
}

double followBranch(Lineage& lineage, double length, const Rates& process) {
    namespace odeint = boost::numeric::odeint;
    const int size = process.stateCount();
    const auto slopes = [&](const Lineage& now, Lineage& slope, double /*age*/) {
        for (int from = 0; from < size; ++from) {
            const double lambda = process.speciation[from];
            const double mu = process.extinction[from];
            slope[from] = mu - (lambda + mu) * now[from] + lambda * now[from] * now[from];
            slope[size + from] = (2 * lambda * now[from] - lambda - mu) * now[size + from];
            for (int to = 0; to < size; ++to) {
                slope[from] += process.transition(from, to) * (now[to] - now[from]);
                slope[size + from] += process.transition(from, to) * (now[size + to] - now[size + from]);
            }
        }
        for (const auto& [parent, first, second, rate] : process.splits) {
            slope[parent] += rate * (now[first] * now[second] - now[parent]);
            slope[size + parent] +=
                rate * (now[size + first] * now[second] + now[size + second] * now[first] - now[size + parent]);
        }
    };
    // In pieces that are too short for D to underflow.
    const double fastest = std::ranges::max(process.speciation) + std::ranges::max(process.extinction);
    const double pieces = std::ceil(length * fastest / 10);
    double logScale = 0;
    for (int piece = 0; piece < pieces; ++piece) {
        odeint::integrate_adaptive(odeint::make_controlled<odeint::runge_kutta_cash_karp54<Lineage>>(1e-40, 1e-10),
                                   slopes, lineage, 0.0, length / pieces, length / pieces / 100);
        logScale += rescale(lineage);
    }
    return logScale;
}

} // namespace

double slowLoglik(const DatedTree& tree, const std::vector<StateSet>& tips, const Rates& process,
                  const std::vector<double>& sampling, const Conditioning& conditioning, NodeId heldNode,
                  int heldState) {
    const int size = process.stateCount();
    std::vector<Lineage> lineages(tree.nodeCount(), Lineage(2 * size));
    double logScale = 0;
    for (NodeId node = 0; node < tree.nodeCount(); ++node) {
        Lineage& lineage = lineages[node];
        for (int state = 0; state < size; ++state) {
            if (tree.isTip(node)) {
                const int shown = process.observed[state];
                lineage[state] = 1 - sampling[shown];
                lineage[size + state] = (tips[node] & onlyState(shown)) != 0 ? sampling[shown] : 0;
            } else {
                const auto [left, right] = tree.children(node);
                lineage[state] = lineages[left][state];
                lineage[size + state] =
                    process.speciation[state] * lineages[left][size + state] * lineages[right][size + state];
                for (const auto& [parent, first, second, rate] : process.splits) {
                    lineage[size + state] += parent != state
                                                 ? 0
                                                 : rate / 2 *
                                                       (lineages[left][size + first] * lineages[right][size + second] +
                                                        lineages[left][size + second] * lineages[right][size + first]);
                }
            }
            lineage[size + state] *= node == heldNode && state != heldState ? 0 : 1;
        }
        logScale += rescale(lineage);
        if (!std::isfinite(logScale)) {
            return -HUGE_VAL;
        }
        logScale += followBranch(lineage, tree.branchLength(node), process);
    }
    const Lineage& root = lineages.back();
    double likelihood = 0;
    double divisor = 0;
    for (int state = 0; state < size; ++state) {
        double weight = conditioning.root == Conditioning::Root::Likelihood ? root[size + state] : 1;
        if (conditioning.root == Conditioning::Root::State && process.observed[state] != conditioning.rootState) {
            weight = 0;
        }
        likelihood += weight * root[size + state];
        double survival = process.speciation[state] * std::pow(1 - root[state], 2);
        for (const auto& [parent, first, second, rate] : process.splits) {
            survival += parent == state ? rate * (1 - root[first]) * (1 - root[second]) : 0;
        }
        divisor += weight * (conditioning.survival ? survival : 1);
    }
    return logScale + std::log(likelihood / divisor);
}

} // namespace ramify::test
