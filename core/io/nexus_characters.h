#pragma once

#include "io/statement.h"

#include <map>
#include <string>
#include <vector>

namespace ramify {

enum class DataType { Standard, Nucleotide, Protein, Other };

/// What a DATA or CHARACTERS block of a NEXUS file says of its matrix.
struct CharacterBlock {
    struct Character {
        std::string name;
        /// In the order of the block's symbols; empty for a state without a name.
        std::vector<std::string> states;
    };

    DataType type = DataType::Standard;
    /// The settings of DIMENSIONS and FORMAT by their names in lower case. One without a value is "yes".
    std::map<std::string, std::string> settings;
    /// Those that have labels, by their number from 1.
    std::map<std::size_t, Character> characters;
    Statement matrix;

    std::string setting(const std::string& name, const std::string& absent = {}) const;
    bool isSet(const std::string& name) const;
};

/// The blocks that have a matrix, which is not yet read.
std::vector<CharacterBlock> characterBlocks(const TextFile& file, const Job& job);

} // namespace ramify
