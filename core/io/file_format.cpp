#include "io/file_format.h"

#include "io/scanner.h"
#include "io/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace ramify {
namespace {

void refuseDocuments(const TextFile& file, std::string_view text) {
    constexpr std::array<std::array<std::string_view, 2>, 7> documents{{
        {"<!doctype html", "a saved web page (HTML). Download the file itself, often behind a link called Raw"},
        {"<html", "a saved web page (HTML). Download the file itself, often behind a link called Raw"},
        {"<?xml", "XML, which Ramify does not read. Export a tree as Newick or NEXUS, and a table as CSV"},
        {"<beast", "the input of a BEAST run (XML). Open the trees that the run wrote"},
        {"{\\rtf", "rich text (RTF). Save it as plain text"},
        {"%pdf", "a PDF document. Ramify needs the data files themselves"},
        {"version https://git-lfs", "only a Git LFS pointer. Download the file itself"},
    }};
    for (const auto& [start, description] : documents) {
        if (startsWithKeyword(text, start)) {
            throw InputError({file.name}, fmt::format("is {}.", description));
        }
    }
}

bool isCount(std::string_view word) {
    return word.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A tree may have a name in front, as ape writes it; a table's cell may have brackets too.
bool beginsWithTree(std::string_view text) {
    const std::size_t bracket = text.find_first_of("(\n\t,;");
    if (bracket == std::string_view::npos || text[bracket] != '(') {
        return false;
    }
    const auto line = trimmed(text.substr(bracket, text.find('\n') - bracket));
    const bool endsTree = line.ends_with(';') && !line.ends_with(";;") && line.find(',') < line.rfind(')');
    return bracket == 0 || line.starts_with("((") || endsTree;
}

} // namespace

TextFormat recogniseFormat(const TextFile& file) {
    Scanner scanner(file);
    scanner.skipBlanks();
    refuseDocuments(file, scanner.rest());
    scanner.skipBlanksAndComments();
    if (startsWithKeyword(scanner.rest(), "#nexus") || startsWithKeyword(scanner.rest(), "begin trees;") ||
        startsWithKeyword(scanner.rest(), "begin taxa;")) {
        return TextFormat::Nexus;
    }
    scanner.skipRemarkLines();
    if (scanner.peek() == '>') {
        return TextFormat::Fasta;
    }
    if (beginsWithTree(scanner.rest())) {
        return TextFormat::Newick;
    }
    const auto words = splitAt(scanner.until("\n").substr(0, 1000), " \t");
    const bool counts = !words.empty() && isCount(words[0]) && (words.size() == 1 || isCount(words[1]));
    counts ? scanner.skipBlanksAndComments() : scanner.skipBlanks();
    if (counts && beginsWithTree(scanner.rest())) {
        return TextFormat::Newick;
    }
    // Its first line holds two counts, and a sequence follows: a table of numbered tips has no letters to show.
    const auto second = scanner.until("\n");
    if (counts && words.size() > 1 && second.find_first_not_of("0123456789 \t") != std::string_view::npos) {
        return TextFormat::Phylip;
    }
    const auto lastCell = trimmed(second.substr(std::min(second.find("\t("), second.size())));
    return lastCell.find(':') != std::string_view::npos && isCount(second.substr(0, second.find('\t')))
               ? TextFormat::TreeTrace
               : TextFormat::Table;
}

} // namespace ramify
