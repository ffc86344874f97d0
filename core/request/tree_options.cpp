#include "phylogeny/inference/calibration_table.h"
#include "request/request.h"

#include <algorithm>

namespace ramify {
namespace {

void addSubstitutionOption(Options& options, std::vector<SubstitutionModel>& models) {
    const auto get = [&models] {
        std::vector<std::string> names(models.size());
        std::ranges::transform(models, names.begin(), &SubstitutionModel::name);
        return Options::listOf(names);
    };
    const auto set = [&models](const std::string& word) {
        models = word == "all" ? substitutionModels() : std::vector<SubstitutionModel>();
        for (const std::string& name : word == "all" ? std::vector<std::string>() : Options::itemsOf(word)) {
            const auto model = SubstitutionModel::named(name);
            if (!model) {
                throw UsageError(fmt::format(
                    "--substitution takes jc69, hky, gtr, lg, wag or jtt, each with or without +i and +g, not '{}'",
                    name));
            }
            if (std::ranges::count(models, *model) == 0) {
                models.push_back(*model);
            }
        }
    };
    options.add(
        {"substitution", "LIST",
         "jc69, hky or gtr, or for protein lg, wag or jtt, with +i for invariable sites and +g for gamma rates. "
         "Several, or all, are compared by Bayes factors. By default the partitions' own, or else gtr+g or lg+g"},
        get, set);
}

/// The first of some files has a setting of its own.
void addFiles(Options& options, const Options::Names& names, std::filesystem::path& first,
              std::vector<std::filesystem::path>& more, Option::Arity arity) {
    options.add({names.name, names.value, names.help, arity,
                 [&] {
                     Option::Words words(first.empty() ? 0 : 1, first.string());
                     std::ranges::transform(more, std::back_inserter(words),
                                            [](const std::filesystem::path& path) { return path.string(); });
                     return words;
                 },
                 [&](const Option::Words& words) {
                     first = words.front();
                     more.assign(words.begin() + 1, words.end());
                 },
                 true});
}

void addSequenceOptions(Options& options, InferenceSettings& inference) {
    addFiles(options, {"operand"}, inference.alignment, inference.moreAlignments, Option::Arity::Files);
    addSubstitutionOption(options, inference.models);
    options.add(
        {"partitions", "FILE", "charsets in NEXUS or RAxML's form, or codon, none, or auto for the alignment's own",
         Option::Arity::One,
         [&] {
             const std::string file = inference.partitionFile.string();
             const bool likeWord = std::ranges::count(partitioningNames, file) > 0;
             return Option::Words{file.empty()
                                      ? std::string(partitioningNames[static_cast<std::size_t>(inference.partitioning)])
                                  : likeWord ? "./" + file
                                             : file};
         },
         [&](const Option::Words& words) {
             if (const auto* name = std::ranges::find(partitioningNames, words.front());
                 name != partitioningNames.end()) {
                 inference.partitioning = static_cast<Partitioning>(name - partitioningNames.begin());
             } else {
                 inference.partitionFile = words.front();
             }
         },
         true});
    options.addChoice({"branch-prior", "PRIOR", "without a clock: gamma-dirichlet or exponential"},
                      inference.branchPrior, branchPriorNames);
    options.add({"clade", "TIPS", "tips that must form a clade; may be repeated", Option::Arity::Repeated,
                 [&] {
                     Option::Words words(inference.clades.size());
                     std::ranges::transform(inference.clades, words.begin(), Options::listOf);
                     return words;
                 },
                 [&](const Option::Words& words) {
                     std::ranges::transform(words, std::back_inserter(inference.clades), Options::itemsOf);
                 }});
    options.add({"backbone", "TREE", "a tree of some of the taxa, whose groups every tree must have"},
                inference.backbone);
    options.add({"topology", "TREE", "a tree of all the taxa, which fixes the topology"}, inference.topology);
}

std::string wordOf(const Calibration& calibration) {
    return Options::listOf(calibration.tips) + '=' + calibration.age.text() +
           (calibration.stem           ? ",stem"
            : calibration.monophyletic ? ",monophyletic"
                                       : "");
}

/// A prior may hold = too, but only after the colon or bracket that follows its name.
Calibration calibrationOf(std::string word) {
    const auto takes = [&](std::string_view ending) {
        const bool has = word.ends_with(ending);
        word.resize(word.size() - (has ? ending.size() : 0));
        return has;
    };
    Calibration calibration;
    calibration.monophyletic = takes(",monophyletic");
    calibration.stem = takes(",stem");
    calibration.monophyletic = takes(",monophyletic") || calibration.monophyletic;
    const std::size_t equals = word.rfind('=', word.find_last_of(":("));
    if (equals == std::string::npos) {
        throw UsageError("--calibrate takes tips and their ancestor's age, as in Homo,Pan=uniform:6,8");
    }
    calibration.tips = Options::itemsOf(word.substr(0, equals));
    calibration.age = AgePrior::parse(word.substr(equals + 1));
    return calibration;
}

/// Options are read in the order in which they are declared, so these find the clock there if one was given.
void addClockOptions(Options& options, InferenceSettings& inference) {
    static constexpr std::array<std::string_view, 2> kinds{"strict", "relaxed"};
    static constexpr std::array<std::string_view, 2> treePriors{"birth-death", "yule"};
    std::optional<ClockSettings>& clock = inference.clock;
    options.add(
        {"clock", "KIND",
         inference.phylogram ? "strict or relaxed"
                             : "strict or relaxed, for dated trees; without it the trees are unrooted"},
        [&clock] { return std::string(clock ? kinds[clock->relaxed ? 1 : 0] : ""); },
        [&clock](const std::string& word) {
            clock.emplace().relaxed = Options::placeAmong(kinds, word, "clock") == 1;
        });
    const auto add = [&](const Options::Names& names, Option::Arity arity, auto get, auto set) {
        options.add({names.name, names.value, names.help, arity,
                     [&clock, get] { return clock ? get(*clock) : Option::Words(); },
                     [&clock, set, name = names.name](const Option::Words& words) {
                         if (!clock) {
                             throw UsageError(fmt::format(
                                 "--{} is for dated trees, and needs --clock strict or --clock relaxed", name));
                         }
                         for (const std::string& word : words) {
                             set(*clock, word);
                         }
                     }});
    };
    add(
        {"root-age", "PRIOR",
         "normal:MEAN,SD, lognormal:MEDIAN,LOGSD[,OFFSET], uniform:MIN,MAX, exponential:MEAN[,OFFSET], "
         "gamma:SHAPE,SCALE[,OFFSET], minimum:AGE, soft:MIN,MAX, or as in BEAST or MrBayes: lognormal:M=3.4,S=0.1 or "
         "lognormal(30,3)"},
        Option::Arity::One,
        [](const ClockSettings& given) {
            return given.rootAge ? Option::Words{given.rootAge->text()} : Option::Words();
        },
        [](ClockSettings& given, const std::string& word) { given.rootAge = AgePrior::parse(word); });
    add(
        {"calibrate", "TIPS=PRIOR",
         "the age of the last common ancestor of some tips, as in Homo,Pan=uniform:6,8, perhaps followed by "
         ",monophyletic or ,stem; may be repeated"},
        Option::Arity::Repeated,
        [](const ClockSettings& given) {
            Option::Words words(given.calibrations.size());
            std::ranges::transform(given.calibrations, words.begin(), wordOf);
            return words;
        },
        [](ClockSettings& given, const std::string& word) { given.calibrations.push_back(calibrationOf(word)); });
    // The table's rows become settings, so the command that repeats the run does without it.
    options.add(
        {"calibrations", "TABLE", "a table with the columns tips and prior, and perhaps name, monophyletic and stem",
         Option::Arity::One, [] { return Option::Words(); },
         [&inference, &clock](const Option::Words& words) {
             const CalibrationTable table = readCalibrationTable(words.front(), {});
             append(inference.clades, table.clades);
             if (clock) {
                 append(clock->calibrations, table.calibrations);
             } else if (!table.calibrations.empty()) {
                 throw UsageError("--calibrations is for dated trees, and needs --clock strict or --clock relaxed");
             }
         },
         true});
    add(
        {"clock-rate", "RATE", "substitutions per site per unit of time, as a number or a prior"}, Option::Arity::One,
        [](const ClockSettings& given) {
            return given.rate        ? Option::Words{fmt::to_string(*given.rate)}
                   : given.ratePrior ? Option::Words{given.ratePrior->text()}
                                     : Option::Words();
        },
        [](ClockSettings& given, const std::string& word) {
            if (word.find_first_of(":(") == std::string::npos) {
                given.rate = Options::numberOf(word, "clock-rate");
            } else {
                given.ratePrior = AgePrior::parse(word);
            }
        });
    add(
        {"tree-prior", "NAME", "birth-death, which is the default, or yule"}, Option::Arity::One,
        [](const ClockSettings& given) { return Option::Words(given.yule ? 1 : 0, "yule"); },
        [](ClockSettings& given, const std::string& word) {
            given.yule = Options::placeAmong(treePriors, word, "tree-prior") == 1;
        });
    const auto outgroup = [&inference]() -> auto& {
        return inference.clock ? inference.clock->outgroup : inference.outgroup;
    };
    options.add(
        {"outgroup", "TIPS", "tips that root the trees; with a clock they are then pruned"},
        [outgroup] { return Options::listOf(outgroup()); },
        [outgroup](const std::string& word) { outgroup() = Options::itemsOf(word); });
}

void addSearchOptions(Options& options, InferenceSettings& inference) {
    addFiles(options,
             {"start", "FIT",
              "begin from a saved fit, or if repeated from several merged; the alignment may have other sites and "
              "further sequences"},
             inference.start, inference.moreStarts, Option::Arity::Repeated);
    options.addChoice(
        {"fit", "WHEN", "auto, always or never: the variational fit, which gives the marginal likelihood"},
        inference.fit, fitUseNames);
    options.add({"support", "TREES...", "bootstrap or MCMC trees for the support to hold"}, inference.support);
    options.add({"against", "TREES...", "reference runs, for KL(reference || fit)"}, inference.against);
    options.addChoice({"gradient", "NAME", "vimco or rws"}, inference.gradient, topologyGradientNames);
    options.addChoice({"branches", "FORM", "psp or split"}, inference.form, branchFormNames);
    options.add(
        {"anneal", "SHARE", "of the iterations, over which the likelihood is brought in"},
        [&] { return fmt::to_string(inference.annealing); },
        [&](const std::string& word) {
            if (!Range{0, 0.9}.contains(inference.annealing = Options::numberOf(word, "anneal"))) {
                throw UsageError("--anneal takes a share from 0 to 0.9");
            }
        });
    options.add({"prior-only", "", "take no notice of the sequences, to see what the priors say"}, inference.priorOnly);
}

} // namespace

Options optionsOf(PipelineRequest& request) {
    Options options;
    InferenceSettings& inference = request.inference;
    if (inference.phylogram) {
        options.add({"operand"}, inference.alignment);
        options.add(
            {"sites", "N", "the length of the alignment that the tree came from"},
            [&] { return inference.phylogramSites == 0 ? "" : std::to_string(inference.phylogramSites); },
            [&](const std::string& word) { inference.phylogramSites = Options::countOf(word, "sites", 1); });
    } else {
        addSequenceOptions(options, inference);
    }
    options.addChoice({"effort", "LEVEL", "quick or thorough"}, inference.effort, effortNames);
    addClockOptions(options, inference);
    if (!inference.phylogram) {
        addSearchOptions(options, inference);
    }
    options.add({"resume", "FIT", "go on sampling from the saved fit of the same command"}, inference.resume);
    options.add({"seeds", "N", "independent runs to compare and pool"}, inference.seeds, 1, mostSeeds);
    addSamplingOptions(options, request.rates.settings.sampling);
    options.add({"rates", "", "with a clock: go on to rates across the sample, as --traits does"}, request.ratesWanted);
    addMarkOptions(options, request.rates.marks);
    addTraitOptions(options, request.rates.data);
    addEstimateOptions(options, request.rates.settings);
    addTreeCountOption(options, request.rates.sample);
    addDeviceOption(options, request.rates.settings.device);
    addSeedOption(options, inference.seed);
    return options;
}

} // namespace ramify
