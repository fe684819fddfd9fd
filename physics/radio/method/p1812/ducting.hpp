#pragma once

#include "physics/radio/method/p1812/climate.hpp"
#include "physics/radio/method/p1812/terrain.hpp"

namespace lockstep::radio::p1812 {

/// Ducting and layer reflection [46-56], as a function of the roughness of the ground.
template <class Real>
class Ducting {
public:
    LOCKSTEP_HOST_DEVICE Ducting(const Geometry<Real>& geometry, const Zones<Real>& zones, const Climate<Real>& climate,
                                 Real gigahertz, Real per_cent, Real altitude)
        : length_(geometry.length), log_per_cent_(fast::log10(per_cent)),
          decay_(Real(1e-6) * fast::pow(length_, Real(1.13))),
          per_roughness_(Real(4.6e-5 / std::numbers::ln10) *
                         (43 + 6 * maths::min<Real>(length_ - geometry.horizon_distances(), 40))) {
        const Real root = fast::cbrt(gigahertz);
        const Real low_frequency =
            gigahertz < Real(0.5) ? Real(45.375) + (Real(92.5) * gigahertz - 137) * gigahertz : 0;
        const Real angle =
            1000 * length_ / geometry.radius + unshielded_angle(geometry.tx) + unshielded_angle(geometry.rx);
        fixed_ = Real(102.45) + 20 * fast::log10(gigahertz * geometry.horizon_distances()) + low_frequency +
                 shielding(geometry.tx, gigahertz, root) + shielding(geometry.rx, gigahertz, root) +
                 sea_coupling(geometry.tx, zones.sea_share, zones.tx_to_sea, altitude) +
                 sea_coupling(geometry.rx, zones.sea_share, zones.rx_to_sea, altitude) +
                 Real(5e-5) * geometry.radius * root * angle;

        const Real alpha =
            maths::max(Real(-3.4), Real(-0.6) - Real(3.5e-9) * fast::pow(length_, Real(3.1)) * climate.inlandness);
        const Real root_heights = maths::sqrt(geometry.tx.ducting_height()) + maths::sqrt(geometry.rx.ducting_height());
        smooth_log_beta_ =
            fast::log10(climate.ducting_per_cent) +
            maths::min<Real>(0, alpha * fast::log10(500 * maths::square(length_ / root_heights) / geometry.radius));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real loss(Real roughness) const {
        const Real log_beta = log_beta_at(roughness);
        return loss_at(log_beta, steepness(log_beta) * damping(log_beta));
    }

    /// The loss is at least this for any roughness up to `roughest`. As log(beta) falls, the linear term rises,
    /// `damping` falls from under 1, and `steepness` rises to at most one peak.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real least_loss(Real roughest) const {
        const Real least_log_beta = log_beta_at(roughest);
        const Real least = maths::min(steepness(smooth_log_beta_), steepness(least_log_beta));
        return loss_at(smooth_log_beta_, maths::min(least, least * damping(least_log_beta)));
    }

private:
    static LOCKSTEP_HOST_DEVICE Real unshielded_angle(const Terminal<Real>& end) {
        return maths::min(end.horizon_angle, Real(0.1) * end.horizon_distance);
    }

    static LOCKSTEP_HOST_DEVICE Real shielding(const Terminal<Real>& end, Real gigahertz, Real cube_root) {
        const Real angle = end.horizon_angle - unshielded_angle(end);
        return 20 * fast::log10(1 + Real(0.361) * angle * maths::sqrt(gigahertz * end.horizon_distance)) +
               Real(0.264) * angle * cube_root;
    }

    static LOCKSTEP_HOST_DEVICE Real sea_coupling(const Terminal<Real>& end, Real sea_share, Real to_sea,
                                                  Real altitude) {
        if (sea_share < Real(0.75) || to_sea > end.horizon_distance || to_sea > 5) {
            return 0;
        }
        return -6 * fast::exp(Real(-0.25) * to_sea * to_sea) * falling_step(Real(0.07) * (altitude + end.top - 50));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real log_beta_at(Real roughness) const {
        return smooth_log_beta_ - per_roughness_ * maths::max<Real>(0, roughness - 10);
    }

    // Gamma * log(p / beta) is the product of these two.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real steepness(Real log_beta) const {
        return Real(1.076) * (log_per_cent_ - log_beta) * fast::pow(Real(2.0058) - log_beta, Real(-1.012));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real damping(Real log_beta) const {
        return fast::exp(-(Real(9.51) + (Real(0.198) * log_beta - Real(4.8)) * log_beta) * decay_);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real loss_at(Real log_beta, Real exponent) const {
        return fixed_ - 12 + (Real(1.2) + Real(0.0037) * length_) * (log_per_cent_ - log_beta) +
               12 * fast::exp(exponent * std::numbers::ln10_v<Real>);
    }

    Real length_;
    Real log_per_cent_;
    Real decay_;
    Real per_roughness_;
    Real fixed_;
    Real smooth_log_beta_;
};

} // namespace lockstep::radio::p1812
