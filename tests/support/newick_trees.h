#pragma once

#include "io/newick_reader.h"
#include "tree/dating.h"

#include <string>

namespace ramify::test {

/// The dated tree of a Newick text, with the tips numbered in the text's order.
inline DatedTree datedTree(const std::string& newick) {
    const TextFile file{"test", newick};
    return dateTree(parseNewick(file, {0, newick.size(), 1}).tree).tree.value();
}

} // namespace ramify::test
