#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ramify {

/// The bases that a site may hold: bits 0 to 3 stand for A, C, G and T.
using BaseSet = std::uint8_t;

constexpr BaseSet anyBase = 15;
/// A gap has every base's bit, so a likelihood takes it for missing data, and one bit more to tell it from N.
constexpr BaseSet gapBase = 31;

/// Of an IUPAC code in either case, with U as T, X and ? as N, and - or ~ as a gap. 0 for any other character.
BaseSet baseSet(char code);

/// Aligned nucleotide sequences. There is at least one, all have the same positive length, and their labels differ.
struct Alignment {
    std::vector<std::string> labels;
    /// One for each label.
    std::vector<std::vector<BaseSet>> sequences;

    std::size_t taxonCount() const { return labels.size(); }
    std::size_t siteCount() const { return sequences.front().size(); }
    /// Over all sequences.
    std::size_t gapCount() const;
    /// Over all sequences, the places that may hold several bases and are not gaps.
    std::size_t ambiguousCount() const;

    bool operator==(const Alignment&) const = default;
};

} // namespace ramify
