#include "engine/scenario/document.hpp"

#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <utility>

namespace lockstep {
namespace {

constexpr const char* no_key_to_remove = "the scenario has no such key to remove";

std::string path_below(const std::string& parent, const std::string& name) {
    return parent.empty() ? name : parent + "." + name;
}

void move_to(Node& node, const Place& place) {
    node.place = {place.source, place.line, place.column + node.place.column};
    node.key_place = {place.source, place.line, place.column + node.key_place.column};
    for (Node& child : node.children) {
        move_to(child, place);
    }
}

/// A formula is taken as it stands, so that it needs no YAML quotes inside the shell's.
Node override_value(const std::string& text, const Place& place) {
    Node value = text.starts_with('=') ? Node::scalar(text) : parse_yaml({place.source->name, text});
    move_to(value, place);
    return value;
}

/// The child called `name`, which is added to a map that lacks it.
Node& child_to_set(Node& parent, const std::string& name, const Place& place) {
    if (Node* child = parent.find(name)) {
        return *child;
    }
    if (parent.is_list()) {
        throw InputError(
            fmt::format("{} is a list of {} values, numbered from 0", parent.path, parent.children.size()));
    }
    parent.kind = Node::Kind::map;
    Node added;
    added.place = place;
    return parent.set(name, added);
}

/// The first name of a path. The keys of a sweep or a scan are paths themselves, so a key may take several names.
std::string first_key(const Node& parent, const std::string& path) {
    for (const Node& child : parent.children) {
        if (child.key.find('.') != std::string::npos && is_at_or_below(path, child.key)) {
            return child.key;
        }
    }
    return path.substr(0, path.find('.'));
}

} // namespace

const Node* Node::find(std::string_view name) const {
    if (is_list()) {
        std::size_t index = 0;
        const auto [end, error] = std::from_chars(name.begin(), name.end(), index);
        return error == std::errc() && end == name.end() && index < children.size() ? &children[index] : nullptr;
    }
    const auto found = std::find_if(children.begin(), children.end(), [&](const Node& c) { return c.key == name; });
    return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) {
    return const_cast<Node*>(std::as_const(*this).find(name));
}

const Node& Node::nearest(std::string_view dotted_path) const {
    const std::string name = first_key(*this, std::string(dotted_path));
    const Node* child = find(name);
    if (child == nullptr) {
        return *this;
    }
    return name.size() < dotted_path.size() ? child->nearest(dotted_path.substr(name.size() + 1)) : *child;
}

Node& Node::nearest(std::string_view dotted_path) {
    return const_cast<Node&>(std::as_const(*this).nearest(dotted_path));
}

Node& Node::set(const std::string& name, Node value) {
    value.key = name;
    value.key_place = value.place;
    value.set_path(path_below(path, name));
    Node* earlier = find(name);
    return (earlier != nullptr ? *earlier : children.emplace_back()) = std::move(value);
}

void Node::erase(std::string_view name) {
    std::erase_if(children, [&](const Node& child) { return child.key == name; });
}

void Node::set_path(std::string new_path) {
    path = std::move(new_path);
    for (std::size_t index = 0; index < children.size(); ++index) {
        children[index].set_path(path_below(path, is_list() ? std::to_string(index) : children[index].key));
    }
}

std::string Node::described() const {
    if (is_scalar()) {
        return in_quotes(text);
    }
    if (is_list()) {
        return fmt::format("a list of {}", children.size());
    }
    return is_map() ? "a map" : "nothing";
}

Node Node::scalar(std::string text, Place place) {
    Node node;
    node.kind = Kind::scalar;
    node.text = std::move(text);
    node.place = std::move(place);
    return node;
}

std::string path_of_override(const std::string& assignment) {
    return std::string(trimmed(assignment.substr(0, assignment.find('='))));
}

bool is_at_or_below(const std::string& path, const std::string& ancestor) {
    return path.starts_with(ancestor) && (path.size() == ancestor.size() || path[ancestor.size()] == '.');
}

void put_value(Node& root, const std::string& path, Node value, const Place& key_place) {
    const std::string key = first_key(root, path);
    if (value.is_null() && root.find(key) == nullptr) {
        return;
    }
    Node& target = child_to_set(root, key, key_place);
    if (key.size() < path.size()) {
        put_value(target, path.substr(key.size() + 1), std::move(value), key_place);
    } else if (value.is_null() && root.is_map()) {
        root.erase(key);
    } else {
        value.overridden = target.overridden.empty() ? target.text : target.overridden;
        value.was_set = true;
        value.key = target.key;
        value.key_place = key_place;
        value.set_path(target.path);
        target = std::move(value);
    }
}

void require_known_parameter(const Node& root, const std::string& path) {
    const auto names = split(path, '.');
    if (names.size() < 2 || names[0] != "parameters") {
        return;
    }
    std::vector<std::string> known;
    if (const Node* parameters = root.find("parameters")) {
        for (const Node& parameter : parameters->children) {
            known.push_back(parameter.key);
        }
    }
    if (std::find(known.begin(), known.end(), names[1]) == known.end()) {
        throw InputError("the scenario has no parameter " + in_quotes(names[1]), suggestion(names[1], known));
    }
}

void apply_override(Node& root, const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string path = path_of_override(assignment);
    const auto names = split(path, '.');
    if (equals == std::string::npos || std::find(names.begin(), names.end(), "") != names.end()) {
        throw InputError(fmt::format("--set {}: expected KEY=VALUE, as in --set \"time.end=20 s\"", assignment));
    }
    const auto source = std::make_shared<const Source>(Source{"--set", assignment});
    Node value = override_value(std::string(trimmed(assignment.substr(equals + 1))), {source, 0, int(equals) + 1});
    try {
        require_known_parameter(root, path);
        if (const bool has_key = root.nearest(path).path == path; value.is_null() && path.starts_with("model.")) {
            root.removals.push_back({path, has_key});
            if (!has_key) {
                return;
            }
        } else if (value.is_null() && !has_key) {
            throw InputError(no_key_to_remove);
        }
        put_value(root, path, std::move(value), {source});
    } catch (const InputError& error) {
        throw InputError(fmt::format("--set {}: {}", assignment, error.what()), error.hint());
    }
}

void require_removals_found(const Node& root) {
    for (const Removal& removal : root.removals) {
        if (!removal.has_found_key) {
            throw InputError(fmt::format("--set {}=null: {}", removal.path, no_key_to_remove));
        }
    }
}

} // namespace lockstep
