#include "rates/process/pruning.h"
#include "samples.h"
#include "slow_twin.h"
#include "support/regime_rates.h"

#include <hwy/targets.h>

#include <fstream>
#include <map>
#include <numeric>
#include <sstream>

using namespace ramify;

namespace {

/// Lineages join at random, at ages that are now and then equal, or nearly so.
DatedTree randomTree(int tips, Random& random) {
    std::vector<NodeId> waiting(tips);
    std::iota(waiting.begin(), waiting.end(), 0);
    std::vector<DatedTree::Split> splits;
    for (double age = 1e-3; waiting.size() > 1;) {
        random.shuffle(waiting);
        const double odd = random.uniform();
        age += odd < 0.05 ? 0 : (odd < 0.1 ? 1e-7 : random.exponential() / static_cast<double>(waiting.size()));
        splits.push_back({{waiting[waiting.size() - 2], waiting.back()}, age});
        waiting.pop_back();
        waiting.back() = tips + static_cast<NodeId>(splits.size()) - 1;
    }
    return DatedTree(splits);
}

ModelInfo randomTraitModel(Random& random) {
    std::vector<ModelInfo> models = modelCatalogue();
    std::erase_if(models, [](const ModelInfo& model) { return model.maxStates == 0 || !model.hasLikelihood; });
    return models[random.below(models.size())];
}

struct RandomCase {
    RandomCase(std::uint64_t seed, int mostTips)
        : random(seed), tree(randomTree(2 + static_cast<int>(random.below(mostTips - 1)), random)),
          entry(randomTraitModel(random)) {
        const std::size_t count =
            entry.minStates + random.below(std::min(entry.maxStates - entry.minStates + 1, seed % 10 == 0 ? 7 : 3));
        if (entry.geographic) {
            states.ranges = {0, 1, 2};
            random.shuffle(states.ranges);
        }
        const bool byState = random.uniform() < 0.5;
        for (std::size_t state = 0; state < count; ++state) {
            states.labels.emplace_back(1, static_cast<char>('a' + state));
            sampling.push_back(state == 0 || byState ? std::min(1.0, std::exp(random.uniform(-5, 1))) : sampling[0]);
        }
        for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
            states.tips.push_back(random.uniform() < 0.2 ? 1 + static_cast<StateSet>(random.below(states.anyState()))
                                                         : onlyState(static_cast<int>(random.below(count))));
        }
        conditioning = {static_cast<Conditioning::Root>(random.below(3)), static_cast<int>(random.below(count)),
                        random.uniform() < 0.7};
    }

    Likelihood likelihood() const { return {tree, states, modelFor(entry.name, states), sampling, conditioning}; }

    /// Rates up to `fastest`, over five powers of ten, and extinction now and then 0.
    std::vector<double> valuesFor(const Model& model, double fastest) {
        std::vector<double> values(model.parameterCount());
        for (std::size_t parameter = 0; parameter < values.size(); ++parameter) {
            const Quantity::Kind kind = model.quantities()[parameter].kind;
            values[parameter] = (kind == Quantity::Kind::ExtinctionFraction ? 1.2 : fastest) *
                                std::pow(1e-5, std::pow(random.uniform(), 2));
            values[parameter] *= kind == Quantity::Kind::Extinction && random.uniform() < 0.2 ? 0 : 1;
        }
        return values;
    }

    Random random;
    DatedTree tree;
    ModelInfo entry;
    TipStates states;
    std::vector<double> sampling;
    Conditioning conditioning;
};

std::vector<std::vector<std::string>> referenceRows(const std::string& name) {
    std::ifstream file(test::referenceData("likelihoods") / name);
    std::vector<std::vector<std::string>> rows;
    std::string line;
    for (std::getline(file, line); std::getline(file, line);) {
        std::istringstream cells(line);
        rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, '\t');) {
            rows.back().push_back(cell);
        }
    }
    return rows;
}

std::vector<double> numbersIn(const std::string& list) {
    std::istringstream items(list);
    std::vector<double> numbers;
    for (std::string item; std::getline(items, item, ',');) {
        numbers.push_back(QString::fromStdString(item).toDouble());
    }
    return numbers;
}

Dataset primatesInThreeStates() {
    Dataset dataset = test::primates();
    dataset.states.labels = {"1", "2", "3"};
    for (NodeId tip = 0; tip < dataset.tree.tipCount(); ++tip) {
        if (dataset.states.tips[tip] == onlyState(1) && dataset.tree.label(tip)[0] > 'L') {
            dataset.states.tips[tip] = onlyState(2);
        }
    }
    return dataset;
}

NodeId commonAncestor(const DatedTree& tree, const std::string& first, const std::string& second) {
    std::map<std::string, NodeId> tips;
    for (NodeId tip = 0; tip < tree.tipCount(); ++tip) {
        tips[tree.label(tip)] = tip;
    }
    std::array nodes{tips.at(first), tips.at(second)};
    while (nodes[0] != nodes[1]) {
        NodeId& younger = *std::ranges::min_element(nodes);
        younger = tree.parent(younger);
    }
    return nodes[0];
}

} // namespace

class LikelihoodTest : public QObject {
    Q_OBJECT

private slots:
    /// The values are those of diversitree 0.10-1, with an ODE tolerance of 1e-12.
    void matchesDiversitreeOnTheExample() {
        DataSettings settings;
        settings.treeFile = test::sourceFile("resources/examples/simulated_tree.nwk");
        settings.traitFile = test::sourceFile("resources/examples/simulated_traits.csv");
        const Dataset data = loadDataset(settings, {});
        const std::vector<double> first{0.14, 0.33, 0.05, 0.12, 0.004, 0.013};
        const std::vector<double> second{0.3, 0.2, 0.25, 0, 0.05, 0.01};
        const std::array<Conditioning, 3> conditionings{{{}, {.root = Conditioning::Root::Flat}, {.survival = false}}};
        using Row = std::tuple<std::vector<double>, std::vector<double>, std::array<double, 3>>;
        for (const auto& [sampling, values, logliks] :
             {Row{{0.7, 0.7}, first, {-830.844877, -831.175733, -832.867447}},
              Row{{0.7, 0.7}, second, {-859.607938, -861.160449, -862.616123}},
              Row{{0.5, 0.9}, first, {-834.483899, -834.793810, -836.514545}},
              Row{{0.5, 0.9}, second, {-854.110534, -855.678523, -857.125906}}}) {
            for (std::size_t kind = 0; kind < conditionings.size(); ++kind) {
                const Likelihood likelihood(data.tree, data.states, makeModel("bisse", data.states.labels), sampling,
                                            conditionings[kind]);
                VERIFY_NEAR(likelihood(values), logliks[kind], 1e-3);
            }
        }
    }

    void matchesDiversitreeOnPublishedTrees() {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, Dataset> datasets{
            {"primates", test::primates()},
            {"primates-3", primatesInThreeStates()},
            {"squamates", test::realDataset("squamates_tree.tre", "squamates_parity.csv")}};
        const auto rows = referenceRows("loglik.tsv");
        QCOMPARE(rows.size(), 19U);
        for (const auto& row : rows) {
            const Dataset& data = datasets.at(row[0]);
            using Root = Conditioning::Root;
            const Root root = row[3] == "flat" ? Root::Flat : (row[3] == "state 0" ? Root::State : Root::Likelihood);
            const Likelihood likelihood(data.tree, data.states, makeModel(row[1], data.states.labels),
                                        numbersIn(row[2]), {root, 0, row[4] == "yes"});
            VERIFY_NEAR(likelihood(numbersIn(row[5])), numbersIn(row[6])[0], row[0] == "squamates" ? 1e-2 : 1e-3);
        }
    }

    void ancestralStatesMatchDiversitree() {
        REQUIRE_REFERENCE_DATA();
        const Dataset data = test::primates();
        const std::vector<double> probabilities = test::likelihoodOf(data, "bisse", test::primateSampling)
                                                      .history(std::array{0.33, 0.24, 0.2, 0.21, 0.019, 0.006})
                                                      .stateProbabilities[0];
        const auto rows = referenceRows("primates_ancestral.tsv");
        QCOMPARE(rows.size(), 259U);
        for (const auto& row : rows) {
            VERIFY_NEAR(probabilities[commonAncestor(data.tree, row[0], row[1])], numbersIn(row[2])[0], 1e-3);
        }
    }

    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void matchesItsSlowTwin() {
        const std::vector<std::int64_t> instructionSets = hwy::SupportedAndGeneratedTargets();
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            hwy::SetSupportedTargetsForTest(instructionSets[seed / 3 % instructionSets.size()]);
            RandomCase each(seed, 40);
            const Likelihood likelihood = each.likelihood();
            // The twin finds survival as 1 - E, which is lost in rounding for a clade that was bound to die out.
            const double fastest = seed % 3 == 0 && !each.conditioning.survival ? 150 : 5;
            const std::vector<double> values = each.valuesFor(likelihood.model(), fastest / each.tree.crownAge());
            VERIFY_NEAR(likelihood(values),
                        test::slowLoglik(each.tree, each.states.tips, test::ratesOf(likelihood.model(), values),
                                         each.sampling, each.conditioning),
                        1e-5);
        }
    }

    void gradientsMatchDifferencesOfValues() {
        const std::vector<std::int64_t> instructionSets = hwy::SupportedAndGeneratedTargets();
        for (std::uint64_t seed = 0; seed < 240; ++seed) {
            hwy::SetSupportedTargetsForTest(instructionSets[seed / 3 % instructionSets.size()]);
            RandomCase each(seed, 60);
            std::vector<SampledClade> clades;
            if (seed % 4 == 1 && each.tree.tipCount() > 8) {
                each.sampling.resize(1);
                clades.push_back({each.tree.tipCount() + each.tree.tipCount() / 2, 0.3});
            }
            const Likelihood likelihood(each.tree, each.states, modelFor(each.entry.name, each.states), each.sampling,
                                        each.conditioning, clades);
            // The companion is there to share the sweep.
            const double fastest = (seed % 3 == 0 && !each.conditioning.survival ? 60 : 5) / each.tree.crownAge();
            const std::vector points{each.valuesFor(likelihood.model(), fastest),
                                     each.valuesFor(likelihood.model(), fastest)};
            const Slope slope = likelihood.slopesAt(points)[1];
            VERIFY_NEAR(slope.value, likelihood(points[1]), 1e-5);
            for (int trial = 0; trial < 8; ++trial) {
                const std::size_t free = each.random.below(points[1].size());
                const double scale = points[1][free] > 0 ? points[1][free] : 1e-3 * fastest;
                std::vector moved(2, points[1]);
                moved[0][free] -= 1e-5 * points[1][free];
                moved[1][free] += 1e-5 * scale;
                const std::vector<double> logliks = likelihood.atEach(moved);
                const double expected = scale * (logliks[1] - logliks[0]) / (moved[1][free] - moved[0][free]);
                VERIFY_NEAR(scale * slope.gradient[free], expected, 2e-5 * (1 + std::abs(expected)));
            }
        }
    }

    void marginalStatesMatchTheSlowTwin() {
        for (std::uint64_t seed = 1; seed < 30; ++seed) {
            RandomCase each(seed, 8);
            each.conditioning.root = seed % 2 == 0 ? Conditioning::Root::Flat : Conditioning::Root::State;
            const Likelihood likelihood = each.likelihood();
            const std::vector<double> values = each.valuesFor(likelihood.model(), 5 / each.tree.crownAge());
            const Rates process = test::ratesOf(likelihood.model(), values);
            const std::vector<double> probabilities =
                Pruning(each.tree, each.states.tips, each.sampling, each.conditioning).marginalStates(process);
            const auto node = static_cast<NodeId>(each.random.below(each.tree.nodeCount()));
            std::vector<double> held(process.stateCount());
            for (int state = 0; state < process.stateCount(); ++state) {
                held[state] = std::exp(test::slowLoglik(each.tree, each.states.tips, process, each.sampling,
                                                        each.conditioning, node, state));
            }
            const double sum = std::accumulate(held.begin(), held.end(), 0.0);
            double speciation = 0;
            for (int state = 0; state < process.stateCount(); ++state) {
                speciation += held[state] / sum * process.totalSpeciation(state);
                VERIFY_NEAR(probabilities[node * process.stateCount() + state], held[state] / sum, 1e-6);
            }
            VERIFY_NEAR(likelihood.history(values).speciation[node] * each.tree.crownAge(),
                        speciation * each.tree.crownAge(), 1e-5);
        }
    }

    void birthDeathIsBisseWithoutStates() {
        Random random(1);
        const DatedTree tree = randomTree(30, random);
        const TipStates unknown{{"a", "b"}, std::vector<StateSet>(30, 3)};
        for (const bool survival : {true, false}) {
            const Likelihood closed(tree, {}, makeModel("bd", {}), {0.3}, {.survival = survival});
            const Likelihood solved(tree, unknown, test::twoStateModel("bisse-null"), {0.3}, {.survival = survival});
            for (const double extinction : {0.0, 1.0, 2 - 1e-12, 2.0, 2 + 1e-9, 3.0, 60.0}) {
                VERIFY_NEAR(closed(std::array{2.0, extinction}), solved(std::array{2.0, extinction, 0.1, 0.4}), 1e-5);
            }
        }
    }

    void neighboursInABatchDoNotMatter() {
        RandomCase each(7, 40);
        const Likelihood likelihood = each.likelihood();
        std::vector<std::vector<double>> points(21);
        for (std::vector<double>& point : points) {
            point = each.valuesFor(likelihood.model(), 50);
        }
        points[3][0] = -1;
        points[9].back() = 1e12;
        const std::vector<double> logliks = likelihood.atEach(points);
        for (std::size_t point = 0; point < points.size(); ++point) {
            if (point == 3 || point == 9) {
                QCOMPARE(logliks[point], -HUGE_VAL);
            } else {
                VERIFY_NEAR(logliks[point], likelihood(points[point]), 1e-5);
            }
        }
    }

    void absurdRatesAreNeverNan() {
        const std::array<double, 10> absurd{0, 1e-320, 1e-100, 1e-9, 1, 300, 1e9, 1e200, HUGE_VAL, std::nan("")};
        for (std::uint64_t seed = 0; seed < 400; ++seed) {
            RandomCase each(seed, 12);
            each.entry = seed % 8 == 0 ? modelCatalogue()[0] : each.entry;
            const Likelihood likelihood = each.likelihood();
            std::vector<double> values = each.valuesFor(likelihood.model(), 1);
            for (int changes = 0; changes < 3; ++changes) {
                values[each.random.below(values.size())] = absurd[each.random.below(absurd.size())];
            }
            const double loglik = likelihood(values);
            QVERIFY(std::isfinite(loglik) || loglik == -HUGE_VAL);
            if (std::isfinite(loglik)) {
                const NodeHistory history = likelihood.history(values);
                QVERIFY(std::ranges::all_of(history.speciation, [](double rate) { return rate >= 0; }));
                for (const std::vector<double>& chances : history.stateProbabilities) {
                    // Hidden classes add up, with their rounding.
                    QVERIFY(
                        std::ranges::all_of(chances, [](double chance) { return chance >= 0 && chance < 1 + 1e-15; }));
                }
            }
        }
    }

    void followsALadderOfManyTips() {
        constexpr NodeId tips = 100000;
        std::vector<DatedTree::Split> splits;
        for (NodeId tip = 1; tip < tips; ++tip) {
            splits.push_back({{tip == 1 ? 0 : tips + tip - 2, tip}, 1e-4 * tip});
        }
        const DatedTree tree(splits);
        const Likelihood solved(tree, {{"a", "b"}, std::vector<StateSet>(tips, 3)}, test::twoStateModel("bisse-null"),
                                {0.5});
        VERIFY_NEAR(solved(std::array{0.4, 0.1, 0.2, 0.1}), BirthDeathLikelihood(tree, 0.5, true)(0.4, 0.1), 1e-2);
    }

    void explainsBadParameters() {
        const Likelihood likelihood = test::likelihoodOf(test::bisseDataset(60, 1), "bisse-null");
        const auto refusal = [&](const std::vector<double>& values) {
            return test::refusalOf([&] { likelihood.atUsersValues(values); });
        };
        VERIFY_CONTAINS(refusal({1, 2}), "lambda, mu, q_a_b and q_b_a");
        VERIFY_CONTAINS(refusal({1, -2, 1, 1}), "mu is -2");
        VERIFY_CONTAINS(refusal({1, 0, 0, 0}), "impossible");
        QCOMPARE(refusal({1, 0, 1, 1}), "");
    }
};

RAMIFY_TEST(LikelihoodTest)
#include "likelihood_test.moc"
