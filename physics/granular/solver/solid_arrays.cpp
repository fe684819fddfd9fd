#include "physics/granular/solver/solid_arrays.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/compute/reals.hpp"

#include <numeric>

namespace lockstep::granular {
namespace {

Quad shifted(Quad quad, int first_node) {
    for (int& node : quad.nodes) {
        node += first_node;
    }
    return quad;
}

/// One word holds far more than either the grains could exert or the solids could bear.
double per_force_on_nodes(const Setup& setup) {
    double modulus = 0;
    double length = 0;
    for (const SolidBody& body : setup.solids) {
        length = std::max(length, body.size);
        for (const int material : body.outer_materials) {
            modulus = std::max(modulus, setup.settings.materials[material].value.youngs_modulus);
        }
    }
    for (const Group& group : setup.groups) {
        length = std::max(length, group.largest_radius);
    }
    return std::max(0x1p26 * setup.load_units.per_force, std::ldexp(1, 58 - std::ilogb(modulus * length * length)));
}

class Joiner {
public:
    Joiner(const Setup& setup, SolidArrays& arrays) : setup_(setup), arrays_(arrays) {
        for (std::size_t index = 0; index < setup.solids.size(); ++index) {
            const SolidBody& body = setup.solids[index];
            const SolidStart& start = arrays.starts[index];
            add_elements(body, start);
            add_nodes(body, start);
            add_faces(body, start);
            add_solid(body, start);
        }
        list_forces();
    }

    void upload(AnyBackend& backend, Precision precision) const {
        Bodies& bodies = arrays_.bodies;
        const auto copy = [&]<class T>(const std::vector<T>& values) { return array_of<T>(backend, values); };
        bodies.solids = copy(solids_);
        bodies.solid_count = int(solids_.size());
        bodies.slices = copy(slices_);
        bodies.slice_count = int(slices_.size());
        bodies.corners = copy(corners_);
        with_real(precision, [&]<class Real>(Real) { bodies.constant_array = copy(constants<Real>()); });
        bodies.force_array = allocate_reals(backend, precision, 3 * (corners_.size() + 4 * pressed_.size()));
        bodies.node_count = int(masses_.size());
        bodies.links = copy(links_);
        bodies.force_places = copy(force_places_);
        bodies.masses = copy(masses_);
        bodies.at_rest = copy(at_rest_);
        bodies.displacements = backend.allocate<Point>(masses_.size());
        bodies.velocities = backend.allocate<Point>(masses_.size());
        bodies.holds = copy(holds_);
        bodies.rim_nodes = copy(rim_nodes_);
        bodies.outer_count = int(outer_nodes_.size());
        bodies.outer_nodes = copy(outer_nodes_);
        bodies.node_loads = backend.allocate<NodeLoad>(outer_nodes_.size());
        bodies.contact_forces = backend.allocate<Point>(outer_nodes_.size());
        bodies.listed = backend.allocate<Point>(outer_nodes_.size());
        bodies.springs = backend.allocate<Point>(arrays_.springs);
        bodies.planes = copy(planes_);
        bodies.quads = copy(quads_);
        bodies.pressed = copy(pressed_);
        bodies.pressed_count = int(pressed_.size());
    }

private:
    /// Elements of a solid from the first on, whose constants fill a slice.
    struct Pattern {
        const SolidBody* body = nullptr;
        int first = 0;
    };

    static int element_in_lane(const SolidBody& body, int first, int lane) {
        return std::min(first + lane, int(body.mesh.elements.size()) - 1);
    }

    void add_elements(const SolidBody& body, const SolidStart& start) {
        for (int first = 0; first < std::ssize(body.mesh.elements); first += slice_size) {
            if (first == 0 || !body.is_uniform()) {
                patterns_.push_back({&body, first});
            }
            slices_.push_back({int(solids_.size()), int(patterns_.size()) - 1});
            for (int place = 0; place < 8 * slice_size; ++place) {
                const auto& corners = body.mesh.elements[element_in_lane(body, first, place % slice_size)];
                corners_.push_back(start.node + corners[place / slice_size]);
            }
        }
    }

    void add_nodes(const SolidBody& body, const SolidStart& start) {
        masses_.insert(masses_.end(), body.masses.begin(), body.masses.end());
        at_rest_.insert(at_rest_.end(), body.mesh.nodes.begin(), body.mesh.nodes.end());
        links_.resize(masses_.size(), {0, int(solids_.size())});
        for (auto [node, hold] : body.holds) {
            for (int& support : hold.supports) {
                support += support >= 0 ? start.support : 0;
            }
            links_[start.node + node].hold = int(holds_.size());
            holds_.push_back(hold);
        }
    }

    /// A node between two materials meets planes as the one that comes later in the scenario.
    void add_faces(const SolidBody& body, const SolidStart& start) {
        std::vector<int> materials(body.masses.size(), -1);
        for (const Quad& face : body.faces) {
            quads_.push_back(shifted(face, start.node));
            for (const int node : face.nodes) {
                materials[node] = std::max(materials[node], face.material);
            }
        }
        for (int node = 0; node < std::ssize(materials); ++node) {
            if (materials[node] >= 0) {
                links_[start.node + node].outer = int(outer_nodes_.size());
                outer_nodes_.push_back({start.node + node, materials[node], int(arrays_.springs)});
                arrays_.springs += body.planes.size();
            }
        }
        for (int pressure = 0; pressure < std::ssize(body.pressed); ++pressure) {
            for (const Quad& face : body.pressed[pressure]) {
                pressed_.push_back(
                    {shifted(face, start.node), arrays_.first_pressure_signal() + start.pressure + pressure});
            }
        }
    }

    void add_solid(const SolidBody& body, const SolidStart& start) {
        const SolidSettings& settings = *body.settings;
        Solid solid;
        solid.has_weight = settings.has_weight;
        solid.damping = settings.damping;
        solid.frequency = body.frequency;
        solid.first_plane = int(planes_.size());
        solid.planes = int(body.planes.size());
        solid.load_sum = int(setup_.walls.size() + solids_.size());
        if (settings.wheel) {
            solid.wheel = {int(rim_nodes_.size()),
                           int(body.rim.size()),
                           arrays_.first_wheel_signal() + Wheel::signal_count * start.wheel,
                           arrays_.end_of_totals() + start.wheel,
                           settings.wheel->centre,
                           settings.wheel->mass + body.rim_mass,
                           settings.has_weight ? body.mass - body.rim_mass : 0,
                           settings.wheel->damper};
        }
        solids_.push_back(solid);
        planes_.insert(planes_.end(), body.planes.begin(), body.planes.end());
        for (const int node : body.rim) {
            rim_nodes_.push_back(start.node + node);
        }
    }

    /// Calls `visit(node, place)` for each force that is put out.
    template <class Visit>
    void for_each_force(const Visit& visit) const {
        for (std::size_t solid = 0; solid < solids_.size(); ++solid) {
            const int first = arrays_.starts[solid].element;
            for (int element = first; element < first + std::ssize(setup_.solids[solid].mesh.elements); ++element) {
                for (int corner = 0; corner < 8; ++corner) {
                    visit(corners_[Bodies::place_of_corner(element, corner)], Bodies::place_of_corner(element, corner));
                }
            }
        }
        auto place = int(corners_.size());
        for (const PressedQuad& face : pressed_) {
            for (const int node : face.quad.nodes) {
                visit(node, place++);
            }
        }
    }

    void list_forces() {
        links_.emplace_back();
        std::vector<int> cursors(links_.size());
        for_each_force([&](int node, int /*place*/) { ++cursors[node + 1]; });
        std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
        for (std::size_t node = 0; node < links_.size(); ++node) {
            links_[node].first_force = cursors[node];
        }
        force_places_.resize(cursors.back());
        for_each_force([&](int node, int place) { force_places_[cursors[node]++] = place; });
    }

    template <class Real>
    [[nodiscard]] std::vector<Real> constants() const {
        std::vector<Real> all(patterns_.size() * constant::count * slice_size);
        Cpu(setup_.run.threads).for_each_task(int(patterns_.size()), [&](int slice, int /*worker*/) {
            const SolidBody& body = *patterns_[slice].body;
            for (int lane = 0; lane < slice_size; ++lane) {
                const int element = element_in_lane(body, patterns_[slice].first, lane);
                const Elasticity material =
                    elasticity_of(setup_.settings.materials[body.mesh.materials[element]].value);
                const auto numbers = ElementAtRest(body.mesh.corners_of(element)).constants(material);
                for (int place = 0; place < constant::count; ++place) {
                    all[(std::size_t(slice) * constant::count + place) * slice_size + lane] = Real(numbers[place]);
                }
            }
        });
        return all;
    }

    const Setup& setup_;
    SolidArrays& arrays_;
    std::vector<Solid> solids_;
    std::vector<ElementSlice> slices_;
    std::vector<Pattern> patterns_;
    std::vector<int> corners_;
    std::vector<NodeLinks> links_;
    std::vector<int> force_places_;
    std::vector<double> masses_;
    std::vector<Point> at_rest_;
    std::vector<Hold> holds_;
    std::vector<int> rim_nodes_;
    std::vector<OuterNode> outer_nodes_;
    std::vector<int> planes_;
    std::vector<Quad> quads_;
    std::vector<PressedQuad> pressed_;
};

} // namespace

SolidArrays::SolidArrays(const Setup& setup, AnyBackend& backend, Precision precision) : starts(1) {
    for (const SolidBody& body : setup.solids) {
        SolidStart next = end();
        next.node += int(body.masses.size());
        next.element += slice_size * maths::parts_to_cover(int(body.mesh.elements.size()), slice_size);
        next.support += int(body.settings->supports.size());
        next.pressure += int(body.pressed.size());
        next.wheel += int(body.settings->wheel.has_value());
        starts.push_back(next);
    }
    bodies.first_support_sum = int(setup.walls.size() + setup.solids.size());
    bodies.has_wheel = end().wheel > 0;
    if (!setup.solids.empty()) {
        bodies.per_force = per_force_on_nodes(setup);
        Joiner(setup, *this).upload(backend, precision);
    }
}

} // namespace lockstep::granular
