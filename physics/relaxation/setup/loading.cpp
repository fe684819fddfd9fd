// Supports, chambers and loads.
#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/setup/assembly.hpp"

namespace lockstep::relaxation {
namespace {

using Load = LoadSettings::Type;

std::vector<int> triangles_in(const Assembly& assembly, const SetNames& sets) {
    std::vector<int> triangles = assembly.faces_in(sets);
    for (int& face : triangles) {
        face = assembly.triangle_of[face];
    }
    return triangles;
}

/// The sides at which these triangles end. Neighbours that face opposite ways are refused.
std::vector<Side> open_sides(const Assembly& assembly, const std::vector<int>& triangles) {
    const Structure& structure = assembly.structure;
    std::vector<Side> sides = sides_of_polygons(int(triangles.size()), structure.positions.size(),
                                                [&](int index) { return structure.triangles[triangles[index]].nodes; });
    std::erase_if(sides, [](const Side& side) { return side.balance == 0; });
    const auto opposed =
        std::find_if(sides.begin(), sides.end(), [](const Side& side) { return std::abs(side.balance) > 1; });
    if (opposed != sides.end()) {
        throw InputError(fmt::format("the faces that meet at {} have opposed normals, so the pressure would push them "
                                     "opposite ways",
                                     place_text(assembly.geometry.centre_of(opposed->nodes))),
                         "unify the normals in the modeller");
    }
    return sides;
}

/// The plane of a chamber's opening.
struct Rim {
    std::vector<int> nodes;
    Vector normal;
    double size = 0;

    Rim(const Structure& structure, const std::vector<Side>& sides) {
        for (const Side& side : sides) {
            nodes.insert(nodes.end(), side.nodes.begin(), side.nodes.end());
        }
        sort_distinct(nodes);
        const auto offset = [&](int node) { return structure.positions[node] - structure.positions[nodes[0]]; };
        Vector farthest;
        for (const int node : nodes) {
            farthest = norm(offset(node)) > norm(farthest) ? offset(node) : farthest;
        }
        for (const int node : nodes) {
            normal = norm(cross(farthest, offset(node))) > norm(normal) ? cross(farthest, offset(node)) : normal;
        }
        size = norm(farthest);
        normal = direction_of(normal, 1e-6 * size * size);
    }

    /// A file may have only five digits.
    [[nodiscard]] bool is_off_plane(const Vector& offset) const { return std::abs(dot(offset, normal)) > 1e-4 * size; }

    /// A node may slide in the plane, as on a plane of symmetry.
    [[nodiscard]] bool may_leave(const Held& held) const {
        return !held.is_whole() && (norm(normal) == 0 || norm(held.free_part(normal)) > 1e-6);
    }
};

void warn_of_moved_rim(const Assembly& assembly, const Rim& rim, const std::string& path) {
    for (const auto& [name, load] : assembly.settings.loads) {
        if (load.type != Load::move || !assembly.reading.is_sound("model.loads." + name)) {
            continue;
        }
        const std::vector<int>& moved = assembly.structure.loaded[place_of(name, assembly.settings.loads)];
        const auto shift = [&, &by = load.vector](int node) {
            return std::binary_search(moved.begin(), moved.end(), node)
                       ? assembly.structure.held[node].held_part(value_at(by, assembly.geometry.points[node]))
                       : Vector();
        };
        if (std::any_of(rim.nodes.begin(), rim.nodes.end(),
                        [&](int node) { return rim.is_off_plane(shift(node) - shift(rim.nodes[0])); })) {
            assembly.reading.warn(path, fmt::format("the load {} moves its open edges out of their plane; unless they "
                                                    "stay in one, its volume is closed by a cone from the {}",
                                                    in_quotes(name), assembly.place_of_node(rim.nodes[0])));
        }
    }
}

void add_chamber(Assembly& assembly, const ChamberSettings& settings, const std::string& path) {
    Structure& structure = assembly.structure;
    Chamber& chamber = structure.chambers.emplace_back();
    chamber.triangles = triangles_in(assembly, settings.set);
    for (const int triangle : chamber.triangles) {
        Corners& corners = structure.triangles[triangle];
        if (corners.chamber != 0) {
            throw InputError(fmt::format("the face at {} is in the chamber {} too, and chambers cannot share a wall",
                                         place_text(structure.place_of(corners, structure.positions)),
                                         in_quotes(assembly.settings.chambers[corners.chamber - 1].name)));
        }
        corners.chamber = std::uint16_t(structure.chambers.size());
    }
    const Rim rim(structure, open_sides(assembly, chamber.triangles));
    chamber.origin = rim.nodes.empty() ? structure.triangles[chamber.triangles[0]].nodes[0] : rim.nodes[0];
    for (const int node : rim.nodes) {
        const bool is_off = rim.is_off_plane(structure.positions[node] - structure.positions[chamber.origin]);
        if (is_off || rim.may_leave(structure.held[node])) {
            throw InputError(fmt::format("it is open at the {}, which is {}", assembly.place_of_node(node),
                                         is_off ? "not in one plane with its other open edges" : "not fixed"),
                             "close it, with weld if its faces are not joined, or fix its open edges in one plane");
        }
    }
    const Enclosure enclosure = enclosure_of(structure, chamber, structure.positions);
    if (enclosure.volume < -1e-4 * rim.size * enclosure.area && holds_air({-enclosure.volume, enclosure.area})) {
        throw InputError(
            fmt::format("it is inside out: the normals of its faces, as at {}, point inward, and give a "
                        "volume of {:.4g} m^3",
                        place_text(structure.place_of(structure.triangles[chamber.triangles[0]], structure.positions)),
                        enclosure.volume),
            "flip them in the modeller");
    }
    warn_of_moved_rim(assembly, rim, path);
}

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

void add_chambers(Assembly& assembly) {
    assembly.for_each("chambers", assembly.settings.chambers, [&](const auto& chamber, const std::string& path) {
        add_chamber(assembly, chamber.value, path);
    });
}

void add_loads(Assembly& assembly) {
    assembly.for_each("loads", assembly.settings.loads, [&](const auto& load, const std::string& path) {
        std::vector<int>& loaded = assembly.structure.loaded.emplace_back();
        loaded = loaded_by(assembly, load.value, path);
    });
}

Enclosure enclosure_of(const Structure& structure, const Chamber& chamber, const std::vector<Vector>& shape) {
    return same_sum(int(chamber.triangles.size()), [&](int index) {
        const Face& nodes = structure.triangles[chamber.triangles[index]].nodes;
        return Enclosure::of(shape[nodes[0]] - shape[chamber.origin], sides_of(shape.data(), nodes));
    });
}

} // namespace lockstep::relaxation
