#pragma once

#include "physics/radio/method/propagation.hpp"

/// Recommendation ITU-R P.1812. Lengths along the path are in km here, heights in m, frequencies in GHz, angles in mrad
/// and percentages in per cent. Numbers in brackets are the Recommendation's equations.
namespace lockstep::radio::p1812 {

/// The normal deviate that is exceeded with this probability, by the Recommendation's approximation.
template <class Real>
LOCKSTEP_HOST_DEVICE Real exceeded_deviate(Real probability) {
    const Real t = maths::sqrt(-2 * fast::log(maths::min(probability, 1 - probability)));
    const Real deviate = t - ((Real(0.010328) * t + Real(0.802853)) * t + Real(2.515516698)) /
                                 (((Real(0.001308) * t + Real(0.189269)) * t + Real(1.432788)) * t + 1);
    return probability == Real(0.5) ? 0 : probability < Real(0.5) ? deviate : -deviate;
}

/// (1 - tanh(x)) / 2, which falls from 1 to 0.
template <class Real>
LOCKSTEP_HOST_DEVICE Real falling_step(Real x) {
    return 1 / (1 + fast::exp(2 * maths::min<Real>(x, 40)));
}

/// How land and sea lie along a path.
template <class Real>
struct Zones {
    Real sea_share;
    Real longest_land;
    Real longest_inland;
    Real tx_to_sea;
    Real rx_to_sea;
};

/// Each point owns the way from halfway to the point before to halfway to the next.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Zones<Real> zones_of(const Profile& profile) {
    constexpr auto never = Real(maths::infinity);
    const Real kilometres = profile.unit() / 1000;
    const Real length = profile.along(profile.steps());
    if (!profile.has_zones()) {
        return {0, length * kilometres, length * kilometres, never, never};
    }
    Zones<Real> zones{0, 0, 0, never, never};
    Real start = 0;
    Real land_start = 0;
    Real inland_start = 0;
    profile.visit_zones([&](int index, Zone zone) {
        const Real end = (profile.along(index) + profile.along(maths::min(index + 1, profile.steps()))) / 2;
        if (zone == Zone::sea) {
            zones.sea_share += end - start;
            zones.tx_to_sea = maths::min(zones.tx_to_sea, start);
            zones.rx_to_sea = length - end;
            land_start = end;
        }
        inland_start = zone == Zone::inland ? inland_start : end;
        zones.longest_land = maths::max(zones.longest_land, end - land_start);
        zones.longest_inland = maths::max(zones.longest_inland, end - inland_start);
        start = end;
    });
    return {zones.sea_share / length, zones.longest_land * kilometres, zones.longest_inland * kilometres,
            zones.tx_to_sea * kilometres, zones.rx_to_sea * kilometres};
}

/// [2-5]
template <class Real>
struct Climate {
    Real inlandness;       ///< tau
    Real ducting_per_cent; ///< beta_0, the time for which refractivity falls by over 100 N-units in a km

    static LOCKSTEP_HOST_DEVICE Climate of(const Zones<Real>& zones, Real latitude) {
        const Real tau = 1 - fast::exp(Real(-0.000412) * fast::pow(zones.longest_inland, Real(2.41)));
        const auto ten_to = [](Real power) { return fast::exp(power * std::numbers::ln10_v<Real>); };
        const Real sum =
            ten_to(-zones.longest_land / (16 - Real(6.6) * tau)) + ten_to(-5 * (Real(0.496) + Real(0.354) * tau));
        const Real log_mu = maths::min<Real>(0, Real(0.2) * fast::log10(sum));
        const Real degrees = maths::abs(latitude);
        return {tau, degrees <= 70
                         ? ten_to(Real(1.67) - Real(0.015) * degrees + (Real(0.065) + Real(0.0176) * degrees) * log_mu)
                         : Real(4.17) * ten_to(Real(1.3) * log_mu)};
    }

    /// F_i, from 0 for the median to 1 for the time of ducting.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real rarity(Real per_cent) const {
        return per_cent < ducting_per_cent
                   ? 1
                   : exceeded_deviate(per_cent / 100) / exceeded_deviate(ducting_per_cent / 100);
    }
};

} // namespace lockstep::radio::p1812
