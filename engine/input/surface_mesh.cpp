#include "engine/input/surface_mesh.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

namespace lockstep {

void SurfaceMesh::add(int dimension, std::span<const int> through, std::span<Group* const> members_of) {
    const auto enter = [&](std::vector<int> Group::*list, std::size_t cell) {
        for (Group* group : members_of) {
            (group->*list).push_back(int(cell));
        }
    };
    if (dimension == 2) {
        enter(&Group::polygons, polygon_count());
        corners.insert(corners.end(), through.begin(), through.end());
        starts.push_back(corners.size());
        return;
    }
    for (std::size_t index = dimension; index < through.size(); ++index) {
        if (dimension == 0) {
            enter(&Group::vertices, vertices.size());
            vertices.push_back(through[index]);
        } else {
            enter(&Group::edges, edges.size());
            edges.push_back({through[index - 1], through[index]});
        }
    }
}

SurfaceMesh read_surface_mesh(const std::filesystem::path& file, const std::optional<std::string>& group_array) {
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".vtk" || extension == ".vtp" || extension == ".vtu") {
        return read_vtk_surface(file, group_array);
    }
    if (extension != ".obj" && extension != ".msh") {
        refuse_file(file, "a mesh is read from .obj, Gmsh's .msh, .vtk, .vtp or .vtu");
    }
    if (group_array) {
        refuse_file(file, "groups names an array of a VTK file; this format has groups of its own, so leave it out");
    }
    return extension == ".obj" ? read_obj(file) : read_gmsh(file);
}

} // namespace lockstep
