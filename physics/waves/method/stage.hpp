#pragma once

#include "physics/waves/method/rates.hpp"
#include "physics/waves/method/source.hpp"

/// The arrays that the parts of a Runge-Kutta stage read and write. The back ends differ only in the order in which
/// they visit the cells.
namespace lockstep::waves {

template <class Real>
struct Flow {
    Real* eta;
    Real* qx;
    Real* qy;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE State<Real> at(int cell) const { return {eta[cell], qx[cell], qy[cell]}; }

    LOCKSTEP_HOST_DEVICE void set(int cell, const State<Real>& state) const {
        eta[cell] = state.eta;
        qx[cell] = state.qx;
        qy[cell] = state.qy;
    }
};

/// The breaking marks. A step reads its neighbours' old ones, so two arrays take turns.
template <class Real>
struct Marks {
    Real* even;
    Real* odd;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real* after(std::int64_t steps) const { return steps % 2 == 0 ? even : odd; }
};

/// What stays the same through a run.
template <class Real>
struct Basin {
    Grid grid;
    Constants<Real> constants;
    const Real* bed;
    const Clock* clock;
};

/// The explicit part: everything but w.
template <class Real>
struct ExplicitStage {
    Basin<Real> basin;
    Sources<Real> sources;
    Marks<Real> marks;
    int number; ///< from 0
    Real share;
    Flow<Real> start;
    Flow<Real> latest;

    Flow<Real> next; ///< may be `start`
    Real* rise;      ///< written in the first stage
    Real* weight;
    Real* load_x;
    Real* load_y;

    /// What a cell's update starts from.
    struct Origin {
        State<Real> start;
        State<Real> latest;
        Real bed;
    };

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Origin origin(int cell) const {
        return {start.at(cell), latest.at(cell), basin.bed[cell]};
    }

    LOCKSTEP_HOST_DEVICE void advance(int cell, const Origin& from, State<Real> rate, Real source, Real step) const {
        if (number == 0) {
            rise[cell] = rate.eta;
        }
        rate.eta += source;
        const State<Real> stilled = stilled_if_dry(from.latest, from.bed, basin.constants.dry_depth);
        next.set(cell, after_stage(from.start, stilled, rate, from.bed, share, step));
    }

    LOCKSTEP_HOST_DEVICE void keep_for_lines(int cell, Real cell_weight, const Rates<Real>& x,
                                             const Rates<Real>& y) const {
        weight[cell] = cell_weight;
        load_x[cell] = x.load;
        load_y[cell] = y.load;
    }
};

/// The tridiagonal systems of all rows, or of all columns.
template <class Real>
struct Lines {
    Basin<Real> basin;
    const Real* eta;
    const Real* weight;
    const Real* load;
    const Real* crossing; ///< the other component of w, which is held

    /// The column with the crossing component's parts of A and B. `low` and `high` are the cells beside the line.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Column<Real> column(int cell, const Image& low, const Image& high) const {
        const Real bed = basin.bed[cell];
        const Real crossing_low = Real(low.sign) * crossing[low.index];
        const Real crossing_high = Real(high.sign) * crossing[high.index];
        return {eta[cell] - bed, bed, weight[cell], central_difference(crossing_high, crossing_low, basin.constants),
                bed_slope(basin.bed[low.index], basin.bed[high.index], basin.constants) * crossing[cell]};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real mass(int cell) const {
        return dispersive_mass({eta[cell] - basin.bed[cell], 0, weight[cell], 0, 0}, basin.constants);
    }
};

/// What becomes of the columns' solution wy. Any of the arrays may be null.
template <class Real>
struct Outcome {
    Real* kept;

    // The next stage's guess is `of_solution * wy + of_first * first`, with `first` as it was before `kept` is written.
    Real* guess;
    const Real* first;
    Real of_solution;
    Real of_first;

    // After a stage's last sweep, w is added to the discharge.
    Real* qx;
    Real* qy;
    Real share;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real next_guess(Real solution, Real first_value) const {
        return maths::fma(of_solution, solution, of_first * first_value);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real pushed(Real discharge, Real mass, Real acceleration, Real step) const {
        return maths::fma(share * step * mass, acceleration, discharge);
    }
};

} // namespace lockstep::waves
