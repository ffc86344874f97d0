#pragma once

#include "io/text_file.h"

namespace ramify {

enum class TextFormat { Newick, Nexus, TreeTrace, Fasta, Phylip, Table };

/// By content; text that is nothing else is taken for a table. A web page and the like is an InputError.
TextFormat recogniseFormat(const TextFile& file);

} // namespace ramify
