#include "rates/neural/card.h"

#include "base/serial.h"
#include "base/wording.h"
#include "rates/neural/architecture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

/// Here the asinh scale turns from linear to logarithmic, for a tree of mean branch length 1.
constexpr double asinhKnee = 0.2;

using CardJson = nlohmann::ordered_json;

/// Each of these lists a type's entries once, for writing and for reading.
void visitEntries(const auto& visit, auto& part) {
    forEachField(part, visit);
}

void visitEntries(const auto& visit, NetworkCard& card) {
    visit("name", card.name);
    visit("model", card.model);
    visit("architecture", card.architecture);
    visit("states", card.stateLabels);
    visit("prior", card.prior);
    visit("tips", card.range.tips);
    visit("sampling", card.range.sampling);
    visit("sampling_per_state", card.range.samplingPerState);
    visit("unknown_share", card.range.unknownShare);
    visit("seed", card.seed);
    visit("command", card.command);
    visit("device", card.device);
    visit("training_trees", card.trainingTrees);
    visit("test_trees", card.testTrees);
    visit("size_bands", card.sizeBands);
    visit("classes", card.classes);
    visit("measured", card.measured);
    visit("mixture", card.mixture);
    if (card.isClassifier()) {
        visit("temperature", card.temperature);
        visit("accuracy", card.accuracy);
        visit("calibration_error", card.calibrationError);
    }
}

} // namespace

double NetworkOutput::toScale(double value) const {
    if (scale == Scale::Log) {
        return std::log(value);
    }
    return scale == Scale::Asinh ? std::asinh(value / asinhKnee) : value;
}

double NetworkOutput::fromScale(double scaled) const {
    if (scale == Scale::Log) {
        return std::exp(scaled);
    }
    return scale == Scale::Asinh ? asinhKnee * std::sinh(scaled) : scaled;
}

double NetworkOutput::valueAt(double scaled, double unit) const {
    return std::clamp(fromScale(scaled), limits.low, limits.high) * std::pow(unit, timePower);
}

std::size_t NetworkCard::bandOf(double tips) const {
    return std::lower_bound(sizeBands.begin(), sizeBands.end() - 1, tips) - sizeBands.begin();
}

std::string NetworkCard::summary() const {
    return fmt::format("{}, {:.0f} to {:.0f} tips", architectureNamed(architecture).title, range.tips.low,
                       range.tips.high);
}

std::vector<std::vector<std::string>> cardFacts(const NetworkCard& card) {
    const TrainingRange& range = card.range;
    std::vector<std::vector<std::string>> facts{
        {"Model", card.isClassifier()  ? fmt::format("tells apart {}", fmt::join(card.classes, ", "))
                  : card.model.empty() ? "an outside simulator's"
                                       : card.model},
        {"Trait", card.hasTrait()
                      ? fmt::format("{}, up to {:.0f}% of tips unknown",
                                    card.measured ? "a measurement" : counted(card.stateLabels.size(), "state"),
                                    100 * range.unknownShare)
                      : "none"},
        {"Sampling", fmt::format("{:.3g} to {:.3g}{}", range.sampling.low, range.sampling.high,
                                 range.samplingPerState ? ", overall or per state" : "")},
        {"Prior", card.prior},
        {"Training",
         fmt::format("{} trees on the {}; measured on {} others", card.trainingTrees, card.device, card.testTrees)},
        {"Command", card.command}};
    if (range.branchLength) {
        facts.push_back(
            {"Time unit", fmt::format("that of its training trees, whose mean branch lengths were {:.3g} to {:.3g}",
                                      range.branchLength->low, range.branchLength->high)});
    }
    if (card.isClassifier()) {
        facts.push_back({"Accuracy", fmt::format("{:.1f}% right; calibration error {:.3f}", 100 * card.accuracy,
                                                 card.calibrationError)});
    }
    return facts;
}

std::vector<std::vector<std::string>> cardErrors(const NetworkCard& card) {
    std::vector<std::vector<std::string>> rows{{"Parameter", "Mean absolute error"}};
    for (const double tips : card.sizeBands) {
        rows[0].push_back(fmt::format("{}to {:.0f} tips", rows[0].size() == 2 ? "Coverage " : "", tips));
    }
    std::vector<NetworkOutput> outputs = card.outputs;
    for (const NetworkOutput& branch : card.branches) {
        outputs.emplace_back(branch).name = "ln " + branch.name;
    }
    for (const NetworkOutput& output : outputs) {
        rows.push_back({output.name, fmt::format("{:.3g}", output.meanAbsoluteError)});
        for (const double coverage : output.coverage) {
            rows.back().push_back(fmt::format("{:.1f}%", 100 * coverage));
        }
    }
    return rows;
}

std::vector<std::vector<std::string>> importanceRows(const std::vector<Importance>& importance) {
    std::vector<std::vector<std::string>> rows{{"Input"}};
    for (const auto& [answer, rises] : importance) {
        rows[0].push_back(answer);
        rows.resize(std::max(rows.size(), 1 + rises.size()));
        auto row = rows.begin();
        for (const auto& [input, rise] : rises) {
            (++row)->resize(rows[0].size() - 1, input);
            row->push_back(fmt::format("{:.0f}%", 100 * std::max(0.0, rise)));
        }
    }
    return rows;
}

/// An infinite end is null.
void to_json(CardJson& json, const Range& range) {
    json = {range.low, range.high};
}

void from_json(const CardJson& json, Range& range) {
    range.low = json.at(0).is_null() ? -HUGE_VAL : json.at(0).get<double>();
    range.high = json.at(1).is_null() ? HUGE_VAL : json.at(1).get<double>();
}

void to_json(CardJson& json, NetworkOutput::Scale scale) {
    json = std::array{"linear", "log", "asinh"}[static_cast<int>(scale)];
}

void from_json(const CardJson& json, NetworkOutput::Scale& scale) {
    const CardJson scales{{"linear", 0}, {"log", 1}, {"asinh", 2}};
    scale = static_cast<NetworkOutput::Scale>(scales.at(json.get<std::string>()).get<int>());
}

nlohmann::ordered_json cardToJson(const NetworkCard& card) {
    const auto write = [](auto value) {
        CardJson json;
        visitEntries([&](const std::string& key, const auto& entry) { json[key] = entry; }, value);
        return json;
    };
    CardJson json = write(card);
    if (card.range.branchLength) {
        json["mean_branch_length"] = *card.range.branchLength;
    }
    const auto writeAll = [&](const auto& parts) {
        CardJson list = CardJson::array();
        std::ranges::transform(parts, std::back_inserter(list), write);
        return list;
    };
    json["outputs"] = writeAll(card.outputs);
    json["branches"] = writeAll(card.branches);
    json["importance"] = writeAll(card.importance);
    return json;
}

NetworkCard cardFromJson(const nlohmann::ordered_json& json) {
    const auto read = [](const CardJson& from, auto& value) {
        visitEntries([&](const std::string& key, auto& entry) { from.at(key).get_to(entry); }, value);
    };
    NetworkCard card;
    read(json, card);
    if (json.contains("mean_branch_length")) {
        card.range.branchLength = json["mean_branch_length"].get<Range>();
    }
    const auto readAll = [&](const char* key, auto& parts) {
        for (const CardJson& part : json.at(key)) {
            read(part, parts.emplace_back());
        }
    };
    readAll("outputs", card.outputs);
    readAll("branches", card.branches);
    readAll("importance", card.importance);
    return card;
}

} // namespace ramify
