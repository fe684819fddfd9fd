#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// Evenly spaced points along a map's x or y.
struct Spacing {
    double first = 0;
    double step = 1;
    int count = 1;

    [[nodiscard]] double at(double index) const { return first + index * step; }
    [[nodiscard]] double index_of(double place) const { return (place - first) / step; }
};

/// Values at the centres of pixels, in rows from south to north. NaN is no data.
struct Raster {
    Spacing x;
    Spacing y;
    std::vector<double> values;
    std::string unit; ///< empty if the file holds none
};

Raster read_esri_ascii(const std::filesystem::path& file);

/// FUNWAVE's text grid has no header, so the place of its first value and its spacing are given.
Raster read_funwave(const std::filesystem::path& file, std::array<double, 2> origin, double spacing);

#ifdef LOCKSTEP_WITH_GDAL
inline constexpr bool built_with_gdal = true;

/// Reads the first band of any raster that GDAL knows, or a NetCDF file's `variable`. Only the pixels round the points
/// `x` by `y` are read.
Raster read_with_gdal(const std::filesystem::path& file, const std::string& variable, const Spacing& x,
                      const Spacing& y);
#else
inline constexpr bool built_with_gdal = false;
#endif

/// Turns a raster whose first row is the north the right way up.
void flip_rows(Raster& raster);

[[noreturn]] void refuse_degrees(const std::filesystem::path& file);

} // namespace lockstep
