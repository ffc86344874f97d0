#pragma once

#include "data/dataset.h"
#include "tree/tree.h"

#include <optional>
#include <string>
#include <vector>

namespace ramify {

enum class FileKind { Trees, Traits, Alignment };

/// By content. A file that is none of these is an InputError that says what it seems to be.
FileKind recogniseFile(const std::filesystem::path& file, const Job& job);

struct TreeEntry {
    std::string name;
    NodeId tips = 0;
    bool dated = false;
    /// The longest path from the crown to a tip; NaN without branch lengths.
    double crownAge = 0;
};

struct NameSuggestion {
    std::string tableName;
    std::string tip;
};

/// How the table joins the tree.
struct JoinPreview {
    std::vector<std::string> columns;
    std::string nameColumn;
    /// The columns that could be a discrete trait.
    std::vector<std::string> traitColumns;
    /// Empty until one is chosen, where there are several.
    std::string traitColumn;
    std::size_t matched = 0;
    std::vector<std::string> tipsWithoutRow;
    std::vector<std::string> rowsWithoutTip;
    /// Near misses. They are applied only through DataSettings::renames.
    std::vector<NameSuggestion> suggestions;
    /// The states before any merging.
    std::vector<std::string> unmergedStates;
    /// The sampling fraction of each state if the table lists the whole clade; empty where that cannot be offered.
    std::vector<double> impliedSampling;
};

/// Why the files cannot be analysed as they are.
struct Obstacle {
    std::string message;
    /// What DataSettings::repair would do about it; empty if nothing.
    std::string repair;
};

/// All that was understood of the files, whether or not they can be analysed.
struct Inspection {
    /// Every tree of the file.
    std::vector<TreeEntry> trees;
    /// The trees share one set of taxa, as a sample does.
    bool sameTaxa = true;
    /// The chosen tree, or else the first, as the file has it.
    Tree shown;
    std::optional<JoinPreview> join;
    std::vector<std::string> notes;
    /// Exactly one of these two is set.
    std::optional<Dataset> dataset;
    std::optional<Obstacle> obstacle;
};

/// An InputError only where no tree can be read at all.
Inspection inspect(const DataSettings& settings, const Job& job);

} // namespace ramify
