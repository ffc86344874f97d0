// Times the engine on one dataset, in CPU seconds on one core. See run.R.
//
// fitting_bench TREE TRAITS SAMPLING compare          the default comparison
// fitting_bench TREE TRAITS SAMPLING MODEL            the fit, the profile intervals and the posterior
// fitting_bench TREE TRAITS SAMPLING MODEL VALUE...   the fit, and by how much it beats these parameters
//
// The trait is read as the model needs it: as the ranges A, B and AB, or as a measurement with an error of 0.02.

#include "cpu_time.h"
#include "rates/analysis/comparison.h"
#include "rates/families/registry.h"
#include "rates/fitting/fit.h"

#include <fmt/core.h>

#include <algorithm>

int main(int count, char** words) try {
    using namespace ramify;
    const std::vector<std::string> arguments(words + 1, words + count);
    DataSettings files;
    files.treeFile = arguments.at(0);
    files.traitFile = arguments.at(1);
    files.repair = true;
    files.continuous = arguments.at(3).starts_with("quasse");
    files.error = files.continuous ? "0.02" : "";
    const Dataset data = loadDataset(files, {});
    const std::vector<double> sampling{std::stod(arguments.at(2))};
    if (arguments.at(3) == "compare") {
        Comparison comparison;
        fmt::print(
            "seconds {:.4g}\n", cpuSecondsOf([&] {
                comparison = compare(data, {.methods = {Method::MaximumLikelihood}, .sampling = {sampling, {}}}, {});
            }));
        for (const ComparedModel& each : comparison.models) {
            fmt::print("{} {:.3f}\n", each.info.name, each.fit.loglik);
        }
        return 0;
    }
    const Model model = modelFor(arguments[3], data.states);
    Fit fit;
    fmt::print("seconds {:.4g}\n", cpuSecondsOf([&] {
                   fit = maximiseLikelihood({data.tree, data.states, model, sampling}, {}, 1, {});
               }));
    const Likelihood likelihood(data.tree, data.states, model, sampling);
    if (arguments.size() > 4) {
        std::vector<double> others(arguments.size() - 4);
        std::transform(arguments.begin() + 4, arguments.end(), others.begin(),
                       [](const std::string& word) { return std::stod(word); });
        fmt::print("lead {:.6f}\n", fit.loglik - likelihood.atUsersValues(others));
        return 0;
    }
    fmt::print("profile {:.4g}\n", cpuSecondsOf([&] { profileIntervals(likelihood, fit, {}); }));
    Posterior posterior;
    fmt::print("posterior {:.4g}\n", cpuSecondsOf([&] { posterior = samplePosterior(likelihood, fit, 1, {}); }));
    fmt::print("draws {:.0f}\nloglik {:.3f}\n", posterior.effectiveSampleSize, fit.loglik);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
