#pragma once

#include "engine/compute/binary_search.hpp"
#include "physics/radio/method/ray.hpp"

/// Diffraction over a smooth sphere [22-36].
namespace lockstep::radio::p1812 {

template <class Real>
struct SmoothEarth {
    Real length;
    Real gigahertz;
    Real tx_height;
    Real rx_height;
    Real sea_share;
    Polarization polarization;

    /// The Recommendation's constant, which is not quite the speed of light.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real wavelength() const { return Real(0.2998) / gigahertz; }

    /// The first term of the residue series, over one kind of ground.
    [[nodiscard]] LOCKSTEP_OUT_OF_LINE Real first_term(Real radius, Real permittivity, Real conductivity) const {
        const Real loss_squared = maths::square(18 * conductivity / gigahertz);
        const Real horizontal =
            Real(0.036) /
            (fast::cbrt(radius * gigahertz) * maths::sqrt(maths::sqrt(maths::square(permittivity - 1) + loss_squared)));
        const Real admittance =
            horizontal *
            (polarization == Polarization::vertical ? maths::sqrt(maths::square(permittivity) + loss_squared) : 1);
        const Real k2 = admittance * admittance;
        const Real beta = (1 + (Real(1.6) + Real(0.67) * k2) * k2) / (1 + (Real(4.5) + Real(1.53) * k2) * k2);
        const Real x = Real(21.88) * beta * fast::cbrt(gigahertz / (radius * radius)) * length;
        const Real distance_term = x >= Real(1.6) ? 11 + 10 * fast::log10(x) - Real(17.6) * x
                                                  : -20 * fast::log10(x) - Real(5.6488) * fast::pow(x, Real(1.425));
        const Real per_metre = Real(0.9575) * beta * beta * fast::cbrt(gigahertz * gigahertz / radius);
        const Real least_gain = 2 + 20 * fast::log10(admittance);
        const auto height_gain = [&](Real b) {
            return maths::max(least_gain,
                              b > 2 ? Real(17.6) * maths::sqrt(b - Real(1.1)) - 5 * fast::log10(b - Real(1.1)) - 8
                                    : 20 * fast::log10(b + Real(0.1) * b * b * b));
        };
        return -distance_term - height_gain(per_metre * tx_height) - height_gain(per_metre * rx_height);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real first_term(Real radius) const {
        const Real over_sea = sea_share > 0 ? first_term(radius, 80, 5) : 0;
        return sea_share * over_sea + (1 - sea_share) * first_term(radius, 22, Real(0.003));
    }

    /// The least height of the ray over the sphere, as a share of what it needs for no loss.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real clearance(Real radius) const {
        const Real lean = (tx_height - rx_height) / (tx_height + rx_height);
        const Real m = 250 * length * length / (radius * (tx_height + rx_height));
        // The usual cos(pi/3 + acos(y)/3) loses its digits on short paths.
        const Real y = Real(1.5) * lean * maths::sqrt(3 * m / ((m + 1) * (m + 1) * (m + 1)));
        const Real root = 2 * maths::sqrt((m + 1) / (3 * m)) * fast::sin(fast::asin(maths::clamp<Real>(y, -1, 1)) / 3);
        const Real before = length * (1 + maths::clamp<Real>(root, -1, 1)) / 2;
        const Real after = length - before;
        const Real height = ((tx_height - 500 * before * before / radius) * after +
                             (rx_height - 500 * after * after / radius) * before) /
                            length;
        return height / (Real(17.456) * maths::sqrt(before * after * wavelength() / length));
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real loss(Real radius) const {
        const Real root_heights = maths::sqrt(tx_height) + maths::sqrt(rx_height);
        if (length >= maths::sqrt(Real(0.002) * radius) * root_heights) {
            return first_term(radius);
        }
        const Real clear = clearance(radius);
        return clear < 1 ? (1 - clear) * maths::max<Real>(0, first_term(500 * maths::square(length / root_heights)))
                         : 0;
    }
};

/// The skyline of a profile with all heights zero. Each of its three measures rises to one peak and falls again, so the
/// peak is found by bisection, at the same points as a walk would find it.
template <class Real, class Profile>
LOCKSTEP_HOST_DEVICE Skyline<Real> smooth_skyline(const Profile& profile, const Ray<Real>& ray) {
    const auto peak_of = [&](auto measure) {
        const auto at = [&](int index) {
            const Obstacle<Real> obstacle = ray.meets({0, profile.along(index), 0, 0, 0, 0});
            return measure(obstacle);
        };
        return at(first_where(1, ray.last - 1, [&](int index) { return !(at(index + 1) > at(index)); }));
    };
    const Real sharpness = peak_of([](const Obstacle<Real>& at) { return at.sharpness(at.intrusion); });
    if (sharpness < 0) {
        return {-1, -1, sharpness}; // of slopes under a clear ray only the sign counts
    }
    return {peak_of([](const Obstacle<Real>& at) { return at.start_slope(at.intrusion); }),
            peak_of([](const Obstacle<Real>& at) { return at.end_slope(at.intrusion); }), sharpness};
}

} // namespace lockstep::radio::p1812
