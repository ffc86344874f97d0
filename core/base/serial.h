#pragma once

#include "base/fields.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

namespace ramify {

/// This is the one way in which values are stored, as CBOR or as JSON, and without loss.
///
/// A struct takes part through RAMIFY_FIELDS, and a field that a file lacks keeps its default. A class with an
/// invariant gives a plain value from stored(), and is made again by its static restored().
using Stored = nlohmann::json;

/// What was read is not what Ramify writes. The message completes "it has ...".
class MalformedValue : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

void requireWellFormed(bool holds, const char* what);

std::string cborOf(const Stored& stored);
/// Both throw MalformedValue.
Stored parseCbor(std::string_view bytes);
Stored parseJson(std::string_view text);

/// The keys for the names that RAMIFY_FIELDS was given.
std::vector<std::string> fieldKeys(std::string_view names);

template <typename Value, template <typename...> typename Template>
inline constexpr bool isInstance = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool isInstance<Template<Arguments...>, Template> = true;

/// A type of another library takes part through a specialisation with the same two functions.
template <typename Value>
struct StoredForm {};

template <typename Value>
requires requires(const Value& value) {
    value.stored();
}
struct StoredForm<Value> {
    static auto stored(const Value& value) { return value.stored(); }
    static Value restored(auto plain) { return Value::restored(std::move(plain)); }
};

/// Calls `visit` with the key and the value of each field.
template <typename Struct>
void forEachField(Struct& value, const auto& visit) {
    static const std::vector<std::string> keys = fieldKeys(Struct::fieldNames);
    auto key = keys.begin();
    std::apply([&](auto&... members) { (visit(*key++, members), ...); }, value.fields());
}

template <typename Value>
Stored store(const Value& value) {
    if constexpr (requires { StoredForm<Value>::stored(value); }) {
        return store(StoredForm<Value>::stored(value));
    } else if constexpr (std::floating_point<Value>) {
        // JSON has no infinity or NaN.
        return std::isfinite(value) ? Stored(value) : Stored(std::to_string(value));
    } else if constexpr (std::integral<Value> || std::is_enum_v<Value> || std::same_as<Value, std::string>) {
        return value;
    } else if constexpr (std::same_as<Value, std::filesystem::path>) {
        return value.generic_string();
    } else if constexpr (isInstance<Value, std::optional> || isInstance<Value, std::shared_ptr>) {
        return value ? store(*value) : Stored();
    } else if constexpr (isInstance<Value, std::variant>) {
        return Stored::array({value.index(), std::visit([](const auto& held) { return store(held); }, value)});
    } else if constexpr (isInstance<Value, std::pair>) {
        return Stored::array({store(value.first), store(value.second)});
    } else if constexpr (requires { Value::fieldNames; }) {
        Stored fields = Stored::object();
        forEachField(value, [&](const std::string& key, const auto& member) { fields[key] = store(member); });
        return fields;
    } else {
        Stored items = Stored::array();
        for (const typename Value::value_type& item : value) {
            items.push_back(store(item));
        }
        return items;
    }
}

/// Throws MalformedValue.
template <typename Value>
Value restore(const Stored& stored);

template <typename Variant, std::size_t... Index>
Variant restoreVariant(std::size_t held, const Stored& stored, std::index_sequence<Index...> /*alternatives*/) {
    requireWellFormed(held < sizeof...(Index), "a part of an unknown kind");
    Variant variant;
    ((held == Index ? void(variant = restore<std::variant_alternative_t<Index, Variant>>(stored)) : void()), ...);
    return variant;
}

template <typename Value>
Value restore(const Stored& stored) {
    if constexpr (requires(const Value& value) { StoredForm<Value>::stored(value); }) {
        return StoredForm<Value>::restored(restore<decltype(StoredForm<Value>::stored(std::declval<Value>()))>(stored));
    } else if constexpr (std::floating_point<Value>) {
        requireWellFormed(stored.is_number() || stored.is_string(), "a missing number");
        return stored.is_number() ? stored.get<Value>() : std::strtod(stored.get<std::string>().c_str(), nullptr);
    } else if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
        requireWellFormed(std::same_as<Value, bool> ? stored.is_boolean() : stored.is_number_integer(),
                          "a missing choice");
        return stored.get<Value>();
    } else if constexpr (std::same_as<Value, std::string> || std::same_as<Value, std::filesystem::path>) {
        requireWellFormed(stored.is_string() || stored.is_binary(), "a missing text");
        return stored.is_string() ? stored.get<std::string>()
                                  : std::string(stored.get_binary().begin(), stored.get_binary().end());
    } else if constexpr (isInstance<Value, std::optional>) {
        return stored.is_null() ? Value() : restore<typename Value::value_type>(stored);
    } else if constexpr (isInstance<Value, std::shared_ptr>) {
        using Held = std::remove_const_t<typename Value::element_type>;
        return stored.is_null() ? Value() : std::make_shared<Held>(restore<Held>(stored));
    } else if constexpr (isInstance<Value, std::variant>) {
        requireWellFormed(stored.is_array() && stored.size() == 2, "a missing part");
        return restoreVariant<Value>(restore<std::size_t>(stored[0]), stored[1],
                                     std::make_index_sequence<std::variant_size_v<Value>>());
    } else if constexpr (isInstance<Value, std::pair>) {
        requireWellFormed(stored.is_array() && stored.size() == 2, "a missing pair");
        return {restore<std::remove_const_t<typename Value::first_type>>(stored[0]),
                restore<typename Value::second_type>(stored[1])};
    } else if constexpr (requires { Value::fieldNames; }) {
        requireWellFormed(stored.is_object(), "a missing part");
        Value value{};
        forEachField(value, [&]<typename Member>(const std::string& key, Member& member) {
            if (const auto found = stored.find(key); found != stored.end()) {
                member = restore<Member>(*found);
            }
        });
        return value;
    } else {
        requireWellFormed(stored.is_array(), "a missing list");
        Value items{};
        if constexpr (requires { std::tuple_size<Value>::value; }) {
            requireWellFormed(stored.size() == items.size(), "a list of the wrong length");
            std::ranges::transform(stored, items.begin(), restore<typename Value::value_type>);
        } else {
            for (const Stored& item : stored) {
                items.insert(items.end(), restore<typename Value::value_type>(item));
            }
        }
        return items;
    }
}

} // namespace ramify
