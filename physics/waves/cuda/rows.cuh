#pragma once

#include "engine/compute/ring_solver.cuh"
#include "engine/compute/warp.cuh"
#include "physics/waves/method/stage.hpp"

/// The rows' systems on a GPU. A block makes the equations of a segment of one row in shared memory, with neighbouring
/// threads on neighbouring cells. Then each thread condenses its own stretch, the anchors are solved, and each thread
/// substitutes. A row that fits one segment is read once. A longer one is condensed into global memory by one launch
/// and expanded by another.
namespace lockstep::waves::cuda {

inline constexpr int stretch_length = 16;
inline constexpr int most_row_threads = 256;

enum class Pass { whole, condense, expand };

/// The equations of a segment. A word of padding after each stretch keeps the threads on different banks.
template <class Real>
struct Segment {
    Real* words;
    int plane;
    int first_column;
    int cells;

    static constexpr __host__ __device__ int plane_for(int stretches) { return stretches * (stretch_length + 1); }

    static constexpr std::size_t shared_bytes(int stretches) {
        return (3 * plane_for(stretches) + ring::Stretches<Real>::words * stretches) * sizeof(Real);
    }

    __device__ Real& word(int which, int slot) const { return words[which * plane + slot]; }
    static __device__ int slot_of(int offset) { return offset + unsigned(offset) / stretch_length; }

    __device__ ring::Node<Real> node(int slot) const { return {word(0, slot), word(1, slot), word(2, slot)}; }
    __device__ ring::Eliminated<Real> eliminated(int slot) const {
        return {word(0, slot), word(1, slot), word(2, slot)};
    }

    template <class Triple>
    __device__ void set(int slot, const Triple& triple) const {
        const auto& [first, second, third] = triple;
        word(0, slot) = first;
        word(1, slot) = second;
        word(2, slot) = third;
    }
};

/// Each warp takes 30 cells at a time; its two outer lanes only hold the neighbours.
template <class Real>
__device__ __forceinline__ void make_equations(const Lines<Real>& lines, int row, const Segment<Real>& segment) {
    constexpr int per_warp = warp_size - 2;
    constexpr int batch = 4; // so many cells a lane are loaded before the first is used
    const Grid& grid = lines.basin.grid;
    const Image south = grid.y.image(row - 1);
    const Image north = grid.y.image(row + 1);
    const int lane = threadIdx.x % warp_size;
    const int stride = blockDim.x / warp_size * per_warp;
    for (int first = threadIdx.x / warp_size * per_warp; first < segment.cells; first += batch * stride) {
        std::array<Column<Real>, batch> columns;
        std::array<Real, batch> loads;
#pragma unroll
        for (int pass = 0; pass < batch; ++pass) {
            const int offset = maths::min(first + pass * stride + lane - 1, segment.cells);
            const int column = grid.x.image(segment.first_column + offset).index;
            columns[pass] = lines.column(grid.index(column, row), {grid.index(column, south.index), south.sign},
                                         {grid.index(column, north.index), north.sign});
            loads[pass] = lines.load[grid.index(column, row)];
        }
#pragma unroll
        for (int pass = 0; pass < batch; ++pass) {
            const int offset = first + pass * stride + lane - 1;
            const bool wall = grid.x.has_wall_below(segment.first_column + offset + 1);
            const Link<Real> east =
                link_between(columns[pass], from_lane<1>(columns[pass]), wall, lines.basin.constants);
            const Link<Real> west{0, 0, 0, from_lane<-1>(east.ground_right), from_lane<-1>(east.load_right)};
            if (lane >= 1 && lane <= per_warp && offset < segment.cells) {
                segment.set(
                    segment.slot_of(offset),
                    closed_equation(open_equation(columns[pass], loads[pass], west, lines.basin.constants), east));
            }
        }
    }
}

template <class Real>
__device__ __forceinline__ ring::Stretch<Real> condense(const Segment<Real>& segment, int first_slot, int count) {
    ring::Stretch<Real> stretch{segment.node(first_slot)};
#pragma unroll
    for (int offset = 1; offset < stretch_length; ++offset) {
        if (offset < count) {
            segment.set(first_slot + offset, stretch.absorb(segment.node(first_slot + offset)));
        }
    }
    return stretch;
}

/// The solution takes the place of the first word.
template <class Real>
__device__ __forceinline__ void expand(const Segment<Real>& segment, int first_slot, int count, Real at_anchor,
                                       Real latest) {
#pragma unroll
    for (int offset = stretch_length - 1; offset > 0; --offset) {
        if (offset < count) {
            latest = segment.eliminated(first_slot + offset).value(at_anchor, latest);
            segment.word(0, first_slot + offset) = latest;
        }
    }
    segment.word(0, first_slot) = at_anchor;
}

/// `condensed` is the first row's ring, and the other rows' follow it. A whole pass does not use it.
template <Pass pass, class Real>
__global__ void __launch_bounds__(most_row_threads)
    rows_kernel(const __grid_constant__ Lines<Real> lines, Real* solution, int stretches_per_segment,
                ring::Stretches<Real> condensed) {
    extern __shared__ double shared_memory[];
    if (lines.basin.clock->paused) {
        return;
    }
    const Grid& grid = lines.basin.grid;
    const int segments = maths::parts_to_cover(condensed.count, stretches_per_segment);
    const int row = blockIdx.x / segments;
    const int first_stretch = blockIdx.x % segments * stretches_per_segment;
    const int first_column = first_stretch * stretch_length;
    const Segment<Real> segment{reinterpret_cast<Real*>(shared_memory), Segment<Real>::plane_for(stretches_per_segment),
                                first_column,
                                maths::min(stretches_per_segment * stretch_length, grid.x.cells - first_column)};
    ring::Stretches<Real> ring = condensed;
    ring.data += row * condensed.count;
    if constexpr (pass == Pass::whole) {
        ring = {segment.words + 3 * segment.plane, condensed.count, 1, condensed.count};
    }

    make_equations(lines, row, segment);
    __syncthreads();
    const int own = first_stretch + threadIdx.x;
    const int own_slot = threadIdx.x * (stretch_length + 1);
    const int own_cells = segment.cells - int(threadIdx.x) * stretch_length;
    if (own_cells > 0) {
        const ring::Stretch<Real> stretch = condense(segment, own_slot, own_cells);
        if constexpr (pass != Pass::expand) {
            ring.set(own, stretch);
        }
    }
    if constexpr (pass == Pass::whole) {
        ring::solve_anchors(ring, threadIdx.x, blockDim.x, true);
    }
    if constexpr (pass != Pass::condense) {
        if (own_cells > 0) {
            expand(segment, own_slot, own_cells, ring.solution(own), ring.solution(ring.after(own, 1)));
        }
        __syncthreads();
        for (int offset = threadIdx.x; offset < segment.cells; offset += blockDim.x) {
            solution[grid.index(first_column + offset, row)] = segment.word(0, segment.slot_of(offset));
        }
    }
}

/// Solves the condensed rings of many lines: `blockDim.x` rings a block, with a team of `blockDim.y` threads each.
template <class Real>
__global__ void anchors_kernel(const Clock* clock, ring::Stretches<Real> first, int rings, int ring_stride) {
    if (clock->paused) {
        return;
    }
    const int own = blockIdx.x * blockDim.x + threadIdx.x;
    first.data += maths::min(own, rings - 1) * ring_stride;
    ring::solve_anchors(first, threadIdx.y, blockDim.y, own < rings);
}

} // namespace lockstep::waves::cuda
