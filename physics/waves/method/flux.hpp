#pragma once

#include "physics/waves/method/reconstruction.hpp"

namespace lockstep::waves {

/// What crosses a face. The two cells see different fluxes of normal momentum, since each has its own share of the
/// jump in pressure.
template <class Real>
struct Flux {
    Real mass;
    Real normal_from_left;
    Real normal_to_right;
    Real tangential;
};

/// The HLL flux between hydrostatically reconstructed states (Audusse et al. 2004). Pressure enters only as a
/// difference of depths, so still water stays exactly still in any precision.
template <class Real>
LOCKSTEP_HOST_DEVICE Flux<Real> hll_flux(const Edge<Real>& left, const Edge<Real>& right) {
    using maths::fma;
    const Real sill = maths::max(left.eta - left.depth, right.eta - right.depth);
    const Real depth_left = maths::max(left.eta - sill, Real(0));
    const Real depth_right = maths::max(right.eta - sill, Real(0));
    const Real celerity_left = maths::fast::sqrt(gravity<Real> * depth_left);
    const Real celerity_right = maths::fast::sqrt(gravity<Real> * depth_right);
    const Real slowest = maths::min(left.u - celerity_left, right.u - celerity_right, Real(0));
    const Real fastest = maths::max(left.u + celerity_left, right.u + celerity_right, Real(0));
    // Between two dry sides every term is zero, and the fan may have no width.
    const Real per_fan = maths::fast::reciprocal(maths::max(fastest - slowest, Real(1e-30)));

    const Real discharge_left = depth_left * left.u;
    const Real discharge_right = depth_right * right.u;
    const Real carried_left = fastest * discharge_left;
    const Real carried_right = slowest * discharge_right;
    const Real diffusion = slowest * fastest;
    const Real jump = depth_right - depth_left;

    const Real mass = per_fan * fma(diffusion, jump, carried_left - carried_right);
    const Real momentum =
        per_fan * fma(diffusion, discharge_right - discharge_left, carried_left * left.u - carried_right * right.u);
    const Real pressure = per_fan * (gravity<Real> / 2) * (depth_left + depth_right) * jump;
    return {mass, fma(-slowest, pressure, momentum), fma(-fastest, pressure, momentum),
            mass * (mass > 0 ? left.v : right.v)};
}

/// The force of the surface's slope inside a cell, times the spacing.
template <class Real>
LOCKSTEP_HOST_DEVICE Real inner_pressure_force(const BothEdges<Edge<Real>>& edges) {
    return (gravity<Real> / 2) * (edges.low.depth + edges.high.depth) * (edges.low.eta - edges.high.eta);
}

} // namespace lockstep::waves
