#pragma once

#include "data/dataset.h"
#include "io/state_coding.h"

namespace ramify {

/// Returns the labels of the first area, the second, and both. Settings that do not give three are an InputError.
std::vector<std::string> rangeLabels(const DataSettings& settings);

/// Returns the table's own areas that make up each of the settings' two.
std::array<std::vector<std::string>, 2> areaMembers(const DataSettings& settings);

/// A species has a name, for messages, and a cell in each column that is read.
struct SpeciesCells {
    std::string_view name;
    std::vector<std::string_view> cells;
    /// A species that is not analysed may have cells that make no sense.
    bool analysed = true;
};

/// Reads one cell for each species by the settings' ranges or areas. A species in neither area is unknown, with a note.
/// A cell that is no range is an InputError.
CodedStates codeRanges(std::span<const SpeciesCells> species, const DataSettings& settings);

/// Does the same from a cell of presence for each of areaMembers(), in their order.
CodedStates codePresences(std::span<const SpeciesCells> species, const DataSettings& settings);

/// Some cell marks presence, and none is anything but a sign of presence, of absence or of doubt.
bool holdsPresences(std::span<const std::string_view> cells);

/// Returns the single areas that these ranges are made of, in sorted order. Those of a string of 0 and 1 are numbered.
std::vector<std::string> areasAmong(std::span<const std::string_view> cells);

/// Returns the likeliest labels of the first area, the second and both, or none if these are the cells of more areas.
std::vector<std::string> guessRanges(std::span<const std::string_view> cells);

/// Tells whether states that were not declared to be ranges have the labels or the name of such.
bool looksLikeRanges(const std::string& traitName, const TipStates& trait);

/// This tells the user of such a trait what to do.
Text rangesAdvice(const TipStates& trait);

} // namespace ramify
