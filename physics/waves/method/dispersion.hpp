#pragma once

#include "engine/compute/ring_solver.hpp"
#include "physics/waves/method/cell.hpp"

/// The dispersion of the Serre-Green-Naghdi equations (Bonneton et al. 2011). The acceleration w solves
///
///     h w + alpha (grad P + Q grad z) = -g h grad eta
///     P = h^3 A/3 + h^2 B/2     Q = h^2 A/2 + h B     A = N - div w     B = K + w . grad z
///
/// P and Q are linear in A and B, so the parts of those are added at different times: N and K with the explicit terms,
/// the other component of w while a line is set up, and the line's own component as its matrix.
namespace lockstep::waves {

/// A cell as the dispersion sees it.
template <class Real>
struct Column {
    Real depth;
    Real bed;
    Real weight;  ///< phi: 1 for full dispersion, 0 for shallow water
    Real stretch; ///< a known part of A
    Real bend;    ///< a known part of B
};

/// Slopes are clipped to 45 degrees, beyond which the equations do not hold and would blow up.
template <class Real>
LOCKSTEP_HOST_DEVICE Real clipped_slope(Real slope) {
    return maths::clamp(slope, Real(-1), Real(1));
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real central_difference(Real low, Real high, const Constants<Real>& constants) {
    return (high - low) * (constants.per_spacing / 2);
}

template <class Real>
LOCKSTEP_HOST_DEVICE Real bed_slope(Real low, Real high, const Constants<Real>& constants) {
    return clipped_slope(central_difference(low, high, constants));
}

/// The dispersion fades where a wave breaks and where a neighbour is much shallower. It is off at the shore and on
/// land.
template <class Real>
LOCKSTEP_HOST_DEVICE Real dispersion_weight(const Cell<Real>& cell, Real least_depth_around, Real breaking_mark,
                                            const Constants<Real>& constants) {
    const Real ratio = least_depth_around * maths::fast::reciprocal(maths::max(cell.depth(), constants.dry_depth));
    const Real evenness = maths::clamp(maths::fma(Real(4), ratio, Real(-1)), Real(0), Real(1));
    const Real weight = maths::max(maths::fma(Real(-2), breaking_mark, Real(1)), Real(0)) * evenness;
    return maths::min(least_depth_around - constants.dry_depth, -cell.bed) > 0 ? weight : 0;
}

/// N = 2 ((u_x + v_y)^2 - u_x v_y + u_y v_x)
template <class Real>
LOCKSTEP_HOST_DEVICE Real flow_stretch(const Stencil<Real>& x, const Stencil<Real>& y,
                                       const Constants<Real>& constants) {
    const Real u_x = x.high.u - x.low.u;
    const Real v_x = x.high.v - x.low.v;
    const Real u_y = y.high.u - y.low.u;
    const Real v_y = y.high.v - y.low.v;
    const Real sum = maths::fma(u_y, v_x, maths::fma(-u_x, v_y, maths::square(u_x + v_y)));
    return sum * (maths::square(constants.per_spacing) / 2);
}

/// What a cell needs to know of its four diagonal neighbours.
template <class Real>
struct Corners {
    Real least_depth; ///< of the 3 x 3 block
    Real slope_south; ///< z_x of the cell below
    Real slope_north;
};

/// K = u^2 z_xx + 2 u v z_xy + v^2 z_yy
template <class Real>
LOCKSTEP_HOST_DEVICE Real flow_bend(const Stencil<Real>& x, const Stencil<Real>& y, const Corners<Real>& corners,
                                    const Constants<Real>& constants) {
    const Cell<Real>& cell = x.centre;
    const Real z_xx = bed_slope(cell.bed, x.far_high.bed, constants) - bed_slope(x.far_low.bed, cell.bed, constants);
    const Real z_yy = bed_slope(cell.bed, y.far_high.bed, constants) - bed_slope(y.far_low.bed, cell.bed, constants);
    const Real z_xy = corners.slope_north - corners.slope_south;
    const Real sum = maths::fma(cell.u, maths::fma(cell.u, z_xx, 2 * cell.v * z_xy), cell.v * cell.v * z_yy);
    return sum * (constants.per_spacing / 2);
}

/// The column with N and K for its known parts.
template <class Real>
LOCKSTEP_HOST_DEVICE Column<Real> column_of(const Stencil<Real>& x, const Stencil<Real>& y,
                                            const Corners<Real>& corners, Real breaking_mark,
                                            const Constants<Real>& constants) {
    return {x.centre.depth(), x.centre.bed, dispersion_weight(x.centre, corners.least_depth, breaking_mark, constants),
            flow_stretch(x, y, constants), flow_bend(x, y, corners, constants)};
}

/// g times the surface's slope, to fourth order. A face with a dry side counts as level.
template <class Real>
LOCKSTEP_HOST_DEVICE Real surface_pull(const Stencil<Real>& s, const Constants<Real>& constants) {
    const auto jump = [&](const Cell<Real>& left, const Cell<Real>& right) {
        const Real difference = right.eta - left.eta;
        return maths::min(left.depth(), right.depth()) > constants.dry_depth ? difference : Real(0);
    };
    const Real near = jump(s.low, s.centre) + jump(s.centre, s.high);
    const Real far = jump(s.far_low, s.low) + jump(s.high, s.far_high);
    return maths::fma(Real(7), near, -far) * (gravity<Real> / 12 * constants.per_spacing);
}

template <class Real>
struct FaceShape {
    Real depth;
    Real slope;
    Real weighted_depth; ///< times alpha and the lesser weight
};

template <class Real>
LOCKSTEP_HOST_DEVICE FaceShape<Real> face_between(const Column<Real>& left, const Column<Real>& right,
                                                  const Constants<Real>& constants) {
    const Real depth = Real(0.5) * (left.depth + right.depth);
    return {depth, clipped_slope((right.bed - left.bed) * constants.per_spacing),
            constants.alpha * maths::min(left.weight, right.weight) * depth};
}

template <class Real>
struct BothCells {
    Real left;
    Real right;
};

/// What the known parts of P and Q at a face add to the right sides of its two cells.
template <class Real>
LOCKSTEP_HOST_DEVICE BothCells<Real> known_loads(const Column<Real>& left, const Column<Real>& right,
                                                 const Constants<Real>& constants) {
    const FaceShape<Real> face = face_between(left, right, constants);
    const Real twice_ha = face.depth * (left.stretch + right.stretch);
    const Real twice_b = left.bend + right.bend;
    const Real p = face.weighted_depth * face.depth * maths::fma(Real(1.0 / 6), twice_ha, Real(0.25) * twice_b);
    const Real half_qs = face.weighted_depth * face.slope * maths::fma(Real(0.125), twice_ha, Real(0.25) * twice_b);
    return {maths::fma(-p, constants.per_spacing, -half_qs), maths::fma(p, constants.per_spacing, -half_qs)};
}

/// A face's part in the tridiagonal system of a line.
template <class Real>
struct Link {
    Real spring;
    Real ground_left;
    Real load_left;
    Real ground_right;
    Real load_right;
};

/// Behind a wall stands the cell's mirror image, with -w. The spring to it is then one of twice the stiffness to the
/// ground.
template <class Real>
LOCKSTEP_HOST_DEVICE Link<Real> link_between(const Column<Real>& left, const Column<Real>& right, bool wall,
                                             const Constants<Real>& constants) {
    const FaceShape<Real> face = face_between(left, right, constants);
    const Real aspect = face.depth * constants.per_spacing;
    const Real spring =
        face.weighted_depth * maths::fma(Real(1.0 / 3) * aspect, aspect, Real(-0.25) * face.slope * face.slope);
    const Real tilt = Real(0.5) * face.weighted_depth * face.slope;
    const Real to_wall = wall ? 2 * spring : 0;
    const BothCells<Real> loads = known_loads(left, right, constants);
    return {wall ? 0 : spring, maths::fma(tilt, face.slope + aspect, to_wall), loads.left,
            maths::fma(tilt, face.slope - aspect, to_wall), loads.right};
}

/// A cell's equation as far as its low face goes.
template <class Real>
LOCKSTEP_HOST_DEVICE ring::Handover<Real> open_equation(const Column<Real>& cell, Real load, const Link<Real>& low,
                                                        const Constants<Real>& constants) {
    return {maths::max(cell.depth, constants.dry_depth) + low.ground_right, load + low.load_right};
}

template <class Real>
LOCKSTEP_HOST_DEVICE ring::Node<Real> closed_equation(const ring::Handover<Real>& open, const Link<Real>& high) {
    return {open.ground + high.ground_left, open.load + high.load_left, high.spring};
}

/// The factor that turns an acceleration into a rate of discharge.
template <class Real>
LOCKSTEP_HOST_DEVICE Real dispersive_mass(const Column<Real>& cell, const Constants<Real>& constants) {
    const Real mass = cell.depth * constants.per_alpha;
    return cell.weight > 0 ? mass : 0;
}

} // namespace lockstep::waves
