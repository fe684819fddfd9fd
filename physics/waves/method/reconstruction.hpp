#pragma once

#include "physics/waves/method/cell.hpp"

namespace lockstep::waves {

/// The water at one edge of a cell.
template <class Real>
struct Edge {
    Real eta;
    Real depth;
    Real u;
    Real v;
};

template <class T>
struct BothEdges {
    T low;
    T high;
};

/// The unlimited edge values of fifth order, for smooth waves.
struct FifthOrder {
    /// The two edges share this, so that the states on both sides of a wall mirror each other to the last bit.
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real rise(Real far_behind, Real behind, Real ahead, Real far_ahead) {
        using maths::fma;
        return fma(Real(24.0 / 60), ahead,
                   fma(Real(11.0 / 60), behind, fma(Real(-3.0 / 60), far_ahead, Real(-2.0 / 60) * far_behind)));
    }

    template <class Real>
    static LOCKSTEP_HOST_DEVICE BothEdges<Real> edges(Real far_low, Real low, Real centre, Real high, Real far_high) {
        const Real d1 = low - far_low;
        const Real d2 = centre - low;
        const Real d3 = high - centre;
        const Real d4 = far_high - high;
        return {centre - rise(d4, d3, d2, d1), centre + rise(d1, d2, d3, d4)};
    }
};

/// A line with the generalised minmod slope, for bores and shorelines.
struct Limited {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE BothEdges<Real> edges(Real /*far_low*/, Real low, Real centre, Real high,
                                                      Real /*far_high*/) {
        constexpr Real steepest = 1.5; // times the lesser one-sided difference
        const Real behind = centre - low;
        const Real ahead = high - centre;
        const Real most = steepest * maths::max(maths::min(behind, ahead), Real(0));
        const Real least = steepest * maths::min(maths::max(behind, ahead), Real(0));
        const Real slope = maths::clamp(Real(0.5) * (behind + ahead), least, most);
        return {maths::fma(Real(-0.5), slope, centre), maths::fma(Real(0.5), slope, centre)};
    }
};

template <class Scheme, class Real>
LOCKSTEP_HOST_DEVICE BothEdges<Edge<Real>> edges_by(const Stencil<Real>& s) {
    const auto eta = Scheme::edges(s.far_low.eta, s.low.eta, s.centre.eta, s.high.eta, s.far_high.eta);
    const auto depth =
        Scheme::edges(s.far_low.depth(), s.low.depth(), s.centre.depth(), s.high.depth(), s.far_high.depth());
    const auto u = Scheme::edges(s.far_low.u, s.low.u, s.centre.u, s.high.u, s.far_high.u);
    const auto v = Scheme::edges(s.far_low.v, s.low.v, s.centre.v, s.high.v, s.far_high.v);
    return {{eta.low, depth.low, u.low, v.low}, {eta.high, depth.high, u.high, v.high}};
}

/// Positive where fifth order may be used: the cell has dispersion, and the depths differ so little that no edge's can
/// be negative.
template <class Real>
LOCKSTEP_HOST_DEVICE Real smoothness(const Stencil<Real>& s, Real dispersion_weight) {
    const Real least =
        maths::min(s.far_low.depth(), s.low.depth(), s.centre.depth(), s.high.depth(), s.far_high.depth());
    const Real most =
        maths::max(s.far_low.depth(), s.low.depth(), s.centre.depth(), s.high.depth(), s.far_high.depth());
    return maths::min(dispersion_weight, 3 * least - most);
}

template <class Real>
LOCKSTEP_HOST_DEVICE BothEdges<Edge<Real>> reconstruct(const Stencil<Real>& stencil, Real dispersion_weight) {
    if (smoothness(stencil, dispersion_weight) > 0) {
        return edges_by<FifthOrder>(stencil);
    }
    return edges_by<Limited>(stencil);
}

} // namespace lockstep::waves
