#pragma once

#include "rates/model/prior.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ramify {

struct NetworkOutput {
    /// It is learnt on this scale. Asinh is linear near 0 and logarithmic far from it, for either sign.
    enum class Scale { Linear, Log, Asinh };

    std::string name;
    /// The power of time in its unit is -1 for a rate, 1 for an age, 0 for a pure number.
    int timePower = 0;
    Scale scale = Scale::Linear;
    /// An output that is not learnt follows from the others, through the model.
    bool learnt = true;
    /// The network's own output is (toScale(value) - centre) / spread.
    double centre = 0;
    double spread = 1;
    /// No estimate or interval leaves these. Either may be infinite.
    Range limits;
    /// In each of the card's size bands, this factor brings the intervals' coverage to 95%.
    std::vector<double> widening;
    /// These come from simulations that played no part in training or calibration; coverage is by size band.
    double meanAbsoluteError = 0;
    std::vector<double> coverage;
    /// In each size band, the central 95% of the simulations' truths lay here, on the output's scale. Format 1 has
    /// none.
    std::vector<Range> prior;

    double toScale(double value) const;
    double fromScale(double scaled) const;
    /// Returns that value within the limits, for a tree whose mean branch length is `unit`.
    double valueAt(double scaled, double unit = 1) const;

    RAMIFY_FIELDS(name, timePower, scale, learnt, centre, spread, limits, widening, meanAbsoluteError, coverage, prior)
};

/// A network learnt from such trees.
struct TrainingRange {
    Range tips{200, 500};
    Range sampling{0.01, 1};
    bool samplingPerState = false;
    /// At most this share of the tips had no known state.
    double unknownShare = 0;
    /// A network that does not know which of its outputs depend on the time unit is shown the mean branch
    /// length, which lay in this range, and answers only for trees in the time unit that it learnt from.
    std::optional<Range> branchLength{};

    RAMIFY_FIELDS(tips, sampling, samplingPerState, unknownShare, branchLength)
};

/// Permutation importance tells what one of a network's answers rests on.
struct Importance {
    std::string answer;
    /// Its error grows by this share when a tree is given these inputs of another tree.
    std::map<std::string, double> rises;

    RAMIFY_FIELDS(answer, rises)
};

/// A card says what a network is, how it was made and how well it does. It is card.json in the bundle.
struct NetworkCard {
    static constexpr int formatVersion = 2;

    std::string name;
    /// This is empty for a classifier, and for a network that learnt from an outside simulator's set.
    std::string model;
    /// A classifier tells these models apart, and has no outputs.
    std::vector<std::string> classes;
    std::string architecture;
    /// Training had no states, or these.
    std::vector<std::string> stateLabels;
    TrainingRange range;
    /// The intervals are calibrated for bands of sizes, which end at these ascending numbers of tips.
    std::vector<double> sizeBands;
    std::vector<NetworkOutput> outputs;
    /// A classifier's logits are divided by this, which calibrates its probabilities.
    double temperature = 1;
    /// A classifier has this share of right answers, and this expected calibration error.
    double accuracy = 0;
    double calibrationError = 0;

    std::string prior;
    std::uint64_t seed = 0;
    std::string command;
    std::string device;
    std::size_t trainingTrees = 0;
    std::size_t testTrees = 0;
    /// Its trait is a measurement.
    bool measured = false;
    /// If it gives each branch a speciation rate, these two are of the tips and of the inner branches. Their errors are
    /// those of the logarithm.
    std::vector<NetworkOutput> branches;
    /// A classifier's classes are those of this model, unless each is a model itself.
    std::string mixture;
    std::vector<Importance> importance;

    bool isClassifier() const { return !classes.empty(); }
    bool hasTrait() const { return measured || !stateLabels.empty(); }
    /// A classifier with a trait is asked only within a comparison.
    bool answersAlone() const { return !isClassifier() || !hasTrait(); }
    /// Ramify's model or mixture that it is for has this name, if there is one.
    const std::string& ownModel() const { return model.empty() ? mixture : model; }
    /// An outside simulator's model goes by the network's name.
    const std::string& subject() const { return ownModel().empty() ? name : ownModel(); }
    /// Its simulations came from Ramify's own models, where the states' labels are arbitrary.
    bool isSymmetric() const { return !stateLabels.empty() && (isClassifier() || !model.empty()); }
    std::size_t bandOf(double tips) const;
    /// Every network follows the method of Lambert et al.
    std::vector<Citation> citations() const { return {lambertEtAl2023()}; }
    /// The summary is one line for menus.
    std::string summary() const;

    RAMIFY_FIELDS(name, model, classes, architecture, stateLabels, range, sizeBands, outputs, temperature, accuracy,
                  calibrationError, prior, seed, command, device, trainingTrees, testTrees, measured, branches, mixture,
                  importance)
};

/// Each row has a topic and its text, for people.
std::vector<std::vector<std::string>> cardFacts(const NetworkCard& card);
/// The rows are for people: a header, then each output's measured error and coverage.
std::vector<std::vector<std::string>> cardErrors(const NetworkCard& card);

/// The rows are for people: a header, then for each kind of input how much each answer's error grows without it.
std::vector<std::vector<std::string>> importanceRows(const std::vector<Importance>& importance);

nlohmann::ordered_json cardToJson(const NetworkCard& card);

/// Throws nlohmann's exceptions for missing or mistyped entries. It does not check that the values make sense.
NetworkCard cardFromJson(const nlohmann::ordered_json& json);

} // namespace ramify
