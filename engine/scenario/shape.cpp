#include "engine/scenario/shape.hpp"

#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

using Kind = Shape::Kind;

std::string range_in_words(const Shape& shape) {
    const auto text = [&](double bound) {
        return bound == 0 ? "0" : readable(bound, shape.kind == Kind::count ? units::none : shape.unit, 10);
    };
    const Range& range = shape.range;
    const std::string low = !std::isfinite(range.low)
                                ? ""
                                : fmt::format(", {} {}", range.low_excluded ? "above" : "at least", text(range.low));
    return std::isfinite(range.high) ? fmt::format("{}, at most {}", low, text(range.high)) : low;
}

std::string unit_in_words(const std::string& unit) {
    return unit == units::none ? "number" : unit == units::any ? "quantity" : unit;
}

std::vector<std::string> each_taken(const Shapes& shapes) {
    std::vector<std::string> texts(shapes.size());
    std::transform(shapes.begin(), shapes.end(), texts.begin(), values_taken);
    return texts;
}

class Lister {
public:
    explicit Lister(bool compounds) : compounds_(compounds) {}

    void add_below(const Shape& shape, const std::string& prefix) {
        if (!shape.label.empty() && !compounds_ && (shape.kind == Kind::section || shape.kind == Kind::variants)) {
            return; // its keys stand elsewhere, under that label
        }
        if (shape.kind == Kind::section) {
            for (const Shape& key : shape.parts) {
                add_key(key, prefix);
            }
        } else if (shape.kind == Kind::variants) {
            add_variants(shape, prefix);
        } else if (shape.kind == Kind::named) {
            add_below(shape.parts[0], prefix + (shape.words.empty() ? "NAME" : shape.words[0]) + ".");
        } else if (shape.kind == Kind::list) {
            add_below(shape.parts[0], prefix + "N.");
        } else if (shape.kind == Kind::any_of && (shape.label.empty() || compounds_)) {
            const std::size_t first = keys.size();
            for (const Shape& part : shape.parts) {
                add_below(part, prefix);
            }
            // Of maps that are alternatives, none needs the keys of another.
            const auto maps = std::count_if(shape.parts.begin(), shape.parts.end(),
                                            [](const Shape& part) { return part.kind == Kind::section; });
            for (std::size_t index = first; maps > 1 && index < keys.size(); ++index) {
                keys[index].shape.required = false;
            }
        }
    }

    std::vector<ListedKey> keys;

private:
    /// A key that several variants have alike is listed once.
    void add_key(const Shape& key, const std::string& prefix, const std::string& type = "") {
        const auto same = std::find_if(keys.begin(), keys.end(), [&](const ListedKey& listed) {
            return listed.path == prefix + key.name && listed.shape.help == key.help &&
                   listed.shape.fallback == key.fallback;
        });
        if (same == keys.end()) {
            keys.push_back({prefix + key.name, type, key});
            add_below(key, prefix + key.name + ".");
        } else if (!type.empty() && !same->types.empty() && same->types != type) {
            same->types += ", " + type;
        }
    }

    void add_variants(const Shape& shape, const std::string& prefix) {
        add_key(type_key_of(shape), prefix);
        const std::size_t first = keys.size();
        for (std::size_t index = 0; index < shape.parts.size(); ++index) {
            for (const Shape& key : shape.parts[index].parts) {
                if (key.name != "type") {
                    add_key(key, prefix, shape.words[index]);
                }
            }
        }
        for (std::size_t index = first; index < keys.size(); ++index) {
            keys[index].types = keys[index].types == joined(shape.words, ", ") ? "" : keys[index].types;
        }
    }

    bool compounds_;
};

} // namespace

Shapes::Shapes(std::initializer_list<Shape> shapes) : shapes_(std::make_shared<std::vector<Shape>>(shapes)) {}

Shapes::Shapes(std::size_t count, const Shape& each) : shapes_(std::make_shared<std::vector<Shape>>(count, each)) {}

void Shapes::push_back(Shape shape) {
    if (shapes_.use_count() != 1) {
        shapes_ = std::make_shared<std::vector<Shape>>(begin(), end());
    }
    shapes_->push_back(std::move(shape));
}

const Shape* Shapes::begin() const {
    return shapes_ ? shapes_->data() : nullptr;
}

const Shape* Shapes::end() const {
    return begin() + size();
}

std::size_t Shapes::size() const {
    return shapes_ ? shapes_->size() : 0;
}

const Shape& Shapes::operator[](std::size_t index) const {
    return shapes_->at(index);
}

const Shape& Shapes::back() const {
    return (*this)[size() - 1];
}

std::string values_taken(const Shape& shape) {
    if (!shape.label.empty()) {
        return shape.unit.empty() || shape.unit == units::none ? shape.label : shape.label + " in " + shape.unit;
    }
    switch (shape.kind) {
    case Kind::quantity:
        return unit_in_words(shape.unit) + range_in_words(shape);
    case Kind::count:
        return (shape.unit == units::none ? "whole number" : shape.unit) + range_in_words(shape);
    case Kind::flag:
        return "true or false";
    case Kind::text:
        return "text";
    case Kind::word:
        return joined(shape.words, " or ");
    case Kind::formula:
        return unit_in_words(shape.unit) + ", or a formula of " + joined(shape.words, ", ");
    case Kind::list:
        return "list of " + values_taken(shape.parts[0]);
    case Kind::tuple:
        return "[" + joined(each_taken(shape.parts), "; ") + "]";
    case Kind::any_of:
        return joined(each_taken(shape.parts), "; or ");
    default:
        return "map";
    }
}

Shape type_key_of(const Shape& variants) {
    Shape type{.kind = Kind::word, .words = variants.words, .name = "type", .help = "Which kind it is."};
    for (const Shape& variant : variants.parts) {
        if (const Shape& own = variant.parts.back(); own.fallback) {
            type.fallback = own.fallback;
            type.required = false;
        }
    }
    return type;
}

std::vector<ListedKey> list_keys(const Shape& shape, bool compounds) {
    Lister lister(compounds);
    lister.add_below(shape, "");
    return lister.keys;
}

} // namespace lockstep
