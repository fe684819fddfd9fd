#pragma once

#include "engine/model/sink.hpp"

#include <filesystem>

/// Files in the formats of other programs. What they hold is in results.h5 too.
namespace lockstep {

/// All that a run with these outputs may export, from the run folder.
std::vector<std::string> exports_of(const Outputs& outputs);

/// Each field of a frame that has a georeference: as GeoTIFF, or without GDAL as an ESRI ASCII grid.
void export_maps(const std::filesystem::path& folder, const Frame& frame, const Outputs& outputs);

/// As CSV, in which NaN is an empty cell.
void export_table(const std::filesystem::path& folder, const TableOutput& declared, const std::vector<Values>& columns);

/// As Wavefront OBJ, in m and with z up.
void export_shape(const std::filesystem::path& folder, const std::string& name, const Mesh& mesh);

/// Only a build with GDAL has it.
void write_geotiff(const std::filesystem::path& file, const Field& field, const std::string& unit,
                   const Georeference& place);

} // namespace lockstep
