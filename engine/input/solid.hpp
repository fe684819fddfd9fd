#pragma once

#include "engine/compute/vector3.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Bodies in three dimensions, from images and from meshes. Lengths are in the unit of the file.
namespace lockstep {

inline constexpr double most_voxels = 2e9;

/// Cubic voxels along x, y and z, with x running fastest. The components of a voxel lie together.
struct Volume {
    std::array<int, 3> counts{};
    Vector3<double> first_centre;
    double spacing = 0;
    std::string unit;  ///< empty if the file has none, as is the next
    std::string frame; ///< where x, y and z point in a patient, such as RAS for right, anterior and superior
    std::vector<float> values;
};

/// Cells with their corners in VTK's order: 4 of a tetrahedron, 5 of a pyramid, 6 of a wedge or 8 of a hexahedron.
struct CellMesh {
    std::vector<Vector3<double>> points;
    std::vector<std::int64_t> corners;
    std::vector<std::size_t> starts{0}; ///< of each cell among the corners, and then their end
    std::vector<float> values;
    bool values_are_on_points = false;
};

using Solid = std::variant<Volume, CellMesh>;

/// Which array of a file is wanted. With no name, it is the only one with so many components.
struct ArrayChoice {
    std::optional<std::string> name;
    int components = 1; ///< 0 for no array, which only a mesh can do without
};

/// Reads .vti, .vtu, legacy .vtk, .nii, .nii.gz or .nrrd, by the end of the name.
Solid read_solid(const std::filesystem::path& file, const ArrayChoice& choice);

/// An image as a file holds it. Its axes may be flipped or swapped.
struct StoredImage {
    std::array<std::int64_t, 3> counts{1, 1, 1};
    Vector3<double> first_centre;
    std::array<Vector3<double>, 3> steps; ///< from one voxel to the next, along each of its axes
    std::string unit;
    std::string frame;
    std::vector<float> values;
    bool components_lie_together = true; ///< if not, each fills an image of its own

    /// Refuses an image that is empty or too large.
    [[nodiscard]] std::size_t size(const std::filesystem::path& file) const;

    /// Refuses unequal spacings and oblique axes.
    [[nodiscard]] Volume aligned(const std::filesystem::path& file) const;
};

// The readers of each format.
Solid read_vtk_solid(const std::filesystem::path& file, const ArrayChoice& choice);
StoredImage read_nifti(const std::filesystem::path& file, int components);
StoredImage read_nrrd(const std::filesystem::path& file, int components);

/// Refuses a file whose one array has other components than are wanted.
void require_components(const std::filesystem::path& file, std::int64_t found, int wanted);

} // namespace lockstep
