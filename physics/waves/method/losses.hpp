#pragma once

#include "engine/compute/portable_maths.hpp"
#include "physics/waves/method/cell.hpp"

/// What takes energy from the flow after each step: the bed, the sponges and breaking.
namespace lockstep::waves {

/// Bed friction by Manning's or the quadratic law. It is implicit, so it cannot reverse the flow.
template <class Real>
LOCKSTEP_HOST_DEVICE State<Real> after_friction(const State<Real>& state, Real bed, Real step,
                                                const Constants<Real>& constants) {
    const Real depth = maths::max(state.eta - bed, constants.dry_depth);
    const Real drag =
        maths::fma(constants.manning_drag, maths::portable::inverse_cbrt(depth), constants.quadratic_drag);
    const Real discharge = maths::fast::sqrt(state.qx * state.qx + state.qy * state.qy);
    const Real loss = step * drag * discharge;
    const Real kept = maths::fma(-loss, maths::fast::reciprocal(maths::fma(depth, depth, loss)), Real(1));
    return {state.eta, state.qx * kept, state.qy * kept};
}

/// A sponge's damping rate, divided by the speed of long waves.
inline double sponge_strength(double distance_from_side, double width) {
    constexpr double depth_of_damping = 12; // a long wave that goes in and comes back keeps exp(-2/3 of this)
    return depth_of_damping / width * maths::square(maths::max(0.0, 1 - distance_from_side / width));
}

/// Damps towards still water, per second and not per step. On land the still depth, and so the rate, is zero.
template <class Real>
LOCKSTEP_HOST_DEVICE State<Real> after_sponge(const State<Real>& state, Real bed, Real strength, Real step) {
    const Real rate = strength * maths::fast::sqrt(gravity<Real> * maths::max(-bed, Real(0)));
    const Real kept = maths::portable::exp(-rate * step);
    return {state.eta * kept, state.qx * kept, state.qy * kept};
}

template <class Real>
struct BreakingSigns {
    Real mark;           ///< of the step before
    Real neighbour_mark; ///< the greatest of the four
    Real rise;           ///< of the surface, per second
    bool near_wavemaker;
};

/// A front breaks where the surface rises fast. The mark then spreads by about a depth and fades, and while it is high
/// the dispersion is off, so that the front loses energy as a bore.
template <class Real>
LOCKSTEP_HOST_DEVICE Real breaking_mark(Real true_depth, const BreakingSigns<Real>& signs, Real step,
                                        const Constants<Real>& constants) {
    const Real depth = maths::max(true_depth, constants.dry_depth);
    const Real per_depth = maths::fast::reciprocal(depth);
    const Real celerity = maths::fast::sqrt(gravity<Real> * depth);
    // A coarse grid smears a front over about three cells, which slows its rise.
    const Real resolved = maths::min(depth * (constants.per_spacing * Real(1.0 / 3)), Real(1));
    const Real threshold =
        (signs.mark > Real(0.5) ? constants.breaking_stop : constants.breaking_onset) * celerity * resolved;
    const Real spread = maths::max(signs.mark, maths::fma(-constants.spacing / 2, per_depth, signs.neighbour_mark));
    constexpr auto fading = Real(0.2); // a mark is gone when a long wave has travelled five depths
    const Real faded = maths::max(maths::fma(-step * fading, celerity * per_depth, spread), Real(0));
    const Real triggered = signs.rise > threshold ? 1 : faded;
    const Real if_wet = signs.near_wavemaker ? faded : triggered;
    return true_depth > constants.dry_depth ? if_wet : 0;
}

} // namespace lockstep::waves
