// Supports and loads.
#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/setup/assembly.hpp"

namespace lockstep::relaxation {
namespace {

using Load = LoadSettings::Type;

void check_move(const Assembly& assembly, const LoadSettings& load, const std::vector<int>& nodes,
                const std::string& path) {
    int partly_free = -1;
    for (const int node : nodes) {
        const Held held = assembly.structure.held[node];
        if (held.axes == 0) {
            throw InputError(
                fmt::format("the {} is free, and only what is held can be moved", assembly.place_of_node(node)),
                "give it a support");
        }
        partly_free =
            norm(held.free_part(value_at(load.vector, assembly.geometry.points[node]))) > 0 ? node : partly_free;
    }
    if (partly_free >= 0) {
        assembly.reading.warn(path, fmt::format("it shifts only the held components, and has a part along a free one "
                                                "at the {}",
                                                assembly.place_of_node(partly_free)));
    }
}

/// Snow does not know which face shelters another.
void warn_of_undersides(const Assembly& assembly, const std::vector<int>& triangles, const std::string& path) {
    const Structure& structure = assembly.structure;
    double up = 0;
    double down = 0;
    for (const int triangle : triangles) {
        const double plan_area = sides_of(structure.positions.data(), structure.triangles[triangle].nodes).area().z;
        (plan_area > 0 ? up : down) += std::abs(plan_area);
    }
    if (std::min(up, down) > 0.01 * (up + down)) {
        assembly.reading.warn(path, "some of its faces point up and some down, and snow loads both, also where one "
                                    "lies under the other; for a cushion, name the set M.upper");
    }
}

std::vector<int> loaded_by(const Assembly& assembly, const LoadSettings& load, const std::string& path) {
    const Structure& structure = assembly.structure;
    if (load.type == Load::shorten) {
        return {require_name(load.cable, names_in(assembly.settings.cables), "group of cables")};
    }
    if (load.type == Load::self_weight) {
        if (std::all_of(structure.line_groups.begin(), structure.line_groups.end(),
                        [](auto& g) { return g.mass_per_length == 0; }) &&
            std::all_of(structure.membranes.begin(), structure.membranes.end(),
                        [](auto& m) { return m.mass_per_area == 0; })) {
            assembly.reading.warn(path, "nothing has weight, since no material has mass_per_length or mass_per_area");
        }
        return {};
    }
    if (load.type == Load::pressure || load.type == Load::snow) {
        std::vector<int> triangles = triangles_in(assembly, load.set);
        for (const int triangle : triangles) {
            value_at(load.value, structure.place_of(structure.triangles[triangle], structure.positions));
        }
        if (load.type == Load::pressure) {
            open_sides(assembly, triangles);
        } else {
            warn_of_undersides(assembly, triangles, path);
        }
        return triangles;
    }
    std::vector<int> nodes = assembly.nodes_in(load.set, path);
    if (load.type == Load::move) {
        check_move(assembly, load, nodes, path);
        return nodes;
    }
    for (const int node : nodes) {
        if (!structure.is_used(node)) {
            throw InputError(
                fmt::format("no element uses the {}, so the load would be lost", assembly.place_of_node(node)),
                "to name a node of a mesh, use near");
        }
        value_at(load.vector, assembly.geometry.points[node]);
    }
    return nodes;
}

} // namespace

void add_supports(Assembly& assembly) {
    Structure& structure = assembly.structure;
    structure.held.resize(assembly.geometry.points.size());
    int support = -1;
    assembly.for_each("supports", assembly.settings.supports, [&](const auto& named, const std::string& path) {
        ++support;
        for (const int node : assembly.nodes_in(named.value.set, path)) {
            if (const int axes = named.value.fix.axes & ~structure.held[node].axes; axes != 0) {
                structure.holds.push_back({node, support, {axes}});
                structure.held[node].axes |= axes;
            }
        }
    });
}

void add_loads(Assembly& assembly) {
    assembly.for_each("loads", assembly.settings.loads, [&](const auto& load, const std::string& path) {
        std::vector<int>& loaded = assembly.structure.loaded.emplace_back();
        loaded = loaded_by(assembly, load.value, path);
    });
}

} // namespace lockstep::relaxation
