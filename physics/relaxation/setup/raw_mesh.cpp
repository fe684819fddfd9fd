// The built-in meshes, and those of files and tables.
#include "engine/input/dialect.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"
#include "physics/relaxation/setup/geometry.hpp"

#include <fmt/core.h>
#include <unordered_map>

namespace lockstep::relaxation {
namespace {

using Type = MeshSettings::Type;

/// Nodes in rows along u. A closed one joins the end of each row to its start.
class Sheet {
public:
    Sheet(SurfaceMesh& mesh, const MeshSettings& settings, bool is_closed)
        : mesh_(mesh), along_u_(int(settings.divisions[0])), along_v_(int(settings.divisions[1])),
          row_(along_u_ + (is_closed ? 0 : 1)) {}

    [[nodiscard]] int node(int i, int j) const { return j * row_ + i % row_; }

    /// `place(u, v)` takes shares of the whole. The diagonals alternate, since a cell is split from its first corner.
    template <class Place>
    void fill(const Place& place) {
        for (int j = 0; j <= along_v_; ++j) {
            for (int i = 0; i < row_; ++i) {
                mesh_.points.push_back(place(double(i) / along_u_, double(j) / along_v_));
            }
        }
        for (int j = 0; j < along_v_; ++j) {
            for (int i = 0; i < along_u_; ++i) {
                std::array cell{node(i, j), node(i + 1, j), node(i + 1, j + 1), node(i, j + 1)};
                std::rotate(cell.begin(), cell.begin() + (i + j) % 2, cell.end());
                mesh_.add(2, cell);
            }
        }
    }

    /// The lines along u, or along v, from number `first` to `last`.
    void name_lines(const std::string& name, bool along_u, int first, int last) {
        const std::array group{&mesh_.groups[name]};
        for (int line = first; line <= last; ++line) {
            for (int step = 0; step < (along_u ? along_u_ : along_v_); ++step) {
                mesh_.add(1,
                          along_u ? std::array{node(step, line), node(step + 1, line)}
                                  : std::array{node(line, step), node(line, step + 1)},
                          group);
            }
        }
    }

private:
    SurfaceMesh& mesh_;
    int along_u_;
    int along_v_;
    int row_;
};

Vector between(const Vector& from, const Vector& to, double share) {
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share), std::lerp(from.z, to.z, share)};
}

/// Quarter turns are exact, so that a formula can pick the nodes on an axis.
Vector on_circle(double radius, double turns, double z) {
    const double quarters = std::round(4 * turns);
    const double angle = 2 * maths::pi * (turns - quarters / 4);
    Vector place{radius * std::cos(angle), radius * std::sin(angle), z};
    for (int quarter = 0; quarter < int(quarters); ++quarter) {
        place = {0 - place.y, place.x, z};
    }
    return place;
}

SurfaceMesh grid(const MeshSettings& settings) {
    if (settings.size.has_value() == settings.corners.has_value()) {
        throw InputError("give either size or corners");
    }
    const auto [width, depth] = settings.size.value_or(std::array<double, 2>{});
    const auto corners = settings.corners.value_or(std::array<Triple, 4>{{{-width / 2, -depth / 2, 0},
                                                                          {width / 2, -depth / 2, 0},
                                                                          {width / 2, depth / 2, 0},
                                                                          {-width / 2, depth / 2, 0}}});
    SurfaceMesh mesh;
    Sheet sheet(mesh, settings, false);
    sheet.fill([&](double u, double v) {
        return between(between(Vector::of(corners[0]), Vector::of(corners[1]), u),
                       between(Vector::of(corners[3]), Vector::of(corners[2]), u), v);
    });
    const auto along_u = int(settings.divisions[0]);
    const auto along_v = int(settings.divisions[1]);
    sheet.name_lines("south", true, 0, 0);
    sheet.name_lines("north", true, along_v, along_v);
    sheet.name_lines("lines_u", true, 1, along_v - 1);
    sheet.name_lines("west", false, 0, 0);
    sheet.name_lines("east", false, along_u, along_u);
    sheet.name_lines("lines_v", false, 1, along_u - 1);
    mesh.add(0, std::array{0, sheet.node(along_u, 0), sheet.node(along_u, along_v), sheet.node(0, along_v)},
             std::array{&mesh.groups["corners"]});
    return mesh;
}

SurfaceMesh tube(const MeshSettings& settings) {
    SurfaceMesh mesh;
    Sheet sheet(mesh, settings, true);
    sheet.fill([&](double u, double v) {
        return on_circle(std::lerp(settings.radii[0], settings.radii[1], v), u, v * settings.height);
    });
    sheet.name_lines("bottom", true, 0, 0);
    sheet.name_lines("top", true, int(settings.divisions[1]), int(settings.divisions[1]));
    return mesh;
}

SurfaceMesh disc(const MeshSettings& settings) {
    const auto node = [](int ring, int place) {
        return ring == 0 ? 0 : 1 + 3 * ring * (ring - 1) + place % (6 * ring);
    };
    SurfaceMesh mesh;
    mesh.points.emplace_back();
    for (int ring = 1; ring <= settings.rings; ++ring) {
        for (int place = 0; place < 6 * ring; ++place) {
            mesh.points.push_back(
                on_circle(settings.radius * (ring / double(settings.rings)), place / (6.0 * ring), 0));
            const int inner = place - place / ring;
            mesh.add(2, std::array{node(ring, place), node(ring, place + 1), node(ring - 1, inner)});
            if ((place + 1) % ring != 0) {
                mesh.add(2, std::array{node(ring - 1, inner), node(ring, place + 1), node(ring - 1, inner + 1)});
            }
        }
    }
    return mesh;
}

SurfaceMesh from_file(const MeshSettings& settings) {
    if (!settings.file.unit) {
        throw InputError("the key \"unit\" is missing, and a mesh file does not say what its lengths are in",
                         "add it, as in unit: mm");
    }
    SurfaceMesh mesh = read_surface_mesh(settings.file.path, settings.groups);
    const Conversion to_metres(*settings.file.unit, units::length);
    for (Vector& point : mesh.points) {
        point = {to_metres(point.x), to_metres(point.y), to_metres(point.z)};
        point = settings.is_y_up ? Vector{point.x, 0 - point.z, point.y} : point;
    }
    std::erase_if(mesh.groups, [](const auto& entry) {
        return entry.second.vertices.empty() && entry.second.edges.empty() && entry.second.polygons.empty();
    });
    return mesh;
}

/// An id may be a word. A number is the same however it is written.
std::string id_in(const WordTable& table, const WordTable::Row& row, const std::string& column) {
    const std::optional<std::size_t> place = table.find(column);
    if (!place || row.cells[*place].empty()) {
        refuse_line(table.source->name, place ? row.line : table.header_line, "there is no " + column);
    }
    const std::optional<double> number = table_text::Dialect::number(row.cells[*place]);
    return number ? fmt::format("{}", *number) : row.cells[*place];
}

bool is_fixed(const WordTable& table, const WordTable::Row& row) {
    const std::optional<std::size_t> place = table.find("fixed");
    const std::string cell = place ? lower_case(row.cells[*place]) : "";
    const std::optional<double> number = table_text::Dialect::number(cell);
    if (number == 1.0 || cell == "true" || cell == "yes") {
        return true;
    }
    if (number != 0.0 && cell != "false" && cell != "no" && !cell.empty()) {
        refuse_line(table.source->name, row.line, "expected 0 or 1 as fixed, found " + in_quotes(cell));
    }
    return false;
}

RawMesh from_tables(const MeshSettings& settings) {
    const WordTable nodes = read_word_table(settings.nodes.path, "id");
    const auto coordinates = [&](const char* axis) {
        return nodes.numbers(axis, units::length, {}, settings.nodes.unit);
    };
    const std::array columns{coordinates("x"), coordinates("y"), coordinates("z")};
    WordTable edges = read_word_table(settings.edges.path, "start"); // GCC 12 frees twice if an aggregate's part throws
    RawMesh raw{{}, std::move(edges)};
    const std::array fixed{&raw.mesh.groups["fixed"]};
    std::unordered_map<std::string, int> node_of;
    for (const WordTable::Row& row : nodes.rows) {
        const auto node = int(node_of.size());
        if (!node_of.emplace(id_in(nodes, row, "id"), node).second) {
            refuse_line(settings.nodes.path, row.line,
                        fmt::format("the id {} is given twice", id_in(nodes, row, "id")));
        }
        raw.mesh.points.push_back({columns[0][node], columns[1][node], columns[2][node]});
        raw.mesh.add(0, std::array{node}, std::span(fixed).first(is_fixed(nodes, row) ? 1 : 0));
    }
    for (const WordTable::Row& row : raw.edge_table->rows) {
        const auto node = [&](const char* column) {
            const std::string id = id_in(*raw.edge_table, row, column);
            if (!node_of.contains(id)) {
                refuse_line(settings.edges.path, row.line, "the table of nodes has no id " + in_quotes(id));
            }
            return node_of[id];
        };
        raw.mesh.edges.push_back({node("start"), node("end")});
    }
    return raw;
}

} // namespace

double likely_nodes(const MeshSettings& settings) {
    constexpr double bytes_of_node = 80; // in a text file, with its two triangles
    std::error_code unknown;
    const auto bytes =
        std::filesystem::file_size((settings.type == Type::file ? settings.file : settings.nodes).path, unknown);
    const double nodes = settings.type == Type::disc ? 1 + 3 * double(settings.rings) * double(settings.rings + 1)
                         : settings.type == Type::grid || settings.type == Type::tube
                             ? double(settings.divisions[0] + 1) * double(settings.divisions[1] + 1)
                             : (unknown ? 0 : double(bytes) / bytes_of_node);
    return nodes * double(settings.layers);
}

RawMesh raw_mesh(const MeshSettings& settings) {
    switch (settings.type) {
    case Type::file:
        return {from_file(settings)};
    case Type::tables:
        return from_tables(settings);
    default:
        return {(settings.type == Type::grid ? grid : settings.type == Type::disc ? disc : tube)(settings), {}, true};
    }
}

} // namespace lockstep::relaxation
