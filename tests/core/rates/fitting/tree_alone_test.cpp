#include "base/files.h"
#include "rates/fitting/fit.h"
#include "rates/process/class_kernel.h"
#include "rates/process/reconstructed.h"
#include "samples.h"

#include <numeric>

using namespace ramify;

class TreeAloneTest : public QObject {
    Q_OBJECT

    using Values = std::vector<double>;

    /// The slow twin takes the textbook equations of E and D along each branch, in small Runge-Kutta steps. Each branch
    /// has the E of its own sampling fraction.
    struct Twin {
        ClassRates rates;

        Values change(const Values& state, double age) const {
            const std::size_t size = rates.speciation.size();
            const double trend = std::exp(rates.trend * age);
            Values changes(2 * size);
            for (std::size_t each = 0; each < size; ++each) {
                const double birth = speciationAt(each, age);
                const double death = rates.extinction[each] * trend;
                changes[each] = death - (birth + death) * state[each] + birth * state[each] * state[each];
                changes[size + each] = (2 * birth * state[each] - birth - death) * state[size + each];
                for (std::size_t other = 0; other < size; ++other) {
                    changes[each] += rates.shift * (state[other] - state[each]);
                    changes[size + each] += rates.shift * (state[size + other] - state[size + each]);
                }
            }
            return changes;
        }

        double speciationAt(std::size_t each, double age) const {
            return rates.speciation[each] * std::exp(rates.trend * age) *
                   (1 - rates.dip * std::exp(-age / rates.dipLength));
        }

        Values flow(Values state, double from, double to) const {
            const auto moved = [](Values start, const Values& slope, double time) {
                std::ranges::transform(start, slope, start.begin(),
                                       [&](double value, double rise) { return value + time * rise; });
                return start;
            };
            const double step = (to - from) / 200;
            for (int taken = 0; taken < 200; ++taken) {
                const double age = from + taken * step;
                const Values first = change(state, age);
                const Values second = change(moved(state, first, step / 2), age + step / 2);
                const Values third = change(moved(state, second, step / 2), age + step / 2);
                const Values fourth = change(moved(state, third, step), age + step);
                state = moved(moved(moved(moved(state, first, step / 6), second, step / 3), third, step / 3), fourth,
                              step / 6);
            }
            return state;
        }

        /// The root's classes are equally likely.
        double loglik(const DatedTree& tree, const SamplingRegions& regions) const {
            const std::size_t size = rates.speciation.size();
            std::vector<Values> tops;
            for (NodeId node = 0;; ++node) {
                const double fraction = regions.fractions[regions.ofNode[node]];
                Values state(size, 1 - fraction);
                state.resize(2 * size, fraction);
                state = flow(state, 0, tree.age(node));
                double partials = 0;
                double survivals = 0;
                for (std::size_t each = 0; each < size && !tree.isTip(node); ++each) {
                    const auto [left, right] = tree.children(node);
                    partials += state[size + each] =
                        speciationAt(each, tree.age(node)) * tops[left][size + each] * tops[right][size + each];
                    survivals += speciationAt(each, tree.age(node)) * std::pow(1 - state[each], 2);
                }
                if (node == tree.root()) {
                    return std::log(partials / survivals);
                }
                tops.push_back(flow(state, tree.age(node), tree.age(tree.parent(node))));
            }
        }
    };

    const DatedTree m_tree = test::grownDataset(makeModel("bd", {}), {1, 0.3}, 25, 4).tree;
    const Conditioning m_flat{Conditioning::Root::Flat};

    /// One clade is a side of the crown, and the other a tip of the other side.
    std::vector<SampledClade> clades() const {
        NodeId tip = m_tree.children(m_tree.root())[1];
        while (!m_tree.isTip(tip)) {
            tip = m_tree.children(tip)[0];
        }
        return {{m_tree.children(m_tree.root())[0], 0.3}, {tip, 0.9}};
    }

    double loglik(const std::string& model, const Values& values, const std::vector<SampledClade>& own = {},
                  const ModelOptions& options = {}) const {
        return Likelihood(m_tree, {}, makeModel(model, {}, {}, options), {0.6}, m_flat, own).atUsersValues(values);
    }

    static ClassRates twelveClasses(double median, double epsilon, double spread, double eta) {
        ClassRates rates{.shift = eta / 11};
        for (int each = 0; each < 12; ++each) {
            rates.extinction.push_back(epsilon * rates.speciation.emplace_back(
                                                     median * std::exp(spread * (each - 5.5) / std::sqrt(143 / 12.0))));
        }
        return rates;
    }

private slots:

    void classesMatchTheSlowTwin() {
        ClassRates rates = twelveClasses(0.9, 0.4, 0.7, 0.1);
        rates.trend = 0.15;
        rates.dip = 0.8;
        rates.dipLength = 0.2;
        for (const std::vector<SampledClade>& own : {std::vector<SampledClade>(), clades()}) {
            const SamplingRegions regions(m_tree, 0.6, own);
            VERIFY_NEAR(loglik("lineages-trend-dip", {0.9, 0.4, 0.7, 0.1, 0.15, 0.8, 0.2}, own),
                        Twin{rates}.loglik(m_tree, regions), 1e-3);
            VERIFY_NEAR(loglik("trend-dip", {0.9, 0.15, 0.36, 0.8, 0.2}, own),
                        (Twin{{{0.9}, {0.36}, 0, 0.15, 0.8, 0.2}}.loglik(m_tree, regions)), 1e-4);
            VERIFY_NEAR(loglik("misse2", {0.5, 1.5, 0.2, 0.1, 0.3}, own),
                        (Twin{{{0.5, 1.5}, {0.2, 0.1}, 0.3}}.loglik(m_tree, regions)), 1e-6);
        }
    }

    void everyModelHasConstantRatesAsACase() {
        const test::ScratchFolder folder;
        writeFile(folder / "curve", "age,level\n0,1\n1,5\n50,-2\n");
        for (const std::vector<SampledClade>& own : {std::vector<SampledClade>(), clades()}) {
            const double constant = Twin{{{1.1}, {0.4}}}.loglik(m_tree, {m_tree, 0.6, own});
            VERIFY_NEAR(loglik("bd", {1.1, 0.4}, own), constant, 1e-6);
            VERIFY_NEAR(loglik("time", {1.1, 0, 0.4, 0}, own), constant, 1e-6);
            VERIFY_NEAR(loglik("environment", {1.1, 0, 0.4, 0}, own, {{"curve", (folder / "curve").string()}}),
                        constant, 1e-6);
            VERIFY_NEAR(loglik("episodic", {1.1, 1.1, 0.4, 0.4, 1}, own, {{"intervals", "1"}, {"events", "2"}}),
                        constant, 1e-6);
            VERIFY_NEAR(loglik("lineages", {1.1, 0.4 / 1.1, 0, 0.05}, own), constant, 1e-3);
            // A trait that is unknown at every tip adds nothing.
            for (const auto& [name, values] : {std::pair("bisse", Values{1.1, 1.1, 0.4, 0.4, 0.1, 0.2}),
                                               std::pair("cid2", Values{1.1, 1.1, 0.4, 0.4, 0.1, 0.2, 0.1})}) {
                const Likelihood trait(m_tree, {{"a", "b"}, std::vector<StateSet>(25, 3)}, test::twoStateModel(name),
                                       {0.6}, m_flat, own);
                VERIFY_NEAR(trait(values), constant, 1e-6);
                VERIFY_NEAR(trait.history(values).speciation[30], 1.1, 1e-9);
            }
        }
        VERIFY_NEAR(loglik("diversity", {1.1, 0.4, 1e10}), loglik("bd", {1.1, 0.4}), 1e-5);
    }

    void aStraightCurveIsTime() {
        const test::ScratchFolder folder;
        writeFile(folder / "curve", "0 3\n50 103\n");
        VERIFY_NEAR(loglik("environment", {std::exp(-0.3), 0.1, 0.4 * std::exp(0.6), -0.2}, {},
                           {{"curve", (folder / "curve").string()}}),
                    loglik("time", {1, 0.2, 0.4, -0.4}), 1e-5);
    }

    // Without extinction or missing species, the tree shows every species that there was.
    void diversityHasItsClosedFormWithoutExtinction() {
        const auto birth = [](double species) { return 2 * (1 - species / 30); };
        double expected = 0;
        for (NodeId lineages = 2; lineages <= 25; ++lineages) {
            const NodeId node = m_tree.root() + 2 - lineages;
            expected += (lineages < 25 ? std::log(birth(lineages)) : 0) -
                        lineages * birth(lineages) * (m_tree.age(node) - m_tree.age(node - 1));
        }
        const Likelihood likelihood(m_tree, {}, makeModel("diversity", {}), {1});
        const Values values{2, 0, 30};
        VERIFY_NEAR(likelihood(values), expected, 1e-8);
        Random random(1);
        const RateMap map = likelihood.rateMaps({&values, 1}, random)[0];
        VERIFY_NEAR(map.expected.speciation.front(), birth(25), 1e-9);
        VERIFY_NEAR(map.drawn.speciation.back(), birth(2), 1e-9);
    }

    void mapsAgreeWithTheOtherKernelAndWithTheirDraws() {
        const Values values{0.4, 1.6, 0.2, 0.1, 0.15};
        const Likelihood likelihood(m_tree, {}, makeModel("misse2", {}), {0.6}, m_flat, clades());
        const NodeHistory marginal = likelihood.history(values);
        Random random(2);
        const std::vector<RateMap> maps = likelihood.rateMaps(std::vector(2000, values), random);
        for (NodeId node = 0; node < m_tree.nodeCount(); ++node) {
            VERIFY_NEAR(maps[0].nodes.speciation[node], marginal.speciation[node], 1e-3);
            QVERIFY(maps[0].nodes.shiftChances[node] <= maps[0].nodes.shifts[node] + 0.01);
        }
        for (const int point : {0, 80, 200}) {
            const auto add = [&](double sum, const RateMap& map) { return sum + map.drawn.speciation[point] / 2000; };
            VERIFY_NEAR(std::accumulate(maps.begin(), maps.end(), 0.0, add), maps[0].expected.speciation[point], 0.04);
        }
    }

    void reconstructedTreesAreLikeThoseGrownForwards() {
        const Rates rates{{1, 0.4}, {0.5, 0.1}, {0, 0.3, 0.2, 0}, {0, 1}};
        const ReconstructedProcess process(rates, {}, {0.7, 0.4}, 6);
        Random random(3);
        std::array<std::array<double, 2>, 2> sums{};
        constexpr int trees = 3000;
        const auto tally = [&](int method, const std::vector<StateSet>& tips) {
            sums[method][0] += static_cast<double>(tips.size()) / trees;
            sums[method][1] += static_cast<double>(std::ranges::count(tips, 1)) / trees;
        };
        const auto growSide = [&](std::vector<StateSet>& tips) {
            const std::size_t before = tips.size();
            for (std::vector<std::pair<int, double>> living{{0, 6}}; !living.empty();) {
                auto [state, age] = living.back();
                living.pop_back();
                const std::array events{rates.speciation[state], rates.transition(state, 1 - state),
                                        rates.extinction[state]};
                age -= random.exponential() / (events[0] + events[1] + events[2]);
                if (age < 0) {
                    tips.insert(tips.end(), random.uniform() < (state == 0 ? 0.7 : 0.4) ? 1 : 0, onlyState(state));
                } else if (const std::size_t event = random.weighted(events); event < 2) {
                    living.insert(living.end(), 2 - event, {event == 0 ? state : 1 - state, age});
                }
            }
            return tips.size() > before;
        };
        for (int tree = 0; tree < trees; ++tree) {
            tally(0, process.simulateLike(20, std::array{1.0, 0.0}, random).value().states);
            std::vector<StateSet> tips;
            for (bool bothLive = false; !bothLive || tips.size() < 18 || tips.size() > 22;) {
                tips.clear();
                const bool firstLives = growSide(tips);
                bothLive = firstLives && growSide(tips);
            }
            tally(1, tips);
        }
        VERIFY_NEAR(sums[0][1] / sums[0][0], sums[1][1] / sums[1][0], 0.012);
    }

    void confidenceRegionsHoldTheTruthOfSimulatedTrees() {
        const std::vector<std::pair<const char*, Values>> truths{{"trend", {0.5, 0.2, 0.2}},
                                                                 {"dip", {1, 0.2, 0.8, 0.2}},
                                                                 {"diversity", {1.5, 0.1, 70}},
                                                                 {"shifts", {1, 0.2, 0.03}}};
        for (const auto& [name, truth] : truths) {
            int held = 0;
            for (std::uint64_t seed = 0; seed < 20; ++seed) {
                const Dataset data = test::grownDataset(makeModel(name, {}), truth, 50, seed, 0.8);
                QCOMPARE(data.tree.tipCount(), 50);
                const Likelihood likelihood = test::likelihoodOf(data, name, 0.8);
                const double shortfall = maximiseLikelihood(likelihood, {}, 1, {}).loglik - likelihood(truth);
                held += shortfall < 4.75 ? 1 : 0;
            }
            QVERIFY2(held >= 17, name);
        }
    }

    void diversitySimulatesFromTheCrown() {
        const Likelihood likelihood(m_tree, {}, makeModel("diversity", {}), {0.8});
        const Values truth{3, 0.2, 30};
        const Simulator simulator = likelihood.simulator(truth);
        Random random(1);
        double lead = 0;
        for (int tree = 0; tree < 40; ++tree) {
            const DatedTree simulated = simulator(random).value().tree;
            QCOMPARE(simulated.crownAge(), m_tree.crownAge());
            const Likelihood own(simulated, {}, makeModel("diversity", {}), {0.8});
            lead += own(truth) - std::max(own(Values{2, 0.2, 30}), own(Values{3, 0.6, 30}));
        }
        QVERIFY(lead > 0);
    }

    void thePulledRateOfPureBirthHasItsClosedForm() {
        const AgeGrid grid(m_tree);
        for (const auto& [name, values] : {std::pair("bd", Values{1, 0}), std::pair("time", Values{1, 0, 0, 0})}) {
            const Values pulled = Likelihood(m_tree, {}, makeModel(name, {}), {0.25}).pulledSpeciation(values);
            for (int point = 0; point < AgeGrid::size; ++point) {
                VERIFY_NEAR(pulled[point], 1 / (1 + 3 * std::exp(-grid.age(point))), 1e-3);
            }
        }
    }

    void whatCannotBeDoneIsRefused() {
        VERIFY_CONTAINS(test::refusalOf([&] { loglik("diversity", {1, 0, 40}, clades()); }), "no sampling by clade");
        VERIFY_CONTAINS(test::refusalOf([&] { Likelihood(m_tree, {}, makeModel("diversity", {}), {0.001}); }),
                        "up to 2000");
        VERIFY_CONTAINS(test::refusalOf([&] { loglik("diversity", {1, 0, 10}); }), "impossible");
        VERIFY_CONTAINS(test::refusalOf([&] { makeModel("environment", {}); }), "--curve");
        VERIFY_CONTAINS(test::refusalOf([&] { makeModel("dip", {}, {{{"dip", "tau"}}, {}}); }), "cannot be tied");
        const test::ScratchFolder folder;
        for (const auto& [text, fault] :
             {std::pair("0,1\n1,2\n", "ends at age 1"), std::pair("0,1\n60000,2\n", "another unit"),
              std::pair("2,1\n50,2\n", "begins at age 2"), std::pair("0,1\n50,1\n", "level")}) {
            writeFile(folder / "curve", text);
            VERIFY_CONTAINS(test::refusalOf([&] {
                                loglik("environment", {1, 0, 0, 0}, {}, {{"curve", (folder / "curve").string()}});
                            }),
                            fault);
        }
    }
};

RAMIFY_TEST(TreeAloneTest)
#include "tree_alone_test.moc"
