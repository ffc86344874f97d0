#include "base/platform.h"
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
                throw UsageError(
                    fmt::format("--substitution takes jc69, hky or gtr, each with or without +g, not '{}'", name));
            }
            if (std::ranges::count(models, *model) == 0) {
                models.push_back(*model);
            }
        }
    };
    options.add({"substitution", "LIST",
                 "jc69, hky or gtr, with +g for gamma rates. Several, or all, are compared by Bayes factors"},
                get, set);
}

/// Options are read in the order in which they are declared, so these find the clock there if one was given.
void addClockOptions(Options& options, std::optional<ClockSettings>& clock) {
    static constexpr std::array<std::string_view, 2> kinds{"strict", "relaxed"};
    options.add(
        {"clock", "KIND", "strict or relaxed, for dated trees; without it the trees are unrooted"},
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
        {"root-age", "PRIOR", "normal:MEAN,SD or lognormal:MEDIAN,LOGSD[,OFFSET] or uniform:MIN,MAX"},
        Option::Arity::One,
        [](const ClockSettings& given) {
            return given.rootAge ? Option::Words{given.rootAge->text()} : Option::Words();
        },
        [](ClockSettings& given, const std::string& word) { given.rootAge = AgePrior::parse(word); });
    add(
        {"calibrate", "TIPS=PRIOR",
         "the age of the last common ancestor of some tips, as in Homo,Pan=uniform:6,8; may be repeated"},
        Option::Arity::Repeated,
        [](const ClockSettings& given) {
            Option::Words words(given.calibrations.size());
            std::ranges::transform(given.calibrations, words.begin(), [](const Calibration& each) {
                return Options::listOf(each.tips) + '=' + each.age.text();
            });
            return words;
        },
        [](ClockSettings& given, const std::string& word) {
            const std::size_t equals = word.rfind('=');
            if (equals == std::string::npos) {
                throw UsageError("--calibrate takes tips and their ancestor's age, as in Homo,Pan=uniform:6,8");
            }
            given.calibrations.push_back(
                {Options::itemsOf(word.substr(0, equals)), AgePrior::parse(word.substr(equals + 1))});
        });
    add(
        {"clock-rate", "RATE", "substitutions per site per unit of time, if known"}, Option::Arity::One,
        [](const ClockSettings& given) {
            return given.rate ? Option::Words{fmt::to_string(*given.rate)} : Option::Words();
        },
        [](ClockSettings& given, const std::string& word) { given.rate = Options::numberOf(word, "clock-rate"); });
    add(
        {"outgroup", "TIPS", "tips that only root the tree, and are pruned from it"}, Option::Arity::One,
        [](const ClockSettings& given) {
            return Option::Words(given.outgroup.empty() ? 0 : 1, Options::listOf(given.outgroup));
        },
        [](ClockSettings& given, const std::string& word) { given.outgroup = Options::itemsOf(word); });
}

/// A word that begins with a dash must not pass for an option.
std::string wordsOf(const Option& option) {
    const bool isOperand = option.name == "operand";
    std::string text = option.arity == Option::Arity::Files && !isOperand ? " --" + option.name : "";
    for (const std::string& word : option.get()) {
        const bool dashed = word.starts_with('-');
        if (isOperand || option.arity == Option::Arity::Files) {
            text += ' ' + shellWord(dashed ? "./" + word : word);
        } else {
            text += " --" + option.name +
                    (option.arity == Option::Arity::Flag ? "" : (dashed ? '=' : ' ') + shellWord(word));
        }
    }
    return text;
}

} // namespace

Options optionsOf(SummarySettings& settings) {
    Options options;
    options.add({"operand"}, settings.files);
    options.add(
        {"estimator", "NAME",
         "srf, ccd, ccd0, sbn-sa, sbn-em or sbn-em-alpha; by default ccd for rooted trees, otherwise sbn-em-alpha"},
        [&] {
            return std::string(settings.estimator ? treeEstimatorNames[static_cast<int>(*settings.estimator)] : "");
        },
        [&](const std::string& word) {
            settings.estimator = static_cast<TreeEstimator>(Options::placeAmong(treeEstimatorNames, word, "estimator"));
        });
    options.add({"unrooted", "", "take no notice of roots"}, settings.unrooted);
    options.addChoice({"summary-tree", "KIND", "map, mcc or majority"}, settings.kind, summaryKindNames);
    options.add({"top", "N", "how many of the most probable trees to list"}, settings.topCount, 1);
    options.add({"score", "TREES...", "give the probability of each of these trees"}, settings.scored);
    options.add({"against", "TREES...", "reference runs, for KL(reference || fit)"}, settings.against);
    options.add({"draw", "N", "how many new trees to draw into the folder of --out"}, settings.drawCount, 0, 100'000);
    addBurnInOption(options, settings.burnIn);
    addSeedOption(options, settings.seed);
    return options;
}

Options optionsOf(PipelineRequest& request) {
    Options options;
    InferenceSettings& inference = request.inference;
    options.add({"operand"}, inference.alignment);
    addSubstitutionOption(options, inference.models);
    options.addChoice({"effort", "LEVEL", "quick or thorough"}, inference.effort, effortNames);
    addClockOptions(options, inference.clock);
    options.add({"start", "FIT", "begin from a saved fit; the alignment may have other sites and further sequences"},
                inference.start);
    options.add({"support", "TREES...", "bootstrap or MCMC trees for the support to hold"}, inference.support);
    options.add({"against", "TREES...", "reference runs, for KL(reference || fit)"}, inference.against);
    options.add({"seeds", "N", "independent fits to compare and pool"}, inference.seeds, 1, mostSeeds);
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
    addSamplingOptions(options, request.rates.settings.sampling);
    options.add({"rates", "", "with a clock: go on to rates across the sample, as --traits does"}, request.ratesWanted);
    addTraitOptions(options, request.rates.data);
    addEstimateOptions(options, request.rates.settings);
    addTreeCountOption(options, request.rates.sample);
    addDeviceOption(options, request.rates.settings.device);
    addSeedOption(options, inference.seed);
    return options;
}

Options optionsOf(TrainingRequest& request) {
    Options options;
    Recipe& recipe = request.recipe;
    options.add({"to", "DIR", "the network's folder; an unfinished training there is resumed"}, request.folder);
    options.add({"model", "M", "the model to simulate; a list of models makes a classifier"}, recipe.models);
    options.add({"from", "SET", "learn the columns of this set instead"}, recipe.set);
    options.add(
        {"rates", "LIST",
         "the set's columns that are per unit of time, or none; frees the network from the set's time unit"},
        [&] { return !recipe.rates           ? ""
                     : recipe.rates->empty() ? "none"
                                             : Options::listOf(*recipe.rates); },
        [&](const std::string& word) {
            recipe.rates = word == "none" ? std::vector<std::string>() : Options::itemsOf(word);
        });
    options.add({"ages", "LIST", "the set's columns that are times"}, recipe.ages);
    options.add({"architecture", "A", "gnn, cnn-nodes, cnn-cdv, cnn-cdv-less, ffnn-cdv or ffnn-ss"},
                recipe.architecture);
    options.add({"name", "NAME", "what the network is called"}, recipe.name);
    options.add({"tips", "LOW,HIGH", "the range of tree sizes"}, recipe.tips);
    options.add({"sampling", "LOW,HIGH", "the range of sampling fractions"}, recipe.sampling);
    options.add({"epsilon", "LOW,HIGH", "the range of the extinction fraction (bd, bisse-simple)"},
                recipe.extinctionFraction);
    options.add({"lambda-ratio", "LOW,HIGH", "the range of the smaller over the larger speciation rate (bisse-simple)"},
                recipe.speciationRatio);
    options.add({"q-ratio", "LOW,HIGH", "the range of the transition over the larger speciation rate (bisse-simple)"},
                recipe.transitionRatio);
    options.add({"count", "N", "how many trees to learn from"}, recipe.trees, 1);
    options.add({"repeats", "N", "how often to learn each of them, where simulating is slow"}, recipe.repeats, 1);
    options.add({"held-out", "N", "how many more to calibrate on, and again to measure on"}, recipe.heldOut, 1);
    addDeviceOption(options, request.device);
    addSeedOption(options, recipe.seed);
    return options;
}

std::string commandOf(Request request) {
    constexpr std::array commands{"estimate", "summarize", "infer", "assess", "train"};
    const auto* rates = std::get_if<RatesRequest>(&request);
    std::string text = std::string("ramify ") +
                       (rates != nullptr && rates->settings.comparisonOnly ? "compare" : commands[request.index()]);
    std::visit(
        [&]<typename Asked>(Asked& asked) {
            Asked defaults;
            const Options usual = optionsOf(defaults);
            const Options given = optionsOf(asked);
            for (const Option& option : given.all()) {
                const auto same = std::ranges::find(usual.all(), option.name, &Option::name);
                if (option.name == "seed" ||
                    option.get() != (same == usual.all().end() ? Option::Words() : same->get())) {
                    text += wordsOf(option);
                }
            }
        },
        request);
    const auto* summary = std::get_if<SummarySettings>(&request);
    return summary != nullptr && summary->drawCount > 0 ? text + " --out repeated" : text;
}

} // namespace ramify
