#pragma once

#include "physics/radio/method/profile.hpp"

/// What P.1812 draws from the bare ground: horizons [76-82] and the smooth surface [83-93].
namespace lockstep::radio::p1812 {

struct StartSlope {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real of(const Obstacle<Real>& obstacle) {
        return obstacle.start_slope(obstacle.intrusion);
    }
};

struct EndSlope {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real of(const Obstacle<Real>& obstacle) {
        return obstacle.end_slope(obstacle.intrusion);
    }
};

struct Sharpness {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real of(const Obstacle<Real>& obstacle) {
        return obstacle.sharpness(obstacle.intrusion);
    }
};

struct Intrusion {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real of(const Obstacle<Real>& obstacle) {
        return obstacle.intrusion;
    }
};

/// The ground's integrals, and its highest obstacle over a flat Earth.
template <class Real>
struct Relief {
    Real area;
    Real moment;
    Real highest;
    Real start_slope;
    Real end_slope;

    static LOCKSTEP_HOST_DEVICE Relief none() { return {0, 0, lowest<Real>, lowest<Real>, lowest<Real>}; }

    LOCKSTEP_HOST_DEVICE void add(const Obstacle<Real>& obstacle) {
        const Real strip = obstacle.sample.ground * obstacle.sample.span;
        *this = {area + strip, maths::fma(strip, obstacle.sample.centroid, moment),
                 maths::max(highest, obstacle.intrusion),
                 maths::max(start_slope, obstacle.flat_start_slope(obstacle.intrusion)),
                 maths::max(end_slope, obstacle.flat_end_slope(obstacle.intrusion))};
    }

    LOCKSTEP_HOST_DEVICE void merge(const Relief& other) {
        *this = {area + other.area, moment + other.moment, maths::max(highest, other.highest),
                 maths::max(start_slope, other.start_slope), maths::max(end_slope, other.end_slope)};
    }
};

/// All that one pass over the profile gathers.
template <class Real>
struct Survey {
    Peak<Real, StartSlope> tx_horizon = Peak<Real, StartSlope>::none();
    Peak<Real, EndSlope, true> rx_horizon = Peak<Real, EndSlope, true>::none();
    Peak<Real, Sharpness, true> sharpest = Peak<Real, Sharpness, true>::none();
    Relief<Real> relief = Relief<Real>::none();
    Skyline<Real> skyline = Skyline<Real>::none();

    template <class Profile>
    LOCKSTEP_HOST_DEVICE Survey(const Profile& profile, const Ray<Real>& ray) {
        if constexpr (Profile::has_clutter) {
            profile.survey(ray, 1, ray.last - 1, tx_horizon, rx_horizon, sharpest, relief, skyline);
        } else {
            profile.survey(ray, 1, ray.last - 1, tx_horizon, rx_horizon, sharpest, relief);
            skyline = {tx_horizon.value, rx_horizon.value, sharpest.value};
        }
    }
};

/// One end of a path. Heights are from the ground at the transmitter.
template <class Real>
struct Terminal {
    Real top; ///< of the antenna
    int horizon_index;
    Real horizon_distance;
    Real horizon_angle;
    Real diffraction_height; ///< above the smooth surface, once that is lowered under the highest obstacle
    Real ducting_base;       ///< the smooth surface without that lowering

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real ducting_height() const { return top - ducting_base; }
};

template <class Real>
struct Geometry {
    Real length;
    Real radius; ///< a_e
    Terminal<Real> tx;
    Terminal<Real> rx;
    Real highest; ///< obstacle, above the straight ray

    /// theta
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real angular_distance() const {
        return 1000 * length / radius + tx.horizon_angle + rx.horizon_angle;
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real horizon_distances() const {
        return tx.horizon_distance + rx.horizon_distance;
    }
};

template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE void find_horizons(Geometry<Real>& geometry, const Profile& profile, const Ray<Real>& ray,
                                        const Survey<Real>& survey) {
    const bool is_cut = survey.tx_horizon.value > 0;
    const auto of_tx = int(is_cut ? survey.tx_horizon.index : survey.sharpest.index);
    const auto of_rx = int(is_cut ? survey.rx_horizon.index : survey.sharpest.index);
    geometry.tx.horizon_index = maths::min(of_tx, of_rx); // only rounding can put them out of order
    geometry.rx.horizon_index = maths::max(of_tx, of_rx);
    geometry.tx.horizon_distance = profile.along(geometry.tx.horizon_index) * ray.unit / 1000;
    geometry.rx.horizon_distance = (ray.end - profile.along(geometry.rx.horizon_index)) * ray.unit / 1000;
    const auto angle_of = [&](Real slope_over_ray, Real ray_slope) {
        const Real slope = (maths::max<Real>(slope_over_ray, 0) + ray_slope) / ray.unit;
        return 1000 * fast::atan(slope - geometry.length / (2 * geometry.radius));
    };
    geometry.tx.horizon_angle = angle_of(survey.tx_horizon.value, ray.slope);
    geometry.rx.horizon_angle = angle_of(survey.rx_horizon.value, -ray.slope);
}

/// The least-squares line through the profile, whose first point is at height 0.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE void fit_smooth_surface(Geometry<Real>& geometry, const Profile& profile,
                                             const Relief<Real>& relief, Real rise) {
    const Real length = profile.along(profile.steps());
    const Real last_step = length - profile.along(profile.steps() - 1);
    const Real last_strip = rise * last_step / 2;
    const Real mean = (relief.area + last_strip) / length;
    const Real moment = (relief.moment + last_strip * (length - last_step / 3)) / (length * length);
    const Real at_tx = 4 * mean - 6 * moment;
    const Real at_rx = 6 * moment - 2 * mean;
    const Real lowering = relief.highest > 0 ? relief.highest / (relief.start_slope + relief.end_slope) : 0;
    geometry.tx.diffraction_height = geometry.tx.top - maths::min<Real>(at_tx - lowering * relief.start_slope, 0);
    geometry.rx.diffraction_height = geometry.rx.top - maths::min(at_rx - lowering * relief.end_slope, rise);
    geometry.tx.ducting_base = maths::min<Real>(at_tx, 0);
    geometry.rx.ducting_base = maths::min(at_rx, rise);
}

/// The greatest height of the ground above the smooth surface, between the horizons.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Real roughness_of(const Profile& profile, const Geometry<Real>& geometry) {
    auto peak = Peak<Real, Intrusion>::none();
    profile.survey(Ray<Real>::over(profile, geometry.tx.ducting_base, geometry.rx.ducting_base, 1),
                   geometry.tx.horizon_index, geometry.rx.horizon_index, peak);
    return peak.value;
}

} // namespace lockstep::radio::p1812
