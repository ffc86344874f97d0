#include "rates/fitting/fit.h"
#include "samples.h"

using namespace ramify;

class RareStateTest : public QObject {
    Q_OBJECT

    /// Returns the highest log-likelihood that many searches find with one parameter held at a value.
    static double denseProfile(const Dataset& data, const std::string& name, double value) {
        const Likelihood held = test::likelihoodOf(data, "bisse", 1, {{}, {{name, value}}});
        double best = -HUGE_VAL;
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            best = std::max(best, maximiseLikelihood(held, {}, seed, {}).loglik);
        }
        return best;
    }

private slots:
    void nothingJustBeyondAnIntervalFitsWellEnough() {
        int trees = 0;
        for (std::uint64_t seed = 1; trees < 15; ++seed) {
            const Dataset data = test::bisseDataset(20 + 10 * static_cast<int>(seed % 5), seed);
            if (const auto rarest = std::ranges::min(data.states.counts()); rarest < 2 || rarest > 12) {
                continue;
            }
            ++trees;
            const Likelihood likelihood = test::likelihoodOf(data, "bisse");
            const Fit fit = maximiseLikelihood(likelihood, {}, 1, {});
            const std::vector<Range> intervals = profileIntervals(likelihood, fit, {});
            for (std::size_t index = 0; index < fit.values.size(); ++index) {
                for (const double beyond : {intervals[index].low / 1.05, intervals[index].high * 1.05}) {
                    const std::string& name = likelihood.model().quantities()[index].name;
                    if (beyond > 0 && std::isfinite(beyond)) {
                        QVERIFY2(denseProfile(data, name, beyond) < fit.loglik - 1.9, name.c_str());
                    }
                }
            }
        }
    }
};

RAMIFY_TEST(RareStateTest)
#include "rare_state_test.moc"
