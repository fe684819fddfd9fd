#pragma once

#include "engine/scenario/keys.hpp"

/// Lists of values, written out or as `{from, to, count}`, and the combinations of several that a sweep or a scan runs.
namespace lockstep {

/// The shape of a list of `value`, or of a range of it.
Shape value_list_shape(const Shape& value);

/// The values as if they had been written out. There is at least one.
std::vector<Node> listed_values(Node& node, Reading& reading);

/// A list or a range of quantities.
Type<std::vector<double>> quantities(const std::string& unit);

/// A key, and the values that it takes in turn.
struct VariedKey {
    std::string path;
    Place place;
    std::vector<Node> values;
};

/// Every combination of the values of some keys. The last key runs fastest.
struct Combinations {
    std::vector<VariedKey> keys;

    /// With no keys there is one.
    [[nodiscard]] std::size_t count() const;

    /// Which of its values the key number `key` has in a combination.
    [[nodiscard]] std::size_t choice(std::size_t combination, std::size_t key) const;

    /// Gives each key below `root` its value.
    void apply(std::size_t combination, Node& root) const;

    /// As in "depth = 2 m, seed = 3".
    [[nodiscard]] std::string described(std::size_t combination) const;
};

Shape combinations_shape();

/// Reads a map from dotted paths to lists of values. A path may also be written as maps within maps.
Combinations read_combinations(Node& node, std::size_t most, Reading& reading);

} // namespace lockstep
