#pragma once

#include "engine/scenario/reading.hpp"
#include "engine/scenario/shape.hpp"

#include <algorithm>
#include <deque>
#include <optional>

namespace lockstep {

/// How a value of the scenario becomes a T. `read` throws an InputError, or tells the Reading of several.
template <class T>
struct Type {
    Shape shape;
    std::function<void(Node&, T&, Reading&)> read;
};

/// One declared key of a map.
class Key {
public:
    using Reader = std::function<void(Node&, void* owner, Reading&)>;

    Key(std::string name, Shape shape, Reader read);

    /// The default, as YAML.
    Key& otherwise(std::string yaml);
    Key& optional();
    Key& without_default();
    Key& required();
    Key& help(std::string text);

    /// The same key for an owner that holds this key's owner.
    [[nodiscard]] Key through(std::function<void*(void*)> part_of) const;

    [[nodiscard]] const Shape& shape() const { return shape_; }
    void read(Node& map, void* owner, Reading& reading) const;

private:
    Shape shape_;
    Reader read_;
};

/// Makes `node` a map if it is empty, and reports keys that are given twice.
void require_map(Node& node, Reading& reading);

/// Reports each key of `map` that is not one of `known`.
void report_unknown_keys(const Node& map, const std::vector<std::string>& known, Reading& reading);

Shape section_shape(const std::deque<Key>& keys);
void read_section(const std::deque<Key>& keys, Node& node, void* owner, Reading& reading);

/// The keys of a map, and the members of `Owner` that they fill.
template <class Owner>
class Keys {
public:
    template <class T>
    Key& add(std::string name, T Owner::*member, const Type<T>& type) {
        return keys_.emplace_back(std::move(name), type.shape,
                                  [member, read = type.read](Node& node, void* owner, Reading& reading) {
                                      read(node, static_cast<Owner*>(owner)->*member, reading);
                                  });
    }

    /// A key that may be left out.
    template <class T>
    Key& add(std::string name, std::optional<T> Owner::*member, const Type<T>& type) {
        const auto read = [inner = type.read](Node& node, std::optional<T>& value, Reading& reading) {
            inner(node, value.emplace(), reading);
        };
        return add(std::move(name), member, Type<std::optional<T>>{type.shape, read}).optional();
    }

    /// A key whose value goes into `Owner` as a whole, such as a map of further keys.
    Key& add(std::string name, const Type<Owner>& type) {
        return keys_.emplace_back(std::move(name), type.shape,
                                  [read = type.read](Node& node, void* owner, Reading& reading) {
                                      read(node, *static_cast<Owner*>(owner), reading);
                                  });
    }

    /// Adds the keys of a member beside these, with no map of their own.
    template <class Part>
    void include(std::optional<Part> Owner::*member, const Keys<Part>& part) {
        for (const Key& key : part.keys_) {
            keys_.push_back(key.through([member](void* owner) -> void* {
                auto& value = static_cast<Owner*>(owner)->*member;
                return value ? &*value : &value.emplace();
            }));
        }
    }

    /// Adds the keys of a member that is always there.
    template <class Part>
    void include(Part Owner::*member, const Keys<Part>& part) {
        for (const Key& key : part.keys_) {
            keys_.push_back(
                key.through([member](void* owner) -> void* { return &(static_cast<Owner*>(owner)->*member); }));
        }
    }

    /// The type of a map with these keys.
    [[nodiscard]] Type<Owner> section() const {
        return {section_shape(keys_),
                [keys = std::make_shared<const std::deque<Key>>(keys_)](Node& node, Owner& owner, Reading& reading) {
                    read_section(*keys, node, &owner, reading);
                }};
    }

    /// The same keys, with none required and none filled in: for a map that changes what has been read before.
    [[nodiscard]] Keys optional() const {
        Keys copy = *this;
        for (Key& key : copy.keys_) {
            key.without_default();
        }
        return copy;
    }

    [[nodiscard]] Keys without(const std::vector<std::string>& names) const {
        Keys rest = *this;
        std::erase_if(rest.keys_,
                      [&](const Key& key) { return std::count(names.begin(), names.end(), key.shape().name) > 0; });
        return rest;
    }

    /// Reads these keys of a map ahead of the others, whose declaration depends on them.
    void read_among_others(Node& map, Owner& owner, Reading& reading) const {
        for (const Key& key : keys_) {
            key.read(map, &owner, reading);
        }
    }

private:
    template <class>
    friend class Keys;

    std::deque<Key> keys_;
};

} // namespace lockstep
