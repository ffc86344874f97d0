#include "base/wording.h"
#include "output.h"
#include "terminal.h"

namespace ramify {
namespace {

ShardPlace shardPlaceOf(const Call& call) {
    constexpr std::uint64_t mostShards = 100'000;
    const std::string text = call.word("shard");
    const std::size_t slash = text.find('/');
    if (!call.has("out") && !call.json()) {
        throw UsageError("--shard needs --out or --json, to give merge something to read");
    }
    try {
        const std::uint64_t count =
            Options::countOf(slash == std::string::npos ? "" : text.substr(slash + 1), "shard", 1, mostShards);
        return {Options::countOf(text.substr(0, slash), "shard", 1, count), count};
    } catch (const UsageError&) {
        throw UsageError(fmt::format("--shard takes K/N, with K from 1 to N and N up to {}, such as 3/10", mostShards));
    }
}

void runShard(const Call& call, const RatesRequest& request) {
    const ShardPlace place = shardPlaceOf(call);
    Progress progress{outFolder(call)};
    std::optional<FolderLock> lock;
    if (call.has("out")) {
        lock.emplace(progress.folder, FolderLock::Sharing::Shared);
    }
    const Shard shard = analyseShard(request, place, progress, call.job);
    for (const RatesPart& part : shard.rates.parts) {
        if (!part.error.empty()) {
            printAside(shard.rates.titleOf(part), part.error.commandLine);
        }
    }
    const std::string text = shardText(shard);
    if (call.has("out")) {
        const std::filesystem::path file = progress.folder / shardFileName(place);
        writeFile(file, text);
        printAside("Shard", file.string());
    }
    if (call.json()) {
        printLine(text);
    }
    progress.discard();
}

struct EstimateCommand : Command {
    RatesRequest request;

    Options options() override {
        Options options = optionsOf(request);
        options.add(
            Option{"shard", "K/N", "analyse only the K-th of N shares of the trees or traits, for merge to join"});
        return withOut(options);
    }

    void run(const Call& call) override {
        call.requireSampling();
        if (!request.allTraits) {
            call.refuse({"columns"}, "needs --all-traits");
        }
        if (request.allTraits) {
            call.refuse({"all-trees", "trait", "second-trait", "merge", "tie", "fix", "burnin", "trees"},
                        "does not go with --all-traits");
            call.require({"traits"});
        } else if (request.allTrees) {
            call.refuse({"tree", "burnin", "trees"}, "does not go with --all-trees");
        }
        if ((request.allTraits || request.allTrees) && request.settings.namesRootState()) {
            throw UsageError("a state at the root goes with neither --all-trees nor --all-traits");
        }
        if (call.has("shard")) {
            runShard(call, request);
        } else {
            Output output(call, request);
            output.give(output.run(request, "Estimating"));
        }
    }
};

struct CompareCommand : EstimateCommand {
    CompareCommand() { request.settings.comparisonOnly = true; }
};

struct MergeCommand : Command {
    std::vector<std::filesystem::path> paths;

    Options options() override {
        Options options;
        options.add({"operand"}, paths);
        return withOut(options);
    }

    void run(const Call& call) override {
        std::vector<Shard> shards = readShards(paths);
        const RatesRequest request = shards.front().request;
        Output output(call, request);
        output.give(resultOf(request, mergeShards(std::move(shards))));
    }
};

constexpr const char* severalRunsAdvice =
    "For several runs, check with summarize that they agree. Then give any one of them, or join them with LogCombiner "
    "and add --burnin 0 if that dropped the burn-in";

[[maybe_unused]] const bool ratesRegistered =
    registerCommand<EstimateCommand>(
        {"estimate", "TREE", "Estimates speciation and extinction rates on a tree or across a sample, and checks them",
         "ramify estimate tree.nwk --traits traits.csv --total-species 381 --out results", severalRunsAdvice}) &&
    registerCommand<CompareCommand>(
        {"compare", "TREE", "Tests whether a trait affects diversification, against hidden-state nulls",
         "ramify compare tree.nwk --traits traits.csv --sampling 0.7", severalRunsAdvice}) &&
    registerCommand<MergeCommand>({"merge", "SHARD...",
                                   "Joins the shards of estimate or compare into the result of one run",
                                   "ramify merge shards --out results"});

} // namespace

} // namespace ramify
