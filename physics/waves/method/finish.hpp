#pragma once

#include "physics/waves/method/losses.hpp"
#include "physics/waves/method/stage.hpp"

namespace lockstep::waves {

/// What is gathered for the maps. The averages are weighted by the step. That of eta is kept by Welford's update, since
/// a difference of sums of squares would lose a small ripple on a high mean.
template <class Real>
struct Statistics {
    // From the start, while deeper than the flood depth.
    Real* max_eta;
    Real* max_speed;

    // From `statistics.from`.
    Real* low_eta;
    Real* high_eta;
    double* mean_eta;
    double* sum_squared_deviation;
    double* sum_u;
    double* sum_v;
};

/// What a cell adds to the clock's totals.
template <class Real>
struct Tally {
    Real depth;
    Real signal_speed;
};

/// All that follows the last stage of a step: friction, sponges, breaking and statistics.
template <class Real>
struct Finish {
    Basin<Real> basin;
    ClockRules rules;
    Flow<Real> flow;
    Marks<Real> marks;
    Statistics<Real> statistics;
    const Real* rise;
    const Real* sponge_x; ///< strength by column
    const Real* sponge_y; ///< by row
    const Real* wavemaker_reach;

    /// What is the same for all cells of a step.
    struct Moment {
        double step;
        double share_of_averaged_time;
        const Real* old_marks;
        Real* new_marks;
    };

    /// A cell's place in the arrays, and its neighbours'.
    struct Site {
        int column;
        int row;
        int cell;
        int west;
        int east;
        int south;
        int north;
    };

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Moment moment() const {
        const Clock& clock = *basin.clock;
        return {clock.step, clock.step / (clock.averaged_time + clock.step), marks.after(clock.now.steps),
                marks.after(clock.now.steps + 1)};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Site site(int column, int row) const {
        const Grid& grid = basin.grid;
        return {column,
                row,
                grid.index(column, row),
                grid.index(grid.x.image(column - 1).index, row),
                grid.index(grid.x.image(column + 1).index, row),
                grid.index(column, grid.y.image(row - 1).index),
                grid.index(column, grid.y.image(row + 1).index)};
    }

    /// Every value is read before any is written, so that a GPU has all of a cell's loads in flight at once.
    template <bool Averaging>
    LOCKSTEP_HOST_DEVICE Tally<Real> finish_cell(const Site& at, const Moment& now) const { // NOLINT(*-nodiscard)
        const Constants<Real>& constants = basin.constants;
        const Real* old = now.old_marks;
        const BreakingSigns<Real> signs{old[at.cell],
                                        maths::max(old[at.west], old[at.east], old[at.south], old[at.north]),
                                        rise[at.cell], wavemaker_reach[at.column] > 0};
        const Maxima maxima{statistics.max_eta[at.cell], statistics.max_speed[at.cell]};
        const Real bed = basin.bed[at.cell];
        const Real sponge = maths::max(sponge_x[at.column], sponge_y[at.row]);
        const State<Real> state = after_losses(flow.at(at.cell), bed, sponge, Real(now.step));
        const Cell<Real> cell = cell_of(state, bed, constants.dry_depth);

        if constexpr (Averaging) {
            add_to_averages(at.cell, cell, now);
        }
        raise_maxima(at.cell, cell, maxima);
        if (sponge > 0) {
            flow.eta[at.cell] = state.eta;
        }
        flow.qx[at.cell] = state.qx;
        flow.qy[at.cell] = state.qy;
        now.new_marks[at.cell] = breaking_mark(cell.depth(), signs, Real(now.step), constants);
        return {cell.depth(), signal_speed(cell)};
    }

private:
    struct Maxima {
        Real eta;
        Real speed;
    };

    [[nodiscard]] LOCKSTEP_HOST_DEVICE State<Real> after_losses(State<Real> state, Real bed, Real sponge,
                                                                Real step) const {
        state = after_friction(stilled_if_dry(state, bed, basin.constants.dry_depth), bed, step, basin.constants);
        if (sponge > 0) {
            state = stilled_if_dry(after_sponge(state, bed, sponge, step), bed, basin.constants.dry_depth);
        }
        return state;
    }

    LOCKSTEP_HOST_DEVICE void raise_maxima(int index, const Cell<Real>& cell, const Maxima& so_far) const {
        const bool flooded = cell.depth() > basin.constants.flood_depth;
        const Real speed = maths::fast::sqrt(cell.u * cell.u + cell.v * cell.v);
        if (flooded && cell.eta > so_far.eta) {
            statistics.max_eta[index] = cell.eta;
        }
        if (flooded && speed > so_far.speed) {
            statistics.max_speed[index] = speed;
        }
    }

    LOCKSTEP_HOST_DEVICE void add_to_averages(int index, const Cell<Real>& cell, const Moment& now) const {
        const double step = now.step;
        const Real low = statistics.low_eta[index];
        const Real high = statistics.high_eta[index];
        const double deviation = cell.eta - statistics.mean_eta[index];
        const double mean_eta = maths::fma(now.share_of_averaged_time, deviation, statistics.mean_eta[index]);
        const double squares =
            maths::fma(step * deviation, cell.eta - mean_eta, statistics.sum_squared_deviation[index]);
        const double sum_u = maths::fma(step, double(cell.u), statistics.sum_u[index]);
        const double sum_v = maths::fma(step, double(cell.v), statistics.sum_v[index]);
        if (cell.eta < low) {
            statistics.low_eta[index] = cell.eta;
        }
        if (cell.eta > high) {
            statistics.high_eta[index] = cell.eta;
        }
        statistics.mean_eta[index] = mean_eta;
        statistics.sum_squared_deviation[index] = squares;
        statistics.sum_u[index] = sum_u;
        statistics.sum_v[index] = sum_v;
    }
};

} // namespace lockstep::waves
