#pragma once

#include "engine/compute/lattice.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

class Reading;

/// A raster in its own coordinates, which is read a window at a time.
struct RasterFile {
    std::filesystem::path path;
    Lattice cells;
    std::string system; ///< its coordinate system as WKT; empty if it names none
    std::string unit;   ///< of its values; empty if it holds none
    std::optional<double> no_data;

    /// Rows from the north, with scale and offset applied, and NaN where there is no data.
    std::function<std::vector<double>(const CellWindow&)> read;
};

/// Whether it is neither an SRTM tile nor an ESRI ASCII grid.
bool needs_gdal(const std::filesystem::path& file);

/// Throws an InputError if it cannot be read, is rotated, or needs GDAL in a build that lacks it.
RasterFile open_raster_file(const std::filesystem::path& file);

/// Has the reading hash the files that are read with a raster, such as its .prj or the tiles of a mosaic.
void hash_side_files(const std::filesystem::path& file, bool is_for_gdal, Reading& reading);

// The formats.
RasterFile open_srtm(const std::filesystem::path& file);
RasterFile open_esri_ascii(const std::filesystem::path& file);
RasterFile open_with_gdal(const std::filesystem::path& file);
std::optional<std::filesystem::path> projection_beside(const std::filesystem::path& esri_ascii);
std::vector<std::filesystem::path> side_files_for_gdal(const std::filesystem::path& file);

} // namespace lockstep
