#include "physics/relaxation/analysis/files.hpp"

#include "engine/scenario/text.hpp"

namespace lockstep::relaxation {
namespace {

constexpr auto no_value = float(maths::not_a_number);

template <class VectorOf>
std::vector<double> on_nodes(const Structure& structure, const VectorOf& vector_of) {
    std::vector<double> values(3 * structure.positions.size());
    structure.host().for_each_job(std::ssize(structure.positions), [&](std::int64_t node) {
        const Vector vector = vector_of(int(node));
        std::ranges::copy(std::array{vector.x, vector.y, vector.z}, &values[3 * node]);
    });
    return values;
}

/// The fields on the cells. Each is NaN on those of the other kind.
struct CellFields {
    explicit CellFields(std::size_t cells)
        : group(cells), state(cells), force(cells, no_value), unstressed_length(cells, no_value),
          stress(3 * cells, no_value), principal_stress(2 * cells, no_value), principal_direction(3 * cells, no_value),
          warp_direction(3 * cells, no_value) {}

    void set_line(const Snapshot& snapshot, int line) {
        state[line] = int(snapshot.is_slack(line) ? Tautness::slack : Tautness::taut);
        force[line] = float(snapshot.force(line));
        unstressed_length[line] = float(snapshot.load_case.lines[line].unstressed_length);
    }

    void set_triangle(const TriangleState& triangle, std::size_t cell) {
        const auto set = [cell](std::vector<float>& field, std::initializer_list<double> components) {
            std::copy(components.begin(), components.end(), field.begin() + std::ptrdiff_t(cell * components.size()));
        };
        const auto [greater, lesser] = triangle.principal_stresses();
        const Vector direction = triangle.principal_direction();
        state[cell] = int(triangle.tautness);
        set(stress, {triangle.stress.warp, triangle.stress.weft, triangle.stress.shear});
        set(principal_stress, {greater, lesser});
        set(principal_direction, {direction.x, direction.y, direction.z});
        set(warp_direction, {triangle.warp.x, triangle.warp.y, triangle.warp.z});
    }

    std::vector<std::int32_t> group;
    std::vector<std::int32_t> state;
    std::vector<float> force;
    std::vector<float> unstressed_length;
    std::vector<float> stress;
    std::vector<float> principal_stress;
    std::vector<float> principal_direction;
    std::vector<float> warp_direction;
};

CellFields cell_fields(const Snapshot& snapshot, const MeshCells& cells) {
    const auto lines = std::int64_t(cells.line_count());
    CellFields fields(cells.count());
    snapshot.structure.host().for_each_job(std::int64_t(cells.count()), [&](std::int64_t cell) {
        cell < lines ? fields.set_line(snapshot, int(cell))
                     : fields.set_triangle(snapshot.triangle(int(cell - lines)), cell);
    });
    for (std::size_t index = 0; index < cells.groups.size(); ++index) {
        std::fill(fields.group.data() + cells.groups[index].first, fields.group.data() + cells.groups[index].end,
                  int(index));
    }
    return fields;
}

/// Struts may have the name of some cables.
std::string label_of(const LineGroup& group, const Structure& structure) {
    const bool is_taken = !group.is_cable && place_of(group.name, structure.settings.cables) >= 0;
    return is_taken ? group.path() : group.name;
}

} // namespace

std::shared_ptr<const MeshCells> cells_of(const Structure& structure) {
    auto cells = std::make_shared<MeshCells>();
    for (const Ends& ends : structure.lines) {
        cells->lines.insert(cells->lines.end(), ends.nodes.begin(), ends.nodes.end());
    }
    cells->triangles.reserve(3 * structure.triangles.size());
    for (const Corners& corners : structure.triangles) {
        cells->triangles.insert(cells->triangles.end(), corners.nodes.begin(), corners.nodes.end());
    }
    for (const LineGroup& group : structure.line_groups) {
        cells->groups.push_back({label_of(group, structure), std::size_t(group.first), std::size_t(group.end)});
    }
    for (const Membrane& membrane : structure.membranes) {
        cells->groups.push_back({membrane.name.empty() ? "loaded.faces" : membrane.name,
                                 structure.lines.size() + membrane.first, structure.lines.size() + membrane.end});
    }
    return cells;
}

Mesh mesh_of(const Structure& structure, const State& state, std::shared_ptr<const MeshCells> cells,
             std::string label) {
    return {on_nodes(structure, [&](int node) { return structure.centre + state.positions[node]; }), std::move(cells),
            std::move(label)};
}

Frame frame_of(const Snapshot& snapshot, Mesh mesh, double time) {
    const Structure& structure = snapshot.structure;
    CellFields cells = cell_fields(snapshot, *mesh.cells);
    Frame frame{.time = time, .axes = {}, .fields = {}, .mesh = std::move(mesh)};
    const auto add = [&](const char* name, auto values) {
        if (structure.run.has_field(name)) {
            frame.fields.push_back({name, std::move(values)});
        }
    };
    add("displacement", on_nodes(structure, [&](int node) { return snapshot.displacement(node); }));
    add("reaction", on_nodes(structure, [&](int node) { return snapshot.reaction(node); }));
    add("residual", on_nodes(structure, [&](int node) { return snapshot.residual(node); }));
    frame.fields.push_back({"group", std::move(cells.group)});
    add("force", std::move(cells.force));
    add("unstressed_length", std::move(cells.unstressed_length));
    add("stress", std::move(cells.stress));
    add("principal_stress", std::move(cells.principal_stress));
    add("principal_direction", std::move(cells.principal_direction));
    add("warp_direction", std::move(cells.warp_direction));
    add("state", std::move(cells.state));
    return frame;
}

std::vector<Values> table_of_reactions(const Snapshot& snapshot) {
    std::map<int, std::vector<std::string>> supports_of;
    for (const Hold& hold : snapshot.structure.holds) {
        supports_of[hold.node].push_back(snapshot.structure.settings.supports[hold.support].name);
    }
    std::vector<std::int32_t> nodes;
    std::vector<std::string> supports;
    std::array<std::vector<double>, 6> numbers;
    for (const auto& [node, names] : supports_of) {
        nodes.push_back(node);
        supports.push_back(joined(names, "/"));
        for (int axis = 0; axis < 3; ++axis) {
            numbers[axis].push_back(snapshot.position(node)[axis]);
            numbers[3 + axis].push_back(snapshot.reaction(node)[axis]);
        }
    }
    return {nodes, supports, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
}

std::vector<Values> table_of_lines(const Snapshot& snapshot) {
    std::vector<std::string> groups;
    std::array<std::vector<std::int32_t>, 2> nodes;
    std::array<std::vector<double>, 3> numbers;
    for (const LineGroup& group : snapshot.structure.line_groups) {
        for (int line = group.first; line < group.end; ++line) {
            groups.push_back(label_of(group, snapshot.structure));
            nodes[0].push_back(snapshot.structure.lines[line].nodes[0]);
            nodes[1].push_back(snapshot.structure.lines[line].nodes[1]);
            numbers[0].push_back(snapshot.length(line));
            numbers[1].push_back(snapshot.load_case.lines[line].unstressed_length);
            numbers[2].push_back(snapshot.force(line));
        }
    }
    return {groups, nodes[0], nodes[1], numbers[0], numbers[1], numbers[2]};
}

} // namespace lockstep::relaxation
