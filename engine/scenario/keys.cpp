#include "engine/scenario/keys.hpp"

#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace lockstep {

Key::Key(std::string name, Shape shape, Reader read) : shape_(std::move(shape)), read_(std::move(read)) {
    shape_.name = std::move(name);
}

Key& Key::otherwise(std::string yaml) {
    shape_.fallback = std::move(yaml);
    return optional();
}

Key& Key::optional() {
    shape_.required = false;
    return *this;
}

Key& Key::without_default() {
    shape_.fallback.reset();
    return optional();
}

Key& Key::required() {
    shape_.required = true;
    return *this;
}

Key& Key::help(std::string text) {
    shape_.help = std::move(text);
    return *this;
}

Key Key::through(std::function<void*(void*)> part_of) const {
    return {shape_.name, shape_,
            [read = read_, part_of = std::move(part_of)](Node& node, void* owner, Reading& reading) {
                read(node, part_of(owner), reading);
            }};
}

void Key::read(Node& map, void* owner, Reading& reading) const {
    const Place& place = map.key_place.source ? map.key_place : map.place;
    Node* node = map.find(shape_.name);
    if (node == nullptr && shape_.fallback) {
        node = &map.set(shape_.name, made_value(*shape_.fallback, place));
    }
    if (node != nullptr) {
        reading.attempt(*node, [&] { read_(*node, owner, reading); });
    } else if (shape_.required) {
        const std::string path = map.path.empty() ? shape_.name : map.path + "." + shape_.name;
        reading.error({place, path, "this key is missing", fmt::format("add \"{}\": {}", shape_.name, shape_.help)});
    }
}

void require_map(Node& node, Reading& reading) {
    if (node.is_null()) {
        node.kind = Node::Kind::map;
    }
    if (!node.is_map()) {
        throw InputError("expected a map of keys and values, found " + node.described());
    }
    std::map<std::string_view, int> first_lines;
    for (const Node& child : node.children) {
        const auto [earlier, is_new] = first_lines.emplace(child.key, child.key_place.line + 1);
        if (!is_new) {
            reading.error({child.key_place, child.path, "duplicate key",
                           fmt::format("it is given on line {} too", earlier->second)});
        }
    }
}

void report_unknown_keys(const Node& map, const std::vector<std::string>& known, Reading& reading) {
    for (const Node& child : map.children) {
        if (std::find(known.begin(), known.end(), child.key) == known.end()) {
            reading.error(
                {child.key_place, child.path, "unknown key " + in_quotes(child.key), suggestion(child.key, known)});
        }
    }
}

Shape section_shape(const std::deque<Key>& keys) {
    Shape shape{Shape::Kind::section};
    for (const Key& key : keys) {
        shape.parts.push_back(key.shape());
    }
    return shape;
}

void read_section(const std::deque<Key>& keys, Node& node, void* owner, Reading& reading) {
    require_map(node, reading);
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const Key& key : keys) {
        names.push_back(key.shape().name);
    }
    report_unknown_keys(node, names, reading);
    for (const Key& key : keys) {
        key.read(node, owner, reading);
    }
}

} // namespace lockstep
