#pragma once

#include "physics/radio/method/propagation.hpp"

/// What is gathered along a profile, a point at a time. Each kind starts from `none()`, and can `merge` what was
/// gathered over other points, in any order. Lengths along the path are in the profile's own unit.
namespace lockstep::radio {

/// An inner point of a profile.
template <class Real>
struct Sample {
    Real index;
    Real along;
    Real ground;
    Real clutter;
    Real span;     ///< half the way between its neighbours
    Real centroid; ///< the mean place of it and them
};

/// A sample, as seen from a ray.
template <class Real>
struct Obstacle {
    Sample<Real> sample;
    Real before;    ///< the way from the ray's start
    Real after;     ///< to its end
    Real weight;    ///< 1 / sqrt(before * after), from which 1 / before and 1 / after follow with no division
    Real intrusion; ///< of the ground into the ray, over a flat Earth
    Real bulge;     ///< the Earth rises by this times before * after

    // Of what reaches so far above the ray: its slopes from the two ends, and its height in Fresnel zones but for a
    // constant factor.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real flat_start_slope(Real height) const {
        return height * (weight * weight * after);
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real flat_end_slope(Real height) const {
        return height * (weight * weight * before);
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real start_slope(Real height) const {
        return maths::fma(bulge, after, flat_start_slope(height));
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real end_slope(Real height) const {
        return maths::fma(bulge, before, flat_end_slope(height));
    }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real sharpness(Real height) const {
        return maths::fma(bulge, before * after, height) * weight;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real with_clutter() const { return intrusion + sample.clutter; }
};

/// A straight line between two points of a profile.
template <class Real>
struct Ray {
    int first;
    int last;
    Real start;
    Real end;
    Real start_height;
    Real slope;
    Real bulge;
    Real unit; ///< in metres

    template <class Profile>
    static LOCKSTEP_HOST_DEVICE Ray between(const Profile& profile, int first, Real first_height, int last,
                                            Real last_height, Real radius) {
        const Real start = profile.along(first);
        const Real end = profile.along(last);
        const Real unit = profile.unit();
        return {first,
                last,
                start,
                end,
                first_height,
                (last_height - first_height) / (end - start),
                unit * unit / (2 * radius),
                unit};
    }

    template <class Profile>
    static LOCKSTEP_HOST_DEVICE Ray over(const Profile& profile, Real first_height, Real last_height, Real radius) {
        return between(profile, 0, first_height, profile.steps(), last_height, radius);
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Obstacle<Real> meets(const Sample<Real>& sample) const {
        const Real before = sample.along - start;
        const Real after = end - sample.along;
        return {sample,
                before,
                after,
                fast::reciprocal_sqrt(before * after),
                sample.ground - maths::fma(slope, before, start_height),
                bulge};
    }

    /// The diffraction parameter v of an obstacle.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real fresnel_parameter(Real sharpness, Real wavelength) const {
        return sharpness * maths::sqrt(2 * (end - start) / (unit * wavelength));
    }
};

template <class Real>
inline constexpr Real lowest = -std::numeric_limits<Real>::max();

/// What has the greatest `Measure` of all obstacles, and the first or the last index that has it.
template <class Real, class Measure, bool KeepsLast = false>
struct Peak {
    Real value;
    Real index;

    static LOCKSTEP_HOST_DEVICE Peak none() { return {lowest<Real>, 0}; }

    LOCKSTEP_HOST_DEVICE void add(const Obstacle<Real>& obstacle) {
        const Real measured = Measure::of(obstacle);
        index = (KeepsLast ? measured >= value : measured > value) ? obstacle.sample.index : index;
        value = maths::max(value, measured);
    }

    LOCKSTEP_HOST_DEVICE void merge(const Peak& other) {
        const bool wins = other.value == value ? (other.index > index) == KeepsLast : other.value > value;
        *this = {wins ? other.value : value, wins ? other.index : index};
    }
};

struct SharpnessWithClutter {
    template <class Real>
    static LOCKSTEP_HOST_DEVICE Real of(const Obstacle<Real>& obstacle) {
        return obstacle.sharpness(obstacle.with_clutter());
    }
};

template <class Real>
using MainEdge = Peak<Real, SharpnessWithClutter>;

/// The steepest slopes and the sharpest obstacle, clutter included. All are positive where the ray is cut.
template <class Real>
struct Skyline {
    Real start_slope;
    Real end_slope;
    Real sharpness;

    static LOCKSTEP_HOST_DEVICE Skyline none() { return {lowest<Real>, lowest<Real>, lowest<Real>}; }

    LOCKSTEP_HOST_DEVICE void add(const Obstacle<Real>& obstacle) {
        const Real height = obstacle.with_clutter();
        merge({obstacle.start_slope(height), obstacle.end_slope(height), obstacle.sharpness(height)});
    }

    LOCKSTEP_HOST_DEVICE void merge(const Skyline& other) {
        *this = {maths::max(start_slope, other.start_slope), maths::max(end_slope, other.end_slope),
                 maths::max(sharpness, other.sharpness)};
    }
};

} // namespace lockstep::radio
