#include "command.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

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

std::vector<std::string> Arguments::list(const std::string& option) const {
    std::vector<std::string> items;
    if (has(option)) {
        boost::split(items, get<std::string>(option), boost::is_any_of(","));
    }
    for (std::string& item : items) {
        boost::trim(item);
    }
    return items;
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

po::typed_value<std::string>* textValue(const char* name) {
    return po::value<std::string>()->value_name(name);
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
