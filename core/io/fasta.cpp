#include "io/sequences.h"

#include "io/scanner.h"
#include "io/words.h"

#include <unordered_set>

namespace ramify {
namespace {

/// What follows the first word is a description, unless the names need it, as "Homo sapiens" and "Homo erectus" do.
void shortenFastaNames(Sequences& sequences) {
    std::unordered_set<std::string_view> seen;
    bool described = false;
    for (const Sequences::Row& row : sequences.rows) {
        const auto word = firstWord(row.name);
        described = described || word.size() < row.name.size();
        if (!seen.insert(word).second) {
            sequences.notes.emplace_back("Names are the whole lines after >, since their first words repeat.");
            return;
        }
    }
    for (Sequences::Row& row : sequences.rows) {
        row.name.resize(firstWord(row.name).size());
    }
    if (described) {
        sequences.notes.emplace_back("Each name is the first word after >, and the rest was taken for a description.");
    }
}

} // namespace

Sequences readFasta(const TextFile& file, const Job& job) {
    Sequences sequences{"FASTA"};
    Scanner scanner(file);
    Location location{file.name};
    for (scanner.skipRemarkLines(); !scanner.atEnd(); scanner.skipBlanks()) {
        job.throwIfCancelled();
        location.line = scanner.line();
        const std::string_view line = trimmed(scanner.until("\n"));
        if (line.starts_with('>')) {
            sequences.add(trimmed(line.substr(1)), location);
        } else if (!line.starts_with(';') && !line.starts_with('#') && !sequences.rows.empty()) {
            sequences.append(sequences.rows.back(), line, location);
        }
    }
    shortenFastaNames(sequences);
    return sequences;
}

} // namespace ramify
