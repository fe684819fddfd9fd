#pragma once

#include "engine/compute/warp.cuh"
#include "physics/waves/method/finish.hpp"

namespace lockstep::waves::cuda {

inline constexpr int finish_threads = 128;
inline constexpr int tick_threads = 512;

struct Combine {
    __device__ Totals operator()(const Totals& a, const Totals& b) const { return combined(a, b); }
};

/// Each block leaves its own totals, so that they are added in a fixed order.
template <class Real>
__global__ void __launch_bounds__(finish_threads)
    finish_kernel(const __grid_constant__ Finish<Real> finish, int rows_per_block, Totals* block_totals) {
    if (finish.basin.clock->paused) {
        return;
    }
    const Grid& grid = finish.basin.grid;
    const int blocks_across = maths::parts_to_cover(grid.x.cells, finish_threads);
    const int column = blockIdx.x % blocks_across * finish_threads + threadIdx.x;
    const int first_row = blockIdx.x / blocks_across * rows_per_block;
    const int end_row = column < grid.x.cells ? maths::min(first_row + rows_per_block, grid.y.cells) : 0;
    const auto moment = finish.moment();
    const bool averaging = finish.basin.clock->is_averaging(finish.rules);
    double depth = 0;
    Real fastest = 0;
    for (int row = first_row; row < end_row; ++row) {
        const auto site = finish.site(column, row);
        const Tally<Real> tally = averaging ? finish.template finish_cell<true>(site, moment)
                                            : finish.template finish_cell<false>(site, moment);
        depth += tally.depth;
        fastest = maths::max(fastest, tally.signal_speed);
    }
    const Totals totals = reduce_block(Totals{depth, fastest}, Combine());
    if (threadIdx.x == 0) {
        block_totals[blockIdx.x] = totals;
    }
}

static __global__ void tick_kernel(Clock* clock, ClockRules rules, const Totals* block_totals, int blocks) {
    Totals totals{0, 0};
#pragma unroll 4
    for (int block = threadIdx.x; block < blocks; block += tick_threads) {
        totals = combined(totals, block_totals[block]);
    }
    totals = reduce_block(totals, Combine());
    if (threadIdx.x == 0) {
        Clock ticked = *clock;
        ticked.tick(totals, rules);
        *clock = ticked;
    }
}

} // namespace lockstep::waves::cuda
