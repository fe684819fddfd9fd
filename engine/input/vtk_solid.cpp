#include "engine/input/numbers.hpp"
#include "engine/input/vtk_file.hpp"
#include "engine/scenario/input_error.hpp"

#include <fmt/core.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnstructuredGrid.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;
using namespace vtk_file;

/// These give the lattice of the points.
StoredImage lattice_of(vtkImageData& data) {
    StoredImage image;
    const double* first = data.GetPoint(0);
    image.first_centre = {first[0], first[1], first[2]};
    for (int axis = 0; axis < 3; ++axis) {
        image.counts[axis] = data.GetDimensions()[axis];
        for (int along = 0; along < 3; ++along) {
            image.steps[axis][along] = data.GetDirectionMatrix()->GetElement(along, axis) * data.GetSpacing()[axis];
        }
    }
    return image;
}

StoredImage lattice_of(const fs::path& file, vtkRectilinearGrid& data) {
    StoredImage image;
    const std::array axes{data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()};
    for (int axis = 0; axis < 3; ++axis) {
        const auto place = [&](std::int64_t index) { return axes[axis]->GetComponent(index, 0); };
        const std::int64_t count = image.counts[axis] = data.GetDimensions()[axis];
        if (axes[axis] == nullptr || axes[axis]->GetNumberOfTuples() != count) {
            refuse_file(file, "its coordinates do not match its dimensions");
        }
        const double step = count > 1 ? (place(count - 1) - place(0)) / double(count - 1) : 0;
        for (std::int64_t index = 0; index < count; ++index) {
            if (!(std::abs(place(index) - place(0) - double(index) * step) <= 0.01 * std::abs(step))) {
                throw InputError(
                    fmt::format("{}: its points are not evenly spaced along {}", file.string(), "xyz"[axis]),
                    "resample it to cubic voxels, as with Resample To Image in ParaView");
            }
        }
        image.first_centre[axis] = place(0);
        image.steps[axis][axis] = step;
    }
    return image;
}

Volume volume_of(const fs::path& file, StoredImage image, const FoundArray& found) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!found.is_on_points && image.counts[axis] > 1) {
            --image.counts[axis];
            image.first_centre = image.first_centre + 0.5 * image.steps[axis];
        }
    }
    image.values = found.values();
    return image.aligned(file);
}

/// The places among a cell's points of its corners. A cell of lower dimension has none.
std::vector<int> corners_of(const fs::path& file, int type) {
    switch (type) {
    case VTK_TETRA:
    case VTK_QUADRATIC_TETRA:
        return {0, 1, 2, 3};
    case VTK_PYRAMID:
        return {0, 1, 2, 3, 4};
    case VTK_WEDGE:
        return {0, 1, 2, 3, 4, 5};
    case VTK_HEXAHEDRON:
        return {0, 1, 2, 3, 4, 5, 6, 7};
    case VTK_VOXEL:
        return {0, 1, 3, 2, 4, 5, 7, 6};
    case VTK_QUADRATIC_EDGE:
    case VTK_QUADRATIC_TRIANGLE:
    case VTK_QUADRATIC_QUAD:
        return {};
    default:
        if (type > VTK_QUAD) {
            refuse_file(file, fmt::format("it has cells of VTK's type {}; make them tetrahedra, as with Tetrahedralize "
                                          "in ParaView",
                                          type));
        }
        return {};
    }
}

CellMesh mesh_of(const fs::path& file, vtkUnstructuredGrid& data, const FoundArray& found) {
    CellMesh mesh;
    mesh.points = points_of(file, data);
    const vtkNew<vtkIdList> points;
    for (vtkIdType cell = 0; cell < data.GetNumberOfCells(); ++cell) {
        data.GetCellPoints(cell, points);
        for (const int corner : corners_of(file, data.GetCellType(cell))) {
            const vtkIdType point = corner < points->GetNumberOfIds() ? points->GetId(corner) : -1;
            if (point < 0 || point >= data.GetNumberOfPoints()) {
                refuse_file(file, fmt::format("cell {} lacks a corner, or names a point that is not there", cell));
            }
            mesh.corners.push_back(point);
        }
        if (mesh.corners.size() > mesh.starts.back()) {
            mesh.starts.push_back(mesh.corners.size());
            if (found.array != nullptr && !found.is_on_points) {
                found.append(cell, mesh.values);
            }
        }
    }
    if (mesh.corners.empty()) {
        refuse_file(file, "it has no tetrahedra or hexahedra; a surface must be filled with them first");
    }
    if (found.is_on_points) {
        mesh.values_are_on_points = true;
        mesh.values = found.values();
    }
    return mesh;
}

} // namespace

Solid read_vtk_solid(const fs::path& file, const ArrayChoice& choice) {
    const vtkSmartPointer<vtkDataSet> data = read_data_set(file);
    if (auto* image = vtkImageData::SafeDownCast(data)) {
        return volume_of(file, lattice_of(*image), find_array(file, *data, choice));
    }
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) {
        return volume_of(file, lattice_of(file, *grid), find_array(file, *data, choice));
    }
    auto* mesh = vtkUnstructuredGrid::SafeDownCast(data);
    if (mesh == nullptr) {
        refuse_file(file, fmt::format("it holds a {}, not an image or an unstructured grid of solid cells",
                                      data->GetClassName()));
    }
    return mesh_of(file, *mesh, choice.components > 0 ? find_array(file, *data, choice) : FoundArray());
}

} // namespace lockstep
