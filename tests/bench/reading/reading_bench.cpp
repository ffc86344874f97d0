// Usage: reading_bench FOLDER [RSCRIPT]. Writes its inputs into FOLDER, and prints the CPU time and peak memory of
// reading each on one thread. With an Rscript that has ape, it also times read.nexus on the same samples.

#include "../../core/tree/random_tree.h"
#include "base/files.h"
#include "base/parallel.h"
#include "data/inspection.h"
#include "io/newick_writer.h"
#include "io/tree_file.h"
#include "io/tree_set.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <functional>

using namespace ramify;

namespace {

struct Cost {
    double seconds;
    double megabytes;
};

/// In a process of its own, so that each has its own peak of memory.
Cost costOf(const std::function<void()>& work) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        withThreads(1, work);
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    assert(status == 0);
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    return {seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024};
}

/// The fastest of three runs.
Cost report(const std::string& what, const std::function<void()>& work) {
    Cost best = costOf(work);
    for (int run = 1; run < 3; ++run) {
        best.seconds = std::min(best.seconds, costOf(work).seconds);
    }
    fmt::print("{:<48}{:9.3f} s{:8.0f} MB\n", what, best.seconds, best.megabytes);
    return best;
}

void benchmarkOneTree(const std::filesystem::path& folder, NodeId tips, test::Shape shape) {
    DataSettings settings;
    settings.treeFile = folder / "tree.nwk";
    settings.traitFile = folder / "traits.csv";
    costOf([&] {
        Random random(1);
        writeFile(settings.treeFile, toNewick(test::randomTree(tips, shape, random)));
        std::string table = "species,state\n";
        for (NodeId tip = 1; tip <= tips; ++tip) {
            table += fmt::format("t{},{}\n", tip, random.below(2));
        }
        writeFile(settings.traitFile, table);
    });
    report(fmt::format("{} tips, {}, with a table", tips, shape == test::Shape::Ladder ? "ladder" : "random"),
           [&] { assert(inspect(settings, {}).dataset); });
}

void writeSample(const std::filesystem::path& file, std::size_t trees) {
    constexpr NodeId tips = 100;
    std::vector<std::string> numbers;
    std::string taxa;
    std::string translation;
    for (NodeId tip = 1; tip <= tips; ++tip) {
        numbers.push_back(std::to_string(tip));
        taxa += fmt::format("Zorvia_sp{}\n", tip);
        translation += fmt::format("{0} Zorvia_sp{0}{1}\n", tip, tip < tips ? "," : "");
    }
    AtomicFile out(file);
    out.write(
        fmt::format("#NEXUS\nBegin taxa;\nDimensions ntax={};\nTaxlabels\n{};\nEnd;\nBegin trees;\nTranslate\n{};\n",
                    tips, taxa, translation));
    for (std::size_t index = 0; index < trees; ++index) {
        Random random(2, index);
        out.write(fmt::format("tree STATE_{} = [&R] {}\n", 1000 * index,
                              toNewick(test::randomTree(tips, test::Shape::Random, random, numbers))));
    }
    out.write("End;\n");
    out.commit();
}

/// R times itself, so that starting it and loading ape do not count.
double apeSeconds(const char* rscript, const std::filesystem::path& sample, const std::filesystem::path& result) {
    costOf([&] {
        execlp(rscript, rscript, "-e",
               "library(ape); a <- commandArgs(TRUE); cat(sum(system.time(read.nexus(a[1]))[1:2]), file = a[2])",
               sample.c_str(), result.c_str(), nullptr);
        _exit(1);
    });
    return std::stod(readBytes(result));
}

void benchmarkSample(const std::filesystem::path& folder, std::size_t count, const char* rscript) {
    const auto file = folder / "sample.trees";
    costOf([&] { writeSample(file, count); });
    const Cost ours = report(fmt::format("{} trees of 100 tips, NEXUS, all kept", count), [&] {
        const TreeFile trees = loadTreeFile(file, {});
        std::vector<Tree> all;
        for (std::size_t index = 0; index < trees.size(); ++index) {
            all.push_back(trees.tree(index).tree);
        }
        assert(all.size() == count);
    });
    if (rscript != nullptr) {
        const double ape = apeSeconds(rscript, file, folder / "ape.txt");
        fmt::print("{:<48}{:9.3f} s, {:.1f} times as long\n", "  ape's read.nexus", ape, ape / ours.seconds);
    }
}

void benchmarkSet(const std::filesystem::path& folder, std::size_t count) {
    costOf([&] {
        TreeSetWriter writer(folder / "set", {"lambda_0", "lambda_1"});
        for (std::size_t index = 0; index < count; ++index) {
            Random random(3, index);
            SetEntry entry{test::randomTree(350, test::Shape::Random, random), {{"0", "1"}, {}}, {1}, {1, 1}};
            while (std::ssize(entry.states.tips) < entry.tree.tipCount()) {
                entry.states.tips.push_back(1 + random.below(2));
            }
            writer.add({&entry, 1}, {});
        }
        writer.commit();
    });
    report(fmt::format("a set of {} trees of 350 tips, in blocks", count), [&] {
        for (TreeSetReader reader(folder / "set", {}); reader.position() < count;) {
            reader.next(128, {});
        }
    });
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 2) {
        std::fputs("Usage: reading_bench FOLDER [RSCRIPT]\n", stderr);
        return 2;
    }
    for (const test::Shape shape : {test::Shape::Random, test::Shape::Ladder}) {
        for (const NodeId tips : {10'000, 100'000, 1'000'000}) {
            benchmarkOneTree(argv[1], tips, shape);
        }
    }
    for (const std::size_t trees : {1000, 10'000}) {
        benchmarkSample(argv[1], trees, argc > 2 ? argv[2] : nullptr);
    }
    for (const std::size_t trees : {1000, 10'000}) {
        benchmarkSet(argv[1], trees);
    }
}
