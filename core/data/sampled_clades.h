#pragma once

#include "data/sampling.h"

namespace ramify {

/// Finds on the tree the clades that the settings and their file name. There is a fraction only if the file gives one
/// for the rest of the tree. A file that cannot be understood, or clades that overlap, are an InputError.
///
/// In BAMM's form, the file has that fraction alone on its first line, and then a species, its clade's name and the
/// clade's fraction on each. A row may also be two tips that span a clade, and its fraction.
Sampling findSampledClades(const DatedTree& tree, const SamplingSettings& settings);

} // namespace ramify
