// Sets and named nodes.
#include "physics/relaxation/setup/geometry.hpp"

#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/setup/node_finder.hpp"

namespace lockstep::relaxation {
namespace {

void require_room(double nodes) {
    if (nodes > most_mesh_points) {
        throw InputError(
            fmt::format("the model would have {:.3g} nodes, and the most is {:.0e}", nodes, most_mesh_points));
    }
}

void name_set(Geometry& geometry, const std::string& name, Set set) {
    if (!geometry.sets.insert({name, std::move(set)}).second) {
        throw InputError(fmt::format("there is already a set {}", in_quotes(name)),
                         "meshes, nodes and sets are all sets, so their names must differ");
    }
}

/// Distances that differ only by rounding are a tie.
int nearest_node(const std::vector<Vector>& points, const Vector& place) {
    if (points.empty()) {
        throw InputError("there is no node for it to be near", "add a mesh, or use at");
    }
    double least = maths::infinity;
    for (const Vector& point : points) {
        least = std::min(least, norm(point - place));
    }
    const double tie = least * (1 + 1e-12) + 1e-15 * norm(place);
    return int(
        std::find_if(points.begin(), points.end(), [&](const Vector& point) { return norm(point - place) <= tie; }) -
        points.begin());
}

class NodeNamer {
public:
    NodeNamer(const Settings& settings, Geometry& geometry, Reading& reading)
        : settings_(settings), geometry_(geometry), reading_(reading), names_(names_in(settings.nodes)) {
        geometry.named_nodes.assign(names_.size(), -1);
        for (std::size_t index = 0; index < names_.size(); ++index) {
            place_of_[names_[index]] = int(index);
        }
    }

    /// Cables between nodes are cut before the last `near` is sought, so that it may be one of their inner nodes.
    void name_all() {
        add_given_nodes();
        for (const auto& [kind, groups] : {std::pair{"cables", &settings_.cables}, {"struts", &settings_.struts}}) {
            for (const Named<LineSettings>& group : *groups) {
                std::vector<Edge>& edges = geometry_.between.emplace_back();
                reading_.attempt(fmt::format("model.{}.{}.between", kind, group.name),
                                 [&] { edges = edges_between(group.value); });
            }
        }
        for (const std::string& name : names_) {
            reading_.attempt("model.nodes." + name, [&] { name_set(geometry_, name, {{node_called(name)}, {}, {}}); });
        }
    }

private:
    void add_given_nodes() {
        constexpr double same_place = 1e-7;
        if (std::none_of(settings_.nodes.begin(), settings_.nodes.end(), [](auto& node) { return node.value.at; })) {
            return;
        }
        std::vector<Vector>& points = geometry_.points;
        NodeFinder finder(points, points.size() + names_.size(), same_place);
        for (int node = 0; node < std::ssize(points); ++node) {
            finder.add(node);
        }
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (const std::optional<Triple>& at = settings_.nodes[index].value.at) {
                int& node = geometry_.named_nodes[index] = finder.first_near(Vector::of(*at));
                if (node < 0) {
                    node = int(points.size());
                    points.push_back(Vector::of(*at));
                    finder.add(node);
                }
            }
        }
    }

    int node_called(const std::string& name) {
        const int index = place_of_.contains(name) ? place_of_[name] : require_name(name, names_, "node");
        int& node = geometry_.named_nodes[index];
        if (node < 0) {
            node = nearest_node(geometry_.points, Vector::of(*settings_.nodes[index].value.near));
        }
        return node;
    }

    std::vector<Edge> edges_between(const LineSettings& group) {
        std::vector<Edge> edges;
        if (group.between && group.between->empty()) {
            throw InputError("the list is empty");
        }
        for (const auto& [start, end] : group.between.value_or(std::vector<std::array<std::string, 2>>())) {
            edges.push_back({{node_called(start), node_called(end)}});
        }
        return geometry_.cut(edges, group.segments);
    }

    const Settings& settings_;
    Geometry& geometry_;
    Reading& reading_;
    std::vector<std::string> names_;
    std::map<std::string, int> place_of_;
};

Set part_of(const Geometry& geometry, const SetSettings& settings) {
    Set set = geometry.union_of(settings.of);
    const auto is_outside = [&](const Vector& place) { return value_at(settings.where, place) == 0; };
    std::erase_if(set.nodes, [&](int node) { return is_outside(geometry.points[node]); });
    std::erase_if(set.edges, [&](const Edge& edge) { return is_outside(geometry.centre_of(edge.nodes)); });
    std::erase_if(set.faces, [&](int face) { return is_outside(geometry.centre_of(geometry.faces[face])); });
    if (set.nodes.empty() && set.edges.empty() && set.faces.empty()) {
        throw InputError("the set is empty", "x, y and z are in m, and an edge or a face counts by its centre");
    }
    return set;
}

} // namespace

void sort_distinct(std::vector<int>& indices) {
    const std::size_t range = indices.empty() ? 0 : std::ranges::max(indices) + 1;
    if (range > 16 * indices.size()) {
        std::sort(indices.begin(), indices.end());
        indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
        return;
    }
    std::vector<char> is_there(range);
    for (const int index : indices) {
        is_there[index] = 1;
    }
    indices = std::vector<int>();
    for (std::size_t index = 0; index < range; ++index) {
        if (is_there[index] != 0) {
            indices.push_back(int(index));
        }
    }
}

void Set::merge(const Set& other) {
    nodes.insert(nodes.end(), other.nodes.begin(), other.nodes.end());
    edges.insert(edges.end(), other.edges.begin(), other.edges.end());
    faces.insert(faces.end(), other.faces.begin(), other.faces.end());
    doubt = doubt.empty() ? other.doubt : doubt;
}

void Set::tidy() {
    sort_distinct(nodes);
    sort_distinct(faces);
    std::vector<std::array<int, 5>> keys;
    for (const Edge& edge : edges) {
        const auto [lower, higher] = std::minmax(edge.nodes[0], edge.nodes[1]);
        keys.push_back({lower, higher, edge.table, edge.row, int(keys.size())});
    }
    std::sort(keys.begin(), keys.end());
    for (std::size_t index = 1; index < keys.size(); ++index) {
        if (std::equal(keys[index].begin(), keys[index].end() - 1, keys[index - 1].begin())) {
            edges[keys[index].back()].nodes[0] = -1;
        }
    }
    std::erase_if(edges, [](const Edge& edge) { return edge.nodes[0] < 0; });
}

Set Geometry::union_of(const SetNames& names) const {
    Set all;
    for (const std::string& name : names) {
        const auto found = sets.find(name);
        if (found == sets.end()) {
            std::vector<std::string> known;
            std::transform(sets.begin(), sets.end(), std::back_inserter(known), [](auto& set) { return set.first; });
            require_name(name, known, "set");
        }
        if (const Set& set = found->second; set.nodes.empty() && set.edges.empty() && set.faces.empty()) {
            throw InputError(fmt::format("the set {} is empty", in_quotes(name)));
        }
        all.merge(found->second);
    }
    if (names.size() > 1) {
        all.tidy();
    }
    return all;
}

std::vector<Edge> Geometry::cut(const std::vector<Edge>& edges, std::int64_t parts) {
    require_room(double(points.size()) + double(edges.size()) * double(parts - 1));
    std::vector<Edge> segments;
    for (const Edge& edge : edges) {
        const Vector span = span_of(points.data(), edge.nodes);
        Edge segment = edge;
        for (std::int64_t part = 1; part < parts; ++part) {
            segment.nodes[1] = int(points.size());
            points.push_back(points[edge.nodes[0]] + double(part) / double(parts) * span);
            segments.push_back(segment);
            segment.nodes[0] = segment.nodes[1];
        }
        segment.nodes[1] = edge.nodes[1];
        segments.push_back(segment);
    }
    return segments;
}

Geometry geometry_of(const Settings& settings, Reading& reading) {
    Geometry geometry;
    for (const Named<MeshSettings>& mesh : settings.meshes) {
        reading.attempt("model.meshes." + mesh.name, [&] {
            require_room(double(geometry.points.size()) + likely_nodes(mesh.value));
            add_mesh(geometry, mesh, reading);
        });
    }
    if (reading.is_sound("model")) {
        NodeNamer(settings, geometry, reading).name_all();
    }
    for (const Named<SetSettings>& set : settings.sets) {
        if (reading.is_sound("model")) {
            reading.attempt("model.sets." + set.name,
                            [&] { name_set(geometry, set.name, part_of(geometry, set.value)); });
        }
    }
    return geometry;
}

double value_at(const Formula& formula, const Vector& place) {
    const double value = formula(std::array{place.x, place.y, place.z});
    if (!std::isfinite(value)) {
        throw InputError(fmt::format("the formula comes to {} at {}", value, place_text(place)));
    }
    return value;
}

Vector value_at(const Formulas& formulas, const Vector& place) {
    return {value_at(formulas[0], place), value_at(formulas[1], place), value_at(formulas[2], place)};
}

} // namespace lockstep::relaxation
