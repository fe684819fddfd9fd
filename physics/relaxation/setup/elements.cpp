// Cables, struts and membranes.
#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/setup/assembly.hpp"

namespace lockstep::relaxation {
namespace {

using Material = MaterialSettings;
using Given = LineGroup::Given;

const Material& material_called(const Settings& settings, const std::string& name, bool of_line) {
    const Material& material = settings.materials[require_name(name, names_in(settings.materials), "material")].value;
    if ((material.type == Material::Type::line) != of_line) {
        throw InputError(fmt::format("the material {} must be {}", in_quotes(name),
                                     of_line ? "of type line" : "isotropic or orthotropic"));
    }
    return material;
}

/// What rounding leaves of a length of zero at this place.
double no_length(const Vector& place) {
    return 1e-14 * norm(place);
}

constexpr const char* mend_degenerate = "remove it from the mesh; if weld has joined its nodes, make that smaller";

std::vector<Edge> edges_of(Assembly& assembly, const LineSettings& settings) {
    if (settings.between) {
        return assembly.geometry.between[assembly.structure.line_groups.size() - 1];
    }
    const Set set = assembly.geometry.union_of(*settings.set);
    if (set.edges.empty()) {
        throw InputError("its set has no edges",
                         "a face does not bring its edges; a mesh M has them as M.edges and M.boundary");
    }
    return assembly.geometry.cut(set.edges, settings.segments);
}

std::vector<double> values_of(const Geometry& geometry, const std::vector<Edge>& edges, const LineValue& value,
                              const char* unit) {
    std::map<int, std::vector<double>> columns;
    std::vector<double> values;
    for (const Edge& edge : edges) {
        if (value.column.empty()) {
            values.push_back(value_at(value.formula, geometry.centre_of(edge.nodes)));
            continue;
        }
        if (edge.table < 0) {
            throw InputError(fmt::format("the edge at {} is not from a table, so it has no column",
                                         place_text(geometry.centre_of(edge.nodes))));
        }
        if (!columns.contains(edge.table)) { // the rows of other groups may be empty
            columns[edge.table] = geometry.edge_tables[edge.table].numbers(lower_case(value.column), unit,
                                                                           maths::not_a_number, value.unit);
        }
        values.push_back(columns[edge.table][edge.row]);
        if (const WordTable& table = geometry.edge_tables[edge.table]; std::isnan(values.back())) {
            throw InputError(
                fmt::format("{}:{}: there is no {}", table.source->name, table.rows[edge.row].line, value.column));
        }
    }
    return values;
}

void add_line_group(Assembly& assembly, const Named<LineSettings>& named, bool is_cable) {
    const LineSettings& settings = named.value;
    Structure& structure = assembly.structure;
    LineGroup& group = structure.line_groups.emplace_back(LineGroup{named.name, is_cable});
    const Material& material = material_called(assembly.settings, settings.material, true);
    group.axial_stiffness =
        material.axial_stiffness.value_or(material.youngs_modulus.value_or(0) * material.area.value_or(0));
    group.mass_per_length = material.mass;
    group.given = settings.force_density         ? Given::force_density
                  : settings.tension && is_cable ? Given::tension
                                                 : Given::length;

    const std::vector<Edge> edges = edges_of(assembly, settings);
    const Geometry& geometry = assembly.geometry;
    const std::vector<double> values = settings.force_density
                                           ? values_of(geometry, edges, *settings.force_density, "N/m")
                                           : values_of(geometry, edges, settings.tension.value_or(LineValue()), "N");
    group.first = int(structure.lines.size());
    for (std::size_t index = 0; index < edges.size(); ++index) {
        const Vector centre = geometry.centre_of(edges[index].nodes);
        if (norm(span_of(geometry.points.data(), edges[index].nodes)) <= no_length(centre)) {
            throw InputError(fmt::format("its segment {} at {} has zero length", index, place_text(centre)),
                             mend_degenerate);
        }
        if (is_cable ? values[index] < 0 : values[index] <= -group.axial_stiffness) {
            throw InputError(fmt::format("its segment {} at {} is given a push{}", index, place_text(centre),
                                         is_cable ? ", which a cable cannot carry" : " of its whole axial stiffness"));
        }
        structure.lines.push_back({edges[index].nodes});
        structure.given_values.push_back(values[index]);
    }
    group.end = int(structure.lines.size());
}

Fabric fabric_of(const Material& material, bool wrinkles) {
    if (material.type == Material::Type::orthotropic) {
        return Fabric::of(material.warp_stiffness, material.weft_stiffness, material.shear_stiffness,
                          material.poisson_ratio, wrinkles ? Wrinkling::orthotropic : Wrinkling::none);
    }
    const double stiffness = *material.youngs_modulus * material.thickness;
    return Fabric::of(stiffness, stiffness, stiffness / (2 + 2 * material.poisson_ratio), material.poisson_ratio,
                      wrinkles ? Wrinkling::isotropic : Wrinkling::none);
}

/// To the last membrane.
void add_triangle(Assembly& assembly, int face) {
    Structure& structure = assembly.structure;
    const Face& nodes = assembly.geometry.faces[face];
    const Vector centre = assembly.geometry.centre_of(nodes);
    const Sides sides = sides_of(assembly.geometry.points.data(), nodes);
    const double longest = std::sqrt(std::max(dot(sides.second, sides.second), dot(sides.third, sides.third)));
    if (2 * norm(sides.area()) <= longest * std::max(1e-9 * longest, no_length(centre))) {
        throw InputError(fmt::format("the face {} at {} has zero area", face, place_text(centre)), mend_degenerate);
    }
    if (const int earlier = assembly.triangle_of[face]; earlier >= 0) {
        throw InputError(fmt::format("the face {} at {} is in the membrane {} too", face, place_text(centre),
                                     in_quotes(structure.membranes[structure.triangles[earlier].fabric].name)),
                         "a face can be in one membrane");
    }
    assembly.triangle_of[face] = int(structure.triangles.size());
    structure.triangles.push_back({nodes, std::uint16_t(structure.membranes.size() - 1)});
    structure.membranes.back().end = int(structure.triangles.size());
}

void add_membrane(Assembly& assembly, const Named<MembraneSettings>& named) {
    const MembraneSettings& settings = named.value;
    const Material& material = material_called(assembly.settings, settings.material, false);
    const bool is_woven = material.type == Material::Type::orthotropic;
    if (!settings.warp && (is_woven || settings.prestress.warp != settings.prestress.weft)) {
        throw InputError(fmt::format("its {} has a direction, so it needs warp", is_woven ? "material" : "prestress"),
                         "add it, as in warp: [1, 0, 0]");
    }
    const auto first = int(assembly.structure.triangles.size());
    assembly.structure.membranes.push_back({named.name, fabric_of(material, settings.wrinkling), settings.prestress,
                                            material.mass, settings.warp, first, first});
    for (const int face : assembly.faces_in(settings.set)) {
        add_triangle(assembly, face);
    }
}

/// Those of a load or a chamber that are in no membrane.
void add_bare_faces_in(Assembly& assembly, const SetNames& sets, const std::string& path) {
    Structure& structure = assembly.structure;
    int free = 0;
    for (const int face : assembly.faces_in(sets)) {
        if (assembly.triangle_of[face] >= 0) {
            continue;
        }
        const Face& nodes = assembly.geometry.faces[face];
        for (const int node : nodes) {
            if (!structure.held[node].is_whole() && !structure.is_used(node)) {
                throw InputError(fmt::format("its face {} is in no membrane, and nothing else carries the {}", face,
                                             assembly.place_of_node(node)));
            }
        }
        if (structure.membranes.empty() || !structure.membranes.back().name.empty()) {
            structure.membranes.emplace_back().first = int(structure.triangles.size());
        }
        add_triangle(assembly, face);
        free +=
            std::all_of(nodes.begin(), nodes.end(), [&](int node) { return structure.held[node].is_whole(); }) ? 0 : 1;
    }
    if (free > 0) {
        assembly.reading.warn(path, fmt::format("{} of its faces are in no membrane; they have no stiffness, and only "
                                                "pass their load on to their nodes",
                                                free));
    }
}

void list_used_nodes(Structure& structure) {
    structure.used_nodes.clear();
    structure.used_nodes.reserve(2 * structure.lines.size() + 3 * structure.triangles.size());
    const auto list = [&](const auto& elements) {
        for (const auto& element : elements) {
            structure.used_nodes.insert(structure.used_nodes.end(), element.nodes.begin(), element.nodes.end());
        }
    };
    list(structure.lines);
    list(structure.triangles);
    sort_distinct(structure.used_nodes);
}

} // namespace

void check_materials(Assembly& assembly) {
    assembly.for_each("materials", assembly.settings.materials, [](const auto& named, const std::string&) {
        const Material& material = named.value;
        const bool is_whole = material.axial_stiffness ? !material.youngs_modulus && !material.area
                                                       : material.youngs_modulus && material.area;
        if (material.type == Material::Type::line && !is_whole) {
            throw InputError("give either axial_stiffness, or youngs_modulus and area");
        }
        if (material.type == Material::Type::orthotropic &&
            maths::square(material.poisson_ratio) * material.weft_stiffness >= material.warp_stiffness) {
            throw InputError(fmt::format("with these stiffnesses poisson_ratio must be below {:.4g}, or the fabric "
                                         "would give more work than it takes",
                                         std::sqrt(material.warp_stiffness / material.weft_stiffness)));
        }
    });
}

void add_lines(Assembly& assembly) {
    assembly.for_each("cables", assembly.settings.cables,
                      [&](const auto& group, const std::string&) { add_line_group(assembly, group, true); });
    assembly.for_each("struts", assembly.settings.struts,
                      [&](const auto& group, const std::string&) { add_line_group(assembly, group, false); });
}

void add_membranes(Assembly& assembly) {
    assembly.triangle_of.assign(assembly.geometry.faces.size(), -1);
    assembly.structure.triangles.reserve(assembly.geometry.faces.size());
    assembly.for_each("membranes", assembly.settings.membranes,
                      [&](const auto& membrane, const std::string&) { add_membrane(assembly, membrane); });
    list_used_nodes(assembly.structure);
}

void add_bare_faces(Assembly& assembly) {
    const std::size_t before = assembly.structure.triangles.size();
    assembly.for_each("chambers", assembly.settings.chambers, [&](const auto& chamber, const std::string& path) {
        add_bare_faces_in(assembly, chamber.value.set, path);
    });
    assembly.for_each("loads", assembly.settings.loads, [&](const auto& load, const std::string& path) {
        if (load.value.type == LoadSettings::Type::pressure || load.value.type == LoadSettings::Type::snow) {
            add_bare_faces_in(assembly, load.value.set, path);
        }
    });
    if (assembly.structure.triangles.size() > before) {
        list_used_nodes(assembly.structure);
    }
}

void find_unstressed_lengths(Assembly& assembly) {
    Structure& structure = assembly.structure;
    std::vector<double>& lengths = structure.unstressed_lengths;
    for (const Ends& ends : structure.lines) {
        lengths.push_back(norm(span_of(structure.positions.data(), ends.nodes)));
    }
    const std::size_t cables = assembly.settings.cables.size();
    for (std::size_t index = 0; index < structure.line_groups.size(); ++index) {
        const LineGroup& group = structure.line_groups[index];
        const std::optional<double>& total =
            (group.is_cable ? assembly.settings.cables[index] : assembly.settings.struts[index - cables])
                .value.unstressed_length;
        const double drawn = std::accumulate(lengths.begin() + group.first, lengths.begin() + group.end, 0.0);
        for (int line = group.first; line < group.end; ++line) {
            const double force = structure.given_force(group, line, lengths[line]);
            lengths[line] =
                total ? lengths[line] * (*total / drawn) : cut_length(lengths[line], force, group.axial_stiffness);
        }
    }
}

void check_warps(Assembly& assembly) {
    const Structure& structure = assembly.structure;
    for (const Membrane& membrane : structure.membranes) {
        assembly.reading.attempt("model.membranes." + membrane.name + ".warp", [&] {
            for (int triangle = membrane.first; membrane.warp && triangle < membrane.end; ++triangle) {
                axes_of(structure, triangle, sides_of(structure.positions.data(), structure.triangles[triangle].nodes));
            }
        });
    }
}

std::array<Vector, 2> axes_of(const Structure& structure, int triangle, const Sides& sides) {
    static const double least_sine = std::sin(maths::pi / 180);
    const Corners& corners = structure.triangles[triangle];
    const Membrane& membrane = structure.membranes[corners.fabric];
    const Vector normal = direction_of(sides.area());
    const Vector warp =
        membrane.warp ? value_at(*membrane.warp, structure.place_of(corners, structure.positions)) : sides.second;
    const Vector weft = cross(normal, direction_of(warp));
    if (membrane.warp && norm(weft) <= least_sine) {
        throw InputError(fmt::format("the warp of the face that the input has at {} is {}",
                                     place_text(structure.place_of(corners, structure.positions)),
                                     norm(warp) > 0 ? "within 1 deg of its normal" : "zero"),
                         "give a direction that lies more along the surface; if form finding has turned the face, "
                         "there may be no such form");
    }
    return {cross(direction_of(weft), normal), direction_of(weft)};
}

} // namespace lockstep::relaxation
