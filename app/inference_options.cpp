#include "inference_options.h"

#include "base/error.h"

#include <fmt/format.h>

#include <algorithm>

namespace ramify {
namespace {

constexpr std::array<std::string_view, 2> clockNames{"strict", "relaxed"};

std::vector<SubstitutionModel> substitutionModelsOf(const Arguments& arguments) {
    if (arguments.get<std::string>("substitution") == "all") {
        return substitutionModels();
    }
    std::vector<SubstitutionModel> models;
    for (const std::string& name : arguments.list("substitution")) {
        const auto model = SubstitutionModel::named(name);
        if (!model) {
            throw UsageError(
                fmt::format("--substitution takes jc69, hky or gtr, each with or without +g, not '{}'", name));
        }
        if (std::ranges::count(models, *model) == 0) {
            models.push_back(*model);
        }
    }
    return models;
}

Calibration calibrationOf(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) {
        throw UsageError("--calibrate takes tips and their ancestor's age, as in Homo,Pan=uniform:6,8");
    }
    return {commaItems(text.substr(0, equals)), AgePrior::parse(text.substr(equals + 1))};
}

std::optional<ClockSettings> clockSettingsOf(const Arguments& arguments) {
    if (!arguments.has("clock")) {
        arguments.refuse({"root-age", "calibrate", "clock-rate", "outgroup"}, datedTreesOnly);
        return std::nullopt;
    }
    ClockSettings clock;
    clock.relaxed = arguments.choice<bool>("clock", clockNames).value_or(false);
    if (arguments.has("root-age")) {
        clock.rootAge = AgePrior::parse(arguments.get<std::string>("root-age"));
    }
    for (const std::string& text : arguments.get<std::vector<std::string>>("calibrate")) {
        clock.calibrations.push_back(calibrationOf(text));
    }
    if (arguments.has("clock-rate")) {
        clock.rate = parseNumber(arguments.get<std::string>("clock-rate"), "clock-rate");
    }
    clock.outgroup = arguments.list("outgroup");
    return clock;
}

} // namespace

void addInferenceOptions(po::options_description& options) {
    auto add = options.add_options();
    add("substitution", textValue("LIST"),
        "jc69, hky or gtr, with +g for gamma rates; gtr+g by default. Several, or all, are compared by Bayes factors");
    add("effort", textValue("LEVEL"), "quick (the default) or thorough");
    add("clock", textValue("KIND"), "strict or relaxed, for dated trees; without it the trees are unrooted");
    add("root-age", textValue("PRIOR"), "normal:MEAN,SD or lognormal:MEDIAN,LOGSD[,OFFSET] or uniform:MIN,MAX");
    add("calibrate", po::value<std::vector<std::string>>()->value_name("TIPS=PRIOR"),
        "the age of the last common ancestor of some tips, as in Homo,Pan=uniform:6,8; may be repeated");
    add("clock-rate", textValue("RATE"), "substitutions per site per unit of time, if known");
    add("outgroup", textValue("TIPS"), "tips that only root the tree, and are pruned from it");
    add("start", textValue("FIT"), "begin from a saved fit; the alignment may have other sites and further sequences");
    add("support", filesValue("TREES..."), "bootstrap or MCMC trees for the support to hold");
    add("against", filesValue("TREES..."), "reference runs, for KL(reference || fit)");
    add("seeds", countValue(InferenceSettings().seeds), "independent fits to compare and pool");
    add("gradient", textValue("NAME"), "vimco (the default) or rws");
    add("branches", textValue("FORM"), "psp (the default) or split");
    add("anneal", textValue("SHARE"), "of the iterations, over which the likelihood is brought in; 0 by default");
    add("prior-only", "take no notice of the sequences, to see what the priors say");
}

InferenceSettings inferenceSettings(const Arguments& arguments) {
    InferenceSettings settings;
    settings.alignment = arguments.operand();
    if (arguments.has("substitution")) {
        settings.models = substitutionModelsOf(arguments);
    }
    settings.effort = arguments.choice<Effort>("effort", effortNames).value_or(settings.effort);
    settings.clock = clockSettingsOf(arguments);
    settings.gradient =
        arguments.choice<TopologyGradient>("gradient", topologyGradientNames).value_or(settings.gradient);
    settings.form = arguments.choice<BranchForm>("branches", branchFormNames).value_or(settings.form);
    settings.annealing = parseNumber(arguments.get<std::string>("anneal", "0"), "anneal");
    if (settings.annealing < 0 || settings.annealing > 0.9) {
        throw UsageError("--anneal takes a share from 0 to 0.9");
    }
    settings.seeds = arguments.count("seeds", 1);
    if (settings.seeds > mostSeeds) {
        throw UsageError(fmt::format("--seeds takes at most {}", mostSeeds));
    }
    settings.priorOnly = arguments.has("prior-only");
    settings.support = arguments.paths("support");
    settings.against = arguments.paths("against");
    settings.start = arguments.get<std::string>("start");
    settings.seed = arguments.seed();
    return settings;
}

} // namespace ramify
