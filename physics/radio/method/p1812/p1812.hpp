#pragma once

#include "physics/radio/method/diffraction.hpp"
#include "physics/radio/method/p1812/ducting.hpp"
#include "physics/radio/method/p1812/smooth_earth.hpp"

namespace lockstep::radio::p1812 {

/// The Earth's effective radius in the time of ducting, a_beta, in km.
inline constexpr double ducting_radius = 3 * earth_radius / 1000;

template <class Real>
struct Losses {
    Real total;
    Real diffraction;
    Real troposcatter;
    Real ducting; ///< only a lower bound, unless it was asked for or has a part in the total
};

/// The delta-Bullington loss [12-39], for an Earth of this radius.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Real delta_bullington_loss(const Profile& profile, const Ray<Real>& ray,
                                                const Skyline<Real>& skyline, const SmoothEarth<Real>& earth,
                                                Real radius) {
    const Real actual = bullington_loss(ray, skyline, earth.wavelength());
    const Real spherical = earth.loss(radius);
    if (spherical <= 0) {
        return actual;
    }
    const auto smooth_ray = Ray<Real>::over(profile, earth.tx_height, earth.rx_height, 1000 * radius);
    return actual + maths::max<Real>(0, spherical - bullington_loss(smooth_ray, smooth_skyline(profile, smooth_ray),
                                                                    earth.wavelength()));
}

/// [44-45]
template <class Real>
LOCKSTEP_HOST_DEVICE Real troposcatter_loss(const Geometry<Real>& geometry, Real gigahertz, Real per_cent,
                                            Real refractivity) {
    const Real of_frequency = 25 * fast::log10(gigahertz) - Real(2.5) * maths::square(fast::log10(gigahertz / 2));
    const Real of_time = per_cent < 50 ? Real(10.125) * fast::pow(fast::log10(50 / per_cent), Real(0.7)) : 0;
    return Real(190.1) + of_frequency + 20 * fast::log10(geometry.length) + Real(0.573) * geometry.angular_distance() -
           Real(0.15) * refractivity - of_time;
}

/// Line of sight, with the focusing and multipath of short times [8-11].
template <class Real>
struct LineOfSight {
    Real free_space;
    Real per_decade;

    static LOCKSTEP_HOST_DEVICE LineOfSight of(const Geometry<Real>& geometry, Real gigahertz) {
        const Real slant_squared =
            maths::square(geometry.length) + maths::square((geometry.tx.top - geometry.rx.top) / 1000);
        return {Real(92.4) + 20 * fast::log10(gigahertz) + 10 * fast::log10(slant_squared),
                Real(2.6) * (1 - fast::exp(Real(-0.1) * geometry.horizon_distances()))};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real loss(Real per_cent) const {
        return free_space + per_decade * fast::log10(per_cent / 50);
    }
};

/// The mechanisms together [57-63]. The sums of exponentials are in a form that neither overflows nor underflows.
template <class Real>
LOCKSTEP_HOST_DEVICE Real blended_loss(const Geometry<Real>& geometry, const Losses<Real>& losses, Real sight,
                                       Real near_sight) {
    const Real diffracted = sight + losses.diffraction;
    const Real enhanced = maths::max(losses.ducting, sight) +
                          Real(2.5) * fast::log(1 + fast::exp(-maths::abs(losses.ducting - sight) / Real(2.5)));
    const Real shortness = falling_step(Real(0.075) * (geometry.length - 20));
    const Real anomalous = enhanced > diffracted ? diffracted : enhanced + shortness * (diffracted - enhanced);
    const Real openness = falling_step(8 * (geometry.angular_distance() - Real(0.3)));
    const Real direct = anomalous + openness * (near_sight - anomalous);
    const Real apart = maths::abs(losses.troposcatter - direct);
    return maths::min(losses.troposcatter, direct) -
           5 * fast::log10(1 + fast::exp(Real(-0.2 * std::numbers::ln10) * apart));
}

/// The basic transmission loss. The second pass over the ground, for its roughness, is made only where ducting could
/// be stronger than diffraction, or if `wants_ducting`.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Losses<Real> losses_of(const Profile& profile, const Path<Real>& path, const Propagation& model,
                                            bool wants_ducting) {
    const auto radius = Real(model.effective_radius());
    const auto ray = Ray<Real>::over(profile, path.tx_height, path.rx_top(), radius);
    const Survey<Real> survey(profile, ray);
    Geometry<Real> geometry{path.distance / 1000, radius / 1000, {}, {}, survey.relief.highest};
    geometry.tx.top = path.tx_height;
    geometry.rx.top = path.rx_top();
    find_horizons(geometry, profile, ray, survey);
    fit_smooth_surface(geometry, profile, survey.relief, path.rise);

    const Real gigahertz = path.frequency / Real(1e9);
    const auto per_cent = Real(100 * model.time_share);
    const Zones<Real> zones = zones_of<Real>(profile);
    const auto climate = Climate<Real>::of(zones, path.latitude);
    const Real rarity = climate.rarity(per_cent);

    const SmoothEarth<Real> earth{
        geometry.length, gigahertz,        geometry.tx.diffraction_height, geometry.rx.diffraction_height,
        zones.sea_share, path.polarization};
    const Real median_diffraction = delta_bullington_loss(profile, ray, survey.skyline, earth, geometry.radius);
    Losses<Real> losses{0, median_diffraction,
                        troposcatter_loss(geometry, gigahertz, per_cent, Real(model.surface_refractivity)), 0};
    if (rarity > 0) {
        const auto bent = Ray<Real>::over(profile, path.tx_height, path.rx_top(), Real(1000 * ducting_radius));
        const Real rare =
            delta_bullington_loss(profile, bent, gathered<Skyline<Real>>(profile, bent), earth, Real(ducting_radius));
        losses.diffraction += rarity * (rare - median_diffraction);
    }

    const auto line_of_sight = LineOfSight<Real>::of(geometry, gigahertz);
    const Real sight = line_of_sight.loss(per_cent);
    const Ducting<Real> ducting(geometry, zones, climate, gigahertz, per_cent, path.altitude);
    losses.ducting =
        ducting.least_loss(geometry.highest + maths::max(geometry.tx.ducting_height(), geometry.rx.ducting_height()));
    if (wants_ducting || losses.ducting <= sight + losses.diffraction) {
        losses.ducting = ducting.loss(roughness_of(profile, geometry));
    }

    const Real over_land = (1 - zones.sea_share) * losses.diffraction;
    const Real median = line_of_sight.free_space + median_diffraction;
    const Real near_sight = per_cent < climate.ducting_per_cent
                                ? sight + over_land
                                : median + rarity * (line_of_sight.loss(climate.ducting_per_cent) + over_land - median);
    const Real spread = path.ends_at_sea ? 0 : Real(model.location_std);
    losses.total = maths::max(sight, blended_loss(geometry, losses, sight, near_sight) -
                                         exceeded_deviate(Real(model.location_share)) * spread);
    return losses;
}

} // namespace lockstep::radio::p1812
