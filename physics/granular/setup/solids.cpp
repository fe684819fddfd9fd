#include "engine/compute/cpu.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/granular/method/solids/surface.hpp"
#include "physics/granular/setup/setup.hpp"

namespace lockstep::granular {
namespace {

constexpr double most_poisson_ratio = 0.499;

int material_of_solid(const Settings& settings, const std::string& name) {
    const int material = material_with_density(settings, name);
    if (settings.materials[material].value.poisson_ratio > most_poisson_ratio) {
        throw InputError(
            fmt::format("the poisson_ratio of {} must be at most {} in a solid", in_quotes(name), most_poisson_ratio),
            "the step falls to 0 as it nears 0.5, and 0.49 is close enough for most rubber parts");
    }
    return material;
}

/// Makes one solid, and tells the reading of what is wrong with it.
class SolidBuilder {
public:
    SolidBuilder(Setup& setup, SolidBody& body, Reading& reading)
        : setup_(setup), body_(body), own_(*body.settings), mesh_(body.mesh), reading_(reading) {}

    void build() {
        if (!attempt("", [&] { make_mesh(); }) || !reading_.is_sound(body_.path()) || !attempt("", [&] { weigh(); })) {
            return;
        }
        describe();
        if (own_.wheel) {
            attempt(".wheel", [&] { mount(*own_.wheel); });
        }
        for (int index = 0; index < std::ssize(own_.supports); ++index) {
            attempt(".supports." + own_.supports[index].name + ".set", [&] { support(index); });
        }
        for (const Named<PressureSettings>& pressure : own_.pressures) {
            attempt(".pressures." + pressure.name + ".set", [&] { press(pressure); });
        }
        for (int wall = 0; wall < std::ssize(setup_.walls); ++wall) {
            meet(wall);
        }
        make_surface();
    }

private:
    bool attempt(const std::string& key, const std::function<void()>& work) {
        return reading_.attempt(body_.path() + key, work);
    }
    void warn(const std::string& key, const std::string& text) { reading_.warn(body_.path() + key, text); }
    void note(const std::string& key, const std::string& text) {
        setup_.facts.push_back({"solids." + body_.name + key, text});
    }

    int material_at(const std::string& key, const std::string& name) {
        int material = 0;
        attempt(key, [&] { material = material_of_solid(setup_.settings, name); });
        return material;
    }

    const NodeSet& set_at(const std::string& key, const std::string& name) {
        const NodeSet& set = mesh_.set(name);
        if (set.nodes.empty()) {
            throw InputError(fmt::format("the set {} has no node of a solid element", in_quotes(name)));
        }
        if (!set.doubt.empty()) {
            warn(key, set.doubt);
        }
        return set;
    }

    void make_mesh() {
        const bool has_map = own_.type == SolidSettings::Type::mesh && own_.material.empty();
        const int material = has_map ? -1 : material_at(".material", own_.material);
        if (own_.type == SolidSettings::Type::block) {
            mesh_ = block_mesh(own_, material);
        } else if (own_.type == SolidSettings::Type::tire) {
            const auto& tread = own_.tire.tread_material;
            mesh_ = tire_mesh(own_.tire, material, tread ? material_at(".tread_material", *tread) : material);
        } else {
            mesh_ = mesh_from_file(own_);
            for (const std::string& doubt : mesh_.doubts) {
                warn(".file", doubt);
            }
            mesh_.materials.assign(mesh_.elements.size(), material);
            attempt(".material", [&] { give_materials_to_sets(); });
        }
    }

    void give_materials_to_sets() {
        for (const auto& [name, material_name] : own_.materials_of_sets) {
            const int material = material_at(".material." + name, material_name);
            const std::vector<int>& elements = set_at(".material", name).elements;
            if (elements.empty()) {
                throw InputError(fmt::format("the set {} has no solid elements", in_quotes(name)));
            }
            for (const int element : elements) {
                mesh_.materials[element] = material;
            }
        }
        if (const auto bare = std::find(mesh_.materials.begin(), mesh_.materials.end(), -1);
            bare != mesh_.materials.end()) {
            throw InputError(
                fmt::format("element {} is in none of these sets", mesh_.number_of(bare - mesh_.materials.begin())));
        }
    }

    struct Weighed {
        std::array<double, 8> volumes{};
        double frequency = 0; ///< 0 if it is inverted
    };

    [[nodiscard]] std::vector<Weighed> weigh_elements() const {
        constexpr int in_task = 256;
        const int count = body_.is_uniform() ? 1 : int(mesh_.elements.size());
        std::vector<Weighed> all(count);
        Cpu(setup_.run.threads).for_each_task(maths::parts_to_cover(count, in_task), [&](int task, int /*worker*/) {
            for (int index = task * in_task; index < std::min(count, (task + 1) * in_task); ++index) {
                const MaterialSettings& material = setup_.settings.materials[mesh_.materials[index]].value;
                if (const ElementAtRest element(mesh_.corners_of(index)); element.is_upright()) {
                    all[index] = {element.corner_volumes(),
                                  element.highest_frequency(elasticity_of(material), material.density.value_or(0))};
                }
            }
        });
        return all;
    }

    void weigh() {
        const std::vector<Weighed> weighed = weigh_elements();
        body_.masses.resize(mesh_.nodes.size());
        for (std::size_t element = 0; element < mesh_.elements.size(); ++element) {
            const auto& [volumes, frequency] = weighed[body_.is_uniform() ? 0 : element];
            if (!std::isnormal(frequency)) {
                const std::string file = own_.source ? own_.file.path.string() + ": " : "";
                throw InputError(fmt::format("{}element {} at {} is inverted or flat", file, mesh_.number_of(element),
                                             place_text(mesh_.nodes[mesh_.elements[element][0]])),
                                 own_.source ? "a mesh that was mirrored needs its nodes in the other order" : "");
            }
            body_.stiffest = frequency > body_.frequency ? element : body_.stiffest;
            body_.frequency = std::max(body_.frequency, frequency);
            const double density = setup_.settings.materials[mesh_.materials[element]].value.density.value_or(0);
            for (int corner = 0; corner < 8; ++corner) {
                body_.masses[mesh_.elements[element][corner]] += density * volumes[corner];
                body_.mass += density * volumes[corner];
                body_.volume += volumes[corner];
            }
        }
        body_.faces = mesh_.outer_faces();
        for (const Quad& face : body_.faces) {
            body_.outer_materials.insert(face.material);
        }
    }

    void describe() {
        Box box;
        for (const Point& node : mesh_.nodes) {
            box.take(node);
        }
        const auto to_height_of_grains = [&](Point corner) { // a tire that waits above a bin does not raise its sides
            corner.z = setup_.groups.empty() ? corner.z : std::min(corner.z, setup_.extent.high.z);
            return corner;
        };
        setup_.extent.take_box({to_height_of_grains(box.low), to_height_of_grains(box.high)});
        body_.size = box.longest_side();
        const double resolution = 1e-5 * box.longest_side();
        setup_.facts.push_back(
            {"solids." + body_.name,
             fmt::format("{} elements, {:.4g} kg, from {} to {}", mesh_.elements.size(), body_.mass,
                         vector_text(box.low, "m", resolution), vector_text(box.high, "m", resolution)),
             true});
        if (mesh_.has_tetrahedra) {
            note(".file", "each tetrahedron is four elements; with one through the thickness, bending is some 10 % too "
                          "stiff, so mesh thin parts with hexahedra");
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (setup_.space.is_periodic(axis) && box.sides()[axis] > setup_.space.period[axis] * (1 + 1e-6)) {
                warn("", fmt::format("it is longer than the period along {}, so grains meet it and its image at once",
                                     "xyz"[axis]));
            }
        }
    }

    void mount(const WheelSettings& wheel) {
        body_.rim = set_at(".wheel", "rim").nodes;
        for (const int node : body_.rim) {
            body_.holds[node].is_rim = true;
            body_.rim_mass += body_.masses[node];
        }
        if (!wheel.slip.uses_variable(0) && !(wheel.slip() < 1)) {
            reading_.error(body_.path() + ".wheel.slip", "it must be below 1", "0.2 is a slip of 20 %");
        }
        double reach = 0;
        for (const Point& node : mesh_.nodes) {
            reach = std::max(reach, norm(across(Point{0, 1, 0}, node - wheel.centre)));
        }
        if (std::abs(reach / wheel.radius - 1) > 0.25) {
            warn(".wheel", fmt::format("the mesh reaches {} from the axle, which is far from the radius; the axle lies "
                                       "along y, through centre",
                                       readable(reach, units::length)));
        }
    }

    void support(int index) {
        const auto& [name, settings] = own_.supports[index];
        const std::string key = ".supports." + name;
        const std::vector<int>& nodes = set_at(key, settings.set).nodes;
        std::set<std::string> overruled;
        for (const int node : nodes) {
            Hold& hold = body_.holds[node];
            if (hold.is_rim) {
                throw InputError("it has nodes of the rim, which the wheel's rig moves");
            }
            for (const int axis : settings.fix) {
                const int other = std::exchange(hold.supports.at(axis), index);
                if (other >= 0 && other != index &&
                    !(is_zero(settings.velocity.at(axis)) && is_zero(own_.supports[other].value.velocity.at(axis)))) {
                    overruled.insert(own_.supports[other].name);
                }
            }
        }
        for (const std::string& other : overruled) {
            warn(key, fmt::format("it shares nodes with {}, and its own velocity holds there", other));
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (!is_zero(settings.velocity.at(axis)) &&
                std::count(settings.fix.begin(), settings.fix.end(), axis) == 0) {
                warn(key + ".velocity",
                     fmt::format("its part along {} does nothing, since that is not fixed", "xyz"[axis]));
            }
        }
        note(key, fmt::format("{} nodes", nodes.size()));
    }

    [[nodiscard]] std::array<Point, 4> corners_of(const Quad& face) const {
        const auto& nodes = mesh_.nodes;
        return {nodes[face.nodes[0]], nodes[face.nodes[1]], nodes[face.nodes[2]], nodes[face.nodes[3]]};
    }

    void press(const Named<PressureSettings>& pressure) {
        const std::vector<int>& nodes = set_at(".pressures." + pressure.name, pressure.value.set).nodes;
        const auto is_in_set = [&](int node) { return std::binary_search(nodes.begin(), nodes.end(), node); };
        std::vector<Quad>& faces = body_.pressed.emplace_back();
        double area = 0;
        for (const Quad& face : body_.faces) {
            if (std::all_of(face.nodes.begin(), face.nodes.end(), is_in_set)) {
                faces.push_back(face);
                const std::array<Point, 4> corners = corners_of(face);
                area += norm(cross(corners[2] - corners[0], corners[3] - corners[1])) / 2;
            }
        }
        if (faces.empty()) {
            throw InputError(
                fmt::format("no outer face has all its nodes in the set {}", in_quotes(pressure.value.set)));
        }
        note(".pressures." + pressure.name, fmt::format("{} faces, {:.4g} m^2", faces.size(), area));
    }

    /// A plane pushes a node from any depth, so it leaves alone a solid that starts wholly behind it.
    void meet(int index) {
        const Wall& wall = setup_.walls[index];
        if (wall.shape.type != WallType::mesh && std::ranges::any_of(mesh_.nodes, [&](const Point& node) {
                return nearest_on_endless(wall, setup_.space.wrapped(node)).distance > body_.slight_length();
            })) {
            body_.planes.push_back(index);
        }
    }

    /// Only grains need its triangles.
    void make_surface() {
        body_.surface.shape.type = WallType::mesh;
        body_.surface.shape.is_solid = true;
        body_.surface.shape.is_ring = own_.wheel || own_.type == SolidSettings::Type::tire;
        body_.surface.shape.met_from = everywhere();
        if (setup_.groups.empty()) {
            return;
        }
        const auto wall = int(setup_.walls.size() + setup_.solids.size() - 1);
        const auto first = int(setup_.meshes.triangles.size());
        int facet = 0;
        for (const SolidBody& earlier : setup_.solids) {
            facet += &earlier != &body_ ? 4 * int(earlier.faces.size()) : 0;
        }
        for (const Quad& face : body_.faces) {
            for (int side = 0; side < 4; ++side) {
                const std::array<Point, 3> corners = triangle_of(corners_of(face), side);
                setup_.meshes.triangles.push_back({corners, direction_of(area_of(corners)), wall, facet++});
            }
        }
        body_.surface.shape.first_node = setup_.meshes.add_tree(first);
    }

    Setup& setup_;
    SolidBody& body_;
    const SolidSettings& own_;
    HexMesh& mesh_;
    Reading& reading_;
};

/// From the grains if there are any, since theirs are the smaller forces.
LoadUnits load_units_for(const Setup& setup) {
    double force = 0;
    double length = 0;
    const auto take = [&](int material, double size) {
        force = std::max(force, setup.settings.materials[material].value.youngs_modulus * size * size);
        length = std::max(length, size);
    };
    for (const Group& group : setup.groups) {
        take(group.kind.material, group.largest_radius);
    }
    for (const SolidBody& solid : setup.groups.empty() ? std::span(setup.solids) : std::span<const SolidBody>()) {
        take(solid.mesh.materials[0], solid.element_size());
    }
    return {std::ldexp(1, 20 - std::ilogb(force)), std::ldexp(1, 20 - std::ilogb(force * length))};
}

} // namespace

std::pair<double, std::string> SolidBody::step_limit(double on_planes) const {
    const double with_plane = frequency * std::sqrt(1 + plane_stiffness);
    const double ratio = on_planes * std::sqrt(plane_stiffness) * frequency / (2 * with_plane);
    const double inertia = settings->wheel ? (settings->wheel->mass + rim_mass) / (settings->wheel->mass + mass) : 1;
    return std::min(
        {std::pair{stable_step(), fmt::format("the frequency of element {} of {}", mesh.number_of(stiffest), name)},
         {2 / with_plane * (std::sqrt(1 + ratio * ratio) - ratio), "the restitution of " + name + " on a plane"},
         {0.25 * inertia / settings->damping, "the damping of " + name}});
}

std::vector<Wall> walls_and_surfaces(const Setup& setup) {
    std::vector<Wall> walls = setup.walls;
    for (const SolidBody& solid : setup.groups.empty() ? std::span<const SolidBody>() : std::span(setup.solids)) {
        walls.push_back(solid.surface);
    }
    return walls;
}

void set_up_solids(Setup& setup, Reading& reading) {
    double elements = 0;
    for (const auto& [name, settings] : setup.settings.solids) {
        SolidBody& body = setup.solids.emplace_back(SolidBody{name, &settings});
        elements += element_count(settings) + slice_size;
        if (place_of(name, setup.settings.grains) >= 0 || place_of(name, setup.settings.walls) >= 0) {
            reading.error(body.path(), "a wall or a group of grains has this name too",
                          "stages could not tell them apart");
        } else if (elements > most_elements) {
            reading.error(body.path(), fmt::format("it has {:.3g} elements, and the limit is {:.0g} in a run",
                                                   element_count(settings), most_elements));
        } else {
            SolidBuilder(setup, body, reading).build();
        }
    }
    if (!reading.has_errors()) {
        setup.load_units = load_units_for(setup);
    }
}

} // namespace lockstep::granular
