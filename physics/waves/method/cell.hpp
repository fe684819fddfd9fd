#pragma once

#include "engine/compute/maths.hpp"

/// The files of this folder are the method, a cell or a face at a time, for both back ends. Heights are measured from
/// the still water level, so that single precision loses nothing on a lake far above the datum. Formulas are written
/// for x; for y they are given cells whose velocities are swapped.
namespace lockstep::waves {

template <class Real>
inline constexpr Real gravity = Real(9.81);

/// The constants of a run.
template <class Real>
struct Constants {
    Real spacing;
    Real per_spacing; ///< its inverse
    Real dry_depth;
    Real flood_depth;
    Real alpha;
    Real per_alpha;
    Real manning_drag;   ///< g n^2
    Real quadratic_drag; ///< cd
    Real breaking_onset;
    Real breaking_stop;
};

/// The conserved values: the surface and the discharge.
template <class Real>
struct State {
    Real eta;
    Real qx;
    Real qy;
};

template <class Real>
struct Cell {
    Real eta;
    Real bed;
    Real u;
    Real v;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real depth() const { return eta - bed; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Cell swapped() const { return {eta, bed, v, u}; }
};

/// Five cells in a line.
template <class Real>
struct Stencil {
    Cell<Real> far_low;
    Cell<Real> low;
    Cell<Real> centre;
    Cell<Real> high;
    Cell<Real> far_high;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Stencil swapped() const {
        return {far_low.swapped(), low.swapped(), centre.swapped(), high.swapped(), far_high.swapped()};
    }
};

/// A dry cell has no discharge. The dispersion is added to a stage without a look at the new depth, so this is applied
/// by whatever reads the stage.
template <class Real>
LOCKSTEP_HOST_DEVICE State<Real> stilled_if_dry(const State<Real>& state, Real bed, Real dry_depth) {
    const bool dry = state.eta - bed <= dry_depth;
    return {state.eta, dry ? 0 : state.qx, dry ? 0 : state.qy};
}

template <class Real>
LOCKSTEP_HOST_DEVICE Cell<Real> cell_of(const State<Real>& state, Real bed, Real dry_depth) {
    const Real depth = state.eta - bed;
    const Real inverse = maths::fast::reciprocal(maths::max(depth, dry_depth));
    const Real per_depth = depth > dry_depth ? inverse : 0;
    return {state.eta, bed, state.qx * per_depth, state.qy * per_depth};
}

/// The speed that limits the step. It is infinite for a cell whose values are not finite.
template <class Real>
LOCKSTEP_HOST_DEVICE Real signal_speed(const Cell<Real>& cell) {
    const Real celerity = maths::fast::sqrt(gravity<Real> * maths::max(cell.depth(), Real(0)));
    const Real speed = maths::max(maths::abs(cell.u), maths::abs(cell.v)) + celerity;
    return maths::is_finite(cell.eta + cell.u + cell.v) ? speed : Real(maths::infinity);
}

/// A cell as it shows through the sides of the grid.
template <class Real>
LOCKSTEP_HOST_DEVICE Cell<Real> reflected(const Cell<Real>& cell, int sign_x, int sign_y) {
    return {cell.eta, cell.bed, sign_x < 0 ? -cell.u : cell.u, sign_y < 0 ? -cell.v : cell.v};
}

} // namespace lockstep::waves
