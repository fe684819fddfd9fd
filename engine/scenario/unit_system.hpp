#pragma once

#include <map>
#include <string>
#include <string_view>

namespace lockstep {

/// A unit in terms of the SI base units: a value in it is `scale * value + offset` in SI.
struct UnitMeaning {
    double scale = 1;
    double offset = 0;
    std::map<std::string, int> powers; ///< by base unit, without the radian
    int radians = 0;
};

/// Looks a unit up in UDUNITS. Throws an InputError if it is none.
UnitMeaning meaning_of(std::string_view unit);

} // namespace lockstep
