#pragma once

#include "engine/compute/cpu.hpp"
#include "physics/granular/method/solids/step.hpp"

/// On the CPU the elements of a slice are the lanes of a vector.
namespace lockstep::granular {

template <class Real>
[[gnu::flatten]] void load_slice(const Scene& scene, int step, int slice) {
    const Bodies& bodies = scene.bodies;
    const int first = slice * slice_size;
    alignas(64) std::array<std::array<Real, slice_size>, 24> values; // displacements, and then forces
    alignas(64) std::array<Real, slice_size> dilations;
    const auto put = [&](int lane, const Eight<Real>& vectors) {
        LOCKSTEP_UNROLL
        for (std::size_t corner = 0; corner < 8; ++corner) {
            values[3 * corner][lane] = vectors[corner].x;
            values[3 * corner + 1][lane] = vectors[corner].y;
            values[3 * corner + 2][lane] = vectors[corner].z;
        }
    };
    const auto vector_at = [&](int lane, std::size_t corner) {
        return Vector3<Real>{values[3 * corner][lane], values[3 * corner + 1][lane], values[3 * corner + 2][lane]};
    };
    for (int lane = 0; lane < slice_size; ++lane) {
        put(lane, bodies.displacements_of<Real>(first + lane));
    }
    const Real* const constants = bodies.hexahedron<Real>(slice, 0).constants;
    for_each_lane(0, slice_size, [&](int lane) {
        Eight<Real> displacements;
        LOCKSTEP_UNROLL
        for (int corner = 1; corner < 8; ++corner) {
            displacements[corner] = vector_at(lane, corner);
        }
        Hexahedron<Real, Real, slice_size> element{constants + lane};
        Deformation<Real> state = element.deformed_by(displacements);
        dilations[lane] = state.dilation;
        put(lane, element.forces(state));
    });
    Vector3<Real>* forces = bodies.forces<Real>() + Bodies::place_of_corner(first, 0);
    for (int corner = 0; corner < 8; ++corner) {
        for (int lane = 0; lane < slice_size; ++lane) {
            *forces++ = vector_at(lane, corner);
        }
    }
    for (int lane = 0; lane < slice_size; ++lane) {
        note_if_inverted(scene, step, first + lane, dilations[lane]);
    }
}

template <class Real>
void load_solids(const Cpu& cpu, const Scene& scene, int step) {
    if (!scene.bodies.are_present) {
        return;
    }
    constexpr int slices_in_task = 12;
    constexpr int faces_in_task = 1024;
    const Bodies& bodies = scene.bodies;
    const int faces = surface_work(scene);
    const int tasks = std::max(maths::parts_to_cover(bodies.slice_count, slices_in_task),
                               maths::parts_to_cover(faces, faces_in_task));
    cpu.for_each_task(tasks, [&](int task, int /*worker*/) {
        const auto share = [&](std::int64_t count, int parts) { return int(count * parts / tasks); };
        for (int slice = share(bodies.slice_count, task); slice < share(bodies.slice_count, task + 1); ++slice) {
            if (bodies.solids[bodies.slices[slice].solid].is_present) {
                load_slice<Real>(scene, step, slice);
            }
        }
        for (int face = share(faces, task), end = share(faces, task + 1); face < end; ++face) {
            prepare_surface<Real>(bodies, step, face);
        }
    });
}

template <class Real>
void move_solids(const Cpu& cpu, const Scene& scene, int step) {
    if (!scene.bodies.are_present) {
        return;
    }
    constexpr int nodes_in_task = 768;
    const Bodies& bodies = scene.bodies;
    cpu.for_each_task(maths::parts_to_cover(bodies.node_count, nodes_in_task), [&](int task, int worker) {
        for (int node = task * nodes_in_task; node < std::min((task + 1) * nodes_in_task, bodies.node_count); ++node) {
            NodeStep(scene, step, node, worker).take<Real>();
        }
    });
    for (int solid = 0; solid < bodies.solid_count; ++solid) {
        step_rim(scene, step, solid);
    }
}

} // namespace lockstep::granular
