#include "rates/neural/bundle.h"

#include "base/error.h"
#include "base/files.h"
#include "rates/families/registry.h"
#include "rates/neural/architecture.h"
#include "rates/neural/calibration.h"
#include "rates/neural/outputs.h"
#include "rates/neural/representation.h"
#include "rates/neural/training_check.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

constexpr const char* cardFile = "card.json";
constexpr const char* formatName = "ramify-network";
constexpr std::uintmax_t maxBundleFileBytes = 256U << 20U;

std::string crcOf(std::string_view bytes) {
    return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string readBundleFile(const std::filesystem::path& file) {
    std::error_code unreadable;
    if (const auto size = std::filesystem::file_size(file, unreadable); !unreadable && size > maxBundleFileBytes) {
        throw InputError({file.string()}, "this is larger than the 256 MB that a network's file may have");
    }
    return readBytes(file);
}

void require(bool holds, std::string_view fault) {
    if (!holds) {
        throw InputError(std::string(fault));
    }
}

void validateCard(const NetworkCard& card) {
    const Architecture& architecture = architectureNamed(card.architecture);
    const auto& [tips, sampling, perState, unknownShare, lengths] = card.range;
    require(!lengths || (lengths->low > 0 && lengths->low <= lengths->high),
            "its range of branch lengths is impossible");
    const std::size_t states = card.stateLabels.size();
    require(states != 1 && states <= TipStates::maxStates && (states == 0 || !card.measured) &&
                (architecture.isGraph || (states <= 2 && !card.measured)) && (!card.isSymmetric() || states == 2) &&
                (!card.measured || (card.model.empty() && !card.isClassifier())),
            "its architecture or model takes no such trait");
    require(card.branches.empty() ||
                (card.branches.size() == 2 && architecture.isGraph && !card.hasTrait() && !card.isClassifier()),
            "it cannot have rates for branches");
    require(card.mixture.empty() ? !card.isClassifier() || card.hasTrait()
                                 : card.isClassifier() && modelInfo(card.mixture).classes == card.classes,
            "its classes are not those of its model");
    require(tips.low >= 2 && tips.low <= tips.high && tips.high <= architecture.maxTips,
            "its range of tips is impossible");
    require(sampling.low > 0 && sampling.low <= sampling.high && sampling.high <= 1,
            "its range of sampling is impossible");
    require(architecture.learnsQuantiles || (!perState && unknownShare == 0),
            "its architecture takes neither unknown states nor sampling per state");
    require(!card.sizeBands.empty() && std::is_sorted(card.sizeBands.begin(), card.sizeBands.end()),
            "its size bands are out of order");
    require(card.isClassifier() == card.outputs.empty() && card.temperature > 0 && card.classes.size() <= maxOutputs &&
                card.outputs.size() <= maxOutputs,
            "it must have either outputs or classes");
    std::vector<NetworkOutput> outputs = card.outputs;
    append(outputs, card.branches);
    for (const NetworkOutput& output : outputs) {
        require(
            (output.prior.empty() || output.prior.size() == card.sizeBands.size()) && output.spread > 0 &&
                output.limits.low <= output.limits.high && std::abs(output.timePower) <= 1 &&
                output.widening.size() == card.sizeBands.size() && output.coverage.size() == card.sizeBands.size() &&
                std::all_of(output.widening.begin(), output.widening.end(), [](double factor) { return factor > 0; }),
            fmt::format("the entries of its output {} are impossible", output.name));
    }
    require(OutputRules(card).complete(), "its outputs do not determine its model");
}

void upgradeFormat1(nlohmann::ordered_json& card) {
    const auto none = nlohmann::ordered_json::array();
    card.update(
        {{"format_version", 2}, {"measured", false}, {"mixture", ""}, {"branches", none}, {"importance", none}});
    for (auto& output : card.at("outputs")) {
        output["prior"] = none;
    }
}

struct StoredCard {
    NetworkCard card;
    std::map<std::string, std::string> checksums;
};

StoredCard readStoredCard(const std::filesystem::path& folder) {
    if (!holdsBundle(folder)) {
        throw InputError({folder.string()}, "this is not a Ramify network, which is a folder with a card.json");
    }
    const Location file{(folder / cardFile).string()};
    const std::string text = readBundleFile(file.file);
    try {
        const auto shallow = [](int depth, auto, const auto&) {
            require(depth < 8, "it is nested too deeply");
            return true;
        };
        auto json = nlohmann::ordered_json::parse(text, shallow);
        require(json.is_object() && json.value("format", "") == formatName, "it is not the card of a Ramify network");
        if (json.at("format_version") == 1) {
            upgradeFormat1(json);
        }
        require(json.at("format_version") == NetworkCard::formatVersion,
                fmt::format("it has format version {}, and this Ramify reads up to version {}; update Ramify",
                            json.at("format_version").dump(), NetworkCard::formatVersion));
        StoredCard stored{cardFromJson(json), json.at("crc32")};
        validateCard(stored.card);
        return stored;
    } catch (const nlohmann::json::exception& error) {
        throw InputError(file, fmt::format("the card is damaged ({})", error.what()));
    } catch (const InputError& error) {
        throw InputError(file, fmt::format("the card cannot be used: {}", error.what()));
    }
}

} // namespace

bool holdsBundle(const std::filesystem::path& folder) {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(folder / cardFile, unreadable);
}

NetworkCard readCard(const std::filesystem::path& folder) {
    return readStoredCard(folder).card;
}

Bundle readBundle(const std::filesystem::path& folder) {
    StoredCard stored = readStoredCard(folder);
    const auto readArrays = [&](const char* name) {
        const std::string file = (folder / name).string();
        const std::string bytes = readBundleFile(file);
        Arrays arrays = decodeSafetensors(bytes, file).arrays;
        if (crcOf(bytes) != stored.checksums[name]) {
            throw InputError({file},
                             "the file is damaged or belongs to another network: its checksum is not the card's");
        }
        return arrays;
    };
    Arrays simulations = readArrays(simulationsFile);
    Bundle bundle{stored.card, readArrays(weightsFile), std::move(simulations["statistics"]),
                  std::move(simulations["errors"]), folder};
    simulations.erase("statistics");
    simulations.erase("errors");
    bundle.representation = std::move(simulations);
    const NetworkCard& card = bundle.card;
    const bool bootstraps = layoutOf(card).head == Layout::Head::Median;
    if (!isSimulationTable(bundle.statistics, 2 + checkedNames(card).size()) ||
        !isRepresentationOf(bundle.representation, card) ||
        (bootstraps &&
         !isSimulationTable(bundle.errors, (card.stateLabels.empty() ? 2 : 3) + 2 * card.outputs.size()))) {
        throw InputError({(folder / simulationsFile).string()},
                         "these are not the simulations that the card describes");
    }
    return bundle;
}

void writeBundle(const Bundle& bundle, const std::filesystem::path& folder) {
    nlohmann::ordered_json json{{"format", formatName}, {"format_version", NetworkCard::formatVersion}};
    json.update(cardToJson(bundle.card));
    const auto writeArrays = [&](const char* name, Arrays arrays) {
        const std::string bytes = encodeSafetensors({std::move(arrays), {}});
        writeFile(folder / name, bytes);
        json["crc32"][name] = crcOf(bytes);
    };
    Arrays simulations = bundle.representation;
    simulations["statistics"] = bundle.statistics;
    if (!bundle.errors.values.empty()) {
        simulations["errors"] = bundle.errors;
    }
    writeArrays(weightsFile, bundle.weights);
    writeArrays(simulationsFile, std::move(simulations));
    // The card comes last, so that a folder with a card is whole.
    writeFile(folder / cardFile, json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n");
}

} // namespace ramify
