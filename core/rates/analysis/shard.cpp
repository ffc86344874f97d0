#include "rates/analysis/shard.h"

#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "base/serial.h"
#include "base/wording.h"
#include "data/preparation.h"
#include "io/remedies.h"
#include "rates/analysis/answer.h"
#include "rates/analysis/networks.h"
#include "rates/analysis/rates_cost.h"
#include "rates/analysis/verdict.h"

#include <atomic>
#include <regex>
#include <set>

namespace ramify {
namespace {

using Scope = RatesResult::Scope;

/// File names need not be UTF-8.
std::string jsonText(const Stored& stored) {
    return stored.dump(-1, ' ', false, Stored::error_handler_t::replace);
}

std::string sealedText(Stored stored) {
    stored["version"] = version();
    const std::string checksum = checksumOf(jsonText(stored));
    stored["checksum"] = checksum;
    return jsonText(stored);
}

template <typename Value>
Value unsealed(const std::filesystem::path& file) {
    try {
        Stored stored = parseJson(readBytes(file));
        requireWellFormed(stored.is_object() && stored.contains("checksum"), "no checksum");
        if (stored["version"] != version()) {
            throw InputError({file.string()}, "was made by another version of Ramify. Merge it with that one.");
        }
        const Stored checksum = stored["checksum"];
        stored.erase("checksum");
        requireWellFormed(checksum == checksumOf(jsonText(stored)), "another checksum");
        return restore<Value>(stored);
    } catch (const MalformedValue&) {
        throw InputError({file.string()}, "is not a shard as Ramify writes it, or it is damaged.");
    }
}

template <typename Value>
std::optional<Value> unsealedIfSound(const std::filesystem::path& file) {
    try {
        return unsealed<Value>(file);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool isShardFile(const std::filesystem::path& file) {
    return file.filename().string().starts_with("shard-") && file.extension() == ".json";
}

Identity identityOf(RatesRequest request, const DatasetSeries& series) {
    Identity identity{{"tree file", series.trees().input().sha256},
                      {"trait table", series.table() ? series.table()->input.sha256 : ""}};
    // A network's card has the checksums of its other files.
    const std::string chosen = std::exchange(request.settings.network, {});
    std::string cards = chosen.empty() ? "default" : "chosen";
    for (const NetworkEntry& network : chosen.empty() ? bundledNetworks() : std::vector{findNetwork(chosen)}) {
        cards += readBytes(network.folder / "card.json");
    }
    const Options options = optionsOf(request);
    for (const Option& option : options.all()) {
        if (!option.namesFiles) {
            identity[option.name] = jsonText(option.get());
        } else if (option.name != "operand" && option.name != "traits") {
            for (const std::string& word : option.get()) {
                std::error_code absent;
                identity[option.name] +=
                    std::filesystem::is_regular_file(word, absent) ? checksumOf(readBytes(word)) : word + '\n';
            }
            identity.try_emplace(option.name);
        }
    }
    identity["network"] = checksumOf(cards);
    return identity;
}

/// The mark comes first, so that of two analyses that begin together at least one sees the other.
void joinShards(const Progress& progress, const Shard& shard, const std::string& stem) {
    std::filesystem::create_directories(progress.saved);
    const std::regex ownMark(fmt::format(R"({}-\d+-of-{})", stem, shard.place.count));
    const std::regex anyMark(R"(unfinished-[0-9a-f]{16}-\d+-of-\d+)");
    const auto isOurs = [&](const std::filesystem::path& file) {
        const std::optional<Shard> other = unsealedIfSound<Shard>(file);
        return other && other->identity == shard.identity && other->place.count == shard.place.count;
    };
    // Every shard that is there has passed this check, so one of them stands for the rest.
    bool compared = false;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(progress.folder)) {
        const std::string name = file.filename().string();
        const bool compares =
            isShardFile(file) && (!std::exchange(compared, true) || name == shardFileName(shard.place));
        if (compares ? !isOurs(file) : std::regex_match(name, anyMark) && !std::regex_match(name, ownMark)) {
            std::error_code holdsWork;
            std::filesystem::remove(progress.saved, holdsWork);
            throw InputError({file.string()}, "is not of this analysis, and only the shards of one analysis can share "
                                              "a folder. Delete the earlier shards, or choose another folder.");
        }
    }
}

/// Of many parts, each keeps only what the tables and the pool need, which is little beyond the tips' rates. The
/// first tree of a sample without a trait is kept to be painted.
void keepSummary(EstimateResult& result, Scope scope, bool first) {
    if (!first || scope != Scope::Sample || result.tipRates.empty()) {
        result.dataset.tree = {};
        result.history.reset();
        result.congruence.reset();
    }
    result.dataset.leftOut = std::vector<StateSet>();
    if (scope != Scope::EachTrait) {
        result.dataset.states.tips = std::vector<StateSet>();
    }
    if (result.posterior) {
        result.posterior->marginals = std::vector<Marginal>();
        result.posterior->draws = std::vector<std::vector<double>>();
    }
    if (result.network) {
        result.network->check.ranges = std::vector<StatisticRange>();
        result.network->check.projection = {};
    }
    if (result.adequacy) {
        result.adequacy->lineages = std::vector<LineageBand>();
        for (AdequacyStatistic& statistic : result.adequacy->statistics) {
            statistic.simulated = std::vector<double>();
        }
    }
    if (result.comparison) {
        result.comparison->history = {};
    }
}

void allowForManyTraits(std::vector<RatesPart>& traits, const EstimateSettings& settings) {
    std::vector<EstimateResult*> tested;
    std::vector<TraitTest*> tests;
    for (RatesPart& trait : traits) {
        if (trait.result && trait.result->comparison && trait.result->comparison->test) {
            tested.push_back(&*trait.result);
            tests.push_back(&*trait.result->comparison->test);
        }
    }
    setDiscoveryRates(tests);
    for (EstimateResult* result : tested) {
        Comparison& comparison = result->comparison.value();
        const Comparison::Verdict alone = comparison.verdict;
        passVerdict(comparison, result->dataset.traitName);
        // The sweep was of the verdict on this trait alone.
        comparison.sweep.resize(comparison.verdict == alone ? comparison.sweep.size() : 0);
        giveAnswer(*result, settings);
    }
}

/// This lists the parts of a request, and makes the dataset of each from one reading of the files.
class RatesPlan {
public:
    RatesPlan(const RatesRequest& request, const Job& job)
        : m_request(request), m_series(request.data, OneState::Refuse, job.part(0, 0.5, "Reading")) {
        const std::vector<std::size_t> trees = m_series.indices();
        m_rates.treesInFile = m_series.trees().size();
        if (request.allTraits) {
            listTraits(trees);
        } else if (request.allTrees) {
            listTrees(trees, job.quiet());
        } else if (trees.size() > 1) {
            listSample(job.part(0.5, 1, "Reading the trees"));
        } else if (request.sample != SampleChoice()) {
            throw UsageError("--burnin and --trees are for pooling a sample of several trees, without --tree");
        } else {
            m_rates.parts = {{trees[0]}};
        }
    }

    const RatesResult& frame() const { return m_rates; }
    const DatasetSeries& series() const { return m_sample ? m_sample->series : m_series; }

    Dataset datasetOf(const RatesPart& part) const {
        if (m_rates.scope == Scope::EachTrait) {
            DataSettings data = m_request.data;
            data.traitColumn = part.name;
            return ramify::datasetOf(
                prepareTree(series().trees(), series().indices()[0], &series().table().value(), data));
        }
        if (m_rates.scope == Scope::EachTree) {
            TreeOutcome outcome = series().outcome(part.index);
            if (series().trees().isBurnIn(part.index) || !outcome.dataset) {
                throw InputError(series().trees().isBurnIn(part.index) ? "left out as burn-in" : outcome.error);
            }
            return std::move(*outcome.dataset);
        }
        Dataset dataset = series().dataset(part.index);
        if (m_sample && dataset.states.labels != m_sample->first.states.labels) {
            throw InputError("its tips have other states than those of the sample's first tree.");
        }
        return dataset;
    }

    /// Parts that may differ are judged by at most 20, evenly spaced. One that cannot be read costs nothing.
    Cost costOf(const std::vector<RatesPart>& parts) const {
        const std::size_t looks = std::min<std::size_t>(parts.size(), m_sample ? 1 : 20);
        Cost all;
        for (std::size_t look = 0; look < looks; ++look) {
            try {
                const Dataset dataset = datasetOf(parts[(2 * look + 1) * parts.size() / (2 * looks)]);
                const Cost each = expectedCost(m_request, dataset.tree.tipCount(), dataset.states, parts.size());
                all = {all.seconds + each.seconds / static_cast<double>(looks), std::max(all.bytes, each.bytes),
                       std::max(all.bytesPerThread, each.bytesPerThread)};
            } catch (const InputError&) {
                continue;
            }
        }
        return all;
    }

    struct Precedent {
        std::optional<Comparison> comparison{};
        bool oneRidge = false;
    };

    /// The trees of a sample are much alike, so the searches on all begin where a full one on the first has ended.
    Precedent precedent(const Job& job) const {
        EstimateSettings settings = m_request.settings;
        if (!m_sample || !m_sample->first.states.hasTrait() || !settings.model.empty() ||
            !settings.constraints.empty()) {
            return {};
        }
        settings.methods = {Method::MaximumLikelihood};
        settings.checks = false;
        try {
            const EstimateResult whole = estimate(m_sample->first, settings, job, {.forPool = true});
            if (!whole.comparison || whole.dataset.states.isMeasured()) {
                return {whole.comparison};
            }
            const EstimateResult brief =
                estimate(m_sample->first, settings, job.quiet(), {true, &*whole.comparison, true});
            return {
                whole.comparison,
                std::ranges::equal(whole.estimates, brief.estimates, [](const Estimate& one, const Estimate& other) {
                    const double slack = 0.01 * (one.high - one.low);
                    return std::isfinite(slack) && other.low <= one.low + slack && other.high >= one.high - slack;
                })};
        } catch (const InputError&) {
            return {};
        }
    }

private:
    void listTraits(const std::vector<std::size_t>& trees) {
        static constexpr WarningKind manyTraits{
            "many-traits", Gravity::Power,
            "Choose the traits to test before seeing their results, and report them all."};
        const EstimateSettings& settings = m_request.settings;
        const std::optional<TraitTable>& table = m_series.table();
        if (settings.sampling.fractions.size() + settings.sampling.totalSpecies.size() > 1) {
            throw InputError("sampling by state holds for one trait only. Give one number for the whole clade.");
        }
        if (!m_request.data.traitColumn.empty() || !m_request.data.secondTraitColumn.empty() ||
            !m_request.data.mergedStates.empty() || !m_request.data.traitName.empty() ||
            !m_request.data.stateNames.empty() || m_request.data.readsRanges() || !settings.constraints.empty() ||
            settings.namesRootState()) {
            throw UsageError("a chosen column, names, merged states, ranges, tied or fixed rates and a state at the "
                             "root hold for one trait only, and cannot be used over all traits");
        }
        if (!table || table->traitColumns.empty()) {
            throw InputError("running over all traits needs a table with columns of discrete states, or of "
                             "measurements if those are asked for");
        }
        if (trees.size() > 1) {
            throw InputError({m_series.trees().name()},
                             say("holds several trees. Choose one{} to run over all traits.", remedy::tree));
        }
        m_rates.scope = Scope::EachTrait;
        std::set<std::size_t> columns(table->traitColumns.begin(), m_request.columns.empty()
                                                                       ? table->traitColumns.end()
                                                                       : table->traitColumns.begin());
        for (const std::string& name : m_request.columns) {
            const std::optional<std::size_t> column = findColumn(*table, name);
            if (!column) {
                throw InputError({table->file}, "has no column '{}'. It has {}.", excerpt(name),
                                 listed(table->columns, 30));
            }
            columns.insert(*column);
        }
        for (const std::size_t column : columns) {
            m_rates.parts.push_back({m_rates.parts.size(), table->columns[column]});
        }
        m_rates.warnings.emplace_back(
            manyTraits,
            say("The more traits are tested, the likelier it is that one seems to matter by chance, or "
                "because it goes with a trait that does. A verdict allows for their number, but an interval does not. "
                ">> Report every trait that was tried, all {} of them, with or without a verdict, and treat a find as "
                "a lead to be tested on other data.",
                m_rates.parts.size()));
    }

    void listTrees(const std::vector<std::size_t>& trees, const Job& job) {
        if (!m_request.settings.sampling.totalSpecies.empty() && trees.size() > 1 &&
            !surveyTrees(m_series.trees(), job).taxonDifference.empty()) {
            throw InputError({m_series.trees().name()},
                             "the trees have different tips, so one total of species cannot hold for all. Give a "
                             "sampling fraction, or analyse them one by one.");
        }
        m_rates.scope = Scope::EachTree;
        for (const std::size_t index : trees) {
            m_rates.parts.push_back({index, m_series.trees().record(index).name});
        }
    }

    void listSample(const Job& job) {
        const DatedSample& sample = m_sample.emplace(datedSample(std::move(m_series), m_request.sample, job));
        checkSettings(sample.first, m_request.settings);
        m_rates.scope = Scope::Sample;
        m_rates.treesKept = sample.kept;
        for (const auto& [index, weight] : sample.trees) {
            m_rates.parts.push_back({index, sample.series.trees().record(index).name, weight});
        }
        Dataset& whole = m_rates.pool.emplace().dataset = sample.first;
        whole.tree = {};
        whole.notes = sample.notes;
    }

    const RatesRequest& m_request;
    /// A sample takes the series over.
    DatasetSeries m_series;
    std::optional<DatedSample> m_sample;
    RatesResult m_rates;
};

} // namespace

void Progress::discard() const {
    if (std::error_code absent; !saved.empty()) {
        std::filesystem::remove_all(saved, absent);
    }
}

Shard analyseShard(const RatesRequest& request, const std::optional<ShardPlace>& place, Progress& progress,
                   const Job& job) {
    const RatesPlan plan(request, job.part(0, 0.02, "Reading"));
    Shard shard{{}, place.value_or(ShardPlace()), request, plan.frame()};
    const Scope scope = shard.rates.scope;
    std::vector<RatesPart>& parts = shard.rates.parts;
    if (scope == Scope::OneTree) {
        if (place) {
            throw UsageError("--shard is for several trees or traits");
        }
        const Dataset dataset = plan.datasetOf(parts[0]);
        job.foresee(expectedCost(request, dataset.tree.tipCount(), dataset.states, 1));
        parts[0].result = estimate(dataset, request.settings, job.part(0.02, 1, "Estimating"));
        return shard;
    }
    shard.identity = identityOf(request, plan.series());
    parts.clear();
    for (std::size_t turn = shard.place.number - 1; turn < plan.frame().parts.size(); turn += shard.place.count) {
        parts.push_back(plan.frame().parts[turn]);
    }
    const bool saves = !progress.folder.empty();
    if (saves) {
        const std::string stem = fmt::format("unfinished-{:.16}", checksumOf(sealedText(shard.identity)));
        progress.saved = progress.folder / fmt::format("{}-{}-of-{}", stem, shard.place.number, shard.place.count);
        if (place) {
            joinShards(progress, shard, stem);
        }
    }
    job.foresee(plan.costOf(parts));
    const char* noun = scope == Scope::EachTrait ? "trait" : "tree";
    std::atomic<std::size_t> resumed = 0;
    const RatesPlan::Precedent precedent = plan.precedent(job.part(0.02, 0.04, "Comparing models on the first tree"));
    // Every part has the same precedent, so its result is the same in any shard.
    parallelFor(parts.size(), job.part(0.04, 1, "Analysing " + counted(parts.size(), noun)), [&](std::size_t turn) {
        RatesPart& part = parts[turn];
        const std::filesystem::path file = progress.saved / fmt::format("{}-{}.json", noun, part.index + 1);
        if (std::error_code absent;
            saves && exists(file, absent) && (part.result = unsealedIfSound<EstimateResult>(file))) {
            ++resumed;
            return;
        }
        const Purpose purpose =
            scope == Scope::Sample
                ? Purpose{true, precedent.comparison ? &*precedent.comparison : nullptr, precedent.oneRidge}
                : Purpose();
        try {
            keepSummary(part.result.emplace(estimate(plan.datasetOf(part), request.settings, job.quiet(), purpose)),
                        scope, part.index == plan.frame().parts[0].index);
        } catch (const InputError& error) {
            // A failure may have been the machine's, so it is not saved.
            part.error = error.text();
        }
        if (saves && part.result) {
            writeFile(file, sealedText(store(*part.result)));
        }
    });
    progress.resumed = resumed;
    return shard;
}

RatesResult poolOfOne(EstimateResult tree) {
    const std::size_t index = tree.dataset.settings.treeIndex.value_or(0);
    return {.parts = {{index}}, .pool = std::move(tree)};
}

RatesResult mergeShards(std::vector<Shard> shards) {
    std::ranges::sort(shards, {}, [](const Shard& shard) { return shard.place.number; });
    const std::size_t count = shards.front().place.count;
    RatesResult rates = std::move(shards.front().rates);
    std::set<std::size_t> missing;
    for (std::size_t number = 1; number <= count; ++number) {
        missing.insert(missing.end(), number);
    }
    for (Shard& shard : shards) {
        if (missing.erase(shard.place.number) == 0) {
            throw InputError(say("shard {} of {} is given twice.", shard.place.number, count));
        }
        std::ranges::move(shard.rates.parts, std::back_inserter(rates.parts));
    }
    if (!missing.empty()) {
        std::vector<std::string> numbers(missing.size());
        std::ranges::transform(missing, numbers.begin(), [](std::size_t number) { return std::to_string(number); });
        throw InputError(say("{} missing, of {}: {}. Run each, and merge again.",
                             counted(missing.size(), "shard is", "shards are"), count, listed(numbers, 20)));
    }
    std::ranges::sort(rates.parts, {}, &RatesPart::index);
    if (rates.analysed() == 0) {
        throw InputError(say("none of the {} could be analysed: {}",
                             rates.scope == Scope::EachTrait ? "traits" : "trees", rates.parts.back().error));
    }
    if (rates.scope == Scope::Sample) {
        poolTrees(rates, shards.front().request.settings);
    } else if (rates.scope == Scope::EachTrait) {
        allowForManyTraits(rates.parts, shards.front().request.settings);
    }
    return rates.scope == Scope::OneTree ? poolOfOne(std::move(rates.parts[0].result.value())) : std::move(rates);
}

std::string shardText(const Shard& shard) {
    return sealedText(store(shard));
}

std::string shardFileName(const ShardPlace& place) {
    return fmt::format("shard-{}-of-{}.json", place.number, place.count);
}

std::vector<Shard> readShards(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& path : paths) {
        std::error_code noFolder;
        std::set<std::filesystem::path> found(std::filesystem::directory_iterator(path, noFolder), {});
        std::erase_if(found, std::not_fn(isShardFile));
        if (!noFolder && found.empty()) {
            throw InputError({path.string()}, "holds no shard.");
        }
        append(files, noFolder ? std::vector{path} : std::vector(found.begin(), found.end()));
    }
    std::vector<Shard> shards;
    for (const std::filesystem::path& file : files) {
        Shard& shard = shards.emplace_back(unsealed<Shard>(file));
        if (shard.identity.empty()) {
            throw InputError({file.string()}, "is not a shard as this version of Ramify writes it.");
        }
        std::vector<std::string> differences(shard.place.count == shards.front().place.count ? 0 : 1,
                                             "number of shards");
        for (const auto& [name, value] : shards.front().identity) {
            if (shard.identity[name] != value) {
                differences.push_back(name);
            }
        }
        if (!differences.empty()) {
            throw InputError({file.string()}, say("is not of the same analysis as {}: it has another {}.",
                                                  files.front().string(), listed(differences)));
        }
    }
    return shards;
}

} // namespace ramify
