#include "engine/scenario/reading.hpp"

#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <tuple>

namespace lockstep {
namespace {

void place_all(Node& node, const Place& place) {
    node.place = node.key_place = place;
    for (Node& child : node.children) {
        place_all(child, place);
    }
}

/// A map is shown at its key, since its own place is that of its first entry.
const Place& place_to_show(const Node& node) {
    return node.is_map() && !node.on_one_line && node.key_place.source ? node.key_place : node.place;
}

} // namespace

Reading::Reading(Node document, std::filesystem::path folder)
    : document_(std::move(document)), folder_(std::move(folder)) {}

void Reading::error(Diagnostic diagnostic) {
    unsound_.push_back(diagnostic.path);
    // Keys that are read once for each point of a scan would say the same each time.
    const bool is_new = said_.emplace(diagnostic.path, diagnostic.message, diagnostic.place.line).second;
    if (is_new && !diagnostic.message.empty()) {
        errors_.push_back(std::move(diagnostic));
    }
}

void Reading::error(const Node& node, const std::string& message, const std::string& hint) {
    error({place_to_show(node), node.path, message, hint});
}

void Reading::error(const std::string& path, const std::string& message, const std::string& hint) {
    error({place_to_show(document_.nearest(path)), path, message, hint});
}

Diagnostic Reading::place_of(const std::string& path) const {
    return {place_to_show(document_.nearest(path)), path, "", ""};
}

void Reading::warn(const std::string& path, const std::string& message) {
    if (std::string text = path + ": " + message;
        warnings_.empty() || warnings_.back() != text) { // as from each row of a table
        warnings_.push_back(std::move(text));
    }
}

template <class FindPlace>
bool Reading::attempt_at(const std::string& path, const std::function<void()>& work, FindPlace find_place) {
    const std::size_t errors_before = unsound_.size();
    try {
        work();
    } catch (const InputError& failure) {
        Place place = find_place(failure);
        place.column += int(failure.offset());
        error({place, path, failure.what(), failure.hint()});
    }
    return unsound_.size() == errors_before;
}

bool Reading::attempt(const Node& node, const std::function<void()>& work) {
    return attempt_at(node.path, work, [&](const InputError& failure) {
        Place place = place_to_show(node);
        place.column += failure.offset() > 0 && node.quoted ? 1 : 0;
        return place;
    });
}

bool Reading::attempt(const std::string& path, const std::function<void()>& work) {
    return attempt_at(path, work, [&](const InputError&) { return place_to_show(document_.nearest(path)); });
}

bool Reading::is_sound(const std::string& path) const {
    return std::none_of(unsound_.begin(), unsound_.end(), [&](const std::string& unsound) {
        return is_at_or_below(unsound, path) || is_at_or_below(path, unsound);
    });
}

void Reading::throw_if_errors() const {
    constexpr std::size_t most_shown = 100;
    if (!has_errors()) {
        return;
    }
    auto sorted = errors_;
    std::stable_sort(sorted.begin(), sorted.end(), [](const Diagnostic& a, const Diagnostic& b) {
        return std::tie(a.place.source->name, a.place.line, a.place.column) <
               std::tie(b.place.source->name, b.place.line, b.place.column);
    });
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < std::min(sorted.size(), most_shown); ++index) {
        parts.push_back(formatted(sorted[index]));
    }
    if (sorted.size() > 1) {
        parts.push_back(fmt::format("{} errors{}", sorted.size(),
                                    sorted.size() > most_shown ? fmt::format(", {} shown", most_shown) : ""));
    }
    throw InputError(joined(parts, "\n"));
}

void Reading::fill(const std::string& path, const std::string& yaml) {
    const std::size_t dot = path.rfind('.');
    Node& parent = dot == std::string::npos ? document_ : document_.nearest(path.substr(0, dot));
    parent.set(path.substr(dot + 1), made_value(yaml, place_to_show(parent)));
}

Node made_value(const std::string& yaml, const Place& place) {
    Node value = parse_yaml({"default", yaml});
    value.on_one_line = value.on_one_line && !value.children.empty();
    place_all(value, place);
    return value;
}

} // namespace lockstep
