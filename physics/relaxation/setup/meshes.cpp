// How a mesh is placed, welded and mirrored, and which sets it gives.
#include "engine/scenario/vector_text.hpp"
#include "physics/relaxation/setup/geometry.hpp"
#include "physics/relaxation/setup/node_finder.hpp"

namespace lockstep::relaxation {
namespace {

std::vector<int> all_below(std::size_t count) {
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

class MeshAdder {
public:
    MeshAdder(Geometry& geometry, const Named<MeshSettings>& settings)
        : geometry_(geometry), name_(settings.name), settings_(settings.value), raw_(raw_mesh(settings_)),
          mesh_(raw_.mesh), first_face_(int(geometry.faces.size())) {}

    void add(Reading& reading) {
        add_points();
        add_faces();
        if (raw_.edge_table) {
            table_ = int(geometry_.edge_tables.size());
            geometry_.edge_tables.push_back(std::move(*raw_.edge_table));
        }
        Set whole =
            set_of({all_below(raw_.is_generated ? 0 : mesh_.vertices.size()),
                    all_below(raw_.is_generated ? 0 : mesh_.edges.size()), all_below(mesh_.polygon_count()), ""});
        Set edges;
        Set boundary;
        find_sides(edges, boundary);
        if (settings_.layers == 2) {
            add_second_layer(whole, boundary, reading);
        }
        for (const auto& [name, group] : mesh_.groups) {
            name_set(name, in_all_layers(set_of(group)));
        }
        if (settings_.layers == 2) {
            name_set("upper", whole);
            name_set("lower", mirror_of(whole));
        }
        whole = in_all_layers(std::move(whole));
        if (!whole.faces.empty()) {
            Set interior;
            std::set_difference(whole.nodes.begin(), whole.nodes.end(), boundary.nodes.begin(), boundary.nodes.end(),
                                std::back_inserter(interior.nodes));
            name_set("interior", std::move(interior));
            name_set("boundary", std::move(boundary));
            name_set("edges", in_all_layers(std::move(edges)));
        }
        geometry_.sets[name_] = std::move(whole);
    }

private:
    /// A name that is taken stays as it is, so a file's groups win over the built-in sets.
    void name_set(const std::string& name, Set set) { geometry_.sets.insert({name_ + "." + name, std::move(set)}); }

    /// The cells then have the geometry's nodes.
    void add_points() {
        std::vector<Vector>& points = geometry_.points;
        std::optional<NodeFinder> welder;
        if (settings_.weld) {
            welder.emplace(points, points.size() + mesh_.points.size(), *settings_.weld);
            for (int node = 0; node < std::ssize(points); ++node) {
                welder->add(node);
            }
        }
        std::vector<int> node_of;
        for (Vector place : mesh_.points) {
            place.z = settings_.z ? value_at(*settings_.z, place) : place.z;
            place = place + Vector::of(settings_.origin);
            const int earlier = welder ? welder->first_near(place) : -1;
            node_of.push_back(earlier >= 0 ? earlier : int(points.size()));
            if (earlier < 0) {
                points.push_back(place);
            }
            if (earlier < 0 && welder) {
                welder->add(node_of.back());
            }
        }
        for (std::vector<int>* nodes : {&mesh_.vertices, &mesh_.corners}) {
            std::transform(nodes->begin(), nodes->end(), nodes->begin(), [&](int point) { return node_of[point]; });
        }
        for (auto& edge : mesh_.edges) {
            edge = {node_of[edge[0]], node_of[edge[1]]};
        }
    }

    /// A polygon that a file repeats, as for a second group, counts once.
    void add_faces() {
        original_of_ = raw_.is_generated ? all_below(mesh_.polygon_count()) : first_copies(mesh_);
        for (int polygon = 0; polygon < mesh_.polygon_count(); ++polygon) {
            face_starts_.push_back(int(geometry_.faces.size()));
            if (raw_.is_generated) {
                split_as_fan(mesh_.polygon(polygon), geometry_.faces);
            } else if (original_of_[polygon] == polygon) {
                split_polygon(mesh_.polygon(polygon), geometry_.points, geometry_.faces);
            }
        }
        face_starts_.push_back(int(geometry_.faces.size()));
    }

    [[nodiscard]] Set set_of(const SurfaceMesh::Group& group) const {
        Set set{.nodes = {}, .edges = {}, .faces = {}, .doubt = group.doubt};
        set.nodes.reserve(group.vertices.size() + 2 * group.edges.size() + 3 * group.polygons.size());
        for (const int vertex : group.vertices) {
            set.nodes.push_back(mesh_.vertices[vertex]);
        }
        for (const int edge : group.edges) {
            set.edges.push_back({mesh_.edges[edge], table_, table_ < 0 ? -1 : edge});
            set.nodes.insert(set.nodes.end(), mesh_.edges[edge].begin(), mesh_.edges[edge].end());
        }
        for (const int polygon : group.polygons) {
            for (int face = face_starts_[original_of_[polygon]]; face < face_starts_[original_of_[polygon] + 1];
                 ++face) {
                set.faces.push_back(face);
                set.nodes.insert(set.nodes.end(), geometry_.faces[face].begin(), geometry_.faces[face].end());
            }
        }
        set.tidy();
        return set;
    }

    void find_sides(Set& edges, Set& boundary) {
        std::vector<int> originals = all_below(original_of_.size());
        std::erase_if(originals, [&](int polygon) { return original_of_[polygon] != polygon; });
        const auto polygon = [&](int index) { return mesh_.polygon(originals[index]); };
        const std::vector<Side> sides = sides_of_polygons(int(originals.size()), geometry_.points.size(), polygon);
        const auto is_doubled = [](const Side& side) { return side.polygons >= 4 && side.balance == 0; };
        if (settings_.type == MeshSettings::Type::file &&
            4 * std::count_if(sides.begin(), sides.end(), is_doubled) > std::ssize(sides)) {
            throw InputError("its faces come twice, turned both ways, so pressure would cancel and weight would double",
                             "export it with one-sided faces");
        }
        edges.edges.reserve(sides.size());
        for (const Side& side : sides) {
            if (side.nodes[0] == side.nodes[1]) { // a polygon names a corner twice
                continue;
            }
            edges.edges.push_back({side.nodes});
            if (side.polygons == 1) {
                boundary.edges.push_back({side.nodes});
                boundary.nodes.insert(boundary.nodes.end(), side.nodes.begin(), side.nodes.end());
            }
        }
        edges.nodes = mesh_.corners;
        sort_distinct(edges.nodes);
        sort_distinct(boundary.nodes);
    }

    void add_second_layer(const Set& upper, const Set& rim, Reading& reading) {
        if (rim.nodes.empty()) {
            throw InputError("two layers share the boundary of the faces, and this mesh has none");
        }
        std::vector<Vector>& points = geometry_.points;
        const double level = settings_.origin[2];
        image_of_ = all_below(points.size());
        for (const int node : upper.nodes) {
            if (!std::binary_search(rim.nodes.begin(), rim.nodes.end(), node)) {
                image_of_[node] = int(points.size());
                geometry_.mirrored.push_back(image_of_[node]);
                points.push_back({points[node].x, points[node].y, level - (points[node].z - level)});
            }
        }
        for (const int face : upper.faces) {
            const Face nodes = geometry_.faces[face];
            geometry_.faces.push_back({image_of_[nodes[0]], image_of_[nodes[2]], image_of_[nodes[1]]});
        }
        const auto off_level = std::find_if(rim.edges.begin(), rim.edges.end(), [&](const Edge& edge) {
            return std::abs(geometry_.centre_of(edge.nodes).z - level) >
                   0.01 * norm(span_of(points.data(), edge.nodes));
        });
        if (off_level != rim.edges.end()) {
            reading.warn("model.meshes." + name_ + ".layers",
                         fmt::format("the mirror is the mesh's own z = 0, but the boundary at {} is off it, so the "
                                     "second layer is distorted there; to raise a mesh, use origin",
                                     place_text(geometry_.centre_of(off_level->nodes))));
        }
    }

    [[nodiscard]] Set mirror_of(Set set) const {
        for (int& node : set.nodes) {
            node = image_of_[node];
        }
        for (Edge& edge : set.edges) {
            edge.nodes = {image_of_[edge.nodes[0]], image_of_[edge.nodes[1]]};
        }
        for (int& face : set.faces) {
            face += face_starts_.back() - first_face_;
        }
        sort_distinct(set.nodes);
        return set;
    }

    [[nodiscard]] Set in_all_layers(Set set) const {
        if (settings_.layers == 2) {
            set.merge(mirror_of(set));
            set.tidy();
        }
        return set;
    }

    Geometry& geometry_;
    const std::string& name_;
    const MeshSettings& settings_;
    RawMesh raw_;
    SurfaceMesh& mesh_;
    int first_face_;
    int table_ = -1;
    std::vector<int> original_of_; ///< each polygon
    std::vector<int> face_starts_; ///< of each polygon, and then their end
    std::vector<int> image_of_;    ///< each node, in the second layer
};

} // namespace

void add_mesh(Geometry& geometry, const Named<MeshSettings>& settings, Reading& reading) {
    MeshAdder(geometry, settings).add(reading);
}

} // namespace lockstep::relaxation
