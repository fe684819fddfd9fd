#pragma once

#include "engine/compute/cuda.cuh"
#include "physics/granular/method/solids/step.hpp"

/// On the GPU each element and each node has a thread.
namespace lockstep::granular {

inline constexpr int solid_threads = 128;

/// The threads behind those of the elements work on the surface.
template <class Real>
__global__ void __launch_bounds__(solid_threads) load_elements(const __grid_constant__ Scene scene, int step) {
    follow_last_kernel();
    const Bodies& bodies = scene.bodies;
    const int index = int(blockIdx.x * solid_threads + threadIdx.x);
    if (scene.has_stopped_before(step)) {
        return;
    }
    if (const int face = index - bodies.element_count(); face >= 0) {
        if (face < surface_work(scene)) {
            prepare_surface<Real>(bodies, step, face);
        }
    } else if (bodies.solids[bodies.slices[index / slice_size].solid].is_present) {
        const auto element = bodies.hexahedron<Real>(index / slice_size, index % slice_size);
        Eight<Real> displacements = bodies.displacements_of<Real>(index);
        const Deformation<Real> state = element.deformed_by(displacements);
        const Eight<Real> forces = element.forces(state);
#pragma unroll
        for (int corner = 0; corner < 8; ++corner) {
            bodies.forces<Real>()[Bodies::place_of_corner(index, corner)] = forces[corner];
        }
        note_if_inverted(scene, step, index, state.dilation);
    }
}

/// Many nodes need many warps to keep the memory busy, and a few are better off with more registers.
template <class Real, int Blocks>
__global__ void __launch_bounds__(solid_threads, Blocks) step_nodes(const __grid_constant__ Scene scene, int step) {
    follow_last_kernel();
    const int node = int(blockIdx.x * solid_threads + threadIdx.x);
    if (node < scene.bodies.node_count && !scene.has_stopped_before(step)) {
        NodeStep(scene, step, node, node & (scene.sums_per_wall - 1)).take<Real>();
    }
}

static __global__ void step_rims(const __grid_constant__ Scene scene, int step) {
    follow_last_kernel();
    if (!scene.has_stopped_before(step)) {
        step_rim(scene, step, int(blockIdx.x));
    }
}

template <class Real>
void load_solids(const Cuda& gpu, const Scene& scene, int step) {
    if (!scene.bodies.are_present) {
        return;
    }
    const int blocks = maths::parts_to_cover(scene.bodies.element_count() + surface_work(scene), solid_threads);
    gpu.launch_early(load_elements<Real>, {unsigned(blocks), solid_threads}, scene, step);
}

template <class Real>
void move_solids(const Cuda& gpu, const Scene& scene, int step) {
    if (!scene.bodies.are_present) {
        return;
    }
    const int blocks = maths::parts_to_cover(scene.bodies.node_count, solid_threads);
    gpu.launch_early(blocks > 1000 ? step_nodes<Real, 7> : step_nodes<Real, 4>, {unsigned(blocks), solid_threads},
                     scene, step);
    if (scene.bodies.has_wheel) {
        gpu.launch_early(step_rims, {unsigned(scene.bodies.solid_count), warp_size}, scene, step);
    }
}

} // namespace lockstep::granular
