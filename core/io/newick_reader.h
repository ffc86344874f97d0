#pragma once

#include "io/annotations.h"
#include "io/scanner.h"
#include "tree/tree.h"

namespace ramify {

struct AnnotatedTree {
    Tree tree;
    NodeComments comments;
};

/// The one tree in `span`. Labels are kept as typed, underscores included; the labels of inner nodes are passed over.
AnnotatedTree parseNewick(const TextFile& file, const TextSpan& span);

} // namespace ramify
