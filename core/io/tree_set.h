#pragma once

#include "base/error.h"
#include "base/job.h"
#include "tree/set_entry.h"

#include <filesystem>
#include <memory>
#include <span>

namespace ramify {

/// The path of a set without its endings, given that or the path of either of its files.
std::filesystem::path setStem(const std::filesystem::path& path);

class LineStream;

/// A set is SET.nwk.gz, one tree a line with tips annotated [&&NHX:state=1], and SET.tsv, one row a tree. Tips
/// with `value` in the place of `state` have a measurement, and `lambda` is a tip's true speciation rate.
///
/// The reader hands out its entries in order, a block at a time, and holds only the table. A fault in the table is an
/// InputError from the constructor; one in a tree, or in the number of trees, is one from next().
class TreeSetReader {
public:
    /// `set` is the path without its endings. Where the parameters do not name the states (lambda_A, lambda_B), this
    /// reads through the trees once to find them.
    TreeSetReader(const std::filesystem::path& set, const Job& job);
    ~TreeSetReader();

    std::size_t size() const { return m_rowStarts.size() - 1; }
    /// The columns of SET.tsv other than `sampling`.
    const std::vector<std::string>& parameters() const { return m_parameters; }
    /// Every entry has these labels, which are none where the set has no trait.
    const std::vector<std::string>& stateLabels() const { return m_stateLabels; }
    /// A column called scenario may hold these names, and its truth is then the place of one among them.
    const std::vector<std::string>& scenarios() const { return m_scenarios; }
    std::span<const double> truth(std::size_t index) const;
    std::span<const double> sampling(std::size_t index) const;

    /// The index of the entry that comes next.
    std::size_t position() const { return m_position; }
    /// The next `most` entries, parsed in parallel; fewer at the end, and then none.
    std::vector<SetEntry> next(std::size_t most, const Job& job);
    void rewind();

private:
    void addRow(const std::vector<std::string_view>& cells, std::size_t samplingColumn, const Location& location);
    [[noreturn]] void refuseTreeCount(std::size_t trees) const;

    std::filesystem::path m_treeFile;
    std::filesystem::path m_tableFile;
    std::vector<std::string> m_parameters;
    std::vector<std::string> m_stateLabels;
    bool m_measured = false;
    std::vector<std::string> m_scenarios;
    /// Each row in turn has its truth and then its sampling.
    std::vector<double> m_numbers;
    std::vector<std::size_t> m_rowStarts{0};
    std::unique_ptr<LineStream> m_trees;
    std::size_t m_position = 0;
};

/// Writes a set some trees at a time. Without commit(), files of an older set stay as they were. With scenarios, a
/// truth is the place of one.
class TreeSetWriter {
public:
    TreeSetWriter(const std::filesystem::path& set, const std::vector<std::string>& parameters,
                  std::vector<std::string> scenarios = {});
    ~TreeSetWriter();

    void add(std::span<const SetEntry> entries, const Job& job);
    void commit();

private:
    struct Files;
    std::unique_ptr<Files> m_files;
    std::vector<std::string> m_scenarios;
};

} // namespace ramify
