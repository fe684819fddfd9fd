#pragma once

#include "engine/compute/vector3.hpp"

#include <filesystem>
#include <vector>

namespace lockstep {

using Facet = std::array<Vector3<double>, 3>;

/// The triangles of all solids in a text or binary file, in its unit. Their normals are not read.
std::vector<Facet> read_stl(const std::filesystem::path& file);

} // namespace lockstep
