#include "rates/fitting/fit.h"
#include "reference_rows.h"
#include "samples.h"

using namespace ramify;

/// These are diversitree's GeoSSE, ClaSSE and QuaSSE on real data.
class TraitReferencesTest : public QObject {
    Q_OBJECT

    static bool isOfATrait(const test::Row& row) {
        return row.at("model") == "geosse" || row.at("model") == "classe" || row.at("model") == "quasse";
    }

    static Likelihood likelihoodOf(test::Row row, const Constraints& constraints = {}) {
        const std::string& name = row["data"];
        DataSettings settings;
        settings.treeFile = test::referenceData("models") / (name + ".nwk");
        settings.continuous = row["model"] == "quasse";
        settings.error = settings.continuous ? "0.02" : "";
        settings.ranges =
            row["model"] == "geosse" ? std::vector<std::string>{"A", "B", "AB"} : std::vector<std::string>();
        settings.traitFile = test::referenceData("models") / (name + (settings.continuous  ? "_mass.tsv"
                                                                      : name == "primates" ? "_state.tsv"
                                                                                           : "_range.tsv"));
        const Dataset data = loadDataset(settings, {});
        std::vector<double> sampling;
        for (const auto& byState : test::pairsIn(row["sampling"])) {
            sampling.push_back(std::stod(byState.second));
        }
        const std::string& conditioning = row["conditioning"];
        return {data.tree,
                data.states,
                modelFor(row["model"], data.states, constraints),
                sampling.empty() ? std::vector{std::stod(row["sampling"])} : sampling,
                {conditioning.ends_with("flat") ? Conditioning::Root::Flat : Conditioning::Root::Likelihood, 0,
                 conditioning.starts_with("survival")}};
    }

    static std::vector<double> valuesIn(const std::string& text, const Model& model) {
        std::vector<double> values(model.parameterCount());
        for (const auto& [name, value] : test::pairsIn(text)) {
            const auto found = std::ranges::find(model.quantities(), model.usualName(name), &Quantity::name);
            values.at(found - model.quantities().begin()) = std::stod(value);
        }
        return values;
    }

private slots:
    void initTestCase() { REQUIRE_REFERENCE_DATA(); }

    void likelihoodsAreThoseOfDiversitree() {
        int checked = 0;
        for (test::Row row : test::rowsOf("references.tsv")) {
            if (isOfATrait(row) && !row["conditioning"].starts_with("survival-")) {
                const Likelihood likelihood = likelihoodOf(row);
                VERIFY_NEAR(likelihood(valuesIn(row["parameters"], likelihood.model())),
                            std::stod(row[row["check"] == "-" ? "loglik" : "check"]), std::stod(row["tolerance"]));
                ++checked;
            }
        }
        QCOMPARE(checked, 12);
    }

    // Diversitree conditions in another way, so its best point need not be ours, but ours must be at least as good.
    void maximaAreReached() {
        int checked = 0;
        for (test::Row row : test::rowsOf("fits.tsv")) {
            if (isOfATrait(row)) {
                Constraints constraints;
                for (const auto& fixed : test::pairsIn(row["free"])) {
                    constraints.fixed[fixed.first] = 0;
                }
                const Likelihood likelihood = likelihoodOf(row, constraints);
                const double best = row["conditioning"].starts_with("survival-")
                                        ? likelihood(valuesIn(row["best_estimate"], likelihood.model()))
                                        : std::stod(row["best_loglik"]);
                QVERIFY(maximiseLikelihood(likelihood, {}, 1, {}).loglik > best - 1e-3);
                ++checked;
            }
        }
        QCOMPARE(checked, 5);
    }
};

RAMIFY_TEST(TraitReferencesTest)
#include "trait_references_test.moc"
