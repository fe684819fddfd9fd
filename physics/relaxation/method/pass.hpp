#pragma once

#include "physics/relaxation/method/net.hpp"

namespace lockstep::relaxation {

struct NodeState {
    Inertia inertia;
    RoughVector velocity;
    Vector position;
    Vector dead_load;
};

/// One iteration at an element or a node. A back end adds up the terms of a node from zero: first those of its lines,
/// then those of its triangles, each in their order. The node then moves on trust, into the other copy of the state.
/// Copies from memory are not `const`, since GCC would then keep them on the stack.
struct Pass {
    const Net& net;
    int copy;      ///< that is read
    int turn;      ///< the copy of the sums that is written
    bool is_first; ///< since the motion was last stopped
    bool is_check; ///< it rebuilds the masses, and takes all the totals

    [[nodiscard]] LOCKSTEP_HOST_DEVICE const Vector* positions() const { return net.positions[copy]; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<Vector, 2> forces_of_line(int index) const {
        Ends ends = net.ends.nodes[index];
        Line line = net.lines[index];
        return line_forces(line, span_of(positions(), ends.nodes));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<Weight, 2> weights_of_line(int index) const {
        const Weight weight = line_weight(net.lines[index], span_of(positions(), net.ends.nodes[index].nodes));
        return {weight, weight};
    }

    /// Calls `use` with the fabric, the gradients, the sides, the stretch, the stress and the air of a triangle.
    template <class Use>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE auto with_triangle(int index, const Use& use) const {
        Corners corners = net.corners.nodes[index];
        const Gradients gradients = net.gradients[index];
        Loading loading = net.loading_of(index, corners.fabric);
        const Fabric& fabric = net.fabrics[corners.fabric];
        Air air = net.chambers.air[corners.chamber];
        air.pressure += loading.pressure;
        const Sides sides = sides_of(positions(), corners.nodes);
        const Stretch stretch = Stretch::of(gradients, sides);
        const Stress stress = carried(fabric, taut_stress(fabric, loading.prestress, stretch.strain()));
        return use(fabric, gradients, sides, stretch, stress, air);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<Vector, 3> forces_of_triangle(int index) const {
        return with_triangle(index, [](const Fabric&, const Gradients& gradients, const Sides& sides,
                                       const Stretch& stretch, const Stress& stress, const Air& air) {
            return triangle_forces(gradients, sides, stretch, stress, air.pressure);
        });
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<Weight, 3> weights_of_triangle(int index) const {
        return with_triangle(index, [](const auto&... state) { return triangle_weights(state...); });
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE NodeState state_of(int node) const {
        return {net.inertia[node], net.velocities[copy][node], positions()[node],
                net.dead_loads != nullptr ? net.dead_loads[node] : Vector()};
    }

    /// Returns the power of the force on the node before it moved.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double move(int node, const NodeState& state, const Vector& of_elements) const {
        const Inertia& inertia = state.inertia;
        const Vector force = of_elements + state.dead_load;
        RoughVector velocity =
            multiply_add(is_first ? 0.5F : 1.0F, inertia.inverse_mass * force.as<float>(), state.velocity);
        if (dot(velocity, velocity) > maths::square(inertia.longest_move)) {
            velocity = (inertia.longest_move / norm(velocity.as<double>()) * velocity.as<double>()).as<float>();
        }
        net.velocities[1 - copy][node] = velocity;
        net.positions[1 - copy][node] = state.position + velocity.as<double>();
        return dot(force, state.velocity.as<double>());
    }

    /// The same in a check, with its mass rebuilt.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Totals move_and_measure(int node, const Vector& of_elements,
                                                               const Weight& weight) const {
        NodeState state = state_of(node);
        const Held& held = state.inertia.held;
        net.inertia[node].inverse_mass = state.inertia.inverse_mass = inverse_mass(weight, held);
        const Vector force = of_elements + state.dead_load;
        return {move(node, state, of_elements),
                norm(held.free_part(force)),
                norm(state.dead_load) + weight.pressure_force,
                norm(held.held_part(force)),
                held.is_whole() ? 0 : weight.elastic,
                weight.largest_force};
    }
};

} // namespace lockstep::relaxation
