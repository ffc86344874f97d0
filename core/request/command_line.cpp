#include "base/platform.h"
#include "base/serial.h"
#include "request/request.h"

#include <algorithm>

namespace ramify {
namespace {

/// A project may come from another system. The result is empty unless the text is a whole path on some system, and has
/// the separator that all of them know.
std::string wholePath(std::string text) {
    if (text.starts_with(R"(\\)") || text.find(":\\") == 1 || text.find(":/") == 1) {
        std::ranges::replace(text, '\\', '/');
        return text;
    }
    return text.starts_with('/') ? text : "";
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
    options.add({"time-unit", "NAME", "the unit of the ages, such as Myr, for the figures"}, settings.timeUnit);
    addBurnInOption(options, settings.burnIn);
    addSeedOption(options, settings.seed);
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
    const auto* pipeline = std::get_if<PipelineRequest>(&request);
    std::string text =
        std::string("ramify ") + (rates != nullptr && rates->settings.comparisonOnly     ? "compare"
                                  : pipeline != nullptr && pipeline->inference.phylogram ? "date"
                                                                                         : commands[request.index()]);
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

Request withoutFolders(const Request& request) {
    Stored stored = store(request);
    std::vector<std::pair<Stored*, std::filesystem::path>> files;
    for (std::vector<Stored*> pending{&stored}; !pending.empty();) {
        Stored& value = *pending.back();
        pending.pop_back();
        if (value.is_structured()) {
            std::transform(value.begin(), value.end(), std::back_inserter(pending), [](Stored& part) { return &part; });
        } else if (const std::filesystem::path path = wholePath(value.is_string() ? value.get<std::string>() : "");
                   path.has_filename()) {
            files.emplace_back(&value, path);
        }
    }
    for (const auto& [value, path] : files) {
        std::filesystem::path base = path.parent_path();
        for (const auto& other : files) {
            while (other.second != path && other.second.filename() == path.filename() &&
                   *other.second.lexically_relative(base).begin() == "..") {
                base = base.parent_path();
            }
        }
        // A folder's bare name could be taken for that of a bundled network.
        *value = ((path.has_extension() ? "" : ".") / path.lexically_relative(base)).generic_string();
    }
    return restore<Request>(stored);
}

std::vector<std::string> changedSettings(Request before, Request after) {
    const auto optionsIn = [](Request& request) {
        return std::visit([](auto& asked) { return optionsOf(asked); }, request);
    };
    const Options was = optionsIn(before);
    const Options now = optionsIn(after);
    std::vector<std::string> changed;
    for (const Option& option : now.all()) {
        if (const auto same = std::ranges::find(was.all(), option.name, &Option::name);
            same == was.all().end() || same->get() != option.get()) {
            std::string name = option.name == "operand" || option.name == "more"
                                   ? "files"
                                   : option.name.substr(option.name.starts_with("no-") ? 3 : 0);
            std::ranges::replace(name, '-', ' ');
            changed.push_back(name == "drop" ? "dropped tips" : name == "correct" ? "corrected cells" : name);
        }
    }
    return changed;
}

} // namespace ramify
