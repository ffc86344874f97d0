#pragma once

#include "io/text_file.h"

#include <string_view>

namespace ramify {

enum class TextFormat { Newick, Nexus, TreeTrace, Fasta, Phylip, Table };

/// By content; text that is nothing else is taken for a table. A web page and the like is an InputError.
TextFormat recogniseFormat(const TextFile& file);

/// Whether the bytes are a zip archive, as an xlsx workbook is.
bool isZipArchive(std::string_view bytes);

} // namespace ramify
