#pragma once

#include "base/checksum.h"

#include <filesystem>
#include <vector>

namespace ramify {

/// This is a measure of the environment through time, which is straight between its rows.
struct Curve {
    /// This is the column's heading, and may be empty.
    std::string name;
    /// This is the heading of the ages, which may name their unit.
    std::string ageHeading;
    /// There are at least two ages, which rise from the present.
    std::vector<double> ages;
    std::vector<double> values;
    InputFile input;

    /// Beyond its ends the curve is level.
    double at(double age) const;
};

/// Reads a table of ages and values, youngest or oldest first. `column` names the values' column, and is needed only
/// where there are several. Rows without a value are passed over, and those of one age are averaged. Anything else that
/// is not a curve is an InputError.
Curve readCurve(const std::filesystem::path& path, const std::string& column);

} // namespace ramify
