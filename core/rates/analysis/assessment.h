#pragma once

#include "base/job.h"
#include "rates/analysis/request.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace ramify {

struct AssessSettings {
    /// This is the path of a simulated set, with or without an ending.
    std::filesystem::path set{};
    /// It is empty to take the networks'.
    std::string model{};
    std::vector<Method> methods{};
    /// These are bundled networks' names or bundles' folders, or none for the model's default.
    std::vector<std::string> networks{};
    bool intervals = true;
    /// Only the first so many trees are used, or all for 0.
    std::size_t trees = 0;
    std::string device = "auto";
    std::uint64_t seed = 1;

    bool operator==(const AssessSettings&) const = default;

    RAMIFY_FIELDS(set, model, methods, networks, intervals, trees, device, seed)
};

Options optionsOf(AssessSettings& settings);

/// All NaN for a tree that a method gave no answer for. Without intervals, the ends are NaN.
struct AssessedValue {
    double value = 0;
    double low = 0;
    double high = 0;

    RAMIFY_FIELDS(value, low, high)
};

/// The measures of Lambert et al. (2023), over the trees that a method answered. The error is estimate minus truth.
struct ErrorMeasures {
    /// Its place in Assessment::parameters.
    std::size_t parameter = 0;
    double meanAbsoluteError = 0;
    /// The mean of |error| / |truth|, over the truths other than 0.
    double meanRelativeError = 0;
    /// The mean error.
    double bias = 0;
    /// Pearson's, of estimate and truth.
    double correlation = 0;
    /// The share of the 95% intervals that hold the truth; NaN without intervals.
    double coverage = 0;
    /// The mean of |ln(estimate / truth)|, over the trees where both are above 0.
    double meanLogError = NAN;

    RAMIFY_FIELDS(parameter, meanAbsoluteError, meanRelativeError, bias, correlation, coverage, meanLogError)
};

/// Takes one value and one truth for each tree.
ErrorMeasures measureErrors(const std::vector<AssessedValue>& values, const std::vector<double>& truth);

/// This measures a network's choice of class, or its rates at the tips.
struct AssessedScore {
    std::string name;
    std::string meaning;
    double value = 0;

    RAMIFY_FIELDS(name, meaning, value)
};

struct AssessedMethod {
    Method method = Method::Network;
    /// In tables: the method's name or, where several networks are assessed, the network's.
    std::string name;
    /// For people: "Maximum likelihood", "Network bd-cnn-cdv".
    std::string title;
    /// [parameter][tree].
    std::vector<std::vector<AssessedValue>> values{};
    /// For each parameter that has a truth.
    std::vector<ErrorMeasures> measures{};
    std::size_t answered = 0;
    /// This is by the wall clock, which also runs while a GPU works. It leaves out reading the set.
    double secondsPerTree = 0;
    std::vector<AssessedScore> scores{};

    RAMIFY_FIELDS(method, name, title, values, measures, answered, secondsPerTree, scores)
};

struct Assessment {
    AssessSettings settings;
    /// The model's name, or that of a network without one.
    std::string model;
    /// All that the methods estimate. For a classifier these are its classes, whose values are probabilities.
    std::vector<std::string> parameters{};
    /// [parameter][tree]; empty for a parameter that the set has no column for, which is not scored.
    std::vector<std::vector<double>> truth{};
    /// Of each tree.
    std::vector<int> tips{};
    std::vector<AssessedMethod> methods{};
    /// "CPU" or "CUDA"; empty where no network ran.
    std::string device{};
    Notes notes{};

    /// Estimate minus truth for each tree, NaN where there is no estimate. The parameter must have a truth.
    std::vector<double> errors(std::size_t method, std::size_t parameter) const;
    /// Pearson's, over the trees that both methods answered.
    double errorCorrelation(std::size_t method, std::size_t otherMethod, std::size_t parameter) const;

    RAMIFY_FIELDS(settings, model, parameters, truth, tips, methods, device, notes)
};

Assessment assess(const AssessSettings& settings, const Job& job);

/// TSV with the columns tree (from 1), method, parameter, value, low and high.
std::string assessmentTable(const Assessment& assessment);

} // namespace ramify
