#pragma once

#include "physics/waves/cuda/rows.cuh"

/// The columns' systems on a GPU. A thread takes one stretch of one column, and neighbouring threads take neighbouring
/// columns, so nothing is transposed. Whole columns do not fit on the chip, so one launch condenses the stretches, and
/// after the anchors are solved another makes the same equations again and expands them. That moves fewer bytes than
/// storing the equations would.
namespace lockstep::waves::cuda {

inline constexpr int column_threads = 128;

/// Makes the equations of one stretch, from south to north.
template <class Real>
class ColumnWalk {
public:
    __device__ ColumnWalk(const Lines<Real>& lines, int column, int first_row)
        : lines_(lines), column_(column), west_(lines.basin.grid.x.image(column - 1)),
          east_(lines.basin.grid.x.image(column + 1)), row_(first_row - 1), here_(fetch(row_)) {
        next();
    }

    /// The factor for w of the cell whose equation comes next.
    __device__ Real mass() const { return dispersive_mass(here_, lines_.basin.constants); }

    /// Past the end of the column the equations mean nothing, but no read goes astray.
    __device__ __forceinline__ ring::Node<Real> next() {
        const Grid& grid = lines_.basin.grid;
        const Column<Real> north = fetch(++row_);
        const Real load = lines_.load[grid.index(column_, grid.y.image(row_).index)];
        const Link<Real> link = link_between(here_, north, grid.y.has_wall_below(row_), lines_.basin.constants);
        const ring::Node<Real> node = closed_equation(open_, link);
        open_ = open_equation(north, load, link, lines_.basin.constants);
        here_ = north;
        return node;
    }

private:
    __device__ __forceinline__ Column<Real> fetch(int row) const {
        const int start = lines_.basin.grid.index(0, lines_.basin.grid.y.image(row).index);
        return lines_.column(start + column_, {start + west_.index, west_.sign}, {start + east_.index, east_.sign});
    }

    const Lines<Real>& lines_;
    int column_;
    Image west_;
    Image east_;
    int row_;
    Column<Real> here_;
    ring::Handover<Real> open_{};
};

/// A thread's stretch.
struct ColumnPart {
    int column;
    int stretch;
    int first_row;
    int cells;

    __device__ explicit ColumnPart(const Grid& grid) {
        const int blocks_across = maths::parts_to_cover(grid.x.cells, column_threads);
        column = blockIdx.x % blocks_across * column_threads + threadIdx.x;
        stretch = blockIdx.x / blocks_across;
        first_row = stretch * stretch_length;
        cells = maths::min(stretch_length, grid.y.cells - first_row);
    }
};

template <class Real>
__global__ void __launch_bounds__(column_threads)
    condense_columns_kernel(const __grid_constant__ Lines<Real> lines, ring::Stretches<Real> ring) {
    const ColumnPart part(lines.basin.grid);
    if (lines.basin.clock->paused || part.column >= lines.basin.grid.x.cells) {
        return;
    }
    ColumnWalk<Real> walk(lines, part.column, part.first_row);
    ring::Stretch<Real> stretch{walk.next()};
#pragma unroll
    for (int offset = 1; offset < stretch_length; ++offset) {
        ring::Stretch<Real> longer = stretch;
        longer.absorb(walk.next());
        stretch = offset < part.cells ? longer : stretch;
    }
    ring.data += part.column;
    ring.set(part.stretch, stretch);
}

/// Does with a stretch's solution what `outcome` asks. Cells go in groups, whose loads all come before their stores.
template <class Real>
__device__ __forceinline__ void deliver(const Lines<Real>& lines, const Outcome<Real>& outcome, const ColumnPart& part,
                                        const std::array<Real, stretch_length>& solution,
                                        const std::array<Real, stretch_length>& mass) {
    constexpr int group = 8;
    const auto step = Real(lines.basin.clock->step);
    const auto cell_at = [&](int offset) {
        return lines.basin.grid.index(part.column, part.first_row + maths::min(offset, part.cells - 1));
    };
#pragma unroll
    for (int first = 0; first < stretch_length; first += group) {
        std::array<Real, group> qx{};
        std::array<Real, group> qy{};
        std::array<Real, group> guess{};
#pragma unroll
        for (int offset = first; offset < first + group; ++offset) {
            const int cell = cell_at(offset);
            if (outcome.qx != nullptr) {
                qx[offset - first] = outcome.pushed(outcome.qx[cell], mass[offset], lines.crossing[cell], step);
                qy[offset - first] = outcome.pushed(outcome.qy[cell], mass[offset], solution[offset], step);
            }
            if (outcome.guess != nullptr) {
                guess[offset - first] = outcome.next_guess(solution[offset], outcome.first[cell]);
            }
        }
#pragma unroll
        for (int offset = first; offset < first + group; ++offset) {
            const int cell = cell_at(offset);
            if (offset < part.cells && outcome.qx != nullptr) {
                outcome.qx[cell] = qx[offset - first];
                outcome.qy[cell] = qy[offset - first];
            }
            if (offset < part.cells && outcome.guess != nullptr) {
                outcome.guess[cell] = guess[offset - first];
            }
            if (offset < part.cells && outcome.kept != nullptr) {
                outcome.kept[cell] = solution[offset];
            }
        }
    }
}

template <class Real>
__global__ void __launch_bounds__(column_threads)
    expand_columns_kernel(const __grid_constant__ Lines<Real> lines, ring::Stretches<Real> ring,
                          const __grid_constant__ Outcome<Real> outcome) {
    const ColumnPart part(lines.basin.grid);
    if (lines.basin.clock->paused || part.column >= lines.basin.grid.x.cells) {
        return;
    }
    ring.data += part.column;
    const Real at_anchor = ring.solution(part.stretch);
    Real latest = ring.solution(ring.after(part.stretch, 1));

    std::array<Real, stretch_length> solution;
    std::array<Real, stretch_length> of_north;
    std::array<Real, stretch_length> mass;
    ColumnWalk<Real> walk(lines, part.column, part.first_row);
    mass[0] = walk.mass();
    solution[0] = at_anchor;
    ring::Stretch<Real> stretch{walk.next()};
#pragma unroll
    for (int offset = 1; offset < stretch_length; ++offset) {
        mass[offset] = walk.mass();
        const ring::Eliminated<Real> node = stretch.absorb(walk.next());
        solution[offset] = maths::fma(node.of_left, at_anchor, node.alone);
        of_north[offset] = node.of_right;
    }
#pragma unroll
    for (int offset = stretch_length - 1; offset > 0; --offset) {
        solution[offset] = maths::fma(of_north[offset], latest, solution[offset]);
        latest = offset < part.cells ? solution[offset] : latest;
    }
    deliver(lines, outcome, part, solution, mass);
}

} // namespace lockstep::waves::cuda
