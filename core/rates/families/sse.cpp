// This family has constant rates in each state of a trait and in each hidden class: birth-death, BiSSE, MuSSE, HiSSE,
// MiSSE and their nulls. State s of the process shows observed state s % observedStates, in hidden class s /
// observedStates.

#include "rates/families/regimes.h"

#include "base/wording.h"
#include "rates/process/class_kernel.h"
#include "rates/process/pruning.h"
#include "rates/process/reconstructed.h"
#include "rates/process/simulator.h"

#include <algorithm>
#include <numeric>

namespace ramify {
namespace {

/// Equal has one rate for all changes of the trait, and Symmetric one for each pair of states.
enum class Changes { Equal, Symmetric, Free };

/// A variant says how one model differs from the others. Its parameters and their names follow from it.
struct SseVariant {
    ModelInfo info;
    Changes changes = Changes::Free;
    /// The paper's model with a trait has one extinction fraction in place of the extinction rates.
    std::optional<PaperPrior> paperPrior{};
};

std::vector<Citation> sseCitations(const ModelInfo& info) {
    if (info.hasVariation()) {
        return {
            {"Vasconcelos et al. 2022",
             "Vasconcelos T., O'Meara B.C., Beaulieu J.M. 2022. A flexible method for estimating tip "
             "diversification rates across a range of speciation and extinction scenarios. Evolution 76:1420–1433."}};
    }
    if (info.maxStates == 0) {
        return {{"Nee et al. 1994", "Nee S., May R.M., Harvey P.H. 1994. The reconstructed evolutionary process. "
                                    "Philosophical Transactions of the Royal Society B 344:305–311."}};
    }
    // FitzJohn et al. give the sampling fractions and the weights of the root's states.
    std::vector<Citation> citations{
        {"Maddison et al. 2007", "Maddison W.P., Midford P.E., Otto S.P. 2007. Estimating a binary character's effect "
                                 "on speciation and extinction. Systematic Biology 56:701–710."},
        {"FitzJohn et al. 2009",
         "FitzJohn R.G., Maddison W.P., Otto S.P. 2009. Estimating trait-dependent speciation and extinction rates "
         "from incompletely resolved phylogenies. Systematic Biology 58:595–611."}};
    if (info.maxStates > 2) {
        citations.push_back({"FitzJohn 2012", "FitzJohn R.G. 2012. Diversitree: comparative phylogenetic analyses of "
                                              "diversification in R. Methods in Ecology and Evolution 3:1084–1092."});
    }
    if (info.hiddenClasses > 1) {
        citations.push_back({"Beaulieu and O'Meara 2016",
                             "Beaulieu J.M., O'Meara B.C. 2016. Detecting hidden diversification shifts in models of "
                             "trait-dependent speciation and extinction. Systematic Biology 65:583–601."});
    }
    std::sort(citations.begin(), citations.end());
    return citations;
}

std::vector<SseVariant> sseVariants() {
    ModelInfo hisse{"hisse", "HiSSE", "Rates differ by the trait and between two hidden classes", 2, 2, true, 2};
    hisse.methods = "HiSSE had 11 free parameters, as the trait's rates of change were the same in both hidden "
                    "classes; the default of the R package hisse lets them differ, and has 13.";
    return {
        {{"bd", "Birth-death", "One speciation and one extinction rate; no trait"},
         Changes::Free,
         PaperPrior{1, {0.01, 0.5}, {0.01, 1}}},
        {{"bisse-simple", "Simple BiSSE", "Speciation by state; one extinction fraction and one rate of change", 2, 2,
          true},
         Changes::Equal,
         PaperPrior{2, {0.01, 1}, {0, 1}, {0.1, 1}, {0.01, 0.1}}},
        {{"bisse", "BiSSE", "Speciation, extinction and rate of change for each of two states", 2, 2, true}},
        {{"bisse-null", "BiSSE null", "Two states with the same speciation and extinction", 2, 2}},
        {{"cid2", "CID-2", "Rates differ between two hidden classes, not by the trait", 2, 2, false, 2}},
        {hisse},
        {{"cid4", "CID-4", "Rates differ between four hidden classes, not by the trait", 2, 2, false, 4}},
        {{"musse", "MuSSE", "Speciation and extinction by state; each change has its own rate", 2, 8, true}},
        {{"musse-symmetric", "MuSSE, symmetric changes", "MuSSE with one rate of change for each pair of states", 2, 8,
          true},
         Changes::Symmetric},
        {{"musse-equal", "MuSSE, equal changes", "MuSSE with one rate for all changes", 2, 8, true}, Changes::Equal},
        {{"musse-null", "MuSSE null", "Several states with the same speciation and extinction", 2, 8}},
        {{"musse-cid2", "MuSSE CID-2", "Several states; rates differ between two hidden classes, not by the trait", 2,
          8, false, 2}},
        {{"muhisse", "MuHiSSE", "Several states; rates differ by the trait and between two hidden classes", 2, 8, true,
          2}},
        {{"musse-cid4", "MuSSE CID-4", "Several states; rates differ between four hidden classes, not by the trait", 2,
          4, false, 4}},
        {{"misse2", "MiSSE-2", "Rates differ between two hidden classes; no trait", 0, 0, false, 2}},
        {{"misse3", "MiSSE-3", "Rates differ between three hidden classes; no trait", 0, 0, false, 3}},
        {{"misse4", "MiSSE-4", "Rates differ between four hidden classes; no trait", 0, 0, false, 4}}};
}

/// Fills `part` with the process on `count` of the states, `stride` apart.
void restrictTo(const Rates& process, int count, int stride, Rates& part) {
    part.speciation.resize(count);
    part.extinction.resize(count);
    part.observed.resize(count);
    part.transitions.clear();
    for (int state = 0; state < count; ++state) {
        part.speciation[state] = process.speciation[state * stride];
        part.extinction[state] = process.extinction[state * stride];
        part.observed[state] = process.observed[state * stride];
        for (int next = 0; next < count; ++next) {
            part.transitions.push_back(process.transition(state * stride, next * stride));
        }
    }
}

class SseLikelihood final : public TreeLikelihood {
public:
    SseLikelihood(const RegimeModel& regimes, const Model& model, const Observed& data)
        : m_regimes(regimes), m_model(model), m_scale(data.scale), m_tree(data.tree), m_tips(data.states.tips),
          m_birthDeath(data.tree, m_scale.pooledSampling, data.conditioning.survival) {
        const auto& [tree, states, sampling, clades, conditioning, scale] = data;
        const std::size_t observed = model.stateLabels().size();
        if (observed > 0) {
            m_sampling = sampling.size() == 1 ? std::vector(observed, sampling[0]) : sampling;
            m_pruning.emplace(tree, states.tips, m_sampling, conditioning, clades);
        } else if (model.info().hiddenClasses > 1 || !clades.empty()) {
            m_pruning.emplace(tree, std::vector<StateSet>(), std::vector{data.restSampling()},
                              Conditioning{conditioning.root, 0, conditioning.survival}, clades);
        }
        if (observed == 0 || !clades.empty()) {
            m_sampling = {scale.pooledSampling};
        }
        if (observed == 0) {
            m_regions.emplace(tree, data.restSampling(), clades);
        } else if (model.info().isHiddenNull() && std::ranges::min(sampling) == std::ranges::max(sampling)) {
            m_factors = {Pruning(tree, {}, {sampling[0]}, {conditioning.root, 0, conditioning.survival}, clades),
                         Pruning(tree, states.tips, std::vector(observed, 1.0),
                                 {conditioning.root, conditioning.rootState, false}),
                         BirthDeathLikelihood(tree, 1, false)(1 / tree.crownAge(), 0)};
        }
    }

    void addTo(std::span<double> logliks, std::span<const std::vector<double>> points) const override {
        thread_local std::vector<Rates> reused;
        reused.resize(std::max(reused.size(), 2 * points.size()));
        const std::span processes(reused.data(), points.size());
        for (std::size_t point = 0; point < points.size(); ++point) {
            Rates& process = processes[point];
            m_regimes.fillRates(m_model, points[point], process);
            if (logliks[point] == -HUGE_VAL || std::ranges::max(process.speciation) == 0) {
                logliks[point] = -HUGE_VAL;
            } else if (!m_pruning) {
                logliks[point] += m_birthDeath(process.speciation[0], process.extinction[0]);
            }
        }
        if (m_factors) {
            addFactors(logliks, processes, std::span(reused).subspan(points.size(), points.size()));
        } else if (m_pruning) {
            m_pruning->addTo(logliks, processes);
        }
    }

    NodeHistory history(std::span<const double> values) const override {
        const Rates process = m_regimes.ratesAt(m_model, values);
        const std::vector<double> zeros(2 * m_scale.tips - 1);
        const std::vector<double> chances =
            m_pruning ? m_pruning->marginalStates(process) : std::vector(zeros.size(), 1.0);
        NodeHistory history{std::vector(m_model.stateLabels().size(), zeros), zeros, zeros};
        for (std::size_t place = 0; place < chances.size(); ++place) {
            const std::size_t node = place / process.stateCount();
            const std::size_t state = place % process.stateCount();
            history.speciation[node] += chances[place] * process.speciation[state];
            history.extinction[node] += chances[place] * process.extinction[state];
            if (!m_regions) {
                history.stateProbabilities[process.observed[state]][node] += chances[place];
            }
        }
        return history;
    }

    std::vector<RateMap> rateMaps(std::span<const std::vector<double>> points, Random& random) const override {
        std::vector<ClassRates> processes;
        std::vector<RateMap> maps;
        for (const std::vector<double>& values : points) {
            if (const Rates& rates = m_regimes.ratesAt(m_model, values); rates.stateCount() > 1) {
                processes.push_back({rates.speciation, rates.extinction, rates.transition(0, 1)});
            } else {
                maps.push_back({{std::vector(AgeGrid::size, rates.speciation[0]),
                                 std::vector(AgeGrid::size, rates.extinction[0])}});
            }
        }
        return processes.empty() ? maps : kernel::mapClasses(m_tree, m_regions.value(), processes, random);
    }

    std::vector<double> pulledSpeciation(std::span<const double> values) const override {
        return m_regions && m_regimes.regimeCount() == 1 ? processAt(values).splitRates(AgeGrid(m_tree))
                                                         : std::vector<double>();
    }

    std::vector<ChangeMap> changeMaps(std::span<const double> values, std::size_t count,
                                      Random& random) const override {
        const Rates rates = m_regimes.ratesAt(m_model, values);
        return processAt(values).mapChanges(m_tree, m_tips, rootChances(rates), count, random);
    }

    Simulator simulator(std::span<const double> values) const override {
        const Rates rates = m_regimes.ratesAt(m_model, values);
        return [process = processAt(values), tips = m_scale.tips, root = rootChances(rates)](Random& random) {
            return process.simulateLike(tips, root, random);
        };
    }

    // With hidden classes, the maximum that most searches find is often not the best, so early agreement proves little.
    std::unique_ptr<SearchPlan> searchPlan(const Likelihood& likelihood) const override {
        std::unique_ptr<SearchPlan> plan = m_regimes.searchPlan(likelihood, m_birthDeath);
        const int classes = m_model.info().hiddenClasses;
        if (classes == 1) {
            plan->effort = {m_model.traitDependent() ? 6 : 2, 1, 4};
        } else if (m_regimes.observedStates > 2 && (classes > 2 || m_model.traitDependent())) {
            plan->effort = {6, 1, 2};
        } else {
            plan->effort =
                classes > 2 || m_model.traitDependent() ? SearchPlan::Effort{12, 4, 7} : SearchPlan::Effort{12, 2, 4};
        }
        return plan;
    }

private:
    /// Where neither the rates nor the sampling depend on the trait, the likelihood is that of the tree under the
    /// hidden classes times that of the trait on the tree, and two small processes are much faster than one large.
    struct Factors {
        Pruning classes;
        /// The trait is followed under pure birth at one split per crown age, whose own log-likelihood is `pureBirth`.
        Pruning trait;
        double pureBirth = 0;
    };

    std::vector<double> rootChances(const Rates& rates) const {
        const std::vector<double> chances = m_pruning ? m_pruning->marginalStates(rates) : std::vector{1.0};
        return {chances.end() - rates.stateCount(), chances.end()};
    }

    ReconstructedProcess processAt(std::span<const double> values) const {
        return {m_regimes.ratesAt(m_model, values), {}, m_sampling, m_scale.crownAge};
    }

    void addFactors(std::span<double> logliks, std::span<const Rates> processes, std::span<Rates> parts) const {
        for (std::size_t point = 0; point < processes.size(); ++point) {
            restrictTo(processes[point], m_model.info().hiddenClasses, m_regimes.observedStates, parts[point]);
        }
        m_factors->classes.addTo(logliks, parts);
        for (std::size_t point = 0; point < processes.size(); ++point) {
            restrictTo(processes[point], m_regimes.observedStates, 1, parts[point]);
            std::ranges::fill(parts[point].speciation, 1 / m_scale.crownAge);
            std::ranges::fill(parts[point].extinction, 0);
            logliks[point] -= m_factors->pureBirth;
        }
        m_factors->trait.addTo(logliks, parts);
    }

    const RegimeModel& m_regimes;
    Model m_model;
    DataScale m_scale;
    DatedTree m_tree;
    std::vector<StateSet> m_tips;
    BirthDeathLikelihood m_birthDeath;
    std::optional<Pruning> m_pruning;
    std::optional<Factors> m_factors;
    /// Only a model without a trait has this.
    std::optional<SamplingRegions> m_regions;
    /// Trees are simulated with these fractions.
    std::vector<double> m_sampling;
};

class SseModel final : public RegimeModel {
public:
    SseModel(const SseVariant& variant, const std::vector<std::string>& labels) {
        info = variant.info;
        stateLabels = labels;
        paperPrior = variant.paperPrior;
        observedStates = std::max(1, static_cast<int>(labels.size()));
        const int states = observedStates * info.hiddenClasses;
        // This many states in a row share their speciation and extinction.
        const int run = info.traitDependent ? 1 : observedStates;
        for (int state = 0; state < states; state += run) {
            speciation.insert(speciation.end(), run, addParameter(inRegime(Kind::Speciation, state)));
        }
        if (paperPrior && info.traitDependent) {
            extinction.assign(states, addParameter(quantityOf(Kind::ExtinctionFraction)));
        }
        for (int state = 0; state < states; state += run) {
            if (regimeCount() == std::ssize(extinction)) {
                addDerived(inRegime(Kind::Extinction, state), state);
            } else {
                extinction.insert(extinction.end(), run, addParameter(inRegime(Kind::Extinction, state)));
            }
        }
        addTransitions(variant.changes);
        if (run == states) {
            addDerived(quantityOf(Kind::ExtinctionFraction), 0);
        }
        for (int state = 0; state < states; state += run) {
            addDerived(inRegime(Kind::Net, state), state);
        }
        for (int base = 0; base < states && info.traitDependent; ++base) {
            for (int state = base + 1; state % observedStates != 0; ++state) {
                addDifference(state, base);
            }
        }
    }

    ModelInfo infoUnder(const Model& model) const override {
        ModelInfo under = info;
        under.methods = model.constraints().empty() ? info.methods : "";
        under.traitDependent = false;
        for (int state = 0; state < regimeCount(); ++state) {
            const int first = state - state % observedStates;
            under.traitDependent |= !model.alwaysEqual(speciation[state], speciation[first]) ||
                                    !model.alwaysEqual(extinction[state], extinction[first]);
        }
        return under;
    }

    void derive(const Model& model, std::span<const double> values, std::vector<double>& to) const override {
        const Rates& rates = ratesAt(model, values);
        const auto net = [&](int state) { return state < 0 ? 0 : rates.speciation[state] - rates.extinction[state]; };
        for (const auto& [kind, state, base] : m_derivations) {
            if (kind == Kind::Net || kind == Kind::NetDifference) {
                to.push_back(net(state) - net(base));
            } else {
                to.push_back(rates.extinction[state] / (kind == Kind::Extinction ? 1 : rates.speciation[state]));
            }
        }
    }

    // The classes stay as they are where the constraints do not allow the order of rising speciation.
    void makeCanonical(const Model& model, std::vector<double>& values) const override {
        if (info.hiddenClasses == 1) {
            return;
        }
        const Rates& process = ratesAt(model, values);
        std::vector<int> order(info.hiddenClasses);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](int hiddenClass) {
            const auto first = process.speciation.begin() + hiddenClass * observedStates;
            return std::accumulate(first, first + observedStates, 0.0);
        });
        Rates ordered = process;
        for (int state = 0; state < regimeCount(); ++state) {
            const int from = order[state / observedStates] * observedStates + state % observedStates;
            ordered.speciation[state] = process.speciation[from];
            ordered.extinction[state] = process.extinction[from];
        }
        std::vector<double> nearest = nearestValues(model, ordered);
        if (const Rates& reached = ratesAt(model, nearest);
            reached.speciation == ordered.speciation && reached.extinction == ordered.extinction) {
            values = std::move(nearest);
        }
    }

    std::optional<SimulatedTree> simulate(const Model& model, std::span<const double> values,
                                          const std::vector<double>& sampling, NodeId tips, Random& random,
                                          const Job& job) const override {
        requireSpeciation(model, values);
        return simulateTree(ratesAt(model, values), sampling, tips, random, job);
    }

    std::unique_ptr<TreeLikelihood> likelihood(const Model& model, const Observed& observed) const override {
        return std::make_unique<SseLikelihood>(*this, model, observed);
    }

private:
    using Kind = Quantity::Kind;

    /// A derived quantity follows from the rates in one state; a difference takes away those in `base`.
    struct Derivation {
        Kind kind;
        int state;
        int base;
    };

    void addDerived(Quantity quantity, int state, int base = -1) {
        m_derivations.push_back({quantity.kind, state, base});
        derived.push_back(std::move(quantity));
    }

    Quantity inClass(Quantity quantity, int state) const {
        if (info.hiddenClasses > 1) {
            const int number = (quantity.hiddenClass = state / observedStates) + 1;
            quantity.name += fmt::format("_h{}", number);
            quantity.symbol += fmt::format(" h{}", number);
            quantity.description += fmt::format("{} hidden class {}", info.traitDependent ? "," : " in", number);
            quantity.qualifier += fmt::format("{} hidden class {}", quantity.state >= 0 ? " of" : "in", number);
        }
        return quantity;
    }

    Quantity inRegime(Kind kind, int state) const {
        Quantity quantity = quantityOf(kind);
        if (info.traitDependent) {
            const std::string& label = stateLabels[quantity.state = state % observedStates];
            quantity.name += "_" + label;
            quantity.symbol += " " + label;
            quantity.description += " in " + label;
            quantity.qualifier = "in state " + excerpt(label);
        }
        return inClass(std::move(quantity), state);
    }

    void addDifference(int state, int base) {
        const std::string& first = stateLabels[base % observedStates];
        const std::string& second = stateLabels[state % observedStates];
        Quantity difference = quantityOf(Kind::NetDifference);
        difference.name += observedStates == 2 ? "" : fmt::format("_{}_{}", second, first);
        difference.symbol += fmt::format(" {} − {}", second, first);
        difference.description += fmt::format(" in {} minus that in {}", second, first);
        addDerived(inClass(std::move(difference), state), state, base);
    }

    int traitChange(Changes changes, int from, int to) {
        if (changes != Changes::Free && (from > to || (changes == Changes::Equal && to > 1))) {
            return transitions[from > to ? to * regimeCount() + from : 1];
        }
        Quantity change = quantityOf(Kind::Transition);
        const std::string& first = stateLabels[from];
        const std::string& second = stateLabels[to];
        if (changes == Changes::Equal) {
            change.description += " between states";
            return addParameter(std::move(change));
        }
        const bool directed = changes == Changes::Free;
        change.name += fmt::format("_{}_{}", first, second);
        change.symbol += fmt::format(" {} {} {}", first, directed ? "→" : "↔", second);
        change.qualifier =
            fmt::format("{} {} {} {}", directed ? "from" : "between", first, directed ? "to" : "and", second);
        change.description += " " + change.qualifier;
        change.state = directed ? from : -1;
        return addParameter(std::move(change));
    }

    /// State and class never change in one step.
    void addTransitions(Changes changes) {
        const int states = regimeCount();
        transitions.assign(states * states, -1);
        for (int from = 0; from < observedStates; ++from) {
            for (int to = 0; to < observedStates; ++to) {
                const int parameter = from == to ? -1 : traitChange(changes, from, to);
                for (int first = 0; first < states; first += observedStates) {
                    transitions[(first + from) * states + first + to] = parameter;
                }
            }
        }
        if (info.hiddenClasses > 1) {
            Quantity change = quantityOf(Kind::Transition);
            change.name = change.symbol = "h";
            change.description += " between hidden classes";
            classChange = addParameter(std::move(change));
        }
        for (int from = 0; from < states; ++from) {
            for (int to = from % observedStates; to < states; to += observedStates) {
                transitions[from * states + to] = from == to ? -1 : classChange;
            }
        }
    }

    std::vector<Derivation> m_derivations;
};

} // namespace

Family sseFamily() {
    Family family;
    for (SseVariant& variant : sseVariants()) {
        variant.info.standsAlone = !variant.info.hasVariation();
        variant.info.citations = sseCitations(variant.info);
        family.models.push_back({variant.info, [variant](const auto& labels, const ModelOptions& /*options*/) {
                                     return std::make_shared<SseModel>(variant, labels);
                                 }});
    }
    return family;
}

} // namespace ramify
