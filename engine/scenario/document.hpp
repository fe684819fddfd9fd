#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A text that values come from: a scenario file, or one `--set`.
struct Source {
    std::string name;
    std::string text;
};

struct Place {
    std::shared_ptr<const Source> source;
    int line = 0;   ///< from 0
    int column = 0; ///< in bytes, from 0
};

/// A number and its unit. The unit may be empty.
struct Quantity {
    double number = 0;
    std::string unit;
};

/// A `--set KEY=null` under `model`. Its key need not be in the scenario, if a module's preset has it.
struct Removal {
    std::string path;
    bool has_found_key = false;
    bool is_from_preset = false;
};

/// A YAML value that knows where it was written. Maps keep their order, and keys that were given twice.
struct Node {
    enum class Kind : std::uint8_t { null, scalar, list, map };

    Kind kind = Kind::null;
    std::string text;                ///< of a scalar
    std::vector<Node> children;      ///< of a list or a map
    std::string overridden;          ///< the text that a `--set` replaced
    std::optional<Quantity> meaning; ///< what a key that takes a number has read here, in its own unit
    bool was_set = false;            ///< by `--set` or a sweep
    bool quoted = false;
    bool on_one_line = false;
    Place place;

    std::vector<Removal> removals; ///< of a whole scenario

    std::string key; ///< in its map
    Place key_place;
    std::string path; ///< as in `model.gauges.toe.at.0`

    [[nodiscard]] bool is_null() const { return kind == Kind::null; }
    [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
    [[nodiscard]] bool is_list() const { return kind == Kind::list; }
    [[nodiscard]] bool is_map() const { return kind == Kind::map; }
    [[nodiscard]] bool is_formula() const { return is_scalar() && text.starts_with('='); }

    /// The child of a map by its key, or of a list by its index.
    [[nodiscard]] const Node* find(std::string_view name) const;
    Node* find(std::string_view name);

    /// The node at a dotted path below this one or, where there is none, the last one on the way there.
    [[nodiscard]] const Node& nearest(std::string_view dotted_path) const;
    Node& nearest(std::string_view dotted_path);

    /// Puts `value` into this map, in the place of an earlier value of the same key.
    Node& set(const std::string& name, Node value);
    void erase(std::string_view name);

    /// Gives this node its path, and all below it theirs.
    void set_path(std::string new_path);

    /// What was written here, for a message: a word in quotes, "a list", "a map" or "nothing".
    [[nodiscard]] std::string described() const;

    static Node scalar(std::string text, Place place = {});
};

bool is_at_or_below(const std::string& path, const std::string& ancestor);

/// Puts a value at a dotted path below `root`, and makes the maps on the way, which are then shown at `key_place`.
/// A null value removes the key.
void put_value(Node& root, const std::string& path, Node value, const Place& key_place);

/// Throws an InputError if the path is that of a parameter which the scenario lacks. No formula uses a new parameter,
/// so to set one is a slip of the hand.
void require_known_parameter(const Node& root, const std::string& path);

/// The KEY of `KEY=VALUE`.
std::string path_of_override(const std::string& assignment);

/// Applies `KEY=VALUE` from the command line. A VALUE of `null` removes the key.
void apply_override(Node& root, const std::string& assignment);

/// Throws an InputError for the first of its removals that found no key.
void require_removals_found(const Node& root);

} // namespace lockstep
