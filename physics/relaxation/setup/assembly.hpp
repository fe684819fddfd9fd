#pragma once

#include "physics/relaxation/setup/geometry.hpp"
#include "physics/relaxation/setup/structure.hpp"

/// The steps of `build`, in their order.
namespace lockstep::relaxation {

struct Assembly {
    const Settings& settings;
    Reading& reading;
    Structure& structure;
    Geometry geometry;
    std::vector<int> triangle_of{}; ///< each face, or -1

    /// These throw an InputError if the sets have none.
    [[nodiscard]] std::vector<int> nodes_in(const SetNames& sets, const std::string& path) const;
    [[nodiscard]] std::vector<int> faces_in(const SetNames& sets) const;

    [[nodiscard]] std::string place_of_node(int node) const;

    /// Calls `add(thing, path)` for each, and takes what it throws as an error of that one.
    template <class T, class Add>
    void for_each(const char* key, const std::vector<Named<T>>& things, const Add& add) {
        for (const Named<T>& thing : things) {
            const std::string path = std::string("model.") + key + "." + thing.name;
            reading.attempt(path, [&] { add(thing, path); });
        }
    }
};

void check_materials(Assembly& assembly);
void add_lines(Assembly& assembly);
void add_membranes(Assembly& assembly);
void add_supports(Assembly& assembly);
void add_bare_faces(Assembly& assembly);
void place_nodes(Assembly& assembly);
void find_unstressed_lengths(Assembly& assembly);
void check_warps(Assembly& assembly);
void add_chambers(Assembly& assembly);
void add_loads(Assembly& assembly);
void add_stages(Assembly& assembly);

std::vector<int> triangles_in(const Assembly& assembly, const SetNames& sets);

/// The sides at which these triangles end. Neighbours that face opposite ways are refused.
std::vector<Side> open_sides(const Assembly& assembly, const std::vector<int>& triangles);

} // namespace lockstep::relaxation
