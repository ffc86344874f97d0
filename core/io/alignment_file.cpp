#include "io/alignment_file.h"

#include "io/file_format.h"
#include "io/nexus_matrix.h"
#include "io/sequences.h"
#include "tree/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

namespace ramify {
namespace {

Sequences readNexusSequences(const TextFile& file, const Job& job) {
    const auto blocks = characterBlocks(file, job);
    const auto holds = [](DataType type) { return [type](const CharacterBlock& block) { return block.type == type; }; };
    const auto block = std::find_if(blocks.begin(), blocks.end(), holds(DataType::Nucleotide));
    if (block == blocks.end()) {
        if (std::any_of(blocks.begin(), blocks.end(), holds(DataType::Protein))) {
            refuseProtein({file.name});
        }
        throw InputError({file.name}, "holds no matrix with DATATYPE=DNA or RNA, so it is not an alignment.");
    }
    if (const auto other = std::find_if(block + 1, blocks.end(), holds(DataType::Nucleotide)); other != blocks.end()) {
        throw InputError({file.name, other->matrix.span.line},
                         "a second alignment begins here. Join the two, or save the one to use as a file of its own.");
    }
    const NexusMatrix matrix = readMatrix(file, *block, job);
    Sequences sequences{"NEXUS"};
    std::vector<BaseSet> sets;
    for (const std::string& symbols : matrix.codes) {
        BaseSet set = 0;
        for (const char symbol : symbols) {
            set |= baseSet(symbol);
            sequences.hasUracil = sequences.hasUracil || symbol == 'U' || symbol == 'u';
        }
        sets.push_back(set);
    }
    for (const NexusMatrix::Row& row : matrix.rows) {
        auto& bases = sequences.add(row.taxon, {file.name, row.line}).bases;
        bases.resize(row.sites.size());
        std::transform(row.sites.begin(), row.sites.end(), bases.begin(), [&](auto code) { return sets[code]; });
    }
    return sequences;
}

Sequences readSequences(const TextFile& file, const Job& job) {
    switch (recogniseFormat(file)) {
    case TextFormat::Fasta:
        return readFasta(file, job);
    case TextFormat::Phylip:
        return readPhylip(file, job);
    case TextFormat::Nexus:
        return readNexusSequences(file, job);
    default:
        throw InputError({file.name}, "is not an alignment in FASTA, PHYLIP or NEXUS.");
    }
}

void checkAligned(const std::string& file, const std::vector<Sequences::Row>& rows) {
    std::map<std::size_t, std::size_t> rowsOfLength;
    std::unordered_map<std::string_view, std::size_t> lines;
    for (const auto& row : rows) {
        ++rowsOfLength[row.bases.size()];
        if (const auto [earlier, added] = lines.emplace(row.name, row.line); !added) {
            throw InputError({file, row.line},
                             fmt::format("{} appears twice, also on line {}. Give each sequence a name of its own.",
                                         excerpt(row.name), earlier->second));
        }
    }
    if (rows.empty() || rowsOfLength.rbegin()->first == 0) {
        throw InputError({file}, "holds no sites.");
    }
    const std::size_t usual = std::max_element(rowsOfLength.rbegin(), rowsOfLength.rend(), [](auto a, auto b) {
                                  return a.second < b.second;
                              })->first;
    for (const auto& row : rows) {
        if (row.bases.size() != usual) {
            throw InputError({file, row.line},
                             fmt::format("{} has {} where others have {}, so the sequences are not aligned. Align them "
                                         "first, for example with MAFFT.",
                                         excerpt(row.name), counted(row.bases.size(), "site"), usual));
        }
    }
}

/// Where a point means "as in the first sequence", that has none, and no other spells out a base that matches it.
void resolvePoints(Sequences& sequences) {
    const auto& first = sequences.rows.front().bases;
    const auto hasPoint = [](const Sequences::Row& row) {
        return std::find(row.bases.begin(), row.bases.end(), Sequences::point) != row.bases.end();
    };
    const auto spellsOutAMatch = [&](const Sequences::Row& row) {
        return !std::equal(first.begin(), first.end(), row.bases.begin(),
                           [](BaseSet a, BaseSet b) { return a != b || !std::has_single_bit(a); });
    };
    auto& rows = sequences.rows;
    if (std::none_of(rows.begin(), rows.end(), hasPoint)) {
        return;
    }
    const bool missing = hasPoint(rows.front()) || std::any_of(rows.begin(), rows.end(), [&](const auto& row) {
                             return hasPoint(row) && spellsOutAMatch(row);
                         });
    for (Sequences::Row& row : rows) {
        std::transform(row.bases.begin(), row.bases.end(), first.begin(), row.bases.begin(),
                       [&](BaseSet own, BaseSet above) {
                           return own != Sequences::point ? own : missing ? anyBase : above;
                       });
    }
    sequences.notes.push_back(
        fmt::format("Each point (.) was read as {}.", missing ? "missing data" : "the first sequence's base"));
}

} // namespace

AlignmentFile readAlignment(const TextFile& file, const Job& job) {
    Sequences sequences = readSequences(file, job);
    checkAligned(file.name, sequences.rows);
    resolvePoints(sequences);
    AlignmentFile result{{}, std::move(sequences.format), std::move(sequences.notes)};
    for (Sequences::Row& row : sequences.rows) {
        result.alignment.labels.push_back(std::move(row.name));
        result.alignment.sequences.push_back(std::move(row.bases));
    }
    if (sequences.hasUracil) {
        result.notes.emplace_back("U was read as T.");
    }
    return result;
}

} // namespace ramify
