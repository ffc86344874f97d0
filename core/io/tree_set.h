#pragma once

#include "base/job.h"
#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace ramify {

/// One simulated tree with its truth.
struct SetEntry {
    DatedTree tree;
    /// Every entry of a set has the same labels, also where its tree shows only one of the states.
    TipStates states;
    /// One fraction, or one for each state.
    std::vector<double> sampling;
    /// One value for each of the set's parameters.
    std::vector<double> truth;
};

/// SET.nwk.gz, one tree a line with tips annotated [&&NHX:state=1], and SET.tsv, one row a tree.
struct TreeSet {
    /// The columns of SET.tsv other than `sampling`.
    std::vector<std::string> parameters;
    std::vector<SetEntry> entries;
};

/// `set` is the path without its endings.
TreeSet readTreeSet(const std::filesystem::path& set, const Job& job);

/// Writes a set one tree at a time. Without commit(), files of an older set stay as they were.
class TreeSetWriter {
public:
    TreeSetWriter(const std::filesystem::path& set, const std::vector<std::string>& parameters);
    ~TreeSetWriter();

    void add(const SetEntry& entry);
    void commit();

private:
    struct Files;
    std::unique_ptr<Files> m_files;
};

} // namespace ramify
