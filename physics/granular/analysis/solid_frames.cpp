#include "physics/granular/analysis/frames.hpp"

namespace lockstep::granular {
namespace {

float von_mises_of(const Matrix<float>& stress) {
    const Matrix<float> deviator = stress.plus_identity(-stress.trace() / 3);
    return std::sqrt(1.5F * (deviator * deviator).trace());
}

/// Of the solids that are present, one after the other.
class SolidPicture {
public:
    SolidPicture(const Setup& setup, const Solver& solver, Frame& frame)
        : setup_(setup), stepper_(solver.stepper()), bodies_(solver.scene().bodies),
          starts_(solver.solids().arrays().starts), solids_(solver.solids().solids()), frame_(frame) {}

    void add_mesh() {
        const HostView<Point> displacements = stepper_.view(bodies_.displacements, bodies_.node_count);
        std::vector<double> places;
        std::vector<std::int32_t> corners;
        std::vector<std::int32_t> owners;
        for_each_present([&](const HexMesh& mesh, int solid) {
            for (const std::array<int, 8>& element : mesh.elements) {
                for (const int corner : corners_in_files) {
                    corners.push_back(int(places.size() / 3) + element[corner]);
                }
                owners.push_back(solid);
            }
            for (int node = 0; node < std::ssize(mesh.nodes); ++node) {
                append(places, mesh.nodes[node] + displacements[starts_[solid].node + node]);
            }
        });
        frame_.fields.push_back({"nodes", std::move(places)});
        frame_.fields.push_back({"elements", std::move(corners)});
        frame_.fields.push_back({"solid", std::move(owners)});
        if (setup_.run.has_field("displacement")) {
            add_of_nodes("displacement", displacements.get());
        }
    }

    void add_velocities() {
        add_of_nodes("solid_velocity", stepper_.view(bodies_.velocities, bodies_.node_count).get());
    }

    void add_contact_forces() {
        const HostView<OuterNode> outer_nodes = stepper_.view(bodies_.outer_nodes, bodies_.outer_count);
        const HostView<Point> on_surface = stepper_.view(bodies_.contact_forces, bodies_.outer_count);
        std::vector<Point> forces(bodies_.node_count);
        for (int outer = 0; outer < bodies_.outer_count; ++outer) {
            forces[outer_nodes[outer].node] = on_surface[outer];
        }
        add_of_nodes("contact_force", forces.data());
    }

    void add_stresses(bool with_tensors) {
        const Temporary<Matrix<float>> stored(stepper_, bodies_.element_count());
        stepper_.run(NoteStresses{bodies_, stored.get()}, bodies_.element_count());
        const HostView<Matrix<float>> stresses = stepper_.view(stored.get(), bodies_.element_count());
        std::vector<float> tensors;
        std::vector<float> sizes;
        for_each_present([&](const HexMesh& mesh, int solid) {
            for (const Matrix<float>& stress :
                 std::span(stresses.get() + starts_[solid].element, mesh.elements.size())) {
                for (int row = 0; with_tensors && row < 3; ++row) {
                    append(tensors, stress[row].as<double>());
                }
                sizes.push_back(von_mises_of(stress));
            }
        });
        if (with_tensors) {
            frame_.fields.push_back({"solid_stress", std::move(tensors)});
        }
        if (setup_.run.has_field("von_mises")) {
            frame_.fields.push_back({"von_mises", std::move(sizes)});
        }
    }

private:
    template <class Visit>
    void for_each_present(const Visit& visit) const {
        for (int solid = 0; solid < std::ssize(solids_); ++solid) {
            if (solids_[solid].is_present) {
                visit(setup_.solids[solid].mesh, solid);
            }
        }
    }

    void add_of_nodes(const char* name, const Point* vectors) {
        with_real(setup_.run.precision, [&]<class Real>(Real) {
            std::vector<Real> values;
            for_each_present([&](const HexMesh& mesh, int solid) {
                for (const Point& vector : std::span(vectors + starts_[solid].node, mesh.nodes.size())) {
                    append(values, vector);
                }
            });
            frame_.fields.push_back({name, std::move(values)});
        });
    }

    const Setup& setup_;
    Stepper& stepper_;
    const Bodies& bodies_;
    const std::vector<SolidStart>& starts_;
    std::vector<Solid> solids_;
    Frame& frame_;
};

} // namespace

void add_solids(Frame& frame, const Setup& setup, const Solver& solver) {
    SolidPicture picture(setup, solver, frame);
    picture.add_mesh();
    if (setup.run.has_field("solid_velocity") || setup.run.has_field("velocity")) {
        picture.add_velocities();
    }
    if (setup.run.has_field("contact_force")) {
        picture.add_contact_forces();
    }
    if (const bool with_tensors = setup.run.has_field("solid_stress") || setup.run.has_field("stress");
        with_tensors || setup.run.has_field("von_mises")) {
        picture.add_stresses(with_tensors);
    }
}

} // namespace lockstep::granular
