#include "phylogeny/sequence/site_kernel.h"

#include <algorithm>
#include <cmath>

// Old instruction sets would only add to the build, and vectors of unknown size cannot be kept in arrays.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "phylogeny/sequence/site_kernel.cpp"
#include <hwy/foreach_target.h>

#include "phylogeny/sequence/site_lanes_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ramify::sites::HWY_NAMESPACE {

/// Two vectors of patterns go through a tree together, so that neither waits for its last result.
constexpr std::size_t rows = 2;

template <int States>
void fillTransitionsAs(const Mixture& mixture, float length, float* HWY_RESTRICT transitions) {
    constexpr std::size_t size = static_cast<std::size_t>(States) * States;
    static constexpr auto identity = [] {
        std::array<float, size> entries{};
        for (int state = 0; state < States; ++state) {
            entries[state * (States + 1)] = 1;
        }
        return entries;
    }();
    // The exponentials less 1 keep their digits on short branches.
    std::array<float, mostCategories * States> growths;
    for (std::size_t first = 0; first < static_cast<std::size_t>(mixture.categories) * States; first += lanes) {
        constexpr float saturated = -40;
        const Lanes exponents = hn::Mul(hn::LoadU(Tag(), &mixture.decays[first]), all(length));
        hn::StoreU(hn::Expm1(Tag(), hn::Max(exponents, all(saturated))), Tag(), &growths[first]);
    }
    for (int category = 0; category < mixture.categories; ++category) {
        for (std::size_t first = 0; first < size; first += lanes) {
            Lanes sum = all(0);
            for (int value = 0; value < States - 1; ++value) {
                sum = hn::MulAdd(hn::LoadU(Tag(), &mixture.projections[value * size + first]),
                                 all(growths[category * States + value]), sum);
            }
            sum = hn::Add(sum, hn::LoadU(Tag(), &identity[first]));
            hn::StoreU(hn::Max(sum, all(leastTransition)), Tag(), transitions + category * size + first);
        }
    }
}

void fillTransitionsInLanes(const Mixture& mixture, float length, float* transitions) {
    (mixture.states == 4 ? fillTransitionsAs<4> : fillTransitionsAs<mostStates>)(mixture, length, transitions);
}

template <typename Form>
HWY_INLINE Lanes atRoot(const Mixture& mixture, const Partials<Form::states>& partials) {
    if constexpr (Form::equalRates) {
        return hn::Mul(sumOf(partials), all(0.25F));
    }
    return weightedSum(partials, mixture.equilibrium.data());
}

/// Adds the invariable sites to the sums of some vectors of patterns, and gives their log-likelihood.
template <int States>
HWY_INLINE double loglikOfRows(const SitePatterns& patterns, const Mixture& mixture, int categories, std::size_t first,
                               CategorySum* sums, std::size_t count) {
    const bool invariable = !mixture.invariable.empty();
    Lanes logs = all(0);
    Lanes powers = all(0);
    for (std::size_t row = 0; row < count; ++row, first += lanes) {
        if (invariable) {
            sums[row].setInvariable(categories, weightedSum(tipPartials<States>(patterns.sharedStates() + first),
                                                            mixture.invariable.data()));
            sums[row].addUp(categories + 1);
        } else {
            sums[row].addUp(categories);
        }
    }
    first -= count * lanes;
    for (std::size_t row = 0; row < count; ++row, first += lanes) {
        const Lanes weights = hn::LoadU(Tag(), &patterns.weights()[first]);
        logs = hn::MulAdd(weights, hn::Log(Tag(), hn::Mul(sums[row].total, all(1.0F / static_cast<float>(categories)))),
                          logs);
        powers = hn::MulAdd(weights, hn::ConvertTo(Tag(), sums[row].top), powers);
    }
    return sumOf(logs) + std::numbers::ln2 * sumOf(powers);
}

/// Takes one block of patterns up the tree and down again while it is in the cache.
template <typename Form>
class TreePass {
public:
    TreePass(const SitePatterns& patterns, const Mixture& mixture, std::span<const Join> joins,
             const float* transitions, std::size_t derivatives, AlignedFloats& memory)
        : m_patterns(patterns), m_mixture(mixture), m_stride(patterns.paddedCount()), m_taxa(patterns.taxonCount()),
          m_nodes(2 * m_taxa - 1), m_categories(mixture.categories), m_joins(joins), m_transitions(transitions),
          m_slots(reinterpret_cast<Slot*>(
              memory.reserve(m_nodes * m_categories * sizeof(Slot) / sizeof(float) + derivatives * lanes))),
          m_sums(reinterpret_cast<Lanes*>(m_slots + m_nodes * m_categories)) {}

    double run(std::span<double> gradient) {
        for (std::size_t index = 0; index < gradient.size(); ++index) {
            m_sums[index] = all(0);
            gradient[index] = 0;
        }
        double loglik = 0;
        for (std::size_t first = 0; first < m_patterns.count(); first += rows * lanes) {
            CategorySum sums[rows];
            for (int category = 0; category < m_categories; ++category) {
                ascend(first, category, sums);
            }
            loglik += loglikOfRows<states>(m_patterns, m_mixture, m_categories, first, sums, rows);
            for (std::size_t row = 0; row < rows && !gradient.empty(); ++row) {
                beginDescent(first, row, sums[row]);
            }
            for (int category = 0; category < m_categories && !gradient.empty(); ++category) {
                descend(first, category);
            }
            // A sum in single precision would lose digits over many more patterns than this.
            const std::size_t done = first + rows * lanes;
            if (done % (128 * lanes) == 0 || done >= m_patterns.count()) {
                for (std::size_t index = 0; index < gradient.size(); ++index) {
                    gradient[index] += sumOf(m_sums[index]);
                    m_sums[index] = all(0);
                }
            }
        }
        return loglik;
    }

private:
    static constexpr int states = Form::states;
    using Vector = Partials<states>;
    static constexpr std::size_t derivativeCount = Form::equalRates ? 1 : Form::transitionSize;

    /// On the way up, the partial likelihoods at the top of a node's branch. On the way down, the derivatives of the
    /// log-likelihood by them, which need no rescaling of their own, since their product with the former is fixed.
    struct Slot {
        Vector partials[rows];
        Lanes scale[rows];
        /// With equal rates, this is the sum of the partial likelihoods at the foot of the branch.
        Lanes total[rows];
    };

    const float* transitionOf(NodeId node, int category) const {
        return m_transitions + (node * m_categories + category) * Form::transitionSize;
    }
    Lanes* sumsOf(NodeId node, int category) const {
        return m_sums + (node * m_categories + category) * derivativeCount;
    }

    static HWY_INLINE void propagate(const float* transition, const Vector& below, Slot& slot, std::size_t row) {
        const Vector above = carry<Form>(transition, below);
        if constexpr (Form::equalRates) {
            slot.total[row] = sumOf(below);
        }
        store(above, slot.partials[row]);
    }

    HWY_INLINE void ascend(std::size_t first, int category, CategorySum* sums) {
        Slot* slots = m_slots + category * m_nodes;
        const float* transitions = transitionOf(0, category);
        const std::size_t apart = m_categories * Form::transitionSize;
        const StateSet* sets = m_patterns.row(0) + first;
        for (NodeId taxon = 0, taxa = m_taxa; taxon < taxa; ++taxon, sets += m_stride) {
            for (std::size_t row = 0; row < rows; ++row) {
                propagate(transitions + taxon * apart, tipPartials<states>(sets + row * lanes), slots[taxon], row);
            }
        }
        Powers powers[rows] = {};
        for (const Join join : m_joins.subspan(category * (m_taxa - 1), m_taxa - 1)) {
            for (std::size_t row = 0; row < rows; ++row) {
                Vector below = times(slots[join.children[0]].partials[row], slots[join.children[1]].partials[row]);
                if (join.rescale) {
                    const Powers power = exponentOf(largestOf(below));
                    powers[row] = hn::Add(powers[row], power);
                    below = times(below, slots[join.node].scale[row] = shrinking(power));
                }
                propagate(transitions + join.node * apart, below, slots[join.node], row);
            }
        }
        for (std::size_t row = 0; row < rows; ++row) {
            sums[row].set(category, slots[m_nodes - 1].partials[row].of[0], powers[row]);
        }
    }

    HWY_INLINE void beginDescent(std::size_t first, std::size_t row, const CategorySum& sum) {
        const Lanes share = hn::Div(hn::LoadU(Tag(), &m_patterns.weights()[first + row * lanes]), sum.total);
        const Vector shared = tipPartials<states>(m_patterns.sharedStates() + first + row * lanes);
        for (int category = 0; category < m_categories; ++category) {
            Vector& root = m_slots[(category + 1) * m_nodes - 1].partials[row];
            root = {};
            root.of[0] = hn::Mul(share, sum.factors[category]);
        }
        Lanes* byOdds = sumsOf(m_nodes, 0);
        for (std::size_t state = 0; state < m_mixture.invariable.size(); ++state) {
            const Lanes factor = hn::Mul(sum.factors[m_categories], all(static_cast<float>(m_categories)));
            byOdds[state] = hn::MulAdd(hn::Mul(share, factor), shared.of[state], byOdds[state]);
        }
    }

    HWY_INLINE void descend(std::size_t first, int category) {
        Slot* slots = m_slots + category * m_nodes;
        const Join* joins = &m_joins[category * (m_taxa - 1)];
        for (NodeId place = m_taxa - 1; place-- > 0;) {
            const Join join = joins[place];
            const Slot& slot = slots[join.node];
            const float* transition = transitionOf(join.node, category);
            Vector below[rows];
            for (std::size_t row = 0; row < rows; ++row) {
                Vector here = carry<Form, true>(transition, slot.partials[row]);
                const Vector left = slots[join.children[0]].partials[row];
                const Vector right = slots[join.children[1]].partials[row];
                below[row] = times(left, right);
                if (join.rescale) {
                    here = times(here, slot.scale[row]);
                    below[row] = times(below[row], slot.scale[row]);
                }
                store(times(here, right), slots[join.children[0]].partials[row]);
                store(times(here, left), slots[join.children[1]].partials[row]);
            }
            addGradient(slot, below, sumsOf(join.node, category));
        }
        const StateSet* sets = m_patterns.row(0) + first;
        for (NodeId taxon = 0, taxa = m_taxa; taxon < taxa; ++taxon, sets += m_stride) {
            Vector below[rows];
            for (std::size_t row = 0; row < rows; ++row) {
                below[row] = tipPartials<states>(sets + row * lanes);
            }
            addGradient(slots[taxon], below, sumsOf(taxon, category));
        }
    }

    static HWY_INLINE void addGradient(const Slot& slot, const Vector* below, Lanes* sums) {
        Vector above[rows];
        for (std::size_t row = 0; row < rows; ++row) {
            store(slot.partials[row], above[row]);
        }
        for (std::size_t entry = 0; entry < derivativeCount; ++entry) {
            Lanes sum = sums[entry];
            for (std::size_t row = 0; row < rows; ++row) {
                if constexpr (Form::equalRates) {
                    sum = hn::MulAdd(sumOf(above[row]), slot.total[row], sum);
                } else {
                    sum = hn::MulAdd(above[row].of[entry / states], below[row].of[entry % states], sum);
                }
            }
            sums[entry] = sum;
        }
    }

    const SitePatterns& m_patterns;
    const Mixture& m_mixture;
    std::size_t m_stride;
    NodeId m_taxa;
    NodeId m_nodes;
    int m_categories;
    std::span<const Join> m_joins;
    const float* m_transitions;
    Slot* m_slots;
    Lanes* m_sums;
};

double pruneInLanes(const SitePatterns& patterns, const Mixture& mixture, std::span<const Join> joins,
                    const float* transitions, std::span<double> gradient, AlignedFloats& memory) {
    return inFormOf(mixture, [&]<typename Form>(Form) HWY_ATTR {
        return TreePass<Form>(patterns, mixture, joins, transitions, gradient.size(), memory).run(gradient);
    });
}

/// This is what is kept of a subtree, for one vector of patterns and one category.
template <int States>
struct Scaled {
    Partials<States> partials;
    Powers power;
};

/// Gives the partial likelihoods at the near end of an arm.
template <typename Form>
class ArmReader {
public:
    using Kept = Scaled<Form::states>;

    ArmReader(const SitePatterns& patterns, const Arm& arm)
        : m_tip(arm.partials == nullptr ? patterns.row(arm.taxon) : nullptr),
          m_partials(reinterpret_cast<const Kept*>(arm.partials)), m_transitions(arm.transitions) {}

    HWY_INLINE Kept at(std::size_t first, int category, std::size_t place) const {
        const float* transition = m_transitions + category * Form::transitionSize;
        if (m_tip != nullptr) {
            return {carry<Form>(transition, tipPartials<Form::states>(m_tip + first)), hn::Zero(PowerTag())};
        }
        return {carry<Form>(transition, m_partials[place].partials), m_partials[place].power};
    }

private:
    const StateSet* m_tip;
    const Kept* m_partials;
    const float* m_transitions;
};

template <int States>
HWY_INLINE Scaled<States> times(const Scaled<States>& a, const Scaled<States>& b) {
    return {times(a.partials, b.partials), hn::Add(a.power, b.power)};
}

template <typename Form>
void joinArmsAs(const SitePatterns& patterns, int categories, const Arm* arms,
                Scaled<Form::states>* HWY_RESTRICT result) {
    const ArmReader<Form> left(patterns, arms[0]);
    const ArmReader<Form> right(patterns, arms[1]);
    for (std::size_t first = 0, place = 0, count = patterns.count(); first < count; first += lanes) {
        for (int category = 0; category < categories; ++category, ++place) {
            const auto product = times(left.at(first, category, place), right.at(first, category, place));
            const Powers power = exponentOf(largestOf(product.partials));
            store(times(product.partials, shrinking(power)), result[place].partials);
            result[place].power = hn::Add(product.power, power);
        }
    }
}

void joinArmsInLanes(const SitePatterns& patterns, const Mixture& mixture, const Arm* arms, float* partials) {
    inFormOf(mixture, [&]<typename Form>(Form) HWY_ATTR {
        joinArmsAs<Form>(patterns, mixture.categories, arms, reinterpret_cast<Scaled<Form::states>*>(partials));
    });
}

template <typename Form, int Categories>
double closeArmsAs(const SitePatterns& patterns, const Mixture& mixture, const Arm* arms) {
    const ArmReader<Form> left(patterns, arms[0]);
    const ArmReader<Form> right(patterns, arms[1]);
    const ArmReader<Form> third(patterns, arms[2]);
    // The logarithms have their own loop, in which the processor can overlap their long chains of steps.
    constexpr std::size_t chunk = 8;
    double loglik = 0;
    for (std::size_t begin = 0, place = 0, end = patterns.count(); begin < end; begin += chunk * lanes) {
        const std::size_t count = std::min(chunk, (end - begin + lanes - 1) / lanes);
        CategorySum sums[chunk];
        for (std::size_t row = 0, first = begin; row < count; ++row, first += lanes) {
            for (int category = 0; category < Categories; ++category, ++place) {
                const auto product = times(times(left.at(first, category, place), right.at(first, category, place)),
                                           third.at(first, category, place));
                sums[row].set(category, atRoot<Form>(mixture, product.partials), product.power);
            }
        }
        loglik += loglikOfRows<Form::states>(patterns, mixture, Categories, begin, sums, count);
    }
    return loglik;
}

double closeArmsInLanes(const SitePatterns& patterns, const Mixture& mixture, const Arm* arms) {
    return inFormOf(mixture, [&]<typename Form>(Form) HWY_ATTR {
        return (mixture.categories == 1 ? closeArmsAs<Form, 1> : closeArmsAs<Form, mostCategories>)(patterns, mixture,
                                                                                                    arms);
    });
}

} // namespace ramify::sites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ramify::sites {

HWY_EXPORT(fillTransitionsInLanes);
HWY_EXPORT(pruneInLanes);
HWY_EXPORT(joinArmsInLanes);
HWY_EXPORT(closeArmsInLanes);

void fillTransitions(const Mixture& mixture, double length, float* transitions) {
    if (!mixture.equalRates) {
        HWY_DYNAMIC_DISPATCH(fillTransitionsInLanes)(mixture, static_cast<float>(std::min(length, 1e30)), transitions);
        return;
    }
    for (int category = 0; category < mixture.categories; ++category, transitions += mixture.transitionSize()) {
        const double change = -std::expm1(mixture.decays[category * mixture.states] * length);
        transitions[0] = static_cast<float>(1 - change);
        transitions[1] = std::max(static_cast<float>(change / 4), leastTransition);
    }
}

double prune(const SitePatterns& patterns, const Mixture& mixture, std::span<const Join> joins,
             const float* transitions, std::span<double> gradient) {
    thread_local AlignedFloats memory;
    return HWY_DYNAMIC_DISPATCH(pruneInLanes)(patterns, mixture, joins, transitions, gradient, memory);
}

void joinArms(const SitePatterns& patterns, const Mixture& mixture, std::span<const Arm, 2> arms, float* partials) {
    HWY_DYNAMIC_DISPATCH(joinArmsInLanes)(patterns, mixture, arms.data(), partials);
}

double closeArms(const SitePatterns& patterns, const Mixture& mixture, std::span<const Arm, 3> arms) {
    return HWY_DYNAMIC_DISPATCH(closeArmsInLanes)(patterns, mixture, arms.data());
}

} // namespace ramify::sites
#endif
