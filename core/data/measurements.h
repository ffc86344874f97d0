#pragma once

#include "data/ranges.h"

namespace ramify {

/// Reads each species' value and, from a second cell or the settings, its error. Text among the values, a comma that
/// may mark thousands, or a value that has no logarithm is an InputError that names the species.
std::vector<Measurement> readMeasurements(std::span<const SpeciesCells> species, const DataSettings& settings,
                                          Notes& notes);

/// Makes states of the values, at the settings' cuts.
CodedStates cutIntoStates(std::span<const Measurement> values, const DataSettings& settings);

/// Estimates the errors that were not given, and tells of values that stand out. A trait that Brownian motion cannot
/// describe, such as one with under three different values, is an InputError.
void settleMeasurements(Dataset& dataset, Notes& notes);

/// Most of the different cells of a column with so many rows are numbers, and they are more than states would be.
bool looksMeasured(std::span<const std::string_view> distinct, std::size_t rows);

} // namespace ramify
