// Times the models of a tree alone, in CPU seconds on one core. See tree_alone.R.
//
// tree_alone_bench                                   the default answer on simulated trees of up to 30,000 tips
// tree_alone_bench TREE SAMPLING                     the default answer, with its checks
// tree_alone_bench TREE SAMPLING CURVE|- FIXED...    one fit of environment or time, with these parameters at 0

#include "cpu_time.h"
#include "rates/analysis/estimate.h"

#include <fmt/core.h>

namespace {

double secondsOfAnswer(const ramify::Dataset& data, double sampling) {
    return ramify::cpuSecondsOf([&] { ramify::estimate(data, {.sampling = {{sampling}}}, {}); });
}

} // namespace

int main(int count, char** words) try {
    using namespace ramify;
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.empty()) {
        double first = 0;
        for (const int tips : {1000, 3000, 10'000, 30'000}) {
            Random random(1);
            const DatedTree tree =
                makeModel("shifts", {}).simulate(std::array{1.0, 0.3, 0.01}, {0.7}, tips, random).value().tree;
            const double seconds = secondsOfAnswer({{}, tree, {}, {}, {}}, 0.7);
            first = first > 0 ? first : seconds / tips;
            fmt::print("{:6} tips: {:.1f} s, and for each tip {:.2f} times as long as at 1,000\n", tips, seconds,
                       seconds / tips / first);
        }
        return 0;
    }
    DataSettings files;
    files.treeFile = arguments.at(0);
    const Dataset data = loadDataset(files, {});
    const double sampling = std::stod(arguments.at(1));
    if (arguments.size() == 2) {
        fmt::print("seconds {:.4g}\n", secondsOfAnswer(data, sampling));
        return 0;
    }
    Constraints constraints;
    for (const std::string& parameter : std::span(arguments).subspan(3)) {
        constraints.fixed[parameter] = 0;
    }
    const Model model = arguments[2] == "-" ? makeModel("time", {}, constraints)
                                            : makeModel("environment", {}, constraints, {{"curve", arguments[2]}});
    Fit fit;
    const double seconds = cpuSecondsOf([&] {
        fit = maximiseLikelihood({data.tree, {}, model, {sampling}}, {}, 1, {});
    });
    fmt::print("seconds {:.4g}\nloglik {:.6f}\n", seconds, fit.loglik);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
