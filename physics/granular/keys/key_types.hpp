#pragma once

#include "physics/granular/settings.hpp"

/// What the keys of grains, walls and solids share.
namespace lockstep::granular {

inline constexpr const char* zero = "[0, 0, 0]";

inline Type<Point> vector_of(const std::string& unit, Range range = {}) {
    const auto triple = array_of_values<3>(quantity(unit, range));
    return {triple.shape, [triple](Node& node, Point& point, Reading& reading) {
                std::array<double, 3> values{};
                triple.read(node, values, reading);
                point = Point::of(values);
            }};
}

inline Type<Point> direction() {
    const Type<Point> vector = vector_of(units::none);
    return {vector.shape, [vector](Node& node, Point& point, Reading& reading) {
                if (reading.attempt(node, [&] { vector.read(node, point, reading); }) && !std::isnormal(norm(point))) {
                    throw InputError("a direction cannot be zero");
                }
                point = direction_of(point);
            }};
}

inline Type<Signal> signal(const std::string& unit) {
    return array_of_values<3>(formula(unit, {"t"}));
}

inline Type<std::vector<int>> axes() {
    return list_of(choice<int>({{"x", 0}, {"y", 1}, {"z", 2}}));
}

inline Type<Turn> turn_keys() {
    Keys<Turn> keys;
    keys.add("axis", &Turn::axis, direction()).help("Through the file's origin.");
    keys.add("angle", &Turn::angle, quantity(units::angle)).help("By the right-hand rule.");
    return keys.section();
}

Type<SolidSettings> solid_keys();

} // namespace lockstep::granular
