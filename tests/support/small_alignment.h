#pragma once

#include "base/files.h"
#include "base/installation.h"

#include <sstream>

namespace ramify::test {

/// The first 300 sites of the example's first sequences, Simulated_01 and on, as FASTA.
inline std::string smallAlignment(int sequences) {
    std::istringstream whole(readBytes(dataFolder() / "examples/simulated_alignment.fasta"));
    std::string text;
    std::string line;
    for (int count = 0; count < 2 * sequences && std::getline(whole, line); ++count) {
        text += line.substr(0, 300) + '\n';
    }
    return text;
}

/// For the first 10 of them. Three are big and seven small.
constexpr const char* smallAlignmentTraits =
    "species,size\nSimulated_01,big\nSimulated_02,small\nSimulated_03,big\nSimulated_04,small\nSimulated_05,small\n"
    "Simulated_06,big\nSimulated_07,small\nSimulated_08,small\nSimulated_09,small\nSimulated_10,small\n";

} // namespace ramify::test
