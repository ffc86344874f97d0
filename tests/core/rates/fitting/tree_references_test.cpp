#include "base/files.h"
#include "data/sampling.h"
#include "io/words.h"
#include "numeric/optimiser.h"
#include "numeric/statistics.h"
#include "rates/fitting/fit.h"
#include "rates/process/class_kernel.h"
#include "reference_rows.h"
#include "samples.h"

using namespace ramify;
using test::pairsIn;
using test::Row;
using test::rowsOf;

class TreeReferencesTest : public QObject {
    Q_OBJECT

    struct Case {
        Likelihood likelihood;
        std::vector<double> values;
    };

    static Dataset datasetNamed(const std::string& name) {
        DataSettings settings;
        settings.treeFile = test::referenceData("models") / (name + ".nwk");
        return loadDataset(settings, {});
    }

    /// There is none for a model or a convention that Ramify lacks. A fit fixes at 0 what the row does not free.
    std::optional<Case> caseOf(Row row, const std::string& parameters) const {
        std::string name = row["model"] == "bd-by-clade" ? "bd" : row["model"];
        Row given = pairsIn(parameters + ',' + row["free"]);
        Row sampling = pairsIn(row["sampling"]);
        name += name == "misse" ? std::to_string(given.size() / 2) : "";
        if (std::ranges::count(modelCatalogue(), name, &ModelInfo::name) == 0 || name == "shifts" ||
            modelInfo(name).usesTrait() || (sampling.contains("missing") && sampling["missing"] != "0")) {
            return std::nullopt;
        }
        ModelOptions options{{"curve", name == "environment" ? (m_scratch / "curve").string() : ""}};
        for (const auto& [key, value] : given) {
            if (key.find("_age_") != std::string::npos) {
                std::string& ages = options[key.starts_with("shift") ? "intervals" : "events"];
                ages += (ages.empty() ? "" : ",") + value;
            }
        }
        SamplingSettings settings{{sampling.contains("missing")
                                       ? 1
                                       : std::stod(sampling.contains("rest") ? sampling["rest"] : row["sampling"])}};
        for (const auto& [tips, fraction] : sampling) {
            if (const auto ends = splitAt(tips, "+"); ends.size() == 2) {
                settings.clades.push_back({{ends.begin(), ends.end()}, std::stod(fraction)});
            }
        }
        Constraints constraints;
        for (const char* parameter : {"alpha", "mu0", "beta"}) {
            if ((name == "time" || name == "environment") && !row["free"].empty() &&
                row["free"].find(parameter) == std::string::npos) {
                constraints.fixed[parameter] = 0;
            }
        }
        const Dataset data = datasetNamed(row["data"]);
        const Sampling found = samplingOf(data, settings);
        Case each{{data.tree,
                   {},
                   makeModel(name, {}, constraints, options),
                   found.fractions,
                   {.survival = row["conditioning"].starts_with("survival")},
                   found.clades},
                  {}};
        for (int parameter = 0; parameter < each.likelihood.model().parameterCount(); ++parameter) {
            each.values.push_back(std::stod(given.at(each.likelihood.model().quantities()[parameter].name)));
        }
        return each;
    }

    static ClassRates pestosClasses(double speciation, double extinction, double eta) {
        ClassRates rates{.shift = eta / 35};
        for (int birth = 0; birth < 6; ++birth) {
            for (int death = 0; death < 6; ++death) {
                rates.speciation.push_back(speciation * std::exp(0.587 * normalQuantile((birth + 0.5) / 6)));
                rates.extinction.push_back(extinction * std::exp(0.587 * normalQuantile((death + 0.5) / 6)));
            }
        }
        return rates;
    }

    /// Pesto conditions each class on its own survival, where Ramify conditions their mixture.
    static double loglikOf(const DatedTree& tree, double sampling, const ClassRates& rates, bool asPesto) {
        const ClassRoot root = kernel::pruneClasses(tree, {tree, sampling, {}}, {&rates, 1})[0];
        double likelihood = 0;
        double survivals = 0;
        for (std::size_t each = 0; each < root.partials.size(); ++each) {
            const double survival = root.speciation[each] * root.survival[each] * root.survival[each];
            likelihood += root.partials[each] / (asPesto ? survival : 1);
            survivals += asPesto ? 1 : survival;
        }
        return std::log(likelihood / survivals) + root.logScale;
    }

    test::ScratchFolder m_scratch;

private slots:

    // The references keep the last temperature beyond the curve's end, which the user of Ramify must do in the file.
    void initTestCase() {
        REQUIRE_REFERENCE_DATA();
        writeFile(m_scratch / "curve", readBytes(test::referenceData("models/temperature.tsv")) + "100\t" +
                                           rowsOf("temperature.tsv").back()["temperature"]);
    }

    void likelihoodsAreThoseOfThePeers() {
        int checked = 0;
        for (Row row : rowsOf("references.tsv")) {
            if (const std::optional<Case> each = caseOf(row, row["parameters"])) {
                const std::vector<double>& values = each->values;
                const double rootSplit =
                    row["conditioning"] == "crown-age" ? values[0] - (values[0] - values[1]) / values[2] : 1;
                VERIFY_NEAR(each->likelihood(values) - std::log(rootSplit), std::stod(row["check"]),
                            std::stod(row["tolerance"]));
                ++checked;
            }
        }
        QCOMPARE(checked, 44);
    }

    void maximaAreReached() {
        int checked = 0;
        for (Row row : rowsOf("fits.tsv")) {
            const bool runsAway = row["note"].find("search limit") != std::string::npos;
            if (const std::optional<Case> each = runsAway ? std::nullopt : caseOf(row, row["best_estimate"])) {
                QVERIFY2(maximiseLikelihood(each->likelihood, {}, 1, {}).loglik > std::stod(row["best_loglik"]) - 1e-3,
                         (row["data"] + row["free"]).c_str());
                ++checked;
            }
        }
        QCOMPARE(checked, 32);
    }

    void shiftsMatchUnderPestosRuleForTheRoot() {
        for (Row row : rowsOf("references.tsv")) {
            if (row["model"] != "shifts") {
                continue;
            }
            Row given = pairsIn(row["parameters"]);
            const std::vector values{std::stod(given["lambda_median"]), std::stod(given["mu_median"]),
                                     std::stod(given["eta"])};
            const DatedTree tree = datasetNamed(row["data"]).tree;
            const double sampling = std::stod(row["sampling"]);
            const ClassRates rates = pestosClasses(values[0], values[1], values[2]);
            VERIFY_NEAR(loglikOf(tree, sampling, rates, true), std::stod(row["check"]), std::stod(row["tolerance"]));
            const Likelihood likelihood(tree, {}, makeModel("shifts", {}), {sampling}, {Conditioning::Root::Flat});
            VERIFY_NEAR(likelihood(values), loglikOf(tree, sampling, rates, false), 1e-9);
        }
    }

    void pestosMaximumForThePrimatesIsReached() {
        const DatedTree tree = datasetNamed("primates").tree;
        const auto logliksAt = [&](const std::vector<Point>& points) {
            std::vector<double> logliks(points.size());
            std::ranges::transform(points, logliks.begin(), [&](const Point& point) {
                return loglikOf(tree, 0.6824146982,
                                pestosClasses(std::exp(point[0]), std::exp(point[1]), std::exp(point[2])), true);
            });
            return logliks;
        };
        QVERIFY(maximise({logliksAt, {{-3, 0}, {-6, 0}, {-9, -3}}}, {-1.5, -2, -6}, {}, 1e-6, {}).value >
                -745.747543 - 1e-3);
    }

    // The reference weighs the root's classes by Pesto's rule, which moves the rates a little.
    void theShiftsOfTheWhalesAreMapped() {
        const Dataset whales = datasetNamed("whales");
        const DatedTree& tree = whales.tree;
        const std::vector values{0.1, 0.02, 0.005};
        Random random(1);
        const NodeHistory map =
            Likelihood(tree, {}, makeModel("shifts", {}), {87 / 89.0}).rateMaps({&values, 1}, random)[0].nodes;
        for (Row row : rowsOf("whales_shift_branches.tsv")) {
            const NodeId node = samplingOf(whales, {{1}, {}, {{{row["tip_1"], row["tip_2"]}, 0.5}}}).clades[0].crown;
            VERIFY_NEAR(map.branchSpeciation[node], std::stod(row["lambda"]), 0.01);
            VERIFY_NEAR(map.branchExtinction[node], std::stod(row["mu"]), 0.002);
            VERIFY_NEAR(map.shifts[node], std::stod(row["shifts"]), 0.05);
            VERIFY_NEAR(map.shiftChances[node], std::stod(row["p_shift"]), 0.05);
        }
    }
};

RAMIFY_TEST(TreeReferencesTest)
#include "tree_references_test.moc"
