#pragma once

#include "engine/model/outputs.hpp"
#include "engine/model/sink.hpp"

#include <filesystem>
#include <functional>

namespace lockstep {

/// Writes a frame as a compressed VTK XML image, set of points or unstructured grid.
void write_frame(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs);

/// Writes one of a frame's parts as polygonal data, if the frame has it.
void write_part(const std::filesystem::path& file, const Frame& frame, int part, const Outputs& outputs);

/// Writes a chart as a rectilinear grid, whose coordinates rise.
void write_chart(const std::filesystem::path& file, const Chart& chart, const Outputs& outputs);

struct ListedPart {
    std::string name;                                      ///< empty if frames have no parts
    std::function<std::string(std::size_t frame)> file_of; ///< from the list's folder
};

/// Writes ParaView's list of frames.
void write_collection(const std::filesystem::path& file, const std::vector<double>& times,
                      const std::vector<ListedPart>& parts);

} // namespace lockstep
