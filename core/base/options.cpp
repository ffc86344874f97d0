#include "base/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ramify {
namespace {

Option::Words wordIfAny(const std::string& word) {
    return word.empty() ? Option::Words() : Option::Words{word};
}

std::vector<std::string> itemsOfAll(const Option::Words& words) {
    std::vector<std::string> items;
    for (const std::string& word : words) {
        std::ranges::copy_if(Options::itemsOf(word), std::back_inserter(items),
                             [](const std::string& item) { return !item.empty(); });
    }
    return items;
}

template <typename Value>
Option pairsOption(const Options::Names& names, std::map<std::string, Value>& setting,
                   const std::function<Value(const std::string&)>& valueOf) {
    const auto get = [&setting] {
        std::vector<std::string> items;
        items.reserve(setting.size());
        for (const auto& [key, value] : setting) {
            items.push_back(fmt::format("{}={}", key, value));
        }
        return wordIfAny(Options::listOf(items));
    };
    const auto set = [&setting, names, valueOf](const Option::Words& words) {
        for (const std::string& item : itemsOfAll(words)) {
            const std::size_t equals = item.rfind('=');
            if (equals == std::string::npos || equals == 0 || equals + 1 == item.size()) {
                throw UsageError(fmt::format("--{} takes {}, and '{}' is no such pair", names.name, names.value, item));
            }
            const std::string key = item.substr(0, item.find_last_not_of(' ', equals - 1) + 1);
            if (!setting.emplace(key, valueOf(item.substr(item.find_first_not_of(' ', equals + 1)))).second) {
                throw UsageError(fmt::format("--{} names '{}' twice", names.name, key));
            }
        }
    };
    return {names.name, names.value, names.help, Option::Arity::Repeated, get, set};
}

} // namespace

void Options::add(const Names& names, std::function<std::string()> get, std::function<void(const std::string&)> set) {
    add({names.name, names.value, names.help, Option::Arity::One, [get = std::move(get)] { return wordIfAny(get()); },
         [set = std::move(set)](const Option::Words& words) { set(words.front()); }});
}

void Options::add(const Names& names, bool& setting, bool given) {
    add({names.name, "", names.help, Option::Arity::Flag,
         [&setting, given] { return Option::Words(setting == given ? 1 : 0); },
         [&setting, given](const Option::Words&) { setting = given; }});
}

void Options::add(const Names& names, std::string& setting) {
    add(
        names, [&setting] { return setting; }, [&setting](const std::string& word) { setting = word; });
}

void Options::add(const Names& names, std::filesystem::path& setting) {
    add(
        names, [&setting] { return setting.string(); },
        [&setting, name = names.name](const std::string& word) {
            if (word.empty()) {
                throw UsageError(fmt::format("--{} must name a file", name));
            }
            setting = word;
        });
    m_options.back().namesFiles = true;
}

void Options::add(const Names& names, std::vector<std::filesystem::path>& setting) {
    add({names.name, names.value, names.help, Option::Arity::Files,
         [&setting] {
             Option::Words words(setting.size());
             std::ranges::transform(setting, words.begin(),
                                    [](const std::filesystem::path& path) { return path.string(); });
             return words;
         },
         [&setting](const Option::Words& words) { setting.insert(setting.end(), words.begin(), words.end()); }, true});
}

void Options::add(const Names& names, std::vector<std::string>& setting, Option::Arity arity) {
    add({names.name, names.value, names.help, arity, [&setting] { return wordIfAny(listOf(setting)); },
         [&setting](const Option::Words& words) { setting = itemsOfAll(words); }});
}

void Options::add(const Names& names, std::vector<double>& setting) {
    add(
        names, [&setting] { return fmt::to_string(fmt::join(setting, ",")); },
        [&setting, name = names.name](const std::string& word) {
            for (const std::string& item : itemsOf(word)) {
                setting.push_back(numberOf(item, name));
            }
        });
}

void Options::add(const Names& names, std::map<std::string, std::string>& setting) {
    add(pairsOption<std::string>(names, setting, std::identity()));
}

void Options::add(const Names& names, std::map<std::string, double>& setting) {
    add(pairsOption<double>(names, setting,
                            [name = names.name](const std::string& word) { return numberOf(word, name); }));
}

void Options::add(const Names& names, std::optional<Range>& setting) {
    add(
        names, [&setting] { return setting ? fmt::format("{},{}", setting->low, setting->high) : ""; },
        [&setting, name = names.name](const std::string& word) {
            const std::vector<std::string> ends = itemsOf(word);
            if (ends.size() > 2) {
                throw UsageError(fmt::format("--{} takes LOW,HIGH or one number", name));
            }
            setting = {numberOf(ends.front(), name), numberOf(ends.back(), name)};
        });
}

void Options::add(const Names& names, std::uint64_t& setting, std::uint64_t least, std::uint64_t most) {
    add(
        names, [&setting] { return std::to_string(setting); },
        [&setting, name = names.name, least, most](const std::string& word) {
            setting = countOf(word, name, least, most);
        });
}

void Options::add(const Names& names, std::optional<double>& setting, bool (*allows)(double), const char* allowed) {
    add(
        names, [&setting] { return setting ? fmt::to_string(*setting) : ""; },
        [&setting, name = names.name, allows, allowed](const std::string& word) {
            if (!allows(setting.emplace(numberOf(word, name)))) {
                throw UsageError(fmt::format("--{} takes {}", name, allowed));
            }
        });
}

std::size_t Options::placeAmong(std::span<const std::string_view> words, const std::string& word, const char* option) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
        throw UsageError(
            fmt::format("--{} takes one of {}, and '{}' is none of them", option, fmt::join(words, ", "), word));
    }
    return found - words.begin();
}

std::uint64_t Options::countOf(const std::string& word, const char* option, std::uint64_t least, std::uint64_t most) {
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
    if (error != std::errc() || end != word.data() + word.size() || count < least || count > most) {
        throw UsageError(fmt::format("--{} takes a whole number of at least {}{}", option, least,
                                     most < INT64_MAX ? fmt::format(" and at most {}", most) : ""));
    }
    return count;
}

double Options::numberOf(const std::string& word, const std::string& option) {
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(number)) {
        throw UsageError(fmt::format("--{} takes numbers, and '{}' is not one", option, word));
    }
    return number;
}

std::vector<std::string> Options::itemsOf(const std::string& word) {
    std::vector<std::string> items(1);
    for (const char letter : word) {
        if (letter != ',') {
            items.back() += letter;
        } else if (items.back().ends_with('\\')) {
            items.back().back() = ',';
        } else {
            items.emplace_back();
        }
    }
    for (std::string& item : items) {
        item.erase(item.find_last_not_of(" \t") + 1).erase(0, item.find_first_not_of(" \t"));
    }
    return items;
}

std::string Options::listOf(const std::vector<std::string>& items) {
    std::string word;
    for (const std::string& item : items) {
        word += word.empty() ? "" : ",";
        for (const char letter : item) {
            word.append(letter == ',' ? "\\" : "").push_back(letter);
        }
    }
    return word;
}

} // namespace ramify
