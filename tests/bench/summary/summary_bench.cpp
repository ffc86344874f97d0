// Usage: summary_bench FOLDER [PEER...]. Writes samples of 500 tips into FOLDER, and prints the CPU time and peak
// memory of summarising each on one thread. PEER is a command that is timed too, with a sample and an output file
// appended, such as: treeannotator -burnin 10

#include "../../core/tree/random_tree.h"
#include "base/files.h"
#include "base/parallel.h"
#include "made_sample.h"
#include "phylogeny/summary/summary_files.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

using namespace ramify;

namespace {

constexpr NodeId benchTips = 500;

/// In a process of its own, so that each has its own peak of memory.
void measure(const std::string& what, const std::function<void()>& work) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        withThreads(1, work);
        _exit(0);
    }
    int status = 0;
    rusage used{};
    wait4(child, &status, 0, &used);
    const long microseconds =
        (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1'000'000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    fmt::print("{:<44}{:8.2f} s{:7} MB{}\n", what, static_cast<double>(microseconds) / 1e6, used.ru_maxrss / 1024,
               status == 0 ? "" : ", FAILED");
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 2) {
        std::fputs("Usage: summary_bench FOLDER [PEER...]\n", stderr);
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    for (const std::size_t trees : {1000, 10'000}) {
        std::string sample = folder / fmt::format("{}.trees", trees);
        Random random(1);
        writeSample(sample, test::randomTree(benchTips, test::Shape::Random, random), trees, random);
        const auto summarise = [&](TreeEstimator estimator, bool unrooted) {
            SummarySettings settings;
            settings.files = {sample};
            settings.estimator = estimator;
            settings.unrooted = unrooted;
            measure(fmt::format("{} trees, {}, {}", trees, unrooted ? "unrooted" : "rooted",
                                treeEstimatorNames[static_cast<std::size_t>(estimator)]),
                    [&] { writeFile(folder / summaryTreeFileName, summaryNexus(summariseSample(settings, {}))); });
        };
        summarise(TreeEstimator::Ccd, false);
        summarise(TreeEstimator::Ccd0, false);
        summarise(TreeEstimator::SbnEmAlpha, true);
        if (argc > 2) {
            measure(fmt::format("{} trees, peer", trees), [&] {
                std::string output = folder / "peer.tree";
                std::vector<char*> words(argv + 2, argv + argc);
                words.insert(words.end(), {sample.data(), output.data(), nullptr});
                execvp(words[0], words.data());
                _exit(1);
            });
        }
    }
}
