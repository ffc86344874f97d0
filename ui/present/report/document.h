#pragma once

#include "base/checksum.h"
#include "base/fields.h"
#include "base/remark.h"
#include "io/table_writer.h"
#include "present/figures/figure.h"

#include <filesystem>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace ramify {

using TextRows = std::vector<std::vector<std::string>>;

struct Paragraph {
    /// A command is set in a fixed-width font, to be copied.
    enum class Tone { Lead, Plain, Note, Warning, Command };

    std::string text;
    Tone tone = Tone::Plain;
    /// This says what to do about a warning.
    std::string advice{};

    RAMIFY_FIELDS(text, tone, advice)
};

/// A topic and its text in each row.
struct Facts {
    TextRows rows;

    RAMIFY_FIELDS(rows)
};

struct ResultTable {
    /// The stem of its file.
    std::string name{};
    std::string title{};
    std::string caption{};
    /// Rounded for reading. The first row is the header.
    TextRows shown{};
    /// For the CSV file, with every digit and the names that scripts rely on. Empty to write `shown`.
    TextRows exact{};
    /// The rows of `shown` that stand out.
    std::set<std::size_t> marked{};

    RAMIFY_FIELDS(name, title, caption, shown, exact, marked)
};

using Block = std::variant<Paragraph, Facts, ResultTable, Figure>;

struct Section {
    /// Decides the page of the window that shows it.
    enum class Topic { Result, Comparison, Checks, Data };

    Topic topic = Topic::Result;
    std::string title{};
    std::vector<Block> blocks{};

    void add(const Notes& notes, Interface interface);
    void add(const Warnings& warnings, Interface interface);

    RAMIFY_FIELDS(topic, title, blocks)
};

/// What a reader needs to cite a result and to repeat it. Reports close with it, and leave out what is empty.
struct Provenance {
    /// Whole references.
    std::vector<std::string> citations{};
    TextRows versions{};
    std::vector<InputFile> inputs{};
    /// Quoted for a POSIX shell.
    std::string command{};

    RAMIFY_FIELDS(citations, versions, inputs, command)
};

/// A result as it is presented: the window shows the same document that the report holds. All its text is plain.
struct Document {
    std::string title{};
    std::vector<Section> sections{};
    Provenance provenance{};

    bool covers(Section::Topic topic) const;

    RAMIFY_FIELDS(title, sections, provenance)
};

/// The document's own sections, then those of its provenance.
std::vector<Section> reportSections(const Document& document);

std::string csvText(const ResultTable& table);

} // namespace ramify
