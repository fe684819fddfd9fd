#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/setup/assembly.hpp"

namespace lockstep::relaxation {
namespace {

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
        if (load.type != LoadSettings::Type::move || !assembly.reading.is_sound("model.loads." + name)) {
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

} // namespace

std::vector<int> triangles_in(const Assembly& assembly, const SetNames& sets) {
    std::vector<int> triangles = assembly.faces_in(sets);
    for (int& face : triangles) {
        face = assembly.triangle_of[face];
    }
    return triangles;
}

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

void add_chambers(Assembly& assembly) {
    assembly.for_each("chambers", assembly.settings.chambers, [&](const auto& chamber, const std::string& path) {
        add_chamber(assembly, chamber.value, path);
    });
}

Enclosure enclosure_of(const Structure& structure, const Chamber& chamber, const std::vector<Vector>& shape) {
    return same_sum(int(chamber.triangles.size()), [&](int index) {
        const Face& nodes = structure.triangles[chamber.triangles[index]].nodes;
        return Enclosure::of(shape[nodes[0]] - shape[chamber.origin], sides_of(shape.data(), nodes));
    });
}

} // namespace lockstep::relaxation
