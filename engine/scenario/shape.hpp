#pragma once

#include "engine/compute/maths.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// The values that a number may take.
struct Range {
    double low = -maths::infinity;
    double high = maths::infinity;
    bool low_excluded = false;
};

inline constexpr Range positive{0, maths::infinity, true};
inline constexpr Range not_negative{0};

struct Shape;

/// A list that its copies share until one is added to. A declaration is copied at every level that holds it.
class Shapes {
public:
    Shapes() = default;
    Shapes(std::initializer_list<Shape> shapes);
    Shapes(std::size_t count, const Shape& each);

    void push_back(Shape shape);

    [[nodiscard]] const Shape* begin() const;
    [[nodiscard]] const Shape* end() const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] const Shape& operator[](std::size_t index) const;
    [[nodiscard]] const Shape& back() const;

private:
    std::shared_ptr<std::vector<Shape>> shapes_;
};

/// What a value looks like, as plain data: all that errors, help and schemas need to know of a declaration.
struct Shape {
    enum class Kind : std::uint8_t {
        quantity,
        count,
        flag,
        text,
        word,     ///< one of `words`
        formula,  ///< in the variables `words`
        list,     ///< of any number of `parts[0]`
        tuple,    ///< of `parts`, in order
        section,  ///< a map with the keys `parts`
        named,    ///< a map from the user's names to `parts[0]`; `words` may say what stands for a name
        variants, ///< the section of `parts` whose `type` is the same place in `words`
        any_of,   ///< one of `parts`
        anything,
    };

    Kind kind = Kind::text;
    std::string unit{};
    Range range{};
    std::vector<std::string> words{};
    Shapes parts{};
    std::string label{}; ///< of a compound that the manual explains once, such as "random value"

    // Of a key in a section.
    std::string name{};
    std::string help{};
    std::optional<std::string> fallback{}; ///< the default, as YAML
    bool required = true;
};

/// In a few words, such as "m, above 0" or "list of text".
std::string values_taken(const Shape& shape);

/// The key `type` of variants, with the words of them all.
Shape type_key_of(const Shape& variants);

/// A key as a reference lists it.
struct ListedKey {
    std::string path;  ///< with NAME for a name that the user gives
    std::string types; ///< the values of the `type` beside it for which it exists; empty for all
    Shape shape;
};

/// All keys below a shape, from the top down. The parts of a compound are listed only if `compounds` is set.
std::vector<ListedKey> list_keys(const Shape& shape, bool compounds = false);

} // namespace lockstep
