#pragma once

#include "engine/compute/vector3.hpp"

#include <fmt/core.h>

namespace lockstep {

/// For a message, with each component rounded to the power of ten at or below `resolution`.
inline std::string vector_text(const Vector3<double>& vector, const char* unit, double resolution) {
    const double step = std::isnormal(resolution) ? std::pow(10.0, std::floor(std::log10(resolution))) : 1;
    const auto rounded = [&](double value) { return std::round(value / step) * step + 0.0; };
    return fmt::format("[{:.12g}, {:.12g}, {:.12g}] {}", rounded(vector.x), rounded(vector.y), rounded(vector.z), unit);
}

/// To six digits, and to a millimetre however far it is from the origin.
inline std::string place_text(const Vector3<double>& place) {
    return vector_text(place, "m", std::min(1e-5 * norm(place), 1e-3));
}

} // namespace lockstep
