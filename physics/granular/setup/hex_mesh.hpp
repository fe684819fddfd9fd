#pragma once

#include "physics/granular/method/solids/bodies.hpp"
#include "physics/granular/settings.hpp"

/// The hexahedra of a solid, generated or read.
namespace lockstep::granular {

inline constexpr double most_elements = 5e7;

/// The number of each corner in the order of files, and the reverse.
inline constexpr std::array<int, 8> corners_in_files{0, 1, 3, 2, 4, 5, 7, 6};

struct NodeSet {
    std::vector<int> nodes; ///< rising
    std::vector<int> elements{};
    std::string doubt{};
};

struct HexMesh {
    std::vector<Point> nodes;
    std::vector<std::array<int, 8>> elements;
    std::vector<int> materials;        ///< of each element
    std::vector<std::int64_t> numbers; ///< the same in the file, if there is one
    std::vector<Named<NodeSet>> sets;
    bool has_tetrahedra = false;
    std::vector<std::string> doubts;

    [[nodiscard]] std::int64_t number_of(std::size_t element) const {
        return numbers.empty() ? std::int64_t(element) : numbers[element];
    }

    [[nodiscard]] Eight<double> corners_of(std::size_t element) const {
        Eight<double> corners;
        std::transform(elements[element].begin(), elements[element].end(), corners.begin(),
                       [&](int node) { return nodes[node]; });
        return corners;
    }

    /// A name that is not there is looked for in any case. Throws an InputError if there is none.
    [[nodiscard]] const NodeSet& set(const std::string& name) const;

    /// Those of one element only. Throws an InputError for a face of three.
    [[nodiscard]] std::vector<Quad> outer_faces() const;
};

// These two need no mesh.
double element_count(const SolidSettings& settings);
std::vector<std::string> set_names(const SolidSettings& settings);

HexMesh block_mesh(const SolidSettings& settings, int material);
HexMesh tire_mesh(const TireSettings& tire, int side_material, int tread_material);

/// Each tetrahedron becomes four hexahedra. The materials are left to the caller.
HexMesh mesh_from_file(const SolidSettings& settings);

/// A set's name in a file, with `_` for what a result's name cannot hold.
std::string plain_name(std::string name);

} // namespace lockstep::granular
