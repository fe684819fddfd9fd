#pragma once

#include "engine/input/word_table.hpp"
#include "physics/relaxation/settings.hpp"
#include "physics/relaxation/setup/polygons.hpp"

/// What the meshes, the named nodes and the sets of a scenario come to, before any of it is an element.
namespace lockstep::relaxation {

struct Edge {
    std::array<int, 2> nodes;
    int table = -1; ///< of edges, if it is a row of one
    int row = -1;
};

void sort_distinct(std::vector<int>& indices);

/// Each is there once. Nodes and faces are in rising order.
struct Set {
    std::vector<int> nodes;
    std::vector<Edge> edges;
    std::vector<int> faces;
    std::string doubt{}; ///< why it may have more nodes than its name suggests

    void merge(const Set& other);

    /// Removes what is there twice. Two rows of a table stay two edges, even between the same nodes.
    void tidy();
};

struct Geometry {
    std::vector<Vector> points;
    std::vector<Face> faces;
    std::vector<WordTable> edge_tables;
    std::map<std::string, Set> sets;
    std::vector<int> mirrored;              ///< the nodes that a second layer has added
    std::vector<int> named_nodes;           ///< in the order of the settings
    std::vector<std::vector<Edge>> between; ///< for each group of cables and then of struts, once cut

    /// Throws an InputError if one of them is not there, or is empty.
    [[nodiscard]] Set union_of(const SetNames& names) const;

    template <std::size_t Count>
    [[nodiscard]] Vector centre_of(const std::array<int, Count>& nodes) const {
        return relaxation::centre_of(points.data(), nodes);
    }

    /// Each edge in so many even parts, with new nodes between them.
    std::vector<Edge> cut(const std::vector<Edge>& edges, std::int64_t parts);
};

/// A mesh in metres, as its type gives it.
struct RawMesh {
    SurfaceMesh mesh;
    std::optional<WordTable> edge_table{};
    bool is_generated = false; ///< if so, its edges and vertices are there only for its groups
};

RawMesh raw_mesh(const MeshSettings& settings);

/// About how many nodes it has, with nothing read or made.
double likely_nodes(const MeshSettings& settings);

/// Places and welds it, and adds its sets.
void add_mesh(Geometry& geometry, const Named<MeshSettings>& settings, Reading& reading);

/// It is whole only if no error was reported.
Geometry geometry_of(const Settings& settings, Reading& reading);

/// Throws an InputError that gives the place if it is not finite there.
double value_at(const Formula& formula, const Vector& place);
Vector value_at(const Formulas& formulas, const Vector& place);

} // namespace lockstep::relaxation
