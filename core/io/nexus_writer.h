#pragma once

#include "tree/dated_tree.h"

#include <functional>
#include <string>
#include <vector>

namespace ramify {

/// NEXUS has more punctuation than Newick, so all but the plainest names are quoted.
std::string nexusWord(const std::string& name);

/// Newick, up to the semicolon, for a tree whose root is its last node. `textOf` gives what follows a node's bracket,
/// or all that is written of a tip.
std::string bracketed(const std::vector<NodeId>& parents, const std::function<std::string(NodeId)>& textOf);

/// All of a NEXUS file that comes before its trees.
std::string nexusHeading(const std::vector<std::string>& taxa, bool relativeAges);
std::string nexusTreeLine(std::string_view name, bool rooted, const std::string& newick);
constexpr const char* nexusEnding = "End;\n";

} // namespace ramify
