#pragma once

#include "engine/input/raster.hpp"
#include "engine/scenario/formula.hpp"
#include "engine/scenario/input_file.hpp"

namespace lockstep {

/// A value over x and y, as a scenario gives it: a quantity, a formula, or a file.
struct PlaneField {
    enum class Format : std::uint8_t { esri, funwave, profile, gdal };

    std::string unit;
    Formula formula;
    std::optional<InputFile> file;
    std::optional<Format> format;
    std::optional<std::array<double, 2>> origin;
    std::optional<double> spacing;
    std::optional<std::string> variable;
    bool extend = false; ///< beyond the file's extent, take its nearest value
};

Type<PlaneField> plane_field(const std::string& unit);

struct SampledField {
    std::vector<double> values; ///< x runs fastest
    std::string heading;        ///< what the file calls its values, if it says
};

/// Whether a heading in lower case names a height that is positive down, or one that is positive up.
bool names_depth(const std::string& heading);
bool names_elevation(const std::string& heading);

/// The field at the points `x` by `y`. Throws an InputError that gives the place where it has no value.
SampledField sample(const PlaneField& field, const Spacing& x, const Spacing& y);

} // namespace lockstep
