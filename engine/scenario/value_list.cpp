#include "engine/scenario/value_list.hpp"

#include "engine/scenario/text.hpp"
#include "engine/scenario/values.hpp"
#include "engine/scenario/yaml.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

constexpr double longest_range = 1'000'000;

struct EvenRange {
    double from = 0;
    double to = 0;
    std::int64_t count = 1;
};

Type<EvenRange> range_keys(const std::string& unit) {
    Keys<EvenRange> keys;
    keys.add("from", &EvenRange::from, quantity(unit)).help("The first of evenly spaced values.");
    keys.add("to", &EvenRange::to, quantity(unit)).help("The last of them.");
    keys.add("count", &EvenRange::count, count({1, longest_range})).help("How many there are.");
    return keys.section();
}

/// A range that ends in a formula gives formulas, since the parameters may be swept too.
std::string formula_between(const Node& range, const EvenRange& ends, std::int64_t index) {
    const auto term = [&](const char* key, double value) {
        const Node& end = *range.find(key);
        return end.is_formula() ? std::string(trimmed(end.text.substr(1))) : fmt::format("{}", value);
    };
    return fmt::format("= (({}) * {} + ({}) * {}) / {}", term("from", ends.from), ends.count - 1 - index,
                       term("to", ends.to), index, ends.count - 1);
}

/// The ends in one unit, as they were written. Only zero may lack the unit of the other end.
std::array<Quantity, 2> written_ends(const Node& range) {
    Quantity from = *split_quantity(range.find("from")->text);
    Quantity to = *split_quantity(range.find("to")->text);
    if (from.unit.empty() && from.number == 0) {
        from.unit = to.unit;
    }
    if (!to.unit.empty() || to.number != 0) {
        to.number =
            Conversion(to.unit.empty() ? units::none : to.unit, from.unit.empty() ? units::none : from.unit)(to.number);
    }
    return {from, to};
}

/// Fifteen digits hide the rounding, so that the value is the one that a person would have written.
std::string quantity_between(const std::array<Quantity, 2>& ends, std::int64_t index, std::int64_t count) {
    const auto& [from, to] = ends;
    const double value = (from.number * double(count - 1 - index) + to.number * double(index)) / double(count - 1);
    const bool is_zero = std::abs(value) < 1e-14 * std::max(std::abs(from.number), std::abs(to.number));
    const std::string number =
        value == std::round(value) ? fmt::format("{}", value + 0.0) : fmt::format("{:.15g}", is_zero ? 0 : value);
    return from.unit.empty() ? number : number + " " + from.unit;
}

EvenRange read_range(Node& node, Reading& reading) {
    EvenRange range;
    if (!reading.attempt(node, [&] { range_keys(units::any).read(node, range, reading); })) {
        throw InputError::consequence();
    }
    return range;
}

std::vector<Node> values_of_range(Node& node, Reading& reading) {
    const EvenRange range = read_range(node, reading);
    if (range.count == 1 && range.from != range.to) {
        throw InputError("a range of one value must have the same from and to");
    }
    const bool of_formulas = node.find("from")->is_formula() || node.find("to")->is_formula();
    const auto ends = of_formulas ? std::array<Quantity, 2>() : written_ends(node);
    std::vector<Node> values(range.count, Node::scalar("", node.place));
    for (std::int64_t index = 1; index < range.count - 1; ++index) {
        values[index].text =
            of_formulas ? formula_between(node, range, index) : quantity_between(ends, index, range.count);
    }
    values.front() = Node::scalar(node.find("from")->text, node.find("from")->place);
    values.back() = Node::scalar(node.find("to")->text, node.find("to")->place);
    return values;
}

bool is_range(const Node& node) {
    return std::any_of(node.children.begin(), node.children.end(), [](const Node& child) {
        return child.is_scalar() && (child.key == "from" || child.key == "to" || child.key == "count");
    });
}

/// Keys whose values are counted, and written out only while the combinations are within their limit.
struct FoundKeys : Combinations {
    double most = 0;
    double combinations = 1;
};

void add_key(FoundKeys& found, const std::string& path, Node& entry, Reading& reading) {
    const auto names = split(path, '.');
    if (std::find(names.begin(), names.end(), "") != names.end()) {
        throw InputError(in_quotes(path) + " is not the path of a key");
    }
    for (const VariedKey& other : found.keys) {
        if (is_at_or_below(other.path, path) || is_at_or_below(path, other.path)) {
            throw InputError(fmt::format("{} is varied too, and one would undo the other", other.path));
        }
    }
    const bool has_ends = entry.is_map() && !entry.children.empty();
    found.combinations *= double(has_ends ? read_range(entry, reading).count : std::ssize(entry.children));
    found.keys.push_back(
        {path, entry.key_place, found.combinations > found.most ? std::vector<Node>() : listed_values(entry, reading)});
}

void add_keys(FoundKeys& found, const std::string& prefix, Node& map, Reading& reading) {
    require_map(map, reading);
    for (Node& entry : map.children) {
        if (entry.is_map() && !entry.children.empty() && !is_range(entry)) {
            add_keys(found, prefix + entry.key + ".", entry, reading);
        } else if (reading.is_sound(entry.path)) { // or it is a duplicate
            reading.attempt(entry, [&] { add_key(found, prefix + entry.key, entry, reading); });
        }
    }
}

} // namespace

Shape value_list_shape(const Shape& value) {
    const std::string unit = value.kind == Shape::Kind::quantity ? value.unit : units::any;
    return {Shape::Kind::any_of, unit, {}, {}, {{Shape::Kind::list, "", {}, {}, {value}}, range_keys(unit).shape},
            "list or range"};
}

std::vector<Node> listed_values(Node& node, Reading& reading) {
    if (node.is_map() && !node.children.empty()) {
        return values_of_range(node, reading);
    }
    if (!node.is_list() || node.children.empty()) {
        throw InputError("expected a list of values, found " + node.described(),
                         "write [a, b, c], or {from: a, to: c, count: 3}");
    }
    return node.children;
}

Type<std::vector<double>> quantities(const std::string& unit) {
    return {value_list_shape(quantity(unit).shape), [unit](Node& node, std::vector<double>& values, Reading& reading) {
                std::vector<Node> listed = listed_values(node, reading);
                for (Node& value : node.is_list() ? node.children : listed) {
                    value.path = value.path.empty() ? node.path : value.path;
                    const auto read = [&] { values.push_back(read_quantity(value, unit, reading)); };
                    if (!reading.attempt(value, read) && node.is_map()) {
                        return; // the rest of a range would say the same
                    }
                }
            }};
}

std::size_t Combinations::count() const {
    std::size_t product = 1;
    for (const VariedKey& key : keys) {
        product *= key.values.size();
    }
    return product;
}

std::size_t Combinations::choice(std::size_t combination, std::size_t key) const {
    for (std::size_t later = key + 1; later < keys.size(); ++later) {
        combination /= keys[later].values.size();
    }
    return combination % keys[key].values.size();
}

void Combinations::apply(std::size_t combination, Node& root) const {
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const Node& value = keys[key].values[choice(combination, key)];
        if (value.is_null() && keys[key].path.starts_with("model.")) {
            root.removals.push_back({keys[key].path, true});
        }
        put_value(root, keys[key].path, value, keys[key].place);
    }
}

std::string Combinations::described(std::size_t combination) const {
    std::vector<std::string> parts;
    parts.reserve(keys.size());
    for (std::size_t key = 0; key < keys.size(); ++key) {
        parts.push_back(keys[key].path + " = " + to_one_line(keys[key].values[choice(combination, key)]));
    }
    return joined(parts, ", ");
}

Shape combinations_shape() {
    Shape values = value_list_shape({Shape::Kind::anything});
    values.parts.push_back({Shape::Kind::named, "", {}, {}, {{Shape::Kind::anything}}});
    return {Shape::Kind::named, "", {}, {"PATH"}, {values}};
}

Combinations read_combinations(Node& node, std::size_t most, Reading& reading) {
    FoundKeys found{{}, double(most)};
    if (!reading.attempt(node, [&] { add_keys(found, "", node, reading); })) {
        throw InputError::consequence();
    }
    if (found.combinations > found.most) {
        throw InputError(fmt::format("there are {:.0f} combinations, and the limit is {}", found.combinations, most));
    }
    return {std::move(found.keys)};
}

} // namespace lockstep
