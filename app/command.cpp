#include "command.h"

#include "io/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ramify {
namespace {

std::vector<Command>& registeredCommands() {
    static std::vector<Command> registered;
    return registered;
}

} // namespace

std::vector<std::string> commaItems(const std::string& text) {
    std::vector<std::string> items;
    std::string item;
    for (const char c : text + ',') {
        if (c != ',') {
            item += c;
        } else if (item.ends_with('\\')) {
            item.back() = ',';
        } else {
            items.emplace_back(trimmed(item));
            item.clear();
        }
    }
    return items;
}

std::vector<std::string> Arguments::list(const std::string& option) const {
    return has(option) ? commaItems(get<std::string>(option)) : std::vector<std::string>();
}

std::vector<std::string> Arguments::repeatedList(const std::string& option) const {
    std::vector<std::string> all;
    for (const std::string& value : get<std::vector<std::string>>(option)) {
        const std::vector<std::string> items = commaItems(value);
        all.insert(all.end(), items.begin(), items.end());
    }
    std::erase(all, "");
    return all;
}

std::vector<double> Arguments::numbers(const std::string& option) const {
    std::vector<double> numbers;
    for (const std::string& item : list(option)) {
        numbers.push_back(parseNumber(item, option));
    }
    return numbers;
}

std::optional<Range> Arguments::range(const std::string& option) const {
    const std::vector<double> ends = numbers(option);
    if (ends.size() > 2) {
        throw UsageError(fmt::format("--{} takes LOW,HIGH or one number", option));
    }
    return ends.empty() ? std::nullopt : std::optional(Range{ends.front(), ends.back()});
}

std::vector<std::filesystem::path> Arguments::paths(const std::string& option) const {
    const auto names = get<std::vector<std::string>>(option);
    return {names.begin(), names.end()};
}

std::vector<std::filesystem::path> Arguments::operands() const {
    std::vector<std::filesystem::path> files = paths("more");
    files.insert(files.begin(), operand());
    return files;
}

std::size_t Arguments::placeAmong(const std::string& option, std::span<const std::string_view> names) const {
    const auto found = std::find(names.begin(), names.end(), get<std::string>(option));
    if (found == names.end()) {
        throw UsageError(fmt::format("--{} takes one of {}", option, fmt::join(names, ", ")));
    }
    return found - names.begin();
}

void Arguments::refuse(std::initializer_list<const char*> options, std::string_view reason) const {
    for (const char* option : options) {
        if (has(option)) {
            throw UsageError(fmt::format("--{} {}", option, reason));
        }
    }
}

std::size_t Arguments::count(const std::string& option, long least) const {
    const long value = get<long>(option);
    if (value < least) {
        throw UsageError(fmt::format("--{} must be at least {}", option, least));
    }
    return value;
}

bool registerCommand(Command command) {
    auto& registered = registeredCommands();
    const auto later = std::find_if(registered.begin(), registered.end(),
                                    [&](const Command& other) { return other.name > command.name; });
    registered.insert(later, std::move(command));
    return true;
}

const std::vector<Command>& commands() {
    return registeredCommands();
}

void addCommonOptions(po::options_description& options) {
    auto add = options.add_options();
    add("json", "print one JSON object");
    add("seed", countValue(1), "the same seed gives the same result");
    add("threads", countValue(0), "0 uses every core");
    add("help,h", "print this help");
}

po::typed_value<std::string>* textValue(const char* name) {
    return po::value<std::string>()->value_name(name);
}

po::typed_value<std::vector<std::string>>* filesValue(const char* name) {
    return po::value<std::vector<std::string>>()->multitoken()->value_name(name);
}

po::typed_value<long>* countValue(std::size_t byDefault) {
    return po::value<long>()->default_value(static_cast<long>(byDefault))->value_name("N");
}

double parseNumber(const std::string& text, const std::string& option) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) {
        throw UsageError(fmt::format("--{} takes numbers, and '{}' is not one", option, text));
    }
    return number;
}

} // namespace ramify
