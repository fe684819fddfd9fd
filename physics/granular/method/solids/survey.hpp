#pragma once

#include "physics/granular/method/solids/bodies.hpp"

/// Jobs that look at the solids, and change nothing of the run.
namespace lockstep::granular {

/// Each 32nd item from the first on, so that threads which follow each other read side by side.
struct Comb {
    int first = 0;
    int end = 0;
    int owner = 0; ///< a solid, or a set
};

struct NodeTotals {
    Point moment; ///< of the mass, about the origin
    Point momentum;
    Point angular_momentum;
    double kinetic_energy = 0;
    double damping_loss = 0;
    Box box;

    LOCKSTEP_HOST_DEVICE void add(const NodeTotals& more) {
        moment = moment + more.moment;
        momentum = momentum + more.momentum;
        angular_momentum = angular_momentum + more.angular_momentum;
        kinetic_energy += more.kinetic_energy;
        damping_loss += more.damping_loss;
        box.take_box(more.box);
    }
};

/// This and the next two run over combs.
struct SumNodes {
    Bodies bodies;
    const Comb* combs = nullptr;
    NodeTotals* sums = nullptr;

    LOCKSTEP_HOST_DEVICE void operator()(int index) const {
        const Solid& solid = bodies.solids[combs[index].owner];
        NodeTotals sum;
        for (int node = combs[index].first; node < combs[index].end; node += slice_size) {
            const double mass = bodies.masses[node];
            const Point place = bodies.position(node);
            const Point velocity = bodies.velocities[node];
            const Point damped = solid.is_wheel() ? velocity - solid.rigid_velocity(place) : velocity;
            sum.add({mass * place,
                     mass * velocity,
                     cross(place, mass * velocity),
                     mass * dot(velocity, velocity) / 2,
                     solid.damping * mass * dot(damped, damped),
                     {place, place}});
        }
        sums[index] = sum;
    }
};

struct SumDisplacements {
    const Point* displacements = nullptr;
    const int* members = nullptr;
    const Comb* combs = nullptr;
    Point* sums = nullptr;

    LOCKSTEP_HOST_DEVICE void operator()(int index) const {
        Point sum;
        for (int member = combs[index].first; member < combs[index].end; member += slice_size) {
            sum = sum + displacements[members[member]];
        }
        sums[index] = sum;
    }
};

struct SumStrainEnergy {
    Bodies bodies;
    const Comb* combs = nullptr;
    double* sums = nullptr;

    template <class Real>
    LOCKSTEP_HOST_DEVICE void operator()(Real /*precision*/, int index) const {
        double sum = 0;
        for (int element = combs[index].first; element < combs[index].end; element += slice_size) {
            const auto hexahedron = bodies.hexahedron<double, Real>(element / slice_size, element % slice_size);
            Eight<double> displacements = bodies.displacements_of<double>(element);
            sum += hexahedron.energy(hexahedron.deformed_by(displacements));
        }
        sums[index] = sum;
    }
};

/// Cauchy's. It runs over the elements.
struct NoteStresses {
    Bodies bodies;
    Matrix<float>* stresses = nullptr;

    template <class Real>
    LOCKSTEP_HOST_DEVICE void operator()(Real /*precision*/, int element) const {
        const auto hexahedron = bodies.hexahedron<double, Real>(element / slice_size, element % slice_size);
        Eight<double> displacements = bodies.displacements_of<double>(element);
        const Deformation<double> state = hexahedron.deformed_by(displacements);
        const Matrix<double> stress = (1 / (1 + state.dilation)) * hexahedron.kirchhoff_stress(state);
        stresses[element] = {stress.x.as<float>(), stress.y.as<float>(), stress.z.as<float>()};
    }
};

} // namespace lockstep::granular
