#pragma once

#include "physics/waves/method/dispersion.hpp"
#include "physics/waves/method/flux.hpp"

/// The explicit terms of a Runge-Kutta stage. Along each axis a cell starts from its own terms, then takes those of
/// its low and its high face.
namespace lockstep::waves {

/// What one axis adds to a cell.
template <class Real>
struct Rates {
    // Rates of the conserved values, times the spacing.
    Real mass;
    Real normal;
    Real tangential;

    Real load; ///< the right side of the equation for this axis's w, as far as it is known
};

/// All that a face gives to its two cells.
template <class Real>
struct Exchange {
    Real mass;
    Real tangential;
    Real normal_from_left;
    Real load_left;
    Real normal_to_right;
    Real load_right;
};

template <class Real>
struct OwnTerms {
    Real normal;
    Real load;
};

template <bool Dispersive, class Real>
LOCKSTEP_HOST_DEVICE OwnTerms<Real> own_terms(const Stencil<Real>& stencil, const BothEdges<Edge<Real>>& edges,
                                              const Column<Real>& column, const Constants<Real>& constants) {
    if constexpr (Dispersive) {
        const Real pull = surface_pull(stencil, constants);
        return {maths::fma(dispersive_mass(column, constants) * constants.spacing, pull, inner_pressure_force(edges)),
                -maths::max(column.depth, constants.dry_depth) * pull};
    } else {
        return {inner_pressure_force(edges), 0};
    }
}

template <bool Dispersive, class Real>
LOCKSTEP_HOST_DEVICE Exchange<Real> exchange(const Edge<Real>& left_edge, const Column<Real>& left,
                                             const Edge<Real>& right_edge, const Column<Real>& right,
                                             const Constants<Real>& constants) {
    const Flux<Real> flux = hll_flux(left_edge, right_edge);
    const BothCells<Real> loads = Dispersive ? known_loads(left, right, constants) : BothCells<Real>{0, 0};
    return {flux.mass, flux.tangential, flux.normal_from_left, loads.left, flux.normal_to_right, loads.right};
}

template <class Real>
LOCKSTEP_HOST_DEVICE Rates<Real> with_low_face(const OwnTerms<Real>& own, const Exchange<Real>& face) {
    return {face.mass, own.normal + face.normal_to_right, face.tangential, own.load + face.load_right};
}

template <class Real>
LOCKSTEP_HOST_DEVICE Rates<Real> with_high_face(const Rates<Real>& rates, const Exchange<Real>& face) {
    return {rates.mass - face.mass, rates.normal - face.normal_from_left, rates.tangential - face.tangential,
            rates.load + face.load_left};
}

template <class Real>
LOCKSTEP_HOST_DEVICE State<Real> rate_of_change(const Rates<Real>& x, const Rates<Real>& y,
                                                const Constants<Real>& constants) {
    return {(x.mass + y.mass) * constants.per_spacing, (x.normal + y.tangential) * constants.per_spacing,
            (x.tangential + y.normal) * constants.per_spacing};
}

/// U0 + share (U - U0 + step R), the stage of the strong-stability-preserving scheme of third order.
template <class Real>
LOCKSTEP_HOST_DEVICE State<Real> after_stage(const State<Real>& start, const State<Real>& latest,
                                             const State<Real>& rate, Real bed, Real share, Real step) {
    const auto advanced = [&](Real first, Real last, Real slope) {
        return maths::fma(share, maths::fma(step, slope, last - first), first);
    };
    const Real eta = advanced(start.eta, latest.eta, rate.eta);
    return {eta < bed ? bed : eta, // not max(), which might lose a NaN
            advanced(start.qx, latest.qx, rate.qx), advanced(start.qy, latest.qy, rate.qy)};
}

} // namespace lockstep::waves
