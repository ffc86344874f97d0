#include "io/annotations.h"

#include "io/words.h"

#include <algorithm>
#include <array>

namespace ramify {
namespace {

/// The length of the first pair: up to a separator that is outside quotes and braces.
std::size_t pairLength(std::string_view text, char separator) {
    bool quoted = false;
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            quoted = !quoted;
        } else if (!quoted && (text[at] == '{' || text[at] == '}')) {
            depth += text[at] == '{' ? 1 : -1;
        } else if (!quoted && depth <= 0 && text[at] == separator) {
            return at;
        }
    }
    return text.size();
}

std::string_view unquoted(std::string_view text) {
    const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return quoted ? text.substr(1, text.size() - 2) : text;
}

/// Adds the pairs inside one comment: [&a=1,b={2,3}] as BEAST writes it, or [&&NHX:a=1:b=2].
void parseAnnotations(std::string_view comment, NodeId node, std::vector<Annotation>& annotations) {
    // The character after NHX is a colon by the standard, but some programs write a hyphen.
    const bool nhx = startsWithKeyword(comment, "&&nhx");
    if (nhx && comment.size() < 6) {
        return;
    }
    for (comment.remove_prefix(nhx ? 6 : 1); !comment.empty();) {
        const auto pair = comment.substr(0, pairLength(comment, nhx ? ':' : ','));
        if (const std::size_t equals = pair.find('='); equals != std::string_view::npos) {
            annotations.push_back(
                {node, unquoted(trimmed(pair.substr(0, equals))), unquoted(trimmed(pair.substr(equals + 1)))});
        }
        comment.remove_prefix(std::min(pair.size() + 1, comment.size()));
    }
}

} // namespace

void NodeComments::add(NodeId node, std::string_view comment) {
    if (comment.starts_with('&')) {
        m_comments.push_back({node, m_text.size(), comment.size()});
        m_text += comment;
    }
}

void NodeComments::numberInnerNodes(NodeId firstInner) {
    for (Comment& comment : m_comments) {
        comment.node = comment.node < 0 ? firstInner - 1 - comment.node : comment.node;
    }
}

std::vector<Annotation> NodeComments::annotations(NodeId first, NodeId last) const {
    std::vector<Annotation> all;
    for (const auto& [node, begin, size] : m_comments) {
        if (node >= first && node < last) {
            parseAnnotations(std::string_view(m_text).substr(begin, size), node, all);
        }
    }
    return all;
}

std::vector<AgeInterval> ageIntervals(const std::vector<Annotation>& annotations) {
    constexpr std::array keys{"height_95%_HPD", "CAheight_95%_HPD", "age_95%_HPD", "age_95%HPD", "95%HPD", "95%"};
    std::vector<AgeInterval> intervals;
    for (const auto& [node, key, value] : annotations) {
        if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
            continue;
        }
        if (const auto ends = splitAt(value, "{,}"); ends.size() == 2) {
            const auto low = toNumber(ends[0]);
            const auto high = toNumber(ends[1]);
            if (low && high) {
                intervals.push_back({node, *low, *high});
            }
        }
    }
    return intervals;
}

} // namespace ramify
