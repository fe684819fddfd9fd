#pragma once

#include "engine/scenario/values.hpp"

#include <algorithm>
#include <array>
#include <utility>

/// The types of values that are made of other values, or that choose between them.
namespace lockstep {

/// A thing that the user named, such as a gauge.
template <class T>
struct Named {
    std::string name;
    T value{};
};

/// The place of a name among things, or -1.
template <class T>
int place_of(std::string_view name, const std::vector<Named<T>>& things) {
    const auto found =
        std::find_if(things.begin(), things.end(), [&](const auto& thing) { return thing.name == name; });
    return found == things.end() ? -1 : int(found - things.begin());
}

template <class T>
std::vector<std::string> names_in(const std::vector<Named<T>>& things) {
    std::vector<std::string> names(things.size());
    std::transform(things.begin(), things.end(), names.begin(), [](const auto& thing) { return thing.name; });
    return names;
}

/// The place of `name` among `names`. Throws an InputError that calls what is missing a `kind`.
int require_name(const std::string& name, const std::vector<std::string>& names, const std::string& kind);

template <class T>
int require_name(const std::string& name, const std::vector<Named<T>>& things, const std::string& kind) {
    const int place = place_of(name, things);
    return place >= 0 ? place : require_name(name, names_in(things), kind);
}

/// Throws unless `node` is a list, and of `length` values if that is given.
void require_list(const Node& node, std::optional<std::size_t> length = std::nullopt);

inline bool is_refused_in_name(unsigned char letter) {
    return letter < ' ' || letter == '.' || letter == '/';
}

/// Reports a name that could not be part of a key's path or a result's name.
void check_name(const Node& entry, Reading& reading);

/// The place among `words` of a map's `type`, which is filled in with `fallback` if there is one.
std::size_t read_variant_word(Node& node, const std::vector<std::string>& words, const std::string& fallback,
                              Reading& reading);

/// A word that stands for one of the program's values.
template <class T>
Type<T> choice(const std::vector<std::pair<std::string, T>>& meanings) {
    Shape shape{Shape::Kind::word};
    for (const auto& meaning : meanings) {
        shape.words.push_back(meaning.first);
    }
    return {shape, [=](Node& node, T& value, Reading&) { value = meanings[read_word(node, shape.words)].second; }};
}

/// A value of `type`, or a word such as `none` or `auto` that stands for no value.
template <class T>
Type<std::optional<T>> or_word(const std::string& absent, const Type<T>& type) {
    return {{Shape::Kind::any_of, "", {}, {}, {word({absent}).shape, type.shape}},
            [absent, read = type.read](Node& node, std::optional<T>& value, Reading& reading) {
                value.reset();
                if (!is_word(node, absent)) {
                    read(node, value.emplace(), reading);
                }
            }};
}

/// A list of two values, such as a point or an interval.
template <class T>
Type<std::array<T, 2>> pair_of(const Type<T>& first, const Type<T>& second) {
    return {{Shape::Kind::tuple, "", {}, {}, {first.shape, second.shape}},
            [reads = std::array{first.read, second.read}](Node& node, std::array<T, 2>& values, Reading& reading) {
                require_list(node, 2);
                for (std::size_t index = 0; index < 2; ++index) {
                    Node& child = node.children[index];
                    reading.attempt(child, [&] { reads[index](child, values[index], reading); });
                }
            }};
}

template <class T>
Type<std::array<T, 2>> pair_of(const Type<T>& type) {
    return pair_of(type, type);
}

/// A list of so many values of one type.
template <std::size_t Length, class T>
Type<std::array<T, Length>> array_of_values(const Type<T>& type) {
    return {{Shape::Kind::tuple, "", {}, {}, Shapes(Length, type.shape)},
            [read = type.read](Node& node, std::array<T, Length>& values, Reading& reading) {
                require_list(node, Length);
                for (std::size_t index = 0; index < Length; ++index) {
                    reading.attempt(node.children[index], [&] { read(node.children[index], values[index], reading); });
                }
            }};
}

/// `[low, high]`, with high above low.
Type<std::array<double, 2>> interval(const std::string& unit, Range range = {});

template <class T>
Type<std::vector<T>> list_of(const Type<T>& type) {
    return {{Shape::Kind::list, "", {}, {}, {type.shape}},
            [read = type.read](Node& node, std::vector<T>& values, Reading& reading) {
                require_list(node);
                values.clear();
                for (Node& child : node.children) {
                    reading.attempt(child, [&] { read(child, values.emplace_back(), reading); });
                }
            }};
}

/// A list of values, or one alone.
template <class T>
Type<std::vector<T>> one_or_more(const Type<T>& type) {
    const auto list = list_of(type);
    return {{Shape::Kind::any_of, "", {}, {}, {type.shape, list.shape}},
            [list, read = type.read](Node& node, std::vector<T>& values, Reading& reading) {
                if (!node.is_list()) {
                    values.clear();
                    read(node, values.emplace_back(), reading);
                } else if (node.children.empty()) {
                    throw InputError("the list is empty");
                } else {
                    list.read(node, values, reading);
                }
            }};
}

/// A map from the user's names to values, in the order of the file.
template <class T>
Type<std::vector<Named<T>>> named(const Type<T>& type) {
    return {{Shape::Kind::named, "", {}, {}, {type.shape}},
            [read = type.read](Node& node, std::vector<Named<T>>& values, Reading& reading) {
                require_map(node, reading);
                for (Node& child : node.children) {
                    check_name(child, reading);
                    values.push_back({child.key});
                    reading.attempt(child, [&] { read(child, values.back().value, reading); });
                }
            }};
}

template <class Owner, class Tag>
struct Variant {
    std::string word;
    Tag tag;
    Keys<Owner> keys{};
};

/// A map whose `type` chooses which other keys it has.
template <class Owner, class Tag>
Type<Owner> variants(Tag Owner::*tag, std::vector<Variant<Owner, Tag>> choices, const std::string& fallback = {}) {
    Shape shape{Shape::Kind::variants};
    std::vector<Type<Owner>> sections;
    for (auto& variant : choices) {
        Key& type = variant.keys.add("type", tag, choice<Tag>({{variant.word, variant.tag}})).help("Which kind it is.");
        if (variant.word == fallback) {
            type.otherwise(fallback);
        }
        sections.push_back(variant.keys.section());
        shape.words.push_back(variant.word);
        shape.parts.push_back(sections.back().shape);
    }
    return {shape, [words = shape.words, sections, fallback](Node& node, Owner& owner, Reading& reading) {
                sections[read_variant_word(node, words, fallback, reading)].read(node, owner, reading);
            }};
}

/// A value that is written either alone or as a map.
template <class T, class ReadAlone>
Type<T> alone_or_map(const Shape& alone, const ReadAlone& read_alone, const Type<T>& map) {
    return {{Shape::Kind::any_of, alone.unit, {}, {}, {alone, map.shape}},
            [read_alone, map](Node& node, T& value, Reading& reading) {
                node.is_map() ? map.read(node, value, reading) : read_alone(node, value, reading);
            }};
}

} // namespace lockstep
