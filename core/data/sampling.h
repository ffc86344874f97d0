#pragma once

#include "data/dataset.h"
#include "tree/sampled_clade.h"

namespace ramify {

/// The smallest clade that holds these tips has a sampling fraction of its own.
struct CladeFraction {
    std::vector<std::string> tips{};
    double fraction = 1;

    bool operator==(const CladeFraction&) const = default;

    RAMIFY_FIELDS(tips, fraction)
};

/// The user says how complete the tree is in exactly one of the first two lists, with one value or one for each state.
/// With clades, a fraction is that of the rest of the tree, and their file may give it instead.
struct SamplingSettings {
    std::vector<double> fractions{};
    std::vector<double> totalSpecies{};
    std::vector<CladeFraction> clades{};
    std::filesystem::path cladeFile{};

    bool byClade() const { return !clades.empty() || !cladeFile.empty(); }
    bool operator==(const SamplingSettings&) const = default;

    RAMIFY_FIELDS(fractions, totalSpecies, clades, cladeFile)
};

/// This is the share of the living species that are in one tree.
struct Sampling {
    /// There is one fraction or one for each state. With clades there is one, for the rest of the tree.
    std::vector<double> fractions{};
    std::vector<SampledClade> clades{};
    Notes notes{};
    std::vector<InputFile> inputs{};
};

/// It allows for tips that were dropped. Missing or impossible settings are an InputError.
Sampling samplingOf(const Dataset& dataset, const SamplingSettings& settings);

inline std::vector<double> samplingFractions(const Dataset& dataset, const SamplingSettings& settings) {
    return samplingOf(dataset, settings).fractions;
}

/// Names each clade by the tips that span it.
std::vector<CladeFraction> namedClades(const DatedTree& tree, const std::vector<SampledClade>& clades);

/// The result follows describeSampling(), and reads ", but 0.5 in the clade of A and B". It is empty without clades.
std::string describeClades(const std::vector<CladeFraction>& clades);

/// The result reads "0.7", or "0.9 in state herb and 0.2 in state woody".
std::string describeSampling(const TipStates& states, const std::vector<double>& fractions);

} // namespace ramify
