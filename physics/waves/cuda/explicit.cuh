#pragma once

#include "engine/compute/warp.cuh"
#include "physics/waves/method/stage.hpp"

/// The explicit terms on a GPU. A warp takes a strip of columns, a lane each, and marches north. A lane keeps its five
/// latest cells in registers and gets its neighbours in x by shuffles, so there is no shared memory and no barrier, and
/// each face in y is found once.
namespace lockstep::waves::cuda {

inline constexpr int halo = 3;
inline constexpr int strip_width = warp_size - 2 * halo; ///< the lanes whose results are whole
inline constexpr int march_threads = 128;

template <class Real>
struct Fetched {
    State<Real> state;
    Real bed;
    int sign_y;
};

template <class Real>
__device__ __forceinline__ Stencil<Real> across_lanes(const Cell<Real>& cell) {
    return {from_lane<-2>(cell), from_lane<-1>(cell), cell, from_lane<1>(cell), from_lane<2>(cell)};
}

template <bool Dispersive, class Real>
__device__ __forceinline__ Rates<Real> rates_across_lanes(const Stencil<Real>& stencil, const Column<Real>& column,
                                                          const Constants<Real>& constants) {
    const auto edges = reconstruct(stencil, column.weight);
    Column<Real> east{stencil.high.depth(), stencil.high.bed, 0, 0, 0};
    if constexpr (Dispersive) {
        east = {east.depth, east.bed, from_lane<1>(column.weight), from_lane<1>(column.stretch),
                from_lane<1>(column.bend)};
    }
    const Exchange<Real> face = exchange<Dispersive>(edges.high, column, from_lane<1>(edges.low), east, constants);
    const Exchange<Real> west_face{from_lane<-1>(face.mass),
                                   from_lane<-1>(face.tangential),
                                   0,
                                   0,
                                   from_lane<-1>(face.normal_to_right),
                                   Dispersive ? from_lane<-1>(face.load_right) : 0};
    return with_high_face(with_low_face(own_terms<Dispersive>(stencil, edges, column, constants), west_face), face);
}

/// One lane's march.
template <bool Dispersive, class Real>
class March {
public:
    __device__ March(const ExplicitStage<Real>& stage, int column, bool owns_column)
        : stage_(stage), x_(stage.basin.grid.x.image(column)), owns_column_(owns_column),
          has_source_(stage.sources.reach[x_.index] > 0), step_(Real(stage.basin.clock->step)),
          marks_(stage.marks.after(stage.basin.clock->now.steps)) {}

    __device__ __forceinline__ void run(int first_row, int end_row) {
#pragma unroll
        for (int row = first_row - 3; row <= first_row; ++row) {
            shift_in(fetch(row));
        }
        slope_centre_ = slope_across_lanes(window_.centre.bed);
        slope_north_ = slope_across_lanes(window_.high.bed);
        Fetched<Real> coming = fetch(first_row + 1);
        Real coming_mark = marks_[cell_in(first_row - 1)];
        for (int row = first_row - 1; row <= end_row; ++row) {
            // What the next pass needs is asked for now, and arrives while this one computes.
            shift_in(coming);
            const Real mark = coming_mark;
            coming = fetch(row + 3);
            coming_mark = marks_[cell_in(row + 1)];
            visit(row, mark, row > first_row && owns_column_);
        }
    }

private:
    __device__ int cell_in(int row) const {
        return stage_.basin.grid.index(x_.index, stage_.basin.grid.y.image(row).index);
    }

    __device__ Fetched<Real> fetch(int row) const {
        const Image y = stage_.basin.grid.y.image(row);
        const int cell = stage_.basin.grid.index(x_.index, y.index);
        return {stage_.latest.at(cell), stage_.basin.bed[cell], y.sign};
    }

    __device__ void shift_in(const Fetched<Real>& fetched) {
        const Cell<Real> cell = cell_of(fetched.state, fetched.bed, stage_.basin.constants.dry_depth);
        window_ = {window_.low, window_.centre, window_.high, window_.far_high,
                   reflected(cell, x_.sign, fetched.sign_y)};
    }

    __device__ Real slope_across_lanes(Real bed) const {
        return bed_slope(from_lane<-1>(bed), from_lane<1>(bed), stage_.basin.constants);
    }

    __device__ __forceinline__ Column<Real> find_column(const Stencil<Real>& along_x, Real mark) {
        if constexpr (!Dispersive) {
            return {};
        }
        const Real slope_south = slope_centre_;
        slope_centre_ = slope_north_;
        slope_north_ = slope_across_lanes(window_.high.bed);
        const Real least = maths::min(window_.low.depth(), window_.centre.depth(), window_.high.depth());
        const Corners<Real> corners{maths::min(from_lane<-1>(least), least, from_lane<1>(least)), slope_south,
                                    slope_north_};
        return column_of(along_x, window_, corners, mark, stage_.basin.constants);
    }

    /// Crosses the face south of `row`, which completes the cell before, and opens the cell in `row`.
    __device__ __forceinline__ void visit(int row, Real mark, bool stores) {
        const Constants<Real>& constants = stage_.basin.constants;
        const int cell_before = stage_.basin.grid.index(x_.index, maths::max(row - 1, 0));
        const auto origin =
            stores ? stage_.origin(cell_before) : typename ExplicitStage<Real>::Origin{}; // asked for early

        const Stencil<Real> along_x = across_lanes(window_.centre);
        const Column<Real> column = find_column(along_x, mark);
        const Rates<Real> rates_x = rates_across_lanes<Dispersive>(along_x, column, constants);

        const Stencil<Real> along_y = window_.swapped();
        const auto edges = reconstruct(along_y, column.weight);
        const Exchange<Real> face = exchange<Dispersive>(north_edge_, column_, edges.low, column, constants);
        if (stores) {
            const Rates<Real> rates_y = with_high_face(open_rates_y_, face);
            const Real source = has_source_ ? stage_.sources.at(x_.index, row - 1, stage_.number) : 0;
            stage_.advance(cell_before, origin, rate_of_change(rates_x_, rates_y, constants), source, step_);
            if constexpr (Dispersive) {
                stage_.keep_for_lines(cell_before, column_.weight, rates_x_, rates_y);
            }
        }
        open_rates_y_ = with_low_face(own_terms<Dispersive>(along_y, edges, column, constants), face);
        rates_x_ = rates_x;
        north_edge_ = edges.high;
        column_ = column;
    }

    const ExplicitStage<Real>& stage_;
    Image x_;
    bool owns_column_;
    bool has_source_;
    Real step_;
    const Real* marks_;

    Stencil<Real> window_{};
    Real slope_centre_ = 0; ///< z_x, as of the last visit
    Real slope_north_ = 0;

    // Of the cell that was visited last.
    Column<Real> column_{};
    Edge<Real> north_edge_{};
    Rates<Real> rates_x_{};
    Rates<Real> open_rates_y_{};
};

template <bool Dispersive, class Real>
__global__ void __launch_bounds__(march_threads, sizeof(Real) == 4 ? 4 : 2)
    explicit_kernel(const __grid_constant__ ExplicitStage<Real> stage, int blocks_across, int rows_per_march) {
    const Grid& grid = stage.basin.grid;
    const int strip = blockIdx.x % blocks_across * (march_threads / warp_size) + threadIdx.x / warp_size;
    const int first_row = blockIdx.x / blocks_across * rows_per_march;
    if (stage.basin.clock->paused || strip * strip_width >= grid.x.cells) {
        return;
    }
    const int lane = threadIdx.x % warp_size;
    const int column = strip * strip_width + lane - halo;
    const bool owns_column = lane >= halo && lane < halo + strip_width && column < grid.x.cells;
    March<Dispersive, Real>(stage, column, owns_column)
        .run(first_row, maths::min(first_row + rows_per_march, grid.y.cells));
}

} // namespace lockstep::waves::cuda
