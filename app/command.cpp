#include "command.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "base/wording.h"
#include "rates/analysis/model_variants.h"
#include "rates/families/registry.h"
#include "terminal.h"

#include <boost/program_options.hpp>
#include <fmt/format.h>
#include <iostream>

namespace ramify {
namespace {

namespace po = boost::program_options;

void describe(const std::vector<Option>& options, po::options_description& described) {
    for (const Option& option : options) {
        const std::string name = option.name == "help" ? "help,h" : option.name;
        auto add = described.add_options();
        if (option.arity == Option::Arity::Flag) {
            add(name.c_str(), option.help.c_str());
        } else if (option.arity == Option::Arity::One) {
            add(name.c_str(), po::value<std::string>()->value_name(option.value), option.help.c_str());
        } else {
            auto* value = po::value<Option::Words>()->value_name(option.value);
            add(name.c_str(), option.arity == Option::Arity::Files ? value->multitoken() : value, option.help.c_str());
        }
    }
}

std::map<std::string, Option::Words> wordsByOption(const CommandEntry& entry, po::options_description accepted,
                                                   const std::vector<std::string>& words) {
    po::positional_options_description positional;
    if (!entry.operand.empty()) {
        accepted.add_options()("operand", po::value<Option::Words>());
        positional.add("operand", entry.operand.ends_with("...") ? -1 : 1);
    }
    // An abbreviation would stop working as soon as an option with the same beginning was added.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    po::variables_map values;
    try {
        po::store(po::command_line_parser(words).options(accepted).positional(positional).style(style).run(), values);
    } catch (const po::too_many_positional_options_error&) {
        throw UsageError(fmt::format("{} takes {} without an option before it{}{}", entry.name,
                                     entry.operand.empty() ? "no file" : "only one file",
                                     entry.surplusAdvice.empty() ? "" : ". ", entry.surplusAdvice));
    } catch (const po::error& error) {
        throw UsageError(error.what());
    }
    std::map<std::string, Option::Words> given;
    for (const auto& [name, value] : values) {
        const auto* several = boost::any_cast<Option::Words>(&value.value());
        given[name] = several != nullptr ? *several : Option::Words{value.as<std::string>()};
    }
    return given;
}

/// These rules hold for every command that has the options.
void refuseNonsense(const Call& call) {
    if (!call.has("traits")) {
        call.refuse({"names", "rename", "confirm-names"}, "needs a table, which --traits names");
    }
    // Another simulator's set, and a network trained on one, may call their model anything.
    for (const char* option : {"model", "models"}) {
        if (!call.has(option) || call.has("from") || call.has("network")) {
            continue;
        }
        for (const std::string& name : Options::itemsOf(call.word(option))) {
            if (std::ranges::count(modelCatalogue(), option == std::string("models") ? baseModelOf(name) : name,
                                   &ModelInfo::name) == 0) {
                throw UsageError(fmt::format("there is no model '{}'; choose one of {}", excerpt(name), modelNames()));
            }
        }
    }
}

} // namespace

void Call::refuse(std::initializer_list<const char*> options, std::string_view reason) const {
    for (const char* option : options) {
        if (has(option)) {
            throw UsageError(fmt::format("--{} {}", option, reason));
        }
    }
}

void Call::require(std::initializer_list<const char*> options) const {
    for (const char* option : options) {
        if (!has(option)) {
            throw UsageError(fmt::format("{} needs --{}", command, option));
        }
    }
}

void Call::requireSampling() const {
    if (has("sampling") == has("total-species") && (has("sampling") || !has("clade-sampling"))) {
        throw UsageError("say how complete the tree is with either --sampling or --total-species, such as --sampling 1 "
                         "if it holds every living species of its clade");
    }
}

std::map<std::string, CommandEntry>& commands() {
    static std::map<std::string, CommandEntry> registered;
    return registered;
}

std::vector<Option> listedOptions(const Options& options) {
    std::vector<Option> listed;
    for (Option option : options.all()) {
        if (option.name == "operand" && option.arity == Option::Arity::Files) {
            listed.push_back({"more", "FILE...", "further files, like those without an option", option.arity});
        } else if (option.name != "operand" && option.name != "seed") {
            if (const Option::Words usual = option.get ? option.get() : Option::Words(); !usual.empty()) {
                option.help += "; by default " + usual.front();
            }
            listed.push_back(option);
        }
    }
    return listed;
}

std::vector<Option> commonOptions() {
    return {{"json", "", "print one JSON object", Option::Arity::Flag},
            {"seed", "N", "the same seed gives the same result; by default 1"},
            {"threads", "N", "by default 0, which uses every core"},
            {"help", "", "print this help", Option::Arity::Flag}};
}

void runCommand(const CommandEntry& entry, const std::vector<std::string>& words) {
    const std::unique_ptr<Command> command = entry.make();
    const Options options = command->options();
    const std::vector<Option> listed = listedOptions(options);
    po::options_description described("Options", 100);
    describe(listed, described);
    describe(commonOptions(), described);

    Call call{entry.name, wordsByOption(entry, described, words)};
    if (call.has("help")) {
        std::cout << fmt::format("{}.\n\nUsage: ramify {} {}{}[options]\nExample: {}\n\n", entry.summary, entry.name,
                                 entry.operand, entry.operand.empty() ? "" : " ", entry.example)
                  << described;
        return;
    }
    if (!entry.operand.empty() && !entry.operand.starts_with('[') && !call.has("operand")) {
        throw UsageError(fmt::format("{} is missing, as in: {}", entry.operand, entry.example));
    }
    if (call.has("more")) {
        append(call.given["operand"], call.given["more"]);
    }
    for (const Option& option : options.all()) {
        if (const auto given = call.given.find(option.name); given != call.given.end() && option.set) {
            option.set(given->second);
            if (option.namesFiles) {
                call.files.insert(call.files.end(), given->second.begin(), given->second.end());
            }
        }
    }
    refuseNonsense(call);

    constexpr std::uint64_t mostThreads = 1U << 16U;
    const std::uint64_t threads = call.has("threads") ? Options::countOf(call.word("threads"), "threads", 0) : 0;
    call.job = terminalJob(stopOnInterrupt());
    withThreads(static_cast<int>(std::min(threads, mostThreads)), [&] { command->run(call); });
    clearProgress();
}

} // namespace ramify
