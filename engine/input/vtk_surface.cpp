#include "engine/input/numbers.hpp"
#include "engine/input/surface_mesh.hpp"
#include "engine/input/vtk_file.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkNew.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

int dimension_of(const fs::path& file, int type) {
    if (type > VTK_QUAD) {
        refuse_file(file, fmt::format("it has solid or curved cells, of VTK's type {}; in ParaView, Extract Surface "
                                      "and Triangulate give cells that can be read",
                                      type));
    }
    return type <= VTK_POLY_VERTEX ? 0 : type <= VTK_POLY_LINE ? 1 : 2;
}

void add_cell(SurfaceMesh& mesh, int type, int dimension, std::vector<int> corners,
              std::span<SurfaceMesh::Group* const> groups) {
    if (type == VTK_TRIANGLE_STRIP) {
        for (std::size_t first = 0; first + 2 < corners.size(); ++first) {
            const std::array triangle{corners[first + first % 2], corners[first + 1 - first % 2], corners[first + 2]};
            const bool only_turns =
                triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0];
            if (!only_turns) {
                mesh.add(dimension, triangle, groups);
            }
        }
        return;
    }
    if (type == VTK_PIXEL && corners.size() == 4) {
        std::swap(corners[2], corners[3]);
    }
    mesh.add(dimension, corners, groups);
}

std::string group_of(const fs::path& file, const vtk_file::FoundArray& found, vtkIdType cell) {
    const double value = found.array->GetComponent(cell, 0);
    if (!(std::abs(value) < 0x1p53) || value != std::round(value)) {
        refuse_file(file, fmt::format("the array {} has {} for cell {}, but a group needs a whole number",
                                      in_quotes(found.name()), value, cell));
    }
    // In Gmsh's array a minus sign marks a part of the group that runs the other way.
    return std::to_string(std::int64_t(found.name() == "CellEntityIds" && value < -1 ? -value : value));
}

} // namespace

SurfaceMesh read_vtk_surface(const fs::path& file, const std::optional<std::string>& group_array) {
    const vtkSmartPointer<vtkDataSet> data = vtk_file::read_data_set(file);
    const auto labels = group_array ? vtk_file::find_array(file, *data, {group_array}) : vtk_file::FoundArray();
    if (labels.is_on_points) {
        refuse_file(
            file, fmt::format("the array {} is on the points, but groups are made of cells", in_quotes(*group_array)));
    }
    SurfaceMesh mesh;
    mesh.points = vtk_file::points_of(file, *data);
    const vtkNew<vtkIdList> points;
    for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
        const int type = data->GetCellType(cell);
        if (type == VTK_EMPTY_CELL) {
            continue;
        }
        const int dimension = dimension_of(file, type);
        data->GetCellPoints(cell, points);
        const auto is_there = [&](vtkIdType point) { return point >= 0 && point < data->GetNumberOfPoints(); };
        if (points->GetNumberOfIds() <= dimension || !std::all_of(points->begin(), points->end(), is_there)) {
            refuse_file(file, fmt::format("cell {} lacks a corner, or names a point that is not there", cell));
        }
        SurfaceMesh::Group* group = group_array ? &mesh.groups[group_of(file, labels, cell)] : nullptr;
        add_cell(mesh, type, dimension, {points->begin(), points->end()}, {&group, group_array ? 1U : 0U});
    }
    return mesh;
}

} // namespace lockstep
