#pragma once

#include "engine/model/outputs.hpp"
#include "engine/model/sink.hpp"

#include <filesystem>

namespace lockstep {

/// Writes a frame as a compressed VTK XML image, set of points or unstructured grid.
void write_frame(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs);

/// Writes a chart as a rectilinear grid, whose coordinates rise.
void write_chart(const std::filesystem::path& file, const Chart& chart, const Outputs& outputs);

/// Writes ParaView's list of frames. `file_of` gives the path of a frame from the list's folder.
void write_collection(const std::filesystem::path& file, const std::vector<double>& times,
                      std::string (*file_of)(std::size_t frame));

} // namespace lockstep
