#pragma once

#include "engine/compute/box.hpp"

namespace lockstep::granular {

using Point = Vector3<double>;

constexpr Box everywhere() {
    return {{-maths::infinity, -maths::infinity, -maths::infinity},
            {maths::infinity, maths::infinity, maths::infinity}};
}

/// Where a grain is. Centres are never wrapped into a periodic domain. One that has left the domain has NaN for x, so
/// that it touches nothing until the next sort drops it.
struct alignas(16) Place {
    Point centre;
    double radius = 0;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_gone() const { return std::isnan(centre.x); }
};

/// The domain.
struct Space {
    Box bounds = everywhere();
    Box allowed = everywhere(); ///< the bounds that are not periodic
    Point period;               ///< 0 along an axis that has none
    Point per_period;           ///< its inverse, or 0

    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool is_periodic(int axis) const { return period[axis] > 0; }

    /// The shortest image of the vector between two centres.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point nearest(Point offset) const {
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (is_periodic(axis)) {
                offset[axis] = maths::fma(-period[axis], maths::rint(offset[axis] * per_period[axis]), offset[axis]);
            }
        }
        return offset;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point wrapped(Point point) const {
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (is_periodic(axis)) {
                point[axis] -= period[axis] * maths::floor((point[axis] - bounds.low[axis]) * per_period[axis]);
            }
        }
        return point;
    }

    /// The image of a point that lies so many periods back.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point image(Point point, Vector3<int> laps) const {
        return point - Point{laps.x * period.x, laps.y * period.y, laps.z * period.z};
    }
};

/// A box, or the upright cylinder within it.
struct Region {
    Box box;
    bool is_cylinder = false;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double radius() const { return box.sides().x / 2; }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point from_axis(Point point) const {
        return {point.x - box.middle().x, point.y - box.middle().y, 0};
    }

    [[nodiscard]] double volume() const {
        return box.sides().x * box.sides().y * box.sides().z * (is_cylinder ? maths::pi / 4 : 1);
    }

    /// Whether it holds the point, or one of its images.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool holds(const Space& space, Point point) const {
        const Point offset = point - box.middle();
        point = point + (space.nearest(offset) - offset);
        return box.holds(point) && (!is_cylinder || norm(from_axis(point)) <= radius());
    }

    /// The nearest centre at which a ball lies wholly inside.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Point confined(Point centre, double ball) const {
        if (is_cylinder && norm(from_axis(centre)) > radius() - ball) {
            centre = centre + ((radius() - ball) / norm(from_axis(centre)) - 1) * from_axis(centre);
        }
        LOCKSTEP_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            centre[axis] = maths::clamp(centre[axis], box.low[axis] + ball, box.high[axis] - ball);
        }
        return centre;
    }
};

LOCKSTEP_HOST_DEVICE double ball_volume(double radius) {
    return 4 * maths::pi / 3 * radius * radius * radius;
}

} // namespace lockstep::granular
