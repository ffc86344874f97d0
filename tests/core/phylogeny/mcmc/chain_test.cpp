#include "phylogeny/mcmc/chain.h"
#include "phylogeny/mcmc/phylogram.h"
#include "phylogeny/mcmc/starting_tree.h"
#include "phylogeny/mcmc/unrooted_prior.h"
#include "phylogeny/sequence/sequence_likelihood.h"
#include "rates/process/birth_death.h"
#include "samples.h"
#include "support/simulated_alignment.h"
#include "support/test.h"

#include <map>

using namespace ramify;

/// With the data switched off a chain must give back the prior, which tests every move's Hastings ratio.
class ChainTest : public QObject {
    Q_OBJECT

    static SequenceModel noSites(NodeId taxa, SubstitutionModel model) {
        return {SitePatterns(std::vector<std::vector<BaseSet>>(taxa)), model};
    }

    static std::vector<Phylogeny> priorSample(const TreePrior& prior, NodeId taxa, SubstitutionModel model,
                                              int sweeps) {
        return sampleOf({noSites(taxa, model), prior}, sweeps);
    }

    static std::vector<Phylogeny> sampleOf(const TreePosterior& posterior, int sweeps) {
        Random random(1);
        const Phylogeny start = TreeBuilder(posterior).build(random, {});
        Chain chain(posterior, start, {posterior.model, start, {}}, random);
        chain.setRogues({taxonClade(1).key, taxonClade(2).key + taxonClade(3).key});
        std::vector<Phylogeny> trees;
        for (int sweep = -500; sweep < sweeps; ++sweep) {
            chain.sweep();
            if (sweep >= 0 && sweep % 5 == 0) {
                trees.push_back(chain.tree().canonical());
            }
        }
        return trees;
    }

    template <typename Measure>
    static double meanOver(const std::vector<Phylogeny>& trees, const Measure& measure) {
        double sum = 0;
        for (const Phylogeny& tree : trees) {
            sum += measure(tree);
        }
        return sum / static_cast<double>(trees.size());
    }

    static double reported(const TreePrior& prior, const Phylogeny& tree, const std::string& name) {
        const std::vector<ReportedValue> values = prior.report(tree);
        return std::ranges::find(values, name, &ReportedValue::name)->value;
    }

    /// The chance of a younger node, by integrating the likelihood that rates are estimated with.
    static double chanceOfYounger(double age, double crownAge, double speciation, double extinction, double sampling) {
        const auto integral = [&](double end) {
            // In the square root of the age, as the density can be steep near the present.
            constexpr int steps = 40;
            double sum = 0;
            for (int step = 0; step < steps; ++step) {
                const double root = (step + 0.5) / steps;
                const DatedTree tree({{{0, 1}, end * root * root}, {{2, 3}, crownAge}});
                sum += end * root * std::exp(BirthDeathLikelihood(tree, sampling, true)(speciation, extinction));
            }
            return sum;
        };
        return integral(age) / integral(crownAge);
    }

    static constexpr SubstitutionModel plain{SubstitutionModel::Matrix::Jc69, false};

    /// The sample must match draws of the prior that are weighted by the likelihood.
    static void compareWithWeightedPrior(const std::vector<Phylogeny>& sample, const std::vector<Phylogeny>& draws,
                                         const std::function<double(const Phylogeny&)>& loglik,
                                         const std::vector<std::function<double(const Phylogeny&)>>& measures) {
        std::vector<double> weights(draws.size());
        std::ranges::transform(draws, weights.begin(), [&, usual = meanOver(sample, loglik)](const Phylogeny& tree) {
            return std::exp(loglik(tree) - usual);
        });
        const double total = std::reduce(weights.begin(), weights.end());
        QVERIFY(total * total / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) > 1000);
        for (const auto& measure : measures) {
            const double expected =
                std::transform_reduce(draws.begin(), draws.end(), weights.begin(), 0.0, std::plus(),
                                      [&](const Phylogeny& tree, double weight) { return weight * measure(tree); });
            VERIFY_NEAR(meanOver(sample, measure), expected / total, 0.03);
        }
    }

private slots:
    void reproducesThePriorsOfPartitionsAndOfTheTreeLength() {
        std::vector<Partition> partitions(3, noSites(5, {SubstitutionModel::Matrix::Jc69, true, true}).partitions()[0]);
        const SequenceModel model(partitions);
        const auto trees = sampleOf({model, UnrootedPrior(5, model.parameterCount())}, 30'000);
        VERIFY_NEAR(meanOver(trees, [](const Phylogeny& tree) { return tree.totalLength() < 10; }), 1 - std::exp(-1),
                    0.03);
        VERIFY_NEAR(meanOver(trees, [](const Phylogeny& tree) { return tree.lengths[2] < tree.totalLength() / 10; }),
                    1 - std::pow(0.9, 6), 0.03);
        for (const std::size_t partition : {0, 2}) {
            VERIFY_NEAR(
                meanOver(trees, [&](const Phylogeny& tree) { return model.ratesAt(tree.parameters)[partition] < 1.5; }),
                0.75, 0.03);
        }
        VERIFY_NEAR(meanOver(trees, [](const Phylogeny& tree) { return logistic(tree.parameters[3]) < 0.3; }), 0.3,
                    0.03);
    }

    void visitsJustTheTreesThatTheConstraintsAllow() {
        // Of the 105 unrooted trees 15 have the first split, and a third of those the second among four taxa.
        const UnrootedPrior prior(6, 0, BranchPrior::Exponential,
                                  {{"a", {{0, 1}}, {}, false}, {"b", {{1, 2}}, {1, 2, 3, 4}, false}});
        std::map<std::vector<NodePair>, double> counts;
        for (const Phylogeny& tree : priorSample(prior, 6, plain, 20'000)) {
            counts[tree.joins] += 1.0 / 4000;
        }
        QCOMPARE(counts.size(), 5U);
        for (const auto& [joins, share] : counts) {
            VERIFY_NEAR(share, 0.2, 0.03);
        }
    }

    void reproducesAStemUnderYuleAndAPriorOfTheRate() {
        ClockSettings settings{
            .relaxed = true, .calibrations = {test::calibration({"b", "c"}, "exponential:5,10")}, .yule = true};
        settings.calibrations[0].stem = true;
        const ClockPrior prior(settings, test::letters(6), 0);
        const auto trees = priorSample(prior, 6, plain, 20'000);
        VERIFY_NEAR(meanOver(trees,
                             [&](const Phylogeny& tree) {
                                 return tree.heights[tree.parents[tree.parents[1]]] / prior.clockRate(tree);
                             }),
                    15, 0.3);
        QCOMPARE(meanOver(trees, [](const Phylogeny& tree) { return tree.sister(1) == 2; }), 1);

        const ClockPrior byRate({.ratePrior = AgePrior::parse("gamma:4,0.005")}, test::letters(5), 0);
        VERIFY_NEAR(meanOver(priorSample(byRate, 5, plain, 20'000),
                             [&](const Phylogeny& tree) { return byRate.clockRate(tree); }),
                    0.02, 0.0007);
    }

    /// Parsimony guides the regrafts only where there are data.
    void guidedMovesKeepTheDatedPosterior() {
        const SequenceModel model(SitePatterns({{1, 1}, {1, 1}, {1, 2}, {4, 2}, {4, 2}, {4, 2}}), plain);
        const ClockPrior prior({.relaxed = true, .rootAge = AgePrior::parse("lognormal:1,0.3"), .rate = 0.6},
                               test::letters(6), 0);
        std::vector<std::function<double(const Phylogeny&)>> measures{
            [](const Phylogeny& tree) { return tree.heights[tree.parents[0]] / 0.6; },
            [&](const Phylogeny& tree) { return prior.spreadOf(tree); }};
        for (NodeId taxon = 1; taxon < 6; ++taxon) {
            measures.emplace_back([taxon](const Phylogeny& tree) { return tree.sister(taxon) == taxon - 1; });
        }
        compareWithWeightedPrior(
            sampleOf({model, prior}, 100'000), priorSample(prior, 6, plain, 400'000),
            [&](const Phylogeny& tree) { return sequenceLoglik(model, tree); }, measures);
    }

    /// The branch above the first two tips has no substitutions, so the first three may join in any order.
    void datesAPhylogramAsItsCountsWeighThePrior() {
        Phylogeny given(Topology{{{0, 1}, {5, 2}, {3, 4}, {6, 7}}});
        given.lengths = {0.1, 0.3, 0.2, 0.4, 0.2, 0, 0.2, 0.1, 0};
        const Phylogram phylogram(given, 110);
        for (const bool relaxed : {false, true}) {
            const ClockPrior prior({.relaxed = relaxed,
                                    .calibrations = {test::calibration({"d", "e"}, "lognormal:0.5,0.2")},
                                    .ratePrior = AgePrior::parse("lognormal:0.4,0.3")},
                                   test::letters(5), 0, {phylogram.constraint()});
            Random random(3);
            std::vector<Phylogeny> sample{phylogram.start(prior)};
            while (sample.size() < 20'000) {
                phylogram.sweep(prior, sample.emplace_back(sample.back()), hardBounds, random);
            }
            compareWithWeightedPrior(
                sample, priorSample(prior, 5, plain, 120'000),
                [&](const Phylogeny& tree) { return phylogram.loglik(tree); },
                {[](const Phylogeny& tree) { return tree.heights[tree.parents[0]] / tree.heights[8]; },
                 [](const Phylogeny& tree) { return tree.sister(0) == 1; },
                 [&](const Phylogeny& tree) { return std::log(tree.heights[8] / prior.clockRate(tree)); },
                 [&](const Phylogeny& tree) { return std::log(prior.clockRate(tree)); },
                 [&](const Phylogeny& tree) { return prior.spreadOf(tree); }});
        }
    }

    void reproducesTheUnrootedPrior() {
        const SubstitutionModel model{SubstitutionModel::Matrix::Hky, true};
        const auto trees =
            priorSample(UnrootedPrior(6, model.parameterCount(), BranchPrior::Exponential), 6, model, 40'000);
        std::map<std::vector<NodePair>, double> counts;
        for (const Phylogeny& tree : trees) {
            ++counts[tree.joins];
        }
        QCOMPARE(counts.size(), 105U);
        const double expected = static_cast<double>(trees.size()) / 105;
        double chiSquare = 0;
        for (const auto& [joins, count] : counts) {
            chiSquare += (count - expected) * (count - expected) / expected;
        }
        QVERIFY2(chiSquare < 160, std::to_string(chiSquare).c_str());
        for (const NodeId node : {0, 3, 7}) {
            VERIFY_NEAR(meanOver(trees, [&](const Phylogeny& tree) { return tree.lengths[node]; }), 0.1, 0.005);
        }
        const auto valuesOf = [&](const Phylogeny& tree) { return model.valuesAt(tree.parameters); };
        VERIFY_NEAR(meanOver(trees, [&](const auto& tree) { return valuesOf(tree).shape; }), 1, 0.05);
        VERIFY_NEAR(meanOver(trees, [&](const auto& tree) { return valuesOf(tree).exchangeabilities[1] < 3; }), 0.75,
                    0.025);
        VERIFY_NEAR(meanOver(trees, [&](const auto& tree) { return valuesOf(tree).frequencies[3] > 0.5; }), 0.125,
                    0.02);
    }

    void reproducesTheBirthDeathPrior() {
        for (const bool relaxed : {false, true}) {
            ClockSettings settings;
            settings.relaxed = relaxed;
            settings.sampling = 0.3;
            settings.rootAge = AgePrior::parse("uniform:40,80");
            const ClockPrior prior(settings, test::letters(6), 0);
            const auto trees = priorSample(prior, 6, plain, 120'000);
            const auto meanOf = [&](const std::string& name) {
                return meanOver(trees, [&](const Phylogeny& tree) { return reported(prior, tree, name); });
            };
            VERIFY_NEAR(meanOf("root_age"), 60, 0.7);
            VERIFY_NEAR(meanOf("epsilon"), 0.5, 0.02);
            VERIFY_NEAR(meanOf("net") * 60 / std::log(6 / 0.3), 1, 0.07);
            VERIFY_NEAR(meanOver(trees, [&](const auto& tree) { return std::log(prior.clockRate(tree) * 60 / 0.1); }),
                        0, 0.15);
            std::array<double, 5> fifths{};
            for (const Phylogeny& tree : trees) {
                const double rate = prior.clockRate(tree);
                for (NodeId node = 6; node < tree.root(); ++node) {
                    const double chance =
                        chanceOfYounger(tree.heights[node] / rate, tree.heights.back() / rate,
                                        reported(prior, tree, "lambda"), reported(prior, tree, "mu"), 0.3);
                    fifths[std::min(4, static_cast<int>(5 * chance))] += 0.25 / static_cast<double>(trees.size());
                }
            }
            for (const double share : fifths) {
                VERIFY_NEAR(share, 0.2, 0.012);
            }
            // In a birth-death tree of six tips, the root parts one from five with chance 2/5.
            VERIFY_NEAR(meanOver(trees, [](const Phylogeny& tree) { return std::ranges::min(tree.joins.back()) < 6; }),
                        0.4, 0.025);
            if (relaxed) {
                VERIFY_NEAR(meanOf("rate_log_sd"), 1.0 / 3, 0.025);
                for (const NodeId node : {2, 9}) {
                    const auto squaredScore = [&](const Phylogeny& tree) {
                        const double spread = reported(prior, tree, "rate_log_sd");
                        return std::pow(std::log(tree.lengths[node] / tree.duration(node)) / spread + spread / 2, 2);
                    };
                    VERIFY_NEAR(meanOver(trees, squaredScore), 1, 0.06);
                }
            }
        }
    }

    void givesALoneCalibrationItsPriorAndKeepsTheOutgroupOut() {
        ClockSettings settings;
        settings.calibrations = {test::calibration({"b", "c"}, "uniform:10,30")};
        settings.outgroup = {"a", "f"};
        const ClockPrior prior(settings, test::letters(6), 0);
        const auto trees = priorSample(prior, 6, plain, 30'000);
        for (const Phylogeny& tree : trees) {
            QCOMPARE(Topology{tree.joins}.taxaOf(prior.crownOf(tree)), (std::vector<NodeId>{1, 2, 3, 4}));
            VERIFY_NEAR(reported(prior, tree, "calibration_1"), 20, 10 + 1e-6);
        }
        VERIFY_NEAR(meanOver(trees, [&](const auto& tree) { return reported(prior, tree, "calibration_1"); }), 20, 0.4);
        VERIFY_NEAR(meanOver(trees, [&](const auto& tree) { return reported(prior, tree, "epsilon"); }), 0.5, 0.02);
    }
};

RAMIFY_TEST(ChainTest)
#include "chain_test.moc"
