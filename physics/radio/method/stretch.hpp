#pragma once

#include "physics/radio/method/ground.hpp"
#include "physics/radio/method/ray.hpp"

namespace lockstep::radio {

/// A stretch of a track in cells, as a parabola through three exact points. It counts from a cell near its start, so
/// that single precision loses nothing to large coordinates.
template <class Real, bool HasClutter>
struct Stretch {
    struct Parabola {
        Real start;
        Real slope;
        Real bend;

        static LOCKSTEP_HOST_DEVICE Parabola through(double first, double middle, double last, int steps) {
            const double bend = 2 * (first + last - 2 * middle);
            const double per_step = 1.0 / steps;
            return {Real(first), Real((last - first - bend) * per_step), Real(bend * per_step * per_step)};
        }

        LOCKSTEP_HOST_DEVICE Real operator()(Real step) const {
            return maths::fma(maths::fma(bend, step, slope), step, start);
        }
    };

    Real first;
    int corner;
    Parabola column;
    Parabola row;
    int stride;
    Real datum;
    const float* heights;
    const float* clutter_heights;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Between<Real> place_of(Real index) const {
        return Between<Real>::at(corner, column(index - first), row(index - first), stride);
    }

    /// With the values round its place at hand.
    LOCKSTEP_HOST_DEVICE Sample<Real> sample(Real index, const Between<Real>& place, const Neighbours& northern,
                                             const Neighbours& southern, const float* clutter) const {
        constexpr auto nothing = Real(-0.0); // a sum with it needs no instruction
        return {index, index, place.value_of(northern, southern) - datum, HasClutter ? Real(*clutter) : nothing,
                1,     index};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Sample<Real> sample(Real index) const {
        const Between<Real> place = place_of(index);
        const float* northern = heights + place.north_west;
        return sample(index, place, Neighbours::at(northern), Neighbours::at(northern + stride),
                      HasClutter ? clutter_heights + place.cell(stride) : nullptr);
    }
};

} // namespace lockstep::radio
