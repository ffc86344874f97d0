#include "io/state_coding.h"
#include "io/tree_set.h"
#include "parameters.h"
#include "rates/analysis/request.h"
#include "rates/analysis/simulated_set.h"
#include "rates/families/registry.h"
#include "terminal.h"

#include <nlohmann/json.hpp>

namespace ramify {
namespace {

struct SimulateCommand : Command {
    EstimateSettings settings;
    std::uint64_t count = 1000;
    std::vector<std::string> states{"1", "2"};
    std::optional<Range> tips = Range{200, 500};
    std::optional<Range> sampling = Range{0.01, 1};

    Options options() override {
        Options options;
        addModelOptions(options, settings);
        options.add({"count", "N", "how many trees"}, count, 1);
        options.add(Option{"to", "SET", "writes SET.nwk.gz and SET.tsv"});
        options.add(parametersOption("; by default drawn from the model's prior"));
        options.add({"states", "LIST", "the names of the trait's states"}, states);
        options.add({"tips", "LOW,HIGH", "the range of tree sizes, or one size"}, tips);
        options.add({"log-sizes", "", "give each doubling of size as many trees", Option::Arity::Flag});
        options.add({"sampling", "LOW,HIGH", "the range of sampling fractions, or one fraction"}, sampling);
        options.add(
            {"sampling-per-state", "", "half of the trees draw a fraction for each state", Option::Arity::Flag});
        options.add(Option{"unknown", "SHARE", "half of the trees hide up to this share of their tips' states"});
        addSeedOption(options, settings.seed);
        return options;
    }

    Design designOf(const Call& call) {
        const ModelInfo& info = modelInfo(settings.model);
        if (info.continuous) {
            throw InputError("a set of trees holds states and no measurements, so QuaSSE cannot be simulated into one");
        }
        if (info.geographic && !call.has("states")) {
            states = {"A", "AB", "B"};
        }
        const std::vector<std::string> sorted =
            codeStates(std::vector<std::string_view>(states.begin(), states.end())).value_or(CodedStates()).labels;
        if (!std::ranges::is_permutation(states, sorted)) {
            throw UsageError("--states takes different names, none of which means unknown or joins two others");
        }
        if (call.has("parameters") && states != sorted) {
            throw UsageError(fmt::format("--parameters follows the states' sorted order, so give --states {}",
                                         fmt::join(sorted, ",")));
        }
        Design design{makeModel(settings.model, sorted, settings.constraints, settings.modelOptions)};
        design.parameters = parametersOf(call, design.model);
        design.tips = tips.value_or(design.tips);
        design.sizes = call.has("log-sizes") ? Design::Sizes::LogUniform : Design::Sizes::Uniform;
        design.sampling = sampling.value_or(design.sampling);
        design.samplingPerState = call.has("sampling-per-state");
        if (call.has("unknown") && !design.model.stateLabels().empty()) {
            design.unknownShare = Options::numberOf(call.word("unknown"), "unknown");
        }
        return design;
    }

    void run(const Call& call) override {
        call.require({"model", "to"});
        const Design design = designOf(call);
        const std::string set = setStem(call.word("to")).string();
        writeSimulatedSet(design, count, settings.seed, set, call.job);
        if (call.json()) {
            printJson({{"model", settings.model}, {"trees", count}, {"set", set}, {"seed", settings.seed}});
        } else {
            printLine(fmt::format("Wrote {0} {1} trees to {2}.nwk.gz, and their parameters to {2}.tsv.", count,
                                  settings.model, set));
        }
    }
};

[[maybe_unused]] const bool simulateRegistered =
    registerCommand<SimulateCommand>({"simulate", "", "Simulates a set of trees with known parameters",
                                      "ramify simulate --model bisse-simple --count 1000 --to my-set"});

} // namespace

} // namespace ramify
