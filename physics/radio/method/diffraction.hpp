#pragma once

#include "physics/radio/method/profile.hpp"

namespace lockstep::radio {

/// The loss of one knife edge with the parameter v: J(v) of ITU-R P.526.
template <class Real>
LOCKSTEP_HOST_DEVICE Real knife_edge_loss(Real v) {
    const Real shifted = v - Real(0.1);
    return v > Real(-0.78) ? Real(6.9) + 20 * fast::log10(maths::sqrt(shifted * shifted + 1) + shifted) : 0;
}

/// Bullington's one edge at the crossing of the two horizon rays, with the correction of ITU-R P.526. In this form it
/// has no 0/0 at grazing.
template <class Real>
LOCKSTEP_HOST_DEVICE Real bullington_loss(const Ray<Real>& ray, const Skyline<Real>& skyline, Real wavelength) {
    const Real sharpness =
        skyline.start_slope < 0 ? skyline.sharpness : maths::sqrt(maths::abs(skyline.start_slope * skyline.end_slope));
    const Real edge = knife_edge_loss(ray.fresnel_parameter(sharpness, wavelength));
    const Real kilometres = (ray.end - ray.start) * ray.unit / 1000;
    return edge + (1 - fast::exp(-edge / 6)) * (10 + Real(0.02) * kilometres);
}

/// The loss of the sharpest edge on either side of the main one, seen from its top.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Real side_edges_loss(const Profile& profile, const Path<Real>& path, int main_edge, Real radius) {
    const Sample<Real> edge = profile.sample(main_edge);
    const Real top = edge.ground + edge.clutter;
    Real loss = 0;
    for (int side = 0; side < 2; ++side) {
        const auto ray = side == 0
                             ? Ray<Real>::between(profile, 0, path.tx_height, main_edge, top, radius)
                             : Ray<Real>::between(profile, main_edge, top, profile.steps(), path.rx_top(), radius);
        if (ray.last - ray.first > 1) {
            loss +=
                knife_edge_loss(ray.fresnel_parameter(gathered<MainEdge<Real>>(profile, ray).value, path.wavelength()));
        }
    }
    return loss;
}

template <class Real>
struct Obstruction {
    Real loss;
    Real main_v; ///< negative where there is line of sight
};

template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Obstruction<Real> obstruction_of(const Profile& profile, const Path<Real>& path,
                                                      Propagation::Diffraction method, Real radius) {
    using Diffraction = Propagation::Diffraction;
    const auto ray = Ray<Real>::over(profile, path.tx_height, path.rx_top(), radius);
    if (method == Diffraction::bullington) {
        const auto skyline = gathered<Skyline<Real>>(profile, ray);
        return {bullington_loss(ray, skyline, path.wavelength()),
                ray.fresnel_parameter(skyline.sharpness, path.wavelength())};
    }
    const auto edge = gathered<MainEdge<Real>>(profile, ray);
    const Real v = ray.fresnel_parameter(edge.value, path.wavelength());
    const Real main_loss = method == Diffraction::none ? 0 : knife_edge_loss(v);
    if (method != Diffraction::deygout || main_loss == 0) {
        return {main_loss, v};
    }
    // The factor, which is 1 once the ray is cut, removes a jump at v = -0.78.
    return {main_loss + maths::min<Real>(1, main_loss / 6) * side_edges_loss(profile, path, int(edge.index), radius),
            v};
}

} // namespace lockstep::radio
