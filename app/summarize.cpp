#include "command.h"
#include "summary/summary_files.h"
#include "summary/summary_json.h"
#include "terminal.h"
#include "tree/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

constexpr std::size_t summaryCladeRows = 25;
constexpr std::size_t mostSummaryDraws = 100'000;

void addSummaryOptions(po::options_description& options) {
    const auto files = [] { return po::value<std::vector<std::string>>()->multitoken()->value_name("TREES..."); };
    auto add = options.add_options();
    add("more", files(), "further runs, to pool and to compare");
    add("burnin", textValue("SHARE"), "dropped from each run of an MCMC trace; 0.1 by default");
    add("estimator", textValue("NAME"),
        "srf, ccd, ccd0, sbn-sa, sbn-em or sbn-em-alpha; by default ccd for rooted trees, otherwise sbn-em-alpha");
    add("unrooted", "take no notice of roots");
    add("summary-tree", textValue("KIND"), "map (the default), mcc or majority");
    add("top", countValue(SummarySettings().topCount), "how many of the most probable trees to list");
    add("score", files(), "give the probability of each of these trees");
    add("against", files(), "reference runs, for KL(reference || fit)");
    add("draw", countValue(0), "how many new trees to draw into the folder of --out");
    add("out", textValue("DIR"), "write the summary tree and the tables here");
}

template <typename Choice>
std::optional<Choice> summaryChoice(const Arguments& arguments, const std::string& option,
                                    std::span<const std::string_view> names) {
    if (!arguments.has(option)) {
        return std::nullopt;
    }
    const auto found = std::find(names.begin(), names.end(), arguments.get<std::string>(option));
    if (found == names.end()) {
        throw UsageError(fmt::format("--{} takes one of {}", option, fmt::join(names, ", ")));
    }
    return static_cast<Choice>(found - names.begin());
}

SummarySettings summarySettingsOf(const Arguments& arguments) {
    const auto paths = [&](const std::string& option) {
        const auto names = arguments.get<std::vector<std::string>>(option);
        return std::vector<std::filesystem::path>(names.begin(), names.end());
    };
    SummarySettings settings;
    settings.files = paths("more");
    settings.files.insert(settings.files.begin(), arguments.operand());
    settings.against = paths("against");
    settings.scored = paths("score");
    if (arguments.has("burnin")) {
        settings.burnIn = parseNumber(arguments.get<std::string>("burnin"), "burnin");
    }
    if (settings.burnIn < 0 || settings.burnIn >= 1) {
        throw UsageError("--burnin takes a share of at least 0 and below 1, such as 0.25 for 25%");
    }
    settings.unrooted = arguments.has("unrooted");
    settings.estimator = summaryChoice<TreeEstimator>(arguments, "estimator", treeEstimatorNames);
    settings.kind = summaryChoice<SummaryKind>(arguments, "summary-tree", summaryKindNames).value_or(settings.kind);
    settings.topCount = arguments.count("top", 1);
    settings.drawCount = arguments.count("draw", 0);
    if (settings.drawCount > mostSummaryDraws || (settings.drawCount > 0 && !arguments.has("out"))) {
        throw UsageError(fmt::format("--draw takes up to {} trees, and needs --out for them", mostSummaryDraws));
    }
    settings.seed = arguments.seed();
    return settings;
}

std::string summarySetText(const CredibleSet& set) {
    const std::string size = counted(set.size, "topology", "topologies");
    return set.complete ? size : fmt::format("not reached; the {} sampled or drawn hold {:.3g}", size, set.probability);
}

void printSummaryFacts(const SampleSummary& summary) {
    std::vector<std::vector<std::string>> rows{
        {"Trees", fmt::format("{}, {}, from {}", summary.trees, summary.rooted ? "rooted" : "unrooted",
                              counted(summary.runs.size(), "run"))},
        {"Tips", std::to_string(summary.taxa.size())},
        {"Topologies", std::to_string(summary.topologies)},
        {"Estimator", std::string(treeEstimatorNames[static_cast<std::size_t>(summary.estimator)])},
        {"Entropy",
         fmt::format("{:.4g} nats", summary.entropy) +
             (summary.entropyError > 0 ? fmt::format(" (standard error {:.2g})", summary.entropyError) : "")},
        {"95% set, counted", summarySetText(summary.countedSet)},
        {"95% set, model", summarySetText(summary.modelSet)}};
    if (const auto& ages = summary.summary.ages; !ages.empty()) {
        rows.push_back({"Root age", fmt::format("{:.7g} (95% HPD {:.4g} to {:.4g})", ages.back().mean, ages.back().low,
                                                ages.back().high)});
    }
    if (const auto& agreement = summary.agreement) {
        rows.push_back(
            {"Split frequencies", fmt::format("standard deviation between runs {:.4f} on average, {:.4f} at most",
                                              agreement->meanDeviation, agreement->largestDeviation)});
        double largest = 0;
        for (std::size_t run = 0; run < summary.runs.size(); ++run) {
            for (std::size_t fitted = 0; fitted < summary.runs.size(); ++fitted) {
                largest = std::max(largest, run == fitted ? 0 : agreement->divergences[run][fitted].kl);
            }
        }
        rows.push_back({"KL between runs", fmt::format("{:.4g} at most", largest)});
    }
    if (const auto& divergence = summary.divergence) {
        rows.push_back({"KL from reference",
                        fmt::format("{:.6f}, missing {:.3g} of its weight", divergence->kl, divergence->missed)});
    }
    printTable(rows);
}

void printSummaryTrees(const std::string& heading, const std::vector<ScoredTopology>& trees) {
    std::vector<std::vector<std::string>> rows{{heading, "Counted", "Model", "ln Model"}};
    for (const ScoredTopology& tree : trees) {
        rows.push_back({std::to_string(rows.size()), fmt::format("{:.4g}", tree.frequency),
                        fmt::format("{:.4g}", std::exp(tree.logProbability)),
                        fmt::format("{:.4f}", tree.logProbability)});
    }
    printLine();
    printTable(rows);
}

void printSummaryClades(const SampleSummary& summary) {
    std::vector<std::vector<std::string>> rows{{"Counted", "Model", "Tips", "Least certain in the summary tree"}};
    for (std::size_t index = summary.clades.size(); index-- > 0;) {
        const CladeSupport& clade = summary.clades[index];
        if (clade.node != noNode && rows.size() <= summaryCladeRows) {
            rows.push_back({fmt::format("{:.4f}", clade.frequency), fmt::format("{:.4f}", clade.probability),
                            std::to_string(clade.size), listed(taxonNames(clade, summary), 4)});
        }
    }
    printLine();
    printTable(rows);
}

void runSummarize(const Arguments& arguments, const Job& job) {
    const SummarySettings settings = summarySettingsOf(arguments);
    const std::filesystem::path folder = arguments.get<std::string>("out");
    if (std::error_code unreadable;
        arguments.has("out") && (folder.empty() || std::filesystem::is_regular_file(folder, unreadable))) {
        throw UsageError(fmt::format("--out takes a folder, and '{}' is not one", folder.string()));
    }
    const SampleSummary summary = summariseSample(settings, job);
    if (arguments.json()) {
        printJson(toJson(summary));
    } else {
        printSummaryFacts(summary);
        printSummaryTrees("Most probable", summary.top);
        if (!summary.scored.empty()) {
            printSummaryTrees("Given tree", summary.scored);
        }
        printSummaryClades(summary);
    }
    printNotes(summary.notes);
    for (const auto& [code, message] : summary.warnings) {
        printAside(fmt::format("Warning ({})", code), message);
    }
    if (arguments.has("out")) {
        writeSummaryFiles(summary, folder);
        printAside("Summary tree", (folder / "summary.tree").string());
    }
}

[[maybe_unused]] const bool summarizeRegistered =
    registerCommand({"summarize", "TREES...", "Summarises a sample of trees from BEAST, MrBayes or RevBayes",
                     "ramify summarize run1.trees run2.trees --out summary", addSummaryOptions, runSummarize});

} // namespace
} // namespace ramify
