#pragma once

#include "figures/figure.h"

#include <set>
#include <string>
#include <variant>
#include <vector>

namespace ramify {

using TextRows = std::vector<std::vector<std::string>>;

struct Paragraph {
    enum class Tone { Lead, Plain, Note, Warning };

    std::string text;
    Tone tone = Tone::Plain;
};

/// A topic and its text in each row.
struct Facts {
    TextRows rows;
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
};

using Block = std::variant<Paragraph, Facts, ResultTable, Figure>;

struct Section {
    /// Decides the page of the window that shows it.
    enum class Topic { Result, Comparison, Checks, Data };

    Topic topic = Topic::Result;
    std::string title{};
    std::vector<Block> blocks{};
};

/// A result as it is presented: the window shows the same document that the report holds. All its text is plain.
struct Document {
    std::string title{};
    std::vector<Section> sections{};

    bool covers(Section::Topic topic) const;
};

/// Every digit, with R's names for the values that are not finite.
std::string exactNumber(double value);

std::string csvText(const ResultTable& table);

} // namespace ramify
