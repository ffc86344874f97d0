#include "rates/families/regimes.h"

#include "base/error.h"
#include "numeric/optimiser.h"

#include <algorithm>

namespace ramify {
namespace {

/// Searches begin around the tree's birth-death rates and the best single rate of change.
class RegimeSearch final : public SearchPlan {
public:
    RegimeSearch(const RegimeModel& regimes, const Likelihood& likelihood, const BirthDeathLikelihood& plain)
        : m_regimes(regimes), m_model(likelihood.model()), m_scale(likelihood.scale()) {
        order = regimes.parameterOrder(m_model, m_scale.stateOrder);
        fitBirthDeath(plain);
        fitRateOfChange(likelihood);
        // The paper's two models have one ridge, and with many parameters restarts would be too slow.
        // A rare state has many.
        const int restarts = m_scale.rarestState <= 12 ? 30 : 5;
        profileRestarts = m_model.paperPrior() || m_model.parameterCount() > 12 ? 0 : restarts;
    }

    double unitOf(const Quantity& quantity) const override {
        if (!quantity.isRate()) {
            return 1;
        }
        return quantity.kind == Kind::Transition ? 1 / m_scale.totalLength : 0.5 * m_scale.splitRate();
    }

    Range limitsOf(const Quantity& parameter) const override {
        if (!parameter.isRate()) {
            return parameter.kind == Kind::Survival ? Range{1e-6, 1} : Range{0, 100};
        }
        if (parameter.kind == Kind::Transition) {
            // By then a lineage forgets its state many times along a branch.
            return {0, std::min(30 * m_scale.splitRate(), 2000 / m_scale.crownAge)};
        }
        return {parameter.kind == Kind::Speciation ? 1e-6 * m_scale.splitRate() : 0,
                fastestNet * m_scale.splitRate() / m_scale.leastSampling};
    }

    // Sparse sampling makes room for fast speciation that extinction cancels. Where it does not cancel, the point is
    // absurd and takes the solver thousands of slices.
    bool worthTrying(std::span<const double> values) const override {
        const Rates& process = m_regimes.ratesAt(m_model, values);
        const double most = 2 * fastestNet * m_scale.splitRate();
        return std::ranges::equal(process.speciation, process.extinction,
                                  [&](double birth, double death) { return std::abs(birth - death) < most; });
    }

    std::vector<double> drawStart(Random& random) const override {
        std::vector<double> values = firstStart;
        const double spread = random.uniform(0.5, 1.2);
        // The null of two states can have a maximum for each state at the root, and these lie far apart.
        const double changeSpread =
            m_regimes.observedStates == 2 && m_model.info().hiddenClasses == 1 && !m_model.traitDependent() ? 2 : 1;
        // The order puts speciation before extinction.
        for (const int free : order) {
            const Quantity& parameter = m_model.quantities()[free];
            if (parameter.kind == Kind::Speciation) {
                values[free] *= std::exp(spread * random.normal() - 0.2);
            } else if (m_regimes.leadsBetweenClasses(parameter)) {
                values[free] *= std::pow(0.3 * m_scale.tips, random.uniform());
            } else if (parameter.kind == Kind::Transition) {
                values[free] *= std::exp(changeSpread * random.normal());
            } else if (parameter.kind == Kind::Survival) {
                values[free] = std::pow(0.02, random.uniform());
            } else {
                const double birth = m_regimes.ratesAt(m_model, values).speciation[regimesOf(free).front()];
                const double net = std::min(birth, 2 * m_net) * random.uniform(-0.3, 1);
                values[free] = (birth - net) / (parameter.isRate() ? 1 : birth);
            }
        }
        return values;
    }

    // The push is enough to tell hidden classes apart that are the same at the given values.
    std::vector<double> drawNear(std::vector<double> values, Random& random) const override {
        const std::vector<double> far = drawStart(random);
        for (const int free : order) {
            const bool unused = values[free] == 0 && m_regimes.leadsBetweenClasses(m_model.quantities()[free]);
            values[free] += (unused ? 1 : 0.3) * (far[free] - values[free]);
        }
        return values;
    }

    // One regime gets new speciation and extinction, and no way between regimes stays closed.
    std::vector<double> redrawPart(std::vector<double> values, Random& random) const override {
        const std::vector<double> far = drawStart(random);
        const auto count = std::ranges::count_if(order, [&](int free) { return !regimesOf(free).empty(); });
        const std::vector<int> redrawn = count > 0 ? regimesOf(order[random.below(count)]) : std::vector<int>();
        for (const int free : order) {
            const bool unused = values[free] == 0 && m_model.quantities()[free].kind == Kind::Transition;
            values[free] = unused || regimesOf(free) == redrawn ? far[free] : values[free];
        }
        return values;
    }

private:
    using Kind = Quantity::Kind;

    /// No search tries faster net diversification, over the tree's splits per unit of branch length.
    static constexpr double fastestNet = 50;

    std::vector<int> regimesOf(int free) const { return m_regimes.regimesOf(m_model, free); }

    /// The coordinates are ln speciation and ln(1 - extinction fraction).
    void fitBirthDeath(const BirthDeathLikelihood& plain) {
        const auto speciationAt = [&](const Point& point) { return m_scale.splitRate() * std::exp(point[0]); };
        const auto logliksAt = [&](const std::vector<Point>& points) {
            std::vector<double> logliks(points.size());
            std::ranges::transform(points, logliks.begin(), [&](const Point& point) {
                return plain(speciationAt(point), -speciationAt(point) * std::expm1(point[1]));
            });
            return logliks;
        };
        const double least = std::log(m_scale.leastSampling) - 4;
        const Point best = maximise({logliksAt, {{-3, -least}, {least, 0}}}, {0.5, -0.5}, {}, 1e-3, {}).point;
        const double birth = speciationAt(best);
        const double death = -birth * std::expm1(best[1]);
        m_net = birth - death;
        firstStart = m_regimes.nearestValues(m_model, {{birth}, {death}, {0}, {0}});
    }

    /// The candidates run from one change on the whole tree to three for each split.
    void fitRateOfChange(const Likelihood& likelihood) {
        std::vector<std::vector<double>> candidates(8, firstStart);
        for (int step = 0; step < 8; ++step) {
            const double changes = std::pow(3.0 * m_scale.tips, step / 7.0) / std::max(1, m_regimes.observedStates - 1);
            for (const int free : order) {
                if (const Quantity& parameter = m_model.quantities()[free]; parameter.kind == Kind::Transition) {
                    candidates[step][free] =
                        (m_regimes.leadsBetweenClasses(parameter) ? 1 : changes) / m_scale.totalLength;
                }
            }
        }
        const std::vector<double> logliks = likelihood.atEach(candidates);
        firstStart = candidates[std::ranges::max_element(logliks) - logliks.begin()];
    }

    const RegimeModel& m_regimes;
    const Model& m_model;
    const DataScale& m_scale;
    double m_net = 0;
};

} // namespace

std::unique_ptr<SearchPlan> RegimeModel::searchPlan(const Likelihood& likelihood,
                                                    const BirthDeathLikelihood& plain) const {
    return std::make_unique<RegimeSearch>(*this, likelihood, plain);
}

void RegimeModel::fillRates(const Model& model, std::span<const double> values, Rates& rates) const {
    const int regimes = regimeCount();
    const bool byFraction = extinction[0] >= 0 && !parameters[extinction[0]].isRate();
    const auto rateOf = [&](int parameter) { return parameter < 0 ? 0 : model.valueOf(parameter, values); };
    rates.speciation.resize(regimes);
    rates.extinction.resize(regimes);
    rates.observed.resize(regimes);
    rates.transitions.resize(transitions.size());
    rates.splits.resize(splits.size());
    for (int regime = 0; regime < regimes; ++regime) {
        rates.speciation[regime] = rateOf(speciation[regime]);
        rates.extinction[regime] = rateOf(extinction[regime]) * (byFraction ? rates.speciation[regime] : 1);
        rates.observed[regime] = regime % observedStates;
    }
    std::ranges::transform(transitions, rates.transitions.begin(), rateOf);
    std::ranges::transform(splits, rates.splits.begin(), [&](const SplitRule& rule) {
        return SplitEvent{rule.parent, rule.first, rule.second, rateOf(rule.parameter)};
    });
}

void RegimeModel::addSlopes(const Model& model, const Rates& rates, const Rates& slopes, int stride,
                            std::span<double> gradient) const {
    const bool byFraction = extinction[0] >= 0 && !parameters[extinction[0]].isRate();
    const auto add = [&](int parameter, double slope) {
        if (const int free = parameter < 0 ? -1 : model.freeIndex(parameter); free >= 0) {
            gradient[free] += slope;
        }
    };
    for (int state = 0; state < slopes.stateCount(); ++state) {
        const int regime = state * stride;
        const double byExtinction = slopes.extinction[state];
        add(speciation[regime],
            slopes.speciation[state] +
                (byFraction ? byExtinction * rates.extinction[state] / rates.speciation[state] : 0));
        add(extinction[regime], byExtinction * (byFraction ? rates.speciation[state] : 1));
        for (int next = 0; next < slopes.stateCount(); ++next) {
            add(transitions[regime * regimeCount() + next * stride], slopes.transition(state, next));
        }
    }
    for (std::size_t split = 0; split < slopes.splits.size(); ++split) {
        add(splits[split].parameter, slopes.splits[split].rate);
    }
}

RegimeModel::UsualChange RegimeModel::usualChange(const Quantity& parameter) const {
    return leadsBetweenClasses(parameter) ? UsualChange{"A rate of change between hidden classes", 0.01}
                                          : UsualChange{"A rate of change between states", 0.03};
}

const Rates& RegimeModel::ratesAt(const Model& model, std::span<const double> values) const {
    thread_local Rates rates;
    fillRates(model, values, rates);
    return rates;
}

void RegimeModel::requireSpeciation(const Model& model, std::span<const double> values) const {
    if (std::ranges::max(ratesAt(model, values).speciation) == 0) {
        throw InputError("No clade grows without speciation. Give a speciation rate above 0.");
    }
}

std::optional<std::vector<double>> RegimeModel::startFrom(const Model& model, const Model& simpler,
                                                          std::span<const double> values) const {
    const auto* other = dynamic_cast<const RegimeModel*>(&simpler.definition());
    // Only regimes that are states and hidden classes have counterparts in another model.
    if (other == nullptr || other->regimeCount() != other->observedStates * other->info.hiddenClasses ||
        other->info.hiddenClasses > info.hiddenClasses || (simpler.traitDependent() && !model.traitDependent())) {
        return std::nullopt;
    }
    return nearestValues(model, other->ratesAt(simpler, values));
}

std::vector<double> RegimeModel::nearestValues(const Model& model, const Rates& other) const {
    const int otherObserved = other.observed.back() + 1;
    const int otherClasses = other.stateCount() / otherObserved;
    const auto counterpart = [&](int regime) {
        return regime / observedStates % otherClasses * otherObserved + regime % observedStates % otherObserved;
    };
    std::vector<double> means(model.parameterCount());
    std::vector<int> counts(means.size());
    for (std::size_t free = 0; free < means.size(); ++free) {
        means[free] = model.quantities()[free].kind == Quantity::Kind::Survival ? 1 : 0;
    }
    const auto include = [&](int parameter, double value) {
        if (const int free = parameter < 0 ? -1 : model.freeIndex(parameter); free >= 0) {
            means[free] += (value - means[free]) / ++counts[free];
        }
    };
    for (int regime = 0; regime < regimeCount(); ++regime) {
        const int from = counterpart(regime);
        include(speciation[regime], other.speciation[from]);
        include(extinction[regime],
                other.extinction[from] /
                    (extinction[regime] < 0 || parameters[extinction[regime]].isRate() ? 1 : other.speciation[from]));
        for (int next = 0; next < regimeCount(); ++next) {
            if (const int to = counterpart(next); to != from) {
                // The copies of a class share the rate that led to it.
                const bool betweenClasses = next / observedStates != regime / observedStates;
                const int copies = betweenClasses ? std::max(1, info.hiddenClasses / otherClasses) : 1;
                include(transitions[regime * regimeCount() + next], other.transition(from, to) / copies);
            }
        }
    }
    for (const auto& [parent, first, second, parameter] : splits) {
        for (const SplitEvent& split : other.splits) {
            if (split == SplitEvent{counterpart(parent), counterpart(first), counterpart(second), split.rate}) {
                include(parameter, split.rate);
            }
        }
    }
    return means;
}

std::vector<int> RegimeModel::regimesOf(const Model& model, int free) const {
    const auto sets = [&](int parameter) { return parameter >= 0 && model.freeIndex(parameter) == free; };
    std::vector<int> regimes;
    for (int regime = 0; regime < regimeCount(); ++regime) {
        if (sets(speciation[regime]) || sets(extinction[regime])) {
            regimes.push_back(regime);
        }
    }
    return regimes;
}

std::vector<int> RegimeModel::parameterOrder(const Model& model, const std::vector<int>& stateOrder) const {
    const int regimes = regimeCount();
    const auto regimeAt = [&](int place) {
        return place - place % observedStates + stateOrder[place % observedStates];
    };
    std::vector<int> order;
    const auto meet = [&](int parameter) {
        if (const int free = parameter < 0 ? -1 : model.freeIndex(parameter);
            free >= 0 && std::ranges::count(order, free) == 0) {
            order.push_back(free);
        }
    };
    for (int place = 0; place < 2 * regimes; ++place) {
        meet((place < regimes ? speciation : extinction)[regimeAt(place % regimes)]);
    }
    for (int step = 0; step < regimes * regimes; ++step) {
        meet(transitions[regimeAt(step / regimes) * regimes + regimeAt(step % regimes)]);
    }
    for (int parameter = 0; parameter < std::ssize(parameters); ++parameter) {
        meet(parameter);
    }
    return order;
}

} // namespace ramify
